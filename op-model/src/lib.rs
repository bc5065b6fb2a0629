//! What a running op needs of the spec language: its [`OpDef`], the [`constraint`] checks and the
//! shape [`Solver`]. Reading specs, and generating code from them, is the business of `op-spec`.

#![forbid(unsafe_code)]

pub mod constraint;
pub mod convention;
pub mod digest;
pub mod limits;
pub mod names;
pub mod onnx;
pub mod packed;
pub mod print;
pub mod sample;
pub mod tensorflow;
pub mod torch;

mod arg;
mod const_string;
mod dtype;
mod expr;
mod float;
mod gradient;
#[cfg(feature = "serde")]
mod json;
mod model;
mod operator;
mod shape;
mod size;
mod solver;
mod value;

pub use arg::{ArgDef, ArgType, DimRule, Domain, Role};
pub use const_string::ConstString;
pub use dtype::DType;
pub use expr::{Expr, Scope, Value};
pub use float::{lost_in_f32, parse_float};
pub use gradient::{Gradient, GradientAttr, GradientInput, GradientOutput};
pub use model::{AttrDef, AttrKind, Deprecation, Flag, List, OpDef, Requirement, SEED_ATTRS, Str};
pub use operator::Operator;
pub use shape::{Dim, Shape};
pub use size::{Dims, Size};
pub use solver::Solver;
pub use value::{AttrValue, Field, FieldValue, Message};
