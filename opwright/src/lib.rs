//! Declare a tensor op once, in TensorFlow's `REGISTER_OP` language, and get a typed builder,
//! attr checks at compile time, shape inference, a kernel signature and typed Python.
//!
//! ```
//! use opwright::ndarray::{Zip, array};
//! use opwright::{Result, Shape};
//!
//! opwright::register_op! {
//!     /// Limits each element to `[-bound, bound]`.
//!     REGISTER_OP("Clip")
//!         .Input("x: T[..shape]")
//!         .Output("y: T[..shape]")
//!         .Attr("T: {float, double}")
//!         .Attr("bound: float = 1.0")
//!         .Require("bound > 0");
//! }
//!
//! // An op without tables or state can be its own kernel.
//! impl<T: clip::AllowedT> clip::Run<T> for Clip {
//!     fn run(&self, _: &mut (), inputs: clip::Inputs<T>, outputs: clip::Buffers<T>) -> Result<()> {
//!         let bound = T::from_attr(self.bound());
//!         Zip::from(outputs.y).and(inputs.x).for_each(|y, &x| *y = x.clamp(-bound, bound));
//!         Ok(())
//!     }
//! }
//! opwright::register_kernel!(Clip);
//!
//! # fn main() -> Result<()> {
//! let clip = opwright::op!(Clip { bound: 2.0 })?; // `bound: -2.0` fails `cargo check`
//! assert_eq!(clip.infer_shapes([None, Some(3)])?, Shape::from([None, Some(3)]));
//! assert_eq!(clip.kernel()?.run(&array![-5.0, 0.5])?, array![-2.0, 0.5].into_dyn());
//! # Ok(())
//! # }
//! ```
//!
//! [`register_op!`] lists what a spec generates, and [`Kernel`] says how a kernel keeps tables and
//! state. A [`random`] op gets its numbers from its caller. Callers that know an op only by name use
//! the [`registry`], and other frameworks enter through [`call`]. With the `sessions` or the `graph`
//! feature, the same ops compose into graphs.

#![deny(unsafe_code)]

pub mod call;
#[cfg(feature = "sessions")]
pub mod graph;
pub mod process;
pub mod python;
pub mod random;
pub mod registry;
pub mod testing;
pub mod tools;

mod error;
#[cfg(feature = "hosts")]
mod hosts;
mod macros;
mod tensor;

pub use call::attr_types::{FromAttr, Func, IntoAttr, StringSet};
pub use call::attrs::{Attrs, Draft};
pub use call::context::{ArgKey, InferenceContext, ShapeFn, TensorInfo};
pub use call::info::{LazyDef, Op, OpInfo};
pub use call::kernel::Kernel;
pub use call::unwritten::{Unwritten, Writer};
pub use error::{Error, ErrorKind, Result};
pub use op_model::{self as spec, DType, Dim, Shape};
pub use tensor::{
    Element, Flat, Float, Group, Input, Integer, Number, Real, Strings, Tensor, TensorView,
    TensorViewMut, count as element_count, try_zeros,
};
pub use {bstr, half, ndarray, num_complex, num_traits, rand, rayon, serde};

/// What generated code refers to. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use std::borrow::Cow::Borrowed;
    pub use std::convert::{AsRef, Into};
    pub use std::iter::IntoIterator;
    pub use std::marker::PhantomData;
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{Err, Ok};
    pub use std::vec::Vec;

    pub use bstr::{BStr, BString};
    pub use half::{bf16, f16};
    pub use inventory::submit;
    pub use linkme;
    pub use ndarray::{
        ArcArray, Array, ArrayRef, ArrayView, ArrayViewMut, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4,
        Ix5, Ix6, IxDyn, ScalarOperand,
    };
    pub use num_complex::Complex;
    pub use op_macros::op;
    #[cfg(not(feature = "sessions"))]
    pub use op_macros::register_op;
    #[cfg(feature = "sessions")]
    pub use op_macros::register_op_with_graphs as register_op;
    pub use op_model::constraint::{Constraints, Given, assert_given};
    pub use op_model::*;

    pub use crate::call::attr_types::Constant;
    pub use crate::call::attrs::{Set, Unset};
    pub use crate::call::glue::Call;
    pub use crate::call::kernel::{Covered, Invoke, NoState, Runnable, Uncovered};
    pub use crate::call::typed::{Instance, Many, Maybe, infer_shapes, optional, run};
    #[cfg(feature = "sessions")]
    pub use crate::graph::typed::{add_node, add_target, operand, operands, optional_operand};
    #[cfg(feature = "sessions")]
    pub use crate::graph::{Graph, IntoOperand, Kind, Node, Output};
    pub use crate::random::{Philox, RandomState};
    pub use crate::registry::{BLOCKS, Declared, Registration};
    pub use crate::tensor::OneOf;
    pub use crate::tools::vectors::Widest;
    pub use crate::{
        Attrs, Draft, Element, Float, Func, Integer, IntoAttr, Kernel, LazyDef, Number, Op, Real,
        Result, StringSet, Strings, Tensor, TensorInfo, TensorView, TensorViewMut, Unwritten,
        enlist, if_graph,
    };
}
