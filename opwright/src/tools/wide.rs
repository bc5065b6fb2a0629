//! Rows of 16-bit floats, as `f32`.

#![expect(unsafe_code, reason = "it lends memory as the other arrays do")]

use std::any::TypeId;
use std::iter::empty;
use std::ptr::from_ref;

use ndarray::{ArrayView, Dimension};

use super::arrays::{Cut, Even, Rest};
use super::{Arrays, Scratch, scratch};
use crate::call::unwritten::Room;
use crate::{Element, Result, Unwritten, Writer};

/// An input or an [`Unwritten`] output whose rows the body of a loop sees as `T::Acc`.
///
/// Rows of 16-bit floats are converted by the processor's own instructions, on their way in or out.
/// Any others are lent as they lie.
#[derive(Debug)]
pub struct Wide<Array>(pub Array);

/// The rows that are still to come, and the memory of one that is converted.
pub struct Converting<Narrow, A> {
    narrow: Even<Narrow>,
    row: Option<Scratch<A>>,
    /// How many elements the last writer got, and how many of those it has left out.
    lent: usize,
    left: usize,
}

impl<Narrow, A: Element> Converting<Narrow, A> {
    #[inline(always)]
    fn new(narrow: Even<Narrow>) -> Self {
        Self { narrow, row: None, lent: 0, left: 0 }
    }

    /// Afterwards, there is no `row` just if `T` is `A`.
    #[inline(always)]
    fn make_row<T: Element>(&mut self, rows: usize) -> Result<()> {
        self.row = (!is_wide::<T>()).then(|| scratch(rows * self.narrow.1)).transpose()?;
        Ok(())
    }
}

#[inline(always)]
fn is_wide<T: Element>() -> bool {
    TypeId::of::<T>() == TypeId::of::<T::Acc>()
}

const PREPARED: &str = "a loop prepares its arrays";

impl<'a, T: Element, D: Dimension> Arrays for Wide<ArrayView<'a, T, D>> {
    type Row<'r> = &'r [T::Acc];
    type Rest = Converting<&'a [T], T::Acc>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, rows: usize) -> &[T::Acc] {
        let narrow = rest.narrow.split_off(rows).0;
        if is_wide::<T>() {
            // SAFETY: the types are the same.
            return unsafe { &*(from_ref(narrow) as *const [T::Acc]) };
        }
        let row = &mut rest.row.as_mut().expect(PREPARED)[..narrow.len()];
        T::widen(narrow, row);
        row
    }

    #[inline]
    fn elements(&self) -> Result<usize> {
        self.0.elements()
    }

    #[inline]
    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        // SAFETY: the caller has promised the same.
        unsafe { self.0.lend(cut, |narrow| run(Converting::new(narrow))) }
    }
}

impl<T: Element> Rest for Converting<&[T], T::Acc> {
    fn split_off(&mut self, rows: usize) -> Self {
        Self::new(self.narrow.split_off(rows))
    }

    #[inline(always)]
    fn prepare(&mut self, rows: usize) -> Result<()> {
        self.make_row::<T>(rows)
    }
}

impl<'a, T: Element> Arrays for Wide<Unwritten<'a, T>> {
    type Row<'r> = Writer<'r, T::Acc>;
    type Rest = Converting<Room<'a, T>, T::Acc>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, rows: usize) -> Writer<'_, T::Acc> {
        rest.lent = rows * rest.narrow.1;
        match is_wide::<T>() {
            // SAFETY: the types are the same.
            true => unsafe { rest.narrow.0.writer(rest.lent).cast() },
            false => {
                Writer::over(&mut rest.row.as_mut().expect(PREPARED)[..rest.lent], &mut rest.left)
            }
        }
    }

    #[inline]
    fn elements(&self) -> Result<usize> {
        self.0.elements()
    }

    #[inline]
    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        // SAFETY: the caller has promised the same, and `advance` passes each row on.
        unsafe { self.0.lend(cut, |narrow| run(Converting::new(narrow))) }
    }
}

impl<T: Element> Rest for Converting<Room<'_, T>, T::Acc> {
    fn split_off(&mut self, rows: usize) -> Self {
        Self::new(self.narrow.split_off(rows))
    }

    #[inline(always)]
    fn prepare(&mut self, rows: usize) -> Result<()> {
        self.make_row::<T>(rows)
    }

    #[inline(always)]
    fn advance(&mut self) {
        if let (false, Some(row)) = (is_wide::<T>(), &self.row) {
            let (written, narrow) = (self.lent - self.left, self.narrow.0.writer(self.lent));
            T::narrow(&row[..written], &mut narrow.fill(empty())[..written]);
        }
        self.narrow.advance();
    }
}
