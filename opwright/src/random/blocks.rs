//! Philox4x32-10 (Salmon et al., 2011).
//!
//! Each block of four words depends on its counter alone, so a vector's lanes can each make one
//! without changing the stream. The compiler vectorises these loops, and a vector library would add
//! a fifth to an author's first build.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "to use what the processor has"))]
#![allow(clippy::extra_unused_type_parameters, reason = "see `Philox::refill`")]

use super::Key;

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const LOW: u64 = u32::MAX as u64;
const BLOCKS: usize = 32;
pub(super) const WORDS: usize = 4 * BLOCKS;

/// Makes the words from `from` on, with the widest vectors that the processor has.
#[inline(always)]
pub(super) fn fill_quickest<InCallersCrate>(from: Key, words: &mut [u32; WORDS]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: each is called only if the processor has what it is compiled for.
    unsafe {
        if is_x86_feature_detected!("avx512f") {
            return fill_avx512::<InCallersCrate>(from, words);
        } else if is_x86_feature_detected!("avx2") {
            return fill_avx2::<InCallersCrate>(from, words);
        }
    }
    fill(from, words);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn fill_avx512<InCallersCrate>(from: Key, words: &mut [u32; WORDS]) {
    fill(from, words);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn fill_avx2<InCallersCrate>(from: Key, words: &mut [u32; WORDS]) {
    fill(from, words);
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

/// The words as each version that this processor can run makes them.
#[cfg(test)]
pub(super) fn on_every_level(from: Key) -> [[u32; WORDS]; 3] {
    let mut words = [[0; WORDS]; 3];
    fill_quickest::<()>(from, &mut words[0]);
    fill(from, &mut words[1]);
    words[2] = words[1];
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has it.
        unsafe { fill_avx2::<()>(from, &mut words[2]) };
    }
    words
}
