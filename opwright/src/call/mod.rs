//! The one way to a kernel, for any framework that hosts an op.
//!
//! [`plan`] makes every check that needs no values, and its [`Plan`] serves all calls with the same
//! dtypes and shapes. [`execute`] runs a kernel on [`RawTensor`]s, with memory from a [`Host`].
//! Typed calls, NumPy and graphs all go this way. `codegen-tests/tests/host.rs` has a whole host.

pub(crate) mod attr_types;
pub(crate) mod attrs;
pub(crate) mod context;
pub(crate) mod glue;
pub(crate) mod heap;
pub(crate) mod info;
pub(crate) mod kernel;
pub(crate) mod typed;
pub(crate) mod unwritten;

mod auto_traits;
mod domain;
mod execute;
mod host;
mod infer;
mod outputs;
mod plan;
mod planned_output;
mod symbolic;

pub use op_model::convention::Delivery;

pub(crate) use self::execute::Job;
pub use self::execute::{Runner, execute};
pub use self::host::Host;
pub(crate) use self::outputs::BROKEN;
pub use self::plan::{Described, Plan, plan};
pub use self::planned_output::PlannedOutput;
pub use self::symbolic::{Symbolic, Tracer, infer_symbolic};
pub use crate::tensor::{Device, RawTensor};
