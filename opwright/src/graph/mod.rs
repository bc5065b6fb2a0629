//! Graphs of ops: checked as they are built, run by a [`Session`], and exchanged with TensorFlow.
//!
//! ```
//! use opwright::graph::{Graph, Identity, Placeholder, Session};
//! use opwright::ndarray::array;
//! use opwright::{DType, Shape, op};
//!
//! let graph = Graph::new();
//! let x = op!(Placeholder { dtype: DType::Int32, shape: [None] })?.add_to(&graph)?;
//! let y = op!(Identity)?.add_to(&graph.named("y"), x)?;
//! assert_eq!(graph.shape(y)?, Shape::from([None]));
//!
//! let value = Session::new(&graph).run(y, &[x.feed(array![1, 2, 3])])?;
//! assert_eq!(value, array![1, 2, 3].into_dyn());
//! # Ok::<(), opwright::Error>(())
//! ```

pub(crate) mod typed;

mod dot;
#[cfg(feature = "graph")]
mod exchange;
mod handles;
mod nodes;
mod placement;
mod plan;
mod plans;
mod primitives;
mod record;
mod schedule;
mod session;
mod stash;
mod state;
mod step;

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

#[cfg(feature = "graph")]
pub use op_proto::{GraphDef, schema::NodeDef};

pub use self::handles::{Node, Output};
use self::nodes::{Nodes, Options};
pub use self::placement::{Device, Placement};
pub use self::primitives::*;
pub use self::session::{Feed, Session};
#[cfg(feature = "native")]
pub(crate) use self::step::RawFeed;
pub use self::typed::{Fetch, IntoOperand, IntoTensor, Kind, Operand};
use crate::{Attrs, Error, Group, Result, Shape};

/// A graph. Clones are handles of the same graph, and any thread may add nodes through them.
///
/// [`named`](Self::named), [`after`](Self::after) and [`on`](Self::on) give a handle that sets
/// those options on the nodes that are added through it.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Arc<RwLock<Nodes>>,
    options: Options,
}

impl Graph {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names nodes. As in TensorFlow, a name that is taken gets `_1`, `_2` and so on.
    pub fn named(&self, name: impl Into<String>) -> Self {
        let mut handle = self.clone();
        handle.options.name = Some(name.into());
        handle
    }

    /// Adds control dependencies: to run a node, these must be run first.
    pub fn after(&self, nodes: impl IntoIterator<Item: Into<Node>>) -> Self {
        let mut handle = self.clone();
        handle.options.after.extend(nodes.into_iter().map(Into::into));
        handle
    }

    /// Asks for a device, by its name or in TensorFlow's spelling, such as `/device:CPU:0`.
    pub fn on(&self, device: impl Into<String>) -> Self {
        let mut handle = self.clone();
        handle.options.device = device.into();
        handle
    }

    /// Adds a `Const` with this value.
    pub fn constant<T: Kind>(&self, value: impl IntoTensor<T>) -> Result<Output<T>> {
        Const::of(value.into_tensor())?.add_to(self)
    }

    /// Adds a node, with one group of operands for each input of its spec. On an error, the graph
    /// is as it was. Each op's `add_to` is the typed way here.
    pub fn add(&self, attrs: &Attrs, inputs: Vec<Group<Operand>>) -> Result<Node> {
        self.write().add(attrs, inputs, &self.options, &[])
    }

    /// Its nodes, each after those that it depends on.
    pub fn nodes(&self) -> Vec<Node> {
        self.read().iter().map(|record| record.node).collect()
    }

    /// The node called `name`.
    pub fn node(&self, name: &str) -> Result<Node> {
        self.read().find(name).map(|record| record.node)
    }

    /// The tensor called `node:index` or `node:output`. A bare `node` means its first.
    pub fn output(&self, name: &str) -> Result<Output> {
        self.read().find_output(name)
    }

    /// A node's name.
    pub fn name(&self, node: impl Into<Node>) -> Result<String> {
        Ok(self.read().get(node.into())?.name.clone())
    }

    /// A tensor's name, as `node:index`.
    pub fn output_name<T>(&self, output: Output<T>) -> Result<String> {
        Ok(self.read().get(output.node())?.output_name(output.index()))
    }

    /// A node's op and attrs.
    pub fn attrs(&self, node: Node) -> Result<Attrs> {
        Ok(self.read().get(node)?.attrs.clone())
    }

    /// A node's outputs: one group for each in its spec.
    pub fn outputs(&self, node: Node) -> Result<Vec<Group<Output>>> {
        Ok(self.read().get(node)?.outputs.clone())
    }

    /// What is known of a tensor's shape.
    pub fn shape<T>(&self, output: Output<T>) -> Result<Shape> {
        Ok(self.read().get(output.node())?.tensors[output.index()].info.shape.clone())
    }

    /// The name that a node of this op would get.
    #[cfg(feature = "native")]
    pub(crate) fn next_name(&self, op: &op_model::OpDef) -> String {
        self.write().free_name(op, &self.options)
    }

    // A shape function may panic, but does so before anything has changed.
    fn read(&self) -> RwLockReadGuard<'_, Nodes> {
        self.nodes.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Nodes> {
        self.nodes.write().unwrap_or_else(PoisonError::into_inner)
    }
}

fn blame(node: &str, error: Error) -> Error {
    error.context(format_args!("node `{}`", node.escape_debug()))
}
