//! One call of an op, as data.

use std::sync::Arc;

use ndarray::{ArrayD, ArrayRef, Dimension};
use op_model::AttrValue;

use super::cases::Cases;
use super::checks::{Examiner, Verdict};
use super::file::File;
use super::literal::{Literal, with_string};
use super::numbers::{epsilon, from_reals, reals, weight};
use super::{Check, Failure};
use crate::{
    Attrs, DType, Error, FromAttr, Group, Op, OpInfo, Result, Strings, Tensor, element_count,
};

/// The attrs and the inputs of a call. It prints as the Rust that makes it.
///
/// A mistake in making one, such as an unknown name, is reported when it is checked.
#[derive(Clone, Debug)]
#[must_use]
pub struct Call {
    pub(crate) op: &'static OpInfo,
    /// Those that are set.
    pub(crate) attrs: Vec<Option<AttrValue>>,
    pub(crate) inputs: Vec<Group<Tensor>>,
    pub(crate) key: u64,
    pub(super) files: Vec<Arc<File>>,
    mistake: Option<Error>,
}

impl Call {
    /// One with no attrs and no inputs so far.
    pub fn of<O: Op>() -> Self {
        Self::new(O::INFO)
    }

    /// The same for an op that is known only by its name.
    pub fn new(op: &'static OpInfo) -> Self {
        let blank = |is_list| if is_list { Group::List(Vec::new()) } else { Group::Absent };
        let inputs = op.def.inputs.iter().map(|input| blank(input.is_list())).collect();
        let attrs = vec![None; op.def.attrs.len()];
        Self { op, attrs, inputs, key: 0, files: Vec::new(), mistake: None }
    }

    /// Sets an attr.
    pub fn attr(self, name: &str, value: impl Literal) -> Self {
        let (def, index) = (self.op.def, self.op.def.attr_index(name));
        let value = value.value(index.map_or(op_model::AttrKind::Int, |it| def.attrs[it].kind));
        self.edit(|call| {
            _ = call.op.draft().attr(name, value.clone())?;
            index.inspect(|&index| call.attrs[index] = Some(value));
            Ok(())
        })
    }

    /// Sets an attr to the path of a new file with these contents, or adds that to a list of paths.
    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.edit(|call| {
            let file = File::new(contents.as_ref())?;
            let with_path = |at: usize| {
                with_string(&call.op.def.attrs[at], call.attrs[at].as_ref(), file.name())
            };
            let value = call.op.def.attr_index(name).map_or(AttrValue::Bool(false), with_path);
            *call = call.clone().attr(name, value);
            call.files.push(file.into());
            Ok(())
        })
    }

    /// Sets an input, or adds a tensor to one that is a list. The `values` start again until they
    /// fill the shape. Each complex number takes two.
    pub fn input(
        self,
        name: &str,
        dtype: DType,
        sizes: &[usize],
        values: impl IntoIterator<Item: Into<f64>>,
    ) -> Self {
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        self.put(name, from_reals(dtype, sizes, &values))
    }

    /// The same for strings.
    pub fn strings(
        self,
        name: &str,
        sizes: &[usize],
        values: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Self {
        let values: Strings = values.into_iter().collect();
        let all = (0..values.len()).cycle().take(element_count(sizes)).map(|at| &values[at]);
        self.put(name, all.collect::<Strings>().reshape(sizes).map(Tensor::from))
    }

    /// The same for an array or a tensor.
    pub fn tensor(self, name: &str, tensor: impl Into<Tensor>) -> Self {
        self.put(name, tensor.into().into_unshared())
    }

    /// Gives an input that is set other numbers, in the dtype that it has.
    pub fn with_reals<D: Dimension>(self, name: &str, values: &ArrayRef<f64, D>) -> Self {
        let dtype = self.tensors(name).first().map_or(DType::Double, Tensor::dtype);
        let sizes = &values.shape()[..values.ndim().saturating_sub(dtype.is_complex().into())];
        self.input(name, dtype, sizes, values.iter().copied())
    }

    /// Sets the number from which a random op's key is made.
    pub fn key(self, key: u64) -> Self {
        Self { key, ..self }
    }

    /// The attr called `name`, or its default, as the type that its getter has.
    ///
    /// # Panics
    ///
    /// If the call has no such attr.
    pub fn get<'a, T: FromAttr<'a>>(&'a self, name: &str) -> T {
        let def = self.op.def;
        let value = def
            .attr_index(name)
            .and_then(|it| self.attrs[it].as_ref().or(def.attrs[it].default.as_ref()));
        let value = value.and_then(T::from_attr);
        value.unwrap_or_else(|| {
            panic!("the call has no attr `{name}` of type {}", std::any::type_name::<T>())
        })
    }

    /// The tensor of an input, its tensors if it is a list, or none if the call is without it.
    ///
    /// # Panics
    ///
    /// If the op has no such input.
    pub fn tensors(&self, name: &str) -> &[Tensor] {
        &self.inputs[self.position(name).unwrap_or_else(|error| panic!("{error}"))]
    }

    /// The numbers of an input's first tensor, whatever its dtype. Complex ones have a last axis of 2.
    ///
    /// # Panics
    ///
    /// If there is no such tensor of numbers.
    pub fn reals(&self, name: &str) -> ArrayD<f64> {
        let array = self.tensors(name).first().and_then(|tensor| {
            let sizes = [tensor.shape(), if tensor.dtype().is_complex() { &[2] } else { &[] }];
            ArrayD::from_shape_vec(sizes.concat(), reals(tensor)).ok()
        });
        array.unwrap_or_else(|| panic!("the call has no numbers as `{name}`"))
    }

    /// Puts this one call through the checks. It fails too if the call is refused.
    pub fn check(self) -> Result<(), Failure> {
        let cases = Cases::of(self.op);
        let fault = match Examiner::new(&cases).examine(&self) {
            Ok(Verdict::Passed { .. }) => return Ok(()),
            Ok(Verdict::Refused(error)) => {
                Check::Examples.fault(format!("it refuses the call: {error}"))
            }
            Err(fault) => fault,
        };
        Err(fault.in_call(self))
    }

    fn edit(mut self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mistake = edit(&mut self).err();
        Self { mistake: self.mistake.or(mistake), ..self }
    }

    fn put(self, name: &str, tensor: Result<Tensor>) -> Self {
        self.edit(|call| {
            let tensor = tensor.map_err(|error| error.context(format_args!("input `{name}`")))?;
            let position = call.position(name)?;
            match &mut call.inputs[position] {
                Group::List(tensors) => tensors.push(tensor),
                group => *group = Group::One(tensor),
            }
            Ok(())
        })
    }

    fn position(&self, name: &str) -> Result<usize> {
        let position = self.op.def.inputs.iter().position(|input| input.name == name);
        position.ok_or_else(|| self.op.blame(Error::value(format!("there is no input `{name}`"))))
    }

    pub(crate) fn checked_attrs(&self) -> Result<Attrs> {
        let values = self.attrs.iter().enumerate().filter_map(|(at, it)| Some((at, it.clone()?)));
        let draft = values.fold(self.op.draft(), |draft, (at, value)| draft.put(at, value));
        self.mistake.clone().map_or_else(|| draft.check(), Err)
    }

    pub(crate) fn all_tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.inputs.iter().flat_map(|group| group.iter())
    }

    pub(super) fn elements(&self) -> usize {
        self.all_tensors().map(|tensor| element_count(tensor.shape())).sum()
    }

    /// The same call with other numbers in one tensor.
    pub(super) fn changed(&self, (input, tensor): (usize, usize), values: &[f64]) -> Self {
        self.clone().edit(|call| {
            let tensor = &mut call.inputs[input][tensor];
            *tensor = from_reals(tensor.dtype(), tensor.shape(), values)?;
            Ok(())
        })
    }

    /// The same call with each float moved. `nudge` also gets a [`weight`] of that float's own.
    pub(super) fn nudged(&self, nudge: impl Fn(f64, f64) -> f64) -> Self {
        self.places().into_iter().enumerate().fold(self.clone(), |call, (turn, place)| {
            let tensor = &self.inputs[place.0][place.1];
            let moved = (turn << 20..).zip(reals(tensor)).map(|(at, it)| nudge(it, weight(at)));
            if epsilon(tensor.dtype()).is_some() {
                call.changed(place, &Vec::from_iter(moved))
            } else {
                call
            }
        })
    }

    /// Where each input tensor is: the position of its input, and its place among that one's tensors.
    pub(super) fn places(&self) -> Vec<(usize, usize)> {
        let places = |(input, group): (_, &Group<_>)| (0..group.len()).map(move |at| (input, at));
        self.inputs.iter().enumerate().flat_map(places).collect()
    }
}
