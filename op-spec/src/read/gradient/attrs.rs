//! Finds where each attr of a gradient op gets its value.

use crate::{ArgDef, AttrDef, AttrKind, DimRule, GradientAttr, GradientInput, OpDef};

/// That is the forward op's attr of the same name, or else its dim: a size for an `int`, and a group
/// for a `list(int)`.
pub(super) fn resolve(
    forward: &OpDef,
    backward: &OpDef,
    attr: &AttrDef,
) -> Result<GradientAttr, String> {
    let (name, op, ty) = (&attr.name, &backward.name, attr.type_name());
    if let Some(index) =
        forward.attr_index(name).filter(|&index| forward.attrs[index].type_name() == ty)
    {
        return Ok(GradientAttr::Attr(index));
    }
    let marks: &[&str] = if attr.is_list { &[".."] } else { &["", "?"] };
    let is_namesake = |dim: &str| marks.iter().any(|mark| dim.strip_prefix(mark) == Some(name));
    let dim =
        forward.dims.iter().position(|dim| is_namesake(dim)).filter(|_| attr.kind == AttrKind::Int);
    let dim = dim.ok_or_else(|| {
        format!(
            "op {op} has attr `{name}: {ty}`, which op {} has as neither an attr nor a dim",
            forward.name
        )
    })?;
    let inputs = (0..forward.inputs.len()).map(GradientInput::Input);
    let mut tensors = inputs.chain((0..forward.outputs.len()).map(GradientInput::Output));
    tensors.find_map(|tensor| place(tensor, tensor.counterpart(forward), dim)).ok_or_else(|| {
        let dim = &forward.dims[dim];
        format!("op {op} takes `{dim}` as an attr, so that must stand alone in a tensor that every call of op {} has", forward.name)
    })
}

/// Where a name stands in the shape of `arg`, if that can be counted from one end.
fn place(tensor: GradientInput, arg: &ArgDef, name: usize) -> Option<GradientAttr> {
    let rule = if arg.is_list() || arg.is_optional() { &[] } else { arg.rule() };
    let at = rule.iter().position(|item| item.name() == Some(name))?;
    let count = |items: &[DimRule]| items.iter().all(DimRule::is_one_dim).then_some(items.len());
    Some(match (count(&rule[..at]), count(&rule[at + 1..])) {
        (before, after) if !rule[at].is_one_dim() => GradientAttr::Sizes(tensor, before?, after?),
        (Some(before), _) => GradientAttr::Size(tensor, before as i64),
        (None, after) => GradientAttr::Size(tensor, -1 - after? as i64),
    })
}
