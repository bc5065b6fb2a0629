//! An op in ONNX's terms: whether a node can hold it, and what that node looks like.

use crate::{ArgDef, ArgType, AttrDef, AttrKind, DType, OpDef, convention, names};

/// ONNX Runtime picks a kernel by its dtypes, so it is told of each choice of them.
const MAX_VARIANTS: usize = 4096;

/// The attr of a node that holds, in hexadecimal, the state to start from.
pub const STATE_ATTR: &str = "_state";

/// The dtypes that ONNX Runtime has, with their numbers in `TensorProto.DataType`.
const DTYPES: [(DType, u32); 14] = {
    use DType::*;
    [
        (Float, 1),
        (UInt8, 2),
        (Int8, 3),
        (UInt16, 4),
        (Int16, 5),
        (Int32, 6),
        (Int64, 7),
        (String, 8),
        (Bool, 9),
        (Half, 10),
        (Double, 11),
        (UInt32, 12),
        (UInt64, 13),
        (BFloat16, 16),
    ]
};

/// ONNX's number for a dtype, if ONNX Runtime has that dtype.
pub fn code_of(dtype: DType) -> Option<u32> {
    DTYPES.iter().find(|it| it.0 == dtype).map(|it| it.1)
}

/// The dtype with this number.
#[inline]
pub fn dtype_of(code: u32) -> Option<DType> {
    DTYPES.iter().find(|it| it.1 == code).map(|it| it.0)
}

/// Why no node can hold an op, if none can.
pub fn obstacle(op: &OpDef) -> Option<&'static str> {
    let is_odd = |attr: &AttrDef| match attr.kind {
        AttrKind::Tensor | AttrKind::Func => true,
        AttrKind::Shape | AttrKind::Type => attr.is_list,
        _ => false,
    };
    Some(if op.all_args().any(|arg| arg.is_ref) {
        "it has a `Ref`, and a node changes no input"
    } else if op.outputs.is_empty() {
        "it has no output"
    } else if op.inputs.iter().filter(|input| input.is_list()).count() > 1 {
        "a node can take only one list"
    } else if op.outputs.iter().rev().skip(1).any(ArgDef::is_list) {
        "only a node's last output can be a list"
    } else if op.attrs.iter().any(is_odd) {
        "a node cannot hold one of its attrs"
    } else if !convention::admits_kernel(op)
        || op.all_args().any(|arg| !op.may_be(arg, |it| code_of(it).is_some()))
        || count_variants(op) == 0
    {
        "ONNX Runtime lacks one of its dtypes"
    } else if count_variants(op) > MAX_VARIANTS {
        "its type attrs allow too many choices"
    } else {
        return None;
    })
}

/// One choice of an op's type attrs: a dtype at the position of each.
pub type Variant = Vec<Option<DType>>;

/// Each choice that ONNX Runtime has the dtypes for. Where inputs do not decide, the first that fits
/// is taken, so defaults come first.
pub fn variants(op: &OpDef) -> Vec<Variant> {
    op.attrs.iter().fold(vec![Vec::new()], |heads, attr| {
        let extend = |head: &Variant, choice| [head, &[choice][..]].concat();
        let choices = choices(attr);
        heads.iter().flat_map(|head| choices.iter().map(|&it| extend(head, it))).collect()
    })
}

fn count_variants(op: &OpDef) -> usize {
    op.attrs.iter().map(|attr| choices(attr).len()).fold(1, usize::saturating_mul)
}

fn choices(attr: &AttrDef) -> Vec<Option<DType>> {
    if attr.kind != AttrKind::Type {
        return vec![None];
    }
    let (allowed, default) = (attr.allowed_dtypes(), attr.default.as_ref());
    let dtypes =
        DTYPES.iter().map(|it| it.0).filter(|it| allowed.is_empty() || allowed.contains(it));
    let mut choices: Vec<_> = dtypes.map(Some).collect();
    choices.sort_by_key(|&it| it != default.and_then(|it| it.as_dtype()));
    choices
}

/// The dtype of an arg in a variant.
pub fn dtype_in(variant: &Variant, arg: &ArgDef) -> Option<DType> {
    match arg.ty {
        ArgType::Fixed(dtype) => Some(dtype),
        ArgType::Attr(attr) | ArgType::AttrList(attr) => variant[attr],
        ArgType::Acc(attr) => variant[attr].map(DType::acc),
    }
}

/// A node's `op_type`. No attr can pick a kernel, so the type attrs that callers pass follow the op's
/// name, as in `Cast_int32`.
pub fn op_type(op: &OpDef, dtype_of_attr: impl Fn(usize) -> Option<DType>) -> String {
    let dtypes = op.parameters().into_iter().filter_map(|(index, _)| dtype_of_attr(index));
    dtypes.fold(names::type_name(&op.name), |name, dtype| format!("{name}_{dtype}"))
}

/// A node's inputs, by their positions in the spec. `None` is a random op's key, which is optional.
/// They keep their order, but a list must come last.
#[inline]
pub fn inputs(op: &OpDef) -> impl Iterator<Item = Option<usize>> {
    let those =
        |is_list| (0..op.inputs.len()).filter(move |&it| op.inputs[it].is_list() == is_list);
    those(false).map(Some).chain(op.is_random().then_some(None)).chain(those(true).map(Some))
}
