//! TensorFlow's random numbers, bit for bit.

mod alias;
mod philox;

pub(crate) use alias::AliasTable;
pub(crate) use philox::{Philox, Words};

use opwright::{Error, Result, process};
use serde::{Deserialize, Serialize};

/// A kernel's own stream, from which each call reserves a stretch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stream {
    next: Philox,
    is_seeded: bool,
    /// The process that it belongs to. A restored stream belongs to the one that restores it.
    #[serde(skip, default = "process::generation")]
    generation: u64,
}

impl Stream {
    /// As in TensorFlow, two zeros mean a seed from entropy.
    pub(crate) fn new(seed: i64, seed2: i64) -> Result<Self> {
        let is_seeded = (seed, seed2) != (0, 0);
        let entropy =
            || getrandom::u64().map_err(|error| Error::value(format!("no entropy: {error}")));
        let next = if is_seeded {
            Philox::new(seed as u64, seed2 as u64)
        } else {
            Philox::new(entropy()?, entropy()?)
        };
        Ok(Self { next, is_seeded, generation: process::generation() })
    }

    /// Where the next call starts. Once that call is sure to succeed, [`reserve`](Self::reserve).
    pub(crate) fn start(&mut self) -> Result<Philox> {
        if !self.is_seeded && self.generation != process::generation() {
            *self = Self::new(0, 0)?;
        }
        Ok(self.next)
    }

    /// Moves on by this many blocks of four words, however many the call has drawn.
    pub(crate) fn reserve(&mut self, blocks: u128) {
        self.next = self.next.skip(blocks);
    }
}

/// Draws integers below a bound as TensorFlow does, with a multiplication for its division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Below {
    bound: u64,
    reciprocal: u64,
    /// Draws under these would favour small results, so they are rejected.
    least_u32: u32,
    least_u64: u64,
}

impl Below {
    pub fn new(bound: u64) -> Self {
        let least_u32 = ((1 << 32) % bound) as u32;
        Self {
            bound,
            reciprocal: u64::MAX / bound,
            least_u32,
            least_u64: bound.wrapping_neg() % bound,
        }
    }

    /// A draw from single words. The bound must fit in 32 bits.
    #[inline(always)]
    pub fn draw_u32(self, words: &mut Words) -> u32 {
        loop {
            let word = words.u32();
            if word >= self.least_u32 {
                return self.remainder(word.into()) as u32;
            }
        }
    }

    /// A draw from pairs of words.
    #[inline(always)]
    pub fn draw_u64(self, words: &mut Words) -> u64 {
        loop {
            let pair = words.u64();
            if pair >= self.least_u64 {
                return self.remainder(pair);
            }
        }
    }

    /// Barrett's reduction: the estimated quotient is right, or one too small.
    #[inline(always)]
    fn remainder(self, value: u64) -> u64 {
        let quotient = ((u128::from(value) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = value - quotient * self.bound;
        rest.min(rest.wrapping_sub(self.bound))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remainder_is_that_of_a_division() {
        let mut words = Philox::new(1, 2).words();
        let edges = [1, 2, 3, 1 << 31, u32::MAX.into(), (1 << 62) + 1, i64::MAX as u64];
        for bound in
            edges.into_iter().chain((1..63).map(|shift| (0x9e37_79b9_7f4a_7c15 >> shift) | 1))
        {
            let random = std::iter::repeat_with(|| words.u64()).take(200);
            for value in random.chain([0, bound - 1, bound, u64::MAX]) {
                assert_eq!(
                    Below::new(bound).remainder(value),
                    value % bound,
                    "{value} mod {bound}"
                );
            }
        }
    }
}
