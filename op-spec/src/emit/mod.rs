//! From checked [`OpDef`](crate::OpDef)s to code and docs. No emitter validates.

#[cfg(feature = "markdown")]
pub mod markdown;
#[cfg(feature = "python")]
pub mod python;
#[cfg(feature = "rust")]
pub mod rust;

#[cfg(any(feature = "markdown", feature = "python", feature = "rust"))]
mod prose;
