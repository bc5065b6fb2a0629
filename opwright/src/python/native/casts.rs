//! Which conversions between dtypes keep every value.

use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::arrays::{Array, descr_of, dtype_of};
use crate::DType;

/// Orders the kinds of values, so that each can stand for those before it.
pub(super) fn rank(dtype: DType) -> usize {
    let kinds =
        [dtype == DType::Bool, dtype.is_integer(), dtype.is_float(), dtype.is_complex(), true];
    kinds.iter().position(|&is_kind| is_kind).unwrap_or_default()
}

/// Refuses a cast that would change a value. Only Python's own floats may be rounded.
pub(super) fn check_cast(array: &Array<'_>, to: DType, is_plain: bool) -> PyResult<()> {
    let from = dtype_of(&array.dtype()).filter(|from| from.is_element() && rank(*from) <= rank(to));
    let target = descr_of(array.py(), to)?;
    match from {
        _ if array.is_empty() && is_plain => Ok(()),
        Some(from) if to.holds(from) || from == DType::Bool => Ok(()),
        Some(from) if from.is_integer() && (to.is_integer() || !is_plain) => {
            for end in ["min", "max"].into_iter().filter(|_| !array.is_empty()) {
                let value: i128 = array.call_method0(end)?.call_method0("item")?.extract()?;
                if !exact_integers(to).contains(&value) {
                    return Err(PyValueError::new_err(format!("{target} cannot hold {value}")));
                }
            }
            Ok(())
        }
        Some(_) if is_plain => {
            // A cast that overflows is a warning in NumPy, unless it is told to raise.
            let numpy = array.py().import("numpy")?;
            let options = pyo3::types::IntoPyDict::into_py_dict([("over", "raise")], array.py())?;
            let cast = numpy
                .call_method("errstate", (), Some(&options))?
                .call1((array.getattr("astype")?,))?;
            cast.call1((target,))
                .map(drop)
                .map_err(|_| PyValueError::new_err(format!("a value is too large for {target}")))
        }
        _ => Err(PyTypeError::new_err(format!(
            "it must be {target}, and {} does not convert without loss",
            array.dtype()
        ))),
    }
}

/// The integers that a dtype holds without a gap.
fn exact_integers(dtype: DType) -> std::ops::RangeInclusive<i128> {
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
