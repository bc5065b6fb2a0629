//! Shapes whose sizes are Python objects, such as PyTorch's symbolic ints.
//!
//! A `tracer` is an object with the methods of [`Tracer`], and `apply(operator, a, b)`.

use op_model::{ArgType, AttrDef, AttrKind, Dims, Operator, Size};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use super::{attrs, guarded, inputs, outputs};
use crate::call::{Symbolic, Tracer, infer_symbolic};
use crate::{Draft, Error, Result};

#[derive(Clone)]
pub(super) enum PySize<'py> {
    Unknown,
    Number(i64),
    Symbol { symbol: Bound<'py, PyAny>, tracer: Bound<'py, PyAny> },
}

impl<'py> PySize<'py> {
    fn new(size: Bound<'py, PyAny>, tracer: &Bound<'py, PyAny>) -> PyResult<Self> {
        match size.is_instance_of::<PyInt>() {
            true => size.extract().map(Self::Number),
            false => Ok(Self::Symbol { symbol: size, tracer: tracer.clone() }),
        }
    }

    fn to_object(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::Unknown => Ok(py.None().into_bound(py)),
            Self::Number(number) => number.into_bound_py_any(py),
            Self::Symbol { symbol, .. } => Ok(symbol.clone()),
        }
    }

    fn tracer(&self) -> Option<&Bound<'py, PyAny>> {
        if let Self::Symbol { tracer, .. } = self { Some(tracer) } else { None }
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

    fn value(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    fn apply(operator: Operator, a: &Self, b: &Self) -> Result<Self, String> {
        let Some(tracer) = a.tracer().or(b.tracer()) else { return Ok(Self::Unknown) };
        let apply = || {
            let args = (operator.symbol(), a.to_object(tracer.py())?, b.to_object(tracer.py())?);
            Self::new(tracer.call_method1("apply", args)?, tracer)
        };
        apply().map_err(|error| error.to_string())
    }
}

struct PyTracer<'a, 'py> {
    object: &'a Bound<'py, PyAny>,
    /// The host acts on the class of what it has raised, so that must reach it unchanged.
    raised: Option<PyErr>,
}

impl<'py> PyTracer<'_, 'py> {
    fn call<T>(
        &mut self,
        method: &str,
        size: &PySize<'py>,
        read: impl FnOnce(Bound<'py, PyAny>) -> PyResult<T>,
    ) -> Result<T> {
        let call = || read(self.object.call_method1(method, (size.to_object(self.object.py())?,))?);
        call().map_err(|error| {
            self.raised = Some(error);
            Error::value("the host has raised an exception")
        })
    }
}

impl<'py> Tracer for PyTracer<'_, 'py> {
    type Size = PySize<'py>;

    fn new_symbol(&mut self, bound: Option<&PySize<'py>>) -> Result<PySize<'py>> {
        let tracer = self.object;
        self.call("new_symbol", bound.unwrap_or(&PySize::Unknown), |it| PySize::new(it, tracer))
    }

    fn example(&mut self, symbol: &PySize<'py>) -> Result<Option<i64>> {
        self.call("example", symbol, |it| it.extract())
    }

    fn fix(&mut self, symbol: &PySize<'py>) -> Result<()> {
        self.call("fix", symbol, |_| Ok(()))
    }
}

/// The value of an int attr, if there is a symbol in it.
pub(super) fn symbols<'py>(
    attr: &AttrDef,
    object: &Bound<'py, PyAny>,
    tracer: &Bound<'py, PyAny>,
) -> PyResult<Option<Dims<PySize<'py>>>> {
    let sizes: Dims<_> = match attr.kind {
        AttrKind::Int if attr.is_list => {
            inputs::items(object)?.map(|it| PySize::new(it?, tracer)).collect::<PyResult<_>>()?
        }
        AttrKind::Int => [PySize::new(object.clone(), tracer)?].into_iter().collect(),
        _ => return Ok(None),
    };
    Ok(sizes.iter().any(|it| it.tracer().is_some()).then_some(sizes))
}

/// The name of the dtype and the sizes of each output, from those of each input.
pub(super) fn outputs<'py>(
    attrs: Draft,
    symbols: &[(usize, Dims<PySize<'py>>)],
    objects: &Bound<'py, PyTuple>,
    tracer: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, op) = (objects.py(), attrs.info());
    let mut known = Vec::new();
    for (arg, object) in op.def.inputs.iter().zip(objects) {
        known.push(inputs::per_tensor(arg, object, |tensor| {
            let (dtype, sizes): (Bound<'py, PyAny>, Vec<Bound<'py, PyAny>>) = tensor.extract()?;
            // An input of a fixed dtype takes any that converts to it.
            let dtype = (!matches!(arg.ty, ArgType::Fixed(_))).then(|| attrs::dtype(&dtype));
            Ok(Symbolic {
                dtype: dtype.transpose()?,
                dims: sizes
                    .into_iter()
                    .map(|it| PySize::new(it, tracer))
                    .collect::<PyResult<_>>()?,
            })
        })?);
    }
    let mut tracer = PyTracer { object: tracer, raised: None };
    let inferred = guarded(
        || format!("op {}", op.def.name),
        || infer_symbolic(attrs, symbols, &known, &mut tracer),
    );
    outputs::results(py, tracer.raised.map_or(inferred, Err)?, |Symbolic { dtype, dims }| {
        let sizes = dims.iter().map(|size| size.to_object(py)).collect::<PyResult<Vec<_>>>()?;
        (dtype.map(|it| it.torch_name()), sizes).into_bound_py_any(py)
    })
}
