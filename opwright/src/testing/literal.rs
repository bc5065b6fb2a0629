//! Attrs as a test writes them.

use op_model::{AttrDef, AttrKind, AttrValue};

use crate::{DType, Func, IntoAttr, Shape, Tensor};

/// A value for [`Call::attr`](super::Call::attr): a number, a bool, a string, a [`DType`], a [`Shape`],
/// a [`Tensor`] or a [`Func`], or an array or a `Vec` of those.
pub trait Literal {
    #[doc(hidden)]
    fn value(self, kind: AttrKind) -> AttrValue;
}

macro_rules! literals {
    ($($ty:ty => $attr:ty),*) => {$(
        impl Literal for $ty {
            fn value(self, _: AttrKind) -> AttrValue {
                IntoAttr::<$attr>::into_attr(self)
            }
        }
    )*};
}
literals!(i64 => i64, bool => bool, DType => DType, Shape => Shape, Tensor => Tensor, Func => Func);
literals!(&str => bstr::BString, String => bstr::BString, &bstr::BStr => bstr::BString);

impl Literal for f64 {
    fn value(self, kind: AttrKind) -> AttrValue {
        if kind == AttrKind::Float {
            AttrValue::Float(self as f32)
        } else {
            AttrValue::Double(self)
        }
    }
}

impl Literal for AttrValue {
    fn value(self, _: AttrKind) -> AttrValue {
        self
    }
}

impl<T: Literal> Literal for Vec<T> {
    fn value(self, kind: AttrKind) -> AttrValue {
        let elements: Vec<_> = self.into_iter().map(|it| it.value(kind)).collect();
        let packed = AttrValue::list(kind, elements.iter().cloned());
        // Packing drops elements of another type, which must be seen to be refused.
        if packed.elements() == elements { packed } else { AttrValue::List(elements.into()) }
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn value(self, kind: AttrKind) -> AttrValue {
        Vec::from(self).value(kind)
    }
}

/// A string for an attr, after any that the attr has so far if it is a list.
pub(super) fn with_string(attr: &AttrDef, so_far: Option<&AttrValue>, string: &[u8]) -> AttrValue {
    let string = AttrValue::String(string.to_vec().into());
    match attr.is_list {
        true => {
            AttrValue::list(attr.kind, so_far.iter().flat_map(|it| it.elements()).chain([string]))
        }
        false => string,
    }
}
