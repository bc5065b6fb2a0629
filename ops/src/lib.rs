//! Opwright's op library, written against the public API of `opwright` alone.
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

pub mod candidate_sampling;
pub mod math;
pub mod text;
pub mod word2vec;

mod ids;
mod pages;
mod random;
mod vector;

pub use op_io as files;
