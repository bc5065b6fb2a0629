//! NumPy as a host: it owns the memory of outputs, and Python's signals stop a call.

#![expect(unsafe_code, reason = "a host vouches for its memory")]

use pyo3::prelude::*;
use smallvec::SmallVec;

use super::arrays::{self, Array};
use super::interpreter::Threads;
use super::{guarded, interpreter, outputs};
use crate::call::heap::{Heap, Owned};
use crate::call::{Delivery, Host, Plan, RawTensor, execute};
use crate::process::{UsingState, with_services};
use crate::random::Key;
use crate::registry::DynInstance;
use crate::{DType, Group, Result, Tensor};

/// One output of a call.
pub(super) enum Made<'py> {
    Array(Array<'py>),
    Owned(Owned),
}

/// What a face asks of a call, beside its inputs.
pub(super) struct Request<'a, 'py> {
    /// A random op that is given none takes the next of its own.
    pub key: Option<Key>,
    pub threads: Threads,
    /// How many of the spec's outputs it returns, and as what.
    pub wanted: usize,
    pub convert: &'a dyn Fn(Made<'py>) -> PyResult<Bound<'py, PyAny>>,
}

/// Runs a call, with arrays as its outputs.
#[inline]
pub(super) fn call<'py>(
    py: Python<'py>,
    plan: &Plan,
    kernel: &DynInstance,
    inputs: &mut [Group<RawTensor<'_>>],
    &Request { key, threads, wanted, convert }: &Request<'_, 'py>,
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
    execute_beside_python(py, plan, kernel, inputs, &mut host, threads)?;
    let made = arrays.iter_mut().enumerate().map(|(output, array)| {
        // SAFETY: the call has succeeded.
        match unsafe { host.heap.take(output) } {
            Some(owned) => Made::Owned(owned),
            None => Made::Array(array.take().expect("the call has delivered each output")),
        }
    });
    outputs::results(py, plan.group(made).take(wanted), convert)
}

/// [`execute`], without the GIL unless the call is brief.
#[inline]
pub(super) fn execute_beside_python(
    py: Python<'_>,
    plan: &Plan,
    kernel: &DynInstance,
    inputs: &mut [Group<RawTensor<'_>>],
    host: &mut (impl Host + Send),
    threads: Threads,
) -> PyResult<()> {
    let culprit = || format!("op {}", plan.attrs().info().def.name);
    let run = || {
        let _using = kernel.has_state().then(UsingState::enter);
        execute(plan, kernel, inputs, host)
    };
    // Getting the GIL back takes as long as a brief call, or milliseconds if another thread is busy.
    match kernel.is_brief(plan) {
        true => guarded(culprit, || with_services(threads.services(false), run)),
        false => interpreter::detached_on(py, threads, culprit, run),
    }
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
