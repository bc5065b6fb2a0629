//! One op, as generated Python finds it in `_SPECS`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::foreign::{Converter, ForeignCall};
use super::kernel::Kernel;
use super::shared::Shared;
use super::{attrs, symbolic};
use crate::{Attrs, Draft, OpInfo};

/// One op.
#[pyclass(frozen)]
pub(super) struct Spec {
    pub op: &'static OpInfo,
    /// The positions of the attrs that callers pass, in the order in which they do.
    parameters: Vec<usize>,
    shared: Shared,
}

impl Spec {
    pub fn new(op: &'static OpInfo) -> Self {
        let parameters = op.def.parameters().into_iter().map(|(index, _)| index).collect();
        Self { op, parameters, shared: Shared::default() }
    }

    fn draft(&self, objects: &Bound<'_, PyTuple>) -> PyResult<Draft> {
        attrs::read(self.op, self.parameters.iter().copied().zip(objects))
    }

    pub fn attrs(&self, objects: &Bound<'_, PyTuple>) -> PyResult<Attrs> {
        Ok(self.draft(objects)?.check()?)
    }
}

#[pymethods]
impl Spec {
    #[getter]
    fn name(&self) -> &'static str {
        &self.op.def.name
    }

    /// A new kernel.
    #[pyo3(signature = (*attrs))]
    fn kernel(&self, attrs: &Bound<'_, PyTuple>) -> PyResult<Kernel> {
        Kernel::new(attrs.py(), self.attrs(attrs)?)
    }

    /// The one kernel for these attrs and this name.
    #[pyo3(signature = (name, *attrs))]
    fn shared(&self, name: Option<String>, attrs: &Bound<'_, PyTuple>) -> PyResult<Py<Kernel>> {
        self.shared.kernel(attrs.py(), self.op.def, name, || self.draft(attrs))
    }

    /// A function that runs the op on another library's tensors. `key` is the position of a random
    /// op's key among its args.
    #[pyo3(signature = (find_kernel, to_array, from_array, key=None))]
    fn foreign(
        &self,
        find_kernel: Py<PyAny>,
        to_array: Converter,
        from_array: Converter,
        key: Option<usize>,
    ) -> ForeignCall {
        ForeignCall { inputs: self.op.def.inputs.len(), find_kernel, key, to_array, from_array }
    }

    /// The dtypes and symbolic shapes of the outputs. It builds no kernel.
    fn symbolic<'py>(
        &self,
        attrs: &Bound<'py, PyTuple>,
        inputs: &Bound<'py, PyTuple>,
        new_size: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        symbolic::outputs(&self.attrs(attrs)?, inputs, new_size)
    }
}
