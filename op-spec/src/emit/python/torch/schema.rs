//! An op in PyTorch's terms: whether it can be said at all, and its schema.

use super::super::parameter;
use crate::{
    ArgDef, ArgType, AttrDef, AttrKind, AttrValue, DType, DimRule, Expr, GradientAttr, OpDef,
    convention, names,
};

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
    } else if op.all_args().any(|arg| op.dtypes(arg) == [DType::String]) {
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

fn may_be(op: &OpDef, arg: &ArgDef, test: fn(DType) -> bool) -> bool {
    let dtypes = op.dtypes(arg);
    dtypes.is_empty() || dtypes.into_iter().any(test)
}

/// Whether an arg may have a dtype that autograd tracks.
pub(super) fn is_continuous(op: &OpDef, arg: &ArgDef) -> bool {
    may_be(op, arg, |dtype| dtype.is_float() || dtype.is_complex())
}

/// Whether autograd could ever try to pass a gradient through the op.
pub(super) fn is_differentiable(op: &OpDef) -> bool {
    let is_continuous = |arg| is_continuous(op, arg);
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
    let suffix = if input.is_optional() { "?" } else { brackets(input.is_list()) };
    format!("Tensor{alias}{suffix} {}", parameter(&input.name))
}

/// An absent one is an undefined tensor, as in PyTorch's own ops: its batched gradients take no `?`.
pub(super) fn output(output: &ArgDef) -> String {
    format!("Tensor{}", brackets(output.is_list()))
}

/// It has no default, since some that a spec allows, such as `inf`, do not parse in a schema.
pub(super) fn attr(op: &OpDef, index: usize, all: &[&OpDef]) -> String {
    let attr = &op.attrs[index];
    let element = match attr.kind {
        AttrKind::Int if is_size(op, index, all) => "SymInt",
        AttrKind::Double => "float",
        AttrKind::String => "str",
        AttrKind::Type => "ScalarType",
        AttrKind::Shape => "int[]?",
        kind => kind.name(),
    };
    format!("{element}{} {}", brackets(attr.is_list), names::python_parameter(&attr.name))
}

/// Whether an int attr is a size, which compiled code can take as a symbol: it stands in a shape, or
/// a forward op among `others` passes it a size. One that counts tensors must be known when tracing.
fn is_size(op: &OpDef, attr: usize, others: &[&OpDef]) -> bool {
    let is_sized_by = |item: &DimRule| {
        *item == DimRule::Listed(attr)
            || item.expr().is_some_and(|it| it.mentions(&Expr::Attr(attr)))
    };
    let passes_size = |forward: &&OpDef| match forward
        .gradient
        .as_ref()
        .filter(|it| it.op == op.name)
        .map(|it| it.attrs[attr])
    {
        Some(GradientAttr::Attr(theirs)) => {
            let rest: Vec<_> =
                others.iter().copied().filter(|it| it.name != forward.name).collect();
            is_size(forward, theirs, &rest)
        }
        source => source.is_some(),
    };
    !op.all_args().any(|arg| arg.uses(attr))
        && (op.all_args().flat_map(ArgDef::rule).any(is_sized_by) || others.iter().any(passes_size))
}

/// For each type attr that may be a float: the inputs of that dtype, those of its `acc`, and its floats.
pub(super) fn promotions(op: &OpDef) -> Vec<(Vec<usize>, Vec<usize>, Vec<&'static str>)> {
    let inputs = |ty| (0..op.inputs.len()).filter(|&it| op.inputs[it].ty == ty).collect::<Vec<_>>();
    let promotion = |(index, attr): (usize, &AttrDef)| {
        let (shared, allowed) = (inputs(ArgType::Attr(index)), attr.allowed_dtypes());
        let floats = [DType::Half, DType::BFloat16, DType::Float, DType::Double].into_iter();
        let floats: Vec<_> = floats
            .filter(|it| allowed.is_empty() || allowed.contains(it))
            .map(DType::torch_name)
            .collect();
        // A `Ref` is updated where it lies, so no copy can stand in for it.
        let may_cast = !op.inputs.iter().any(|it| it.is_ref && it.ty.attr() == Some(index));
        (may_cast && !shared.is_empty() && !floats.is_empty())
            .then(|| (shared, inputs(ArgType::Acc(index)), floats))
    };
    op.attrs.iter().enumerate().filter_map(promotion).collect()
}

fn brackets(is_list: bool) -> &'static str {
    if is_list { "[]" } else { "" }
}
