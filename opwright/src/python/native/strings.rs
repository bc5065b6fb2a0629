//! From Python's `str` and `bytes` to string tensors.

use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use super::arrays::Array;
use super::expected;
use crate::Strings;

pub(super) fn is_text(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>()
}

/// The bytes of a `bytes` or a `str`. Bytes that came out as lone surrogates go back as they were.
pub fn bytes<'a>(object: &'a Bound<'_, PyAny>) -> PyResult<std::borrow::Cow<'a, [u8]>> {
    let Ok(text) = object.cast::<PyString>() else {
        let bytes = object.cast::<PyBytes>().map_err(|_| expected("str or bytes", object))?;
        return Ok(bytes.as_bytes().into());
    };
    text.to_str().map(|text| text.as_bytes().into()).or_else(|_| {
        let encoded = text.call_method1("encode", ("utf-8", "surrogateescape"))?;
        Ok(encoded.cast::<PyBytes>()?.as_bytes().to_vec().into())
    })
}

pub(super) fn strings(object: &Bound<'_, PyAny>) -> PyResult<Strings> {
    if let Ok(list) = object.cast::<PyList>()
        && let Ok(flat) = flat_strings(list)
    {
        return Ok(flat);
    }
    // As objects, since NumPy's fixed-width strings drop trailing zero bytes.
    let array: Array<'_> =
        object.py().import("numpy")?.call_method1("asarray", (object, "object"))?.cast_into()?;
    let items = array.call_method0("ravel")?.call_method0("tolist")?;
    Ok(flat_strings(items.cast()?)?.reshape(array.shape())?)
}

fn flat_strings(list: &Bound<'_, PyList>) -> PyResult<Strings> {
    // A sample gives the size, since visiting every string twice would take longer than the copy.
    const SAMPLE_STEP: usize = 64;
    let sample = (SAMPLE_STEP / 2..list.len()).step_by(SAMPLE_STEP);
    let sampled = sample.map(|index| Ok(bytes(&list.get_item(index)?)?.len()));
    let room = sampled.sum::<PyResult<usize>>()?.saturating_mul(2 * SAMPLE_STEP);
    let mut buffer = Vec::new();
    // If the guess is too large to be had, the buffer grows as it goes.
    let _ = buffer.try_reserve_exact(room);
    crate::process::prefer_huge_pages(buffer.spare_capacity_mut());
    let mut offsets = Vec::with_capacity(list.len() + 1);
    offsets.push(0);
    for item in list {
        buffer.extend_from_slice(&bytes(&item)?);
        offsets.push(buffer.len());
    }
    Ok(Strings::from_parts(buffer, offsets))
}
