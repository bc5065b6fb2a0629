//! What every kernel has, whatever its op.

use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::glue::Call;
use super::typed::Instance;
use crate::{DType, Element, Op, Result};

/// A kernel of the op `O`: tables that never change, beside a state that calls advance.
///
/// The arithmetic goes in the op's generated `Run` trait. An op that needs neither tables nor
/// state is a kernel of itself, and needs no impl of this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel of `{O}`",
    label = "implement `opwright::Kernel<{O}>` for it"
)]
pub trait Kernel<O>: Sized + Send + Sync + 'static {
    /// All that calls change. It must be `()` unless the spec has `.SetIsStateful()`. With the
    /// attrs, this is what a pickle holds.
    type State: Serialize + DeserializeOwned + Send + 'static;

    /// Raise this when `State` changes its layout, so that older states are refused, not misread.
    const STATE_VERSION: u32 = 1;

    /// Whether a call never waits, and takes only some nanoseconds for each element of its tensors.
    /// Python then keeps its GIL during a small call, as NumPy does.
    const IS_QUICK: bool = false;

    /// Builds the tables and the first state. The attrs have passed every check of the spec.
    fn new(op: &O) -> Result<(Self, Self::State)>;

    /// Refuses a saved state that does not fit these tables, such as one from a file since edited.
    fn check_state(&self, state: &Self::State) -> Result<()> {
        let _ = state;
        Ok(())
    }

    /// What `new` has read, such as "the vocabulary", and its checksum. A saved op is refused if
    /// that has changed since.
    fn checksum(&self) -> Option<(&'static str, u32)> {
        None
    }

    /// The files that `new` reads. A Python function makes a new kernel when one of them changes.
    fn files(op: &O) -> Vec<PathBuf> {
        let _ = op;
        Vec::new()
    }
}

/// The state of a kernel whose op is not stateful.
#[diagnostic::on_unimplemented(
    message = "this kernel keeps the state `{Self}`, but its op is not stateful",
    label = "add `.SetIsStateful()` to the spec, or make `State` `()`",
    note = "callers share, drop and repeat the calls of an op that is not stateful"
)]
pub trait NoState {}

#[diagnostic::do_not_recommend]
impl NoState for () {}

impl<O: Op> Kernel<O> for O {
    type State = ();

    fn new(op: &O) -> Result<(Self, ())> {
        Ok((op.clone(), ()))
    }
}

/// An op that kernels can implement. Generated.
pub trait Runnable<K: Kernel<Self>>: Sized {
    /// The type with the op's typed `run`.
    type Instance;
    /// For each generic, its element types. Both levels are lists of the form `(A, (B, ()))`.
    type Choices;

    /// Puts an instance together.
    fn instance(kernel: Instance<Self, K>, state: K::State) -> Self::Instance;
}

/// The glue from a checked call to `Run::run`, for one choice of element types. Generated.
pub trait Invoke<K: Kernel<Self>, Types>: Sized {
    /// Takes the args from `call`, runs the kernel, and gives `call` what it returns.
    fn invoke(kernel: &K, state: &mut K::State, call: &mut Call<'_, '_>) -> Result<()>;
}

/// A dtype for each of a kernel's generics.
pub type DTypes = smallvec::SmallVec<DType, 8>;

/// One element type for each generic, as a list of the form `(((), A), B)`.
pub trait Chosen {
    /// Their dtypes.
    fn dtypes() -> DTypes;
}

impl Chosen for () {
    #[inline]
    fn dtypes() -> DTypes {
        DTypes::new()
    }
}

impl<Earlier: Chosen, T: Element> Chosen for (Earlier, T) {
    #[inline]
    fn dtypes() -> DTypes {
        let mut dtypes = Earlier::dtypes();
        dtypes.push(T::DTYPE);
        dtypes
    }
}

/// A kernel's entry point for one choice of dtypes.
pub type Variant<K, State> = (Box<[DType]>, fn(&K, &mut State, &mut Call<'_, '_>) -> Result<()>);

/// Walks every combination of [`Runnable::Choices`], which instantiates the kernel for each.
///
/// Doing this in the type system lets `register_kernel!` cover an op's dtypes without their being
/// written again, and costs nothing for ops that have no kernel.
pub trait Combinations<O, K: Kernel<O>, Earlier> {
    /// Adds each combination that starts with `Earlier`.
    fn collect(variants: &mut Vec<Variant<K, K::State>>);

    /// Those combinations.
    fn variants() -> Vec<Variant<K, K::State>> {
        let mut variants = Vec::new();
        Self::collect(&mut variants);
        variants
    }
}

impl<O: Invoke<K, Earlier>, K: Kernel<O>, Earlier: Chosen> Combinations<O, K, Earlier> for () {
    fn collect(variants: &mut Vec<Variant<K, K::State>>) {
        variants.push((Earlier::dtypes().as_slice().into(), O::invoke));
    }
}

impl<O, K: Kernel<O>, Earlier, Later> Combinations<O, K, Earlier> for ((), Later) {
    fn collect(_: &mut Vec<Variant<K, K::State>>) {}
}

impl<O, K: Kernel<O>, Earlier, T, Others, Later> Combinations<O, K, Earlier>
    for ((T, Others), Later)
where
    Later: Combinations<O, K, (Earlier, T)>,
    (Others, Later): Combinations<O, K, Earlier>,
{
    fn collect(variants: &mut Vec<Variant<K, K::State>>) {
        Later::collect(variants);
        <(Others, Later)>::collect(variants);
    }
}

/// Chooses what `register_kernel!` registers, so that a missing `impl Run` is one error, and not one
/// for each dtype. The compiler prefers the inherent `CHOICES` wherever its bound holds.
pub struct Covered<O, K, Choices>(PhantomData<(O, K, Choices)>);

impl<O, K: Kernel<O>, Choices: First<Only: Combinations<O, K, ()>>> Covered<O, K, Choices> {
    /// All of them, since the kernel has the first.
    pub const CHOICES: PhantomData<Choices> = PhantomData;
}

/// What is left for a kernel that lacks the first choice.
pub trait Uncovered<Only> {
    /// That one alone, which the compiler then reports.
    const CHOICES: PhantomData<Only> = PhantomData;
}

impl<O, K, Choices: First> Uncovered<Choices::Only> for Covered<O, K, Choices> {}

/// Cuts [`Runnable::Choices`] down to the first element type of each generic.
pub trait First {
    /// Those.
    type Only;
}

impl First for () {
    type Only = ();
}

impl<T, Others, Later: First> First for ((T, Others), Later) {
    type Only = ((T, ()), Later::Only);
}
