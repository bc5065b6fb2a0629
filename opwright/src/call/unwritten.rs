//! The outputs of an op that is marked `.SetWritesOutputs()`.

#![expect(unsafe_code, reason = "this is what makes it safe to skip the zeroing")]

use std::marker::PhantomData;
use std::mem::{MaybeUninit, take};
use std::ptr::from_mut;

use super::PlannedOutput;
use super::outputs::Outputs;
use crate::{DType, Element, Result, Shape, Tensor, element_count};

/// An output that a kernel writes straight into its host's memory, once, from start to end.
///
/// `T` is its element type, or [`Tensor`] where a kernel would otherwise return one, or strings.
#[must_use = "a kernel must write each of its outputs"]
pub struct Unwritten<'a, T> {
    outputs: &'a Outputs<'a>,
    index: usize,
    chosen: Option<Box<[usize]>>,
    element: PhantomData<T>,
}

impl<'a, T> Unwritten<'a, T> {
    /// The glue makes one for each tensor.
    #[inline]
    pub(super) fn new(outputs: &'a Outputs<'a>, index: usize) -> Self {
        Self { outputs, index, chosen: None, element: PhantomData }
    }

    #[inline]
    fn planned(&self) -> &'a PlannedOutput {
        &self.outputs.plan.outputs()[self.index]
    }

    /// What the shape rule and the shape function say of it.
    pub fn shape(&self) -> &'a Shape {
        &self.planned().shape
    }

    /// Its sizes, or an error if some are still the kernel's to choose.
    #[inline]
    pub fn sizes(&self) -> Result<&'a [usize]> {
        self.outputs.sizes(self.index)
    }

    /// How many elements it has, by the spec's sizes or by those that the kernel has chosen.
    #[inline]
    pub fn element_count(&self) -> Result<usize> {
        self.chosen.as_deref().map_or_else(|| self.sizes(), Ok).map(element_count)
    }

    /// Chooses the sizes that the spec leaves open. Give them all.
    pub fn with_sizes(self, sizes: &[usize]) -> Self {
        Self { chosen: Some(sizes.into()), ..self }
    }

    /// Gives a tensor that is already made, such as strings.
    pub fn set(self, tensor: impl Into<Tensor>) -> Result<()> {
        self.outputs.give(self.index, tensor.into())
    }
}

impl<'a> Unwritten<'a, Tensor> {
    /// Its dtype, unless the kernel chooses that.
    pub fn dtype(&self) -> Option<DType> {
        self.planned().dtype
    }

    /// The same output with an element type, which is checked when it is written.
    #[inline]
    pub fn of<T: Element>(self) -> Unwritten<'a, T> {
        Unwritten { chosen: self.chosen, ..Unwritten::new(self.outputs, self.index) }
    }
}

impl<'a, T: Element> Unwritten<'a, T> {
    /// Has `write` give the elements, row after row. Any that it leaves out are 0.
    ///
    /// To write on several threads, give the output to a loop over [`rows`](crate::tools::rows).
    #[inline]
    pub fn write(self, write: impl FnOnce(&mut Writer<'_, T>) -> Result<()>) -> Result<()> {
        let cover = |mut room: Room<'a, T>| {
            write(&mut room.writer(room.elements.len()))?;
            room.advance();
            Ok(())
        };
        // SAFETY: that advances over all of the room.
        unsafe { self.allocate(cover) }
    }

    /// # Safety
    ///
    /// If `write` succeeds, it must have advanced over all of the room. It must keep none of it.
    #[inline]
    pub(crate) unsafe fn allocate(
        self,
        write: impl FnOnce(Room<'a, T>) -> Result<()>,
    ) -> Result<()> {
        let write = |elements| write(Room { elements, lent: 0, left: 0 });
        // SAFETY: the caller has promised the writing, and `self`, the one way to this output, ends here.
        unsafe { self.outputs.write(self.index, self.chosen.as_deref(), write) }
    }
}

/// Elements that are yet to be written.
pub struct Room<'a, T> {
    elements: &'a mut [MaybeUninit<T>],
    /// How many of them the last writer got, and how many at the end of those it has left out.
    lent: usize,
    left: usize,
}

impl<T: Element> Room<'_, T> {
    #[inline(always)]
    pub(crate) fn split_off(&mut self, len: usize) -> Self {
        let elements;
        (elements, self.elements) = take(&mut self.elements).split_at_mut(len);
        Self { elements, lent: 0, left: 0 }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self, len: usize) -> Writer<'_, T> {
        (self.lent, self.left) = (len, len);
        Writer { rest: &mut self.elements[..len], left: &mut self.left }
    }

    /// Moves past the last writer's elements, and zeroes those that it has left out.
    #[inline(always)]
    pub(crate) fn advance(&mut self) {
        let (lent, left) = (take(&mut self.lent), take(&mut self.left));
        self.split_off(lent).elements[lent - left..].fill(MaybeUninit::new(T::default()));
    }
}

/// Takes the elements of an [`Unwritten`] output, or of a row of one, in order.
#[derive(Debug)]
pub struct Writer<'a, T> {
    rest: &'a mut [MaybeUninit<T>],
    /// The length of `rest`, where the owner finds it even if the writer is forgotten.
    left: &'a mut usize,
}

impl<'a, T: Element> Writer<'a, T> {
    /// One that overwrites some elements, and keeps the number of those that are `left`.
    #[inline(always)]
    pub(crate) fn over(elements: &'a mut [T], left: &'a mut usize) -> Self {
        *left = elements.len();
        // SAFETY: a writer stores nothing but values.
        Self { rest: unsafe { &mut *(from_mut(elements) as *mut [MaybeUninit<T>]) }, left }
    }

    /// # Safety
    ///
    /// `Same` must be `T`.
    #[inline(always)]
    pub(crate) unsafe fn cast<Same>(self) -> Writer<'a, Same> {
        // SAFETY: so nothing changes.
        let rest = unsafe { &mut *(from_mut(self.rest) as *mut [MaybeUninit<Same>]) };
        Writer { rest, left: self.left }
    }

    /// How many elements are still to come.
    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// How many of those come before the start of a cache line. Wide vectors are stored quickest
    /// from there.
    #[inline(always)]
    pub fn until_aligned(&self) -> usize {
        (self.rest.as_ptr().addr().wrapping_neg() % 64 / size_of::<T>()).min(self.rest.len())
    }

    /// Writes the next elements, as many as there is room for. It vectorises as a loop over a
    /// slice would.
    #[inline(always)]
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        self.extend_chunks(values.into_iter().map(|value| [value]));
    }

    /// The same for elements that come `N` at a time, as from vectors.
    #[inline(always)]
    pub fn extend_chunks<const N: usize>(&mut self, chunks: impl IntoIterator<Item = [T; N]>) {
        let written = write_chunks(self.rest, chunks);
        self.rest = &mut take(&mut self.rest)[written..];
        *self.left = self.rest.len();
    }

    /// Writes all that are still to come, with zeros if `values` end early, and lends them for changing.
    #[inline(always)]
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> &'a mut [T] {
        let written = write_chunks(self.rest, values.into_iter().map(|value| [value]));
        self.rest[written..].fill(MaybeUninit::new(T::default()));
        *self.left = 0;
        // SAFETY: each has just been written.
        unsafe { self.rest.assume_init_mut() }
    }
}

/// Returns how many elements it has written. As a function, it tells the compiler that nothing which
/// `chunks` reads lies in `room`.
#[inline(always)]
fn write_chunks<T: Copy, const N: usize>(
    room: &mut [MaybeUninit<T>],
    chunks: impl IntoIterator<Item = [T; N]>,
) -> usize {
    let mut written = 0;
    for (elements, values) in room.as_chunks_mut::<N>().0.iter_mut().zip(chunks) {
        *elements = values.map(MaybeUninit::new);
        written += N;
    }
    written
}
