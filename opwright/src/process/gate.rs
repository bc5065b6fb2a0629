//! Keeps a fork from catching a state half changed, under a lock that nobody would release.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::PerProcess;

/// Whoever is about to fork takes this for writing, and so waits until no state is in use.
pub(crate) fn gate() -> &'static RwLock<()> {
    static GATE: PerProcess<RwLock<()>> = PerProcess::new();
    GATE.get(RwLock::default)
}

thread_local!(static IS_USING_STATE: Cell<bool> = const { Cell::new(false) });

/// Marks a stretch in which this thread may lock a kernel's state, a variable or a session's plans.
/// A fork from Python waits for its end, so that the child finds each of them whole and unlocked.
pub(crate) struct UsingState(Option<RwLockReadGuard<'static, ()>>);

impl UsingState {
    pub fn enter() -> Self {
        // A second read would wait behind a fork that waits for the first.
        let is_outermost = !IS_USING_STATE.replace(true);
        Self(is_outermost.then(|| gate().read().unwrap_or_else(PoisonError::into_inner)))
    }

    #[cfg(feature = "native")]
    pub fn is_active() -> bool {
        IS_USING_STATE.get()
    }
}

impl Drop for UsingState {
    fn drop(&mut self) {
        IS_USING_STATE.set(self.0.is_none());
    }
}
