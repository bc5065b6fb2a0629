//! Runs a loop with the widest vectors that the processor has.
//!
//! The compiler vectorises the runtime's few loops by itself, and a vector library would add a fifth
//! to an author's first build.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "to use what the processor has"))]

/// `work`, and all that it calls, must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_widest_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: each is called only if the processor has what it is compiled for.
    unsafe {
        if is_x86_feature_detected!("avx512f") {
            return with_avx512(work);
        } else if is_x86_feature_detected!("avx2") {
            return with_avx2(work);
        }
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The results of `work` with the widest vectors, with none, and with AVX2 if the processor has that.
#[cfg(test)]
pub(crate) fn on_every_level<R>(work: impl Fn() -> R) -> Vec<R> {
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
    let mut results = vec![with_widest_vectors(&work), work()];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the processor has it.
    results.extend(is_x86_feature_detected!("avx2").then(|| unsafe { with_avx2(&work) }));
    results
}
