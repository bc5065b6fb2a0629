//! The values that attrs take.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use crate::model::items;
use crate::{AttrKind, DType, List, Shape, Str, Value};

/// The value of an attr. Floats compare by their bits, with every NaN equal.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum AttrValue {
    /// A `string`, which need not be UTF-8.
    String(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::text_or_bytes"))]
        List<u8>,
    ),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::number_or_word"))] f32,
    ),
    /// A `double`.
    Double(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::number_or_word"))] f64,
    ),
    /// A `bool`.
    Bool(bool),
    /// A `type`.
    Type(DType),
    /// A `shape`, a `tensor` or a `func`, as TensorFlow's message for it.
    Message(Message),
    /// A `list(int)`, packed because it may hold a whole vocabulary's counts.
    Ints(List<i64>),
    /// A `list(float)`, packed likewise.
    Floats(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::numbers_or_words"))]
        List<f32>,
    ),
    /// A `list(double)`, packed likewise.
    Doubles(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::numbers_or_words"))]
        List<f64>,
    ),
    /// Any other list.
    List(List<AttrValue>),
}

impl AttrValue {
    /// A list of `elements`, which are all of this `kind`.
    pub fn list(kind: AttrKind, elements: impl IntoIterator<Item = Self>) -> Self {
        let elements = elements.into_iter();
        match kind {
            AttrKind::Int => Self::Ints(elements.filter_map(|value| value.as_int()).collect()),
            AttrKind::Float => {
                Self::Floats(elements.filter_map(|value| value.as_float()).collect())
            }
            AttrKind::Double => {
                Self::Doubles(elements.filter_map(|value| value.as_double()).collect())
            }
            _ => Self::List(elements.collect()),
        }
    }

    /// The elements of a list, or else the value itself.
    pub fn elements(&self) -> Vec<Self> {
        match self {
            Self::Ints(ints) => ints.iter().copied().map(Self::Int).collect(),
            Self::Floats(floats) => floats.iter().copied().map(Self::Float).collect(),
            Self::Doubles(doubles) => doubles.iter().copied().map(Self::Double).collect(),
            Self::List(values) => values.to_vec(),
            _ => vec![self.clone()],
        }
    }

    /// What an expression sees of it.
    pub const fn operand(&self) -> Value<'_> {
        match self {
            Self::String(bytes) => Value::String(items(bytes)),
            Self::Int(int) => Value::Int(*int),
            Self::Float(float) => Value::Float(*float),
            Self::Double(double) => Value::Double(*double),
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Type(dtype) => Value::Type(*dtype),
            Self::Message(_) => Value::Unknown,
            Self::Ints(_) | Self::Floats(_) | Self::Doubles(_) | Self::List(_) => {
                Value::Items(self)
            }
        }
    }

    /// The same for each of an op's attrs, of which some may not be known.
    pub fn operands(values: &[Option<Self>]) -> impl Iterator<Item = Value<'_>> {
        values.iter().map(|value| value.as_ref().map_or(Value::Unknown, Self::operand))
    }

    /// The bytes of a `string`.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::String(bytes) = self { Some(bytes) } else { None }
    }

    /// The value of an `int`.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(int) = *self { Some(int) } else { None }
    }

    /// The value of a `float`.
    pub fn as_float(&self) -> Option<f32> {
        if let Self::Float(float) = *self { Some(float) } else { None }
    }

    /// The value of a `double`.
    pub fn as_double(&self) -> Option<f64> {
        if let Self::Double(double) = *self { Some(double) } else { None }
    }

    /// The value of a `type`.
    pub fn as_dtype(&self) -> Option<DType> {
        if let Self::Type(dtype) = *self { Some(dtype) } else { None }
    }

    /// The message of a `shape`, a `tensor` or a `func`.
    pub fn as_message(&self) -> Option<&Message> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }
}

fn bits(float: f32) -> u32 {
    if float.is_nan() { f32::NAN.to_bits() } else { float.to_bits() }
}

fn wide_bits(double: &f64) -> u64 {
    if double.is_nan() { f64::NAN.to_bits() } else { double.to_bits() }
}

impl PartialEq for AttrValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => bits(*a) == bits(*b),
            (Self::Double(a), Self::Double(b)) => wide_bits(a) == wide_bits(b),
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Message(a), Self::Message(b)) => a == b,
            (Self::Ints(a), Self::Ints(b)) => a == b,
            (Self::Floats(a), Self::Floats(b)) => {
                // A fold has no early exit, so it vectorises.
                a.len() == b.len()
                    && a.iter()
                        .zip(b.iter())
                        .fold(true, |same, (a, b)| same & (bits(*a) == bits(*b)))
            }
            (Self::Doubles(a), Self::Doubles(b)) => {
                a.iter().map(wide_bits).eq(b.iter().map(wide_bits))
            }
            (Self::List(a), Self::List(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for AttrValue {}

/// Packed lists hash by their ends alone, so that looking up a long one reads it only once.
impl Hash for AttrValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self).hash(state);
        match self {
            Self::String(bytes) => bytes.hash(state),
            Self::Int(int) => int.hash(state),
            Self::Float(float) => bits(*float).hash(state),
            Self::Double(double) => wide_bits(double).hash(state),
            Self::Bool(flag) => flag.hash(state),
            Self::Type(dtype) => dtype.hash(state),
            Self::Message(message) => message.fields.iter().for_each(|field| match &field.value {
                FieldValue::Int(int) => int.hash(state),
                FieldValue::Double(_) => {}
                FieldValue::Value(value) => value.hash(state),
            }),
            Self::Ints(list) => (list.len(), list.first(), list.last()).hash(state),
            Self::Floats(list) => {
                let ends = [list.first(), list.last()].map(|end| end.copied().map(bits));
                (list.len(), ends).hash(state);
            }
            Self::Doubles(list) => {
                (list.len(), [list.first(), list.last()].map(|end| end.map(wide_bits))).hash(state);
            }
            Self::List(list) => list.hash(state),
        }
    }
}

/// A protobuf message, kept as written so that it returns to TensorFlow unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Message {
    /// The fields that are set. A repeated field stands once for each of its values.
    pub fields: List<Field>,
}

/// One value of one field.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Field {
    /// The field's name.
    pub name: Str,
    /// Its value.
    pub value: FieldValue,
}

/// The value of a field.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum FieldValue {
    /// Any integer type.
    Int(i128),
    /// A `double`. A `float` is a [`Value`](Self::Value).
    Double(
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::json::number_or_word"))] f64,
    ),
    /// A string, a `float`, a bool, a dtype or a nested message.
    Value(AttrValue),
}

impl PartialEq for FieldValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Double(a), Self::Double(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Value(a), Self::Value(b)) => a == b,
            _ => false,
        }
    }
}

impl Message {
    /// Adds a value of the field `name`.
    pub fn push(&mut self, name: &'static str, value: impl Into<FieldValue>) {
        self.fields.to_mut().push(Field { name: name.into(), value: value.into() });
    }

    /// The values of the field `name`.
    pub fn get<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a FieldValue> {
        self.fields.iter().filter(move |field| field.name == name).map(|field| &field.value)
    }

    /// The values of the field `name`, if it is not of an integer type or a `double`.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a AttrValue> {
        self.get(name).filter_map(|value| match value {
            FieldValue::Value(value) => Some(value),
            _ => None,
        })
    }

    /// The messages in the field `name`.
    pub fn messages<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.values(name).filter_map(AttrValue::as_message)
    }

    /// The integer field `name`, which is 0 when absent.
    pub fn int(&self, name: &str) -> i128 {
        if let Some(&FieldValue::Int(int)) = self.get(name).next() { int } else { 0 }
    }

    /// The bool field `name`, which is false when absent.
    pub fn flag(&self, name: &str) -> bool {
        self.values(name).any(|value| *value == AttrValue::Bool(true))
    }

    /// The string field `name`, which is empty when absent.
    pub fn text(&self, name: &str) -> String {
        self.texts(name).next().unwrap_or_default()
    }

    /// The values of the string field `name`.
    pub fn texts<'a>(&'a self, name: &'a str) -> impl Iterator<Item = String> {
        let values = self.values(name).filter_map(AttrValue::as_bytes);
        values.map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    /// Reads this as a `TensorShapeProto`.
    pub fn to_shape(&self) -> Shape {
        if self.flag("unknown_rank") {
            return Shape::unknown();
        }
        self.messages("dim").map(|dim| usize::try_from(dim.int("size")).ok()).collect()
    }

    /// Writes a shape as a `TensorShapeProto`.
    pub fn from_shape(shape: &Shape) -> Self {
        let mut message = Self::default();
        let Some(dims) = shape.dims() else {
            message.push("unknown_rank", AttrValue::Bool(true));
            return message;
        };
        for size in dims.iter().map(|dim| dim.map_or(-1, |size| size as i128)) {
            let mut dim = Self::default();
            if size != 0 {
                dim.push("size", FieldValue::Int(size));
            }
            message.push("dim", dim);
        }
        message
    }
}

impl From<AttrValue> for FieldValue {
    fn from(value: AttrValue) -> Self {
        match value {
            AttrValue::Int(int) => Self::Int(int.into()),
            AttrValue::Double(double) => Self::Double(double),
            value => Self::Value(value),
        }
    }
}

impl From<Message> for FieldValue {
    fn from(message: Message) -> Self {
        Self::Value(AttrValue::Message(message))
    }
}

impl From<&str> for FieldValue {
    fn from(text: &str) -> Self {
        Self::Value(AttrValue::String(text.as_bytes().to_vec().into()))
    }
}
