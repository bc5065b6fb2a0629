//! Lets the user stop a long call.
//!
//! One thread at most is watched: the one that gets signals. It asks its host now and then, and the
//! threads that help it see the answer.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Asking can cost a few milliseconds, if Python's lock is busy.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(50);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Bystander) };
    static LAST_POLL: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// What an interrupt means to a thread.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Bystander,
    /// It works for the watched thread, and stops with it.
    Helper,
    /// With the function that asks the host whether the user has interrupted.
    #[cfg_attr(not(feature = "extension"), expect(dead_code, reason = "Python is the one host"))]
    Watched(fn() -> bool),
}

impl Role {
    /// The role of a thread that this one starts.
    pub fn of_helpers() -> Self {
        if let Self::Bystander = ROLE.get() { Self::Bystander } else { Self::Helper }
    }

    /// Runs `work` in this role.
    pub fn play<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Role);
        impl Drop for Restore {
            fn drop(&mut self) {
                ROLE.set(self.0);
            }
        }
        let _earlier = Restore(ROLE.replace(self));
        work()
    }
}

/// Whether the watched call that has just ended was interrupted.
#[cfg(feature = "extension")]
pub(crate) fn take_interrupt() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed) && IS_INTERRUPTED.swap(false, Ordering::Relaxed)
}

/// Fails if the user has pressed Ctrl-C in Python. A kernel that can run for long calls this every
/// few milliseconds, and passes the error on.
///
/// It works on the kernel's own thread and inside [`on_threads`](super::on_threads), and costs about
/// as much as reading the clock.
pub fn check_interrupt() -> Result<()> {
    match ROLE.get() {
        Role::Bystander => return Ok(()),
        Role::Helper => {}
        Role::Watched(poll) => {
            let is_due = LAST_POLL.get().is_none_or(|last| last.elapsed() >= POLL_INTERVAL);
            if is_due && !IS_INTERRUPTED.load(Ordering::Relaxed) {
                IS_INTERRUPTED.store(poll(), Ordering::Relaxed);
                LAST_POLL.set(Some(Instant::now()));
            }
        }
    }
    if IS_INTERRUPTED.load(Ordering::Relaxed) { Err(Error::value("interrupted")) } else { Ok(()) }
}
