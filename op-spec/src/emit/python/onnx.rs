//! `onnx.py`, of which only the docstring depends on the specs.

use super::held;
use super::source::docstring;
use crate::{OpDef, onnx};

pub(super) fn module(ops: &[&OpDef]) -> String {
    let (_, doc) = held("The ops, for ONNX Runtime.", ops, onnx::obstacle);
    format!("# fmt: off\n{}\n\n{}", docstring(&doc), include_str!("support/onnx.py"))
}
