//! The way from Python to [the host](crate::hosts::torch) that PyTorch calls.

mod eager;
mod objects;
mod rows;
mod surround;

use op_model::torch::Form;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use self::eager::{Eager, Parts};
use super::interpreter::or_interrupt;
use super::kernel::Kernel;
use super::spec::Spec;
use super::{by_name, package};
use crate::hosts::torch;
use crate::hosts::torch::op::TorchOp;
use crate::hosts::torch::{SURROUND, states};

pub(super) fn module<'py>(native: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyModule>> {
    let module = PyModule::new(native.py(), "_torch")?;
    module.add_function(wrap_pyfunction!(register, &module)?)?;
    module.add_class::<Op>()?;
    module.setattr("row_specs", by_name(native.py(), &rows::OPS)?)?;
    Ok(module)
}

/// Defines the ops of the package that has a module of this name.
#[pyfunction]
fn register(module: &Bound<'_, PyString>) -> PyResult<()> {
    SURROUND.get_or_init(|| Box::new(surround::from_dispatcher));
    Ok(torch::register::register(package(module)?)?)
}

/// One op.
#[pyclass(frozen)]
struct Op {
    spec: Py<Spec>,
    op: &'static TorchOp,
}

#[pymethods]
impl Op {
    #[new]
    fn new(spec: Py<Spec>) -> Self {
        Self { op: TorchOp::of(spec.get().op), spec }
    }

    /// The suffix of each of its forms, and whether that only gives a key.
    #[getter]
    fn forms(&self) -> Vec<(&'static str, bool)> {
        let forms = Form::ALL.into_iter().filter(|&form| self.op.args(form).is_some());
        forms.map(|form| (form.suffix(), form.gives_key(self.op.info.def))).collect()
    }

    /// The function of one form.
    fn eager(&self, py: Python<'_>, suffix: &str, parts: Parts) -> Option<Eager> {
        let form = Form::ALL.into_iter().find(|form| form.suffix() == suffix)?;
        Eager::new(py, self.spec.clone_ref(py), self.op, form, parts)
    }

    /// The kernel that its function has for these attrs.
    #[pyo3(signature = (*attrs))]
    fn shared(&self, attrs: &Bound<'_, PyTuple>) -> PyResult<Kernel> {
        let (py, draft) = (attrs.py(), self.spec.get().draft(attrs)?);
        let surround = &|pace, work: surround::Work<'_>| surround::from_python(py, pace, work);
        Ok(or_interrupt(self.op.info.guarded(|| self.op.shared(draft, None, surround)))?.0.into())
    }

    /// A token by which calls find a module's kernel.
    #[staticmethod]
    fn enrol(kernel: &Kernel) -> i64 {
        states::enrol(&kernel.prepared, kernel.digest())
    }

    /// The kernel of some module that has this digest.
    fn module(&self, digest: &str) -> PyResult<Kernel> {
        Ok(states::any(self.op.info, digest)?.into())
    }
}
