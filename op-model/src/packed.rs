//! An [`OpDef`] as a string of bytes, which is how generated code holds it.
//!
//! A literal costs the compiler nothing, where a table of constants took a fifth of its time. The
//! macro and the runtime are always of one version, so this is no stored format.

use std::borrow::Cow;

use crate::{
    ArgDef, ArgType, AttrDef, AttrKind, AttrValue, DType, Deprecation, DimRule, Domain, Expr,
    Field, FieldValue, Flag, Gradient, GradientAttr, GradientInput, GradientOutput, Message, OpDef,
    Operator, Requirement,
};

/// The bytes of an op.
pub fn pack(op: &OpDef) -> Vec<u8> {
    let mut bytes = Vec::new();
    op.pack(&mut bytes);
    bytes
}

/// The op that [`pack`] was given.
///
/// # Panics
///
/// If the bytes come from anywhere else.
pub fn unpack(mut bytes: &[u8]) -> OpDef {
    Pack::unpack(&mut bytes)
}

const FOREIGN: &str = "the bytes come from `pack`";

trait Pack: Sized {
    fn pack(&self, bytes: &mut Vec<u8>);
    fn unpack(bytes: &mut &[u8]) -> Self;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Pack for $ty {
            fn pack(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                let number;
                (number, *bytes) = bytes.split_first_chunk().expect(FOREIGN);
                Self::from_le_bytes(*number)
            }
        }
    )*};
}
numbers!(u8, u32, i32, i64, i128, f32, f64);

/// Types that are packed as another.
macro_rules! converted {
    ($($ty:ty as $packed:ty: $to:expr, $from:expr;)*) => {$(
        impl Pack for $ty {
            fn pack(&self, bytes: &mut Vec<u8>) {
                let convert: fn(&Self) -> $packed = $to;
                convert(self).pack(bytes);
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                let convert: fn($packed) -> Self = $from;
                convert(Pack::unpack(bytes))
            }
        }
    )*};
}
converted! {
    bool as u8: |&it| it.into(), |it| it != 0;
    usize as u32: |&it| it as u32, |it| it as usize;
    DType as u8: |&it| it as u8, |it| DType::from_number(it.into()).expect(FOREIGN);
    AttrKind as u8: |&it| it as u8, |it| AttrKind::ALL[usize::from(it)];
    Flag as u8: |&it| it as u8, |it| Flag::ALL[usize::from(it)].0;
    Operator as u8: |&it| it as u8, |it| Operator::ALL[usize::from(it)].0;
    Cow<'static, str> as Cow<'static, [u8]>:
        |it| it.as_bytes().to_vec().into(), |it| String::from_utf8(it.into()).expect(FOREIGN).into();
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.is_some().pack(bytes);
        if let Some(value) = self {
            value.pack(bytes);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        if bool::unpack(bytes) { Some(T::unpack(bytes)) } else { None }
    }
}

impl<T: Pack + Clone> Pack for Cow<'static, [T]> {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.len().pack(bytes);
        for item in &**self {
            item.pack(bytes);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let mut items = Vec::new();
        for _ in 0..usize::unpack(bytes) {
            items.push(T::unpack(bytes));
        }
        items.into()
    }
}

/// A field or a variant that is missing from these lists does not compile.
macro_rules! structs {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Pack for $ty {
            fn pack(&self, bytes: &mut Vec<u8>) {
                $(self.$field.pack(bytes);)*
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self { $($field: Pack::unpack(bytes)),* }
            }
        }
    )*};
}
structs! {
    OpDef { name, summary, description, inputs, outputs, attrs, dims, requirements, gradient, flags, deprecation }
    ArgDef { name, description, ty, count, is_ref, optional_with, is_saved, shape, domain }
    Domain { start, end, includes_end, is_sorted }
    AttrDef { name, description, kind, is_list, minimum, allowed, default }
    Requirement { text, condition }
    Gradient { op, inputs, outputs, attrs }
    Deprecation { version, explanation }
    Message { fields }
    Field { name, value }
}

macro_rules! enums {
    ($($ty:ident { $($tag:literal $variant:ident $(($($part:ident),*))?),* })*) => {$(
        impl Pack for $ty {
            fn pack(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($part),*))? => {
                        bytes.push($tag);
                        $($($part.pack(bytes);)*)?
                    })*
                }
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                match u8::unpack(bytes) {
                    $($tag => {
                        $($(let $part = Pack::unpack(bytes);)*)?
                        Self::$variant $(($($part),*))?
                    })*
                    _ => unreachable!("{FOREIGN}"),
                }
            }
        }
    )*};
}
enums! {
    ArgType { 0 Fixed(it), 1 Attr(it), 2 AttrList(it), 3 Acc(it) }
    DimRule { 0 Size(it), 1 Any, 2 Chosen(it), 3 Group(it), 4 Bounded(name, bound), 5 Broadcast(it), 6 Listed(it) }
    Expr { 0 Literal(it), 1 Attr(it), 2 Len(it), 3 Dim(it), 4 Apply(operator, operands) }
    GradientInput { 0 Input(it), 1 Output(it), 2 GradientOf(it) }
    GradientOutput { 0 Values(it), 1 Rows(it) }
    GradientAttr { 0 Attr(it), 1 Size(tensor, axis), 2 Sizes(tensor, before, after) }
    AttrValue { 0 String(it), 1 Int(it), 2 Float(it), 3 Bool(it), 4 Type(it), 5 Message(it), 6 Ints(it), 7 Floats(it), 8 List(it), 9 Double(it), 10 Doubles(it) }
    FieldValue { 0 Int(it), 1 Double(it), 2 Value(it) }
}
