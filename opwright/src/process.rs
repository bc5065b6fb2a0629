//! What belongs to one process, and must be made anew in the child of a `fork`.
//!
//! A child inherits its parent's memory but none of its threads: a thread pool there would hang,
//! a lock might never be released, and a random stream would repeat the parent's.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The thread pool for kernels, with a thread for each core or `RAYON_NUM_THREADS` of them.
///
/// Run parallel iterators inside `pool().install(...)`: rayon's global pool does not survive a fork.
pub fn pool() -> &'static ThreadPool {
    static POOL: PerProcess<ThreadPool> = PerProcess::new();
    POOL.get(|| {
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("opwright-{index}"));
        builder.build().expect("the system can start threads")
    })
}

/// How many threads to use, given the most that a caller allows. 0 allows all of the pool's.
pub fn thread_count(most: usize) -> usize {
    match most {
        0 => pool().current_num_threads(),
        1 => 1,
        _ => pool().current_num_threads().min(most),
    }
}

/// Calls `work` with each number below `threads`, at once. The caller's own thread takes 0.
pub fn on_threads(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    if threads <= 1 {
        return work(0);
    }
    pool().in_place_scope(|scope| {
        (1..threads).for_each(|thread| scope.spawn(move |_| work(thread)));
        work(0);
    });
}

/// A number that changes in the child of each fork. Reading it costs no system call.
pub fn generation() -> u64 {
    static GENERATION: AtomicU64 = AtomicU64::new(0);
    #[cfg(unix)]
    {
        use std::sync::atomic::AtomicBool;
        extern "C" fn in_child() {
            GENERATION.fetch_add(1, Ordering::Relaxed);
        }
        // Not a `Once`, whose lock a fork could catch held.
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if !IS_WATCHING.load(Ordering::Relaxed) && !IS_WATCHING.swap(true, Ordering::Relaxed) {
            #[expect(unsafe_code)]
            // SAFETY: the handler only adds to an atomic, which is safe in a child of a fork.
            unsafe {
                libc::pthread_atfork(None, None, Some(in_child));
            }
        }
    }
    GENERATION.load(Ordering::Relaxed)
}

/// Asks for huge pages under a large allocation, as NumPy does. Otherwise, the faults of its first
/// touch cost more than most kernels.
pub(crate) fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 1 << 21;
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(HUGE_PAGE);
        let (start, bytes) =
            (start.wrapping_add(skipped), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE);
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: the range lies within `memory`, and this advice changes none of its contents.
        unsafe {
            libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE);
        }
        let _ = (start, bytes);
    }
}

/// A value that each process makes for itself. A parent's is left untouched, never dropped.
pub(crate) struct PerProcess<T>(OnceLock<Box<Link<T>>>);

struct Link<T> {
    generation: u64,
    value: OnceLock<T>,
    child: PerProcess<T>,
}

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, make: impl FnOnce() -> T) -> &T {
        let generation = generation();
        let link = self.0.get_or_init(|| {
            Box::new(Link { generation, value: OnceLock::new(), child: Self::new() })
        });
        if link.generation == generation {
            link.value.get_or_init(make)
        } else {
            link.child.get(make)
        }
    }
}
