//! How args travel between a caller and a kernel. Generated code and the runtime both follow it.

use crate::{ArgDef, ArgType, AttrDef, AttrValue, DType, DimRule, OpDef};

/// The form in which a kernel sees the tensors of an arg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An array of one element type.
    Array(DType),
    /// An array of the generic element type that the attr at this position chooses, or of its `acc`.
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
        ArgType::Attr(attr) | ArgType::Acc(attr) if is_generic(&op.attrs[attr]) => {
            Form::Generic(attr)
        }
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
fn is_sized_array(op: &OpDef, output: &ArgDef) -> bool {
    output.shape.as_ref().is_some_and(|rule| !rule.iter().any(DimRule::is_open))
        && matches!(form(op, output), Form::Array(_) | Form::Generic(_))
}

/// Whether a kernel can implement the op. Resources, quantized tensors, mutable strings and
/// `Ref` outputs can be declared, but have no values outside TensorFlow or a graph.
pub fn admits_kernel(op: &OpDef) -> bool {
    let has_values = |arg: &ArgDef| match arg.ty {
        ArgType::Fixed(DType::String) => !arg.is_ref,
        ArgType::Fixed(dtype) => dtype.is_element(),
        _ => {
            let dtypes = op.dtypes(arg);
            dtypes.is_empty() || dtypes.iter().any(|&it| it.is_element() || it == DType::String)
        }
    };
    op.all_args().all(has_values) && !op.outputs.iter().any(|output| output.is_ref)
}

/// The inputs that share a leading `..batch` with every output, if the op has one.
///
/// By that name, a spec says that the op treats each index of those dims alone. So a host maps the op
/// over an axis of these inputs by one call, with that axis in front.
pub fn batched_inputs(op: &OpDef) -> Option<Vec<usize>> {
    let name = op.dims.iter().position(|name| name == "..batch")?;
    let is_used_in = |rule: &[DimRule]| {
        rule.iter().any(|item| match item {
            DimRule::Broadcast(groups) => groups.contains(&name),
            _ => *item == DimRule::Group(name),
        })
    };
    // A new axis must not become the one that is sorted.
    let leads = |arg: &ArgDef| match arg.rule() {
        [DimRule::Group(first), rest @ ..] if *first == name && !is_used_in(rest) => {
            !arg.domain.as_ref().is_some_and(|it| it.is_sorted)
                || rest.iter().any(DimRule::is_one_dim)
        }
        _ => false,
    };
    let is_apart = op.inputs.iter().all(|input| leads(input) || !is_used_in(input.rule()))
        && op.outputs.iter().all(|it| leads(it) && !it.rule().iter().any(DimRule::is_open));
    is_apart.then(|| (0..op.inputs.len()).filter(|&input| leads(&op.inputs[input])).collect())
}
