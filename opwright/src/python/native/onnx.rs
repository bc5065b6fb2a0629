//! What Python needs in order to write an op's ONNX nodes.

use op_model::{ArgDef, ArgType, AttrKind, AttrValue, onnx};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::attrs;
use super::spec::Spec;
use crate::Error;
use crate::hosts::casts::Cast;
use crate::hosts::onnx::attrs::encode;

/// An attr's name, ONNX's name of its type, and its value.
type Attr<'py> = (&'static str, String, Bound<'py, PyAny>);

/// An op that a node can hold.
#[pyclass(frozen)]
pub(super) struct OnnxOp(Py<Spec>);

impl OnnxOp {
    pub fn new(spec: Py<Spec>) -> PyResult<Self> {
        let op = spec.get().op.def;
        match onnx::obstacle(op) {
            Some(reason) => Err(PyValueError::new_err(format!(
                "op {} is left out of ONNX, since {reason}",
                op.name
            ))),
            None => Ok(Self(spec)),
        }
    }
}

#[pymethods]
impl OnnxOp {
    #[classattr]
    const STATE_ATTR: &'static str = onnx::STATE_ATTR;

    /// A node's `op_type` and its attrs.
    #[pyo3(signature = (*attrs))]
    fn node<'py>(&self, attrs: &Bound<'py, PyTuple>) -> PyResult<(String, Vec<Attr<'py>>)> {
        let (py, op) = (attrs.py(), self.0.get().op);
        let (attrs, mut encoded) = (self.0.get().attrs(attrs)?, Vec::new());
        for (attr, value) in op.def.attrs.iter().zip(attrs.values()) {
            if let Some(value) = value.as_ref().filter(|it| it.as_dtype().is_none()) {
                let (kind, value) = encode(attr, value).map_err(|error| op.blame(error))?;
                let plural = if value.operand().list_len().is_some() { "S" } else { "" };
                encoded.push((
                    &*attr.name,
                    kind.name().to_uppercase() + plural,
                    write(py, kind, &value)?,
                ));
            }
        }
        Ok((onnx::op_type(op.def, |attr| attrs.values()[attr].as_ref()?.as_dtype()), encoded))
    }

    /// ONNX's number for the dtype to which an input of this one must be cast.
    fn input_dtype(&self, input: usize, code: u32) -> PyResult<u32> {
        let op = self.0.get().op;
        let Some(ArgDef { name, ty: ArgType::Fixed(due), .. }) = op.def.inputs.get(input) else {
            return Ok(code);
        };
        let is_kept = onnx::dtype_of(code).is_some_and(|it| Cast::between(it, *due) == Cast::Keeps);
        let problem = format!(
            "input `{name}` must be {}, and a cast in ONNX could change its values unseen. Cast it in the model",
            due.torch_name()
        );
        Ok(onnx::code_of(*due)
            .filter(|_| is_kept)
            .ok_or_else(|| op.blame(Error::wrong_type(problem)))?)
    }

    /// Puts something for each input, and for any key, in the node's order.
    fn arrange<'py>(
        &self,
        inputs: &Bound<'py, PyAny>,
        key: Bound<'py, PyAny>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let order = onnx::inputs(self.0.get().op.def);
        order
            .map(|position| position.map_or_else(|| Ok(key.clone()), |it| inputs.get_item(it)))
            .collect()
    }

    /// How many outputs a node has, given how many tensors each input has.
    fn count_outputs(&self, attrs: &Bound<'_, PyTuple>, inputs: Vec<usize>) -> PyResult<usize> {
        let (op, attrs) = (self.0.get().op.def, self.0.get().attrs(attrs)?);
        let count = |attr: usize| match &attrs.values()[attr] {
            Some(value) => value.as_int().map(|it| it as usize),
            None => op.inputs.iter().zip(&inputs).find(|it| it.0.uses(attr)).map(|it| *it.1),
        };
        Ok(op.outputs.iter().map(|output| output.count.and_then(count).unwrap_or(1)).sum())
    }
}

/// Strings are `bytes`, since ONNX would refuse a `str` that stands for bytes which are not UTF-8.
fn write<'py>(py: Python<'py>, kind: AttrKind, value: &AttrValue) -> PyResult<Bound<'py, PyAny>> {
    match value {
        AttrValue::String(bytes) => Ok(PyBytes::new(py, bytes).into_any()),
        AttrValue::List(all) => all
            .iter()
            .map(|it| write(py, kind, it))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        AttrValue::Float(float) => float.into_bound_py_any(py),
        _ => attrs::write(py, kind, value),
    }
}
