//! Takes a call straight to its kernel, if the dispatcher has nothing to do for it.
//!
//! The way through the dispatcher comes back to Python for autograd, which takes longer than a small kernel.

use std::sync::Arc;

use op_model::torch::{Arg, Form};
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};

use super::super::interpreter::or_interrupt;
use super::super::last_call::LastCall;
use super::super::outputs;
use super::super::spec::Spec;
use super::objects::Objects;
use super::surround::{self, Work};
use crate::hosts::PerArg;
use crate::hosts::prepared::Prepared;
use crate::hosts::torch::call::{Request, Surround, call, read_key};
use crate::hosts::torch::inputs::Inputs;
use crate::hosts::torch::interface::torch;
use crate::hosts::torch::op::TorchOp;
use crate::hosts::torch::{LAST_ERROR, states};
use crate::{ErrorKind, Group};

/// A form of an op, as its function calls it.
#[pyclass(frozen)]
pub(super) struct Eager {
    spec: Py<Spec>,
    op: &'static TorchOp,
    args: &'static [Arg],
    /// `None` if every call must go through the dispatcher.
    objects: Option<Objects>,
    last_call: LastCall<Arc<Prepared>>,
    parts: Parts,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Parts {
    /// Makes any call that is watched, or whose args are not plain.
    otherwise: Py<PyAny>,
    /// Each says whether something traces or transforms calls.
    watchers: Vec<Py<PyAny>>,
    /// The globals of `torch.autograd.profiler` and `torch.autograd.forward_ad`.
    profiler: Py<PyDict>,
    forward_mode: Py<PyDict>,
    is_autocast: Py<PyAny>,
    classes: [Py<PyType>; 2],
    /// Gives the attrs as the extension takes them.
    convert_attrs: Option<Py<PyAny>>,
    /// May refuse a call that changes a state.
    before: Option<Py<PyAny>>,
    /// Has autograd record a call, given its results and its args.
    track: Option<Py<PyAny>>,
}

impl Eager {
    pub fn new(
        py: Python<'_>,
        spec: Py<Spec>,
        op: &'static TorchOp,
        form: Form,
        parts: Parts,
    ) -> Option<Self> {
        // Autograd must see a `Ref` before it changes.
        let is_plain =
            !(form.gives_key(op.info.def) || op.info.def.inputs.iter().any(|it| it.is_ref));
        let classes = parts.classes.each_ref().map(|class| class.clone_ref(py));
        let objects = Objects::find(classes).filter(|_| is_plain);
        Some(Self {
            spec,
            op,
            args: op.args(form)?,
            objects,
            last_call: LastCall::default(),
            parts,
        })
    }

    fn is_watched(&self, py: Python<'_>) -> PyResult<bool> {
        let Parts { watchers, profiler, forward_mode, .. } = &self.parts;
        for watcher in watchers {
            if watcher.bind(py).call0()?.is_truthy()? {
                return Ok(true);
            }
        }
        let is_timed = profiler.bind(py).get_item(intern!(py, "_is_profiler_enabled"))?;
        let level = forward_mode.bind(py).get_item(intern!(py, "_current_level"))?;
        let Some((is_timed, level)) = is_timed.zip(level) else { return Ok(true) };
        Ok(is_timed.is_truthy()? || level.extract::<i64>()? >= 0)
    }

    /// The outcome of a call, unless one of its args is not plain.
    #[inline]
    fn straight<'py>(
        &self,
        objects: &Objects,
        args: &Bound<'py, PyTuple>,
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let (py, op) = (args.py(), self.op.info);
        let surround = &|pace, work: Work<'_>| surround::from_python(py, pace, work);
        let mut inputs = Inputs::new();
        let (mut key, mut name, mut digest, mut token) = (None, None, None, None);
        for (&arg, object) in self.args.iter().zip(args.iter_borrowed()) {
            match arg {
                Arg::Input(index) => match &op.def.inputs[index] {
                    arg if arg.is_list() => {
                        let list = object.cast_exact::<PyList>().ok()?.iter();
                        inputs.push(Group::List(
                            list.map(|it| objects.input(&it)).collect::<Option<_>>()?,
                        ));
                    }
                    arg if arg.is_optional() && object.is_none() => inputs.push(Group::Absent),
                    _ => inputs.push(Group::One(objects.input(&object)?)),
                },
                Arg::OptionalKey if object.is_none() => {}
                Arg::Key | Arg::OptionalKey => {
                    key = Some(read_key(op, objects.tensor(&object)?).ok()?)
                }
                Arg::Name => name = Some(object.to_owned()),
                Arg::Digest => digest = Some(object.to_owned().cast_into::<PyString>().ok()?),
                Arg::Token => token = Some(object),
                Arg::Attr(_) | Arg::Sparse => {}
            }
        }
        let kernel = match digest.zip(token) {
            Some((digest, token)) => {
                states::find(op, digest.to_str().ok()?.as_bytes(), objects.tensor(&token)?).ok()?
            }
            None => {
                match self.shared(name.unwrap_or_else(|| py.None().into_bound(py)), args, surround)
                {
                    Ok(kernel) => kernel?,
                    Err(error) => return Some(Err(error)),
                }
            }
        };
        if let Some(Err(refusal)) = self.parts.before.as_ref().map(|before| before.call0(py)) {
            return Some(Err(refusal));
        }
        let is_tracked = self.is_tracked(args).ok()?;
        let (request, mut made) =
            (Request { key, wants_saved: is_tracked, surround }, PerArg::new());
        let outcome = op.guarded(|| call(&kernel, &mut inputs, request, &mut made));
        // Autocast changes no call that is valid as it is.
        if outcome.as_ref().is_err_and(|it| it.kind() == ErrorKind::Type) && self.is_autocast(py) {
            return None;
        }
        Some(or_interrupt(outcome).and_then(|()| {
            let made = outputs::results(py, made.iter().map(|it| it.map_ref(|it| it)), |it| {
                objects.object(py, it)
            })?;
            match self.parts.track.as_ref().filter(|_| is_tracked) {
                Some(track) => track.bind(py).call1((made, args)),
                None => Ok(made),
            }
        }))
    }

    /// Whether autograd must be told of a call whose inputs are plain.
    #[inline]
    fn is_tracked(&self, args: &Bound<'_, PyTuple>) -> PyResult<bool> {
        let requires_grad =
            |it: &Bound<'_, PyAny>| it.getattr(intern!(args.py(), "requires_grad"))?.is_truthy();
        if self.parts.track.is_none() || !(torch().is_grad_enabled)() {
            return Ok(false);
        }
        for (arg, object) in self.op.info.def.inputs.iter().zip(args.iter_borrowed()) {
            let is_tracked = match arg.is_list() {
                true => object
                    .try_iter()?
                    .try_fold(false, |any, it| PyResult::Ok(any | requires_grad(&it?)?))?,
                false => !object.is_none() && requires_grad(&object)?,
            };
            if is_tracked {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_autocast(&self, py: Python<'_>) -> bool {
        self.parts.is_autocast.bind(py).call0().and_then(|it| it.is_truthy()).unwrap_or(true)
    }

    /// The function's kernel. The dispatcher converts more kinds of attr, and has the words for those that
    /// it does not.
    #[inline]
    fn shared(
        &self,
        name: Bound<'_, PyAny>,
        args: &Bound<'_, PyTuple>,
        surround: Surround<'_>,
    ) -> PyResult<Option<Arc<Prepared>>> {
        let (py, op) = (args.py(), self.op.info);
        let first = op.def.inputs.len();
        if let Some(kernel) = self.last_call.kernel(&name, args, first, Arc::clone) {
            return Ok(Some(kernel));
        }
        let attrs = args.get_slice(
            first,
            first + self.args.iter().filter(|it| matches!(it, Arg::Attr(_))).count(),
        );
        let read = || {
            let attrs = match &self.parts.convert_attrs {
                Some(convert) => {
                    &convert.bind(py).call1((&attrs,))?.cast_into::<PyList>()?.to_tuple()
                }
                None => &attrs,
            };
            PyResult::Ok((self.spec.get().draft(attrs)?, name.extract()?))
        };
        let (draft, text) = match read() {
            Err(error) if error.is_instance_of::<PyException>(py) => return Ok(None),
            other => other?,
        };
        let (kernel, reads_files) =
            or_interrupt(op.guarded(|| self.op.shared(draft, text, surround)))?;
        if !reads_files {
            self.last_call.remember(&name, &attrs, kernel.clone());
        }
        Ok(Some(kernel))
    }
}

#[pymethods]
impl Eager {
    #[pyo3(signature = (*args))]
    fn __call__<'py>(&self, args: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let py = args.py();
        if let Some(objects) = self.objects.as_ref().filter(|_| args.len() == self.args.len())
            && !self.is_watched(py)?
            && let Some(outcome) = self.straight(objects, args)
        {
            return outcome;
        }
        or_interrupt(
            self.parts.otherwise.bind(py).call1(args).map_err(|error| of_due_kind(py, error)),
        )
    }
}

/// Each of our errors comes out of the dispatcher as a `RuntimeError`.
fn of_due_kind(py: Python<'_>, raised: PyErr) -> PyErr {
    let is_raised = |ours: &crate::Error| {
        raised.is_instance_of::<PyRuntimeError>(py)
            && raised.value(py).to_string().starts_with(&ours.to_string())
    };
    LAST_ERROR.take().filter(is_raised).map_or(raised, PyErr::from)
}
