//! PyTorch's tensors as inputs and as outputs. Neither way copies.

#![expect(unsafe_code, reason = "this module is the boundary")]

use std::mem::MaybeUninit;
use std::ptr;

use pyo3::prelude::*;
use smallvec::SmallVec;

use super::super::claims::Claim;
use super::interface::{Getter, Handle, Interface};
use crate::call::{Described, Host, RawTensor};
use crate::process::{for_each, prefer_huge_pages};
use crate::random::Key;
use crate::tensor::{layout, no_memory};
use crate::{DType, Result};

/// A reference to a tensor.
pub(super) struct Owned(&'static Interface, Handle);

// SAFETY: PyTorch counts references atomically, and takes the GIL itself if it needs that.
unsafe impl Send for Owned {}

impl Owned {
    #[inline]
    fn get<T>(&self, getter: Getter<T>) -> Option<T> {
        let mut value = MaybeUninit::uninit();
        // SAFETY: the handle is alive, and a getter that succeeds has written its value.
        unsafe { (getter(self.1, value.as_mut_ptr()) == 0).then(|| value.assume_init()) }
    }

    pub fn into_object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let mut object = ptr::null_mut();
        // SAFETY: the GIL is held. It gives a new reference, or else leaves the null.
        unsafe {
            (self.0.to_object)(self.1, ptr::null_mut(), &raw mut object);
            Bound::from_owned_ptr_or_err(py, object.cast())
        }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the handle is this one's own.
        unsafe { (self.0.delete)(self.1) };
    }
}

/// An input whose numbers a kernel can read as they lie.
pub(super) struct Lent {
    _tensor: Owned,
    data: *mut u8,
    dtype: DType,
    /// Copies, since Python code may reshape the tensor during a call.
    sizes: SmallVec<usize, 4>,
    strides: SmallVec<isize, 4>,
}

impl Lent {
    /// `None` for a tensor that wraps another, is lazy, sparse or elsewhere, or holds bools, of which
    /// Rust takes only two bytes. `object` must be of PyTorch's tensor class.
    #[inline]
    pub fn of(torch: &'static Interface, object: &Bound<'_, PyAny>) -> Option<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the GIL is held.
        let is_tensor =
            unsafe { (torch.from_object)(object.as_ptr().cast(), &raw mut handle) } == 0;
        let tensor = is_tensor.then(|| Owned(torch, handle))?;
        let is_ordinary = tensor.get(torch.has_storage)?
            && (tensor.get(torch.device_type)?, tensor.get(torch.layout)?)
                == (torch.cpu, torch.strided)
            && !(tensor.get(torch.is_conj)? || tensor.get(torch.is_neg)?);
        let dtype = torch
            .dtype_of(tensor.get(torch.dtype)?)
            .filter(|&it| is_ordinary && it != DType::Bool)?;
        let rank = tensor.get(torch.rank)? as usize;
        let numbers = |getter: Getter<*const i64>| {
            let start = tensor.get(getter)?;
            // SAFETY: each of the two arrays has a number for each axis.
            Some((0..rank).map(move |axis| unsafe { *start.add(axis) }))
        };
        let sizes: SmallVec<_, 4> = numbers(torch.sizes)?.map(|it| it as usize).collect();
        let strides = numbers(torch.strides)?.map(|it| it as isize).collect();
        let (data, element) = (tensor.get(torch.data)?, layout(dtype, &[]).ok()?);
        layout(dtype, &sizes).ok()?;
        // Some tensors only stand for values, and have their offset from no memory at all.
        let has_memory = data.addr() > tensor.get(torch.offset)? as usize * element.size();
        let is_readable = has_memory && data.addr().is_multiple_of(element.align());
        (is_readable || sizes.contains(&0)).then_some(Self {
            _tensor: tensor,
            data,
            dtype,
            sizes,
            strides,
        })
    }

    /// Its numbers, if they are three of `int64`, as those of a key are.
    pub fn words(&self) -> Option<[i64; 3]> {
        let is_key = (self.dtype, &self.sizes[..], &self.strides[..]) == (DType::Int64, &[3], &[1]);
        // SAFETY: `of` has checked the memory, and no op writes to a key.
        is_key.then(|| unsafe { self.data.cast::<[i64; 3]>().read() })
    }

    pub fn claim(&self) -> Claim {
        let width = layout(self.dtype, &[]).map_or(0, |it| it.size());
        let strides = self.strides.iter().map(|stride| stride * width as isize);
        Claim::on_elements(self.data.addr(), width, self.sizes.iter().copied().zip(strides), false)
    }

    /// # Safety
    ///
    /// Its [`claim`](Self::claim) must be held while the result lives.
    #[inline]
    pub unsafe fn raw(&self) -> RawTensor<'_> {
        // SAFETY: `of` has checked the tensor, which it keeps alive.
        unsafe { RawTensor::from_parts(self.data, self.dtype, &self.sizes, Some(&self.strides)) }
    }
}

impl Described for &Lent {
    #[inline]
    fn describe(&self) -> (DType, &[usize]) {
        (self.dtype, &self.sizes)
    }
}

/// Has PyTorch allocate the outputs of one call.
pub(super) struct Outputs {
    torch: &'static Interface,
    key: Option<Key>,
    pub made: SmallVec<Option<Owned>, 4>,
}

impl Outputs {
    pub fn new(torch: &'static Interface, key: Option<Key>, count: usize) -> Self {
        Self { torch, key, made: (0..count).map(|_| None).collect() }
    }
}

// SAFETY: each output has a new tensor of its own, which `made` keeps until the call is over.
unsafe impl Host for Outputs {
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        let (torch, bytes) = (self.torch, layout(dtype, sizes)?.size());
        let shape: SmallVec<i64, 4> = sizes.iter().map(|&it| it as i64).collect();
        let mut strides: SmallVec<i64, 4> = smallvec::from_elem(1, shape.len());
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis] * shape[axis].max(1);
        }
        let (code, mut handle) =
            (torch.code_of(dtype).ok_or_else(|| no_memory(sizes))?, ptr::null_mut());
        // SAFETY: there is a size and a stride for each axis.
        let status = unsafe {
            (torch.empty)(
                shape.len() as i64,
                shape.as_ptr(),
                strides.as_ptr(),
                code,
                torch.cpu,
                0,
                &raw mut handle,
            )
        };
        self.made[output] = (status == 0).then(|| Owned(torch, handle));
        let data = self.made[output]
            .as_ref()
            .and_then(|it| it.get(torch.data_mut))
            .ok_or_else(|| no_memory(sizes))?;
        prefer_huge_pages(ptr::slice_from_raw_parts_mut(data, bytes));
        Ok(data)
    }

    fn allocate_zeroed(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        /// The first touch of so much memory is worth a thread.
        const PART: usize = 1 << 22;
        let (bytes, data) = (layout(dtype, sizes)?.size(), self.allocate(output, dtype, sizes)?);
        if bytes > 0 {
            // SAFETY: `allocate` has made the room, which nothing else has seen.
            let room = unsafe { std::slice::from_raw_parts_mut(data.cast(), bytes) };
            for_each(room.chunks_mut(PART), |part| {
                part.fill(MaybeUninit::new(0_u8));
                Ok(())
            })?;
        }
        Ok(data)
    }

    fn key(&self) -> Option<Key> {
        self.key
    }
}
