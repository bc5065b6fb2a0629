//! ONNX Runtime's tensors, as the inputs and the outputs of one call. Only strings are copied.

use std::marker::PhantomData;

use op_model::onnx;

use super::api::{Handle, api, done, written};
use crate::call::{Host, Plan, RawTensor};
use crate::hosts::library::slice;
use crate::hosts::unwanted::Unwanted;
use crate::hosts::{PerAxis, converted};
use crate::random::Key;
use crate::tensor::{Buffer, layout};
use crate::{DType, Error, Result, Strings, Tensor, element_count, ensure};

/// The dtype and the sizes of a tensor.
///
/// # Safety
///
/// `value` must be an `OrtValue` that lives for `'a`.
#[inline]
unsafe fn describe<'a>(value: Handle) -> Result<(DType, &'a [i64])> {
    let (mut sizes, mut rank) = (std::ptr::null(), 0);
    // SAFETY: it writes all three, and the sizes are the value's own.
    unsafe {
        let code = written(|to| (api().describe)(value, to, &raw mut sizes, &raw mut rank))?;
        let dtype =
            onnx::dtype_of(code).ok_or_else(|| Error::wrong_type("a dtype is not supported"))?;
        Ok((dtype, slice(sizes, rank)))
    }
}

/// An input of a call that lasts for `'a`.
pub(super) enum Input<'a> {
    Lent { data: *const u8, dtype: DType, sizes: PerAxis<usize>, call: PhantomData<&'a ()> },
    Copied(Box<Tensor>),
}

impl Input<'_> {
    /// # Safety
    ///
    /// `context` must be an `OrtKernelContext` that has such an input, and outlives the result.
    #[inline]
    pub unsafe fn at(context: Handle, index: usize) -> Result<Option<Self>> {
        // SAFETY: the caller has promised the input, and it is null if the node is without it.
        unsafe {
            let value = written(|to| (api().input)(context, index, to))?;
            if value.is_null() {
                return Ok(None);
            }
            let (dtype, sizes) = describe(value)?;
            let sizes = converted(sizes, |it| it as usize);
            if dtype == DType::String {
                return Ok(Some(Self::Copied(Box::new(strings(value, &sizes)?.into()))));
            }
            let (room, data) = (layout(dtype, &sizes)?, written(|to| (api().data)(value, to))?);
            // A caller's own memory may lie anywhere, and hold any byte as a bool.
            let bytes = slice(data, room.size());
            let is_odd = dtype == DType::Bool && bytes.iter().fold(0, |all, byte| all | byte) > 1;
            if is_odd || data.addr() & (room.align() - 1) != 0 {
                let copy = Buffer::from_bytes(dtype, &sizes, |copy| {
                    let tidy =
                        |(to, &from): (&mut u8, &u8)| *to = if is_odd { from.min(1) } else { from };
                    copy.iter_mut().zip(bytes).for_each(tidy);
                    Ok(())
                });
                return Ok(Some(Self::Copied(copy?.into_tensor().into())));
            }
            Ok(Some(Self::Lent { data, dtype, sizes, call: PhantomData }))
        }
    }

    #[inline]
    pub fn raw(&self) -> RawTensor<'_> {
        match self {
            // SAFETY: `at` has checked it, and no input changes during a call.
            Self::Lent { data, dtype, sizes, .. } => unsafe {
                RawTensor::from_parts(*data, *dtype, sizes, None)
            },
            Self::Copied(tensor) => tensor.raw(),
        }
    }

    pub fn key(&self) -> Result<Key> {
        let raw = self.raw();
        ensure!(
            (raw.dtype(), raw.sizes()) == (DType::Int64, &[3]),
            "its key must be three numbers of int64"
        );
        Ok(bytemuck::pod_read_unaligned::<[u64; 3]>(&raw.to_bytes()?).into())
    }
}

unsafe fn strings(value: Handle, sizes: &[usize]) -> Result<Strings> {
    let count = element_count(sizes);
    // SAFETY: it gets the room that it has asked for, and an offset for each string.
    unsafe {
        let len = written(|to| (api().strings_len)(value, to))?;
        let (mut bytes, mut offsets) = (vec![0; len], vec![len; count + 1]);
        done((api().read_strings)(value, bytes.as_mut_ptr(), len, offsets.as_mut_ptr(), count))?;
        Strings::from_parts(bytes, offsets).reshape(sizes)
    }
}

/// Has the runtime allocate the outputs that the graph wants.
pub(super) struct Outputs<'a> {
    context: Handle,
    plan: &'a Plan,
    count: usize,
    key: Option<Key>,
    unwanted: Unwanted,
}

impl<'a> Outputs<'a> {
    /// # Safety
    ///
    /// `context` must be an `OrtKernelContext` that outlives the result.
    #[inline]
    pub unsafe fn new(context: Handle, plan: &'a Plan, key: Option<Key>) -> Result<Self> {
        // SAFETY: the caller has promised the context.
        let count = unsafe { written(|to| (api().output_count)(context, to)) }?;
        let outputs = &plan.attrs().info().def.outputs;
        if let Some(list) = outputs.last().filter(|it| it.is_list()) {
            let first = outputs.len() - 1;
            let (due, found) = (
                plan.outputs().iter().filter(|it| it.arg == first).count(),
                count.saturating_sub(first),
            );
            let is_dropped = list.is_saved && found == 0;
            ensure!(
                due == found || is_dropped,
                "output `{}` has {due} tensors, but the node has {found}",
                list.name
            );
        }
        Ok(Self { context, plan, count, key, unwanted: Unwanted::default() })
    }

    /// A graph may name an optional output that the call is without. It gets an empty tensor.
    #[inline]
    pub fn fill_absent(&self) -> Result<()> {
        for (index, output) in
            self.plan.attrs().info().def.outputs.iter().enumerate().take(self.count)
        {
            if output.is_optional() && self.plan.outputs().iter().all(|it| it.arg != index) {
                // SAFETY: `new` was promised the context, and there is one size.
                unsafe { written(|to| (api().output)(self.context, index, &0, 1, to)) }?;
            }
        }
        Ok(())
    }

    /// A new tensor of the runtime's, unless the node is without this output.
    #[inline]
    fn value(&self, output: usize, dtype: DType, sizes: &[usize]) -> Result<Option<Handle>> {
        let (outputs, shape) = (self.plan.outputs(), converted(sizes, |it| it as i64));
        let arg = outputs[output].arg;
        let index = arg + output - outputs.partition_point(|it| it.arg < arg);
        if index >= self.count {
            return Ok(None);
        }
        // SAFETY: `new` was promised the context, and there is a size for each axis.
        unsafe {
            let value =
                written(|to| (api().output)(self.context, index, shape.as_ptr(), shape.len(), to))?;
            if value.is_null() {
                return Ok(None);
            }
            // The graph has chosen its dtype.
            let (found, _) = describe(value)?;
            ensure!(found == dtype, "it is {dtype}, but the graph takes it for {found}");
            Ok(Some(value))
        }
    }
}

// SAFETY: each output has memory of its own, of the dtype and the sizes that are asked for.
unsafe impl Host for Outputs<'_> {
    #[inline]
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        match self.value(output, dtype, sizes)? {
            // SAFETY: it is a tensor of numbers.
            Some(value) => unsafe { written(|to| (api().data)(value, to)) },
            None => self.unwanted.allocate(dtype, sizes),
        }
    }

    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        let Tensor::String(strings) = &tensor else { return self.copy_in(output, &tensor) };
        let Some(value) = self.value(output, DType::String, strings.shape())? else {
            return Ok(());
        };
        for (index, string) in strings.iter().enumerate() {
            // SAFETY: the tensor has such a string, which is given just this room.
            unsafe {
                let room = written(|to| (api().string_room)(value, index, string.len(), to))?;
                room.copy_from_nonoverlapping(string.as_ptr(), string.len());
            }
        }
        Ok(())
    }

    fn key(&self) -> Option<Key> {
        self.key
    }
}
