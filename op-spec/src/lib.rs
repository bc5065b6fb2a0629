//! The op spec language: TensorFlow's `REGISTER_OP`, plus shapes, conditions, gradients and keys.
//!
//! Data flows one way. `read` turns text into a checked [`OpDef`], and `emit` turns that into
//! Rust, Python or Markdown without checking anything again. The model, the [`constraint`] checks
//! and the shape [`Solver`] need no feature, since generated code runs on them.

#![forbid(unsafe_code)]

// pest's derive names this crate when built without its `std` feature, which needs a C compiler.
#[cfg(feature = "parse")]
extern crate alloc;

pub mod compat;
pub mod constraint;
pub mod convention;
pub mod emit;
pub mod limits;
pub mod names;
pub mod print;
#[cfg(feature = "proto")]
pub mod proto;
#[cfg(feature = "parse")]
pub mod read;

mod dtype;
mod expr;
mod float;
mod gradient;
mod model;
#[cfg(feature = "parse")]
mod schema;
mod sentence;
mod shape;
mod solver;
mod value;

pub use dtype::DType;
pub use expr::{Expr, Operator, Scope, Value};
pub use float::{lost_in_f32, parse_float};
pub use gradient::{Gradient, GradientInput};
pub use model::{
    ArgDef, ArgType, AttrDef, AttrKind, Deprecation, DimRule, Flag, List, OpDef, Requirement, Role,
    Str,
};
pub use sentence::Sentence;
pub use shape::{Dim, Shape};
pub use solver::Solver;
pub use value::{AttrValue, Field, FieldValue, Message};
