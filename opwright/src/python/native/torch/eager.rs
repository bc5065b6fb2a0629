//! Takes a call straight to its kernel, if the dispatcher has nothing to do for it.
//!
//! Through the dispatcher, a call comes back to Python twice, which takes longer than a small kernel.

use pyo3::exceptions::PyException;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::TorchCall;
use super::interface::interface;

/// A form of an op, as its function calls it.
#[pyclass(frozen)]
pub(super) struct Eager {
    pub call: Py<TorchCall>,
    pub parts: Parts,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Parts {
    /// Makes any call that is watched, or whose args are not plain.
    otherwise: Py<PyAny>,
    /// Each says whether something traces or transforms calls.
    watchers: Vec<Py<PyAny>>,
    /// `torch.autograd.profiler` and `torch.autograd.forward_ad`.
    profiler: Py<PyAny>,
    forward_mode: Py<PyAny>,
    /// Has autograd record a call, given its results and its args.
    track: Option<Py<PyAny>>,
}

impl Eager {
    fn is_watched(&self, py: Python<'_>) -> PyResult<bool> {
        let Parts { watchers, profiler, forward_mode, .. } = &self.parts;
        for watcher in watchers {
            if watcher.bind(py).call0()?.is_truthy()? {
                return Ok(true);
            }
        }
        Ok(profiler.bind(py).getattr(intern!(py, "_is_profiler_enabled"))?.is_truthy()?
            || forward_mode.bind(py).getattr(intern!(py, "_current_level"))?.extract::<i64>()? >= 0)
    }

    /// The function that tells autograd of a call, if it must be told.
    fn tracker(&self, args: &Bound<'_, PyTuple>) -> Option<&Py<PyAny>> {
        let requires_grad = |input: Bound<'_, PyAny>| {
            self.call.get().is_tensor(&input)
                && input
                    .getattr(intern!(args.py(), "requires_grad"))
                    .and_then(|it| it.is_truthy())
                    .unwrap_or(true)
        };
        let track = self.parts.track.as_ref()?;
        ((interface()?.is_grad_enabled)() && args.iter().any(requires_grad)).then_some(track)
    }
}

#[pymethods]
impl Eager {
    #[pyo3(signature = (*args))]
    fn __call__<'py>(&self, args: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, call) = (args.py(), self.call.get());
        let choice = match self.is_watched(py)? {
            true => None,
            // The dispatcher converts more kinds of attr, and has the words for those that it does not.
            false => unless_mistaken(py, call.choose(args))?,
        };
        let Some(made) = choice.and_then(|it| call.as_they_lie(args, &it)).transpose()? else {
            return self.parts.otherwise.bind(py).call1(args);
        };
        match self.tracker(args) {
            Some(track) => track.bind(py).call1((made, args)),
            None => Ok(made),
        }
    }
}

/// Lets through only what is no ordinary exception, such as Ctrl-C.
fn unless_mistaken<T>(py: Python<'_>, outcome: PyResult<T>) -> PyResult<Option<T>> {
    match outcome {
        Err(error) if error.is_instance_of::<PyException>(py) => Ok(None),
        other => other.map(Some),
    }
}
