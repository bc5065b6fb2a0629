//! The six ops that exist only in graphs, and that a session knows by name.

#![expect(unsafe_code, reason = "`register_op!` names a section for the linker")]

use op_model::AttrValue;

use crate::tensor::proto;
use crate::{Attrs, Error, InferenceContext, Op, OpInfo, Result, Shape, Tensor};

crate::register_op! {
    /// A constant. `Graph.constant` is the convenient way to one.
    REGISTER_OP("Const")
        .Output("output: dtype")
        .Attr("value: tensor")
        .Attr("dtype: type")
        .SetShapeFn(constant_shape);

    /// A tensor that each run must be given.
    ///
    /// shape: What is known of the shape of the values that it will be fed.
    REGISTER_OP("Placeholder")
        .Output("output: dtype")
        .Attr("dtype: type")
        .Attr("shape: shape = { unknown_rank: true }")
        .SetShapeFn(declared_shape);

    /// Does nothing. With control dependencies, it gives several nodes one name.
    REGISTER_OP("NoOp");

    /// Passes a tensor on. Of a variable, it takes the value at that moment.
    REGISTER_OP("Identity")
        .Input("input: T[..shape]")
        .Output("output: T[..shape]")
        .Attr("T: type");

    /// A tensor that a session keeps from run to run. It has no value until `Assign` gives it one.
    ///
    /// container: Sets variables with the same `shared_name` apart.
    /// shared_name: Variables with the same one share their value. By default, the node's name.
    REGISTER_OP("VariableV2")
        .Output("ref: Ref(dtype)")
        .Attr("shape: shape")
        .Attr("dtype: type")
        .Attr("container: string = ''")
        .Attr("shared_name: string = ''")
        .SetIsStateful()
        .SetShapeFn(declared_shape);

    /// Gives a variable a value.
    ///
    /// output_ref: The same variable, for nodes that must run afterwards.
    /// validate_shape: Whether the value must have the variable's shape.
    /// use_locking: Has no effect here, since an update always holds the variable's lock.
    REGISTER_OP("Assign")
        .Input("ref: Ref(T)")
        .Input("value: T")
        .Output("output_ref: Ref(T)")
        .Attr("T: type")
        .Attr("validate_shape: bool = true")
        .Attr("use_locking: bool = true")
        .SetAllowsUninitializedInput()
        .SetShapeFn(assigned_shape);
}

/// The primitives.
pub const PRIMITIVES: [&OpInfo; 6] =
    [Assign::INFO, Const::INFO, Identity::INFO, NoOp::INFO, Placeholder::INFO, VariableV2::INFO];

impl Const {
    pub(super) fn of(value: Tensor) -> Result<Self> {
        let element = crate::with_element!(value.dtype(), T => size_of::<T>(), _ => 0);
        let bytes = element * value.shape().iter().product::<usize>();
        crate::process::check_memory(bytes, "a copy of this constant")?;
        Self::builder().dtype(value.dtype()).value(value).build()
    }
}

/// These attrs with their Rust type, if they belong to the op `O`.
pub(super) fn downcast<O: Op>(attrs: &Attrs) -> Option<O> {
    (attrs.info() == O::INFO).then(|| O::from_attrs(attrs.clone()))
}

fn constant_shape(context: &mut InferenceContext<'_>) -> Result<()> {
    let value = context.attrs.values().iter().flatten().find_map(AttrValue::as_message);
    let (found, sizes) = proto::header(value.expect("a Const has a value"))?;
    let due: crate::DType = context.attr("dtype")?;
    if found != due {
        return Err(Error::wrong_type(format!("attr `dtype` is {due}, but `value` is {found}")));
    }
    context.set_output(0, &sizes[..])
}

fn declared_shape(context: &mut InferenceContext<'_>) -> Result<()> {
    context.set_output(0, context.attr::<Shape>("shape")?)
}

fn assigned_shape(context: &mut InferenceContext<'_>) -> Result<()> {
    let value = context.input("value")?;
    match context.attr("validate_shape")? {
        true => context.set_output(0, fit(context.input("ref")?, value)?),
        false => context.set_output(0, value.clone()),
    }
}

/// The shape of a variable after it is assigned a value that must have its shape.
pub(super) fn fit(variable: &Shape, value: &Shape) -> Result<Shape> {
    variable.merge(value).ok_or_else(|| {
        Error::value(format!("the variable has shape {variable}, but the value has {value}"))
    })
}
