//! From Python objects to the inputs of a graph's node.

use op_model::{ArgDef, ArgType, OpDef};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::handles::Output;
use super::{inputs, locate};
use crate::graph::Operand;
use crate::{DType, Group};

/// The inputs of a new node. Plain values convert as in a direct call of the op, but take their
/// dtype from any tensor of the graph that shares their type attr.
pub(super) fn operands(op: &OpDef, args: &Bound<'_, PyTuple>) -> PyResult<Vec<Group<Operand>>> {
    let py = args.py();
    let as_output = |object: &Bound<'_, PyAny>| Some(object.cast::<Output>().ok()?.get().0.id);
    let mut groups = Vec::new();
    for (arg, object) in op.inputs.iter().zip(args) {
        let blame = |error| locate(py, error, format_args!("op {}: input `{}`", op.name, arg.name));
        groups.push(inputs::per_tensor(arg, object, Ok).map_err(blame)?);
    }
    let objects =
        || op.inputs.iter().zip(&groups).flat_map(|(arg, it)| it.iter().map(move |it| (arg, it)));
    let mut decided = vec![None; op.attrs.len()];
    for (arg, object) in objects() {
        if let (ArgType::Attr(attr), Some(output)) = (arg.ty, as_output(object)) {
            decided[attr].get_or_insert(output.dtype());
        }
    }

    let (mut plain_args, mut plain_objects) = (Vec::new(), Vec::new());
    for (arg, object) in objects().filter(|(_, object)| as_output(object).is_none()) {
        let dtype = arg.ty.attr().and_then(|attr| decided[attr]);
        let dtype = if let ArgType::Acc(_) = arg.ty { dtype.map(DType::acc) } else { dtype };
        let ty = dtype.map_or(arg.ty, ArgType::Fixed);
        let arg = ArgDef { ty, count: None, is_ref: false, ..arg.clone() };
        plain_objects.push(if arg.is_list() {
            PyList::new(py, [object])?.into_any()
        } else {
            object.clone()
        });
        plain_args.push(arg);
    }
    let plain = OpDef { inputs: plain_args.into(), ..op.clone() };
    let mut constants = crate::hosts::PerArg::new();
    let held = inputs::prepare(&plain, &PyTuple::new(py, plain_objects)?, None, &mut constants)?;
    let mut constants = constants.iter().flat_map(|group| group.iter());
    let mut operand = |object: &Bound<'_, PyAny>| match as_output(object) {
        Some(output) => Ok(Operand::Output(output)),
        None => {
            let constant = constants.next().expect("each plain value was converted");
            constant.to_tensor(&held).map(Operand::Constant)
        }
    };
    Ok(groups.iter().map(|group| group.try_map(&mut operand)).collect::<crate::Result<_>>()?)
}
