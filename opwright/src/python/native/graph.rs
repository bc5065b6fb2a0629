//! The class under a package's generated `Graph`. Its docs are in `_graph.pyi`.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::handles::{Node, Output};
use super::operands::operands;
use super::session::Session;
use super::spec::Spec;
use super::{attrs, by_name, expected, graph_def, guarded, inputs, locate, outputs};
use crate::graph::{self, Graph, PRIMITIVES};

pub(super) fn module<'py>(native: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyModule>> {
    let (py, path) = (native.py(), native.name()?);
    let module = PyModule::new(py, "graphs")?;
    let home = format!("{}.graph", path.to_str()?.rsplit_once('.').unwrap_or_default().0);
    let classes = [
        py.get_type::<GraphBase>(),
        py.get_type::<Node>(),
        py.get_type::<Output>(),
        py.get_type::<Session>(),
    ];
    for class in classes {
        class.setattr("__module__", &home)?;
        module.setattr(class.name()?, class)?;
    }
    module.setattr("PRIMITIVES", by_name(py, &PRIMITIVES)?)?;
    Ok(module)
}

/// What `Graph` has beside its ops.
#[pyclass(frozen, subclass)]
pub(super) struct GraphBase {
    pub graph: Graph,
    /// Each thread's open `with` blocks, as handles that set their options.
    scopes: Mutex<HashMap<ThreadId, Vec<Graph>>>,
}

impl GraphBase {
    fn scopes(&self) -> MutexGuard<'_, HashMap<ThreadId, Vec<Graph>>> {
        self.scopes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handle(&self, name: Option<String>) -> Graph {
        let scopes = self.scopes();
        let innermost = scopes.get(&thread::current().id()).and_then(|open| open.last());
        let graph = innermost.unwrap_or(&self.graph);
        name.map_or_else(|| graph.clone(), |name| graph.named(name))
    }

    fn wrap(&self, node: graph::Node) -> Node {
        Node::new(&self.graph, node)
    }
}

#[pymethods]
impl GraphBase {
    #[new]
    #[pyo3(signature = (graph_def=None))]
    fn new(py: Python<'_>, graph_def: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let read = |data| graph_def::read(data, &py.get_type::<Self>().module()?);
        let graph = graph_def.map_or_else(|| Ok(Graph::new()), read)?;
        Ok(Self { graph, scopes: Mutex::default() })
    }

    /// Adds a node of an op. `args` are its inputs and then its attrs.
    #[pyo3(signature = (spec, name, *args))]
    fn _add<'py>(
        &self,
        spec: &Spec,
        name: Option<String>,
        args: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, def, graph) = (args.py(), spec.op.def, self.handle(name));
        let blame = |error| locate(py, error, format_args!("node `{}`", graph.next_name(def)));
        let attrs = spec.attrs(&args.get_slice(def.inputs.len(), args.len())).map_err(blame)?;
        let inputs = operands(def, args).map_err(blame)?;
        let node = guarded(|| format!("op {}", def.name), || graph.add(&attrs, inputs))?;
        match def.results().is_empty() {
            true => self.wrap(node).into_bound_py_any(py),
            false => outputs::results(
                py,
                graph.outputs(node)?.into_iter().take(def.results().len()),
                |output| Output::new(&self.graph, output).into_bound_py_any(py),
            ),
        }
    }

    /// Adds a constant.
    #[pyo3(signature = (value, dtype=None, name=None))]
    fn constant(
        &self,
        value: &Bound<'_, PyAny>,
        dtype: Option<&Bound<'_, PyAny>>,
        name: Option<String>,
    ) -> PyResult<Output> {
        let tensor = inputs::tensor(value, dtype.map(attrs::dtype).transpose()?);
        let tensor =
            tensor.map_err(|error| locate(value.py(), error, format_args!("a constant")))?;
        Ok(Output::new(&self.graph, self.handle(name).constant(tensor)?))
    }

    /// Makes the nodes that this thread adds within a `with` block run after these.
    fn control_dependencies(this: Py<Self>, nodes: &Bound<'_, PyAny>) -> PyResult<Scope> {
        let node = |item: Bound<'_, PyAny>| match (item.cast::<Node>(), item.cast::<Output>()) {
            (Ok(node), _) => Ok(node.get().0.id),
            (_, Ok(output)) => Ok(output.get().0.id.node()),
            _ => Err(expected("a Node or an Output", &item)),
        };
        let after = inputs::items(nodes)?.map(|item| node(item?)).collect::<PyResult<_>>()?;
        Ok(Scope { graph: this, after, device: None })
    }

    /// Asks for a device for the nodes that this thread adds within a `with` block.
    fn device(this: Py<Self>, name: String) -> Scope {
        Scope { graph: this, after: Vec::new(), device: Some(name) }
    }

    /// Its nodes, each after those that it depends on.
    #[getter]
    fn nodes(&self) -> Vec<Node> {
        self.graph.nodes().into_iter().map(|node| self.wrap(node)).collect()
    }

    /// The node with this name.
    fn node(&self, name: &str) -> PyResult<Node> {
        Ok(self.wrap(self.graph.node(name)?))
    }

    /// The tensor called `node:index` or `node:output`.
    fn output(&self, name: &str) -> PyResult<Output> {
        Ok(Output::new(&self.graph, self.graph.output(name)?))
    }

    /// The graph as a binary GraphDef.
    #[pyo3(signature = (producer=None))]
    fn to_bytes<'py>(
        &self,
        py: Python<'py>,
        producer: Option<i32>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &graph_def::to_bytes(&self.graph, producer)?))
    }

    /// The graph as a GraphDef in protobuf's text format.
    #[pyo3(signature = (producer=None))]
    fn to_text(&self, producer: Option<i32>) -> PyResult<String> {
        graph_def::to_text(&self.graph, producer)
    }

    /// The graph in Graphviz's language, with its dtypes and shapes.
    fn to_dot(&self) -> String {
        self.graph.to_dot()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (this.get_type(), (this.get().to_bytes(this.py(), None)?,)).into_pyobject(this.py())
    }
}

/// A `with` block that sets options of new nodes.
#[pyclass(frozen)]
struct Scope {
    graph: Py<GraphBase>,
    after: Vec<graph::Node>,
    device: Option<String>,
}

#[pymethods]
impl Scope {
    fn __enter__(&self) {
        let handle = self.graph.get().handle(None).after(self.after.iter().copied());
        let handle = self.device.as_ref().map_or(handle.clone(), |device| handle.on(device));
        self.graph.get().scopes().entry(thread::current().id()).or_default().push(handle);
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        let mut scopes = self.graph.get().scopes();
        scopes.get_mut(&thread::current().id()).and_then(Vec::pop);
        scopes.retain(|_, open| !open.is_empty());
    }
}
