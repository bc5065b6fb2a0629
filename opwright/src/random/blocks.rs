//! Philox4x32-10 (Salmon et al., 2011).
//!
//! Each block of four words depends on its counter alone, so a vector's lanes can each make one
//! without changing the stream.

#![allow(clippy::extra_unused_type_parameters, reason = "see `Philox::refill`")]

use super::Key;
use crate::vectorized;

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const LOW: u64 = u32::MAX as u64;
const BLOCKS: usize = 32;
pub(super) const WORDS: usize = 4 * BLOCKS;

/// Makes the words from `from` on, with the widest vectors that the processor has.
#[inline(always)]
pub(super) fn fill_quickest<InCallersCrate>(from: Key, words: &mut [u32; WORDS]) {
    vectorized!(fill(from, words));
}

/// Each lane holds a 32-bit word in its low half, where one instruction multiplies it to 64 bits.
/// The high halves hold leftovers, which are masked off where they would matter.
#[inline(always)]
fn fill(from: Key, words: &mut [u32; WORDS]) {
    let [mut a, mut b, mut c, mut d] = [[0; BLOCKS]; 4];
    for block in 0..BLOCKS {
        let low = (from.counter as u64).wrapping_add(block as u64);
        let high = ((from.counter >> 64) as u64).wrapping_add((low < block as u64).into());
        [a[block], b[block], c[block], d[block]] = [low, low >> 32, high, high >> 32];
    }
    let mut key = [from.key & LOW, from.key >> 32];
    for _ in 0..10 {
        for block in 0..BLOCKS {
            let (p, q) = ((a[block] & LOW) * MULTIPLIERS[0], (c[block] & LOW) * MULTIPLIERS[1]);
            [a[block], b[block], c[block], d[block]] =
                [(q >> 32) ^ b[block] ^ key[0], q, (p >> 32) ^ d[block] ^ key[1], p];
        }
        key = [key[0] + KEY_STEPS[0], key[1] + KEY_STEPS[1]];
    }
    for (block, words) in words.as_chunks_mut().0.iter_mut().enumerate() {
        *words = [a[block] as u32, b[block] as u32, c[block] as u32, d[block] as u32];
    }
}
