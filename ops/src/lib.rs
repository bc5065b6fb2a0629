//! Opwright's op library, written against the public API of `opwright` alone.
//!
//! Each module is a Cargo feature, and all are on by default.
//!
//! ```
//! use ops::candidate_sampling::LogUniformCandidateSampler;
//! use opwright::ndarray::array;
//!
//! let mut sampler = opwright::op!(LogUniformCandidateSampler {
//!     num_true: 1, num_sampled: 4, unique: true, range_max: 50_000, seed: 1, seed2: 2,
//! })?
//! .kernel()?;
//! let sample = sampler.run(&array![[7], [42]])?;
//! assert_eq!(sample.sampled_candidates.len(), 4);
//! # Ok::<(), opwright::Error>(())
//! ```

#![deny(unsafe_code)]
// The families share the private modules, and none uses all of them.
#![cfg_attr(
    not(all(
        feature = "candidate-sampling",
        feature = "math",
        feature = "text",
        feature = "word2vec"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(feature = "candidate-sampling")]
pub mod candidate_sampling;
#[cfg(feature = "math")]
pub mod math;
#[cfg(feature = "text")]
pub mod text;
#[cfg(feature = "word2vec")]
pub mod word2vec;

#[cfg(any(feature = "text", feature = "word2vec"))]
mod pages;
mod random;

#[cfg(any(feature = "candidate-sampling", feature = "compression"))]
pub use op_io as files;

opwright::test_ops!();

/// The Rust in the manual runs as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/writing-ops.md")]
#[doc = include_str!("../../docs/graphs.md")]
#[doc = include_str!("../../docs/randomness.md")]
#[doc = include_str!("../../docs/kernels.md")]
#[doc = include_str!("../../docs/testing.md")]
struct Manual;
