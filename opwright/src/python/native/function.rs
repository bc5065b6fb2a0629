//! The function of an op without attrs, which a call reaches without a Python frame.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::spec::Spec;

/// Wraps the generated function, whose name, signature and docs it has, and which takes any call
/// that is more than the inputs in order.
#[pyclass(frozen, dict, weakref)]
pub(super) struct Function {
    spec: Py<Spec>,
    generated: Py<PyAny>,
}

impl Function {
    pub fn wrap<'py>(spec: Py<Spec>, generated: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = generated.py();
        let function = Self { spec, generated: generated.clone().unbind() };
        py.import("functools")?.call_method1("update_wrapper", (function, generated))
    }
}

#[pymethods]
impl Function {
    #[pyo3(signature = (*args, **keywords))]
    fn __call__<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, spec) = (args.py(), self.spec.get());
        match keywords.is_none_or(|it| it.is_empty()) && args.len() == spec.op.def.inputs.len() {
            true => spec.run(&pyo3::types::PyNone::get(py), args),
            false => self.generated.bind(py).call(args, keywords),
        }
    }

    /// It binds as any function does, and so `inspect` and `help` take it for one.
    fn __get__<'py>(
        this: Bound<'py, Self>,
        object: Option<Bound<'py, PyAny>>,
        _class: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Some(object) = object else { return Ok(this.into_any()) };
        this.py().import("types")?.call_method1("MethodType", (this, object))
    }

    /// It is pickled by its name.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.generated.bind(py).getattr("__qualname__")
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.generated.bind(py).repr()?.to_string())
    }
}
