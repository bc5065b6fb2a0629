//! NumPy's memory as Rust views, and Rust's memory as NumPy arrays. Neither way copies.

#![expect(unsafe_code, reason = "this module is the boundary")]

use std::ops::Range;
use std::ptr::{self, NonNull};

use ndarray::{ArrayViewD, ArrayViewMutD, IxDyn};
use numpy::npyffi::{self, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, npy_intp};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use once_cell::race::OnceBox;
use op_spec::emit::python::numpy_name;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::claims::Claim;
use crate::{DType, Input, Tensor, with_element};

pub(super) type Array<'py> = Bound<'py, PyUntypedArray>;

/// Fills the caches that PyO3 and the `numpy` crate keep behind locks. A fork could catch one of
/// those held during a first call, and then the child's calls would hang.
pub(super) fn warm_up(py: Python<'_>) -> PyResult<()> {
    let array = lend_array(py, Tensor::scalar(0))?;
    Memory::of(array.cast()?, DType::Int32, false);
    Ok(())
}

/// Our dtype for one of NumPy's, whatever its byte order.
pub(super) fn dtype_of(descr: &Bound<'_, PyArrayDescr>) -> Option<DType> {
    use DType::*;
    Some(match (descr.kind(), descr.itemsize()) {
        (b'b', 1) => Bool,
        (b'i', 1) => Int8,
        (b'i', 2) => Int16,
        (b'i', 4) => Int32,
        (b'i', 8) => Int64,
        (b'u', 1) => UInt8,
        (b'u', 2) => UInt16,
        (b'u', 4) => UInt32,
        (b'u', 8) => UInt64,
        (b'f', 2) => Half,
        (b'f', 4) => Float,
        (b'f', 8) => Double,
        (b'c', 8) => Complex64,
        (b'c', 16) => Complex128,
        (b'O' | b'S' | b'U' | b'T', _) => String,
        (b'V', 2) if descr.to_string() == "bfloat16" => BFloat16,
        _ => return None,
    })
}

/// NumPy's dtype for one of ours. It knows `bfloat16` only if `ml_dtypes` is installed.
pub(super) fn descr_of(py: Python<'_>, dtype: DType) -> PyResult<&Bound<'_, PyArrayDescr>> {
    static DESCRS: [OnceBox<Py<PyArrayDescr>>; DType::ALL.len()] =
        [const { OnceBox::new() }; DType::ALL.len()];
    let descr = DESCRS[dtype as usize - 1].get_or_try_init(|| {
        if dtype == DType::BFloat16 {
            _ = py.import("ml_dtypes");
        }
        let descr = PyArrayDescr::new(py, numpy_name(dtype).unwrap_or(dtype.name()));
        descr
            .map(|descr| Box::new(descr.unbind()))
            .map_err(|_| PyTypeError::new_err(format!("NumPy has no dtype {dtype}")))
    })?;
    Ok(descr.bind(py))
}

/// The claim on all the addresses among which an array's elements lie.
pub(super) fn claim(array: &Array<'_>, is_exclusive: bool) -> Claim {
    let first = fields(array).data.addr();
    let mut bytes = first..first + array.dtype().itemsize();
    for (&size, &stride) in array.shape().iter().zip(array.strides()) {
        if size == 0 {
            return Claim { bytes: first..first, is_exclusive };
        }
        let end = if stride < 0 { &mut bytes.start } else { &mut bytes.end };
        *end = end.saturating_add_signed(stride.saturating_mul(size as isize - 1));
    }
    Claim { bytes, is_exclusive }
}

fn fields<'a>(array: &'a Array<'_>) -> &'a npyffi::PyArrayObject_fields {
    // SAFETY: the pointer is that of a live array, and the interpreter is attached.
    unsafe { &*npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr()) }
}

/// The elements of an array that Rust can use as they lie.
pub(super) struct Memory {
    /// Keeps the elements alive.
    _array: Py<PyUntypedArray>,
    dtype: DType,
    shape: IxDyn,
    bytes: Range<usize>,
    is_mutable: bool,
}

impl Memory {
    /// `None` unless the array holds `dtype` in C order, aligned, in this machine's byte order,
    /// and is writable if it is to be mutable. Bools are read here, so their [`claim`] must be held.
    pub fn of(array: &Array<'_>, dtype: DType, is_mutable: bool) -> Option<Self> {
        let (descr, fields) = (array.dtype(), fields(array));
        let is_usable = dtype.is_element()
            && dtype_of(&descr) == Some(dtype)
            && descr.is_native_byteorder() != Some(false)
            && array.is_c_contiguous()
            && array.is_aligned()
            && (!is_mutable || fields.flags & NPY_ARRAY_WRITEABLE != 0);
        if !is_usable {
            return None;
        }
        let start = fields.data.expose_provenance();
        let bytes = start..start + array.len() * descr.itemsize();
        // NumPy takes any byte for a bool, and Rust only 0 and 1.
        // SAFETY: the range lies within the array's elements.
        let is_bool = |address| unsafe { *ptr::with_exposed_provenance::<u8>(address) <= 1 };
        (dtype != DType::Bool || bytes.clone().all(is_bool)).then(|| Self {
            _array: array.clone().unbind(),
            dtype,
            shape: IxDyn(array.shape()),
            bytes,
            is_mutable,
        })
    }

    pub fn claim(&self) -> Claim {
        Claim { bytes: self.bytes.clone(), is_exclusive: self.is_mutable }
    }

    /// A view of the elements.
    ///
    /// # Safety
    ///
    /// [`claim`](Self::claim) must be held while the view lives, and this may be called only once
    /// for each holding. Python code can still write to the array from another thread, as it can
    /// during any NumPy function that releases the GIL.
    pub unsafe fn input(&self) -> Input<'_> {
        with_element!(self.dtype, T => {
            // An empty array's address may be anything.
            let start: *mut T = match self.bytes.is_empty() {
                true => NonNull::dangling().as_ptr(),
                false => ptr::with_exposed_provenance_mut(self.bytes.start),
            };
            // SAFETY: `of` checked the dtype, layout, alignment and writability, `_array` keeps
            // the memory alive, and the caller's claim excludes conflicting views.
            unsafe {
                match self.is_mutable {
                    true => Input::Mutable(ArrayViewMutD::from_shape_ptr(self.shape.clone(), start).into()),
                    false => Input::View(ArrayViewD::from_shape_ptr(self.shape.clone(), start).into()),
                }
            }
        }, _ => unreachable!("`of` admits only element types"))
    }
}

/// Keeps a tensor alive for the array that shows it.
#[pyclass(frozen)]
struct Owner(#[expect(dead_code, reason = "it is only kept")] Tensor);

/// An array over a tensor of numbers. It is read-only if a kernel keeps the elements too.
pub(super) fn lend_array(py: Python<'_>, mut tensor: Tensor) -> PyResult<Bound<'_, PyAny>> {
    let (dtype, is_writable) = (tensor.dtype(), !tensor.is_shared());
    let (start, mut shape, mut strides) = with_element!(dtype, T => {
        let mut array = tensor.into_array::<T>().expect("the dtype matches");
        let start = if is_writable { array.as_mut_ptr() } else { array.as_ptr().cast_mut() };
        let strides: Dims = array.strides().iter().map(|step| step * size_of::<T>() as isize).collect();
        let shape: Dims = array.shape().iter().map(|&size| size as npy_intp).collect();
        tensor = array.into();
        (start.cast(), shape, strides)
    }, _ => return Err(PyTypeError::new_err("strings are not an array of numbers")));
    let (descr, owner) = (descr_of(py, dtype)?.clone(), Bound::new(py, Owner(tensor))?);
    // SAFETY: the pointer, shape and strides describe the tensor, whose elements are on the heap
    // and stay there while `owner`, the array's base, lives. Rust never touches them again unless
    // they are shared, and then nobody can write to them. Both calls take over a reference.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            descr.into_dtype_ptr(),
            shape.len() as i32,
            shape.as_mut_ptr(),
            strides.as_mut_ptr(),
            start,
            if is_writable { NPY_ARRAY_WRITEABLE } else { 0 },
            ptr::null_mut(),
        );
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        match PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_ptr().cast(), owner.into_ptr()) {
            0 => Ok(array),
            _ => Err(PyErr::fetch(py)),
        }
    }
}

type Dims = smallvec::SmallVec<[npy_intp; 4]>;
