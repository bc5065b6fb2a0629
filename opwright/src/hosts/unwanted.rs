//! Memory for the outputs that a kernel writes and its caller does not want.

use smallvec::SmallVec;

use crate::tensor::Buffer;
use crate::{DType, Result};

#[derive(Default)]
pub(super) struct Unwanted(SmallVec<Buffer, 1>);

impl Unwanted {
    /// Room for a tensor, which lasts as long as this does.
    #[inline]
    pub fn allocate(&mut self, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        #[expect(unsafe_code)]
        // SAFETY: it is only ever dropped.
        let buffer = unsafe { Buffer::unwritten(dtype, sizes) }?;
        let data = buffer.data();
        self.0.push(buffer);
        Ok(data)
    }
}
