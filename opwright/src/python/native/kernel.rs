//! The class that generated Python wraps.

use std::sync::Arc;

use numpy::PyUntypedArray;
use op_model::{AttrValue, Value, digest};
use pyo3::exceptions::{PyAttributeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};

use super::host::{self, Request};
use super::inputs::{self, Source};
use super::interpreter::acquire;
use super::outputs::{self, SharedStrings};
use super::plans::{KeptPlans, MAX_LAYOUTS};
use super::{attrs, interpreter, locate, package, tracing};
use crate::hosts::PerArg;
use crate::hosts::claims::check_refs;
use crate::hosts::prepared::Prepared;
use crate::process::UsingState;
use crate::random::{Key, Stream};
use crate::registry::{self, DynInstance, SharedStream};
use crate::{Attrs, Group, OpInfo, Result, TensorInfo};

/// The layout of a pickle: this version, the op's name, its attrs by name, and its state.
const PICKLE_VERSION: u32 = 1;

/// An op with its attrs, its kernel and its state.
#[pyclass(frozen)]
pub(super) struct Kernel {
    pub prepared: Arc<Prepared>,
    plans: Arc<KeptPlans>,
    /// How many of the op's outputs its callers see.
    results: usize,
    strings: SharedStrings,
}

/// Runs an op's code without the GIL.
fn detached<T: Send>(
    py: Python<'_>,
    op: &OpInfo,
    work: impl Send + FnOnce() -> Result<T>,
) -> PyResult<T> {
    interpreter::detached(py, || format!("op {}", op.def.name), work)
}

impl From<Arc<Prepared>> for Kernel {
    fn from(prepared: Arc<Prepared>) -> Self {
        let results = prepared.attrs.info().def.results().len();
        Self { prepared, plans: Arc::default(), results, strings: SharedStrings::default() }
    }
}

impl Kernel {
    pub fn new(py: Python<'_>, attrs: Attrs) -> PyResult<Self> {
        Ok(Arc::new(detached(py, attrs.info(), || Prepared::new(attrs))?).into())
    }

    /// The same tables, drawing from another stream.
    pub fn with_stream(&self, stream: SharedStream) -> Self {
        let (prepared, plans) = (self.prepared.with_stream(stream).into(), self.plans.clone());
        Self { prepared, plans, results: self.results, strings: SharedStrings::default() }
    }

    /// Runs `work` on the state, without the GIL. An op without a kernel has none.
    fn with_state<T: Default + Send>(
        &self,
        py: Python<'_>,
        work: impl Send + FnOnce(&DynInstance) -> Result<T>,
    ) -> PyResult<T> {
        let Some(instance) = &self.prepared.instance else { return Ok(T::default()) };
        let _held = acquire(py, self.prepared.state_claim().into_iter())?;
        detached(py, self.prepared.attrs.info(), || {
            let _using = instance.has_state().then(UsingState::enter);
            work(instance)
        })
    }

    /// Runs the op on the first of `args`.
    pub fn arrays<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        key: Option<Key>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let request = Request { key, wanted: self.results, strings: &self.strings };
        let (py, mut found) = (args.py(), [std::ptr::null_mut(); MAX_LAYOUTS]);
        let Some(kept) = self.plans.for_arrays(args, &mut found) else {
            return self.convert_and_call(args, request);
        };
        let arrays = kept.layouts.as_deref().unwrap_or_default().iter().zip(&found);
        let claims =
            arrays.clone().filter_map(|(layout, &data)| Some(layout.as_ref()?.claim(data)));
        let _held = acquire(py, claims.chain(self.prepared.state_claim()))?;
        let mut inputs = PerArg::new();
        for (layout, &data) in arrays {
            #[expect(unsafe_code)]
            // SAFETY: `args` keeps each array alive, and its claim is held.
            inputs.push(layout.as_ref().map(|layout| unsafe { layout.raw(data) }).into());
        }
        host::call(py, &kept.plan, self.prepared.instance()?, &mut inputs, request)
    }

    #[inline(never)]
    fn convert_and_call<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        request: Request<'_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut sources) = (args.py(), PerArg::new());
        let _held = inputs::prepare(
            self.prepared.attrs.info().def,
            args,
            self.prepared.state_claim(),
            &mut sources,
        )?;
        self.check_refs(&sources)?;
        let (instance, mut inputs) = (self.prepared.instance()?, PerArg::new());
        for group in &sources {
            #[expect(unsafe_code)]
            // SAFETY: every input's claim is held, and no `Ref` overlaps another input.
            inputs.push(group.map_ref(|source| unsafe { source.raw() }));
        }
        let kept = self.plans.get(py, &self.prepared, &inputs)?;
        host::call(py, &kept.plan, instance, &mut inputs, request)
    }

    /// A key from whatever `numpy.random.default_rng` takes.
    fn draw_key(&self, rng: &Bound<'_, PyAny>) -> PyResult<Key> {
        let (py, op) = (rng.py(), self.prepared.attrs.info().def);
        let draw = || {
            if self.is_seeded() {
                return Err(PyValueError::new_err("it cannot be given to an op that has seeds"));
            }
            let generator = py.import("numpy.random")?.call_method1("default_rng", (rng,))?;
            let draws = generator.call_method1("random", (3,))?.call_method0("tolist")?;
            let draws: (f64, f64, f64) = draws.cast::<PyList>()?.to_tuple().extract()?;
            Ok(<[f64; 3]>::from(draws).map(f64::to_bits).into())
        };
        draw().map_err(|error| locate(py, error, format_args!("op {}: `rng`", op.name)))
    }

    fn check_refs(&self, inputs: &[Group<Source<'_>>]) -> Result<()> {
        let op = self.prepared.attrs.info();
        let tensors = op
            .def
            .inputs
            .iter()
            .zip(inputs)
            .flat_map(|(arg, group)| group.iter().map(move |it| (arg, it)));
        check_refs(tensors.filter_map(|(arg, input)| Some((arg, input.claim(arg.is_ref)?))))
            .map_err(|it| op.blame(it))
    }
}

#[pymethods]
impl Kernel {
    #[pyo3(signature = (*inputs))]
    fn run<'py>(&self, inputs: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        self.arrays(inputs, None)
    }

    #[pyo3(signature = (rng, *inputs))]
    pub fn run_random<'py>(
        &self,
        rng: Option<&Bound<'py, PyAny>>,
        inputs: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.arrays(inputs, rng.map(|rng| self.draw_key(rng)).transpose()?)
    }

    /// Runs a random op on the key that the generated tests make of this number.
    #[pyo3(signature = (key, *inputs))]
    fn run_on_key<'py>(
        &self,
        key: u64,
        inputs: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.arrays(
            inputs,
            (self.prepared.attrs.is_random() && !self.is_seeded()).then(|| Key::new(key, 0)),
        )
    }

    fn is_seeded(&self) -> bool {
        Stream::of(self.prepared.attrs.info().def, self.prepared.attrs.values()).is_some()
    }

    #[pyo3(signature = (*inputs))]
    fn infer_shapes<'py>(&self, inputs: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, op) = (inputs.py(), self.prepared.attrs.info());
        let info = |object: Bound<'_, PyAny>| match object.is_instance_of::<PyUntypedArray>() {
            true => inputs::tensor(&object, None).map(|it| TensorInfo { dtype: None, ..it.into() }),
            false => attrs::shape(&object).map(TensorInfo::from),
        };
        let mut known = Vec::new();
        for (arg, object) in op.def.inputs.iter().zip(inputs) {
            let blame =
                |error| locate(py, error, format_args!("op {}: input `{}`", op.def.name, arg.name));
            known.push(inputs::per_tensor(arg, object, info).map_err(blame)?);
        }
        let results = detached(py, op, || self.prepared.attrs.infer(&known))?;
        outputs::results(py, results.into_iter().take(self.results), |info| {
            outputs::shape(py, &info.shape)
        })
    }

    fn symbolic<'py>(
        &self,
        inputs: &Bound<'py, PyTuple>,
        tracer: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        tracing::outputs(self.prepared.attrs.to_draft(), &[], inputs, tracer)
    }

    fn save_state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.with_state(py, DynInstance::save_state)?))
    }

    fn load_state(&self, py: Python<'_>, state: &[u8]) -> PyResult<()> {
        self.with_state(py, |instance| instance.load_state(state))
    }

    /// Equal for equal attrs, in every process.
    pub fn digest(&self) -> String {
        digest::attrs(self.prepared.attrs.info().def, self.prepared.attrs.values())
    }

    fn attr<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let def = self.prepared.attrs.info().def;
        let found = def
            .attr_index(name)
            .and_then(|index| Some((index, self.prepared.attrs.values()[index].as_ref()?)));
        let (index, value) = found.ok_or_else(|| PyAttributeError::new_err(name.to_owned()))?;
        attrs::write(py, def.attrs[index].kind, value)
    }

    /// The attrs that callers pass, in the order in which they do.
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let parameters = self.prepared.attrs.info().def.parameters();
        parameters.into_iter().map(|(_, attr)| self.attr(py, &attr.name)).collect()
    }

    /// Whether its attrs are quick to pass with each call, and name no file.
    fn has_plain_attrs(&self) -> bool {
        let is_long = |value: Value<'_>| value.list_len() > Some(64);
        !self.prepared.attrs.operands().any(is_long)
            && registry::files(&self.prepared.attrs).is_empty()
    }

    fn describe(&self) -> String {
        format!("<{} {:?}>", self.prepared.attrs.info().def.name, self.prepared.attrs)
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (py, kernel) = (this.py(), this.get());
        let def = kernel.prepared.attrs.info().def;
        let attrs = PyDict::new(py);
        for (index, attr) in def.parameters() {
            // A default message may hold more than Python can say, and `None` brings it back whole.
            let is_message =
                |value: &AttrValue| value.elements().iter().any(|it| it.as_message().is_some());
            let is_kept = attr.default.as_ref().is_some_and(is_message)
                && attr.default == kernel.prepared.attrs.values()[index];
            attrs.set_item(
                &*attr.name,
                (!is_kept).then(|| kernel.attr(py, &attr.name)).transpose()?,
            )?;
        }
        let restore = py.import(this.get_type().module()?)?.getattr("restore")?;
        Ok((
            restore,
            (PICKLE_VERSION, &*def.name, attrs, kernel.save_state(py)?).into_pyobject(py)?,
        ))
    }
}

/// Unpickles a [`Kernel`].
#[pyfunction(pass_module)]
#[pyo3(signature = (version, *parts))]
pub(super) fn restore(
    module: &Bound<'_, PyModule>,
    version: u32,
    parts: &Bound<'_, PyTuple>,
) -> PyResult<Kernel> {
    let refuse =
        |problem: String| PyValueError::new_err(format!("cannot unpickle an op: {problem}"));
    if version != PICKLE_VERSION {
        return Err(refuse(format!(
            "its format has version {version}, and this build reads {PICKLE_VERSION}"
        )));
    }
    let (name, saved, state): (String, Bound<'_, PyDict>, Bound<'_, PyBytes>) = parts.extract()?;
    let op = package(&module.name()?)?.ops()?.into_iter().find(|op| op.def.name == name);
    let op = op.ok_or_else(|| refuse(format!("this build has no op {name}")))?;
    let mut objects = Vec::new();
    for (attr, object) in saved {
        let index =
            op.def.attr_index(&attr.to_string()).filter(|&index| !op.def.is_inferred(index));
        objects.push((
            index.ok_or_else(|| refuse(format!("op {name} has no attr `{attr}`")))?,
            object,
        ));
    }
    let kernel = Kernel::new(module.py(), attrs::read(op, objects.into_iter())?.check()?)?;
    kernel.load_state(module.py(), state.as_bytes())?;
    Ok(kernel)
}
