//! Numbers on Rust's heap, with no Rust type yet.

#![expect(unsafe_code, reason = "this is where memory gets its type")]

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use ndarray::{Array, Dimension, IxDyn};
use smallvec::SmallVec;

use super::RawTensor;
use super::raw::NOWHERE;
use super::sizes::{dimension, layout, no_memory, same_sizes};
use crate::{DType, Element, Result, Tensor, ensure, process, with_element};

/// A tensor of numbers in one allocation, which becomes an array without a copy.
#[derive(Debug)]
pub(crate) struct Buffer {
    data: NonNull<u8>,
    layout: Layout,
    dtype: DType,
    sizes: SmallVec<usize, 4>,
}

// SAFETY: it owns its elements, as a `Vec` does.
unsafe impl Send for Buffer {}
// SAFETY: likewise.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn zeroed(dtype: DType, sizes: &[usize]) -> Result<Self> {
        // SAFETY: zeros are a value of every element type.
        unsafe { Self::allocate(dtype, sizes, alloc::alloc_zeroed) }
    }

    /// # Safety
    ///
    /// Until every element has been written through [`data`](Self::data), it may only be dropped.
    pub unsafe fn unwritten(dtype: DType, sizes: &[usize]) -> Result<Self> {
        // SAFETY: the caller reads nothing.
        unsafe { Self::allocate(dtype, sizes, alloc::alloc) }
    }

    unsafe fn allocate(
        dtype: DType,
        sizes: &[usize],
        allocate: unsafe fn(Layout) -> *mut u8,
    ) -> Result<Self> {
        let layout = layout(dtype, sizes)?;
        let data = match layout.size() {
            0 => NOWHERE,
            // SAFETY: the size is not 0.
            _ => NonNull::new(unsafe { allocate(layout) }).ok_or_else(|| no_memory(sizes))?,
        };
        process::prefer_huge_pages(std::ptr::slice_from_raw_parts_mut(
            data.as_ptr(),
            layout.size(),
        ));
        Ok(Self { data, layout, dtype, sizes: sizes.into() })
    }

    pub fn copy_of(tensor: &RawTensor<'_>) -> Result<Self> {
        // SAFETY: the copy writes every element, and has just the room for that.
        unsafe {
            let copy = Self::unwritten(tensor.dtype(), tensor.sizes())?;
            tensor.copy_to(copy.data()).map(|()| copy)
        }
    }

    /// A buffer whose bytes are what `write` makes of zeros.
    pub fn from_bytes(
        dtype: DType,
        sizes: &[usize],
        write: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Self> {
        let buffer = Self::zeroed(dtype, sizes)?;
        // SAFETY: the bytes are initialised, and any will do for a number. Bools are checked below.
        let bytes = unsafe { std::slice::from_raw_parts_mut(buffer.data(), buffer.bytes()) };
        write(bytes)?;
        ensure!(
            dtype != DType::Bool || bytes.iter().all(|&it| it <= 1),
            "the values are not all {dtype}"
        );
        Ok(buffer)
    }

    pub fn data(&self) -> *mut u8 {
        self.data.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.layout.size()
    }

    #[inline]
    pub fn has_shape(&self, dtype: DType, sizes: &[usize]) -> bool {
        self.dtype == dtype && same_sizes(&self.sizes, sizes)
    }

    #[inline]
    #[cfg(feature = "sessions")]
    pub fn raw(&self) -> RawTensor<'_> {
        // SAFETY: `layout` has checked the dtype and the sizes, and the elements are written.
        unsafe { RawTensor::dense(self.data, self.dtype, &self.sizes) }
    }

    /// Its array, if it has these types.
    pub fn into_array<T: Element, D: Dimension>(self) -> Option<Array<T, D>> {
        let shape: D = dimension(&self.sizes).filter(|_| self.dtype == T::DTYPE)?;
        let (mut this, len) = (ManuallyDrop::new(self), shape.size());
        drop(std::mem::take(&mut this.sizes));
        // SAFETY: the allocation has the layout of `len` written `T`s, and changes its owner here.
        unsafe {
            let elements = Vec::from_raw_parts(this.data().cast(), len, len);
            Some(Array::from_shape_vec_unchecked(shape, elements))
        }
    }

    pub fn into_tensor(self) -> Tensor {
        let tensor = with_element!(self.dtype, T => self.into_array::<T, IxDyn>().map(|it| T::erase(it.into_shared())), _ => None);
        tensor.expect("a buffer holds elements")
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if self.bytes() > 0 {
            // SAFETY: `allocate` made it, with this layout.
            unsafe { alloc::dealloc(self.data(), self.layout) };
        }
    }
}
