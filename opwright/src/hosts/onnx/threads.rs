//! The threads of a session, which spin for a while after each of its own ops.

use std::cell::Cell;
use std::ffi::c_void;
use std::num::NonZero;
use std::ptr::null_mut;

use once_cell::race::OnceNonZeroUsize;

use super::api::{Handle, api, done};
use crate::hosts::threads::{Job, LEAST_WORK};
use crate::process::{Services, with_services};

thread_local! {
    /// The call that this thread is making, unless it is waiting for that call's threads.
    static CONTEXT: Cell<Handle> = const { Cell::new(null_mut()) };
}

/// Runs `work` with the threads of this call's session.
///
/// # Safety
///
/// `context` must be an `OrtKernelContext`.
#[inline]
pub(super) unsafe fn with_threads<T>(context: Handle, work: impl FnOnce() -> T) -> T {
    let _earlier = Restore(CONTEXT.replace(context));
    with_services(&SessionThreads, work)
}

struct Restore(Handle);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        CONTEXT.set(self.0);
    }
}

struct SessionThreads;

impl Services for SessionThreads {
    /// A session does not say how many it has. With fewer, each takes several shares in turn.
    fn thread_count(&self) -> usize {
        static CORES: OnceNonZeroUsize = OnceNonZeroUsize::new();
        CORES
            .get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN))
            .get()
    }

    fn least_work(&self) -> usize {
        LEAST_WORK
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        // The runtime allows no parallel loop within another.
        let context = Restore(CONTEXT.replace(null_mut()));
        if context.0.is_null() {
            return (0..threads).for_each(work);
        }
        // SAFETY: the call is under way, and `run` gets the job, which outlives the loop.
        let outcome = Job::lend(work, |job| unsafe {
            done((api().parallel_for)(
                context.0,
                run,
                threads,
                0,
                std::ptr::from_ref(job) as *mut _,
            ))
        });
        outcome.expect("ONNX Runtime can run its threads");
    }
}

unsafe extern "C" fn run(job: *mut c_void, index: usize) {
    // SAFETY: `on_threads` has passed this.
    unsafe { &*job.cast::<Job<'_>>() }.run(index);
}
