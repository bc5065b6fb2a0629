//! The outputs of an op that is marked `.SetWritesOutputs()`.

#![expect(unsafe_code, reason = "this is what makes it safe to skip the zeroing")]

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::PlannedOutput;
use super::outputs::Outputs;
use crate::{DType, Element, Result, Shape, Tensor, process};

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

impl<T: Element> Unwritten<'_, T> {
    /// Has `write` give the elements, row after row. Any that it leaves out are 0.
    #[inline]
    pub fn write(self, write: impl FnOnce(&mut Writer<'_, T>) -> Result<()>) -> Result<()> {
        // SAFETY: `Writer::cover` writes all that it is given.
        unsafe { self.allocate(|elements| Writer::cover(elements, write)) }
    }

    /// The same in parts of `len` elements, on all cores if there are several. `write` also gets the
    /// position at which its part starts.
    #[inline]
    pub fn write_in_parts(
        self,
        len: usize,
        write: &(dyn Fn(usize, &mut Writer<'_, T>) + Sync),
    ) -> Result<()> {
        let cover = |start, part: &mut [MaybeUninit<T>]| {
            Writer::cover(part, |writer| {
                write(start, writer);
                Ok(())
            })
        };
        let len = len.max(1);
        let cover_all = |elements: &mut [MaybeUninit<T>]| match elements.len() <= len {
            true => cover(0, elements),
            false => process::for_each(elements.chunks_mut(len).enumerate(), |(index, part)| {
                cover(index * len, part)
            }),
        };
        // SAFETY: the parts make up the whole, and `for_each` succeeds only after it has done each.
        unsafe { self.allocate(cover_all) }
    }

    /// # Safety
    ///
    /// If `write` succeeds, it must have written every element.
    #[inline]
    unsafe fn allocate(
        self,
        write: impl FnOnce(&mut [MaybeUninit<T>]) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the caller has promised the writing, and `self`, the one way to this output, ends here.
        unsafe { self.outputs.write(self.index, self.chosen.as_deref(), write) }
    }
}

/// Takes the elements of an [`Unwritten`] output, or of a part of one, in order.
#[derive(Debug)]
pub struct Writer<'a, T> {
    rest: &'a mut [MaybeUninit<T>],
}

impl<T: Element> Writer<'_, T> {
    /// A kernel only borrows the writer, for any lifetime, so it cannot put another in its place.
    #[inline]
    fn cover(
        elements: &mut [MaybeUninit<T>],
        write: impl FnOnce(&mut Writer<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let mut writer = Writer { rest: elements };
        write(&mut writer)?;
        writer.rest.iter_mut().for_each(|element| _ = element.write(T::default()));
        Ok(())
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
        let mut written = 0;
        for (elements, values) in self.rest.as_chunks_mut::<N>().0.iter_mut().zip(chunks) {
            *elements = values.map(MaybeUninit::new);
            written += N;
        }
        self.rest = &mut std::mem::take(&mut self.rest)[written..];
    }
}
