//! What a host does for the calls that it makes.

use std::cell::Cell;

use super::threads;
use crate::{Error, Result};

/// A host's threads, and its way to stop a long call. Any thread that works for a call may ask.
pub trait Services: Sync {
    /// Whether the user has interrupted. Kernels ask every few milliseconds, and graphs at each node.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// How many threads a call may use.
    fn thread_count(&self) -> usize {
        threads::own_pool().current_num_threads()
    }

    /// The fewest elements that are worth another thread. Threads that sleep between calls need many.
    fn least_work(&self) -> usize {
        1 << 18
    }

    /// Calls `work` with each number below `threads`, and returns when all those calls have.
    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        threads::on_own_threads(threads, work);
    }
}

/// Those of a call that no host serves.
pub(crate) struct Standalone;

impl Services for Standalone {}

thread_local!(static CURRENT: Cell<&'static dyn Services> = const { Cell::new(&Standalone) });

/// Those of the call that this thread works for.
#[inline]
pub(crate) fn current() -> &'static dyn Services {
    CURRENT.get()
}

/// Runs `work` with these services. [`execute`](crate::call::execute) does so with its host's.
#[inline]
pub fn with_services<T>(services: &'static dyn Services, work: impl FnOnce() -> T) -> T {
    struct Restore<'a>(&'a Cell<&'static dyn Services>, &'static dyn Services);
    impl Drop for Restore<'_> {
        #[inline]
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    CURRENT.with(|current| {
        let _earlier = Restore(current, current.replace(services));
        work()
    })
}

/// Fails if the user has interrupted, as with Ctrl-C in Python. A kernel that can run for long calls
/// this every few milliseconds, and passes the error on.
///
/// It works on the kernel's own thread and inside [`on_threads`](super::on_threads), and costs about
/// as much as reading the clock.
#[inline]
pub fn check_interrupt() -> Result<()> {
    if current().is_interrupted() { Err(Error::value("interrupted")) } else { Ok(()) }
}
