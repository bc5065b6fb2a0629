//! One op, as generated Python finds it in `_SPECS`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::function::Function;
use super::kernel::Kernel;
use super::last_call::LastCall;
use super::onnx::OnnxOp;
use super::{attrs, expected, tracing};
use crate::hosts::shared::Shared;
use crate::{Attrs, Draft, OpInfo};

/// One op.
#[pyclass(frozen)]
pub(super) struct Spec {
    pub op: &'static OpInfo,
    /// The positions of the attrs that callers pass, in the order in which they do.
    parameters: Vec<usize>,
    /// The attrs of an op that takes none, which all its nodes share.
    only_attrs: Option<Attrs>,
    shared: Shared<Py<Kernel>>,
    last_call: LastCall<Py<Kernel>>,
}

impl Spec {
    pub fn new(op: &'static OpInfo) -> Self {
        let parameters: Vec<_> = op.def.parameters().into_iter().map(|(index, _)| index).collect();
        let only_attrs = parameters.is_empty().then(|| op.draft().check().ok()).flatten();
        Self {
            op,
            parameters,
            only_attrs,
            shared: Shared::default(),
            last_call: LastCall::default(),
        }
    }

    pub fn draft(&self, objects: &Bound<'_, PyTuple>) -> PyResult<Draft> {
        attrs::read(self.op, self.parameters.iter().copied().zip(objects))
    }

    pub fn attrs(&self, objects: &Bound<'_, PyTuple>) -> PyResult<Attrs> {
        self.only_attrs.clone().map_or_else(|| Ok(self.draft(objects)?.check()?), Ok)
    }

    /// The one kernel for this name, and for the attrs that follow `skipped` other args.
    #[inline]
    pub fn shared_kernel<'py>(
        &self,
        name: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        skipped: usize,
    ) -> PyResult<Bound<'py, Kernel>> {
        let py = args.py();
        if let Some(kernel) = self.last_call.kernel(name, args, skipped, |it| it.bind(py).clone()) {
            return Ok(kernel);
        }
        let attrs = args.get_slice(skipped, skipped + self.parameters.len());
        let text = name.extract().map_err(|_| expected("a str as `name`", name))?;
        let (kernel, reads_files) = self.shared.kernel(
            self.draft(&attrs)?,
            text,
            |attrs| Py::new(py, Kernel::new(py, attrs)?),
            |kernel, stream| Py::new(py, kernel.get().with_stream(stream)),
        )?;
        if !reads_files {
            self.last_call.remember(name, &attrs, kernel.clone_ref(py));
        }
        Ok(kernel.bind(py).clone())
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

    /// Runs the one kernel for these attrs and this name. `args` are the inputs, and then the attrs.
    #[pyo3(signature = (name, /, *args))]
    pub fn run<'py>(
        &self,
        name: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.shared_kernel(name, args, self.op.def.inputs.len())?.get().arrays(args, None)
    }

    #[pyo3(signature = (rng, name, /, *args))]
    fn run_random<'py>(
        &self,
        rng: Option<&Bound<'py, PyAny>>,
        name: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.shared_kernel(name, args, self.op.def.inputs.len())?.get().run_random(rng, args)
    }

    /// Decorates the function of an op that has no attrs and at most one output.
    fn function<'py>(this: Py<Self>, generated: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        Function::wrap(this, generated)
    }

    /// Why no node of ONNX can hold the op, if none can.
    #[getter]
    fn onnx_obstacle(&self) -> Option<&'static str> {
        op_model::onnx::obstacle(self.op.def)
    }

    /// The op as such a node.
    fn onnx(this: Py<Self>) -> PyResult<OnnxOp> {
        OnnxOp::new(this)
    }

    /// The dtypes and symbolic shapes of the outputs. It builds no kernel.
    fn symbolic<'py>(
        &self,
        attrs: &Bound<'py, PyTuple>,
        inputs: &Bound<'py, PyTuple>,
        tracer: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (mut symbols, mut plain) = (Vec::new(), Vec::new());
        for (index, object) in self.parameters.iter().copied().zip(attrs) {
            match tracing::symbols(&self.op.def.attrs[index], &object, tracer)? {
                Some(sizes) => symbols.push((index, sizes)),
                None => plain.push((index, object)),
            }
        }
        tracing::outputs(attrs::read(self.op, plain.into_iter())?, &symbols, inputs, tracer)
    }
}
