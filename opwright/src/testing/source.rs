//! Prints a call as Rust.

use std::fmt::{self, Display};

use bstr::ByteSlice;
use op_model::names::type_name;
use op_model::print::join;
use op_model::{AttrDef, AttrKind, AttrValue};

use super::Call;
use super::numbers::{reals, show};
use crate::{DType, Tensor};

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let def = self.op.def;
        write!(f, "opwright::testing::Call::of::<{}>()", type_name(&def.name))?;
        for (attr, value) in def.attrs.iter().zip(&self.attrs) {
            let Some(value) = value.as_ref().filter(|it| attr.default.as_ref() != Some(it)) else {
                continue;
            };
            let file =
                |it: &AttrValue| self.files.iter().find(|file| it.as_bytes() == Some(file.name()));
            let files: Vec<_> = value.elements().iter().filter_map(file).collect();
            for file in &files {
                write!(f, "\n    .file({:?}, {})", attr.name, string(&file.contents))?;
            }
            if files.is_empty() {
                write!(f, "\n    .attr({:?}, {})", attr.name, literal(attr, value))?;
            }
        }
        for (arg, group) in def.inputs.iter().zip(&self.inputs) {
            group.iter().try_for_each(|tensor| write!(f, "\n    {}", input(&arg.name, tensor)))?;
        }
        if def.is_random() && self.key != 0 {
            write!(f, "\n    .key({})", self.key)?;
        }
        Ok(())
    }
}

fn literal(attr: &AttrDef, value: &AttrValue) -> String {
    match value {
        AttrValue::String(bytes) => string(bytes),
        AttrValue::Int(int) => int.to_string(),
        AttrValue::Float(float) => real(DType::Float, (*float).into()),
        AttrValue::Double(double) => real(DType::Double, *double),
        AttrValue::Bool(flag) => flag.to_string(),
        AttrValue::Type(dtype) => format!("opwright::DType::{dtype:?}"),
        AttrValue::Message(message) => match (attr.kind, message.to_shape().dims()) {
            (AttrKind::Shape, Some([])) => "opwright::Shape::scalar()".into(),
            (AttrKind::Shape, Some(dims)) => format!("opwright::Shape::from({dims:?})"),
            (AttrKind::Shape, None) => "opwright::Shape::unknown()".into(),
            // Only an example gives these.
            _ => format!("todo!({:?})", format!("the example's {}", attr.kind.name())),
        },
        list => array(list.elements().iter().map(|it| literal(attr, it)).collect(), "0"),
    }
}

fn input(name: &str, tensor: &Tensor) -> String {
    let (dtype, sizes) = (tensor.dtype(), tensor.shape());
    if let Tensor::String(strings) = tensor {
        // The elements of an array must have one type.
        let are_text = strings.iter().all(|it| it.is_utf8());
        let each = strings.iter().map(|it| if are_text { string(it) } else { bytes(it) });
        return format!(
            ".strings({name:?}, &{sizes:?}, {})",
            array(period(each.collect()), "\"\"")
        );
    }
    let values = period(reals(tensor).into_iter().map(f64::to_bits).collect());
    let values: Vec<_> = values.into_iter().map(f64::from_bits).collect();
    let are_ints =
        !dtype.is_float() && !dtype.is_complex() && values.iter().all(|it| it.abs() < 2e9);
    let each = values.iter().map(|&it| if are_ints { it.to_string() } else { real(dtype, it) });
    format!(
        ".input({name:?}, opwright::DType::{dtype:?}, &{sizes:?}, {})",
        array(each.collect(), "0")
    )
}

/// The shortest start of a long list that gives all of it when it is repeated.
fn period<T: PartialEq>(mut items: Vec<T>) -> Vec<T> {
    let repeats = |len: &usize| items.len() > 8 && items[*len..] == items[..items.len() - len];
    let len = (1..=items.len().min(2048) / 2).find(repeats);
    items.truncate(len.unwrap_or(usize::MAX));
    items
}

/// An empty array needs an `example` to have a type.
fn array(items: Vec<String>, example: &str) -> String {
    if items.is_empty() { format!("[{example}; 0]") } else { format!("[{}]", join(items)) }
}

/// The fewest digits that give the same value of the dtype.
fn real(dtype: DType, value: f64) -> String {
    match () {
        () if value.is_nan() => "f64::NAN".into(),
        () if value.is_infinite() => format!("{}f64::INFINITY", if value < 0.0 { "-" } else { "" }),
        () => show(if dtype.is_integer() { DType::Double } else { dtype }, value),
    }
}

fn string(text: &[u8]) -> String {
    text.to_str().map_or_else(|_| bytes(text), |text| format!("{text:?}"))
}

fn bytes(text: &[u8]) -> String {
    format!("opwright::bstr::BStr::new(b\"{}\")", text.escape_ascii())
}
