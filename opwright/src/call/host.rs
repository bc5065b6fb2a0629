//! What a framework gives a call.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use std::mem::MaybeUninit;

use crate::process::{Services, for_each};
use crate::random::Key;
use crate::tensor::layout;
use crate::{DType, Result, Tensor};

/// The caller's side of [`execute`](super::execute).
///
/// Outputs are numbered as in [`Plan::outputs`](super::Plan::outputs). A call that succeeds has
/// either allocated and written each of them, or had it adopted, in any order. After a call that
/// fails, the memory holds nothing that may be read.
///
/// # Safety
///
/// The memory that `allocate` and `allocate_zeroed` return must be writable, have room for the
/// tensor, and be used by nothing else until the call returns. That of `allocate_zeroed` must be zeros.
pub unsafe trait Host {
    /// Memory for an output of numbers, aligned for its dtype. It may be null if a size is 0.
    ///
    /// The tensor's size in bytes is known to fit an `isize`.
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8>;

    /// The same, filled with zeros.
    fn allocate_zeroed(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        /// The first touch of so much memory is worth a thread.
        const PART: usize = 1 << 22;
        let (bytes, data) = (layout(dtype, sizes)?.size(), self.allocate(output, dtype, sizes)?);
        if data.is_null() {
            return Ok(data);
        }
        // SAFETY: `allocate` has promised the room.
        let room = unsafe { std::slice::from_raw_parts_mut(data.cast(), bytes) };
        let zero = |part: &mut [MaybeUninit<u8>]| {
            part.fill(MaybeUninit::new(0));
            Ok(())
        };
        if bytes <= PART { zero(room) } else { for_each(room.chunks_mut(PART), zero) }
            .map(|()| data)
    }

    /// Takes an output that the kernel has made for itself, as all strings are. A host that cannot
    /// use Rust's memory passes numbers on to [`copy_in`](Self::copy_in).
    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        self.copy_in(output, &tensor)
    }

    /// Allocates an output, and copies these numbers there.
    fn copy_in(&mut self, output: usize, tensor: &Tensor) -> Result<()> {
        let (dtype, sizes) = (tensor.dtype(), tensor.shape());
        let layout = layout(dtype, sizes)?;
        let data = super::outputs::checked(self.allocate(output, dtype, sizes)?, layout)?;
        // SAFETY: `allocate` has promised the room.
        unsafe { tensor.raw().copy_to(data.as_ptr()) }
    }

    /// The key of a random op's call. Without one, the op draws from its seeds or from the system.
    fn key(&self) -> Option<Key> {
        None
    }

    /// Its threads, and its way to stop a long call. Without any, the call keeps those of the thread
    /// that it is on.
    fn services(&self) -> Option<&'static dyn Services> {
        None
    }
}
