//! The host of Rust's own callers, whose outputs are on Rust's heap.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Host, Plan, RawTensor, Runner, execute};
use crate::random::Key;
use crate::tensor::Buffer;
use crate::{DType, Group, Result, Tensor};

/// An output that Rust owns. A graph's steps share it, and pass it on as one pointer.
#[derive(Clone, Debug)]
pub struct Owned(Arc<Form>);

#[derive(Debug)]
pub(super) enum Form {
    Written(Buffer),
    Adopted(Tensor),
}

impl Owned {
    /// It must have no clones.
    pub(super) fn into_form(self) -> Form {
        Arc::into_inner(self.0).expect("an output is unshared before a caller gets it")
    }

    /// It must have no clones.
    pub(crate) fn into_tensor(self) -> Tensor {
        match self.into_form() {
            Form::Written(buffer) => buffer.into_tensor(),
            Form::Adopted(tensor) => tensor,
        }
    }

    #[inline]
    fn buffer(&self) -> Option<&Buffer> {
        if let Form::Written(buffer) = &*self.0 { Some(buffer) } else { None }
    }
}

#[cfg(feature = "sessions")]
impl Owned {
    #[inline]
    pub(crate) fn raw(&self) -> RawTensor<'_> {
        match &*self.0 {
            Form::Written(buffer) => buffer.raw(),
            Form::Adopted(tensor) => tensor.raw(),
        }
    }

    /// Itself if it has no clones, or else a tensor like it.
    pub(crate) fn unshared(mut self) -> Result<Self> {
        match (Arc::get_mut(&mut self.0).is_some(), &*self.0) {
            (true, _) => Ok(self),
            (false, Form::Written(buffer)) => buffer.raw().to_tensor().map(Self::from),
            (false, Form::Adopted(tensor)) => Ok(tensor.clone().into()),
        }
    }
}

impl From<Tensor> for Owned {
    fn from(tensor: Tensor) -> Self {
        Self(Arc::new(Form::Adopted(tensor)))
    }
}

/// Runs calls, and may use the memory of their outputs again.
#[derive(Debug, Default)]
pub(crate) struct Heap {
    /// The key of the next call.
    pub key: Option<Key>,
    outputs: SmallVec<Option<Owned>, 2>,
    /// Buffers that have no clones. The latest comes last.
    spare: Vec<Owned>,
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
        Ok((0..plan.outputs().len()).map(|output| {
            // SAFETY: the call has succeeded.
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
    fn put(&mut self, output: usize, owned: Owned) {
        while self.outputs.len() <= output {
            self.outputs.push(None);
        }
        self.outputs[output] = Some(owned);
    }

    fn lend_new(&mut self, output: usize, buffer: Buffer) -> *mut u8 {
        let data = buffer.data();
        self.put(output, Owned(Arc::new(Form::Written(buffer))));
        data
    }

    /// The memory of a spare buffer of this shape, and its size. If there is none, large ones make way
    /// for the one that is to come, so that keeping them never raises the peak of memory by much.
    #[inline]
    fn lend_spare(
        &mut self,
        output: usize,
        dtype: DType,
        sizes: &[usize],
    ) -> Option<(*mut u8, usize)> {
        const LARGE: usize = 1 << 16;
        let fits = |it: &Owned| it.buffer().is_some_and(|it| it.has_shape(dtype, sizes));
        let Some(index) = self.spare.iter().rposition(fits) else {
            if sizes.iter().product::<usize>() >= LARGE {
                self.spare.retain(|it| it.buffer().is_some_and(|it| it.bytes() < LARGE));
            }
            return None;
        };
        let owned = self.spare.swap_remove(index);
        let memory = owned.buffer().map(|buffer| (buffer.data(), buffer.bytes()));
        self.put(output, owned);
        memory
    }

    /// Keeps the memory of an output for a later one, if nothing else has it.
    #[cfg(feature = "sessions")]
    #[inline]
    pub fn recycle(&mut self, mut output: Owned) {
        const MAX_SPARE_BUFFERS: usize = 16;
        if let Some(Form::Written(_)) = Arc::get_mut(&mut output.0) {
            if self.spare.len() == MAX_SPARE_BUFFERS {
                self.spare.remove(0);
            }
            self.spare.push(output);
        }
    }

    /// Frees all but so many bytes of spare memory.
    #[cfg(feature = "sessions")]
    pub fn shrink_to(&mut self, mut bytes: usize) {
        self.outputs.clear();
        self.spare.retain(|it| {
            let left = it.buffer().and_then(|it| bytes.checked_sub(it.bytes()));
            bytes = left.unwrap_or(bytes);
            left.is_some()
        });
    }
}

// SAFETY: each output has a buffer of its own, which stays in `outputs` until the call is over.
unsafe impl Host for Heap {
    #[inline]
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        Ok(match self.lend_spare(output, dtype, sizes) {
            Some((data, _)) => data,
            // SAFETY: it is taken only after a call that has succeeded, and so has written it.
            None => self.lend_new(output, unsafe { Buffer::unwritten(dtype, sizes)? }),
        })
    }

    fn allocate_zeroed(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        let Some((data, bytes)) = self.lend_spare(output, dtype, sizes) else {
            return Ok(self.lend_new(output, Buffer::zeroed(dtype, sizes)?));
        };
        // SAFETY: these are the buffer's own bytes.
        unsafe { data.write_bytes(0, bytes) };
        Ok(data)
    }

    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        self.put(output, tensor.into());
        Ok(())
    }

    fn key(&self) -> Option<Key> {
        self.key
    }
}
