//! What the PyTorch face needs to know of an op, beside its schema.

use crate::{ArgDef, ArgType, AttrDef, DType, OpDef};

/// Whether an arg may have a dtype that autograd tracks.
pub(super) fn is_continuous(op: &OpDef, arg: &ArgDef) -> bool {
    op.may_be(arg, |dtype| dtype.is_float() || dtype.is_complex())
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
