//! How args travel between a caller and a kernel. Generated code and the runtime both follow it.

use crate::{ArgDef, ArgType, AttrDef, AttrValue, DType, DimRule, OpDef};

/// The form in which a kernel sees the tensors of an arg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An array of one element type.
    Array(DType),
    /// An array of the generic element type that the attr at this position chooses.
    Generic(usize),
    /// A string tensor.
    Strings,
    /// A tensor whose dtype is known only at run time.
    Erased,
}

/// The form of an arg.
pub fn form(op: &OpDef, arg: &ArgDef) -> Form {
    match arg.ty {
        ArgType::Fixed(DType::String) => Form::Strings,
        ArgType::Fixed(dtype) if dtype.is_element() => Form::Array(dtype),
        ArgType::Attr(attr) if is_generic(&op.attrs[attr]) => Form::Generic(attr),
        _ => Form::Erased,
    }
}

/// A set that admits strings stays erased, since no array view can hold them.
fn is_generic(attr: &AttrDef) -> bool {
    let dtypes = || attr.allowed.iter().filter_map(AttrValue::as_dtype);
    dtypes().any(DType::is_element) && dtypes().all(|dtype| dtype != DType::String)
}

/// The attrs that become generic parameters of the kernel, in order.
pub fn generics(op: &OpDef) -> Vec<usize> {
    let is_used = |&attr: &usize| op.all_args().any(|arg| form(op, arg) == Form::Generic(attr));
    (0..op.attrs.len()).filter(is_used).collect()
}

/// How an output gets from a kernel to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// The kernel fills zeroed memory of the host's.
    Zeroed,
    /// The kernel asks for memory of the host's, and writes it once.
    Unwritten,
    /// The kernel returns a tensor of its own.
    Returned,
}

/// How this output is delivered.
pub fn delivery(op: &OpDef, output: &ArgDef) -> Delivery {
    match () {
        () if op.writes_outputs() => Delivery::Unwritten,
        () if is_sized_array(op, output) => Delivery::Zeroed,
        () => Delivery::Returned,
    }
}

/// Whether this output is an array of which the shape rule gives every size.
pub fn is_sized_array(op: &OpDef, output: &ArgDef) -> bool {
    let is_sized = |item: &DimRule| matches!(item, DimRule::Size(_) | DimRule::Group(_));
    output.shape.as_ref().is_some_and(|rule| rule.iter().all(is_sized))
        && matches!(form(op, output), Form::Array(_) | Form::Generic(_))
}

/// Whether a kernel can implement the op. Resources, quantized tensors, mutable strings and
/// `Ref` outputs can be declared, but have no values outside TensorFlow or a graph.
pub fn admits_kernel(op: &OpDef) -> bool {
    let has_values = |arg: &ArgDef| match arg.ty {
        ArgType::Fixed(DType::String) => !arg.is_ref,
        ArgType::Fixed(dtype) => dtype.is_element(),
        ArgType::Attr(attr) | ArgType::AttrList(attr) => {
            let dtypes = op.attrs[attr].allowed_dtypes();
            dtypes.is_empty() || dtypes.iter().any(|&it| it.is_element() || it == DType::String)
        }
    };
    op.all_args().all(has_values) && !op.outputs.iter().any(|output| output.is_ref)
}
