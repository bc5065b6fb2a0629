//! Vector code, written once over `fearless_simd` and compiled for each instruction set.
//!
//! [`vectorized!`] picks AVX-512, AVX2, SSE or NEON at run time. It belongs outside a hot loop,
//! and all that it calls must be `#[inline(always)]` to be compiled for the chosen set.

mod math;
mod rows;

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{Level, Simd};
pub(crate) use math::{exp, exp_f64, exp_m1, ln_1p};
pub(crate) use rows::{dot, for_columns, prefetch};

/// Evaluates an expression with `simd` bound to the best instruction set that this CPU has.
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {
        fearless_simd::dispatch!($crate::vector::level(), $simd => $body)
    };
}
pub(crate) use vectorized;

#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = testing::FORCED.get() {
        return level;
    }
    Level::new()
}

/// Replaces each value by `f` of it, a vector at a time.
#[inline(always)]
pub(crate) fn map<S: Simd>(simd: S, values: &mut [f32], f: impl Fn(S::f32s) -> S::f32s) {
    let mut chunks = values.chunks_exact_mut(S::f32s::LEN);
    for chunk in &mut chunks {
        f(S::f32s::from_slice(simd, chunk)).store_slice(chunk);
    }
    let tail = chunks.into_remainder();
    if !tail.is_empty() {
        let mut padded = S::f32s::splat(simd, 0.0);
        padded.as_mut_slice()[..tail.len()].copy_from_slice(tail);
        tail.copy_from_slice(&f(padded).as_slice()[..tail.len()]);
    }
}

#[cfg(test)]
pub(crate) mod testing {
    use std::cell::Cell;

    use super::Level;

    thread_local! {
        pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Runs `test` once for each instruction set that this CPU has.
    pub(crate) fn on_every_level(mut test: impl FnMut()) {
        for level in testdata::vector_levels() {
            FORCED.set(Some(level));
            test();
        }
        FORCED.set(None);
    }
}
