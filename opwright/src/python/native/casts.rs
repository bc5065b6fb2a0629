//! Checks the conversion of an array to another dtype.

use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arrays::{Array, descr_of, dtype_of};
use crate::DType;
use crate::hosts::casts::{Cast, check_integer, lossy};

/// Refuses a cast that would change a value. Only Python's own floats may be rounded.
pub(super) fn check_cast(array: &Array<'_>, to: DType, is_plain: bool) -> PyResult<()> {
    let cast = dtype_of(&array.dtype()).map_or(Cast::Changes, |from| Cast::between(from, to));
    let target = descr_of(array.py(), to)?;
    match cast {
        _ if array.is_empty() && is_plain => Ok(()),
        Cast::Keeps => Ok(()),
        Cast::KeepsSome if to.is_integer() || !is_plain => {
            for end in ["min", "max"].into_iter().filter(|_| !array.is_empty()) {
                check_integer(array.call_method0(end)?.call_method0("item")?.extract()?, to)?;
            }
            Ok(())
        }
        Cast::KeepsSome | Cast::Rounds if is_plain => {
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
        _ => Err(lossy(array.dtype(), to).into()),
    }
}
