//! From Python objects to input tensors: no copy where none is needed, and no loss.

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use op_model::{ArgDef, ArgType, AttrDef, AttrValue, OpDef};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyFloat, PyInt, PyList, PyRange, PyTuple};

use super::arrays::{self, Array, Memory, descr_of, dtype_of};
use super::casts::check_cast;
use super::coerce::{as_array, check_unmasked};
use super::interpreter::acquire;
use super::numbers::{Number, Scalar};
use super::strings::{is_text, strings};
use super::{expected, locate};
use crate::call::RawTensor;
use crate::hosts::PerArg;
use crate::hosts::casts::{not_for_refs, rank};
use crate::hosts::claims::{Claim, Ticket};
use crate::{DType, Element, Group, Result, Tensor};

/// Converts the inputs of a call, one object for each in the spec, into `sources`. Before it reads
/// any, it takes the claims on them all, together with `further`.
#[inline]
pub(super) fn prepare<'py>(
    op: &OpDef,
    objects: &Bound<'py, PyTuple>,
    further: Option<Claim>,
    sources: &mut PerArg<Group<Source<'py>>>,
) -> PyResult<Ticket> {
    let py = objects.py();
    let blame = |arg: &ArgDef, error| {
        locate(py, error, format_args!("op {}: input `{}`", op.name, arg.name))
    };
    let mut claims = PerArg::new();
    for (arg, object) in op.inputs.iter().zip(objects) {
        let group = per_tensor(arg, object, |object| Source::new(object, arg));
        let group = group.map_err(|error| blame(arg, error))?;
        group.iter().filter_map(|source| source.claim(arg.is_ref)).for_each(|it| claims.push(it));
        sources.push(group);
    }
    further.into_iter().for_each(|claim| claims.push(claim));
    let held = acquire(py, claims.iter().cloned())?;
    for (position, arg) in op.inputs.iter().enumerate().take(sources.len()) {
        if !sources[position].iter().all(Source::is_settled) {
            settle(op, position, sources).map_err(|error| blame(arg, error))?;
        }
    }
    Ok(held)
}

/// Chooses the dtype of each tensor of one input, and converts it to that.
fn settle(op: &OpDef, position: usize, sources: &mut [Group<Source<'_>>]) -> PyResult<()> {
    let arg = &op.inputs[position];
    let shared = |attr| {
        let sharers = op.inputs.iter().zip(&*sources).filter(|(other, _)| other.uses(attr));
        choose_dtype(&op.attrs[attr], sharers.flat_map(|(_, group)| group.iter()))
    };
    let shared = match arg.ty {
        ArgType::Fixed(dtype) => Some(dtype),
        ArgType::Attr(attr) => shared(attr),
        ArgType::Acc(attr) => shared(attr).map(DType::acc),
        ArgType::AttrList(_) => None,
    };
    sources[position].iter_mut().try_for_each(|source| {
        let dtype = match arg.ty {
            ArgType::Fixed(_) => shared,
            // Arrays keep their dtypes, so that the spec's own check judges them.
            _ if !source.is_plain() => source.dtype(),
            ArgType::Attr(_) | ArgType::Acc(_) => shared.or(source.dtype()),
            ArgType::AttrList(attr) => choose_dtype(&op.attrs[attr], [&*source].into_iter()),
        };
        source.convert(dtype, arg.is_ref)
    })
}

/// Converts the object of an arg, or each of its items if the arg is a list. `None` leaves out
/// an optional one.
#[inline]
pub(super) fn per_tensor<'py, T>(
    arg: &ArgDef,
    object: Bound<'py, PyAny>,
    convert: impl Fn(Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Group<T>> {
    if arg.is_optional() && object.is_none() {
        return Ok(Group::Absent);
    } else if !arg.is_list() {
        return convert(object).map(Group::One);
    }
    items(&object)?.map(|item| convert(item?)).collect::<PyResult<_>>().map(Group::List)
}

/// Iterates over a list. A string can be iterated too, but is never meant as one.
pub(super) fn items<'py>(
    object: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
    object.try_iter().ok().filter(|_| !is_text(object)).ok_or_else(|| expected("a list", object))
}

/// A tensor of the object's own dtype, or of `dtype`, in which Python's floats may be rounded.
pub fn tensor(object: &Bound<'_, PyAny>, dtype: Option<DType>) -> PyResult<Tensor> {
    let array = as_array(object, false)?;
    let mut source = Source::Unsettled { array, object: object.clone(), is_plain: true };
    let held = acquire(object.py(), source.claim(false).into_iter())?;
    source.convert(dtype.or(source.dtype()), false)?;
    Ok(source.to_tensor(&held)?)
}

/// One input tensor, on its way to a call that does not hold the GIL.
pub(super) enum Source<'py> {
    /// Python's own numbers have no dtype, so `is_plain` ones take that of the spec.
    Unsettled {
        array: Array<'py>,
        object: Bound<'py, PyAny>,
        is_plain: bool,
    },
    /// One of Python's own, which is unsettled too.
    Number(Number, Bound<'py, PyAny>),
    Borrowed(Memory<'py>),
    Scalar(Scalar),
    Owned(Box<Tensor>),
}

impl<'py> Source<'py> {
    #[inline]
    fn new(object: Bound<'py, PyAny>, arg: &ArgDef) -> PyResult<Self> {
        let Ok(array) = object.cast::<PyUntypedArray>() else { return Self::of_other(object, arg) };
        check_unmasked(array)?;
        let is_due = |it: &Memory<'_>| !matches!(arg.ty, ArgType::Fixed(due) if due != it.dtype);
        Ok(match Memory::of(array, arg.is_ref).filter(is_due) {
            Some(memory) => Self::Borrowed(memory),
            None => Self::Unsettled { array: array.clone(), object, is_plain: false },
        })
    }

    fn of_other(object: Bound<'py, PyAny>, arg: &ArgDef) -> PyResult<Self> {
        if arg.is_ref && !object.hasattr("__dlpack__")? {
            return Err(expected("an array to update in place", &object));
        }
        // Numbers, such as a learning rate, and lists of ids need no detour through NumPy.
        let made = match arg.ty {
            ArgType::Fixed(DType::String) => Some(strings(&object)?.into()),
            _ if let Some(number) = Number::of(&object) => return Ok(Self::Number(number, object)),
            ArgType::Fixed(DType::Int32) => int_list::<i32>(&object),
            ArgType::Fixed(DType::Int64) => int_list::<i64>(&object),
            _ => None,
        };
        if let Some(tensor) = made {
            return Ok(Self::Owned(tensor.into()));
        }
        let is_plain = object.is_instance_of::<PyList>()
            || object.is_instance_of::<PyTuple>()
            || object.is_instance_of::<PyRange>()
            || object.is_instance_of::<PyInt>()
            || object.is_instance_of::<PyFloat>()
            || object.is_instance_of::<PyComplex>();
        Ok(Self::Unsettled { array: as_array(&object, arg.is_ref)?, object, is_plain })
    }

    fn is_plain(&self) -> bool {
        matches!(self, Self::Unsettled { is_plain: true, .. } | Self::Number(..))
    }

    /// Whether it can be used as it is. Its claim must be held.
    #[inline]
    fn is_settled(&self) -> bool {
        match self {
            Self::Unsettled { .. } | Self::Number(..) => false,
            Self::Borrowed(memory) => memory.is_valid(),
            Self::Scalar(_) | Self::Owned(_) => true,
        }
    }

    /// What a call must hold while it uses the tensor.
    #[inline]
    pub fn claim(&self, is_ref: bool) -> Option<Claim> {
        match self {
            Self::Unsettled { array, .. } => Some(arrays::claim(array, is_ref)),
            Self::Borrowed(memory) => Some(memory.claim()),
            Self::Number(..) | Self::Scalar(_) | Self::Owned(_) => None,
        }
    }

    fn dtype(&self) -> Option<DType> {
        match self {
            Self::Unsettled { array, .. } => dtype_of(&array.dtype()),
            Self::Borrowed(memory) => Some(memory.dtype),
            Self::Number(number, _) => Some(number.dtype()),
            Self::Scalar(scalar) => Some(scalar.raw().dtype()),
            Self::Owned(tensor) => Some(tensor.dtype()),
        }
    }

    /// A settled tensor.
    ///
    /// # Safety
    ///
    /// As for [`Memory::raw`], where [`prepare`] has seen to the validity.
    #[expect(unsafe_code)]
    #[inline]
    pub unsafe fn raw(&self) -> RawTensor<'_> {
        match self {
            Self::Unsettled { .. } | Self::Number(..) => {
                unreachable!("`prepare` settles each input")
            }
            // SAFETY: the caller has promised what this asks.
            Self::Borrowed(memory) => unsafe { memory.raw() },
            Self::Scalar(scalar) => scalar.raw(),
            Self::Owned(tensor) => tensor.raw(),
        }
    }

    /// A settled tensor, apart from Python's memory. `_held` must have its claim.
    pub fn to_tensor(&self, _held: &Ticket) -> Result<Tensor> {
        match self {
            Self::Owned(tensor) => Ok(Tensor::clone(tensor)),
            #[expect(unsafe_code)]
            // SAFETY: the claim is held, and the borrow ends here.
            _ => unsafe { self.raw() }.to_tensor(),
        }
    }

    fn convert(&mut self, dtype: Option<DType>, is_ref: bool) -> PyResult<()> {
        *self = match &*self {
            Self::Unsettled { array, object, .. } => {
                self.converted(array, object, dtype, is_ref)?
            }
            Self::Borrowed(it) => self.converted(it.array(), it.array(), dtype, is_ref)?,
            Self::Number(number, object) => match dtype.and_then(|dtype| number.to(dtype)) {
                Some(scalar) => Self::Scalar(scalar),
                None => self.converted(&as_array(object, false)?, object, dtype, is_ref)?,
            },
            Self::Scalar(_) | Self::Owned(_) => return Ok(()),
        };
        Ok(())
    }

    fn converted(
        &self,
        array: &Array<'py>,
        object: &Bound<'py, PyAny>,
        dtype: Option<DType>,
        is_ref: bool,
    ) -> PyResult<Self> {
        let Some(dtype) = dtype else {
            return Err(PyTypeError::new_err(format!("dtype {} is not supported", array.dtype())));
        };
        let borrow = |array| {
            Memory::of(array, is_ref)
                .filter(|it| it.dtype == dtype && it.is_valid())
                .map(Self::Borrowed)
        };
        if let Some(source) = borrow(array) {
            return Ok(source);
        }
        if is_ref {
            return Err(match self.dtype() == Some(dtype) {
                true => PyValueError::new_err(
                    "it is updated in place, so it must be writable, C-contiguous, aligned and in native byte order",
                ),
                false => not_for_refs(array.dtype(), dtype).into(),
            });
        }
        if dtype == DType::String {
            return Ok(Self::Owned(Box::new(strings(object)?.into())));
        }
        check_cast(array, dtype, self.is_plain())?;
        let py = array.py();
        let tidy = if dtype == DType::Bool {
            array.call_method1("view", ("uint8",))?
        } else {
            array.clone().into_any()
        };
        let copy = tidy.call_method1("astype", (descr_of(py, dtype)?, "C"))?;
        borrow(copy.cast()?).ok_or_else(|| expected("an array of numbers", object))
    }
}

/// A flat list of Python's own integers, if `T` holds them all.
fn int_list<T: Element + TryFrom<i64>>(object: &Bound<'_, PyAny>) -> Option<Tensor> {
    let int = |item: Bound<'_, PyAny>| {
        item.cast_exact::<PyInt>().ok()?.extract::<i64>().ok()?.try_into().ok()
    };
    let list = object.cast_exact::<PyList>().ok()?;
    let mut ints: Vec<T> = Vec::with_capacity(list.len());
    for item in list {
        ints.push(int(item)?);
    }
    Some(ndarray::Array1::from(ints).into())
}

/// The dtype that plain values take for a type attr: that of an array which shares the attr, or
/// else the attr's default, NumPy's choice or the widest allowed, whichever first holds their kind.
fn choose_dtype<'a, 'py: 'a>(
    attr: &AttrDef,
    sources: impl Iterator<Item = &'a Source<'py>>,
) -> Option<DType> {
    let mut natural = None;
    for source in sources {
        if !source.is_plain() {
            return source.dtype();
        }
        natural = natural.into_iter().chain(source.dtype()).max_by_key(|&dtype| rank(dtype));
    }
    let (natural, allowed) = (natural?, attr.allowed_dtypes());
    let default = attr.default.as_ref().and_then(AttrValue::as_dtype);
    let widest = [DType::Int64, DType::Int32, DType::Double, DType::Float, DType::Complex128];
    let mut candidates = default.into_iter().chain([natural]).chain(widest).chain(allowed.clone());
    let fits = |dtype: &DType| {
        let holds_kind = *dtype == natural || dtype.is_element() && rank(*dtype) >= rank(natural);
        holds_kind && (allowed.is_empty() || allowed.contains(dtype))
    };
    candidates.find(fits).or(Some(natural))
}
