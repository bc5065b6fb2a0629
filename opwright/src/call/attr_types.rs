//! The Rust types that attrs are set from and read as.

use std::path::{Path, PathBuf};

use bstr::{BStr, BString};
use op_model::{AttrValue, Message, Value};

use crate::{DType, Result, Shape, Tensor};

/// A value that can set an attr whose Rust type is `T`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot set an attr of type `{T}`")]
pub trait IntoAttr<T> {
    /// The value, without its Rust type.
    fn into_attr(self) -> AttrValue;
}

/// A type that an attr can be read as.
pub trait FromAttr<'a>: Sized {
    /// The value, if the attr has this type.
    fn from_attr(value: &'a AttrValue) -> Option<Self>;
}

/// The enum that is generated for an attr such as `mode: {'sum', 'mean'}`.
pub trait StringSet: Copy + PartialEq + 'static {
    /// Each variant, with its string.
    const MEMBERS: &'static [(Self, &'static [u8])];

    /// This variant's string.
    fn as_bstr(self) -> &'static BStr {
        let member = Self::MEMBERS.iter().find(|(variant, _)| *variant == self);
        BStr::new(member.expect("every variant is a member").1)
    }
}

/// The value of a `func` attr: the name of a TensorFlow function, and attrs for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Func(pub Message);

impl Func {
    /// The function called `name`, with no attrs.
    pub fn new(name: &str) -> Self {
        let mut message = Message::default();
        message.push("name", name);
        Self(message)
    }

    /// The function's name.
    pub fn name(&self) -> String {
        self.0.text("name")
    }
}

macro_rules! plain {
    ($($ty:ty => $variant:ident),*) => {$(
        impl IntoAttr<$ty> for $ty {
            fn into_attr(self) -> AttrValue {
                AttrValue::$variant(self)
            }
        }

        impl FromAttr<'_> for $ty {
            fn from_attr(value: &AttrValue) -> Option<Self> {
                if let AttrValue::$variant(value) = value { Some(*value) } else { None }
            }
        }
    )*};
}
plain!(i64 => Int, f32 => Float, f64 => Double, bool => Bool, DType => Type);

macro_rules! strings {
    ($as_bytes:expr; $($ty:ty),*) => {$(
        impl IntoAttr<BString> for $ty {
            fn into_attr(self) -> AttrValue {
                AttrValue::String($as_bytes(&self).to_vec().into())
            }
        }
    )*};
}
strings!(AsRef::<[u8]>::as_ref; &str, &&str, String, &String, &[u8], Vec<u8>, &BStr, BString);
strings!(path_bytes; &Path, PathBuf, &PathBuf);

fn path_bytes(path: &impl AsRef<Path>) -> &[u8] {
    path.as_ref().as_os_str().as_encoded_bytes()
}

impl<E: StringSet> IntoAttr<E> for E {
    fn into_attr(self) -> AttrValue {
        self.as_bstr().into_attr()
    }
}

impl<E: StringSet> IntoAttr<E> for &str {
    fn into_attr(self) -> AttrValue {
        self.as_bytes().into_attr()
    }
}

impl<S: Into<Shape>> IntoAttr<Shape> for S {
    fn into_attr(self) -> AttrValue {
        AttrValue::Message(Message::from_shape(&self.into()))
    }
}

impl<T: Into<Tensor>> IntoAttr<Tensor> for T {
    fn into_attr(self) -> AttrValue {
        AttrValue::Message(self.into().raw().to_proto())
    }
}

impl IntoAttr<Func> for Func {
    fn into_attr(self) -> AttrValue {
        AttrValue::Message(self.0)
    }
}

impl IntoAttr<Func> for &str {
    fn into_attr(self) -> AttrValue {
        Func::new(self).into_attr()
    }
}

impl<'a> FromAttr<'a> for &'a BStr {
    fn from_attr(value: &'a AttrValue) -> Option<Self> {
        value.as_bytes().map(BStr::new)
    }
}

impl<E: StringSet> FromAttr<'_> for E {
    fn from_attr(value: &AttrValue) -> Option<Self> {
        let member = Self::MEMBERS.iter().find(|(_, bytes)| Some(*bytes) == value.as_bytes());
        member.map(|(variant, _)| *variant)
    }
}

impl FromAttr<'_> for Shape {
    fn from_attr(value: &AttrValue) -> Option<Self> {
        value.as_message().map(Message::to_shape)
    }
}

/// A `Result`, since TensorFlow lets a spec's default be a tensor that makes no sense.
impl FromAttr<'_> for Result<Tensor> {
    fn from_attr(value: &AttrValue) -> Option<Self> {
        value.as_message().map(Tensor::from_proto)
    }
}

impl FromAttr<'_> for Func {
    fn from_attr(value: &AttrValue) -> Option<Self> {
        value.as_message().cloned().map(Self)
    }
}

impl<'a> FromAttr<'a> for &'a [i64] {
    fn from_attr(value: &'a AttrValue) -> Option<Self> {
        if let AttrValue::Ints(ints) = value { Some(ints) } else { None }
    }
}

impl<'a> FromAttr<'a> for &'a [f32] {
    fn from_attr(value: &'a AttrValue) -> Option<Self> {
        if let AttrValue::Floats(floats) = value { Some(floats) } else { None }
    }
}

impl<'a> FromAttr<'a> for &'a [f64] {
    fn from_attr(value: &'a AttrValue) -> Option<Self> {
        if let AttrValue::Doubles(doubles) = value { Some(doubles) } else { None }
    }
}

impl<'a, T: FromAttr<'a>> FromAttr<'a> for Vec<T> {
    fn from_attr(value: &'a AttrValue) -> Option<Self> {
        let AttrValue::List(values) = value else { return None };
        values.iter().map(T::from_attr).collect()
    }
}

/// A `const { ... }` value in `op!`. Inherent methods pick the conversion by type, which traits
/// cannot do in `const` code.
#[derive(Debug)]
pub struct Constant<'a, T>(pub &'a T);

macro_rules! constants {
    ($([$($generics:tt)*] $ty:ty: $name:ident => $value:expr;)*) => {$(
        impl<$($generics)*> Constant<'_, $ty> {
            #[doc(hidden)]
            pub const fn value(self) -> Value<'static> {
                let $name = self.0;
                $value
            }
        }
    )*};
}
constants! {
    [] i64: int => Value::Int(*int);
    [] f64: double => Value::Double(*double);
    [] bool: flag => Value::Bool(*flag);
    [] DType: dtype => Value::Type(*dtype);
    [] &'static str: text => Value::String(text.as_bytes());
    [T] &[T]: list => Value::List(list.len());
    [T, const N: usize] [T; N]: list => Value::List(list.len());
}

/// This takes `self` by reference, so that a number of no stated type finds only the `f64` method.
impl Constant<'_, f32> {
    #[doc(hidden)]
    pub const fn value(&self) -> Value<'static> {
        Value::Float(*self.0)
    }
}
