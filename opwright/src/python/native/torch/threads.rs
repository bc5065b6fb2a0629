//! PyTorch's threads.
//!
//! They spin for a while after each of its own ops, so other threads would have to fight for the cores.

#![expect(unsafe_code, reason = "this calls PyTorch")]

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use super::interface::{Interface, interface};
use crate::process::{self, Services, Standalone};

/// Serves calls from PyTorch.
pub struct TorchThreads;

/// OpenMP hangs in the child of a fork, which therefore keeps only PyTorch's count.
fn usable() -> Option<&'static Interface> {
    interface().filter(|it| it.generation == process::generation())
}

impl Services for TorchThreads {
    fn thread_count(&self) -> usize {
        let Some(interface) = interface() else { return Standalone.thread_count() };
        let mut count = 1;
        // SAFETY: it writes one number.
        unsafe { (interface.num_threads)(&raw mut count) };
        count.max(1) as usize
    }

    fn least_work(&self) -> usize {
        if usable().is_some() { 1 << 15 } else { Standalone.least_work() }
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        let Some(interface) = usable() else { return Standalone.on_threads(threads, work) };
        let shared = Shared { work, panic: Mutex::new(None) };
        let context = (&raw const shared).cast_mut().cast();
        // SAFETY: `run` gets `shared`, which outlives the call.
        let status = unsafe { (interface.parallel_for)(0, threads as i64, 1, run, context) };
        if let Some(panic) = shared.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
        assert_eq!(status, 0, "PyTorch could not run its threads");
    }
}

struct Shared<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    /// No panic may unwind through PyTorch.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run(begin: i64, end: i64, context: *mut c_void) {
    // SAFETY: `on_threads` has passed this.
    let shared = unsafe { &*context.cast::<Shared<'_>>() };
    let work = || (begin as usize..end as usize).for_each(shared.work);
    if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
        *shared.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}
