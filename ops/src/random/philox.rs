//! Philox4x32-10 (Salmon et al., 2011).
//!
//! Each block of four words depends on its counter alone, so a vector's lanes can each make one
//! without changing the stream.

use serde::{Deserialize, Serialize};

use crate::vector::*;

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const LOW: u64 = u32::MAX as u64;
const BLOCKS: usize = 32;
const WORDS: usize = 4 * BLOCKS;

/// A place in a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Philox {
    key: u64,
    counter: u128,
}

impl Philox {
    pub fn new(seed: u64, seed2: u64) -> Self {
        Self { key: seed, counter: u128::from(seed2) << 64 }
    }

    #[must_use]
    pub fn skip(self, blocks: u128) -> Self {
        Self { counter: self.counter.wrapping_add(blocks), ..self }
    }

    pub fn words(self) -> Words {
        Words { start: self, made: 0, buffer: [0; WORDS], next: WORDS }
    }

    /// The words from the `position`th on.
    pub fn words_from(self, position: u64) -> Words {
        let mut words = self.words();
        words.made = position - position % WORDS as u64;
        words.refill();
        words.next = position as usize % WORDS;
        words
    }

    /// Each lane holds a 32-bit word in its low half, where one instruction multiplies it to 64
    /// bits. The high halves hold leftovers, which are masked off where they would matter.
    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, words: &mut [u32; WORDS]) {
        let lanes = S::u64s::LEN;
        let splat = |value| S::u64s::splat(simd, value);
        let lane_numbers = S::u64s::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7][..lanes]);
        for (index, words) in words.chunks_exact_mut(4 * lanes).enumerate() {
            let first = self.skip((index * lanes) as u128).counter;
            let low = lane_numbers + first as u64;
            let high =
                splat((first >> 64) as u64) + low.simd_lt(lane_numbers).select(splat(1), splat(0));
            let [mut a, mut b, mut c, mut d] = [low, low >> 32, high, high >> 32];
            let mut key = [self.key & LOW, self.key >> 32];
            for _ in 0..10 {
                let (p, q) = ((a & LOW) * MULTIPLIERS[0], (c & LOW) * MULTIPLIERS[1]);
                [a, b, c, d] = [(q >> 32) ^ b ^ key[0], q, (p >> 32) ^ d ^ key[1], p];
                key = [key[0] + KEY_STEPS[0], key[1] + KEY_STEPS[1]];
            }
            let (front, back) = ((a & LOW) | (b << 32)).interleave((c & LOW) | (d << 32));
            front.bitcast::<S::u32s>().store_slice(&mut words[..2 * lanes]);
            back.bitcast::<S::u32s>().store_slice(&mut words[2 * lanes..]);
        }
    }
}

/// The words of a stream, made many at a time.
pub struct Words {
    start: Philox,
    made: u64,
    buffer: [u32; WORDS],
    next: usize,
}

impl Words {
    #[inline(never)]
    fn refill(&mut self) {
        let from = self.start.skip((self.made / 4).into());
        vectorized!(simd => from.fill(simd, &mut self.buffer));
        self.made += WORDS as u64;
    }

    /// How many words have been drawn.
    pub fn position(&self) -> u64 {
        self.made + self.next as u64 - WORDS as u64
    }

    #[inline(always)]
    pub fn u32(&mut self) -> u32 {
        let mut next = self.next;
        if next >= WORDS {
            self.refill();
            next = 0;
        }
        self.next = next + 1;
        self.buffer[next]
    }

    #[inline(always)]
    pub fn u64(&mut self) -> u64 {
        if let Some(&[low, high]) = self.buffer.get(self.next..).and_then(<[u32]>::first_chunk) {
            self.next += 2;
            return u64::from(low) | u64::from(high) << 32;
        }
        u64::from(self.u32()) | u64::from(self.u32()) << 32
    }

    /// Uniform in `[0, 1)`, from the low 23 bits of a word.
    #[inline(always)]
    pub fn f32(&mut self) -> f32 {
        f32::from_bits(1_f32.to_bits() | self.u32() & 0x7f_ffff) - 1.0
    }

    /// Uniform in `[0, 1)`, from the low 20 bits of one word and all of the next.
    #[inline(always)]
    pub fn f64(&mut self) -> f64 {
        f64::from_bits(1_f64.to_bits() | self.u64().rotate_left(32) & ((1 << 52) - 1)) - 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::testing::on_every_level;

    fn take(mut words: Words, count: usize) -> Vec<u32> {
        (0..count).map(|_| words.u32()).collect()
    }

    #[test]
    fn it_gives_the_published_words() {
        on_every_level(|| {
            assert_eq!(
                take(Philox::new(0, 0).words(), 4),
                [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]
            );
            assert_eq!(
                take(Philox::new(1, 2).words(), 5),
                [0xe73404cf, 0x8cedc5d3, 0x3f071736, 0x0a0afddd, 0xb7b4c173]
            );
        });
    }

    #[test]
    fn lanes_carry_as_the_counter_does() {
        on_every_level(|| {
            for counter in [u32::MAX.into(), u64::MAX.into(), u128::MAX].map(|edge| edge - 3) {
                let start = Philox { key: 7, counter };
                let singly: Vec<u32> =
                    (0..70).flat_map(|block| take(start.skip(block).words(), 4)).collect();
                assert_eq!(take(start.words(), 280), singly);
                assert_eq!(take(start.words_from(131), 149), singly[131..]);
            }
        });
    }
}
