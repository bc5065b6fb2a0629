//! Runs code with the widest vectors that the processor has.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "to use what the processor has"))]

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Evaluates an expression that is compiled once for each width of vector, with the widest that the
/// processor has.
///
/// | Form | Vectors come from |
/// |---|---|
/// | `vectorized!(body)` | The compiler, which turns plain loops into vector code |
/// | `vectorized!(simd => body)` | You: `simd` is a `fearless_simd::Simd`. This needs the feature `simd` |
///
/// The choice takes a nanosecond, so make it for a row and not for an element. Only code that is
/// inlined gets the vectors: write closures inside the macro, and mark functions of your own
/// `#[inline(always)]`. A loop that takes numbers from outside vectorises best in a `move` closure.
///
/// The body is that of a closure, so `return` and `?` leave only the body.
#[macro_export]
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {
        $crate::tools::simd::dispatch!($crate::tools::Level::simd(), $simd => $body)
    };
    // Each level gets its own copy of the closures in the body, so that each is called once, and inlined.
    ($body:expr) => {
        match $crate::__private::Widest::get() {
            $crate::__private::Widest::Avx512(level) => level.run(#[inline(always)] || $body),
            $crate::__private::Widest::Avx2(level) => level.run(#[inline(always)] || $body),
            $crate::__private::Widest::Baseline(level) => level.run(#[inline(always)] || $body),
        }
    };
}

/// A set of vector instructions that [`vectorized!`] may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// What every processor of the target has, such as SSE2 or NEON.
    Baseline,
    /// SSE 4.2.
    Sse4,
    /// AVX2, with FMA.
    Avx2,
    /// AVX-512.
    Avx512,
}

const LEVELS: [Level; 4] = [Level::Baseline, Level::Sse4, Level::Avx2, Level::Avx512];

/// The processor's level, counted from 1, plus [`LIMITED`] for each thread that has a limit. So the
/// usual case takes one load.
static STATE: AtomicUsize = AtomicUsize::new(0);
const LIMITED: usize = 8;

thread_local!(static LIMIT: Cell<Option<Level>> = const { Cell::new(None) });

impl Level {
    /// Those that this processor has, from the widest down.
    pub fn available() -> impl Iterator<Item = Self> {
        LEVELS[..=Self::detect() as usize].iter().rev().copied()
    }

    /// Runs `work` with no wider vectors than these, also on the threads that it shares a loop with.
    pub fn limit<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<Level>);
        impl Drop for Restore {
            fn drop(&mut self) {
                LIMIT.set(self.0);
                STATE.fetch_sub(LIMITED, Ordering::Relaxed);
            }
        }
        STATE.fetch_add(LIMITED, Ordering::Relaxed);
        let _earlier = Restore(LIMIT.replace(Some(self)));
        work()
    }

    /// The limit that this thread is under.
    pub(crate) fn limit_in_force() -> Option<Self> {
        LIMIT.get()
    }

    #[inline(always)]
    fn current() -> Self {
        let known = LEVELS.get(STATE.load(Ordering::Relaxed).wrapping_sub(1));
        known.copied().unwrap_or_else(Self::look_up)
    }

    #[cold]
    fn look_up() -> Self {
        let widest = Self::detect();
        STATE.fetch_or(widest as usize + 1, Ordering::Relaxed);
        LIMIT.get().map_or(widest, |limit| limit.min(widest))
    }

    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        match () {
            () if Avx512::is_detected() => return Self::Avx512,
            () if Avx2::is_detected() => return Self::Avx2,
            () if is_x86_feature_detected!("sse4.2") => return Self::Sse4,
            () => {}
        }
        Self::Baseline
    }

    /// The current one, in the terms of `fearless_simd`.
    #[cfg(feature = "simd")]
    #[doc(hidden)]
    #[inline(always)]
    pub fn simd() -> fearless_simd::Level {
        let widest = fearless_simd::Level::new();
        #[cfg(target_arch = "x86_64")]
        {
            use fearless_simd::Simd;
            let narrower = match Self::current() {
                Self::Avx512 => None,
                Self::Avx2 => widest.as_avx2().map(Simd::level),
                Self::Sse4 => widest.as_sse4_2().map(Simd::level),
                Self::Baseline => Some(fearless_simd::Level::baseline()),
            };
            narrower.unwrap_or(widest)
        }
        #[cfg(not(target_arch = "x86_64"))]
        widest
    }
}

/// Runs a test once for each level that this processor has.
pub fn on_every_level(mut test: impl FnMut()) {
    Level::available().for_each(|level| level.limit(&mut test));
}

macro_rules! proofs {
    ($($level:ident: [$($feature:tt)*];)*) => {
        /// The current level, with the proof that the processor has it.
        #[doc(hidden)]
        #[derive(Debug)]
        pub enum Widest {
            $($level($level),)*
        }

        $(#[derive(Debug)]
        pub struct $level(());

        impl $level {
            #[cfg(target_arch = "x86_64")]
            #[allow(dead_code)]
            fn is_detected() -> bool {
                true $(&& is_x86_feature_detected!($feature))*
            }

            #[inline(always)]
            pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
                #[cfg(target_arch = "x86_64")]
                {
                    $(#[target_feature(enable = $feature)])*
                    unsafe fn with_features<R>(work: impl FnOnce() -> R) -> R {
                        work()
                    }
                    // SAFETY: `Widest::get` makes a proof only for a level that is detected.
                    unsafe { with_features(work) }
                }
                #[cfg(not(target_arch = "x86_64"))]
                work()
            }
        })*
    };
}
proofs! {
    Avx512: ["avx512f" "avx512bw" "avx512dq" "avx512vl" "avx2" "fma" "f16c"];
    Avx2: ["avx2" "fma" "f16c"];
    Baseline: [];
}

#[doc(hidden)]
impl Widest {
    #[inline(always)]
    pub fn get() -> Self {
        match Level::current() {
            Level::Avx512 if cfg!(target_arch = "x86_64") => Self::Avx512(Avx512(())),
            Level::Avx2 if cfg!(target_arch = "x86_64") => Self::Avx2(Avx2(())),
            _ => Self::Baseline(Baseline(())),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn a_limit_reaches_the_threads_of_its_call_and_no_others() {
        let widest = Level::detect();
        for level in Level::available() {
            let seen = Mutex::new(Vec::new());
            level.limit(|| {
                crate::process::on_threads(3, &|_| seen.lock().unwrap().push(Level::current()));
                assert_eq!(std::thread::spawn(Level::current).join().unwrap(), widest);
            });
            assert_eq!(seen.into_inner().unwrap(), [level; 3]);
        }
        assert_eq!(Level::Avx512.limit(Level::current), widest);
    }
}
