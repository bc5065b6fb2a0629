//! The op spec language: TensorFlow's `REGISTER_OP`, plus shapes, conditions, gradients and keys.
//!
//! Data flows one way. `read` turns text into a checked [`OpDef`], and [`emit`] turns that into
//! Rust, Python or Markdown without checking anything again. The model itself is the crate
//! `op-model`, all of which is also here. No running op needs this crate.

#![forbid(unsafe_code)]

// pest's code names this crate when built without its `std` feature.
#[cfg(feature = "parse")]
extern crate alloc;

#[cfg(feature = "compat")]
pub mod compat;
pub mod emit;
#[cfg(feature = "proto")]
pub mod proto;
#[cfg(feature = "parse")]
pub mod read;

pub use op_model::*;
