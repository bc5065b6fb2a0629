//! NumPy as a host: it owns the memory of outputs, and Python's signals stop a call.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use pyo3::prelude::*;
use smallvec::SmallVec;

use super::arrays::{self, Array};
use super::interpreter::detached;
use super::outputs::{self, SharedStrings};
use crate::call::heap::Heap;
use crate::call::{Delivery, Host, Plan, RawTensor, execute};
use crate::process::{Standalone, UsingState, with_services};
use crate::random::Key;
use crate::registry::DynInstance;
use crate::{DType, Group, Result, Tensor};

/// What is asked of a call, beside its inputs.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    /// A random op that is given none takes the next of its own.
    pub key: Option<Key>,
    /// How many of the spec's outputs it returns.
    pub wanted: usize,
    pub strings: &'a SharedStrings,
}

/// Runs a call, with arrays as its outputs.
#[inline]
pub(super) fn call<'py>(
    py: Python<'py>,
    plan: &Plan,
    kernel: &DynInstance,
    inputs: &mut [Group<RawTensor<'_>>],
    Request { key, wanted, strings }: Request<'_>,
) -> PyResult<Bound<'py, PyAny>> {
    // Making an array takes the GIL, so those that the plan sizes are made now.
    let (mut host, mut arrays) = (NumPy::default(), SmallVec::<Option<Array<'py>>, 2>::new());
    host.heap.key = key;
    for output in plan.outputs() {
        let planned =
            output.dtype.zip(output.sizes()).filter(|_| output.delivery != Delivery::Returned);
        let array = planned.and_then(|(dtype, sizes)| {
            arrays::new(py, dtype, sizes, output.delivery == Delivery::Zeroed)
        });
        host.ready.push(array.as_ref().map(|array| Address(arrays::data(array))));
        arrays.push(array);
    }
    let op = plan.attrs().info();
    let run = || {
        let _using = kernel.has_state().then(UsingState::enter);
        execute(plan, kernel, inputs, &mut host)
    };
    // Getting the GIL back takes as long as a brief call, or milliseconds if another thread is busy.
    match kernel.is_brief(plan) {
        true => op.guarded(|| with_services(&Standalone, run))?,
        false => detached(py, || format!("op {}", op.def.name), run)?,
    }
    let made = arrays.iter_mut().enumerate().map(|(output, array)| {
        // SAFETY: the call has succeeded.
        (unsafe { host.heap.take(output) }, array.take())
    });
    outputs::results(py, plan.group(made).take(wanted), |made| match made {
        (Some(owned), _) => strings.array(py, owned.into_tensor()),
        (None, array) => Ok(array.expect("the call has delivered each output").into_any()),
    })
}

#[derive(Default)]
struct NumPy {
    /// The elements of each output that has its array, which are zeros if the plan asks for that.
    ready: SmallVec<Option<Address>, 2>,
    /// For the others, which NumPy then borrows.
    heap: Heap,
}

impl NumPy {
    #[inline]
    fn take_ready(&mut self, output: usize) -> Option<*mut u8> {
        self.ready[output].take().map(|address| address.0)
    }
}

struct Address(*mut u8);

// SAFETY: no Python code has seen the array that it leads into.
unsafe impl Send for Address {}

// SAFETY: a call asks for what its plan says, and that is what each array was made for.
unsafe impl Host for NumPy {
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        self.take_ready(output).map_or_else(|| self.heap.allocate(output, dtype, sizes), Ok)
    }

    fn allocate_zeroed(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        self.take_ready(output).map_or_else(|| self.heap.allocate_zeroed(output, dtype, sizes), Ok)
    }

    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        self.heap.adopt(output, tensor)
    }

    fn key(&self) -> Option<Key> {
        self.heap.key
    }
}
