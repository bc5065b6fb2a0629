//! The outputs of one call, on their way from the kernel to the host.

#![expect(unsafe_code, reason = "this is where a host's memory becomes a kernel's")]

use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use op_model::convention::Delivery;
use op_model::{ArgDef, Role, Solver, Value};
use smallvec::SmallVec;

use super::{Host, Plan, PlannedOutput, RawTensor};
use crate::tensor::{NOWHERE, layout, same_sizes};
use crate::{DType, Element, Error, Result, Shape, Tensor, ensure};

pub(super) struct Outputs<'a> {
    pub plan: &'a Plan,
    /// A `&mut`, but for its variance. See [`Self::with_host`].
    host: NonNull<dyn Host + 'a>,
    zeroed: SmallVec<Option<Zeroed>, 4>,
    /// How many tensors the host has, whole. No tensor can be delivered twice.
    delivered: Cell<usize>,
    /// Learns the `?` sizes that the kernel chooses, which all outputs must agree on.
    chosen: RefCell<Option<Box<Solver<'static>>>>,
}

/// The memory of an output that is allocated before the kernel runs.
#[derive(Clone)]
struct Zeroed {
    data: NonNull<u8>,
    is_taken: Cell<bool>,
}

impl<'a> Outputs<'a> {
    #[inline]
    pub fn new(plan: &'a Plan, host: &'a mut dyn Host) -> Self {
        let (zeroed, delivered, chosen) = Default::default();
        Self { plan, host: host.into(), zeroed, delivered, chosen }
    }

    #[inline]
    fn with_host<T>(&self, ask: impl FnOnce(&mut dyn Host) -> T) -> T {
        // SAFETY: the host is borrowed for `'a`, only one thread can get here, and the host has no
        // way back to `self`.
        ask(unsafe { &mut *self.host.as_ptr() })
    }

    /// These come before the kernel, so that a lack of memory changes no state.
    #[inline]
    pub fn allocate_zeroed(&mut self) -> Result<()> {
        for (index, output) in self.plan.outputs().iter().enumerate() {
            if let (Delivery::Zeroed, Some(dtype), Some(sizes), Some(layout)) =
                (output.delivery, output.dtype, output.sizes(), output.layout)
            {
                let data = self.with_host(|host| host.allocate_zeroed(index, dtype, sizes));
                let data = data
                    .and_then(|data| checked(data, layout))
                    .map_err(|error| self.blame(index, error))?;
                self.zeroed.resize(index, None);
                self.zeroed.push(Some(Zeroed { data, is_taken: Cell::new(false) }));
                *self.delivered.get_mut() += 1;
            }
        }
        Ok(())
    }

    /// A zeroed output, the first time that it is asked for.
    #[inline]
    pub fn take_zeroed(&self, index: usize) -> Option<RawTensor<'_>> {
        let data = self.zeroed.get(index)?.as_ref().filter(|it| !it.is_taken.replace(true))?.data;
        let output = &self.plan.outputs()[index];
        // SAFETY: the host has promised zeros that only this call uses, and they are given out once.
        Some(unsafe {
            RawTensor::from_parts_mut(data.as_ptr(), output.dtype?, output.sizes()?, None)
        })
    }

    /// Allocates an output, and delivers it if `write` succeeds.
    ///
    /// # Safety
    ///
    /// If it does, it must have written every element. It must keep none of them, and an output may be
    /// delivered only once.
    #[inline]
    pub unsafe fn write<T: Element>(
        &self,
        index: usize,
        chosen: Option<&[usize]>,
        write: impl FnOnce(&'a mut [MaybeUninit<T>]) -> Result<()>,
    ) -> Result<()> {
        let (data, bytes) = self.allocate(index, T::DTYPE, chosen)?;
        // SAFETY: the host has promised the room, and `checked` the alignment.
        write(unsafe {
            std::slice::from_raw_parts_mut(data.as_ptr().cast(), bytes / size_of::<T>())
        })?;
        let output = &self.plan.outputs()[index];
        if output.domain.is_some() {
            let sizes = chosen.map_or_else(|| self.sizes(index), Ok)?;
            // SAFETY: the caller has promised that every element is written.
            output.check_values(unsafe { RawTensor::dense(data, T::DTYPE, sizes) })?;
        }
        self.delivered.update(|count| count + 1);
        Ok(())
    }

    fn allocate(
        &self,
        index: usize,
        dtype: DType,
        chosen: Option<&[usize]>,
    ) -> Result<(NonNull<u8>, usize)> {
        let output = &self.plan.outputs()[index];
        let sizes = chosen.map_or_else(|| self.sizes(index), Ok)?;
        let layout = match output.layout {
            Some(layout) if chosen.is_none() && output.dtype == Some(dtype) => layout,
            _ => {
                self.check(index, dtype, sizes)?;
                layout(dtype, sizes).map_err(|error| self.blame(index, error))?
            }
        };
        let data = self.with_host(|host| host.allocate(index, dtype, sizes));
        let data = data
            .and_then(|data| checked(data, layout))
            .map_err(|error| self.blame(index, error))?;
        Ok((data, layout.size()))
    }

    /// The sizes of an output, or an error if some are the kernel's to choose.
    #[inline]
    pub fn sizes(&self, index: usize) -> Result<&'a [usize]> {
        self.plan.outputs()[index].sizes().ok_or_else(|| self.left_open(index))
    }

    #[cold]
    fn left_open(&self, index: usize) -> Error {
        let shape = &self.plan.outputs()[index].shape;
        self.blame(
            index,
            Error::value(format!("its shape is {shape}, so the kernel must call `with_sizes`")),
        )
    }

    /// Delivers a tensor that the kernel has made for itself.
    pub fn give(&self, index: usize, tensor: Tensor) -> Result<()> {
        self.check(index, tensor.dtype(), tensor.shape())?;
        self.plan.outputs()[index].check_values(tensor.raw())?;
        self.with_host(|host| host.adopt(index, tensor))
            .map_err(|error| self.blame(index, error))?;
        self.delivered.update(|count| count + 1);
        Ok(())
    }

    /// Checks that every output is delivered, and that the zeroed ones are in their domains.
    ///
    /// # Safety
    ///
    /// The kernel must have let go of its outputs.
    #[inline]
    pub unsafe fn check_after_kernel(&self) -> Result<()> {
        let (due, delivered) = (self.plan.outputs().len(), self.delivered.get());
        ensure!(due == delivered, "{BROKEN}: it wrote {delivered} of its {due} output tensors");
        for (zeroed, output) in self.zeroed.iter().zip(self.plan.outputs()) {
            if let (Some(_), Some(zeroed), Some(dtype), Some(sizes)) =
                (&output.domain, zeroed, output.dtype, output.sizes())
            {
                // SAFETY: this is the host's memory for such a tensor, which nothing writes to any more.
                output.check_values(unsafe { RawTensor::dense(zeroed.data, dtype, sizes) })?;
            }
        }
        Ok(())
    }

    #[inline]
    fn check(&self, index: usize, dtype: DType, sizes: &[usize]) -> Result<()> {
        let output = &self.plan.outputs()[index];
        let is_as_planned =
            output.dtype == Some(dtype) && output.sizes().is_some_and(|it| same_sizes(it, sizes));
        if is_as_planned {
            Ok(())
        } else {
            self.check_choice(output, dtype, sizes).map_err(|it| it.context(BROKEN))
        }
    }

    fn check_choice(&self, output: &PlannedOutput, dtype: DType, sizes: &[usize]) -> Result<()> {
        let (arg, shape) = (self.arg(output), Shape::from(sizes));
        let name = &arg.name;
        if let Some(due) = output.dtype.filter(|&due| due != dtype) {
            return Err(Error::wrong_type(format!(
                "output `{name}` must be {due}, but is {dtype}"
            )));
        }
        if arg.shape.is_some() {
            let mut chosen = self.chosen.borrow_mut();
            let solver = chosen.get_or_insert_with(|| self.solver().into());
            solver
                .bind(Role::Output, arg, shape.dims().unwrap_or_default())
                .map_err(Error::value)?;
        }
        let due = &output.shape;
        ensure!(due.admits(sizes), "output `{name}` must have shape {due}, but has {shape}");
        if let Some(largest) = &output.largest {
            let fits = sizes
                .iter()
                .enumerate()
                .all(|(axis, &size)| largest.dim(axis).is_none_or(|most| size <= most));
            ensure!(fits, "output `{name}` may have shape {largest} at most, but has {shape}");
        }
        Ok(())
    }

    /// One that knows the inputs' groups, without which a rule that has several cannot be followed.
    fn solver(&self) -> Solver<'static> {
        let (attrs, def) = (self.plan.attrs(), self.plan.attrs().info().def);
        let length = |attr: Value<'_>| attr.list_len().map_or(Value::Unknown, Value::List);
        let mut solver = Solver::new(def, attrs.operands().map(length));
        for (arg, planned) in def.inputs.iter().zip(&self.plan.inputs) {
            if let (None, Some(input)) = (arg.rank(), planned.tensors.first()) {
                let shape = Shape::from(input.shape.sizes());
                _ = solver.bind(Role::Input, arg, shape.dims().unwrap_or_default());
            }
        }
        solver
    }

    fn arg(&self, output: &PlannedOutput) -> &'static ArgDef {
        &self.plan.attrs().info().def.outputs[output.arg]
    }

    #[cold]
    fn blame(&self, index: usize, error: Error) -> Error {
        error.context(format_args!("output `{}`", self.arg(&self.plan.outputs()[index]).name))
    }
}

pub(crate) const BROKEN: &str = "its kernel broke the spec";

/// The address that a host has given for memory of this layout.
#[inline]
pub(super) fn checked(data: *mut u8, layout: Layout) -> Result<NonNull<u8>> {
    match NonNull::new(data) {
        _ if layout.size() == 0 => Ok(NOWHERE),
        Some(data) if data.addr().get() & (layout.align() - 1) == 0 => Ok(data),
        _ => Err(Error::value("the host's memory for it is missing or not aligned")),
    }
}
