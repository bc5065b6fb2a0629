//! A crate's ops as native ops of PyTorch and ONNX Runtime.
//!
//! A library that has a [`python_module!`](crate::python_module) needs nothing from here: each host finds
//! its ops when it loads it. No host's headers or libraries are needed to build it.

pub(crate) mod casts;
pub(crate) mod claims;
pub(crate) mod onnx;
pub(crate) mod prepared;
pub(crate) mod shared;
pub(crate) mod torch;

mod library;
mod threads;
mod unwanted;

use op_model::{AttrValue, Message};

use crate::{Result, Shape, ensure};

/// A small call is mostly overhead, so its lists stay off the heap.
pub(crate) type PerArg<T> = smallvec::SmallVec<T, 4>;
type PerAxis<T> = smallvec::SmallVec<T, 4>;

/// A `shape` attr as hosts pass it: with -1 for an unknown size, and as nothing for an unknown rank.
fn shape_attr(sizes: Option<&[i64]>) -> Result<AttrValue> {
    let least = sizes.into_iter().flatten().copied().min().unwrap_or_default();
    ensure!(least >= -1, "{least} is not a size");
    let dims = |sizes: &[i64]| sizes.iter().map(|&size| usize::try_from(size).ok()).collect();
    Ok(AttrValue::Message(Message::from_shape(&sizes.map_or_else(Shape::unknown, dims))))
}

/// Sizes or strides as another type. For a few, this is quicker than `collect`.
#[inline(always)]
fn converted<T: Copy, U>(numbers: &[T], convert: impl Fn(T) -> U) -> PerAxis<U> {
    let mut all = PerAxis::new();
    numbers.iter().for_each(|&number| all.push(convert(number)));
    all
}
