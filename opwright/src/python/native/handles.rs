//! A graph's `Node` and `Output`.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;

use super::{attrs, outputs};
use crate::graph::{self, Graph};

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

impl Node {
    pub fn new(graph: &Graph, id: graph::Node) -> Self {
        Self(Member { graph: graph.clone(), id })
    }
}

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
    pub fn new(graph: &Graph, id: graph::Output) -> Self {
        Self(Member { graph: graph.clone(), id })
    }
}

#[pymethods]
impl Output {
    #[getter]
    fn node(&self) -> Node {
        Node::new(&self.0.graph, self.0.id.node())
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
