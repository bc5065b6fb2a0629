//! From output tensors and shapes to Python objects.

use std::sync::{Mutex, PoisonError};

use numpy::{PyArray, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use super::arrays::lend_array;
use crate::hosts::PerArg;
use crate::{Group, Shape, Strings, Tensor};

/// Nothing as `None`, one output bare, and several as a tuple.
#[inline]
pub(super) fn results<'py, T>(
    py: Python<'py>,
    groups: impl IntoIterator<Item = Group<T>, IntoIter: ExactSizeIterator>,
    convert: impl Fn(T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut objects = groups.into_iter().map(|group| match group {
        Group::One(item) => convert(item),
        Group::Absent => Ok(py.None().into_bound(py)),
        Group::List(items) => {
            PyList::new(py, items.into_iter().map(&convert).collect::<PyResult<Vec<_>>>()?)?
                .into_bound_py_any(py)
        }
    });
    match objects.len() {
        0 | 1 => objects.next().unwrap_or_else(|| Ok(py.None().into_bound(py))),
        _ => {
            let mut all = PerArg::new();
            objects.try_for_each(|object| object.map(|it| all.push(it)))?;
            Ok(PyTuple::new(py, &all)?.into_any())
        }
    }
}

pub(super) fn shape<'py>(py: Python<'py>, shape: &Shape) -> PyResult<Bound<'py, PyAny>> {
    shape.dims().map(|dims| PyTuple::new(py, dims)).transpose()?.into_bound_py_any(py)
}

/// A `str`, in which bytes that are not UTF-8 become lone surrogates.
pub fn text<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(PyString::new(py, text).into_any()),
        Err(_) => PyBytes::new(py, bytes).call_method1("decode", ("utf-8", "surrogateescape")),
    }
}

/// A NumPy array of a tensor. Numbers are not copied, and are read-only if the tensor is shared.
pub fn array(py: Python<'_>, tensor: Tensor) -> PyResult<Bound<'_, PyAny>> {
    let Tensor::String(strings) = tensor else { return lend_array(py, tensor) };
    let objects = strings.iter().map(|string| text(py, string).map(Bound::unbind));
    let flat = PyArray::from_vec(py, objects.collect::<PyResult<Vec<_>>>()?);
    Ok(flat.reshape(strings.shape())?.into_any())
}

/// The arrays of the string tensors that a kernel keeps and returns on every call.
#[derive(Default)]
pub(super) struct SharedStrings(Mutex<Vec<(Strings, Py<PyAny>)>>);

impl SharedStrings {
    const CAPACITY: usize = 8;

    /// Like [`array`], but shared strings become Python objects only once, and are read-only.
    pub fn array<'py>(&self, py: Python<'py>, tensor: Tensor) -> PyResult<Bound<'py, PyAny>> {
        let Tensor::String(strings) = &tensor else { return array(py, tensor) };
        if !tensor.is_shared() {
            return array(py, tensor);
        }
        // No Python code runs under this lock, so it cannot deadlock with the GIL.
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock()
            .iter()
            .find(|(kept, _)| kept.is_clone_of(strings))
            .map(|(_, it)| it.bind(py).clone());
        let array = match known {
            Some(array) => array,
            None => {
                let array = array(py, tensor.clone())?;
                // A view can be made writable again if any array beneath it is.
                array.getattr("base")?.call_method1("setflags", (false,))?;
                array.call_method1("setflags", (false,))?;
                let mut kept = lock();
                kept.insert(0, (strings.clone(), array.clone().unbind()));
                kept.truncate(Self::CAPACITY);
                array
            }
        };
        array.call_method0("view")
    }
}
