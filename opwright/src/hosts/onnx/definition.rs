//! An op as ONNX Runtime knows it: an `OrtCustomOp`.

use std::ffi::CString;
use std::ptr::null;

use op_model::ArgDef;
use op_model::onnx::{self, Variant};

use super::api::{Handle, Status, Text, reported};
use super::node::Node;
use super::shapes;
use crate::hosts::library::c_text;
use crate::{DType, OpInfo};

type Ask<T> = extern "system" fn(&Definition) -> T;
type AskOfArg = extern "system" fn(&Definition, usize) -> u32;

/// One op with one choice of dtypes. The runtime passes its address to each of its functions.
#[repr(C)]
pub(super) struct Definition {
    functions: Functions,
    pub op: &'static OpInfo,
    pub variant: Variant,
    name: CString,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
}

/// The struct as version 17 of the interface has it.
#[repr(C)]
struct Functions {
    version: u32,
    old_create: usize,
    name: Ask<Text>,
    provider: Ask<Text>,
    input_dtype: AskOfArg,
    input_count: Ask<usize>,
    output_dtype: AskOfArg,
    output_count: Ask<usize>,
    old_compute: usize,
    destroy: extern "system" fn(Option<Box<Node>>),
    input_arity: AskOfArg,
    output_arity: AskOfArg,
    input_memory: AskOfArg,
    least_in_input_list: Ask<i32>,
    has_even_input_list: Ask<i32>,
    least_in_output_list: Ask<i32>,
    has_even_output_list: Ask<i32>,
    create: unsafe extern "system" fn(&Definition, Handle, Handle, *mut *mut Node) -> Status,
    compute: unsafe extern "system" fn(&Node, Handle) -> Status,
    infer: unsafe extern "system" fn(&Definition, Handle) -> Status,
    first_opset: Ask<i32>,
    last_opset: Ask<i32>,
}

/// One of a node's inputs or outputs.
struct Slot {
    dtype: u32,
    arity: Arity,
}

#[derive(Clone, Copy)]
enum Arity {
    Required,
    Optional,
    List,
}

impl Slot {
    fn new(dtype: Option<DType>, arity: Arity) -> Self {
        Self { dtype: dtype.and_then(onnx::code_of).unwrap_or_default(), arity }
    }
}

impl Definition {
    pub fn new(op: &'static OpInfo, variant: Variant) -> Self {
        let slot = |arg: &ArgDef| {
            let arity = match () {
                () if arg.is_list() => Arity::List,
                () if arg.is_optional() || arg.is_saved => Arity::Optional,
                () => Arity::Required,
            };
            Slot::new(onnx::dtype_in(&variant, arg), arity)
        };
        let key = || Slot::new(Some(DType::Int64), Arity::Optional);
        let inputs = onnx::inputs(op.def)
            .map(|it| it.map_or_else(key, |it| slot(&op.def.inputs[it])))
            .collect();
        let outputs = op.def.outputs.iter().map(slot).collect();
        let name = c_text(onnx::op_type(op.def, |attr| variant[attr]));
        Self { functions: FUNCTIONS, op, variant, name, inputs, outputs }
    }
}

/// A function of the C interface that gives one expression.
macro_rules! answer {
    (|$this:pat_param $(, $index:pat_param)?| -> $ty:ty $body:block) => {{
        extern "system" fn answer($this: &Definition $(, $index: usize)?) -> $ty $body
        answer
    }};
}

const FUNCTIONS: Functions = Functions {
    version: 17,
    old_create: 0,
    name: answer!(|it| -> Text { it.name.as_ptr() }),
    provider: answer!(|_| -> Text { null() }),
    input_dtype: answer!(|it, index| -> u32 { it.inputs[index].dtype }),
    input_count: answer!(|it| -> usize { it.inputs.len() }),
    output_dtype: answer!(|it, index| -> u32 { it.outputs[index].dtype }),
    output_count: answer!(|it| -> usize { it.outputs.len() }),
    old_compute: 0,
    destroy,
    input_arity: answer!(|it, index| -> u32 { it.inputs[index].arity as u32 }),
    output_arity: answer!(|it, index| -> u32 { it.outputs[index].arity as u32 }),
    input_memory: answer!(|_, _| -> u32 { 0 }),
    least_in_input_list: answer!(|_| -> i32 { 0 }),
    has_even_input_list: answer!(|_| -> i32 { 1 }),
    least_in_output_list: answer!(|_| -> i32 { 0 }),
    has_even_output_list: answer!(|_| -> i32 { 1 }),
    create,
    compute,
    infer,
    first_opset: answer!(|_| -> i32 { 1 }),
    last_opset: answer!(|_| -> i32 { i32::MAX }),
};

unsafe extern "system" fn create(
    this: &Definition,
    _: Handle,
    info: Handle,
    to: *mut *mut Node,
) -> Status {
    // SAFETY: the runtime has passed its node, and the place for ours.
    reported(
        this.op.guarded(|| unsafe {
            Node::new(this, info).map(|it| to.write(Box::into_raw(it.into())))
        }),
    )
}

unsafe extern "system" fn compute(node: &Node, context: Handle) -> Status {
    // SAFETY: the runtime has passed a call of this node.
    reported(node.op().guarded(|| unsafe { node.compute(context) }))
}

extern "system" fn destroy(node: Option<Box<Node>>) {
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(node)));
}

/// The runtime drops this one's status. Whatever is wrong, the node will say so.
unsafe extern "system" fn infer(this: &Definition, context: Handle) -> Status {
    // SAFETY: the runtime has passed what it knows of a node of this op.
    _ = this.op.guarded(|| unsafe { shapes::infer(this, context) });
    reported(Ok(()))
}
