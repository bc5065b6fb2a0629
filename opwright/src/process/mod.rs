//! What kernels need of the process: threads, memory, and whether the user has interrupted.
//!
//! All of it goes on working in the child of a `fork`.

mod fork;
#[cfg(any(feature = "hosts", feature = "sessions"))]
mod gate;
mod services;
#[cfg(feature = "hosts")]
mod short_mutex;
mod threads;

pub(crate) use self::fork::PerProcess;
pub use self::fork::generation;
#[cfg(any(feature = "hosts", feature = "sessions"))]
pub(crate) use self::gate::UsingState;
#[cfg(feature = "native")]
pub(crate) use self::gate::gate;
#[cfg(feature = "hosts")]
pub(crate) use self::services::Standalone;
pub(crate) use self::services::current;
pub use self::services::{Services, check_interrupt, with_services};
#[cfg(feature = "hosts")]
pub(crate) use self::short_mutex::ShortMutex;
pub(crate) use self::threads::threads_for;
pub use self::threads::{for_each, on_threads, pool, thread_count};

/// How often a thread that waits or works looks for an interrupt. In Python that can take a few
/// milliseconds, if the interpreter's lock is busy.
#[cfg(any(feature = "hosts", feature = "sessions"))]
pub(crate) const POLL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(50);

/// Fails if the process cannot have so many more bytes, for what `needs` them.
///
/// Call it before work that allocates in many places, each of which would abort.
pub fn check_memory(bytes: usize, needs: impl std::fmt::Display) -> crate::Result<()> {
    let mut room = Vec::<u8>::new();
    crate::ensure!(room.try_reserve_exact(bytes).is_ok(), "there is not enough memory for {needs}");
    // An allocation that nothing uses may be optimised away.
    std::hint::black_box(room);
    Ok(())
}

/// Asks for huge pages under a large allocation, as NumPy does. Otherwise, the faults of its first
/// touch cost more than most kernels.
pub(crate) fn prefer_huge_pages<T>(memory: *mut [T]) {
    const HUGE_PAGE: usize = 1 << 21;
    let (start, bytes) = (memory.cast::<u8>(), memory.len() * size_of::<T>());
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(HUGE_PAGE);
        let (start, bytes) =
            (start.wrapping_add(skipped), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE);
        #[cfg(all(target_os = "linux", not(miri)))]
        #[expect(unsafe_code)]
        // SAFETY: this advice changes no memory.
        unsafe {
            libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE);
        }
        let _ = (start, bytes);
    }
}
