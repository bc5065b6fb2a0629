//! Where a checked call's tensors regain their types, for a kernel's `run`.
//!
//! Generated signatures and the runtime's checks follow the same spec, so a conversion that fails
//! here is a bug in Opwright, and panics.

use std::ops::Range;
use std::slice::{Iter, IterMut};

use ndarray::{ArrayView, ArrayViewMut, Dimension};
use op_model::convention::Delivery;

use super::RawTensor;
use super::outputs::{BROKEN, Outputs};
use super::plan::PlannedArg;
use crate::random::Philox;
use crate::tensor::DynShape;
use crate::{
    Element, Group, Result, Strings, Tensor, TensorView, TensorViewMut, Unwritten, ensure,
};

pub(super) const CHECKED: &str = "the arg was checked against the spec";

/// Hands the generated glue its args, in the spec's order, and takes what the kernel returns.
pub struct Call<'a, 'b> {
    inputs: IterMut<'a, Group<RawTensor<'b>>>,
    planned: Iter<'a, PlannedArg>,
    outputs: &'a Outputs<'a>,
    /// The outputs of the spec from which to look for the next to fill, and the next to return.
    next: [usize; 2],
    rng: Option<&'a mut Philox>,
}

impl<'a, 'b> Call<'a, 'b> {
    #[inline]
    pub(super) fn new(
        inputs: &'a mut [Group<RawTensor<'b>>],
        outputs: &'a Outputs<'a>,
        rng: Option<&'a mut Philox>,
    ) -> Self {
        Self {
            inputs: inputs.iter_mut(),
            planned: outputs.plan.inputs.iter(),
            outputs,
            next: [0; 2],
            rng,
        }
    }

    /// The position in the spec of the next output of one sort, and its tensors.
    #[inline]
    fn next_output(&mut self, is_returned: bool) -> (usize, Range<usize>) {
        let (args, next) = (&self.outputs.plan.args, &mut self.next[usize::from(is_returned)]);
        let arg = (*next..args.len())
            .find(|&arg| (args[arg].0 == Delivery::Returned) == is_returned)
            .expect(CHECKED);
        *next = arg + 1;
        (arg, args[arg].1.clone())
    }
}

#[doc(hidden)]
impl<'a> Call<'a, '_> {
    #[inline(always)]
    pub fn input<T: FromInput<'a>>(&mut self) -> T {
        let (group, planned) = self.inputs.next().zip(self.planned.next()).expect(CHECKED);
        T::from_raw(group[0].reborrow(), &planned.tensors[0].shape)
    }

    #[inline]
    pub fn optional_input<T: FromInput<'a>>(&mut self) -> Option<T> {
        let (group, planned) = self.inputs.next().zip(self.planned.next()).expect(CHECKED);
        group.first_mut().map(|input| T::from_raw(input.reborrow(), &planned.tensors[0].shape))
    }

    pub fn inputs<T: FromInput<'a>>(&mut self) -> Vec<T> {
        let (group, planned) = self.inputs.next().zip(self.planned.next()).expect(CHECKED);
        let tensors = group.iter_mut().zip(planned.tensors.iter());
        tensors.map(|(input, planned)| T::from_raw(input.reborrow(), &planned.shape)).collect()
    }

    #[inline]
    pub fn buffer<T: FromBuffer<'a>>(&mut self) -> T {
        T::from_buffer(Place(self.outputs, self.next_output(false).1.start))
    }

    #[inline]
    pub fn optional_buffer<T: FromBuffer<'a>>(&mut self) -> Option<T> {
        self.next_output(false).1.next().map(|index| T::from_buffer(Place(self.outputs, index)))
    }

    pub fn buffers<T: FromBuffer<'a>>(&mut self) -> Vec<T> {
        self.next_output(false).1.map(|index| T::from_buffer(Place(self.outputs, index))).collect()
    }

    pub fn rng(&mut self) -> &'a mut Philox {
        self.rng.take().expect("the call of a random op has a key")
    }

    /// Takes what a kernel has returned: one output, or several as `(a, (b, ()))`.
    #[inline]
    pub fn give(&mut self, returned: impl Returned) -> Result<()> {
        returned.give(self)
    }

    #[inline]
    pub fn finish(&mut self, returned: Result<impl Returned>) -> Result<()> {
        returned?.give(self)
    }

    fn give_tensors(&mut self, tensors: &mut dyn ExactSizeIterator<Item = Tensor>) -> Result<()> {
        let (arg, range) = self.next_output(true);
        let name = &self.outputs.plan.attrs().info().def.outputs[arg].name;
        let (due, made) = (range.len(), tensors.len());
        ensure!(due == made, "{BROKEN}: output `{name}` must have {due} tensors, but has {made}");
        range.zip(tensors).try_for_each(|(index, tensor)| self.outputs.give(index, tensor))
    }
}

/// What a kernel sees of an input tensor.
pub trait FromInput<'a> {
    fn from_raw(tensor: RawTensor<'a>, shape: &DynShape) -> Self;
}

macro_rules! from_input {
    ($([$($generics:tt)*] $ty:ty: $convert:ident;)*) => {$(
        impl<'a, $($generics)*> FromInput<'a> for $ty {
            #[inline(always)]
            fn from_raw(tensor: RawTensor<'a>, shape: &DynShape) -> Self {
                tensor.$convert(Some(shape))
            }
        }
    )*};
}
from_input! {
    [] TensorView<'a>: into_view;
    [] TensorViewMut<'a>: into_view_mut;
    [T: Element, D: Dimension + 'static] ArrayView<'a, T, D>: into_array;
    [T: Element, D: Dimension + 'static] ArrayViewMut<'a, T, D>: into_array_mut;
}

impl<'a> FromInput<'a> for &'a Strings {
    fn from_raw(tensor: RawTensor<'a>, _: &DynShape) -> Self {
        tensor.into_strings().expect(CHECKED)
    }
}

/// One output tensor of a call.
pub struct Place<'a>(&'a Outputs<'a>, usize);

/// What a kernel sees of an output tensor that it fills.
pub trait FromBuffer<'a> {
    fn from_buffer(place: Place<'a>) -> Self;
}

impl<'a, T: Element, D: Dimension + 'static> FromBuffer<'a> for ArrayViewMut<'a, T, D> {
    #[inline]
    fn from_buffer(Place(outputs, index): Place<'a>) -> Self {
        outputs.take_zeroed(index).expect(CHECKED).into_array_mut(None)
    }
}

impl<'a, T> FromBuffer<'a> for Unwritten<'a, T> {
    #[inline]
    fn from_buffer(Place(outputs, index): Place<'a>) -> Self {
        assert!(outputs.plan.outputs()[index].delivery == Delivery::Unwritten, "{CHECKED}");
        Self::new(outputs, index)
    }
}

/// What a kernel returns.
pub trait Returned {
    fn give(self, call: &mut Call<'_, '_>) -> Result<()>;
}

impl<T: Into<Tensor>> Returned for T {
    fn give(self, call: &mut Call<'_, '_>) -> Result<()> {
        call.give_tensors(&mut [self.into()].into_iter())
    }
}

impl<T: Into<Tensor>> Returned for Vec<T> {
    fn give(self, call: &mut Call<'_, '_>) -> Result<()> {
        call.give_tensors(&mut self.into_iter().map(Into::into))
    }
}

impl<T: Into<Tensor>> Returned for Option<T> {
    fn give(self, call: &mut Call<'_, '_>) -> Result<()> {
        call.give_tensors(&mut self.into_iter().map(Into::into))
    }
}

impl Returned for () {
    fn give(self, _: &mut Call<'_, '_>) -> Result<()> {
        Ok(())
    }
}

impl<A: Returned, Rest: Returned> Returned for (A, Rest) {
    fn give(self, call: &mut Call<'_, '_>) -> Result<()> {
        self.0.give(call)?;
        self.1.give(call)
    }
}
