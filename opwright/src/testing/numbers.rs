//! The numbers of a tensor of any dtype, as `f64`s.

use half::{bf16, f16};

use crate::tensor::{Buffer, layout};
use crate::{DType, Error, Flat, Result, Tensor, ensure};

/// Its elements, row after row. A complex one gives two, and a string none.
pub(super) fn reals(tensor: &Tensor) -> Vec<f64> {
    macro_rules! by_dtype {
        ($($dtype:ident)*; $($other:ident)*) => {
            match tensor {
                $(Tensor::$dtype(array) => array.flat().iter().map(|&it| it as f64).collect(),)*
                $(Tensor::$other(array) => array.flat().iter().map(|&it| it.into()).collect(),)*
                Tensor::Complex64(array) => array.flat().iter().flat_map(|it| [it.re.into(), it.im.into()]).collect(),
                Tensor::Complex128(array) => array.flat().iter().flat_map(|it| [it.re, it.im]).collect(),
                Tensor::String(_) => Vec::new(),
            }
        };
    }
    by_dtype!(Int64 UInt64; Bool Int8 Int16 Int32 UInt8 UInt16 UInt32 Half BFloat16 Float Double)
}

/// The tensor whose elements are the nearest to these, which start again until they fill it.
pub(super) fn from_reals(dtype: DType, sizes: &[usize], values: &[f64]) -> Result<Tensor> {
    macro_rules! bytes {
        ($($($dtype:ident)|+ => $convert:expr,)*) => {
            match dtype {
                $($(DType::$dtype)|+ => {
                    let elements: Vec<_> = values.iter().copied().map($convert).collect();
                    bytemuck::cast_slice::<_, u8>(&elements).to_vec()
                })*
                _ => return Err(Error::wrong_type(format!("numbers cannot be {dtype}"))),
            }
        };
    }
    let bytes = bytes! {
        Bool => |it| u8::from(it != 0.0),
        Int8 => |it| it as i8, Int16 => |it| it as i16, Int32 => |it| it as i32, Int64 => |it| it as i64,
        UInt8 => |it| it as u8, UInt16 => |it| it as u16, UInt32 => |it| it as u32, UInt64 => |it| it as u64,
        Half => f16::from_f64, BFloat16 => bf16::from_f64,
        Float | Complex64 => |it| it as f32, Double | Complex128 => |it| it,
    };
    let fill = |all: &mut [u8]| {
        let fits = bytes.len() <= all.len() && bytes.is_empty() == all.is_empty();
        ensure!(fits, "{} numbers cannot have shape {sizes:?}", values.len());
        all.chunks_mut(bytes.len().max(1)).for_each(|it| it.copy_from_slice(&bytes[..it.len()]));
        Ok(())
    };
    Buffer::from_bytes(dtype, sizes, fill).map(Buffer::into_tensor)
}

/// The same elements, lying in memory from the last to the first.
pub(super) fn backwards(tensor: &Tensor) -> Result<Tensor> {
    let (dtype, sizes) = (tensor.dtype(), tensor.shape());
    if dtype == DType::String {
        return Ok(tensor.clone());
    }
    let (bytes, width) = (tensor.raw().to_bytes()?, layout(dtype, &[])?.size());
    let reverse = |to: &mut [u8]| {
        to.chunks_mut(width).zip(bytes.rchunks(width)).for_each(|(to, it)| to.copy_from_slice(it));
        Ok(())
    };
    let mut reversed = Buffer::from_bytes(dtype, sizes, reverse)?.into_tensor();
    (0..sizes.len()).for_each(|axis| reversed.invert_axis(axis));
    Ok(reversed)
}

/// A number between 1/2 and 3/2 in size, of either sign, for each position.
pub(super) fn weight(position: usize) -> f64 {
    let word = op_model::digest::mix(position as u64);
    (0.5 + f64::from(word as u32) / f64::from(u32::MAX)) * if word >> 63 == 0 { 1.0 } else { -1.0 }
}

/// The gap between 1 and the next number, for a dtype of floats.
pub(super) fn epsilon(dtype: DType) -> Option<f64> {
    Some(match dtype {
        DType::Half => f16::EPSILON.into(),
        DType::BFloat16 => bf16::EPSILON.into(),
        DType::Float | DType::Complex64 => f32::EPSILON.into(),
        DType::Double | DType::Complex128 => f64::EPSILON,
        _ => return None,
    })
}

/// Says how a tensor differs from what is `due`, if it does. One NaN is as good as another, and
/// floats may be off by so large a share of the largest.
pub(super) fn difference(found: &Tensor, due: &Tensor, tolerance: f64) -> Option<String> {
    let dtype = due.dtype();
    if (found.dtype(), found.shape()) != (dtype, due.shape()) {
        return Some(format!(
            "is {}{:?}, not {dtype}{:?}",
            found.dtype(),
            found.shape(),
            due.shape()
        ));
    }
    if let (Tensor::String(found), Tensor::String(due)) = (found, due) {
        let at = found.iter().zip(due.iter()).position(|(a, b)| a != b)?;
        return Some(format!("has {:?} as element {at}, not {:?}", &found[at], &due[at]));
    }
    if found.raw().to_bytes() == due.raw().to_bytes() {
        return None;
    }
    let (found, due, epsilon) = (reals(found), reals(due), epsilon(dtype));
    // A sum that cancels has the rounding errors of its terms.
    let scale = due.iter().filter(|it| it.is_finite()).fold(1.0, |most, it| it.abs().max(most));
    let slack = if epsilon.is_some() { tolerance * scale } else { 0.0 };
    let differs =
        |(a, b): (&f64, &f64)| a != b && !(a.is_nan() && b.is_nan() || (a - b).abs() <= slack);
    let Some(at) = found.iter().zip(&due).position(differs) else {
        return epsilon.is_none().then(|| "differs in the last digits of a huge integer".into());
    };
    let [found, due] = [found[at], due[at]].map(|it| show(dtype, it));
    Some(format!("has {found} as element {}, not {due}", at >> u8::from(dtype.is_complex())))
}

/// An element, for a message.
pub(super) fn show(dtype: DType, value: f64) -> String {
    match epsilon(dtype) {
        Some(f64::EPSILON) => format!("{value:?}"),
        Some(_) => format!("{:?}", value as f32),
        None => value.to_string(),
    }
}
