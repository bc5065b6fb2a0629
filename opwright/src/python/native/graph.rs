//! The classes under a package's generated `Graph`. Their docs are in `_graph.pyi`.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use op_spec::{ArgDef, ArgType, OpDef};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use super::inputs::{self, Prepared};
use super::kernel::Spec;
use super::session::Session;
use super::{attrs, by_name, expected, guarded, locate, outputs, package};
use crate::graph::{self, Graph, GraphDef, Operand, PRIMITIVES};
use crate::{Error, Group};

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
        Node(Member { graph: self.graph.clone(), id: node })
    }

    fn export(&self, producer: Option<i32>) -> GraphDef {
        let def = self.graph.to_graph_def();
        GraphDef { producer: producer.unwrap_or(def.producer), ..def }
    }
}

#[pymethods]
impl GraphBase {
    #[new]
    #[pyo3(signature = (graph_def=None))]
    fn new(py: Python<'_>, graph_def: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let Some(data) = graph_def else {
            return Ok(Self { graph: Graph::new(), scopes: Mutex::default() });
        };
        let def = match (data.cast::<PyBytes>(), data.cast::<PyString>()) {
            (Ok(bytes), _) => GraphDef::from_bytes(bytes.as_bytes()),
            (_, Ok(text)) => GraphDef::from_text(text.to_str()?),
            _ => return Err(expected("a GraphDef as bytes, or its text as str", data)),
        };
        let (def, ops) =
            (def.map_err(Error::value)?, package(&py.get_type::<Self>().module()?)?.ops()?);
        let graph =
            guarded(|| "a shape function".into(), || Graph::from_graph_def_with(&def, &ops))?;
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
        match def.outputs.is_empty() {
            true => self.wrap(node).into_bound_py_any(py),
            false => outputs::results(py, graph.outputs(node)?, |output| {
                Output::new(&self.graph, output).into_bound_py_any(py)
            }),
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
    fn to_bytes<'py>(&self, py: Python<'py>, producer: Option<i32>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.export(producer).to_bytes())
    }

    /// The graph as a GraphDef in protobuf's text format.
    #[pyo3(signature = (producer=None))]
    fn to_text(&self, producer: Option<i32>) -> String {
        self.export(producer).to_text()
    }

    /// The graph in Graphviz's language, with its dtypes and shapes.
    fn to_dot(&self) -> String {
        self.graph.to_dot()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (this.get_type(), (this.get().to_bytes(this.py(), None),)).into_pyobject(this.py())
    }
}

/// The inputs of a new node. Plain values convert as in a direct call of the op, but take their
/// dtype from any tensor of the graph that shares their type attr.
fn operands(op: &OpDef, args: &Bound<'_, PyTuple>) -> PyResult<Vec<Group<Operand>>> {
    let py = args.py();
    let as_output = |object: &Bound<'_, PyAny>| Some(object.cast::<Output>().ok()?.get().0.id);
    let mut groups = Vec::new();
    for (arg, object) in op.inputs.iter().zip(args) {
        let blame = |error| locate(py, error, format_args!("op {}: input `{}`", op.name, arg.name));
        groups.push(inputs::per_tensor(arg, object, Ok).map_err(blame)?);
    }
    let objects =
        || op.inputs.iter().zip(&groups).flat_map(|(arg, it)| it.iter().map(move |it| (arg, it)));
    let mut decided = vec![None; op.attrs.len()];
    for (arg, object) in objects() {
        if let (ArgType::Attr(attr), Some(output)) = (arg.ty, as_output(object)) {
            decided[attr].get_or_insert(ArgType::Fixed(output.dtype()));
        }
    }

    let (mut plain_args, mut plain_objects) = (Vec::new(), Vec::new());
    for (arg, object) in objects().filter(|(_, object)| as_output(object).is_none()) {
        let ty = arg.ty.attr().and_then(|attr| decided[attr]).unwrap_or(arg.ty);
        let arg = ArgDef { ty, count: None, is_ref: false, ..arg.clone() };
        plain_objects.push(if arg.is_list() {
            PyList::new(py, [object])?.into_any()
        } else {
            object.clone()
        });
        plain_args.push(arg);
    }
    let plain = OpDef { inputs: plain_args.into(), ..op.clone() };
    let constants = inputs::prepare(&plain, &PyTuple::new(py, plain_objects)?)?;
    let mut constants = constants.iter().flat_map(|group| group.iter());
    let mut operand = |object: &Bound<'_, PyAny>| match as_output(object) {
        Some(output) => Ok(Operand::Output(output)),
        None => match constants.next().expect("each plain value was converted") {
            Prepared::Borrowed(memory) => memory.to_tensor(py).map(Operand::Constant),
            Prepared::Owned(tensor) => Ok(Operand::Constant(tensor.clone())),
        },
    };
    Ok(groups.iter().map(|group| group.try_map(&mut operand)).collect::<crate::Result<_>>()?)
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

/// A node or a tensor, with the graph that knows about it.
pub(super) struct Member<T> {
    graph: Graph,
    pub id: T,
}

impl<T: PartialEq> PartialEq for Member<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T: Hash> Hash for Member<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// One node of a graph.
#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct Node(pub Member<graph::Node>);

#[pymethods]
impl Node {
    #[getter]
    fn name(&self) -> PyResult<String> {
        Ok(self.0.graph.name(self.0.id)?)
    }

    #[getter]
    fn op(&self) -> PyResult<&'static str> {
        Ok(&self.0.graph.attrs(self.0.id)?.info().def.name)
    }

    #[getter]
    fn outputs(&self) -> PyResult<Vec<Output>> {
        let groups = self.0.graph.outputs(self.0.id)?;
        Ok(groups
            .iter()
            .flat_map(|it| it.iter())
            .map(|&it| Output::new(&self.0.graph, it))
            .collect())
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("<Node {}: {}>", self.name()?, self.op()?))
    }
}

/// One tensor of a graph.
#[pyclass(frozen, eq, hash, generic)]
#[derive(PartialEq, Hash)]
pub(super) struct Output(pub Member<graph::Output>);

impl Output {
    fn new(graph: &Graph, id: graph::Output) -> Self {
        Self(Member { graph: graph.clone(), id })
    }
}

#[pymethods]
impl Output {
    #[getter]
    fn node(&self) -> Node {
        Node(Member { graph: self.0.graph.clone(), id: self.0.id.node() })
    }

    #[getter]
    fn name(&self) -> PyResult<String> {
        Ok(self.0.graph.output_name(self.0.id)?)
    }

    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        attrs::write_dtype(py, self.0.id.dtype())
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        outputs::shape(py, &self.0.graph.shape(self.0.id)?)
    }

    fn __repr__(&self) -> PyResult<String> {
        let shape = self.0.graph.shape(self.0.id)?;
        Ok(format!("<Output {}: {}{shape}>", self.name()?, self.0.id.dtype()))
    }
}
