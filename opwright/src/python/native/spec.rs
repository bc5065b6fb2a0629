//! One op, as generated Python finds it in `_SPECS`.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use op_spec::AttrValue;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::foreign::{Converter, ForeignCall};
use super::kernel::Kernel;
use super::{attrs, symbolic};
use crate::{Attrs, Draft, OpInfo};

/// Kernels without state that the function form keeps, to save building their tables again.
const STATELESS_KERNELS: usize = 16;

/// The attrs with their defaults, and the `name` of a stateful op's call.
type SharedKey = (Vec<Option<AttrValue>>, Option<String>);

/// One op.
#[pyclass(frozen)]
pub(super) struct Spec {
    pub op: &'static OpInfo,
    /// The positions of the attrs that callers pass, in the order in which they do.
    parameters: Vec<usize>,
    /// The kernels of the function form. No Python code runs under this lock.
    shared: Mutex<HashMap<SharedKey, Py<Kernel>>>,
}

impl Spec {
    pub fn new(op: &'static OpInfo) -> Self {
        let parameters = op.def.parameters().into_iter().map(|(index, _)| index).collect();
        Self { op, parameters, shared: Mutex::default() }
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
        let (py, is_stateful) = (attrs.py(), self.op.def.is_stateful());
        // Only attrs that have passed their checks are found, so those need not be repeated.
        let key = (self.draft(attrs)?.filled(), name.filter(|_| is_stateful));
        let lock = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = lock().get(&key) {
            return Ok(kernel.clone_ref(py));
        }
        let kernel = Py::new(py, Kernel::new(py, self.attrs(attrs)?)?)?;
        let mut shared = lock();
        if !is_stateful && shared.len() >= STATELESS_KERNELS {
            shared.clear();
        }
        // Another thread may have made one meanwhile, and then both must use that one.
        Ok(shared.entry(key).or_insert(kernel).clone_ref(py))
    }

    /// A function that runs the op on another library's tensors.
    fn foreign(
        &self,
        find_kernel: Py<PyAny>,
        to_array: Converter,
        from_array: Converter,
    ) -> ForeignCall {
        ForeignCall { inputs: self.op.def.inputs.len(), find_kernel, to_array, from_array }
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
