//! The 16-bit floats to `f32` and back, without a branch, so that a loop of conversions vectorises.
//!
//! The `half` crate asks for the processor's features at each element, and makes a call for every eight
//! of a slice.

use half::{bf16, f16};

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = f32::INFINITY.to_bits();

#[inline(always)]
pub(super) fn widen_bf16(x: bf16) -> f32 {
    f32::from_bits(u32::from(x.to_bits()) << 16)
}

#[inline(always)]
pub(super) fn narrow_bf16(x: f32) -> bf16 {
    let bits = x.to_bits();
    let narrowed = if x.is_nan() { bits >> 16 | 0x40 } else { rounded_off(bits, 16) };
    bf16::from_bits(narrowed as u16)
}

/// The fraction of an `f32` has so many more bits than that of an `f16`.
const EXTRA_BITS: u32 = f32::MANTISSA_DIGITS - f16::MANTISSA_DIGITS;
/// The difference between their exponents' biases, in the place of an exponent.
const REBIAS: u32 = ((f32::MAX_EXP - f16::MAX_EXP) as u32) << (f32::MANTISSA_DIGITS - 1);
/// The last place of this float is that of a subnormal `f16`.
const ANCHOR: f32 = 0.5;
const LEAST_NORMAL: u32 = f16::MIN_POSITIVE.to_bits() as u32;
const HALF_INFINITY: u32 = f16::INFINITY.to_bits() as u32;

#[inline(always)]
pub(super) fn widen_f16(x: f16) -> f32 {
    let (sign, size) = (u32::from(x.to_bits()) << 16 & SIGN, u32::from(x.to_bits()) & 0x7fff);
    let subnormal = (f32::from_bits(ANCHOR.to_bits() | size) - ANCHOR).to_bits();
    let normal = (size << EXTRA_BITS) + if size < HALF_INFINITY { REBIAS } else { 2 * REBIAS };
    f32::from_bits(sign | if size < LEAST_NORMAL { subnormal } else { normal })
}

#[inline(always)]
pub(super) fn narrow_f16(x: f32) -> f16 {
    let (sign, size) = (x.to_bits() & SIGN, x.to_bits() & !SIGN);
    let subnormal = (x.abs() + ANCHOR).to_bits().wrapping_sub(ANCHOR.to_bits());
    let normal = rounded_off(size.wrapping_sub(REBIAS), EXTRA_BITS).min(HALF_INFINITY);
    let number = if size < (LEAST_NORMAL << EXTRA_BITS) + REBIAS { subnormal } else { normal };
    let narrowed = if size > INFINITY { f16::NAN.to_bits().into() } else { number };
    f16::from_bits((sign >> 16 | narrowed) as u16)
}

/// Drops the last bits, with a tie going to the even neighbour.
#[inline(always)]
fn rounded_off(bits: u32, dropped: u32) -> u32 {
    bits.wrapping_add((1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped
}

/// Defines a conversion of slices by x86's own instructions, which the compiler does not choose by
/// itself. It does as many elements as fill whole vectors, and returns their number.
macro_rules! blocks {
    ($name:ident: $from:ty => $to:ty, $($level:ident $lanes:literal $convert:expr),*) => {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        #[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
        pub(super) fn $name(from: &[$from], to: &mut [$to]) -> usize {
            #[cfg(target_arch = "x86_64")]
            {
                use std::arch::x86_64::*;
                use std::mem::transmute;

                use crate::tools::vectors::Widest;

                match Widest::get() {
                    $(Widest::$level(level) => return level.run(#[inline(always)] || {
                        let pairs = to.as_chunks_mut::<$lanes>().0.iter_mut().zip(from.as_chunks::<$lanes>().0);
                        let done = pairs.len() * $lanes;
                        for (to, from) in pairs {
                            #[expect(clippy::missing_transmute_annotations)]
                            // SAFETY: the level has the instruction, and any bits will do for these types.
                            unsafe { *to = transmute($convert(transmute(*from))) };
                        }
                        done
                    }),)*
                    Widest::Baseline(_) => {}
                }
            }
            0
        }
    };
}
blocks!(widen_blocks: f16 => f32, Avx512 16 _mm512_cvtph_ps, Avx2 8 _mm256_cvtph_ps);
blocks!(
    narrow_blocks: f32 => f16,
    Avx512 16 _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>,
    Avx2 8 _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>
);

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same(found: f32, due: f32) {
        assert!(
            found.to_bits() == due.to_bits() || found.is_nan() && due.is_nan(),
            "{found}, {due}"
        );
    }

    #[test]
    fn slices_convert_as_their_elements_do() {
        use crate::Element;
        let halves: Vec<_> = (3..=u16::MAX).map(f16::from_bits).collect();
        crate::tools::on_every_level(|| {
            let (mut wide, mut narrow) = (vec![0.0; halves.len()], halves.clone());
            f16::widen(&halves, &mut wide);
            halves.iter().zip(&wide).for_each(|(half, &wide)| assert_same(wide, half.to_f32()));
            wide.iter_mut().for_each(|it| *it *= 1.5);
            f16::narrow(&wide, &mut narrow);
            for (narrow, &wide) in narrow.iter().zip(&wide) {
                assert_same(narrow.to_f32(), f16::from_f32(wide).to_f32());
            }
        });
    }

    #[test]
    fn every_value_and_every_tie_is_as_in_the_half_crate() {
        for bits in 0..=u16::MAX {
            let (half, brain) = (f16::from_bits(bits), bf16::from_bits(bits));
            assert_same(widen_f16(half), half.to_f32());
            assert_same(widen_bf16(brain), brain.to_f32());
            let half_tie = half.to_f32().midpoint(f16::from_bits(bits.wrapping_add(1)).to_f32());
            let brain_tie = f32::from_bits(u32::from(bits) << 16 | 0x8000);
            for x in [half.to_f32(), brain.to_f32(), half_tie, brain_tie, 65520.0] {
                for x in [x.next_down(), x, x.next_up()] {
                    assert_same(narrow_f16(x).to_f32(), f16::from_f32(x).to_f32());
                    assert_same(narrow_bf16(x).to_f32(), bf16::from_f32(x).to_f32());
                }
            }
        }
    }
}
