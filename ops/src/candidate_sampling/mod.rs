//! Candidate samplers, for losses over more classes than a full softmax can afford.
//!
//! Given the same seeds they return the same ids as TensorFlow's, call after call.

mod cases;
mod count_file;
mod fixed;
mod hits;
mod learned;
mod sampler;
mod spec;
mod uniform;

pub use count_file::read_counts;
pub use spec::*;
