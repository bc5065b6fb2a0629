//! Work for a host's threads, through which no panic may unwind.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

/// The fewest elements that are worth one of a host's threads, which spin between its ops.
pub(super) const LEAST_WORK: usize = 1 << 15;

pub(super) struct Job<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Job<'_> {
    /// Lends a job to `start`, which has the host's threads [`run`](Self::run) it. Then it passes on
    /// any panic of theirs.
    pub fn lend<T>(work: &(dyn Fn(usize) + Sync), start: impl FnOnce(&Job<'_>) -> T) -> T {
        let job = Job { work, panic: Mutex::new(None) };
        let outcome = start(&job);
        let panic = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner);
        panic.map_or(outcome, |panic| resume_unwind(panic))
    }

    pub fn run(&self, index: usize) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (self.work)(index))) {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    }
}
