//! TensorFlow's `OpList` and `GraphDef` messages.
//!
//! The table in [`schema`] gives prost's typed messages, which are the binary format. Reflection
//! serves only to read the text format.

#![forbid(unsafe_code)]

pub mod schema;

mod nesting;

pub use nesting::check_nesting;

#[cfg(feature = "messages")]
mod attr_value;
#[cfg(feature = "messages")]
pub mod binary;
#[cfg(feature = "messages")]
mod descriptor;
#[cfg(feature = "messages")]
mod dropped;
#[cfg(feature = "messages")]
mod fields;
#[cfg(feature = "messages")]
mod graph;
#[cfg(feature = "messages")]
pub mod text;
#[cfg(feature = "messages")]
mod typed;

#[cfg(feature = "messages")]
pub use {fields::Typed, graph::GraphDef};
