//! Every check of a call that needs no values, made once for all calls that look alike.

use std::ops::Range;

use op_model::Role;
use op_model::convention::{self, Delivery};

use super::domain::Limits;
use super::infer::{Inference, Operand};
use super::kernel::DTypes;
use super::{PlannedOutput, RawTensor};
use crate::tensor::{DynShape, count, same_sizes};
use crate::{Attrs, DType, Error, Group, Result};

/// An input as [`plan`] sees it: a [`RawTensor`], or only a dtype and sizes.
pub trait Described {
    /// Its dtype and its sizes.
    fn describe(&self) -> (DType, &[usize]);

    /// Its elements, for a shape function that asks for them.
    fn value(&self) -> Option<RawTensor<'_>> {
        None
    }
}

impl Described for (DType, &[usize]) {
    fn describe(&self) -> (DType, &[usize]) {
        *self
    }
}

impl Described for RawTensor<'_> {
    #[inline]
    fn describe(&self) -> (DType, &[usize]) {
        (self.dtype(), self.sizes())
    }

    fn value(&self) -> Option<RawTensor<'_>> {
        Some(self.shared())
    }
}

/// What [`plan`] has found. It never changes, so keep it for each call that it [`fits`](Self::fits).
#[derive(Debug)]
pub struct Plan {
    attrs: Attrs,
    pub(super) inputs: Vec<PlannedArg>,
    /// The inputs that have a domain, by position.
    pub(super) domains: Vec<(usize, Limits)>,
    generics: DTypes,
    outputs: Vec<PlannedOutput>,
    /// For each output of the spec, its delivery and its part of `outputs`.
    pub(super) args: Vec<(Delivery, Range<usize>)>,
    /// Whether a shape function looks at values, and so must be asked again in each call.
    pub(super) reads_values: bool,
    elements: usize,
}

#[derive(Debug)]
pub(super) struct PlannedArg {
    pub is_ref: bool,
    pub tensors: Group<PlannedInput>,
}

#[derive(Debug)]
pub(super) struct PlannedInput {
    dtype: DType,
    pub shape: DynShape,
}

/// Checks the dtypes and shapes of a call's inputs, one group for each in the spec, and works out
/// those of its outputs.
pub fn plan(attrs: &Attrs, inputs: &[Group<impl Described>]) -> Result<Plan> {
    Plan::new(attrs, &[], inputs)
}

impl Plan {
    /// `generics` are the element types of a typed call, and are empty for any other.
    pub(super) fn new(
        attrs: &Attrs,
        generics: &[DType],
        inputs: &[Group<impl Described>],
    ) -> Result<Self> {
        let mut plan =
            Self::for_values(attrs, generics, inputs).map_err(|it| attrs.info().blame(it))?;
        if plan.reads_values {
            plan.outputs.iter_mut().for_each(PlannedOutput::forget_shape);
        }
        Ok(plan)
    }

    /// A plan that may hold only for these very values.
    pub(super) fn for_values(
        attrs: &Attrs,
        generics: &[DType],
        inputs: &[Group<impl Described>],
    ) -> Result<Self> {
        let def = attrs.info().def;
        let operands = inputs.iter().map(|group| {
            group.map_ref(|input| {
                let (dtype, sizes) = input.describe();
                let dims = Some(sizes.iter().copied().map(Some).collect());
                Operand { dtype: Some(dtype), dims, value: input.value() }
            })
        });
        let inference = Inference::new(attrs, generics, &operands.collect::<Vec<_>>())?;
        let generic = |&attr: &usize| {
            let name = &def.attrs[attr].name;
            let unknown = || Error::wrong_type(format!("no tensor shows what `{name}` is"));
            inference.dtype(attr).ok_or_else(unknown)
        };
        let generics = attrs.generics().iter().map(generic).collect::<Result<_>>()?;
        let (mut outputs, mut args) = (Vec::new(), Vec::new());
        for (arg, group) in inference.outputs.iter().enumerate() {
            let delivery = convention::delivery(def, &def.outputs[arg]);
            args.push((delivery, outputs.len()..outputs.len() + group.len()));
            for (dtype, dims) in group.iter() {
                outputs.push(PlannedOutput::new(
                    def,
                    arg,
                    *dtype,
                    dims.clone().into(),
                    &inference.solver,
                )?);
            }
        }
        let mut domains = Vec::new();
        for (position, arg) in def.inputs.iter().enumerate().filter(|it| !inputs[it.0].is_empty()) {
            let limits = Limits::of(Role::Input, arg, &inference.solver)?;
            domains.extend(limits.map(|limits| (position, limits)));
        }
        let sizes = inputs.iter().flat_map(|group| group.iter()).map(|it| Some(it.describe().1));
        let lens = sizes
            .chain(outputs.iter().map(PlannedOutput::sizes))
            .map(|it| it.map_or(usize::MAX, count));
        let elements = lens.fold(0, usize::saturating_add);
        let inputs = def.inputs.iter().zip(inputs).map(|(arg, group)| {
            let tensors = group.map_ref(|input| {
                let (dtype, sizes) = input.describe();
                PlannedInput { dtype, shape: DynShape::new(sizes) }
            });
            PlannedArg { is_ref: arg.is_ref, tensors }
        });
        let (inputs, reads_values) = (inputs.collect(), inference.has_read_values);
        Ok(Self {
            attrs: attrs.clone(),
            inputs,
            domains,
            generics,
            outputs,
            args,
            reads_values,
            elements,
        })
    }

    /// Whether it was made for inputs of these dtypes and shapes.
    #[inline]
    pub fn fits(&self, inputs: &[Group<impl Described>]) -> bool {
        self.fits_where(inputs, |_, _| true)
    }

    /// The same, if `holds` also does for each tensor, given whether it is a `Ref`.
    #[inline]
    pub(super) fn fits_where<T: Described>(
        &self,
        inputs: &[Group<T>],
        holds: impl Fn(&T, bool) -> bool,
    ) -> bool {
        self.inputs.len() == inputs.len()
            && self.inputs.iter().zip(inputs).all(|(PlannedArg { is_ref, tensors }, group)| {
                let fits = |due: &PlannedInput, input: &T| {
                    let (dtype, sizes) = input.describe();
                    dtype == due.dtype
                        && same_sizes(due.shape.sizes(), sizes)
                        && holds(input, *is_ref)
                };
                match (tensors, group) {
                    (Group::One(due), Group::One(input)) => fits(due, input),
                    (Group::List(due), Group::List(list)) => {
                        due.len() == list.len()
                            && due.iter().zip(list).all(|(due, it)| fits(due, it))
                    }
                    (Group::Absent, Group::Absent) => true,
                    _ => false,
                }
            })
    }

    /// Checks one tensor of an input against its domain. `fetch` is asked for it only if there is one.
    #[cfg(feature = "hosts")]
    pub(crate) fn check_domain(
        &self,
        input: usize,
        fetch: impl FnOnce(&dyn Fn(RawTensor<'_>) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let limits = self.domains.iter().find(|(position, _)| *position == input);
        limits.map_or(Ok(()), |(_, limits)| fetch(&|tensor| limits.check(tensor)))
    }

    /// How many elements the inputs and the outputs have, or `usize::MAX` if the kernel chooses.
    #[inline]
    pub fn elements(&self) -> usize {
        self.elements
    }

    /// The attrs that it was made for.
    #[inline]
    pub fn attrs(&self) -> &Attrs {
        &self.attrs
    }

    /// The dtype of each of the kernel's generics.
    #[inline]
    pub fn generics(&self) -> &[DType] {
        &self.generics
    }

    /// Every output tensor, in the spec's order, with those of a list one after another.
    #[inline]
    pub fn outputs(&self) -> &[PlannedOutput] {
        &self.outputs
    }

    /// Sorts an item for each of the [`outputs`](Self::outputs) into a group for each in the spec.
    #[inline]
    pub fn group<T>(
        &self,
        items: impl IntoIterator<Item = T>,
    ) -> impl ExactSizeIterator<Item = Group<T>> {
        let mut items = items.into_iter();
        self.attrs.info().def.outputs.iter().zip(&self.args).map(move |(arg, (_, range))| match arg
            .is_list()
        {
            true => Group::List(items.by_ref().take(range.len()).collect()),
            false if range.is_empty() => Group::Absent,
            false => Group::One(items.next().expect("each output has an item")),
        })
    }
}
