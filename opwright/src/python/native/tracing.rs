//! Shapes whose sizes are Python objects, such as PyTorch's symbolic ints.

use op_model::{ArgType, Dim, Operator, Size};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use super::{attrs, guarded, inputs, outputs};
use crate::call::{Symbolic, infer_symbolic};
use crate::{Attrs, Error};

#[derive(Clone)]
enum PySize<'py> {
    Unknown,
    Number(i64),
    Symbol(Bound<'py, PyAny>),
}

impl<'py> PySize<'py> {
    fn to_object(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::Unknown => Ok(py.None().into_bound(py)),
            Self::Number(number) => number.into_bound_py_any(py),
            Self::Symbol(symbol) => Ok(symbol.clone()),
        }
    }
}

impl Size for PySize<'_> {
    fn unknown() -> Self {
        Self::Unknown
    }

    fn number(number: i64) -> Self {
        Self::Number(number)
    }

    fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    fn known(&self) -> Dim {
        if let Self::Number(number) = *self { number.try_into().ok() } else { None }
    }

    fn apply(operator: Operator, operands: &[Self]) -> Result<Self, String> {
        let py = operands
            .iter()
            .find_map(|it| if let Self::Symbol(it) = it { Some(it.py()) } else { None });
        let Some(py) = py.filter(|_| !operands.iter().any(Self::is_unknown)) else {
            return Ok(Self::Unknown);
        };
        let apply = || {
            let (a, b) = (operands[0].to_object(py)?, operands[operands.len() - 1].to_object(py)?);
            match operator {
                Operator::Neg => a.neg(),
                Operator::Add => a.add(b),
                Operator::Sub => a.sub(b),
                Operator::Mul => a.mul(b),
                Operator::Div => a.floor_div(b),
                Operator::Rem => a.rem(b),
                _ => return Ok(Self::Unknown),
            }
            .map(Self::Symbol)
        };
        apply().map_err(|error: PyErr| error.to_string())
    }
}

/// The name of the dtype and the sizes of each output, from those of each input. `new_size` makes a
/// symbol for a size that only the kernel knows.
pub(super) fn outputs<'py>(
    attrs: &Attrs,
    objects: &Bound<'py, PyTuple>,
    new_size: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, op) = (objects.py(), attrs.info());
    // A shape function needs numbers, and asking a symbol for one specialises on it.
    let size =
        |size: Bound<'py, PyAny>| match op.shape_fn.is_some() || size.is_instance_of::<PyInt>() {
            true => size.extract().map(PySize::Number),
            false => Ok(PySize::Symbol(size)),
        };
    let mut known = Vec::new();
    for (arg, object) in op.def.inputs.iter().zip(objects) {
        known.push(inputs::per_tensor(arg, object, |tensor| {
            let (dtype, sizes): (Bound<'py, PyAny>, Vec<Bound<'py, PyAny>>) = tensor.extract()?;
            // An input of a fixed dtype takes any that converts to it.
            let dtype = (!matches!(arg.ty, ArgType::Fixed(_))).then(|| attrs::dtype(&dtype));
            Ok(Symbolic {
                dtype: dtype.transpose()?,
                dims: sizes.into_iter().map(size).collect::<PyResult<_>>()?,
            })
        })?);
    }
    // The host acts on the class of what `new_size` raises, so that must reach it unchanged.
    let mut raised = None;
    let new_symbol = || {
        new_size.call0().map(PySize::Symbol).map_err(|error| {
            raised = Some(error);
            Error::value("the host has no symbol to give")
        })
    };
    let inferred =
        guarded(|| format!("op {}", op.def.name), || infer_symbolic(attrs, &known, new_symbol));
    outputs::results(py, raised.map_or(inferred, Err)?, |Symbolic { dtype, dims }| {
        let sizes = dims.iter().map(|size| size.to_object(py)).collect::<PyResult<Vec<_>>>()?;
        (dtype.map(|it| it.torch_name()), sizes).into_bound_py_any(py)
    })
}
