//! What a `SetShapeFn` function works with.

use std::cell::{Cell, OnceCell};

use op_model::{ArgDef, Role};

use super::RawTensor;
use crate::{Attrs, DType, Dim, Error, FromAttr, Group, Result, Shape, Tensor, TensorView, ensure};

/// A function that says of an op's shapes what its shape rule cannot.
///
/// It runs after the rule, both in `infer_shapes` and before the kernel. Its answer must depend on
/// its context alone, since it is not asked again while calls look the same to it.
pub type ShapeFn = fn(&mut InferenceContext<'_>) -> Result<()>;

/// What is known of a tensor before it exists.
///
/// It converts from a [`Shape`] or an array of dims, and from a [`Tensor`] for a constant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TensorInfo {
    /// Its dtype.
    pub dtype: Option<DType>,
    /// Its shape.
    pub shape: Shape,
    /// Its value, if it is a constant.
    pub value: Option<Tensor>,
}

impl From<Shape> for TensorInfo {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

impl<const RANK: usize> From<[usize; RANK]> for TensorInfo {
    fn from(sizes: [usize; RANK]) -> Self {
        Shape::from(sizes).into()
    }
}

impl<const RANK: usize> From<[Dim; RANK]> for TensorInfo {
    fn from(dims: [Dim; RANK]) -> Self {
        Shape::from(dims).into()
    }
}

impl From<Tensor> for TensorInfo {
    fn from(tensor: Tensor) -> Self {
        let (dtype, shape) = (tensor.dtype(), tensor.shape().into());
        Self { dtype: Some(dtype), shape, value: Some(tensor) }
    }
}

/// One input tensor, as a shape function sees it.
#[derive(Debug)]
pub(super) struct Seen<'a> {
    pub shape: Shape,
    pub value: Option<RawTensor<'a>>,
    /// Made if the function asks for a value that is not in standard layout.
    pub copy: OnceCell<Tensor>,
}

/// Picks an input or an output: by name, or by its position in the spec.
pub trait ArgKey: Copy + std::fmt::Debug {
    #[doc(hidden)]
    fn position(self, args: &[ArgDef]) -> Option<usize>;
}

impl ArgKey for &str {
    fn position(self, args: &[ArgDef]) -> Option<usize> {
        args.iter().position(|arg| arg.name == self)
    }
}

impl ArgKey for usize {
    fn position(self, args: &[ArgDef]) -> Option<usize> {
        (self < args.len()).then_some(self)
    }
}

/// The attrs and the input shapes of one call, and the output shapes so far.
#[derive(Debug)]
pub struct InferenceContext<'a> {
    pub(crate) attrs: &'a Attrs,
    pub(super) inputs: &'a [Group<Seen<'a>>],
    pub(super) outputs: &'a mut [Group<Shape>],
    pub(super) has_read_values: &'a Cell<bool>,
}

impl<'a> InferenceContext<'a> {
    /// The attr called `name`, as the type that its getter has.
    pub fn attr<T: FromAttr<'a>>(&self, name: &str) -> Result<T> {
        let index = self.attrs.info().def.attr_index(name);
        let value = index.and_then(|index| self.attrs.values()[index].as_ref());
        value.and_then(T::from_attr).ok_or_else(|| {
            let ty = std::any::type_name::<T>();
            Error::wrong_type(format!("its shape function asks for an attr `{name}` of type {ty}"))
        })
    }

    /// The shape of an input that is one tensor.
    pub fn input(&self, key: impl ArgKey) -> Result<&'a Shape> {
        self.seen(key).map(|(_, seen)| &seen.shape)
    }

    /// The shapes of an input that is a list. An optional one has one or none.
    pub fn inputs(&self, key: impl ArgKey) -> Result<Vec<&'a Shape>> {
        let (position, _) = self.find(Role::Input, key)?;
        Ok(self.inputs[position].iter().map(|seen| &seen.shape).collect())
    }

    /// The dims of an input that must have this rank. They are all `None` if its rank is unknown.
    pub fn input_dims<const RANK: usize>(&self, key: impl ArgKey) -> Result<[Dim; RANK]> {
        let (arg, Seen { shape, .. }) = self.seen(key)?;
        let fits = shape.rank().is_none_or(|rank| rank == RANK);
        ensure!(fits, "input `{}` must have rank {RANK}, but has shape {shape}", arg.name);
        Ok(std::array::from_fn(|axis| shape.dim(axis)))
    }

    /// The value of an input, if it is known. Before a kernel runs, it always is.
    pub fn constant(&self, key: impl ArgKey) -> Result<Option<TensorView<'a>>> {
        self.has_read_values.set(true);
        let (_, Seen { value: Some(value), copy, .. }) = self.seen(key)? else { return Ok(None) };
        if value.is_ready(false) {
            return Ok(Some(value.shared().into_view(None)));
        }
        let tensor = value.to_tensor()?;
        Ok(Some(copy.get_or_init(|| tensor).view()))
    }

    /// The elements of an `int32` or `int64` input, such as an axis, if they are known.
    pub fn constant_ints(&self, key: impl ArgKey) -> Result<Option<Vec<i64>>> {
        Ok(match self.constant(key)? {
            Some(TensorView::Int32(ints)) => Some(ints.iter().copied().map(i64::from).collect()),
            Some(TensorView::Int64(ints)) => Some(ints.iter().copied().collect()),
            _ => None,
        })
    }

    /// Adds to what is known of an output's shape, or of each of its shapes if it is a list.
    pub fn set_output(&mut self, key: impl ArgKey, shape: impl Into<Shape>) -> Result<()> {
        let (position, _) = self.find(Role::Output, key)?;
        self.set_outputs(key, vec![shape.into(); self.outputs[position].len()])
    }

    /// Adds to what is known of the shapes of an output that is a list.
    pub fn set_outputs(&mut self, key: impl ArgKey, shapes: Vec<Shape>) -> Result<()> {
        let (position, ArgDef { name, .. }) = self.find(Role::Output, key)?;
        let (due, given) = (self.outputs[position].len(), shapes.len());
        ensure!(due == given, "output `{name}` has {due} tensors, but was given {given} shapes");
        for (known, shape) in self.outputs[position].iter_mut().zip(shapes) {
            *known = known.merge(&shape).ok_or_else(|| {
                Error::value(format!("output `{name}` cannot have both shape {known} and {shape}"))
            })?;
        }
        Ok(())
    }

    fn find(&self, role: Role, key: impl ArgKey) -> Result<(usize, &'static ArgDef)> {
        let args = self.attrs.info().def.args(role);
        let missing = || Error::value(format!("its shape function asks for an {role} {key:?}"));
        key.position(args).map(|position| (position, &args[position])).ok_or_else(missing)
    }

    fn seen(&self, key: impl ArgKey) -> Result<(&'static ArgDef, &'a Seen<'a>)> {
        let (position, arg) = self.find(Role::Input, key)?;
        ensure!(
            matches!(self.inputs[position], Group::One(_)),
            "input `{}` is {}, so its shape function needs `inputs`",
            arg.name,
            if arg.is_list() { "a list" } else { "optional" }
        );
        Ok((arg, &self.inputs[position][0]))
    }
}
