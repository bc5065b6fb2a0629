//! A lock for tables that must come whole through a fork.

use std::sync::{Mutex, PoisonError, RwLock};

use super::PerProcess;

/// A mutex that is held only for moments. A fork waits until none is.
#[derive(Default)]
pub(crate) struct ShortMutex<T>(Mutex<T>);

impl<T> ShortMutex<T> {
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// `work` must not wait, take another of these, or run an author's code or Python's.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let _no_fork = forks().read().unwrap_or_else(PoisonError::into_inner);
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A thread that forks has this for writing.
fn forks() -> &'static RwLock<()> {
    static FORKS: PerProcess<RwLock<()>> = PerProcess::new();
    FORKS.get(|| {
        #[cfg(unix)]
        watch_forks();
        RwLock::default()
    })
}

#[cfg(unix)]
fn watch_forks() {
    use std::cell::RefCell;
    use std::sync::RwLockWriteGuard;
    use std::sync::atomic::{AtomicBool, Ordering};

    thread_local!(static HELD: RefCell<Option<RwLockWriteGuard<'static, ()>>> = const { RefCell::new(None) });

    extern "C" fn before() {
        HELD.set(Some(forks().write().unwrap_or_else(PoisonError::into_inner)));
    }
    extern "C" fn in_parent() {
        HELD.take();
    }
    extern "C" fn in_child() {
        // The child has a lock of its own.
        std::mem::forget(HELD.take());
    }
    // A child inherits the handlers.
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if !IS_WATCHING.swap(true, Ordering::Relaxed) {
        #[expect(unsafe_code)]
        // SAFETY: in the child, the handler only writes to its thread's own memory.
        unsafe {
            libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child));
        }
    }
}
