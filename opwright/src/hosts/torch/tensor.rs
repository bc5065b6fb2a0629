//! PyTorch's tensors.

#![expect(unsafe_code, reason = "this module is the boundary")]

use std::alloc::Layout;
use std::fmt;
use std::mem::ManuallyDrop;

use super::interface::{Getter, Handle, constant, done, torch, written};
use crate::call::{Described, RawTensor};
use crate::hosts::claims::Claim;
use crate::hosts::library::slice;
use crate::hosts::{PerAxis, converted};
use crate::tensor::{is_row_major, layout, no_memory};
use crate::{DType, Error, Result};

/// A device, in PyTorch's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    kind: i32,
    index: i32,
}

impl Place {
    #[inline]
    pub fn cpu() -> Self {
        Self { kind: torch().cpu, index: 0 }
    }

    fn is(self, kind: &str) -> bool {
        constant(&torch().library, &format!("device_type_{kind}")) == Some(self.kind)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ["cpu", "meta", "cuda", "xpu", "mps"].into_iter().find(|kind| self.is(kind)) {
            Some(kind @ ("cpu" | "meta")) => f.write_str(kind),
            Some(kind) => write!(f, "{kind}:{}", self.index),
            None => f.write_str("another device"),
        }
    }
}

/// A reference to a tensor.
pub(crate) struct Tensor(Handle);

// SAFETY: PyTorch counts references atomically, and takes the GIL itself if it needs that.
unsafe impl Send for Tensor {}

impl Tensor {
    /// # Safety
    ///
    /// The handle must be a tensor's, and becomes this one's own.
    #[inline]
    pub unsafe fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    #[cfg(feature = "native")]
    pub fn handle(&self) -> Handle {
        self.0
    }

    pub fn into_handle(self) -> Handle {
        ManuallyDrop::new(self).0
    }

    /// A new one, row after row, that holds anything.
    #[inline]
    pub fn empty(dtype: DType, sizes: &[usize], place: Place) -> Result<Self> {
        layout(dtype, sizes)?;
        let lacking = || Error::wrong_type(format!("PyTorch has no tensors of {dtype}"));
        let code = torch().code_of(dtype).ok_or_else(lacking)?;
        let (rank, shape) = (sizes.len(), converted(sizes, |it| it as i64));
        let mut strides = converted(sizes, |_| 1);
        for axis in (1..rank).rev() {
            strides[axis - 1] = strides[axis] * shape[axis].max(1);
        }
        let (shape, strides, Place { kind, index }) = (shape.as_ptr(), strides.as_ptr(), place);
        // SAFETY: there is a size and a stride for each axis.
        let made = unsafe {
            written("allocate", |to| {
                (torch().empty)(rank as i64, shape, strides, code, kind, index, to)
            })
        };
        made.map(Self).map_err(|_| no_memory(sizes))
    }

    /// What stands for an absent output.
    pub fn undefined() -> Result<Self> {
        // SAFETY: it writes a new handle.
        unsafe { written("make a tensor", |to| (torch().undefined)(to)) }.map(Self)
    }

    #[inline]
    pub fn get<T>(&self, getter: Getter<T>) -> Result<T> {
        // SAFETY: the handle is alive, and a getter that succeeds has written its value.
        unsafe { written("describe a tensor", |to| getter(self.0, to)) }
    }

    /// Copies the values of `other`, on any device and of any dtype, unseen by autograd.
    pub fn copy_from(&self, other: &Self) -> Result<()> {
        let was_enabled = (torch().is_grad_enabled)();
        (torch().set_grad_enabled)(false);
        // SAFETY: both handles are alive.
        let status = unsafe { (torch().copy)(self.0, other.0, 0) };
        (torch().set_grad_enabled)(was_enabled);
        done(status, "write to it")
    }

    /// Raises its version, so that a backward pass which has kept it fails. The interface has no
    /// function for that, but a copy of a tensor to itself does nothing else.
    pub fn mark_as_updated(&self) -> Result<()> {
        self.copy_from(self)
    }
}

impl Drop for Tensor {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the handle is this one's own.
        unsafe { (torch().delete)(self.0) };
    }
}

/// A dense tensor, and what lies where in it.
pub(crate) struct Dense {
    pub tensor: Tensor,
    pub place: Place,
    pub dtype: DType,
    pub data: *mut u8,
    /// A copy, since another thread may reshape the tensor during a call.
    pub sizes: PerAxis<usize>,
    /// `None` if it is contiguous.
    strides: Option<Box<[isize]>>,
    /// That of its elements, if they were contiguous.
    pub layout: Layout,
}

impl Dense {
    /// PyTorch may move a tensor's memory when it is asked for it as `is_updated`.
    #[inline(always)]
    pub fn of(tensor: Tensor, is_updated: bool) -> Result<Self> {
        let torch = torch();
        if tensor.get(torch.layout)? != torch.strided {
            return Err(Error::wrong_type("it must be a dense tensor: call .to_dense()"));
        }
        let dtype = torch.dtype_of(tensor.get(torch.dtype)?);
        let dtype = dtype.ok_or_else(|| Error::wrong_type("its dtype is not supported"))?;
        let place = match tensor.get(torch.device_type)? {
            kind if kind == torch.cpu => Place::cpu(),
            kind => Place { kind, index: tensor.get(torch.device_index)? },
        };
        let rank = tensor.get(torch.rank)? as usize;
        let (sizes, strides) = (tensor.get(torch.sizes)?, tensor.get(torch.strides)?);
        // SAFETY: each of the two arrays has a number for each axis.
        let (sizes, strides) = unsafe { (slice(sizes, rank), slice(strides, rank)) };
        let (sizes, strides) =
            (converted(sizes, |it| it as usize), converted(strides, |it| it as isize));
        let layout = layout(dtype, &sizes)?;
        let strides =
            (layout.size() > 0 && !is_row_major(&sizes, &strides)).then(|| strides[..].into());
        let data = tensor.get(if is_updated { torch.data_mut } else { torch.data })?;
        Ok(Self { tensor, place, dtype, data, sizes, strides, layout })
    }

    /// A copy of this dtype, in standard layout.
    #[cold]
    pub fn to(&self, dtype: DType, place: Place) -> Result<Self> {
        let copy = Tensor::empty(dtype, &self.sizes, place)?;
        copy.copy_from(&self.tensor)?;
        Self::of(copy, true)
    }

    #[inline]
    pub fn is_on_cpu(&self) -> bool {
        self.place == Place::cpu()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layout.size() == 0
    }

    #[inline]
    fn width(&self) -> usize {
        layout(self.dtype, &[]).map_or(1, |it| it.size())
    }

    #[inline]
    pub fn is_aligned(&self) -> bool {
        self.data.addr() & (self.layout.align() - 1) == 0 || self.is_empty()
    }

    #[inline]
    pub fn is_contiguous(&self) -> bool {
        self.strides.is_none()
    }

    /// Some tensors only stand for values, and have their offset from no memory at all.
    #[inline]
    pub fn has_memory(&self) -> Result<bool> {
        let offset = self.tensor.get(torch().offset)? as usize;
        Ok(self.is_empty()
            || self.data.addr() > if offset == 0 { 0 } else { offset * self.width() })
    }

    #[inline]
    pub fn claim(&self, is_exclusive: bool) -> Claim {
        let first = self.data.addr();
        let Some(strides) = &self.strides else {
            return Claim { bytes: first..first + self.layout.size(), is_exclusive };
        };
        let strides = strides.iter().map(|stride| stride * self.width() as isize);
        Claim::on_elements(
            first,
            self.width(),
            self.sizes.iter().copied().zip(strides),
            is_exclusive,
        )
    }

    /// # Safety
    ///
    /// It must be on the CPU and aligned, have memory, and hold valid values. Its
    /// [`claim`](Self::claim) must be held while the result lives. One that `is_updated` must be
    /// contiguous.
    #[inline]
    pub unsafe fn raw(&self, is_updated: bool) -> RawTensor<'_> {
        let (data, dtype, strides) = (self.data, self.dtype, self.strides.as_deref());
        // SAFETY: the caller has promised what `of` has not checked, and the tensor is kept alive.
        unsafe {
            match is_updated {
                true => RawTensor::from_parts_mut(data, dtype, &self.sizes, strides),
                false => RawTensor::from_parts(data, dtype, &self.sizes, strides),
            }
        }
    }

    /// Its numbers, if they are just so many of `int64`.
    pub fn words<const N: usize>(self) -> Result<Option<[i64; N]>> {
        if self.dtype != DType::Int64 || crate::element_count(&self.sizes) != N {
            return Ok(None);
        }
        let is_readable = self.is_on_cpu() && self.is_contiguous() && self.has_memory()?;
        let this = if is_readable { self } else { self.to(DType::Int64, Place::cpu())? };
        // SAFETY: so many lie there, and no op writes to a key or a token.
        Ok(Some(unsafe { this.data.cast::<[i64; N]>().read_unaligned() }))
    }
}

impl Described for &Dense {
    #[inline]
    fn describe(&self) -> (DType, &[usize]) {
        (self.dtype, &self.sizes)
    }
}
