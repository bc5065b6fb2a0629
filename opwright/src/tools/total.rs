//! Sums over the rows of a loop.

#![expect(unsafe_code, reason = "it lends memory as the other arrays do")]

use std::mem::take;

use super::arrays::{Cut, Rest};
use super::{Arrays, scratch};
use crate::{Element, Number, Result, Unwritten, vectorized};

/// An [`Unwritten`] output or a `&mut [T]` that is the sum of a term from each row, as the gradient of
/// a weight is.
///
/// The body adds its row's term to sums of type `T::Acc`. Those of different threads are joined in a
/// fixed order, so the total is the same on any number of them.
#[derive(Debug)]
pub struct Total<Output>(pub Output);

/// The sums of each part that is still to come.
pub struct Sums<'a, A> {
    parts: &'a mut [A],
    len: usize,
    /// The sums of a part start on a cache line, where no other thread writes.
    stride: usize,
}

impl<A: Element> Rest for Sums<'_, A> {
    fn split_off(&mut self, _: usize) -> Self {
        let own;
        (own, self.parts) = take(&mut self.parts).split_at_mut(self.stride);
        Self { parts: own, ..*self }
    }
}

/// Lends `run` zeros for each part, and gives their total to `store`.
///
/// # Safety
///
/// `run` must keep nothing of its argument, which does not live for `'a`.
unsafe fn add_up<'a, A: Number>(
    len: usize,
    cut: Cut,
    run: impl FnOnce(Sums<'a, A>) -> Result<()>,
    store: impl FnOnce(&[A]) -> Result<()>,
) -> Result<()> {
    let stride = len.next_multiple_of(64 / size_of::<A>()).max(1);
    let mut sums = scratch::<A>(stride.saturating_mul(cut.parts.max(1)))?;
    // SAFETY: the caller has promised that the borrow ends with `run`.
    run(Sums { parts: unsafe { &mut *std::ptr::from_mut(&mut *sums) }, len, stride })?;
    let (total, others) = sums.split_at_mut(stride);
    vectorized!(for part in others.chunks_exact(stride) {
        total.iter_mut().zip(part).for_each(|(total, &term)| *total += term);
    });
    store(&total[..len])
}

impl<'a, T: Element<Acc: Number>> Arrays for Total<Unwritten<'a, T>> {
    type Row<'r> = &'r mut [T::Acc];
    type Rest = Sums<'a, T::Acc>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, _: usize) -> Self::Row<'_> {
        &mut rest.parts[..rest.len]
    }

    fn elements(&self) -> Result<usize> {
        self.0.elements()
    }

    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        let len = self.elements()?;
        let store = |total: &[T::Acc]| {
            self.0.write(|output| {
                vectorized!(output.extend(total.iter().map(|&sum| T::from_acc(sum))));
                Ok(())
            })
        };
        // SAFETY: the caller keeps nothing.
        unsafe { add_up(len, cut, run, store) }
    }
}

impl<'a, T: Element<Acc: Number>> Arrays for Total<&'a mut [T]> {
    type Row<'r> = &'r mut [T::Acc];
    type Rest = Sums<'a, T::Acc>;

    #[inline(always)]
    fn next(rest: &mut Self::Rest, _: usize) -> Self::Row<'_> {
        &mut rest.parts[..rest.len]
    }

    fn elements(&self) -> Result<usize> {
        Ok(self.0.len())
    }

    unsafe fn lend(self, cut: Cut, run: impl FnOnce(Self::Rest) -> Result<()>) -> Result<()> {
        let len = self.0.len();
        let store = |total: &[T::Acc]| {
            self.0.iter_mut().zip(total).for_each(|(output, &sum)| *output = T::from_acc(sum));
            Ok(())
        };
        // SAFETY: the caller keeps nothing.
        unsafe { add_up(len, cut, run, store) }
    }
}
