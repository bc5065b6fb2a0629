//! Where a graph's tensors drop and regain their Rust types.

use ndarray::{ArcArray, Array, Dimension, IxDyn};

use super::{Graph, Node, Output};
use crate::call::heap::Owned;
use crate::call::typed::{FromOutput, FromOutputs, from_outputs};
use crate::{Attrs, DType, Element, Group, Result, Strings, Tensor};

/// What an [`Output`] can hold: an element type, [`Strings`], or any dtype as [`Tensor`].
pub trait Kind {
    /// Its dtype, unless it stands for any.
    const KNOWN: Option<DType>;
    /// What a run returns for it.
    type Value: FromOutput<Owned>;
}

impl<T: Element> Kind for T {
    const KNOWN: Option<DType> = Some(T::DTYPE);
    type Value = ArcArray<T, IxDyn>;
}

impl Kind for Strings {
    const KNOWN: Option<DType> = Some(DType::String);
    type Value = Self;
}

impl Kind for Tensor {
    const KNOWN: Option<DType> = None;
    type Value = Self;
}

/// One input tensor of a node that is being added.
#[derive(Clone, Debug)]
pub enum Operand {
    /// A tensor of the graph.
    Output(Output),
    /// A value, for which a `Const` is added too.
    Constant(Tensor),
}

/// A value that can be a constant or a feed of kind `T`: a number, an array or strings.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a value for a tensor of `{T}`")]
pub trait IntoTensor<T> {
    /// The value, without its Rust type.
    fn into_tensor(self) -> Tensor;
}

/// What can be an input of kind `T`: an [`Output`], or a value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor of `{T}`",
    label = "expected an `Output<{T}>`, or a value of that type"
)]
pub trait IntoOperand<T> {
    /// The input, without its Rust type.
    fn into_operand(self) -> Operand;
}

impl<T> IntoOperand<T> for Output<T> {
    fn into_operand(self) -> Operand {
        Operand::Output(self.erased())
    }
}

macro_rules! values {
    ($([$($generics:tt)*] $ty:ty as $kind:ty: $convert:expr;)*) => {$(
        impl<$($generics)*> IntoTensor<$kind> for $ty {
            fn into_tensor(self) -> Tensor {
                $convert(self)
            }
        }

        impl<$($generics)*> IntoOperand<$kind> for $ty {
            fn into_operand(self) -> Operand {
                Operand::Constant($convert(self))
            }
        }
    )*};
}
values! {
    [T: Element] T as T: Tensor::scalar;
    [T: Element, D: Dimension] Array<T, D> as T: Tensor::from;
    [T: Element, D: Dimension] ArcArray<T, D> as T: Tensor::from;
    [] Strings as Strings: Tensor::from;
    [] Tensor as Tensor: Tensor::from;
}

/// What [`Session::run`](super::Session::run) can be asked for: an [`Output`] for its value, a
/// [`Node`] for its effect, or a tuple or a `Vec` of those.
pub trait Fetch {
    /// What the run returns, in the same form.
    type Value;

    #[doc(hidden)]
    fn list(&self, outputs: &mut Vec<Output>, targets: &mut Vec<Node>);
    #[doc(hidden)]
    fn assemble(&self, values: &mut std::vec::IntoIter<Owned>) -> Self::Value;
}

impl<T: Kind> Fetch for Output<T> {
    type Value = T::Value;

    fn list(&self, outputs: &mut Vec<Output>, _: &mut Vec<Node>) {
        outputs.push(self.erased());
    }

    fn assemble(&self, values: &mut std::vec::IntoIter<Owned>) -> T::Value {
        T::Value::from_output(values.next().expect("each fetch has a value"))
    }
}

impl Fetch for Node {
    type Value = ();

    fn list(&self, _: &mut Vec<Output>, targets: &mut Vec<Node>) {
        targets.push(*self);
    }

    fn assemble(&self, _: &mut std::vec::IntoIter<Owned>) {}
}

impl<F: Fetch> Fetch for Vec<F> {
    type Value = Vec<F::Value>;

    fn list(&self, outputs: &mut Vec<Output>, targets: &mut Vec<Node>) {
        self.iter().for_each(|fetch| fetch.list(outputs, targets));
    }

    fn assemble(&self, values: &mut std::vec::IntoIter<Owned>) -> Self::Value {
        self.iter().map(|fetch| fetch.assemble(values)).collect()
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))*) => {$(
        impl<$($item: Fetch),+> Fetch for ($($item,)+) {
            type Value = ($($item::Value,)+);

            fn list(&self, outputs: &mut Vec<Output>, targets: &mut Vec<Node>) {
                $(self.$index.list(outputs, targets);)+
            }

            fn assemble(&self, values: &mut std::vec::IntoIter<Owned>) -> Self::Value {
                ($(self.$index.assemble(values),)+)
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// A typed `add_to`. `kinds` has the position of each type attr, and the caller's type for it.
pub fn add_node<R: FromOutputs<Output>>(
    graph: &Graph,
    attrs: &Attrs,
    kinds: &[(usize, Option<DType>)],
    inputs: Vec<Group<Operand>>,
) -> Result<R> {
    let node = add_target(graph, attrs, kinds, inputs)?;
    Ok(R::take(&mut graph.outputs(node)?.into_iter()))
}

/// The same for an op without outputs.
pub fn add_target(
    graph: &Graph,
    attrs: &Attrs,
    kinds: &[(usize, Option<DType>)],
    inputs: Vec<Group<Operand>>,
) -> Result<Node> {
    graph.write().add(attrs, inputs, &graph.options, kinds)
}

/// An input of `add_to`.
pub fn operand<T>(input: impl IntoOperand<T>) -> Group<Operand> {
    Group::One(input.into_operand())
}

/// One that is optional.
pub fn optional_operand<T>(input: Option<Output<T>>) -> Group<Operand> {
    input.map(IntoOperand::into_operand).into()
}

/// One that is a list.
pub fn operands<T>(inputs: impl IntoIterator<Item: IntoOperand<T>>) -> Group<Operand> {
    Group::List(inputs.into_iter().map(IntoOperand::into_operand).collect())
}

impl<T> FromOutput<Output> for Output<T> {
    fn from_output(output: Output) -> Self {
        Self::new(output.node(), output.index(), output.dtype())
    }
}
from_outputs!([T] Output<T>: Output;);
