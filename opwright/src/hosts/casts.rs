//! Which conversions between dtypes keep every value. An input of a fixed dtype takes just those.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{DType, Error, Result, ensure};

/// Orders the kinds of values, so that each can stand for those before it.
pub(crate) fn rank(dtype: DType) -> usize {
    let kinds =
        [dtype == DType::Bool, dtype.is_integer(), dtype.is_float(), dtype.is_complex(), true];
    kinds.iter().position(|&is_kind| is_kind).unwrap_or_default()
}

/// What a conversion does to the values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cast {
    Keeps,
    /// It keeps the integers that pass [`check_integer`].
    KeepsSome,
    Rounds,
    /// They are of another kind.
    Changes,
}

impl Cast {
    pub fn between(from: DType, to: DType) -> Self {
        match () {
            () if !from.is_element() || rank(from) > rank(to) => Self::Changes,
            () if to.holds(from) || from == DType::Bool => Self::Keeps,
            () if from.is_integer() => Self::KeepsSome,
            () => Self::Rounds,
        }
    }
}

pub(crate) fn check_integer(value: i128, to: DType) -> Result<()> {
    ensure!(exact_integers(to).contains(&value), "{} cannot hold {value}", to.torch_name());
    Ok(())
}

pub(crate) fn lossy(from: impl Display, to: DType) -> Error {
    let to = to.torch_name();
    Error::wrong_type(format!("it must be {to}, and {from} does not convert without loss"))
}

pub(crate) fn not_for_refs(from: impl Display, to: DType) -> Error {
    let to = to.torch_name();
    Error::wrong_type(format!("it is updated in place, so it must be {to}, but is {from}"))
}

/// The integers that a dtype holds without a gap.
fn exact_integers(dtype: DType) -> RangeInclusive<i128> {
    let bits = 8 * crate::with_element!(dtype, T => size_of::<T>(), _ => 0);
    let mantissa = match dtype {
        _ if dtype.is_signed() => return -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
        _ if dtype.is_integer() => return 0..=(1 << bits) - 1,
        DType::BFloat16 => half::bf16::MANTISSA_DIGITS,
        DType::Half => half::f16::MANTISSA_DIGITS,
        DType::Float | DType::Complex64 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    -(1 << mantissa)..=1 << mantissa
}
