//! From any object to a NumPy array, unless NumPy would drop a part of what it means.

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use once_cell::race::OnceBox;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::arrays::Array;

/// A view of the object's memory where it has any. A `Ref` gets that or an error.
pub(super) fn as_array<'py>(object: &Bound<'py, PyAny>, is_ref: bool) -> PyResult<Array<'py>> {
    static FUNCTIONS: OnceBox<[Py<PyAny>; 2]> = OnceBox::new();
    let py = object.py();
    let [as_array, from_dlpack] = FUNCTIONS.get_or_try_init(|| {
        let function = |name| PyResult::Ok(py.import("numpy")?.getattr(name)?.unbind());
        PyResult::Ok(Box::new([function("asarray")?, function("from_dlpack")?]))
    })?;
    if object.is_instance_of::<PyUntypedArray>()
        || is_nested(object)
        || !object.hasattr("__dlpack__")?
    {
        let array: Array<'_> = as_array.bind(py).call1((object,))?.cast_into()?;
        return check_rows(object, array.ndim()).map(|()| array);
    }
    // PyTorch negates lazily, and DLPack would show the memory without its sign.
    let is_negated = object.getattr_opt("is_neg")?.map(|it| it.call0()?.is_truthy()).transpose()?;
    let resolved = match (is_negated, is_ref) {
        (Some(true), true) => {
            let problem = "it is updated in place, so it cannot be a negated view";
            return Err(PyValueError::new_err(problem));
        }
        (Some(true), false) => &object.call_method0("resolve_neg")?,
        _ => object,
    };
    Ok(from_dlpack.bind(py).call1((resolved,))?.cast_into()?)
}

/// Refuses an array with masked elements, whose memory holds values that are not meant.
#[inline]
pub(super) fn check_unmasked(array: &Array<'_>) -> PyResult<()> {
    let is_masked = !array.is_exact_instance_of::<PyUntypedArray>()
        && array.py().import("numpy.ma")?.call_method1("is_masked", (array,))?.is_truthy()?;
    let problem = "it has masked elements: give them a value with `.filled(...)`";
    if is_masked { Err(PyValueError::new_err(problem)) } else { Ok(()) }
}

/// The same for the arrays within lists that have `rank` dims.
fn check_rows(object: &Bound<'_, PyAny>, rank: usize) -> PyResult<()> {
    match object.cast::<PyUntypedArray>() {
        Ok(array) => check_unmasked(array),
        Err(_) if rank > 1 && is_nested(object) => {
            object.try_iter()?.try_for_each(|row| check_rows(&row?, rank - 1))
        }
        Err(_) => Ok(()),
    }
}

fn is_nested(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
}
