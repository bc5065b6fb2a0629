//! Attrs, from Python and back.

use numpy::{PyArrayDescr, PyUntypedArray};
use op_model::{AttrDef, AttrKind, AttrValue, Message, lost_in_f32};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyList, PyString};

use super::arrays::{descr_of, dtype_of};
use super::{expected, inputs, locate, outputs, strings};
use crate::{DType, Draft, Flat, Func, IntoAttr, OpInfo, Shape, Tensor};

/// Attrs from objects, each with the position of its attr. `None` means the default.
pub(super) fn read<'py>(
    op: &'static OpInfo,
    objects: impl Iterator<Item = (usize, Bound<'py, PyAny>)>,
) -> PyResult<Draft> {
    let mut draft = op.draft();
    for (index, object) in objects {
        let attr = &op.def.attrs[index];
        // A shape without a default takes `None` for an unknown rank.
        let is_shape = attr.kind == AttrKind::Shape && !attr.is_list && attr.default.is_none();
        if !object.is_none() || is_shape {
            let blame = |error| {
                locate(object.py(), error, format_args!("op {}: attr `{}`", op.def.name, attr.name))
            };
            draft = draft.put(index, value(attr, &object).map_err(blame)?);
        }
    }
    Ok(draft)
}

pub(super) fn value(attr: &AttrDef, object: &Bound<'_, PyAny>) -> PyResult<AttrValue> {
    let packed = |dtype| {
        let tensor = inputs::tensor(object, Some(dtype))?;
        if tensor.shape().len() == 1 {
            Ok(tensor)
        } else {
            Err(PyValueError::new_err("expected a flat list"))
        }
    };
    let is_array = object.is_instance_of::<PyUntypedArray>();
    Ok(match attr.kind {
        kind if !attr.is_list => element(kind, object)?,
        AttrKind::Int if is_array => AttrValue::Ints(elements(packed(DType::Int64)?).into()),
        AttrKind::Float if is_array => {
            let floats = elements(packed(DType::Float)?);
            check_rounded(object, &floats).map(|()| AttrValue::Floats(floats.into()))?
        }
        AttrKind::Double if is_array => AttrValue::Doubles(elements(packed(DType::Double)?).into()),
        AttrKind::Double => AttrValue::Doubles(each(object, |it| it.extract())?.into()),
        AttrKind::Int => AttrValue::Ints(each(object, int)?.into()),
        AttrKind::Float => AttrValue::Floats(each(object, float)?.into()),
        kind => AttrValue::List(each(object, |item| element(kind, item))?.into()),
    })
}

/// Refuses an array of which a value has been rounded to 0.
fn check_rounded(array: &Bound<'_, PyAny>, rounded: &[f32]) -> PyResult<()> {
    let zeros = rounded.iter().filter(|&&it| it == 0.0).count();
    let count = || array.py().import("numpy")?.call_method1("count_nonzero", (array,))?.extract();
    if zeros > 0 && count().map(|kept: usize| kept + zeros > rounded.len())? {
        each(array, float)?;
    }
    Ok(())
}

fn elements<T: crate::Element>(tensor: Tensor) -> Vec<T> {
    tensor.into_array().map_or_else(Vec::new, |array| array.flat().to_vec())
}

fn each<T>(
    list: &Bound<'_, PyAny>,
    convert: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    // The items of these have no order, or are not what the caller has in mind.
    if list.is_instance_of::<pyo3::types::PyDict>() || list.is_instance_of::<pyo3::types::PySet>() {
        return Err(expected("a list", list));
    }
    let Ok(list) = list.cast_exact::<PyList>() else {
        return inputs::items(list)?.map(|item| convert(&item?)).collect();
    };
    // It may hold a whole vocabulary's weights, and a function reads them on every call.
    let mut values = Vec::with_capacity(list.len());
    for item in list {
        values.push(convert(&item)?);
    }
    Ok(values)
}

fn int(object: &Bound<'_, PyAny>) -> PyResult<i64> {
    if object.is_instance_of::<PyBool>() {
        Err(expected("an int", object))
    } else {
        object.extract()
    }
}

#[inline]
fn float(object: &Bound<'_, PyAny>) -> PyResult<f32> {
    // Most are plain and in range, and a long list of them is read on each call of a function.
    if let Ok(float) = object.cast_exact::<PyFloat>()
        && let narrow = float.value() as f32
        && (f32::MIN_POSITIVE..=f32::MAX).contains(&narrow.abs())
    {
        return Ok(narrow);
    }
    let value = object.extract()?;
    lost_in_f32(value).map_or(Ok(value as f32), |loss| Err(PyValueError::new_err(loss)))
}

fn element(kind: AttrKind, object: &Bound<'_, PyAny>) -> PyResult<AttrValue> {
    Ok(match kind {
        AttrKind::Int => AttrValue::Int(int(object)?),
        AttrKind::Float => AttrValue::Float(float(object)?),
        AttrKind::Double => AttrValue::Double(object.extract()?),
        AttrKind::Bool => {
            AttrValue::Bool(object.extract().map_err(|_| expected("a bool", object))?)
        }
        AttrKind::String => {
            let path = (!strings::is_text(object)).then(|| object.getattr_opt("__fspath__"));
            let path = path.transpose()?.flatten().map(|it| it.call0()).transpose()?;
            AttrValue::String(strings::bytes(path.as_ref().unwrap_or(object))?.into_owned().into())
        }
        AttrKind::Type => AttrValue::Type(dtype(object)?),
        AttrKind::Shape => AttrValue::Message(Message::from_shape(&shape(object)?)),
        AttrKind::Tensor => inputs::tensor(object, None)?.into_attr(),
        AttrKind::Func => Func::new(object.cast::<PyString>()?.to_str()?).into_attr(),
    })
}

/// Whatever NumPy takes for a dtype, or the spec's name for one that NumPy lacks.
pub(super) fn dtype(object: &Bound<'_, PyAny>) -> PyResult<DType> {
    let named =
        object.cast::<PyString>().ok().and_then(|name| DType::from_name(name.to_str().ok()?));
    match named {
        // NumPy means 64 bits by it, and the spec 32.
        Some(DType::Float) if object.eq("float")? => {
            Err(PyValueError::new_err("'float' is ambiguous: use 'float32' or 'float64'"))
        }
        Some(dtype) => Ok(dtype),
        None => {
            let descr = PyArrayDescr::new(object.py(), object)?;
            dtype_of(&descr)
                .ok_or_else(|| PyTypeError::new_err(format!("dtype {descr} is not supported")))
        }
    }
}

/// `None` for an unknown rank, or a sequence with `None` or -1 for each unknown size.
pub(super) fn shape(object: &Bound<'_, PyAny>) -> PyResult<Shape> {
    if object.is_none() {
        return Ok(Shape::unknown());
    }
    let dim = |item: &Bound<'_, PyAny>| match if item.is_none() { -1 } else { int(item)? } {
        size @ ..-1 => Err(PyValueError::new_err(format!("{size} is not a size"))),
        size => Ok(usize::try_from(size).ok()),
    };
    Ok(each(object, dim)?.into_iter().collect())
}

/// A value as [`read`] would take it.
pub(super) fn write<'py>(
    py: Python<'py>,
    kind: AttrKind,
    value: &AttrValue,
) -> PyResult<Bound<'py, PyAny>> {
    match value {
        AttrValue::String(bytes) => outputs::text(py, bytes),
        AttrValue::Int(int) => int.into_bound_py_any(py),
        // By way of its shortest digits, so that 0.001 comes back as 0.001.
        AttrValue::Float(float) => float.to_string().parse::<f64>()?.into_bound_py_any(py),
        AttrValue::Double(double) => double.into_bound_py_any(py),
        AttrValue::Bool(flag) => flag.into_bound_py_any(py),
        AttrValue::Type(dtype) => Ok(write_dtype(py, *dtype)),
        AttrValue::Message(message) => match kind {
            AttrKind::Shape => outputs::shape(py, &message.to_shape()),
            AttrKind::Tensor => outputs::array(py, Tensor::from_proto(message)?),
            _ => message.text("name").into_bound_py_any(py),
        },
        AttrValue::Ints(ints) => PyList::new(py, ints.iter())?.into_bound_py_any(py),
        AttrValue::Floats(floats) => PyList::new(py, floats.iter())?.into_bound_py_any(py),
        AttrValue::Doubles(doubles) => PyList::new(py, doubles.iter())?.into_bound_py_any(py),
        AttrValue::List(values) => values
            .iter()
            .map(|it| write(py, kind, it))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
    }
}

/// NumPy's dtype, or the spec's name for one that NumPy lacks.
pub(super) fn write_dtype(py: Python<'_>, dtype: DType) -> Bound<'_, PyAny> {
    descr_of(py, dtype)
        .map_or_else(|_| PyString::new(py, dtype.name()).into_any(), |it| it.clone().into_any())
}
