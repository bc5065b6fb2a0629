//! Has PyTorch allocate the outputs of a call on the CPU.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use std::ptr;

use super::interface::torch;
use super::tensor::{Place, Tensor};
use crate::call::Host;
use crate::hosts::PerArg;
use crate::hosts::unwanted::Unwanted;
use crate::process::prefer_huge_pages;
use crate::random::Key;
use crate::tensor::layout;
use crate::{DType, Result};

pub(super) struct Outputs {
    key: Option<Key>,
    /// For each output that is wanted.
    pub made: PerArg<Option<Tensor>>,
    /// For the others, which come last.
    unwanted: Unwanted,
}

impl Outputs {
    #[inline]
    pub fn new(key: Option<Key>, wanted: usize) -> Self {
        let mut made = PerArg::new();
        (0..wanted).for_each(|_| made.push(None));
        Self { key, made, unwanted: Unwanted::default() }
    }
}

// SAFETY: each output has new memory of its own, which is kept until the call is over.
unsafe impl Host for Outputs {
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        let Some(place) = self.made.get_mut(output) else {
            return self.unwanted.allocate(dtype, sizes);
        };
        let data =
            place.insert(Tensor::empty(dtype, sizes, Place::cpu())?).get(torch().data_mut)?;
        prefer_huge_pages(ptr::slice_from_raw_parts_mut(data, layout(dtype, sizes)?.size()));
        Ok(data)
    }

    fn key(&self) -> Option<Key> {
        self.key
    }
}
