//! An input of a Rust caller that knows no types.

use super::{RawTensor, Tensor, TensorView, TensorViewMut};

/// One input tensor of a call whose types are known only at run time.
#[derive(Debug)]
pub enum Input<'a> {
    /// A tensor to read.
    View(TensorView<'a>),
    /// A tensor to read, which the call owns.
    Owned(Tensor),
    /// A tensor to update in place, for a `Ref`.
    Mutable(TensorViewMut<'a>),
}

impl Input<'_> {
    /// Lends it to a call, for reading.
    pub fn raw(&self) -> RawTensor<'_> {
        match self {
            Self::View(view) => view.raw(),
            Self::Owned(tensor) => tensor.raw(),
            Self::Mutable(view) => view.raw(),
        }
    }

    /// The same, but for updating if it is [`Mutable`](Self::Mutable).
    pub fn raw_mut(&mut self) -> RawTensor<'_> {
        if let Self::Mutable(view) = self { view.raw_mut() } else { self.raw() }
    }
}
