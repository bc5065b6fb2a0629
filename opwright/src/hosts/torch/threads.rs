//! PyTorch's threads.
//!
//! They spin for a while after each of its own ops, so other threads would have to fight for the cores.

#![expect(unsafe_code, reason = "this calls PyTorch")]

use std::ffi::c_void;

use super::interface::torch;
use crate::hosts::threads::{Job, LEAST_WORK};
use crate::process::{self, Services, Standalone};

/// Serves calls from PyTorch.
pub(crate) struct TorchThreads;

/// OpenMP hangs in the child of a fork, which therefore keeps only PyTorch's count.
fn are_usable() -> bool {
    torch().generation == process::generation()
}

impl Services for TorchThreads {
    fn thread_count(&self) -> usize {
        let mut count = 1;
        // SAFETY: it writes one number.
        unsafe { (torch().num_threads)(&raw mut count) };
        count.max(1) as usize
    }

    fn least_work(&self) -> usize {
        if are_usable() { LEAST_WORK } else { Standalone.least_work() }
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        if !are_usable() {
            return Standalone.on_threads(threads, work);
        }
        // SAFETY: `run` gets the job, which outlives the call.
        let status = Job::lend(work, |job| unsafe {
            (torch().parallel_for)(0, threads as i64, 1, run, std::ptr::from_ref(job) as *mut _)
        });
        assert_eq!(status, 0, "PyTorch could not run its threads");
    }
}

unsafe extern "C" fn run(begin: i64, end: i64, job: *mut c_void) {
    // SAFETY: `on_threads` has passed this.
    let job = unsafe { &*job.cast::<Job<'_>>() };
    (begin as usize..end as usize).for_each(|index| job.run(index));
}
