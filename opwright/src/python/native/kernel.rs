//! The class that generated Python wraps.

use std::sync::{Mutex, TryLockError};

use numpy::PyUntypedArray;
use op_spec::AttrValue;
use pyo3::exceptions::{PyAttributeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use super::claims::{self, Claim};
use super::inputs::{self, Prepared};
use super::outputs::{self, SharedStrings};
use super::{attrs, guarded, locate, package, symbolic};
use crate::registry::{self, CPU, DynInstance};
use crate::{Attrs, Error, Group, OpInfo, Result, Tensor, TensorInfo};

/// The layout of a pickle: this version, the op's name, its attrs by name, and its state.
const PICKLE_VERSION: u32 = 1;

/// An op with its attrs, its kernel and its state.
#[pyclass(frozen)]
pub(super) struct Kernel {
    attrs: Attrs,
    /// An op may be declared without a kernel, and still infers shapes.
    instance: Mutex<Option<DynInstance>>,
    strings: SharedStrings,
}

/// Runs an op's code without the GIL.
pub(super) fn detached<T: Send>(
    py: Python<'_>,
    op: &OpInfo,
    work: impl Send + FnOnce() -> Result<T>,
) -> PyResult<T> {
    py.detach(|| guarded(|| format!("op {}", op.def.name), work))
}

impl Kernel {
    pub fn new(py: Python<'_>, attrs: Attrs) -> PyResult<Self> {
        let has_kernel = registry::devices(attrs.info()).contains(&CPU);
        let create = || has_kernel.then(|| DynInstance::new(attrs.clone(), CPU)).transpose();
        let instance = detached(py, attrs.info(), create)?.into();
        Ok(Self { attrs, instance, strings: SharedStrings::default() })
    }

    /// Runs `work` without the GIL, once the instance and all of `claims` are this call's.
    fn with_instance<T: Send>(
        &self,
        py: Python<'_>,
        mut claims: Vec<Claim>,
        work: impl Send + FnOnce(Option<&mut DynInstance>) -> Result<T>,
    ) -> PyResult<T> {
        detached(py, self.attrs.info(), || {
            claims.push(Claim::on(&self.instance));
            let _held = claims::acquire(claims);
            match self.instance.try_lock() {
                Ok(mut instance) => work(instance.as_mut()),
                Err(TryLockError::Poisoned(instance)) => work(instance.into_inner().as_mut()),
                // The claim excludes every other thread, so the lock's holder was left in a parent.
                Err(TryLockError::WouldBlock) => {
                    let problem =
                        "the process forked while another thread was running this op object";
                    Err(self.attrs.info().blame(Error::value(problem)))
                }
            }
        })
    }

    pub fn tensors(&self, inputs: &Bound<'_, PyTuple>) -> PyResult<Vec<Group<Tensor>>> {
        let (py, op) = (inputs.py(), self.attrs.info());
        let prepared = inputs::prepare(op.def, inputs)?;
        self.with_instance(py, self.claims(&prepared)?, |instance| {
            let instance = instance.ok_or_else(|| op.blame(Error::value("it has no kernel")))?;
            #[expect(unsafe_code)]
            // SAFETY: `with_instance` holds every input's claim, and each is viewed once.
            let view = |group| Group::map_ref(group, |input| unsafe { Prepared::input(input) });
            instance.run(&mut prepared.iter().map(view).collect::<Vec<_>>())
        })
    }

    /// The claims of a call's inputs, unless a `Ref` among them overlaps another.
    fn claims(&self, inputs: &[Group<Prepared>]) -> PyResult<Vec<Claim>> {
        let def = self.attrs.info().def;
        let borrowed = || {
            let tensors = def
                .inputs
                .iter()
                .zip(inputs)
                .flat_map(|(arg, group)| group.iter().map(move |it| (arg, it)));
            tensors.filter_map(|(arg, input)| Some((arg, input.claim()?)))
        };
        for (index, (arg, claim)) in borrowed().enumerate().filter(|(_, (arg, _))| arg.is_ref) {
            let mut others = borrowed().enumerate().filter(|(other, _)| *other != index);
            if let Some((_, (other, _))) =
                others.find(|(_, (_, other))| other.conflicts_with(&claim))
            {
                let (op, name, other) = (&def.name, &arg.name, &other.name);
                let problem = format!(
                    "op {op}: input `{name}` is updated in place, but shares memory with `{other}`"
                );
                return Err(PyValueError::new_err(problem));
            }
        }
        let mut claims = Vec::with_capacity(inputs.len() + 1);
        claims.extend(borrowed().map(|(_, claim)| claim));
        Ok(claims)
    }
}

#[pymethods]
impl Kernel {
    #[pyo3(signature = (*inputs))]
    fn run<'py>(&self, inputs: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        outputs::results(inputs.py(), self.tensors(inputs)?, |it| {
            self.strings.array(inputs.py(), it)
        })
    }

    #[pyo3(signature = (*inputs))]
    fn infer_shapes<'py>(&self, inputs: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, op) = (inputs.py(), self.attrs.info());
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
        let results = detached(py, op, || self.attrs.infer(&known))?;
        outputs::results(py, results, |info| outputs::shape(py, &info.shape))
    }

    fn symbolic<'py>(
        &self,
        inputs: &Bound<'py, PyTuple>,
        new_size: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        symbolic::outputs(&self.attrs, inputs, new_size)
    }

    fn save_state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let save = |it: Option<&mut DynInstance>| it.map_or(Ok(Vec::new()), |it| it.save_state());
        Ok(PyBytes::new(py, &self.with_instance(py, Vec::new(), save)?))
    }

    fn load_state(&self, py: Python<'_>, state: &[u8]) -> PyResult<()> {
        self.with_instance(py, Vec::new(), |it| it.map_or(Ok(()), |it| it.load_state(state)))
    }

    /// Equal for equal attrs, in every process.
    fn digest(&self) -> String {
        op_spec::emit::python::digest(self.attrs.info().def, self.attrs.values())
    }

    fn attr<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let def = self.attrs.info().def;
        let found = def
            .attr_index(name)
            .and_then(|index| Some((index, self.attrs.values()[index].as_ref()?)));
        let (index, value) = found.ok_or_else(|| PyAttributeError::new_err(name.to_owned()))?;
        attrs::write(py, def.attrs[index].kind, value)
    }

    fn describe(&self) -> String {
        format!("<{} {:?}>", self.attrs.info().def.name, self.attrs)
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (py, kernel) = (this.py(), this.get());
        let def = kernel.attrs.info().def;
        let attrs = PyDict::new(py);
        for (index, attr) in def.parameters() {
            // A default message may hold more than Python can say, and `None` brings it back whole.
            let is_message =
                |value: &AttrValue| value.elements().iter().any(|it| it.as_message().is_some());
            let is_kept = attr.default.as_ref().is_some_and(is_message)
                && attr.default == kernel.attrs.values()[index];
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
