//! Finds bytes that stand close together, where `memchr` would spend its time starting anew.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// The positions in `text` of any of the `wanted` bytes.
#[inline(always)]
pub(crate) fn positions<const N: usize>(
    text: &[u8],
    wanted: [u8; N],
) -> impl Iterator<Item = usize> {
    let (level, mut chunks) = (Level::new(), text.chunks(64));
    let (mut end, mut found) = (0, 0_u64);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 {
                (found, end) = (mask(level, chunks.next()?, wanted), end + 64);
            }
            let at = end - 64 + found.trailing_zeros() as usize;
            found &= found - 1;
            Some(at)
        },
    )
}

/// A bit for each of up to 64 bytes.
#[inline]
fn mask<const N: usize>(level: Level, chunk: &[u8], wanted: [u8; N]) -> u64 {
    let Some(whole) = chunk.first_chunk() else {
        return chunk.iter().rfold(0, |mask, byte| mask << 1 | u64::from(wanted.contains(byte)));
    };
    dispatch!(level, simd => {
        let (bytes, mut mask) = (u8x64::load_array_ref(simd, whole), 0);
        for byte in wanted {
            mask |= bytes.simd_eq(byte).to_bitmask();
        }
        mask
    })
}
