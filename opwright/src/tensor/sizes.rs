//! What follows from a tensor's sizes.

use std::alloc::Layout;
use std::any::Any;

use ndarray::{Dimension, IxDyn};

use crate::{DType, Error, Result, Shape, with_element};

/// The memory that a tensor of numbers takes, or an error if there can be no such tensor.
#[inline]
pub(crate) fn layout(dtype: DType, sizes: &[usize]) -> Result<Layout> {
    let element = with_element!(dtype, T => Layout::new::<T>(), _ => {
        return Err(Error::wrong_type(format!("a tensor of {dtype} is no array of numbers")));
    });
    // An empty array must still have strides that fit.
    let span = sizes.iter().try_fold(1_usize, |len, &size| len.checked_mul(size.max(1)));
    let len =
        span.filter(|&span| isize::try_from(span).is_ok()).map(|_| sizes.iter().product::<usize>());
    let bytes = len.and_then(|len| len.checked_mul(element.size()));
    bytes
        .and_then(|bytes| Layout::from_size_align(bytes, element.align()).ok())
        .ok_or_else(|| no_memory(sizes))
}

/// How many elements a tensor of these sizes has, or `usize::MAX` if that is more.
#[inline]
pub fn count(sizes: &[usize]) -> usize {
    sizes.iter().copied().fold(1, usize::saturating_mul)
}

#[cold]
pub(crate) fn no_memory(sizes: &[usize]) -> Error {
    Error::value(format!("there is not enough memory for a tensor of shape {}", Shape::from(sizes)))
}

/// Sizes as ndarray's type for them, if that has their rank.
#[inline]
pub(super) fn dimension<D: Dimension>(sizes: &[usize]) -> Option<D> {
    let mut shape =
        D::NDIM.is_none_or(|rank| rank == sizes.len()).then(|| D::zeros(sizes.len()))?;
    shape.slice_mut().iter_mut().zip(sizes).for_each(|(to, from)| *to = *from);
    Some(shape)
}

#[inline]
pub(crate) fn is_row_major(sizes: &[usize], strides: &[isize]) -> bool {
    let mut due = 1;
    sizes.iter().zip(strides).rev().all(|(&size, &stride)| {
        let fits = size == 1 || stride == due;
        due *= size as isize;
        fits
    })
}

/// For a few numbers, this is quicker than the call of `memcmp` that `==` makes.
#[inline]
pub(crate) fn same_sizes(a: &[usize], b: &[usize]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

/// The sizes and the standard strides of an array of dynamic rank, which take as long to work out
/// as a small kernel to run.
#[derive(Debug)]
pub struct DynShape {
    sizes: IxDyn,
    /// `None` for an empty array, whose strides ndarray chooses in its own way.
    strides: Option<IxDyn>,
}

impl DynShape {
    pub fn new(sizes: &[usize]) -> Self {
        let (mut strides, mut stride) = (IxDyn(sizes), 1_usize);
        for (to, &size) in strides.slice_mut().iter_mut().zip(sizes).rev() {
            (*to, stride) = (stride, stride.wrapping_mul(size));
        }
        Self { sizes: IxDyn(sizes), strides: (stride > 0).then_some(strides) }
    }

    #[inline]
    pub fn sizes(&self) -> &[usize] {
        self.sizes.slice()
    }

    /// Both, if it has these sizes and `D` is of dynamic rank.
    #[inline(always)]
    pub(super) fn of<D: Dimension + 'static>(&self, sizes: &[usize]) -> Option<(&D, &D)> {
        let (ours, strides) = (
            <dyn Any>::downcast_ref::<D>(&self.sizes)?,
            <dyn Any>::downcast_ref::<D>(self.strides.as_ref()?)?,
        );
        same_sizes(self.sizes(), sizes).then_some((ours, strides))
    }
}
