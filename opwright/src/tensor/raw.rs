//! Tensors as hosts lend them: an address, and what lies there.

#![expect(unsafe_code, reason = "this is where memory gets its type")]

use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use ndarray::{ArrayRef, ArrayView, ArrayViewMut, Dimension, RawArrayViewMut, ShapeBuilder};

use super::Buffer;
use super::sizes::{DynShape, dimension, is_row_major, layout};
use crate::{DType, Element, Result, Strings, Tensor, TensorView, TensorViewMut, with_element};

/// Where a tensor's memory is, by DLPack's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// A `DLDeviceType`.
    pub kind: u16,
    /// Which of that kind.
    pub index: u16,
}

impl Device {
    /// Ordinary memory.
    pub const CPU: Self = Self { kind: 1, index: 0 };
}

/// A borrowed tensor as DLPack describes one. It converts from arrays, [`Strings`] and our views.
#[derive(Debug)]
pub struct RawTensor<'a> {
    /// The first element, or the [`Strings`]. It is aligned, even if there are no elements.
    data: NonNull<u8>,
    sizes: &'a [usize],
    /// In elements. `None` if they lie row after row, without gaps.
    strides: Option<&'a [isize]>,
    dtype: DType,
    device: Device,
    is_mutable: bool,
    elements: PhantomData<&'a mut [u8]>,
}

// SAFETY: it stands for a `&[T]` or a `&mut [T]`, and every element type is `Send` and `Sync`.
unsafe impl Send for RawTensor<'_> {}
// SAFETY: likewise. Nothing is written through a shared reference to it.
unsafe impl Sync for RawTensor<'_> {}

impl<'a> RawTensor<'a> {
    /// A tensor to read, in ordinary memory. `strides` count elements, and `None` means row after row.
    ///
    /// # Safety
    ///
    /// `dtype` must be that of an [`Element`], and there must be a stride for each size. The sizes
    /// that are not 0 must multiply to at most `isize::MAX`. Unless there are no elements, `data`
    /// must be aligned, and all that it leads to must be valid values that nothing changes for `'a`.
    #[inline]
    pub unsafe fn from_parts(
        data: *const u8,
        dtype: DType,
        sizes: &'a [usize],
        strides: Option<&'a [isize]>,
    ) -> Self {
        let data = NonNull::new(data.cast_mut()).filter(|_| sizes.iter().all(|&size| size > 0));
        let strides = strides.filter(|strides| data.is_some() && !is_row_major(sizes, strides));
        // SAFETY: the caller has promised all of that, but for the strides.
        Self { strides, ..unsafe { Self::dense(data.unwrap_or(NOWHERE), dtype, sizes) } }
    }

    /// The same in standard layout, where `data` is aligned even if there are no elements.
    #[inline]
    pub(crate) unsafe fn dense(data: NonNull<u8>, dtype: DType, sizes: &'a [usize]) -> Self {
        let (strides, device) = (None, Device::CPU);
        Self { data, sizes, strides, dtype, device, is_mutable: false, elements: PhantomData }
    }

    /// A tensor that an op may update in place.
    ///
    /// # Safety
    ///
    /// As for [`from_parts`](Self::from_parts). Also, the elements must be writable and apart from
    /// each other, and nothing else may use them for `'a`.
    #[inline]
    pub unsafe fn from_parts_mut(
        data: *mut u8,
        dtype: DType,
        sizes: &'a [usize],
        strides: Option<&'a [isize]>,
    ) -> Self {
        // SAFETY: the caller has promised more than this asks.
        Self { is_mutable: true, ..unsafe { Self::from_parts(data, dtype, sizes, strides) } }
    }

    /// A tensor of rank 0.
    pub fn scalar<T: Element>(value: &'a T) -> Self {
        // SAFETY: a reference is all of that.
        unsafe { Self::from_parts(ptr::from_ref(value).cast(), T::DTYPE, &[], None) }
    }

    /// The same, with its memory on another device. It can be planned for, but no kernel reads it.
    #[must_use]
    pub fn on(self, device: Device) -> Self {
        let device = if device == Device::CPU { self.device } else { device };
        Self { device, ..self }
    }

    /// Its dtype.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// Its sizes.
    #[inline]
    pub fn sizes(&self) -> &'a [usize] {
        self.sizes
    }

    /// Where its memory is.
    #[inline]
    pub fn device(&self) -> Device {
        self.device
    }

    /// Where its first element is, and its strides if it is not in standard layout.
    #[cfg(feature = "native")]
    pub(crate) fn parts(&self) -> (*mut u8, Option<&'a [isize]>) {
        (self.data.as_ptr(), self.strides)
    }

    /// Borrows it for reading.
    #[inline]
    pub fn shared(&self) -> RawTensor<'_> {
        RawTensor { is_mutable: false, ..*self }
    }

    /// Borrows it again, for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> RawTensor<'_> {
        RawTensor { ..*self }
    }

    /// Whether a kernel can take it as it lies, to read or to update.
    #[inline]
    pub(crate) fn is_ready(&self, is_updated: bool) -> bool {
        self.strides.is_none() && self.device == Device::CPU && (self.is_mutable || !is_updated)
    }

    /// A copy, in standard layout.
    pub fn to_tensor(&self) -> Result<Tensor> {
        match self.shared().into_strings() {
            Some(strings) => Ok(strings.clone().into()),
            None => Buffer::copy_of(self).map(Buffer::into_tensor),
        }
    }

    /// The bytes of its numbers, row after row.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; layout(self.dtype, self.sizes)?.size()];
        // SAFETY: that is just the room, and no element type has padding.
        unsafe { self.copy_to(bytes.as_mut_ptr()) }.map(|()| bytes)
    }

    /// Writes its numbers to `to`, row after row.
    ///
    /// # Safety
    ///
    /// `to` must have room for them, apart from where they lie.
    pub(crate) unsafe fn copy_to(&self, to: *mut u8) -> Result<()> {
        self.check_is_on_cpu()?;
        let (from, bytes) = (self.data.as_ptr(), layout(self.dtype, self.sizes)?.size());
        // SAFETY: the tensor is readable, and the caller has promised the room.
        unsafe {
            match (self.strides, layout(self.dtype, &[])?.size()) {
                (None, _) => ptr::copy_nonoverlapping(from, to, bytes),
                (Some(strides), 1) => _ = gather::<1>(from.cast(), self.sizes, strides, to.cast()),
                (Some(strides), 2) => _ = gather::<2>(from.cast(), self.sizes, strides, to.cast()),
                (Some(strides), 4) => _ = gather::<4>(from.cast(), self.sizes, strides, to.cast()),
                (Some(strides), 8) => _ = gather::<8>(from.cast(), self.sizes, strides, to.cast()),
                (Some(strides), _) => _ = gather::<16>(from.cast(), self.sizes, strides, to.cast()),
            }
        }
        Ok(())
    }

    fn check_is_on_cpu(&self) -> Result<()> {
        let Device { kind, index } = self.device;
        crate::ensure!(
            self.device == Device::CPU,
            "it is on device {index} of DLPack's type {kind}, and kernels run on the CPU"
        );
        Ok(())
    }

    /// Its strings, if it holds any.
    pub(crate) fn into_strings(self) -> Option<&'a Strings> {
        // SAFETY: only `From<&Strings>` makes a tensor of this dtype.
        (self.dtype == DType::String).then(|| unsafe { self.data.cast().as_ref() })
    }

    /// Its array. `shape` may save time.
    ///
    /// # Panics
    ///
    /// Unless it has these types and is [ready](Self::is_ready).
    // An array that is returned from a call is copied in a way that stalls the processor.
    #[inline(always)]
    pub(crate) fn into_array<T: Element, D: Dimension + 'static>(
        self,
        shape: Option<&DynShape>,
    ) -> ArrayView<'a, T, D> {
        let array = self.typed(false, shape);
        // SAFETY: nothing changes the elements for `'a`.
        unsafe { array.deref_into_view() }
    }

    /// The same for updating.
    #[inline(always)]
    pub(crate) fn into_array_mut<T: Element, D: Dimension + 'static>(
        self,
        shape: Option<&DynShape>,
    ) -> ArrayViewMut<'a, T, D> {
        let array = self.typed(true, shape);
        // SAFETY: it is mutable, and this was the only way to the elements.
        unsafe { array.deref_into_view_mut() }
    }

    #[inline(always)]
    fn typed<T: Element, D: Dimension + 'static>(
        &self,
        is_updated: bool,
        shape: Option<&DynShape>,
    ) -> RawArrayViewMut<T, D> {
        assert!(self.dtype == T::DTYPE && self.is_ready(is_updated), "{UNCHECKED}");
        let data = self.data.as_ptr().cast();
        // SAFETY: the elements are `T`s in standard layout, with these sizes.
        unsafe {
            match shape.and_then(|it| it.of::<D>(self.sizes)) {
                Some((sizes, strides)) => {
                    RawArrayViewMut::from_shape_ptr(sizes.clone().strides(strides.clone()), data)
                }
                None => RawArrayViewMut::from_shape_ptr(
                    dimension::<D>(self.sizes).expect(UNCHECKED),
                    data,
                ),
            }
        }
    }

    /// Its view. It must be ready to be read.
    #[inline]
    pub(crate) fn into_view(self, shape: Option<&DynShape>) -> TensorView<'a> {
        with_element!(
            self.dtype,
            T => T::erase_view(self.into_array(shape)),
            _ => TensorView::String(self.into_strings().expect(UNCHECKED)),
        )
    }

    /// Its view. It must be ready to be updated.
    #[inline]
    pub(crate) fn into_view_mut(self, shape: Option<&DynShape>) -> TensorViewMut<'a> {
        with_element!(self.dtype, T => T::erase_view_mut(self.into_array_mut(shape)), _ => panic!("{UNCHECKED}"))
    }
}

const UNCHECKED: &str = "a tensor was not checked against the spec";

impl<'a, T: Element, D: Dimension> From<&'a ArrayRef<T, D>> for RawTensor<'a> {
    #[inline]
    fn from(array: &'a ArrayRef<T, D>) -> Self {
        // SAFETY: ndarray promises all of that of a borrowed array.
        unsafe {
            Self::from_parts(array.as_ptr().cast(), T::DTYPE, array.shape(), Some(array.strides()))
        }
    }
}

impl<'a, T: Element, D: Dimension> From<&'a mut ArrayRef<T, D>> for RawTensor<'a> {
    #[inline]
    fn from(array: &'a mut ArrayRef<T, D>) -> Self {
        let data = array.as_mut_ptr().cast();
        // SAFETY: ndarray promises all of that of a mutably borrowed array.
        unsafe { Self::from_parts_mut(data, T::DTYPE, array.shape(), Some(array.strides())) }
    }
}

impl Tensor {
    /// Lends its numbers to a call, for updating. They are copied first if another tensor has them.
    #[cfg(feature = "sessions")]
    pub(crate) fn raw_mut(&mut self) -> Result<RawTensor<'_>> {
        if let Self::String(_) = self {
            return Err(crate::Error::wrong_type("a kernel cannot update strings"));
        }
        if self.is_shared() || !self.raw().is_ready(false) {
            *self = self.raw().to_tensor()?;
        }
        // Nothing else has the elements, which are on the heap, and `self` is borrowed mutably.
        Ok(RawTensor { is_mutable: true, ..self.raw() })
    }
}

impl<'a> From<&'a Strings> for RawTensor<'a> {
    fn from(strings: &'a Strings) -> Self {
        let (data, sizes) = (NonNull::from(strings).cast(), strings.shape());
        Self { data, sizes, dtype: DType::String, ..Self::scalar(&false) }
    }
}

/// An address for no elements, aligned for any.
pub(crate) const NOWHERE: NonNull<u8> = NonNull::<u128>::dangling().cast();

/// Copies strided elements of `N` bytes, and returns where the copy ends.
unsafe fn gather<const N: usize>(
    from: *const [u8; N],
    sizes: &[usize],
    strides: &[isize],
    mut to: *mut [u8; N],
) -> *mut [u8; N] {
    let (size, stride) = (sizes[0], strides[0]);
    // SAFETY: each offset is that of an element, and `to` has room for them all.
    unsafe {
        let starts = (0..size).map(|index| from.offset(index as isize * stride));
        match (sizes.len(), stride) {
            (1, 1) => ptr::copy_nonoverlapping(from, to, size),
            (1, _) => starts.enumerate().for_each(|(index, from)| to.add(index).write(*from)),
            _ => {
                starts.for_each(|from| to = gather(from, &sizes[1..], &strides[1..], to));
                return to;
            }
        }
        to.add(size)
    }
}
