//! What kernels need of the process: threads, memory, and whether the user has interrupted.
//!
//! All of it goes on working in the child of a `fork`.

mod fork;
#[cfg(feature = "graph")]
mod gate;
mod interrupt;
mod threads;

pub(crate) use self::fork::PerProcess;
pub use self::fork::generation;
#[cfg(feature = "graph")]
pub(crate) use self::gate::UsingState;
#[cfg(feature = "graph")]
pub(crate) use self::interrupt::POLL_INTERVAL;
pub(crate) use self::interrupt::Role;
pub use self::interrupt::check_interrupt;
pub use self::threads::{for_each, on_threads, pool, thread_count};
#[cfg(feature = "extension")]
pub(crate) use self::{gate::gate, interrupt::take_interrupt};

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
