//! What a plan knows of one output tensor.

use std::alloc::Layout;

use op_model::convention::{self, Delivery};
use op_model::{DimRule, OpDef, Role, Solver};
use smallvec::SmallVec;

use super::RawTensor;
use super::domain::Limits;
use super::outputs::BROKEN;
use crate::tensor::layout;
use crate::{DType, Error, Result, Shape};

/// One output tensor, before the kernel has run.
#[derive(Clone, Debug)]
pub struct PlannedOutput {
    /// The position in the spec of the output that it belongs to.
    pub arg: usize,
    /// How it gets to the host.
    pub delivery: Delivery,
    /// Its dtype, unless the kernel chooses that.
    pub dtype: Option<DType>,
    /// What is known of its shape.
    pub shape: Shape,
    /// If the kernel chooses any size: its shape, with the bound of each that has one.
    pub largest: Option<Shape>,
    pub(super) domain: Option<Box<Limits>>,
    sizes: Option<SmallVec<usize, 4>>,
    /// Its memory, if the dtype and the sizes give that.
    pub(super) layout: Option<Layout>,
}

impl PlannedOutput {
    pub(super) fn new(
        op: &'static OpDef,
        arg: usize,
        dtype: Option<DType>,
        shape: Shape,
        solver: &Solver<'_>,
    ) -> Result<Self> {
        let spec = &op.outputs[arg];
        let (delivery, sizes) = (convention::delivery(op, spec), shape.sizes());
        let layout = match (dtype.zip(sizes.as_deref()), delivery) {
            (Some((dtype, sizes)), Delivery::Zeroed) => layout(dtype, sizes).map(Some),
            (None, Delivery::Zeroed) => {
                Err(Error::value(format!("the inputs leave its shape open: {shape}")))
            }
            (known, _) => Ok(known.and_then(|(dtype, sizes)| layout(dtype, sizes).ok())),
        };
        let layout = layout.map_err(|it| it.context(format_args!("output `{}`", spec.name)))?;
        let largest = spec.rule().iter().any(DimRule::is_open).then(|| solver.largest_output(spec));
        let largest = largest.transpose().map_err(Error::value)?.map(Shape::from);
        let domain = Limits::of(Role::Output, spec, solver)?.map(Box::new);
        Ok(Self { arg, delivery, dtype, shape, largest, domain, sizes, layout })
    }

    /// Its sizes, unless they depend on values.
    #[inline]
    pub fn sizes(&self) -> Option<&[usize]> {
        self.sizes.as_deref()
    }

    pub(super) fn forget_shape(&mut self) {
        (self.shape, self.sizes, self.layout) = (Shape::unknown(), None, None);
    }

    /// Holds the kernel to the output's domain, if it has one.
    pub(super) fn check_values(&self, tensor: RawTensor<'_>) -> Result<()> {
        let Some(limits) = &self.domain else { return Ok(()) };
        let copy = (!tensor.is_ready(false)).then(|| tensor.to_tensor()).transpose()?;
        limits.check(copy.as_ref().map_or(tensor, |it| it.raw())).map_err(|it| it.context(BROKEN))
    }
}
