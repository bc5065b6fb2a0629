//! Memory for the length of a call.

#![expect(unsafe_code, reason = "one allocation serves any type of element")]

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use crate::{Element, Error, Result};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "it is read as elements")] MaybeUninit<[u8; 64]>);

/// The most that a thread keeps for later calls: so many allocations, of so many lines each.
const KEPT: usize = 8;
const KEPT_LINES: usize = (1 << 20) / size_of::<Line>();

thread_local!(static SPARE: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) });

/// What [`scratch`] gives. It dereferences to a slice.
#[derive(Debug)]
pub struct Scratch<T> {
    /// The elements lie in its spare capacity.
    lines: Vec<Line>,
    len: usize,
    element: PhantomData<T>,
}

/// So many zeros, from the start of a cache line, or an error if memory cannot hold them.
///
/// A thread uses the same memory again, so this is quick enough to call for each row.
#[inline]
pub fn scratch<T: Element>(len: usize) -> Result<Scratch<T>> {
    let mut lines = take(len.saturating_mul(size_of::<T>()))?;
    // SAFETY: there is room for them, and zeros are a value of every element type.
    unsafe { lines.as_mut_ptr().cast::<T>().write_bytes(0, len) };
    Ok(Scratch { lines, len, element: PhantomData })
}

fn take(bytes: usize) -> Result<Vec<Line>> {
    let mut lines = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    let no_room =
        |_| Error::value(format!("there is not enough memory for {bytes} bytes of scratch"));
    lines.try_reserve_exact(bytes.div_ceil(size_of::<Line>())).map_err(no_room)?;
    Ok(lines)
}

impl<T> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `scratch` has written that many.
        unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.len) }
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: likewise.
        unsafe { std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.len) }
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        // A thread that is ending keeps nothing.
        _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < KEPT && self.lines.capacity() <= KEPT_LINES {
                spare.push(std::mem::take(&mut self.lines));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_comes_back_as_zeros() -> Result<()> {
        let mut first = scratch::<f32>(100)?;
        first.fill(1.0);
        let address = first.as_ptr().addr();
        drop(first);
        let (second, third) = (scratch::<i64>(50)?, scratch::<bool>(3)?);
        assert_eq!((second.as_ptr().addr(), address % 64), (address, 0));
        assert_eq!((&*second, &*third), (&[0; 50][..], &[false; 3][..]));
        assert!(scratch::<f64>(usize::MAX).is_err());
        Ok(())
    }
}
