//! Exponentials and logarithms, a vector at a time, to within a few units of the last place.

use std::{f32, f64};

use super::*;

/// Evaluates a polynomial, given its coefficients from the highest power down.
#[inline(always)]
fn polynomial<S: Simd, V: SimdFloat<S>, const N: usize>(x: V, coefficients: [V::Element; N]) -> V {
    let mut sum = V::splat(x.token(), coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, V::splat(x.token(), coefficient));
    }
    sum
}

/// `(s, q)` such that `exp(x) = s * (1 + q)`, with `s` a power of two and `q` small.
#[inline(always)]
fn split_exp<S: Simd>(x: S::f32s) -> (S::f32s, S::f32s) {
    // Adding this rounds to an integer, which is left in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    let rounded = x.mul_add(f32::consts::LOG2_E, ROUNDER);
    let power = rounded - ROUNDER;
    let rest = power.mul_add(-LN_2_LOW, power.mul_add(-LN_2_HIGH, x));
    let series = polynomial(rest, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0]);
    (S::f32s::from_bits((rounded.to_bits() + 127) << 23), series * rest)
}

/// `exp(x)` for `x` within ±87.
#[inline(always)]
pub(crate) fn exp<S: Simd>(x: S::f32s) -> S::f32s {
    let (scale, small) = split_exp::<S>(x);
    scale.mul_add(small, scale)
}

/// `exp(x) - 1`, accurate near 0.
#[inline(always)]
pub(crate) fn exp_m1<S: Simd>(x: S::f32s) -> S::f32s {
    let (scale, small) = split_exp::<S>(x.max(-87.0).min(87.0));
    scale.mul_add(small, scale - 1.0)
}

/// `ln(1 + x)` for `x >= -1`, accurate near 0. At -1 it is about -88, not infinite.
#[inline(always)]
pub(crate) fn ln_1p<S: Simd>(x: S::f32s) -> S::f32s {
    // Splits `1 + x` into a power of two and a factor between the square roots of 1/2 and 2.
    let bits: S::i32s = (x + 1.0).bitcast();
    let power = (bits - f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let factor: S::f32s = (bits - (power << 23)).bitcast();
    let excess = power.simd_eq(0).select(x, factor - 1.0);
    // ln(1 + e) = 2 atanh(e / (2 + e))
    let ratio = excess / (excess + 2.0);
    let series = polynomial(ratio * ratio, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    power.to_float::<S::f32s>().mul_add(f32::consts::LN_2, ratio * series)
}

/// `exp(x)` for `x` between 0 and 700, with a relative error under 1e-14.
#[inline(always)]
pub(crate) fn exp_f64<S: Simd>(x: S::f64s) -> S::f64s {
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    const LN_2_HIGH: f64 = f64::consts::LN_2 as f32 as f64;
    const LN_2_LOW: f64 = -1.904_654_299_957_768e-9;
    const TAYLOR: [f64; 13] = {
        let (mut terms, mut power) = ([1.0; 13], 1);
        while power < 13 {
            terms[12 - power] = terms[13 - power] / power as f64;
            power += 1;
        }
        terms
    };
    let rounded = x.mul_add(f64::consts::LOG2_E, ROUNDER);
    let power = rounded - ROUNDER;
    let rest = power.mul_add(-LN_2_LOW, power.mul_add(-LN_2_HIGH, x));
    polynomial(rest, TAYLOR) * S::f64s::from_bits((rounded.to_bits() + 1023) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::testing::on_every_level;

    fn assert_close(found: &[f32], inputs: &[f32], exact: fn(f64) -> f64) {
        for (&found, &x) in found.iter().zip(inputs) {
            let due = exact(x.into());
            assert!(
                (f64::from(found) - due).abs() <= 1e-6 * due.abs(),
                "at {x}: {found}, not {due}"
            );
        }
    }

    #[test]
    fn exp_m1_and_ln_1p_keep_their_relative_accuracy() {
        let magnitudes = (0..999).map(|step| 0.999 * 0.95_f32.powi(step));
        let inputs: Vec<f32> = magnitudes.flat_map(|x| [x, -x, 80.0 * x]).collect();
        on_every_level(|| {
            fn both<S: Simd>(simd: S, exps: &mut [f32], logs: &mut [f32]) {
                map(simd, exps, exp_m1::<S>);
                map(simd, logs, ln_1p::<S>);
            }
            let (mut exps, mut logs) = (inputs.clone(), inputs.clone());
            vectorized!(simd => both(simd, &mut exps, &mut logs));
            assert_close(&exps, &inputs, f64::exp_m1);
            assert_close(&logs, &inputs, f64::ln_1p);
        });
    }

    #[test]
    fn exp_f64_meets_its_stated_error() {
        fn first<S: Simd>(simd: S, x: f64) -> f64 {
            exp_f64::<S>(S::f64s::splat(simd, x))[0]
        }
        on_every_level(|| {
            for x in (0..10_000).map(|step| f64::from(step) * 0.0069) {
                assert!(
                    (vectorized!(simd => first(simd, x)) / x.exp() - 1.0).abs() < 1e-14,
                    "at {x}"
                );
            }
        });
    }
}
