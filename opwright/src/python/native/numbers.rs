//! Python's numbers as tensors of rank 0, in the common cases. NumPy converts the others.

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use crate::DType;
use crate::call::RawTensor;

#[derive(Clone, Copy)]
pub(super) enum Number {
    Int(i64),
    Float(f64),
}

pub(super) enum Scalar {
    Int32(i32),
    Int64(i64),
    Float(f32),
    Double(f64),
}

impl Number {
    pub fn of(object: &Bound<'_, PyAny>) -> Option<Self> {
        match object.cast::<PyFloat>() {
            Ok(float) => Some(Self::Float(float.value())),
            Err(_) => object.cast_exact::<PyInt>().ok()?.extract().ok().map(Self::Int),
        }
    }

    /// The one that NumPy would choose.
    pub fn dtype(self) -> DType {
        if let Self::Int(_) = self { DType::Int64 } else { DType::Double }
    }

    /// `None` if it does not fit, or `dtype` is a rare one. Floats are rounded.
    pub fn to(self, dtype: DType) -> Option<Scalar> {
        Some(match (self, dtype) {
            (Self::Int(int), DType::Int32) => Scalar::Int32(int.try_into().ok()?),
            (Self::Int(int), DType::Int64) => Scalar::Int64(int),
            (Self::Int(int), DType::Float) => Scalar::Float(int as f32),
            (Self::Int(int), DType::Double) => Scalar::Double(int as f64),
            (Self::Float(x), DType::Float) if (x as f32).is_finite() => Scalar::Float(x as f32),
            (Self::Float(x), DType::Double) => Scalar::Double(x),
            _ => return None,
        })
    }
}

impl Scalar {
    pub fn raw(&self) -> RawTensor<'_> {
        match self {
            Self::Int32(it) => RawTensor::scalar(it),
            Self::Int64(it) => RawTensor::scalar(it),
            Self::Float(it) => RawTensor::scalar(it),
            Self::Double(it) => RawTensor::scalar(it),
        }
    }
}
