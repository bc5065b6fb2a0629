//! An op in PyTorch's terms: whether it can be said at all, and its schema.

use super::super::parameter;
use crate::{ArgDef, ArgType, AttrDef, AttrKind, AttrValue, DType, OpDef, convention, names};

/// Why PyTorch cannot express an op, if it cannot.
pub(super) fn obstacle(op: &OpDef) -> Option<&'static str> {
    let is_odd = |attr: &AttrDef| match attr.kind {
        AttrKind::Tensor | AttrKind::Func => true,
        AttrKind::Shape => attr.is_list,
        AttrKind::Type => {
            let defaults = attr.default.iter().flat_map(AttrValue::elements);
            !defaults.filter_map(|it| it.as_dtype()).all(DType::is_element)
        }
        _ => false,
    };
    if op.outputs.iter().any(|output| output.is_ref) {
        Some("it has a `Ref` output")
    } else if op.all_args().any(|arg| dtypes(op, arg) == [DType::String]) {
        Some("it takes or makes strings")
    } else if !convention::admits_kernel(op)
        || op.all_args().any(|arg| !may_be(op, arg, DType::is_element))
    {
        Some("PyTorch lacks one of its dtypes")
    } else if op.parameters().into_iter().any(|(_, attr)| is_odd(attr)) {
        Some("a schema cannot hold one of its attrs")
    } else {
        None
    }
}

/// The dtypes that an arg may have. None at all means any.
fn dtypes(op: &OpDef, arg: &ArgDef) -> Vec<DType> {
    match arg.ty {
        ArgType::Fixed(dtype) => vec![dtype],
        ArgType::Attr(attr) | ArgType::AttrList(attr) => op.attrs[attr].allowed_dtypes(),
    }
}

fn may_be(op: &OpDef, arg: &ArgDef, test: fn(DType) -> bool) -> bool {
    let dtypes = dtypes(op, arg);
    dtypes.is_empty() || dtypes.into_iter().any(test)
}

/// Whether autograd could ever try to pass a gradient through the op.
pub(super) fn is_differentiable(op: &OpDef) -> bool {
    let is_continuous = |arg| may_be(op, arg, |dtype| dtype.is_float() || dtype.is_complex());
    let mut written = op.inputs.iter().filter(|input| input.is_ref).chain(op.outputs.iter());
    op.inputs.iter().any(is_continuous) && written.any(is_continuous)
}

/// Whether a call needs more than the inputs and attrs, so that a module has a kernel of its own.
pub(super) fn owns_kernel(op: &OpDef) -> bool {
    op.is_stateful() || op.is_random()
}

/// Where an attr that callers pass stands among the schema's attrs.
pub(super) fn attr_position(op: &OpDef, attr: usize) -> usize {
    op.parameters().iter().take_while(|(other, _)| *other != attr).count()
}

pub(super) fn input((position, input): (usize, &ArgDef)) -> String {
    let alias = if input.is_ref { format!("(a{position}!)") } else { String::new() };
    format!("Tensor{alias}{} {}", brackets(input.is_list()), parameter(&input.name))
}

pub(super) fn output(output: &ArgDef) -> String {
    format!("Tensor{}", brackets(output.is_list()))
}

/// It has no default, since some that a spec allows, such as `inf`, do not parse in a schema.
pub(super) fn attr(attr: &AttrDef) -> String {
    let element = match attr.kind {
        AttrKind::String => "str",
        AttrKind::Type => "ScalarType",
        AttrKind::Shape => "int[]?",
        kind => kind.name(),
    };
    format!("{element}{} {}", brackets(attr.is_list), names::python_parameter(&attr.name))
}

fn brackets(is_list: bool) -> &'static str {
    if is_list { "[]" } else { "" }
}
