//! What belongs to one process, and must be made anew in the child of a `fork`.
//!
//! A child inherits its parent's memory but none of its threads. A thread pool there would hang,
//! and a lock that another thread held would never be released.

use std::sync::atomic::{AtomicU64, Ordering};

// Not `OnceLock`, which a fork could catch locked.
use once_cell::race::OnceBox;

/// A number that changes in the child of each fork. Reading it costs no system call.
pub fn generation() -> u64 {
    static GENERATION: AtomicU64 = AtomicU64::new(0);
    #[cfg(unix)]
    {
        use std::sync::atomic::AtomicBool;
        extern "C" fn in_child() {
            GENERATION.fetch_add(1, Ordering::Relaxed);
        }
        // Threads that race here each add the handler, which does no harm.
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if !IS_WATCHING.load(Ordering::Acquire) {
            #[expect(unsafe_code)]
            // SAFETY: the handler only adds to an atomic, which is safe in a child of a fork.
            unsafe {
                libc::pthread_atfork(None, None, Some(in_child));
            }
            IS_WATCHING.store(true, Ordering::Release);
        }
    }
    GENERATION.load(Ordering::Relaxed)
}

/// A value that each process makes for itself. A parent's is left untouched, never dropped.
pub(crate) struct PerProcess<T>(OnceBox<Link<T>>);

struct Link<T> {
    generation: u64,
    value: T,
    child: PerProcess<T>,
}

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// Threads that race may each call `make`, and all get the same value.
    pub fn get(&self, make: impl Fn() -> T) -> &T {
        let generation = generation();
        let link =
            self.0.get_or_init(|| Box::new(Link { generation, value: make(), child: Self::new() }));
        if link.generation == generation { &link.value } else { link.child.get(make) }
    }
}
