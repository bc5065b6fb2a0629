//! NumPy's memory as Rust views, and Rust's memory as NumPy arrays. Neither way copies.

#![expect(unsafe_code, reason = "this module is the boundary")]

use std::ptr;

use numpy::npyffi::{
    self, NPY_ARRAY_ALIGNED, NPY_ARRAY_C_CONTIGUOUS, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API,
    npy_intp,
};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use once_cell::race::OnceBox;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use smallvec::SmallVec;

use crate::call::RawTensor;
use crate::hosts::claims::Claim;
use crate::tensor::{layout, same_sizes};
use crate::{DType, Tensor};

pub(super) type Array<'py> = Bound<'py, PyUntypedArray>;

/// Fills the caches that PyO3 and the `numpy` crate keep behind locks. A fork could catch one of
/// those held during a first call, and then the child's calls would hang.
pub(super) fn warm_up(py: Python<'_>) -> PyResult<()> {
    let array = lend_array(py, Tensor::scalar(0))?;
    Memory::of(array.cast()?, false);
    Ok(())
}

/// Our dtype for one of NumPy's, whatever its byte order.
#[inline]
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
        let descr = PyArrayDescr::new(py, dtype.numpy_name().unwrap_or(dtype.name()));
        descr
            .map(|descr| Box::new(descr.unbind()))
            .map_err(|_| PyTypeError::new_err(format!("NumPy has no dtype {dtype}")))
    })?;
    Ok(descr.bind(py))
}

/// The claim on all the addresses among which an array's elements lie.
pub(super) fn claim(array: &Array<'_>, is_exclusive: bool) -> Claim {
    let axes = array.shape().iter().copied().zip(array.strides().iter().copied());
    Claim::on_elements(data(array).addr(), array.dtype().itemsize(), axes, is_exclusive)
}

fn fields<'a>(array: &'a Array<'_>) -> &'a npyffi::PyArrayObject_fields {
    // SAFETY: the pointer is that of a live array, and the interpreter is attached.
    unsafe { &*npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr()) }
}

/// Where an array's first element lies.
pub(super) fn data(array: &Array<'_>) -> *mut u8 {
    fields(array).data.cast()
}

/// The elements of an array that Rust can use as they lie.
pub(super) struct Memory<'py> {
    array: Array<'py>,
    pub dtype: DType,
    /// A copy, since Python code may reshape the array during a call.
    sizes: SmallVec<usize, 4>,
    data: *mut u8,
    bytes: usize,
    is_mutable: bool,
}

impl<'py> Memory<'py> {
    /// `None` unless the array holds numbers or bools in C order, aligned, in this machine's byte
    /// order, and is writable if it is to be mutable.
    #[inline]
    pub fn of(array: &Array<'py>, is_mutable: bool) -> Option<Self> {
        let (descr, fields) = (array.dtype(), fields(array));
        let dtype = dtype_of(&descr).filter(|&dtype| dtype != DType::String)?;
        let is_usable = descr.is_native_byteorder() != Some(false)
            && array.is_c_contiguous()
            && array.is_aligned()
            && (!is_mutable || fields.flags & NPY_ARRAY_WRITEABLE != 0);
        is_usable.then(|| {
            let (sizes, bytes) =
                (array.shape().iter().copied().collect(), array.len() * descr.itemsize());
            Self { array: array.clone(), dtype, sizes, data: fields.data.cast(), bytes, is_mutable }
        })
    }

    pub fn array(&self) -> &Array<'py> {
        &self.array
    }

    #[inline]
    pub fn claim(&self) -> Claim {
        Claim {
            bytes: self.data.addr()..self.data.addr() + self.bytes,
            is_exclusive: self.is_mutable,
        }
    }

    /// Whether each element is a value in Rust, where NumPy takes any byte for a bool. This reads
    /// them, so their claim must be held.
    #[inline]
    pub fn is_valid(&self) -> bool {
        // SAFETY: the bytes are the array's elements.
        let is_bool = |offset| unsafe { *self.data.add(offset) <= 1 };
        self.dtype != DType::Bool || (0..self.bytes).all(is_bool)
    }

    /// The elements.
    ///
    /// # Safety
    ///
    /// They must be [valid](Self::is_valid). [`claim`](Self::claim) must be held while the result
    /// lives, and a mutable one must overlap no other. Python code can still write to the array from
    /// another thread, as it can during any NumPy function that releases the GIL.
    #[inline]
    pub unsafe fn raw(&self) -> RawTensor<'_> {
        // SAFETY: `of` checked the dtype, layout, alignment and writability, `array` keeps the
        // memory alive, and the caller has promised the rest.
        unsafe {
            match self.is_mutable {
                true => RawTensor::from_parts_mut(self.data, self.dtype, &self.sizes, None),
                false => RawTensor::from_parts(self.data, self.dtype, &self.sizes, None),
            }
        }
    }
}

/// What an array must be like to fit an input of a plan as it lies.
pub(super) struct Layout {
    /// The addresses of NumPy's array class, and of its one object for the dtype. Both live for good.
    class: usize,
    descr: usize,
    dtype: DType,
    sizes: SmallVec<usize, 4>,
    bytes: usize,
}

impl Layout {
    /// `None` for strings and bools, which must be read before they can be used.
    pub fn new(py: Python<'_>, dtype: DType, sizes: &[usize]) -> Option<Self> {
        let bytes = layout(dtype, sizes).ok().filter(|_| dtype != DType::Bool)?.size();
        let (class, descr) = (
            py.get_type::<PyUntypedArray>().as_ptr().addr(),
            descr_of(py, dtype).ok()?.as_ptr().addr(),
        );
        Some(Self { class, descr, dtype, sizes: sizes.into(), bytes })
    }

    /// The elements of an object, if it is such an array. No Python code runs here.
    #[inline]
    pub fn find(&self, object: &Bound<'_, PyAny>) -> Option<*mut u8> {
        const FLAGS: i32 = NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_ALIGNED;
        if object.get_type_ptr().addr() != self.class {
            return None;
        }
        // SAFETY: it has an array's class.
        let array: &Array<'_> = unsafe { object.cast_unchecked() };
        let fields = fields(array);
        let fits = fields.descr.addr() == self.descr
            && fields.flags & FLAGS == FLAGS
            && same_sizes(array.shape(), &self.sizes);
        fits.then_some(fields.data.cast())
    }

    #[inline]
    pub fn claim(&self, data: *mut u8) -> Claim {
        Claim { bytes: data.addr()..data.addr() + self.bytes, is_exclusive: false }
    }

    /// The elements that [`find`](Self::find) has given.
    ///
    /// # Safety
    ///
    /// Their array must live, and their claim be held, while the result does.
    #[inline]
    pub unsafe fn raw(&self, data: *mut u8) -> RawTensor<'_> {
        // SAFETY: `find` has checked the array, and the caller has promised the rest.
        unsafe { RawTensor::from_parts(data, self.dtype, &self.sizes, None) }
    }
}

/// A new array of numbers in C order, or `None` if NumPy cannot make it. Unless it `is_zeroed`, it
/// must be written before Python sees it.
#[inline]
pub(super) fn new<'py>(
    py: Python<'py>,
    dtype: DType,
    sizes: &[usize],
    is_zeroed: bool,
) -> Option<Array<'py>> {
    let descr =
        descr_of(py, dtype).ok().filter(|_| dtype != DType::String)?.clone().into_dtype_ptr();
    // NumPy only reads the sizes, and refuses one that is negative as its own type.
    let (rank, sizes) =
        (sizes.len().try_into().unwrap_or(i32::MAX), sizes.as_ptr().cast_mut().cast());
    // SAFETY: there are `rank` sizes. Both functions take over the reference to `descr`, and return
    // a new one to an array.
    unsafe {
        let array = match is_zeroed {
            true => PY_ARRAY_API.PyArray_Zeros(py, rank, sizes, descr, 0),
            false => PY_ARRAY_API.PyArray_Empty(py, rank, sizes, descr, 0),
        };
        Some(Bound::from_owned_ptr_or_err(py, array).ok()?.cast_into_unchecked())
    }
}

/// Keeps a tensor alive for the array that shows it.
#[pyclass(frozen)]
struct Owner(#[expect(dead_code, reason = "it is only kept")] Tensor);

/// An array over a tensor of numbers. It is read-only if a kernel keeps the elements too.
pub(super) fn lend_array(py: Python<'_>, tensor: Tensor) -> PyResult<Bound<'_, PyAny>> {
    let (dtype, is_writable, raw) = (tensor.dtype(), !tensor.is_shared(), tensor.raw());
    let ((start, strides), size) = (raw.parts(), layout(dtype, &[])?.size());
    let mut shape: Dims = raw.sizes().iter().map(|&size| size as npy_intp).collect();
    let mut strides: Option<Dims> =
        strides.map(|it| it.iter().map(|step| step * size as isize).collect());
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
            strides.as_mut().map_or(ptr::null_mut(), |it| it.as_mut_ptr()),
            start.cast(),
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

type Dims = SmallVec<npy_intp, 4>;
