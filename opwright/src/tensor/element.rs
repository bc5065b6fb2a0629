//! The Rust types that tensors hold, and the arithmetic that generic kernels can use on them.

use std::fmt::{Debug, Display};
use std::iter::Sum;

use ndarray::{ArcArray, ArrayViewD, ArrayViewMutD, IxDyn};
use num_traits::{FromPrimitive, NumAssign, NumCast, PrimInt};

use super::halves;
use crate::{DType, Tensor, TensorView, TensorViewMut, vectorized};

/// Calls `$then!` with `($arguments)` and each element type, after its [`DType`] variant.
#[doc(hidden)]
#[macro_export]
macro_rules! for_elements {
    ($($then:ident)::+ ($($arguments:tt)*)) => {
        $($then)::+! {
            ($($arguments)*)
            Bool: bool,
            Int8: i8, Int16: i16, Int32: i32, Int64: i64,
            UInt8: u8, UInt16: u16, UInt32: u32, UInt64: u64,
            Half: $crate::half::f16, BFloat16: $crate::half::bf16, Float: f32, Double: f64,
            Complex64: $crate::num_complex::Complex32, Complex128: $crate::num_complex::Complex64,
        }
    };
}

/// Evaluates an expression with `T` standing for the element type of a [`DType`].
///
/// The last arm is for strings and for dtypes without a Rust type.
///
/// ```
/// # use opwright::{DType, with_element};
/// let size = |dtype| with_element!(dtype, T => Some(size_of::<T>()), _ => None);
/// assert_eq!(size(DType::Half), Some(2));
/// assert_eq!(size(DType::String), None);
/// ```
#[macro_export]
macro_rules! with_element {
    (($dtype:expr, $alias:ident, $body:expr, $other:expr) $($variant:ident: $element:ty,)*) => {
        match $dtype {
            $($crate::DType::$variant => {
                type $alias = $element;
                $body
            })*
            _ => $other,
        }
    };
    ($dtype:expr, $alias:ident => $body:expr, _ => $other:expr $(,)?) => {{
        use $crate::with_element as each;
        $crate::for_elements!(each($dtype, $alias, $body, $other))
    }};
}

/// A type that an array tensor can hold: a number or `bool`.
pub trait Element:
    Copy + Debug + Default + PartialEq + Send + Sync + bytemuck::Zeroable + 'static
{
    /// Its dtype.
    const DTYPE: DType;

    /// The type in which to sum it, `acc(T)` in a spec: `f32` for the 16-bit floats, and otherwise
    /// itself.
    type Acc: Element;

    /// The same value as that type. A loop of these vectorises, where one of `to_f32` does not.
    fn to_acc(self) -> Self::Acc;

    /// The value nearest to a sum.
    fn from_acc(sum: Self::Acc) -> Self;

    /// [`to_acc`](Self::to_acc) of each of some elements, by the processor's own instructions if it
    /// has any. The slices must have one length.
    fn widen(elements: &[Self], wide: &mut [Self::Acc]) {
        vectorized!(convert(elements, wide, Self::to_acc));
    }

    /// The same for [`from_acc`](Self::from_acc).
    fn narrow(wide: &[Self::Acc], elements: &mut [Self]) {
        vectorized!(convert(wide, elements, Self::from_acc));
    }

    #[doc(hidden)]
    fn erase(array: ArcArray<Self, IxDyn>) -> Tensor;
    #[doc(hidden)]
    fn erase_view(view: ArrayViewD<'_, Self>) -> TensorView<'_>;
    #[doc(hidden)]
    fn erase_view_mut(view: ArrayViewMutD<'_, Self>) -> TensorViewMut<'_>;
    #[doc(hidden)]
    fn restore(tensor: Tensor) -> Option<ArcArray<Self, IxDyn>>;
    #[doc(hidden)]
    fn restore_view(view: TensorView<'_>) -> Option<ArrayViewD<'_, Self>>;
    #[doc(hidden)]
    fn restore_view_mut(view: TensorViewMut<'_>) -> Option<ArrayViewMutD<'_, Self>>;
}

#[inline(always)]
fn convert<A: Copy, B>(from: &[A], to: &mut [B], function: impl Fn(A) -> B) {
    assert_eq!(from.len(), to.len(), "the slices of a conversion differ in length");
    for (to, &from) in to.iter_mut().zip(from) {
        *to = function(from);
    }
}

macro_rules! impl_acc {
    (Half) => {
        impl_acc!(f32, halves::widen_f16, halves::narrow_f16);

        fn widen(elements: &[Self], wide: &mut [f32]) {
            let done = halves::widen_blocks(elements, wide);
            convert(&elements[done..], &mut wide[done..], Self::to_acc);
        }
        fn narrow(wide: &[f32], elements: &mut [Self]) {
            let done = halves::narrow_blocks(wide, elements);
            convert(&wide[done..], &mut elements[done..], Self::from_acc);
        }
    };
    (BFloat16) => {
        impl_acc!(f32, halves::widen_bf16, halves::narrow_bf16);
    };
    ($other:ident) => {
        impl_acc!(Self, std::convert::identity, std::convert::identity);
    };
    ($acc:ty, $widen:path, $narrow:path) => {
        type Acc = $acc;

        #[inline(always)]
        fn to_acc(self) -> $acc {
            $widen(self)
        }
        #[inline(always)]
        fn from_acc(sum: $acc) -> Self {
            $narrow(sum)
        }
    };
}

macro_rules! impl_element {
    (() $($variant:ident: $element:ty,)*) => {$(
        impl Element for $element {
            const DTYPE: DType = DType::$variant;
            impl_acc!($variant);

            #[inline]
            fn erase(array: ArcArray<Self, IxDyn>) -> Tensor {
                Tensor::$variant(array)
            }
            #[inline]
            fn erase_view(view: ArrayViewD<'_, Self>) -> TensorView<'_> {
                TensorView::$variant(view)
            }
            #[inline]
            fn erase_view_mut(view: ArrayViewMutD<'_, Self>) -> TensorViewMut<'_> {
                TensorViewMut::$variant(view)
            }
            #[inline]
            fn restore(tensor: Tensor) -> Option<ArcArray<Self, IxDyn>> {
                if let Tensor::$variant(array) = tensor { Some(array) } else { None }
            }
            #[inline]
            fn restore_view(view: TensorView<'_>) -> Option<ArrayViewD<'_, Self>> {
                if let TensorView::$variant(view) = view { Some(view) } else { None }
            }
            #[inline]
            fn restore_view_mut(view: TensorViewMut<'_>) -> Option<ArrayViewMutD<'_, Self>> {
                if let TensorViewMut::$variant(view) = view { Some(view) } else { None }
            }
        }
    )*};
}
for_elements!(impl_element());

/// An element type that is in a set. The set has a flag for each, in the order of
/// [`DType::ELEMENTS`], which `for_elements!` follows.
///
/// So an op's `AllowedT` takes one impl, and not one for each of its types.
#[doc(hidden)]
pub trait OneOf<Set> {}

macro_rules! impl_one_of {
    (() $($variant:ident: $element:ty,)*) => { impl_one_of!([] $($variant: $element,)*); };
    ([$($before:ident)*]) => {};
    ([$($before:ident)*] $variant:ident: $element:ty, $($after:ident: $other:ty,)*) => {
        impl<$($before,)* $($after,)*> OneOf<($($before,)* bool, $($after,)*)> for $element {}
        impl_one_of!([$($before)* $variant] $($after: $other,)*);
    };
}
for_elements!(impl_one_of());

/// An element with `+`, `-`, `*` and `/`: any but `bool`.
pub trait Number: Element + NumAssign + FromPrimitive + Sum + Display {}
impl<T: Element + NumAssign + FromPrimitive + Sum + Display> Number for T {}

/// A number with an order: any that is not complex.
pub trait Real: Number + NumCast + PartialOrd {}
impl<T: Number + NumCast + PartialOrd> Real for T {}

/// An integer element.
pub trait Integer: Real + PrimInt {}
impl<T: Real + PrimInt> Integer for T {}

/// A floating-point element.
pub trait Float: Real + num_traits::Float {
    /// The value nearest to a `float` or a `double` attr.
    fn from_attr(value: impl Into<f64>) -> Self {
        Self::from_f64(value.into()).unwrap_or_else(Self::nan)
    }

    /// The value nearest to a count, such as a dim.
    fn from_count(count: usize) -> Self {
        Self::from_usize(count).unwrap_or_else(Self::infinity)
    }
}
impl<T: Real + num_traits::Float> Float for T {}
