//! Exponentials and logarithms without a branch or a table, so that a loop of them vectorises.
//!
//! They use no fused multiplication, which not every level has.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// `f32` or `f64`. Each function is right to within four units of the last place, for any argument.
pub trait Elementary: Copy {
    #[doc(hidden)]
    fn quick_exp(self) -> Self;
    #[doc(hidden)]
    fn quick_exp_m1(self) -> Self;
    /// `ln(self + lost)`, where `lost` is less than the last place of `self`.
    #[doc(hidden)]
    fn quick_ln(self, lost: Self) -> Self;
    #[doc(hidden)]
    fn quick_ln_1p(self) -> Self;
}

/// `e` to the power `x`.
#[inline(always)]
pub fn exp<T: Elementary>(x: T) -> T {
    x.quick_exp()
}

/// `exp(x) - 1`, which stays accurate near 0.
#[inline(always)]
pub fn exp_m1<T: Elementary>(x: T) -> T {
    x.quick_exp_m1()
}

/// The natural logarithm.
#[inline(always)]
pub fn ln<T: Elementary + Default>(x: T) -> T {
    x.quick_ln(T::default())
}

/// `ln(1 + x)`, which stays accurate near 0.
#[inline(always)]
pub fn ln_1p<T: Elementary>(x: T) -> T {
    x.quick_ln_1p()
}

/// `1/1!, 1/2!, ...`: the series of `(exp(x) - 1) / x`.
const fn exp_series<const N: usize>() -> [f64; N] {
    let (mut terms, mut index) = ([1.0; N], 1);
    while index < N {
        terms[index] = terms[index - 1] / (index + 1) as f64;
        index += 1;
    }
    terms
}

/// `2/3, 2/5, ...`: the series of `2 (atanh(x) - x) / x³` in `x²`.
const fn atanh_series<const N: usize>() -> [f64; N] {
    let (mut terms, mut index) = ([0.0; N], 0);
    while index < N {
        terms[index] = 2.0 / (2 * index + 3) as f64;
        index += 1;
    }
    terms
}

/// `ln 2` in two parts, of which the first has so few bits that its multiples are exact.
const LN_2_HIGH: f64 = 355.0 / 512.0;
const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;

macro_rules! elementary {
    ($module:ident: $float:ty, $int:ty, $exp_terms:literal, $ln_terms:literal) => {
        mod $module {
            use super::*;

            const FRACTION_BITS: u32 = <$float>::MANTISSA_DIGITS - 1;
            const BIAS: $int = <$float>::MAX_EXP as $int - 1;
            /// Adding this rounds to an integer, which is left in the low bits.
            const ROUNDER: $float = 1.5 * (1_u64 << FRACTION_BITS) as $float;
            /// `exp` is 0 or infinite well within this.
            const REACH: $float = ((BIAS + FRACTION_BITS as $int + 8) as f64 * LN_2) as $float;

            #[inline(always)]
            fn bits(x: $float) -> $int {
                x.to_bits().cast_signed()
            }

            #[inline(always)]
            fn from_bits(bits: $int) -> $float {
                <$float>::from_bits(bits.cast_unsigned())
            }

            /// The odd and the even terms are summed apart, which halves the wait.
            #[inline(always)]
            fn polynomial<const N: usize>(x: $float, terms: [f64; N]) -> $float {
                let mut sums = [terms[N - 1] as $float, terms[N - 2] as $float];
                for index in (0..N - 2).rev() {
                    sums = [sums[1], sums[0] * (x * x) + terms[index] as $float];
                }
                sums[1] + sums[0] * x
            }

            /// `(a, b, q)` such that `exp(x) = a * b * (1 + q)`, with `q` small. The others are powers
            /// of two, whose product may be out of range.
            #[inline(always)]
            fn split_exp(x: $float) -> ($float, $float, $float) {
                let x = x.clamp(-REACH, REACH);
                let rounded = x * LOG2_E as $float + ROUNDER;
                let (power, exponent) =
                    (rounded - ROUNDER, bits(rounded).wrapping_sub(bits(ROUNDER)));
                let rest = x - power * LN_2_HIGH as $float - power * LN_2_LOW as $float;
                let two_to = |it: $int| from_bits(it.wrapping_add(BIAS) << FRACTION_BITS);
                let small = polynomial(rest, const { exp_series::<$exp_terms>() }) * rest;
                (two_to(exponent >> 1), two_to(exponent.wrapping_sub(exponent >> 1)), small)
            }

            impl Elementary for $float {
                #[inline(always)]
                fn quick_exp(self) -> Self {
                    let (a, b, small) = split_exp(self);
                    (a * small + a) * b
                }

                #[inline(always)]
                fn quick_exp_m1(self) -> Self {
                    let (a, b, small) = split_exp(self);
                    let (far, near) = ((a * small + a) * b - 1.0, a * b * small + (a * b - 1.0));
                    if self > 4.0 { far } else { near }
                }

                #[inline(always)]
                fn quick_ln(self, lost: Self) -> Self {
                    let (lift, lifted_by) = match self < Self::MIN_POSITIVE {
                        true => ((1_u64 << FRACTION_BITS) as Self, FRACTION_BITS as Self),
                        false => (1.0, 0.0),
                    };
                    // A power of two, and a factor between the square roots of 1/2 and 2.
                    let normal = bits(self * lift);
                    let exponent =
                        normal.wrapping_sub(bits(FRAC_1_SQRT_2 as Self)) >> FRACTION_BITS;
                    let excess = from_bits(normal.wrapping_sub(exponent << FRACTION_BITS)) - 1.0;
                    let excess = if exponent == 0 { excess + lost } else { excess };
                    let power =
                        from_bits(bits(ROUNDER).wrapping_add(exponent)) - ROUNDER - lifted_by;
                    // ln(1 + e) = 2 atanh(r), where r = e / (2 + e), and so 2 r = e - e r.
                    let ratio = excess / (excess + 2.0);
                    let series = polynomial(ratio * ratio, const { atanh_series::<$ln_terms>() });
                    let ordinary =
                        power * LN_2 as Self + (excess - ratio * (excess - ratio * ratio * series));
                    let low = if self == 0.0 { Self::NEG_INFINITY } else { Self::NAN };
                    let positive = if self < Self::INFINITY { ordinary } else { self };
                    if self > 0.0 { positive } else { low }
                }

                #[inline(always)]
                fn quick_ln_1p(self) -> Self {
                    let sum = 1.0 + self;
                    sum.quick_ln(self - (sum - 1.0))
                }
            }
        }
    };
}
elementary!(single: f32, i32, 7, 4);
elementary!(double: f64, i64, 13, 10);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::on_every_level;
    use crate::vectorized;

    macro_rules! compare {
        ($float:ty, $($function:ident)*) => {$({
            let edges = [0.0, 1.0, <$float>::MAX, <$float>::MIN_POSITIVE, <$float>::INFINITY, <$float>::NAN];
            let magnitudes = (-7500..7200).map(|it| (f64::from(it) * 0.0993).exp() as $float);
            let steps = (0..20_000).map(|it| it as $float).flat_map(|it| [it * 0.0381, it * 1.03e-4]);
            let xs: Vec<_> = edges.into_iter().chain(magnitudes).chain(steps).flat_map(|x| [x, -x]).collect();
            on_every_level(|| {
                let ys: Vec<_> = vectorized!(xs.iter().map(|&x| $function(x)).collect());
                for (&x, y) in xs.iter().zip(ys) {
                    let due = f64::from(x).$function() as $float;
                    let is_close = y.to_bits().abs_diff(due.to_bits()) <= 4 || y == due;
                    assert!(if due.is_nan() { y.is_nan() } else { is_close }, "{}({x:e}) is {y:e}, not {due:e}", stringify!($function));
                }
            });
        })*};
    }

    #[test]
    fn they_agree_with_the_standard_library() {
        compare!(f32, exp exp_m1 ln ln_1p);
        compare!(f64, exp exp_m1 ln ln_1p);
    }
}
