//! Where a call's random numbers start.

use std::sync::atomic::{AtomicU64, Ordering};

use op_model::digest::mix;
use rand::TryRng;
use rand::rngs::SysRng;
use serde::{Deserialize, Serialize};

use super::Philox;
use crate::process::PerProcess;
use crate::{Error, Result};

/// The blocks between one call and the next. It is 2^128 over the golden ratio, so that any number
/// of calls stay far apart.
pub(super) const STRIDE: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;

/// A place among Philox's random numbers, which come in blocks of four words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// A Python function keeps one for each seed that it has seen.
#[repr(Rust, packed(8))]
pub struct Key {
    pub(super) key: u64,
    pub(super) counter: u128,
}

impl Key {
    /// Where TensorFlow's stream for these seeds starts.
    #[inline]
    pub fn new(seed: u64, seed2: u64) -> Self {
        Self { key: seed, counter: u128::from(seed2) << 64 }
    }

    /// A key that is new in each call and in each process, also after a fork.
    pub fn from_system() -> Result<Self> {
        static FIRST: PerProcess<Result<Key>> = PerProcess::new();
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        // Asking the system each time would cost as much as a small call.
        let word = || SysRng.try_next_u64().map_err(|it| Error::value(format!("no entropy: {it}")));
        let first = FIRST.get(|| Ok(Self::from([word()?, word()?, word()?]))).clone()?;
        Ok(first.skip(STRIDE.wrapping_mul(TAKEN.fetch_add(1, Ordering::Relaxed).into())))
    }

    /// The place so many blocks further on.
    #[inline]
    #[must_use]
    pub fn skip(self, blocks: u128) -> Self {
        Self { counter: self.counter.wrapping_add(blocks), ..self }
    }

    /// The numbers from here on.
    #[inline]
    pub fn rng(self) -> Philox {
        Philox::new(self)
    }

    /// A key for each index. Their numbers are independent of each other's and of this key's.
    #[inline]
    pub(super) fn split(self, index: u64) -> Self {
        let key = <[u64; 3]>::from(self).into_iter().fold(0, |sum, word| mix(sum ^ word));
        Self { key, ..self.skip(u128::from(index) << 64) }
    }
}

impl From<[u64; 3]> for Key {
    #[inline]
    fn from([seed, seed2, blocks]: [u64; 3]) -> Self {
        Self::new(seed, seed2).skip(blocks.into())
    }
}

impl From<Key> for [u64; 3] {
    #[inline]
    fn from(Key { key, counter }: Key) -> Self {
        [key, (counter >> 64) as u64, counter as u64]
    }
}
