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
}

/// One call. Its inputs come as `(a, (b, ()))`, and so do its outputs if there are several.
pub fn run<Types: Chosen, O: Invoke<K, Types>, K: Kernel<O>, I: Inputs, R: FromOutputs<Owned>>(
    Instance { attrs, kernel, plan, .. }: &mut Instance<O, K>,
    state: &mut K::State,
    stream: Option<&mut Stream>,
    mut inputs: I,
) -> Result<R> {
    let mut groups = SmallVec::new();
    inputs.lend(&mut groups);
    let glue = &mut |call: &mut Call<'_, '_>| O::invoke(kernel, state, call);
    let outputs = Borrowed { attrs, stream, glue }.call(plan, &Types::dtypes(), &mut groups)?;
    Ok(R::take(&mut outputs.into_iter()))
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
    ) -> Result<SmallVec<Group<Owned>, 2>> {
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
pub fn infer_shapes<I: Infos, R: FromOutputs<TensorInfo>>(attrs: &Attrs, inputs: I) -> Result<R> {
    let mut groups = Vec::new();
    inputs.list(&mut groups);
    Ok(R::take(&mut attrs.infer(&groups)?.into_iter()))
}

/// What a caller passes to `infer_shapes`.
pub trait Infos {
    /// Adds a group for each input.
    fn list(self, groups: &mut Vec<Group<TensorInfo>>);
}

/// An input of `infer_shapes` that is a list.
pub struct Many<I>(pub I);

/// One that is optional.
pub struct Maybe(pub Option<TensorInfo>);

impl Infos for () {
    fn list(self, _: &mut Vec<Group<TensorInfo>>) {}
}

impl<A: Into<TensorInfo>, Rest: Infos> Infos for (A, Rest) {
    fn list(self, groups: &mut Vec<Group<TensorInfo>>) {
        groups.push(Group::One(self.0.into()));
        self.1.list(groups);
    }
}

impl<A: IntoIterator<Item: Into<TensorInfo>>, Rest: Infos> Infos for (Many<A>, Rest) {
    fn list(self, groups: &mut Vec<Group<TensorInfo>>) {
        groups.push(Group::List(self.0.0.into_iter().map(Into::into).collect()));
        self.1.list(groups);
    }
}

impl<Rest: Infos> Infos for (Maybe, Rest) {
    fn list(self, groups: &mut Vec<Group<TensorInfo>>) {
        groups.push(self.0.0.into());
        self.1.list(groups);
    }
}

/// What a caller passes to `run`.
pub trait Inputs {
    /// Adds a group for each input.
    fn lend<'a>(&'a mut self, groups: &mut SmallVec<Group<RawTensor<'a>>, 4>);
}

impl Inputs for () {
    fn lend<'a>(&'a mut self, _: &mut SmallVec<Group<RawTensor<'a>>, 4>) {}
}

/// An optional input, as a list of inputs that has one or none.
pub fn optional<A>(input: Option<A>) -> Option<(A, ())> {
    input.map(|input| (input, ()))
}

impl<A: Inputs, Rest: Inputs> Inputs for (Option<A>, Rest) {
    #[inline]
    fn lend<'a>(&'a mut self, groups: &mut SmallVec<Group<RawTensor<'a>>, 4>) {
        match &mut self.0 {
            Some(input) => input.lend(groups),
            None => groups.push(Group::Absent),
        }
        self.1.lend(groups);
    }
}

macro_rules! inputs {
    ($([$($generics:tt)*] $ty:ty: $arg:ident => $group:expr;)*) => {$(
        impl<Rest: Inputs, $($generics)*> Inputs for ($ty, Rest) {
            #[inline]
            fn lend<'a>(&'a mut self, groups: &mut SmallVec<Group<RawTensor<'a>>, 4>) {
                let ($arg, rest) = self;
                groups.push($group);
                rest.lend(groups);
            }
        }
    )*};
}
inputs! {
    [T: Element] T: it => Group::One(RawTensor::scalar(it));
    [T: Element, D: Dimension] &ArrayRef<T, D>: it => Group::One((*it).into());
    [T: Element, D: Dimension] &mut ArrayRef<T, D>: it => Group::One((&mut **it).into());
    [] &Strings: it => Group::One((*it).into());
    [] TensorView<'_>: it => Group::One(it.raw());
    [] TensorViewMut<'_>: it => Group::One(it.raw_mut());
    [T: Element, D: Dimension] &[ArrayView<'_, T, D>]: list => Group::List(list.iter().map(|it| (&**it).into()).collect());
    [T: Element, D: Dimension] &mut [ArrayViewMut<'_, T, D>]: list => Group::List(list.iter_mut().map(|it| (&mut **it).into()).collect());
    [] &[&Strings]: list => Group::List(list.iter().map(|&it| it.into()).collect());
    [] &[TensorView<'_>]: list => Group::List(list.iter().map(TensorView::raw).collect());
    [] &mut [TensorViewMut<'_>]: list => Group::List(list.iter_mut().map(TensorViewMut::raw_mut).collect());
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
        match output.into_form() {
            Form::Written(buffer) => buffer.into_array().expect(CHECKED).into_shared(),
            Form::Adopted(tensor) => restore(tensor),
        }
    }
}

impl<T: Element, D: Dimension> FromOutput<Owned> for Array<T, D> {
    fn from_output(output: Owned) -> Self {
        match output.into_form() {
            Form::Written(buffer) => buffer.into_array().expect(CHECKED),
            Form::Adopted(tensor) => restore(tensor).into_owned(),
        }
    }
}

fn restore<T: Element, D: Dimension>(tensor: Tensor) -> ArcArray<T, D> {
    tensor.into_array().expect(CHECKED).into_dimensionality().expect(CHECKED)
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

impl<T, R: FromOutput<T>> FromOutputs<T> for Option<R> {
    fn take(groups: &mut impl Iterator<Item = Group<T>>) -> Self {
        if let Some(Group::One(item)) = groups.next() { Some(R::from_output(item)) } else { None }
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
