//! Memory for tables that are read at random.

use memmap2::MmapMut;

/// Zeroed memory that starts on a page, if there is that much.
pub(crate) fn zeroed(bytes: usize) -> Option<MmapMut> {
    let memory = MmapMut::map_anon(bytes).ok()?;
    // Only a hint: without huge pages, most reads miss the TLB.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Some(memory)
}
