//! The typed caller: where generated `run` and `infer_shapes` methods drop and regain their types.

use std::marker::PhantomData;

use ndarray::{ArcArray, Array, ArrayRef, ArrayView, ArrayViewMut, Dimension};
use smallvec::SmallVec;

use super::glue::{CHECKED, Call};
use super::heap::{Form, Heap, Owned};
use super::kernel::{Chosen, DTypes, Invoke};
use super::{Job, Plan, RawTensor, Runner};
use crate::random::{RandomState, Stream};
use crate::{
    Attrs, DType, Element, Group, Kernel, Op, Result, Shape, Strings, Tensor, TensorInfo,
    TensorView, TensorViewMut,
};

/// All of an op's generated `Instance` but its state.
pub struct Instance<O, K> {
    attrs: Attrs,
    kernel: K,
    /// That of the last call, since most calls look like the one before.
    plan: Option<Plan>,
    op: PhantomData<O>,
}

impl<O: Op, K: Kernel<O>> Instance<O, K> {
    pub(super) fn new(op: &O) -> Result<(Self, K::State)> {
        let (kernel, state) = K::new(op).map_err(|error| O::INFO.blame(error))?;
        Ok((Self { attrs: op.attrs().clone(), kernel, plan: None, op: PhantomData }, state))
    }

    /// The state of a random op before its first call.
    pub fn random_state(&self, state: K::State) -> RandomState<K::State> {
        RandomState::new(&self.attrs, state)
    }

    /// One call. `R` is one output, or several as `(a, (b, ()))`.
    pub fn run<Types: Chosen, R: FromOutputs<Owned>>(
        &mut self,
        state: &mut K::State,
        stream: Option<&mut Stream>,
        inputs: &mut [Group<RawTensor<'_>>],
    ) -> Result<R>
    where
        O: Invoke<K, Types>,
    {
        let glue = &mut |call: &mut Call<'_, '_>| O::invoke(&self.kernel, state, call);
        let kernel = Borrowed { attrs: &self.attrs, stream, glue };
        let outputs = kernel.call(&mut self.plan, &Types::dtypes(), inputs)?;
        Ok(R::take(&mut outputs.into_iter()))
    }
}

/// A kernel whose caller has the sole use of its state, so that nothing is locked.
struct Borrowed<'a, 'b> {
    attrs: &'a Attrs,
    stream: Option<&'b mut Stream>,
    glue: &'a mut dyn FnMut(&mut Call<'_, '_>) -> Result<()>,
}

impl Borrowed<'_, '_> {
    fn call(
        self,
        last: &mut Option<Plan>,
        generics: &DTypes,
        inputs: &mut [Group<RawTensor<'_>>],
    ) -> Result<SmallVec<[Group<Owned>; 2]>> {
        let is_same =
            |plan: &Plan| plan.generics().iter().eq::<&[DType]>(generics) && plan.fits(inputs);
        let plan = match last {
            Some(plan) if is_same(plan) => plan,
            _ => last.insert(Plan::new(self.attrs, generics, inputs)?),
        };
        Ok(plan.group(Heap::default().execute(plan, self, inputs)?).collect())
    }
}

impl Runner for Borrowed<'_, '_> {
    fn attrs(&self) -> &Attrs {
        self.attrs
    }

    fn run(&mut self, job: Job<'_, '_>) -> Result<()> {
        job.run(self.stream.as_deref_mut(), self.glue)
    }
}

/// Typed shape inference.
pub fn infer_shapes<R: FromOutputs<TensorInfo>>(
    attrs: &Attrs,
    inputs: &[Group<TensorInfo>],
) -> Result<R> {
    Ok(R::take(&mut attrs.infer(inputs)?.into_iter()))
}

/// An input of `infer_shapes`.
pub fn info(tensor: impl Into<TensorInfo>) -> Group<TensorInfo> {
    Group::One(tensor.into())
}

/// An input of `infer_shapes` that is a list.
pub fn infos(tensors: impl IntoIterator<Item: Into<TensorInfo>>) -> Group<TensorInfo> {
    Group::List(tensors.into_iter().map(Into::into).collect())
}

/// An input of a typed call.
pub fn input<'a>(arg: impl IntoInput<'a>) -> Group<RawTensor<'a>> {
    arg.into_input()
}

/// An input of rank 0, which callers pass as a plain value.
pub fn scalar<T: Element>(value: &T) -> Group<RawTensor<'_>> {
    Group::One(RawTensor::scalar(value))
}

/// What a caller passes for an input.
pub trait IntoInput<'a> {
    /// The input, without its type.
    fn into_input(self) -> Group<RawTensor<'a>>;
}

macro_rules! into_input {
    ($([$($generics:tt)*] $ty:ty: $arg:ident => $group:expr;)*) => {$(
        impl<'a, $($generics)*> IntoInput<'a> for $ty {
            #[inline]
            fn into_input(self) -> Group<RawTensor<'a>> {
                let $arg = self;
                $group
            }
        }
    )*};
}
into_input! {
    [T: Element, D: Dimension] &'a ArrayRef<T, D>: it => Group::One(it.into());
    [T: Element, D: Dimension] &'a mut ArrayRef<T, D>: it => Group::One(it.into());
    [] &'a Strings: it => Group::One(it.into());
    [] &'a TensorView<'_>: it => Group::One(it.raw());
    [] &'a mut TensorViewMut<'_>: it => Group::One(it.raw_mut());
    [T: Element, D: Dimension] &'a [ArrayView<'_, T, D>]: list => Group::List(list.iter().map(|it| (&**it).into()).collect());
    [T: Element, D: Dimension] &'a mut [ArrayViewMut<'_, T, D>]: list => Group::List(list.iter_mut().map(|it| (&mut **it).into()).collect());
    [] &'a [&Strings]: list => Group::List(list.iter().map(|&it| it.into()).collect());
    [] &'a [TensorView<'_>]: list => Group::List(list.iter().map(TensorView::raw).collect());
    [] &'a mut [TensorViewMut<'_>]: list => Group::List(list.iter_mut().map(TensorViewMut::raw_mut).collect());
}

/// What a caller gets for one output tensor, from the tensor or from what is known of it.
pub trait FromOutput<T> {
    /// The output, with its type.
    fn from_output(output: T) -> Self;
}

impl FromOutput<TensorInfo> for Shape {
    fn from_output(output: TensorInfo) -> Self {
        output.shape
    }
}

impl FromOutput<Owned> for Tensor {
    fn from_output(output: Owned) -> Self {
        output.into_tensor()
    }
}

impl FromOutput<Owned> for Strings {
    fn from_output(output: Owned) -> Self {
        let Tensor::String(strings) = output.into_tensor() else { unreachable!("{CHECKED}") };
        strings
    }
}

impl<T: Element, D: Dimension> FromOutput<Owned> for ArcArray<T, D> {
    fn from_output(output: Owned) -> Self {
        match output.0 {
            Form::Written(buffer) => buffer.into_array().expect(CHECKED).into_shared(),
            Form::Adopted(tensor) => {
                tensor.into_array().expect(CHECKED).into_dimensionality().expect(CHECKED)
            }
        }
    }
}

impl<T: Element, D: Dimension> FromOutput<Owned> for Array<T, D> {
    fn from_output(output: Owned) -> Self {
        match output.0 {
            Form::Written(buffer) => buffer.into_array().expect(CHECKED),
            adopted => ArcArray::from_output(Owned(adopted)).into_owned(),
        }
    }
}

/// What a caller gets for the next outputs of the spec: one tensor, a list, or `(a, (b, ()))`.
pub trait FromOutputs<T> {
    /// Takes them.
    fn take(groups: &mut impl Iterator<Item = Group<T>>) -> Self;
}

/// Implements [`FromOutputs`] for types that stand for one tensor, and for lists of them.
macro_rules! from_outputs {
    ($([$($generics:tt)*] $ty:ty: $from:ty;)*) => {$(
        impl<$($generics)*> $crate::call::typed::FromOutputs<$from> for $ty {
            fn take(groups: &mut impl Iterator<Item = Group<$from>>) -> Self {
                let Some(Group::One(item)) = groups.next() else { unreachable!("the spec has one tensor here") };
                FromOutput::from_output(item)
            }
        }
    )*};
}
#[cfg(feature = "sessions")]
pub(crate) use from_outputs;
from_outputs! {
    [] Shape: TensorInfo;
    [] Tensor: Owned;
    [] Strings: Owned;
    [T: Element, D: Dimension] ArcArray<T, D>: Owned;
    [T: Element, D: Dimension] Array<T, D>: Owned;
}

impl<T, R: FromOutput<T>> FromOutputs<T> for Vec<R> {
    fn take(groups: &mut impl Iterator<Item = Group<T>>) -> Self {
        let Some(Group::List(items)) = groups.next() else {
            unreachable!("the spec has a list here")
        };
        items.into_iter().map(R::from_output).collect()
    }
}

impl<T> FromOutputs<T> for () {
    fn take(_: &mut impl Iterator<Item = Group<T>>) {}
}

impl<T, A: FromOutputs<T>, Rest: FromOutputs<T>> FromOutputs<T> for (A, Rest) {
    fn take(groups: &mut impl Iterator<Item = Group<T>>) -> Self {
        (A::take(groups), Rest::take(groups))
    }
}
