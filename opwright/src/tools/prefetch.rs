//! Asks for memory ahead of its use.

/// Starts to bring some elements into the cache, such as the row that a later id names.
///
/// It takes any slice, or a pointer to one, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(elements: *const [T]) {
    const LINE: usize = 64;
    let (start, bytes) = (elements.cast::<u8>(), elements.len() * size_of::<T>());
    for line in 0..bytes.div_ceil(LINE) {
        prefetch_line(start.wrapping_add(line * LINE));
    }
    // Unless they start on a line, they may reach into one more.
    if bytes > 1 && !start.addr().is_multiple_of(LINE) {
        prefetch_line(start.wrapping_add(bytes - 1));
    }
}

#[inline(always)]
fn prefetch_line(_address: *const u8) {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    #[expect(unsafe_code)]
    // SAFETY: a prefetch reads nothing and cannot fault, and both forms are in the baseline.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
