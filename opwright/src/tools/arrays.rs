//! What a loop over rows can cut up.

#![expect(unsafe_code, reason = "an output that is not zeroed relies on the loop to cover it")]

use ndarray::{ArrayView, ArrayViewMut, Dimension};

use crate::call::unwritten::Room;
use crate::{Element, Error, Result, Unwritten, Writer, ensure};

/// What [`Rows::for_each`](super::Rows::for_each) takes.
///
/// | Given | The body gets |
/// |---|---|
/// | An input's view, or a `&[T]` | Its row, a `&[T]` |
/// | A mutable view, or a `&mut [T]` | Its row, a `&mut [T]` |
/// | An [`Unwritten`] output | A [`Writer`] of its row |
/// | A [`Wide`](super::Wide) input or output | The same, of `T::Acc` |
/// | A [`Total`](super::Total) | The sums so far, a `&mut [T::Acc]` |
/// | An `Option` of one | An `Option` |
/// | A tuple of up to eight | A tuple |
pub trait Arrays: Sized {
    /// What the body gets.
    type Row<'r>;

    #[doc(hidden)]
    type Rest: Rest;

    /// The next rows. [`Rest::advance`] must follow.
    #[doc(hidden)]
    fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_>;

    #[doc(hidden)]
    fn elements(&self) -> Result<usize>;

    /// # Safety
    ///
    /// If `run` succeeds, it must have advanced over every row that has elements. In any case, it
    /// must keep nothing of its argument.
    #[doc(hidden)]
    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()>;
}

/// How a loop divides its work.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub(super) rows: usize,
    pub(super) parts: usize,
}

impl Cut {
    #[inline]
    fn row_len(self, len: usize) -> Result<usize> {
        let (rows, row_len) = (self.rows, len.checked_div(self.rows).unwrap_or(0));
        ensure!(row_len * rows == len, "its kernel cannot cut {len} elements into {rows} rows");
        Ok(row_len)
    }
}

/// The rows that are still to come.
pub trait Rest: Send {
    /// Takes off the rows of the next part.
    fn split_off(&mut self, rows: usize) -> Self;

    /// Gets ready on the thread that will take the rows, at most so many at a time.
    #[inline(always)]
    fn prepare(&mut self, _rows: usize) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn advance(&mut self) {}
}

/// Elements in rows of one length.
pub struct Even<Elements>(pub(super) Elements, pub(super) usize);

macro_rules! slices {
    ($split_off:ident, $view:ident, $to_slice:ident $(, $mut:tt)?) => {
        impl<'a, T: Element> Arrays for &'a $($mut)? [T] {
            type Row<'r> = &'r $($mut)? [T];
            type Rest = Even<Self>;

            #[inline(always)]
            fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_> {
                rest.split_off(rows).0
            }

            #[inline]
            fn elements(&self) -> Result<usize> {
                Ok(self.len())
            }

            #[inline]
            unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
                let row_len = cut.row_len(self.len())?;
                run(Even(self, row_len))
            }
        }

        impl<'a, T: Element, D: Dimension> Arrays for $view<'a, T, D> {
            type Row<'r> = &'r $($mut)? [T];
            type Rest = Even<&'a $($mut)? [T]>;

            #[inline(always)]
            fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_> {
                rest.split_off(rows).0
            }

            #[inline]
            fn elements(&self) -> Result<usize> {
                Ok(self.len())
            }

            #[inline]
            unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
                let strided = || Error::value("its kernel loops over an array that is not in standard layout");
                // SAFETY: the caller has promised the same.
                unsafe { self.$to_slice().ok_or_else(strided)?.lend(cut, run) }
            }
        }

        impl<T: Element> Rest for Even<&$($mut)? [T]> {
            #[inline(always)]
            fn split_off(&mut self, rows: usize) -> Self {
                Self(self.0.$split_off(..rows * self.1).expect("the rows add up"), self.1)
            }
        }
    };
}
slices!(split_off, ArrayView, to_slice);
slices!(split_off_mut, ArrayViewMut, into_slice, mut);

impl<'a, T: Element> Arrays for Unwritten<'a, T> {
    type Row<'r> = Writer<'r, T>;
    type Rest = Even<Room<'a, T>>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_> {
        rest.0.writer(rows * rest.1)
    }

    #[inline]
    fn elements(&self) -> Result<usize> {
        self.element_count()
    }

    #[inline]
    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        let row_len = cut.row_len(self.elements()?)?;
        // SAFETY: the caller advances over all of the room, and keeps none of it.
        unsafe { self.allocate(|room| run(Even(room, row_len))) }
    }
}

impl<T: Element> Rest for Even<Room<'_, T>> {
    #[inline(always)]
    fn split_off(&mut self, rows: usize) -> Self {
        Self(self.0.split_off(rows * self.1), self.1)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.0.advance();
    }
}

impl<A: Arrays> Arrays for Option<A> {
    type Row<'r> = Option<A::Row<'r>>;
    type Rest = Option<A::Rest>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_> {
        Some(A::next(rest.as_mut()?, rows))
    }

    #[inline]
    fn elements(&self) -> Result<usize> {
        self.as_ref().map_or(Ok(0), A::elements)
    }

    #[inline]
    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        match self {
            // SAFETY: the caller has promised the same.
            Some(arrays) => unsafe { arrays.lend(cut, |rest| run(Some(rest))) },
            None => run(None),
        }
    }
}

impl<R: Rest> Rest for Option<R> {
    fn split_off(&mut self, rows: usize) -> Self {
        Some(self.as_mut()?.split_off(rows))
    }

    #[inline(always)]
    fn prepare(&mut self, rows: usize) -> Result<()> {
        self.iter_mut().try_for_each(|rest| rest.prepare(rows))
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.iter_mut().for_each(R::advance);
    }
}

macro_rules! tuples {
    (@lend $cut:ident, $run:expr;) => { $run };
    (@lend $cut:ident, $run:expr; $first:ident $($item:ident)*) => {
        $first.lend($cut, |$first| tuples!(@lend $cut, $run; $($item)*))
    };
    () => {};
    ($first:ident $($others:ident)*) => {
        tuples!(@impl $first $($others)*);
        tuples!($($others)*);
    };
    (@impl $($item:ident)*) => {
        #[expect(non_snake_case)]
        impl<$($item: Arrays),*> Arrays for ($($item,)*) {
            type Row<'r> = ($($item::Row<'r>,)*);
            type Rest = ($($item::Rest,)*);

            #[inline(always)]
            fn next(rest: &mut Self::Rest, rows: usize) -> Self::Row<'_> {
                let ($($item,)*) = rest;
                ($($item::next($item, rows),)*)
            }

            #[inline]
            fn elements(&self) -> Result<usize> {
                let ($($item,)*) = self;
                Ok(0_usize $(.saturating_add($item.elements()?))*)
            }

            #[inline]
            unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
                let ($($item,)*) = self;
                // SAFETY: the caller has promised the same.
                unsafe { tuples!(@lend cut, run(($($item,)*)); $($item)*) }
            }
        }

        #[expect(non_snake_case)]
        impl<$($item: Rest),*> Rest for ($($item,)*) {
            fn split_off(&mut self, rows: usize) -> Self {
                let ($($item,)*) = self;
                ($($item.split_off(rows),)*)
            }

            #[inline(always)]
            fn prepare(&mut self, rows: usize) -> Result<()> {
                let ($($item,)*) = self;
                $($item.prepare(rows)?;)*
                Ok(())
            }

            #[inline(always)]
            fn advance(&mut self) {
                let ($($item,)*) = self;
                $($item.advance();)*
            }
        }
    };
}
tuples!(A B C D E F G H);
