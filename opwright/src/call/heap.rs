//! The host of Rust's own callers, whose outputs are on Rust's heap.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use smallvec::SmallVec;

use super::{Host, Plan, RawTensor, Runner, execute};
use crate::random::Key;
use crate::tensor::Buffer;
use crate::{DType, Group, Result, Tensor};

/// An output that Rust owns.
#[derive(Debug)]
pub struct Owned(pub(super) Form);

#[derive(Debug)]
pub(super) enum Form {
    Written(Buffer),
    /// Boxed, since a `Tensor` is twice the size, and most outputs are written.
    Adopted(Box<Tensor>),
}

impl Owned {
    #[inline]
    #[cfg(feature = "sessions")]
    pub(crate) fn raw(&self) -> RawTensor<'_> {
        match &self.0 {
            Form::Written(buffer) => buffer.raw(),
            Form::Adopted(tensor) => tensor.raw(),
        }
    }

    pub(crate) fn into_tensor(self) -> Tensor {
        match self.0 {
            Form::Written(buffer) => buffer.into_tensor(),
            Form::Adopted(tensor) => *tensor,
        }
    }

    /// A tensor with its elements, which are shared if they can be.
    #[cfg(feature = "sessions")]
    pub(crate) fn to_tensor(&self) -> Result<Tensor> {
        match &self.0 {
            Form::Written(buffer) => buffer.raw().to_tensor(),
            Form::Adopted(tensor) => Ok(Tensor::clone(tensor)),
        }
    }
}

impl From<Tensor> for Owned {
    fn from(tensor: Tensor) -> Self {
        Self(Form::Adopted(tensor.into()))
    }
}

/// Runs calls, and may use the memory of their outputs again.
#[derive(Debug, Default)]
pub(crate) struct Heap {
    /// The key of the next call.
    pub key: Option<Key>,
    outputs: SmallVec<[Option<Owned>; 2]>,
    /// The latest comes last.
    spare: Vec<Buffer>,
}

impl Heap {
    /// The outputs of a call, in the order of [`Plan::outputs`].
    #[inline]
    pub fn execute(
        &mut self,
        plan: &Plan,
        kernel: impl Runner,
        inputs: &mut [Group<RawTensor<'_>>],
    ) -> Result<impl Iterator<Item = Owned>> {
        self.outputs.clear();
        execute(plan, kernel, inputs, self)?;
        // SAFETY: the call has succeeded.
        Ok((0..plan.outputs().len()).map(|output| {
            unsafe { self.take(output) }.expect("the call has delivered each output")
        }))
    }

    /// An output that was allocated here, or adopted.
    ///
    /// # Safety
    ///
    /// Its call must have succeeded.
    #[inline]
    pub unsafe fn take(&mut self, output: usize) -> Option<Owned> {
        self.outputs.get_mut(output)?.take()
    }

    #[inline]
    fn put(&mut self, output: usize, form: Form) {
        while self.outputs.len() <= output {
            self.outputs.push(None);
        }
        self.outputs[output] = Some(Owned(form));
    }

    #[inline]
    fn lend(&mut self, output: usize, buffer: Buffer) -> *mut u8 {
        let data = buffer.data();
        self.put(output, Form::Written(buffer));
        data
    }

    /// A spare buffer of this shape. If there is none, large ones make way for the one that is to
    /// come, so that keeping them never raises the peak of memory by much.
    #[inline]
    fn take_spare(&mut self, dtype: DType, sizes: &[usize]) -> Option<Buffer> {
        const LARGE: usize = 1 << 16;
        let found = self.spare.iter().rposition(|buffer| buffer.has_shape(dtype, sizes));
        if found.is_none() && sizes.iter().product::<usize>() >= LARGE {
            self.spare.retain(|buffer| buffer.bytes() < LARGE);
        }
        found.map(|index| self.spare.remove(index))
    }

    /// Keeps the memory of an output for a later one.
    #[cfg(feature = "sessions")]
    #[inline]
    pub fn recycle(&mut self, output: Owned) {
        const MAX_SPARE_BUFFERS: usize = 16;
        if let Form::Written(buffer) = output.0 {
            if self.spare.len() == MAX_SPARE_BUFFERS {
                self.spare.remove(0);
            }
            self.spare.push(buffer);
        }
    }

    /// Frees all but so many bytes of spare memory.
    #[cfg(feature = "sessions")]
    pub fn shrink_to(&mut self, mut bytes: usize) {
        self.outputs.clear();
        self.spare
            .retain(|buffer| bytes.checked_sub(buffer.bytes()).map(|left| bytes = left).is_some());
    }
}

// SAFETY: each output has a buffer of its own, which stays in `outputs` until the call is over.
unsafe impl Host for Heap {
    #[inline]
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        let buffer = match self.take_spare(dtype, sizes) {
            Some(buffer) => buffer,
            // SAFETY: it is taken only after a call that has succeeded, and so has written it.
            None => unsafe { Buffer::unwritten(dtype, sizes)? },
        };
        Ok(self.lend(output, buffer))
    }

    fn allocate_zeroed(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        let buffer = match self.take_spare(dtype, sizes) {
            // SAFETY: these are the buffer's own bytes.
            Some(buffer) => unsafe {
                buffer.data().write_bytes(0, buffer.bytes());
                buffer
            },
            None => Buffer::zeroed(dtype, sizes)?,
        };
        Ok(self.lend(output, buffer))
    }

    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        self.put(output, Form::Adopted(tensor.into()));
        Ok(())
    }

    fn key(&self) -> Option<Key> {
        self.key
    }
}
