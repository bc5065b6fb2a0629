//! `Session`. Its docs are in `_graph.pyi`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyUntypedArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple};

use super::arrays::Memory;
use super::coerce::check_unmasked;
use super::graph::GraphBase;
use super::handles::{Node, Output};
use super::inputs::{self, Source};
use super::outputs::SharedStrings;
use super::{detached, expected, interpreter, locate};
use crate::graph::{self, Graph, RawFeed};
use crate::{DType, Tensor};

/// Runs a graph, and owns the state of its kernels and variables.
#[pyclass(frozen)]
pub(super) struct Session {
    graph: Graph,
    /// `None` once closed.
    session: Mutex<Option<Arc<graph::Session>>>,
    strings: SharedStrings,
}

/// The form of a run's fetches, which its result takes too.
enum Form<'py> {
    Tensor,
    Target,
    List(Vec<Self>),
    /// With the tuple itself, which may be a named one.
    Tuple(Bound<'py, PyAny>, Vec<Self>),
    Dict(Vec<(Bound<'py, PyAny>, Self)>),
}

type Fetches = (Vec<graph::Output>, Vec<graph::Node>);

impl Session {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<graph::Session>>> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self) -> PyResult<Arc<graph::Session>> {
        self.lock().clone().ok_or_else(|| PyValueError::new_err("the session is closed"))
    }

    fn output(&self, object: &Bound<'_, PyAny>) -> Option<PyResult<graph::Output>> {
        match object.cast::<Output>() {
            Ok(output) => Some(Ok(output.get().0.id)),
            Err(_) => Some(
                object
                    .cast::<PyString>()
                    .ok()?
                    .to_str()
                    .and_then(|it| Ok(self.graph.output(it)?)),
            ),
        }
    }

    fn list<'py>(
        &self,
        object: Bound<'py, PyAny>,
        depth: usize,
        fetches: &mut Fetches,
    ) -> PyResult<Form<'py>> {
        if depth > op_model::limits::MAX_NESTING {
            return Err(PyValueError::new_err("the fetches are nested too deeply"));
        }
        let node = match (object.cast::<Node>(), object.cast::<PyString>()) {
            (Ok(node), _) => Some(node.get().0.id),
            (_, Ok(name)) if !name.to_str()?.contains(':') => {
                Some(self.graph.node(name.to_str()?)?)
            }
            _ => None,
        };
        if let Some(node) = node {
            fetches.1.push(node);
            return Ok(Form::Target);
        }
        if let Some(output) = self.output(&object) {
            fetches.0.push(output?);
            return Ok(Form::Tensor);
        }
        let mut nested = |item| self.list(item, depth + 1, fetches);
        if let Ok(list) = object.cast::<PyList>() {
            Ok(Form::List(list.iter().map(nested).collect::<PyResult<_>>()?))
        } else if let Ok(tuple) = object.cast::<PyTuple>() {
            Ok(Form::Tuple(object.clone(), tuple.iter().map(nested).collect::<PyResult<_>>()?))
        } else if let Ok(dict) = object.cast::<PyDict>() {
            let entries = dict.iter().map(|(key, item)| Ok((key, nested(item)?)));
            Ok(Form::Dict(entries.collect::<PyResult<_>>()?))
        } else {
            Err(expected("an Output, a Node, a name, or a list, tuple or dict of those", &object))
        }
    }

    fn assemble<'py>(
        &self,
        py: Python<'py>,
        form: Form<'py>,
        values: &mut std::vec::IntoIter<Tensor>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut each = |forms: Vec<Form<'py>>| {
            forms.into_iter().map(|it| self.assemble(py, it, values)).collect::<PyResult<Vec<_>>>()
        };
        Ok(match form {
            Form::Target => py.None().into_bound(py),
            Form::List(forms) => PyList::new(py, each(forms)?)?.into_any(),
            Form::Tuple(tuple, forms) if tuple.is_exact_instance_of::<PyTuple>() => {
                PyTuple::new(py, each(forms)?)?.into_any()
            }
            Form::Tuple(named, forms) => named.get_type().call1(PyTuple::new(py, each(forms)?)?)?,
            Form::Dict(entries) => {
                let dict = PyDict::new(py);
                for (key, form) in entries {
                    dict.set_item(key, self.assemble(py, form, values)?)?;
                }
                dict.into_any()
            }
            // The caller may write to a result, as in TensorFlow.
            Form::Tensor => {
                let tensor = values.next().expect("each fetch has a value");
                self.strings.array(py, tensor.into_unshared()?)?
            }
        })
    }

    fn feed<'py>(
        &self,
        key: &Bound<'py, PyAny>,
        value: &Bound<'py, PyAny>,
    ) -> PyResult<(graph::Output, Source<'py>)> {
        let output =
            self.output(key).ok_or_else(|| expected("an Output or a name to feed", key))??;
        let array = value.cast::<PyUntypedArray>().ok();
        // Bools must be checked under a claim, which the run does not have yet.
        let array = array.filter(|it| output.dtype() != DType::Bool && check_unmasked(it).is_ok());
        let memory = array.and_then(|array| Memory::of(array, false));
        if let Some(memory) = memory.filter(|memory| memory.dtype == output.dtype()) {
            return Ok((output, Source::Borrowed(memory)));
        }
        match inputs::tensor(value, Some(output.dtype())) {
            Ok(tensor) => Ok((output, Source::Owned(tensor.into()))),
            Err(error) => {
                let name = self.graph.output_name(output)?;
                Err(locate(key.py(), error, format_args!("the feed of tensor `{name}`")))
            }
        }
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(graph: &GraphBase) -> Self {
        let session = Some(Arc::new(graph::Session::new(&graph.graph))).into();
        Self { graph: graph.graph.clone(), session, strings: SharedStrings::default() }
    }

    /// Runs what `fetches` need, and returns their values in the same form.
    #[pyo3(signature = (fetches, feed_dict=None))]
    fn run<'py>(
        &self,
        fetches: Bound<'py, PyAny>,
        feed_dict: Option<&Bound<'py, PyMapping>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, session) = (fetches.py(), self.open()?);
        let mut wanted = Fetches::default();
        let form = self.list(fetches, 0, &mut wanted)?;
        let mut fed = Vec::new();
        for item in feed_dict.map(|feeds| feeds.items()).transpose()?.into_iter().flatten() {
            let (key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
            fed.push(self.feed(&key, &value)?);
        }
        let claims = fed.iter().filter_map(|(_, it)| it.claim(false));
        let _held = interpreter::acquire(py, claims)?;
        let feeds = fed.iter().map(|(output, source)| {
            #[expect(unsafe_code)]
            // SAFETY: the claims are held until the run is over, and no feed is mutable or of bools.
            RawFeed { output: *output, value: unsafe { source.raw() }, owner: None }
        });
        let feeds: Vec<_> = feeds.collect();
        let (values, _) = detached(py, || "a kernel".into(), || session.run_raw(wanted, &feeds))?;
        self.assemble(py, form, &mut values.into_iter())
    }

    /// The device of each node, by the node's name.
    fn placement<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let session = self.open()?;
        let placement = detached(py, || "placement".into(), || session.placement())?;
        pyo3::types::IntoPyDict::into_py_dict(placement.iter(), py)
    }

    /// Frees its kernels and variables.
    fn close(&self) {
        self.lock().take();
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close();
    }
}
