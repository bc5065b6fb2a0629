//! What a program holds of a graph's nodes and tensors.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{Feed, IntoTensor, Kind};
use crate::{DType, Error, Input, Result, Tensor, TensorView};

/// One node of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node {
    pub(super) graph: u64,
    /// A node's inputs always have lower positions.
    pub(super) position: usize,
}

/// One tensor that a node makes. `T` is its element type or [`Strings`](crate::Strings), or
/// [`Tensor`] where its dtype is known only at run time.
pub struct Output<T = Tensor> {
    node: Node,
    index: usize,
    dtype: DType,
    kind: PhantomData<fn() -> T>,
}

impl<T> Output<T> {
    pub(super) fn new(node: Node, index: usize, dtype: DType) -> Self {
        Self { node, index, dtype, kind: PhantomData }
    }

    /// The node that makes it.
    pub fn node(self) -> Node {
        self.node
    }

    /// Its position among all the tensors of its node.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its dtype.
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The same tensor, without its Rust type.
    pub fn erased(self) -> Output {
        Output::new(self.node, self.index, self.dtype)
    }

    /// The same tensor as one of `U`, if that is its dtype.
    pub fn typed<U: Kind>(self) -> Result<Output<U>> {
        match U::KNOWN.filter(|&due| due != self.dtype) {
            Some(due) => Err(Error::wrong_type(format!("the tensor is {}, not {due}", self.dtype))),
            None => Ok(Output::new(self.node, self.index, self.dtype)),
        }
    }

    /// Has a run use `value` for this tensor.
    pub fn feed(self, value: impl IntoTensor<T>) -> Feed<'static> {
        Feed { output: self.erased(), value: Input::Owned(value.into_tensor()) }
    }

    /// Likewise, for a value that is only borrowed.
    pub fn feed_view<'a>(self, value: impl Into<TensorView<'a>>) -> Feed<'a> {
        Feed { output: self.erased(), value: Input::View(value.into()) }
    }
}

impl<T> From<Output<T>> for Node {
    fn from(output: Output<T>) -> Self {
        output.node
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for Output<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Output<T> {}

impl<T> PartialEq for Output<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.node, self.index) == (other.node, other.index)
    }
}

impl<T> Eq for Output<T> {}

impl<T> Hash for Output<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.node.position, self.index).hash(state);
    }
}

impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Output({}:{}, {})", self.node.position, self.index, self.dtype)
    }
}
