//! Where generated code drops and regains the types of args.
//!
//! Generated signatures and the runtime's checks follow the same spec, so a conversion that fails
//! here is a bug in Opwright, and panics.

use ndarray::{ArcArray, Array, ArrayRef, ArrayView, ArrayViewMut, Dimension};

use crate::call::{Call, Input, Verdict};
use crate::kernel::{Chosen, Invoke};
use crate::random::{Philox, Stream};
use crate::{
    Attrs, DType, Element, Group, Kernel, Op, Result, Shape, Strings, Tensor, TensorInfo,
    TensorView, TensorViewMut,
};

const CHECKED: &str = "the arg was checked against the spec";

/// A typed call. A random op has a `stream`.
pub fn run<O: Op + Invoke<K, Types>, K: Kernel<O>, Types: Chosen, R>(
    op: &O,
    kernel: &K,
    state: &mut K::State,
    stream: Option<&mut Stream>,
    verdict: &mut Verdict,
    inputs: &mut [Group<Input<'_>>],
    finish: fn(&mut Results<Tensor>) -> R,
) -> Result<R> {
    let mut execute = |rng: Option<&mut Philox>| {
        let invoke = &mut |_: &[DType], call: &mut Call<'_, '_>| O::invoke(kernel, state, call);
        verdict.execute(op.attrs(), &Types::dtypes(), inputs, rng, invoke)
    };
    let outputs = match stream {
        Some(stream) => stream.draw(O::INFO.def, |rng| execute(Some(rng)))?,
        None => execute(None)?,
    };
    Ok(finish(&mut Results(outputs.into_iter())))
}

/// Typed shape inference.
pub fn infer_shapes<R>(
    attrs: &Attrs,
    inputs: &[Group<TensorInfo>],
    finish: fn(&mut Results<TensorInfo>) -> R,
) -> Result<R> {
    Ok(finish(&mut Results(attrs.infer(inputs)?.into_iter())))
}

/// The outputs of a call, to be taken in order.
#[derive(Debug)]
pub struct Results<T>(pub(crate) std::vec::IntoIter<Group<T>>);

impl<T> Results<T> {
    /// The next output.
    pub fn take<R: FromOutput<T>>(&mut self) -> R {
        R::from_output(self.0.next().expect(CHECKED))
    }
}

/// Finishes a call without outputs.
pub fn nothing<T>(_: &mut Results<T>) {}

/// Finishes a call with one output.
pub fn only<T, R: FromOutput<T>>(results: &mut Results<T>) -> R {
    results.take()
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
pub fn input<'a>(arg: impl IntoArg<'a>) -> Group<Input<'a>> {
    arg.into_arg()
}

/// An input of rank 0, which callers pass as a plain value.
pub fn scalar<T: Element>(value: &T) -> Group<Input<'_>> {
    Group::One(Input::View(ndarray::aview0(value).into()))
}

/// What a caller passes for an input.
pub trait IntoArg<'a> {
    /// The input, without its type.
    fn into_arg(self) -> Group<Input<'a>>;
}

macro_rules! into_arg {
    ($([$($generics:tt)*] $ty:ty: $arg:ident => $group:expr;)*) => {$(
        impl<'a, $($generics)*> IntoArg<'a> for $ty {
            fn into_arg(self) -> Group<Input<'a>> {
                let $arg = self;
                $group
            }
        }
    )*};
}
into_arg! {
    [T: Element, D: Dimension] &'a ArrayRef<T, D>: it => Group::One(Input::View(it.view().into()));
    [T: Element, D: Dimension] &'a mut ArrayRef<T, D>: it => Group::One(Input::Mutable(it.view_mut().into()));
    [] &'a Strings: it => Group::One(Input::View(it.into()));
    [] TensorView<'a>: it => Group::One(Input::View(it));
    [] TensorViewMut<'a>: it => Group::One(Input::Mutable(it));
    [T: Element, D: Dimension] &'a [ArrayView<'_, T, D>]: list => reads(list.iter().map(|it| it.view().into()));
    [T: Element, D: Dimension] &'a mut [ArrayViewMut<'_, T, D>]: list => writes(list.iter_mut().map(|it| it.view_mut().into()));
    [] &'a [&Strings]: list => reads(list.iter().map(|&it| it.into()));
    [] &'a [TensorView<'_>]: list => reads(list.iter().map(TensorView::view));
    [] &'a mut [TensorViewMut<'_>]: list => writes(list.iter_mut().map(TensorViewMut::view_mut));
}

fn reads<'a>(views: impl Iterator<Item = TensorView<'a>>) -> Group<Input<'a>> {
    Group::List(views.map(Input::View).collect())
}

fn writes<'a>(views: impl Iterator<Item = TensorViewMut<'a>>) -> Group<Input<'a>> {
    Group::List(views.map(Input::Mutable).collect())
}

/// What a kernel sees of an input.
pub trait FromArg<'a> {
    /// The arg, with its type.
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self;
}

impl<'a> FromArg<'a> for TensorView<'a> {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        tensors[0].view()
    }
}

impl<'a> FromArg<'a> for TensorViewMut<'a> {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        tensors[0].view_mut().expect(CHECKED)
    }
}

impl<'a> FromArg<'a> for &'a Strings {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        let TensorView::String(strings) = tensors[0].view() else { unreachable!("{CHECKED}") };
        strings
    }
}

impl<'a, T: Element, D: Dimension> FromArg<'a> for ArrayView<'a, T, D> {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        TensorView::from_arg(tensors)
            .into_array()
            .expect(CHECKED)
            .into_dimensionality()
            .expect(CHECKED)
    }
}

impl<'a, T: Element, D: Dimension> FromArg<'a> for ArrayViewMut<'a, T, D> {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        let array = TensorViewMut::from_arg(tensors).into_array().expect(CHECKED);
        array.into_dimensionality().expect(CHECKED)
    }
}

impl<'a, T: FromArg<'a>> FromArg<'a> for Vec<T> {
    fn from_arg(tensors: &'a mut [Input<'_>]) -> Self {
        tensors.chunks_mut(1).map(T::from_arg).collect()
    }
}

/// What a kernel sees of an output that it fills.
pub trait FromBuffer<'a> {
    /// The output, with its type.
    fn from_buffer(tensors: &'a mut [Tensor]) -> Self;
}

impl<'a, T: Element, D: Dimension> FromBuffer<'a> for ArrayViewMut<'a, T, D> {
    fn from_buffer(tensors: &'a mut [Tensor]) -> Self {
        let array = tensors[0].view_mut().and_then(TensorViewMut::into_array).expect(CHECKED);
        array.into_dimensionality().expect(CHECKED)
    }
}

impl<'a, T: FromBuffer<'a>> FromBuffer<'a> for Vec<T> {
    fn from_buffer(tensors: &'a mut [Tensor]) -> Self {
        tensors.chunks_mut(1).map(T::from_buffer).collect()
    }
}

/// What a kernel returns for an output.
pub trait IntoOutput {
    /// The output, without its type.
    fn into_output(self) -> Group<Tensor>;
}

impl<T: Into<Tensor>> IntoOutput for T {
    fn into_output(self) -> Group<Tensor> {
        Group::One(self.into())
    }
}

impl<T: Into<Tensor>> IntoOutput for Vec<T> {
    fn into_output(self) -> Group<Tensor> {
        Group::List(self.into_iter().map(Into::into).collect())
    }
}

/// What a caller gets for an output, from tensors or from what is known of them.
pub trait FromOutput<T> {
    /// The output, with its type.
    fn from_output(output: Group<T>) -> Self;
}

pub(crate) fn one<T>(output: Group<T>) -> T {
    let Group::One(item) = output else { unreachable!("{CHECKED}") };
    item
}

impl FromOutput<TensorInfo> for Shape {
    fn from_output(output: Group<TensorInfo>) -> Self {
        one(output).shape
    }
}

impl FromOutput<Tensor> for Tensor {
    fn from_output(output: Group<Tensor>) -> Self {
        one(output)
    }
}

impl FromOutput<Tensor> for Strings {
    fn from_output(output: Group<Tensor>) -> Self {
        let Tensor::String(strings) = one(output) else { unreachable!("{CHECKED}") };
        strings
    }
}

impl<T: Element, D: Dimension> FromOutput<Tensor> for ArcArray<T, D> {
    fn from_output(output: Group<Tensor>) -> Self {
        one(output).into_array().expect(CHECKED).into_dimensionality().expect(CHECKED)
    }
}

impl<T: Element, D: Dimension> FromOutput<Tensor> for Array<T, D> {
    fn from_output(output: Group<Tensor>) -> Self {
        ArcArray::from_output(output).into_owned()
    }
}

impl<T, R: FromOutput<T>> FromOutput<T> for Vec<R> {
    fn from_output(output: Group<T>) -> Self {
        let Group::List(items) = output else { unreachable!("{CHECKED}") };
        items.into_iter().map(|item| R::from_output(Group::One(item))).collect()
    }
}
