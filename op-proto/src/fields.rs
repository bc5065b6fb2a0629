//! Between a typed message and the model's [`Message`], in which attr values are kept and printed.

use op_model::{AttrValue, DType, Field, FieldValue, List, Message};

use crate::schema::Type;

/// A message of the [schema](crate::schema).
pub trait Typed: prost::Message + Default {
    /// Its name in the schema.
    const NAME: &str;

    /// The fields that are set. A dtype that we do not know stays a number.
    fn to_message(&self) -> Message;

    /// The other way. Fields that do not follow the schema are left out.
    fn from_message(message: &Message) -> Self;
}

/// What one field holds, or holds many of.
pub(crate) trait Item: Sized {
    fn write(&self, ty: Type) -> FieldValue;
    fn read(value: &FieldValue) -> Option<Self>;
}

macro_rules! items {
    ($($ty:ty: |$item:ident, $field_type:pat_param| $write:expr, $($pattern:pat => $read:expr),+;)*) => {$(
        impl Item for $ty {
            fn write(&self, $field_type: Type) -> FieldValue {
                let $item = self;
                $write
            }

            fn read(value: &FieldValue) -> Option<Self> {
                match value {
                    $($pattern => Some($read),)+
                    _ => None,
                }
            }
        }
    )*};
}
items! {
    i32: |it, ty| match DType::from_number((*it).into()).filter(|_| ty == Type::Dtype) {
        Some(dtype) => AttrValue::Type(dtype).into(),
        None => FieldValue::Int((*it).into()),
    }, &FieldValue::Int(it) => it as _, &FieldValue::Value(AttrValue::Type(it)) => it as _;
    i64: |it, _| FieldValue::Int((*it).into()), &FieldValue::Int(it) => it as _;
    u32: |it, _| FieldValue::Int((*it).into()), &FieldValue::Int(it) => it as _;
    u64: |it, _| FieldValue::Int((*it).into()), &FieldValue::Int(it) => it as _;
    f32: |it, _| AttrValue::Float(*it).into(), &FieldValue::Value(AttrValue::Float(it)) => it;
    f64: |it, _| FieldValue::Double(*it), &FieldValue::Double(it) => it;
    bool: |it, _| AttrValue::Bool(*it).into(), &FieldValue::Value(AttrValue::Bool(it)) => it;
    String: |it, _| it.as_str().into(), FieldValue::Value(AttrValue::String(it)) => String::from_utf8_lossy(it).into();
    Vec<u8>: |it, _| AttrValue::String(it.clone().into()).into(), FieldValue::Value(AttrValue::String(it)) => it.to_vec();
}

impl<T: Typed> Item for T {
    fn write(&self, _: Type) -> FieldValue {
        self.to_message().into()
    }

    fn read(value: &FieldValue) -> Option<Self> {
        let FieldValue::Value(AttrValue::Message(message)) = value else { return None };
        Some(T::from_message(message))
    }
}

pub(crate) fn join<const N: usize>(fields: [Vec<Field>; N]) -> List<Field> {
    fields.into_iter().flatten().collect()
}

/// For each way in which prost holds a field, a module that writes and reads it.
macro_rules! counts {
    ($($count:ident<T $(: $($bound:path),*)?> $ty:ty: |$field:ident| $items:expr, |$values:ident| $collect:expr;)*) => {$(
        pub(crate) mod $count {
            use super::*;

            #[allow(clippy::ptr_arg, reason = "the field has this type")]
            pub fn write<T: Item $($(+ $bound)*)?>($field: &$ty, name: &'static str, ty: Type) -> Vec<Field> {
                $items.map(|item: &T| Field { name: name.into(), value: item.write(ty) }).collect()
            }

            pub fn read<'a, T: Item $($(+ $bound)*)?>(values: impl Iterator<Item = &'a FieldValue>) -> $ty {
                let $values = values.filter_map(T::read);
                $collect
            }
        }
    )*};
}
counts! {
    single<T: Default, PartialEq> T: |it| Some(it).into_iter().filter(|it| **it != T::default()), |it| it.last().unwrap_or_default();
    optional<T> Option<T>: |it| it.iter(), |it| it.last();
    boxed<T> Option<Box<T>>: |it| it.as_deref().into_iter(), |it| it.last().map(Box::new);
    repeated<T> Vec<T>: |it| it.iter(), |it| it.collect();
}
