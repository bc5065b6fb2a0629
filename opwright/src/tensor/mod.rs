//! Tensors whose dtype is known only at run time.

pub(crate) mod proto;

mod buffer;
mod element;
mod group;
mod halves;
mod input;
mod raw;
mod sizes;
mod strings;

use ndarray::{
    ArcArray, Array, ArrayBase, ArrayRef, ArrayView, ArrayViewD, ArrayViewMut, ArrayViewMutD,
    Dimension, IxDyn, ViewRepr,
};

pub(crate) use self::buffer::Buffer;
pub use self::element::{Element, Float, Integer, Number, OneOf, Real};
pub use self::group::Group;
pub use self::input::Input;
pub(crate) use self::raw::NOWHERE;
pub use self::raw::{Device, RawTensor};
pub use self::sizes::count;
#[cfg(feature = "hosts")]
pub(crate) use self::sizes::is_row_major;
pub(crate) use self::sizes::{DynShape, layout, no_memory, same_sizes};
pub use self::strings::Strings;
use crate::{DType, Result, for_elements, process};

macro_rules! tensors {
    (@describe $ty:ty [$($variant:ident)*] $($strings:ident)?) => {
        impl $ty {
            /// Its dtype.
            pub fn dtype(&self) -> DType {
                match self {
                    $(Self::$variant(_) => DType::$variant,)*
                    $(Self::$strings(_) => DType::String,)?
                }
            }

            /// Its sizes.
            pub fn shape(&self) -> &[usize] {
                match self {
                    $(Self::$variant(array) => array.shape(),)*
                    $(Self::$strings(strings) => strings.shape(),)?
                }
            }

            /// Lends it to a call, for reading.
            pub fn raw(&self) -> RawTensor<'_> {
                match self {
                    $(Self::$variant(array) => (&**array).into(),)*
                    $(Self::$strings(strings) => <&Strings>::into(strings),)?
                }
            }
        }
    };
    (() $($variant:ident: $element:ty,)*) => {
        /// An owned tensor of any dtype. Clones share their elements until one is written to.
        #[derive(Clone, Debug, PartialEq)]
        #[expect(missing_docs, reason = "each variant is named after its dtype")]
        pub enum Tensor {
            $($variant(ArcArray<$element, IxDyn>),)*
            String(Strings),
        }

        /// A borrowed tensor of any dtype.
        #[derive(Clone, Debug, PartialEq)]
        #[expect(missing_docs, reason = "each variant is named after its dtype")]
        pub enum TensorView<'a> {
            // `ArrayViewD` spelled out, since the alias would make the lifetime invariant.
            $($variant(ArrayBase<ViewRepr<&'a $element>, IxDyn, $element>),)*
            String(&'a Strings),
        }

        /// A mutably borrowed tensor of any dtype but `string`.
        #[derive(Debug, PartialEq)]
        #[expect(missing_docs, reason = "each variant is named after its dtype")]
        pub enum TensorViewMut<'a> {
            $($variant(ArrayBase<ViewRepr<&'a mut $element>, IxDyn, $element>),)*
        }

        tensors!(@describe Tensor [$($variant)*] String);
        tensors!(@describe TensorView<'_> [$($variant)*] String);
        tensors!(@describe TensorViewMut<'_> [$($variant)*]);

        impl Tensor {
            /// Borrows it.
            #[inline]
            pub fn view(&self) -> TensorView<'_> {
                match self {
                    $(Self::$variant(array) => TensorView::$variant(array.view()),)*
                    Self::String(strings) => TensorView::String(strings),
                }
            }

            /// Borrows it for writing, unless it holds strings.
            #[inline]
            pub fn view_mut(&mut self) -> Option<TensorViewMut<'_>> {
                match self {
                    $(Self::$variant(array) => Some(TensorViewMut::$variant(array.view_mut())),)*
                    Self::String(_) => None,
                }
            }

            /// Turns an axis of numbers round, without moving any.
            pub(crate) fn invert_axis(&mut self, axis: usize) {
                match self {
                    $(Self::$variant(array) => array.invert_axis(ndarray::Axis(axis)),)*
                    Self::String(_) => {}
                }
            }

            /// Whether another tensor has the same elements, such as one that a kernel keeps.
            pub fn is_shared(&self) -> bool {
                match self {
                    $(Self::$variant(array) => !array.is_unique(),)*
                    Self::String(strings) => strings.is_shared(),
                }
            }
        }

        impl TensorView<'_> {
            /// Borrows it again, for a shorter time.
            #[inline]
            pub fn view(&self) -> TensorView<'_> {
                match self {
                    $(Self::$variant(view) => TensorView::$variant(view.view()),)*
                    Self::String(strings) => TensorView::String(strings),
                }
            }

            /// Copies it, into standard layout.
            pub fn to_tensor(&self) -> Result<Tensor> {
                self.raw().to_tensor()
            }
        }

        impl TensorViewMut<'_> {
            /// Lends it to a call, for updating.
            pub fn raw_mut(&mut self) -> RawTensor<'_> {
                match self { $(Self::$variant(view) => (&mut **view).into(),)* }
            }

            /// Borrows it for reading.
            #[inline]
            pub fn view(&self) -> TensorView<'_> {
                match self { $(Self::$variant(view) => TensorView::$variant(view.view()),)* }
            }

            /// Borrows it again, for a shorter time.
            #[inline]
            pub fn view_mut(&mut self) -> TensorViewMut<'_> {
                match self { $(Self::$variant(view) => TensorViewMut::$variant(view.view_mut()),)* }
            }
        }
    };
}
for_elements!(tensors());

impl Tensor {
    /// A tensor of zeros, or an error if memory cannot hold it or `dtype` has no Rust type.
    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Self> {
        Buffer::zeroed(dtype, shape).map(Buffer::into_tensor)
    }

    /// The tensor in standard layout, with numbers that no other has. It is copied only if need be.
    pub fn into_unshared(self) -> Result<Self> {
        if !self.is_shared() && self.raw().is_ready(false) {
            Ok(self)
        } else {
            self.raw().to_tensor()
        }
    }

    /// A tensor of rank 0.
    pub fn scalar<T: Element>(value: T) -> Self {
        ndarray::arr0(value).into()
    }

    /// Its array, if its elements are `T`.
    pub fn into_array<T: Element>(self) -> Option<ArcArray<T, IxDyn>> {
        T::restore(self)
    }
}

impl<'a> TensorView<'a> {
    /// Its array, if its elements are `T`.
    pub fn into_array<T: Element>(self) -> Option<ArrayViewD<'a, T>> {
        T::restore_view(self)
    }
}

impl<'a> TensorViewMut<'a> {
    /// Its array, if its elements are `T`.
    pub fn into_array<T: Element>(self) -> Option<ArrayViewMutD<'a, T>> {
        T::restore_view_mut(self)
    }
}

impl<T: Element, D: Dimension> From<ArcArray<T, D>> for Tensor {
    fn from(array: ArcArray<T, D>) -> Self {
        T::erase(array.into_dyn())
    }
}

impl<T: Element, D: Dimension> From<Array<T, D>> for Tensor {
    fn from(array: Array<T, D>) -> Self {
        array.into_shared().into()
    }
}

impl From<Strings> for Tensor {
    fn from(strings: Strings) -> Self {
        Self::String(strings)
    }
}

impl<'a, T: Element, D: Dimension> From<ArrayView<'a, T, D>> for TensorView<'a> {
    fn from(view: ArrayView<'a, T, D>) -> Self {
        T::erase_view(view.into_dyn())
    }
}

impl<'a> From<&'a Strings> for TensorView<'a> {
    fn from(strings: &'a Strings) -> Self {
        Self::String(strings)
    }
}

impl<'a, T: Element, D: Dimension> From<ArrayViewMut<'a, T, D>> for TensorViewMut<'a> {
    fn from(view: ArrayViewMut<'a, T, D>) -> Self {
        T::erase_view_mut(view.into_dyn())
    }
}

/// An array of zeros. Where `Array::zeros` would abort for lack of memory, this gives an error.
///
/// Use it for any size that comes from an attr or a file.
pub fn try_zeros<T: bytemuck::Zeroable, D: Dimension>(shape: D) -> Result<Array<T, D>> {
    let too_large = || no_memory(shape.slice());
    let len = shape.size_checked().ok_or_else(too_large)?;
    let mut elements = bytemuck::try_zeroed_vec(len).map_err(|()| too_large())?;
    process::prefer_huge_pages(elements.as_mut_slice());
    Array::from_shape_vec(shape.clone(), elements).map_err(|_| too_large())
}

/// The elements of an array as one slice, row after row.
///
/// # Panics
///
/// If the array is not in standard layout. Every view that a kernel is given is.
pub trait Flat<T> {
    /// The elements.
    fn flat(&self) -> &[T];
    /// The elements, for writing.
    fn flat_mut(&mut self) -> &mut [T];
}

impl<T, D: Dimension> Flat<T> for ArrayRef<T, D> {
    fn flat(&self) -> &[T] {
        self.as_slice().expect("the array is in standard layout")
    }

    fn flat_mut(&mut self) -> &mut [T] {
        self.as_slice_mut().expect("the array is in standard layout")
    }
}
