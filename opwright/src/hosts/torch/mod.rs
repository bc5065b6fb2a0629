//! PyTorch as a host, through its stable C interface.
//!
//! `register` defines each op's schemas, the dispatcher comes in through `boxed`, and `call` runs a
//! kernel. None of it needs Python.

pub(crate) mod call;
pub(crate) mod inputs;
pub(crate) mod interface;
pub(crate) mod op;
pub(crate) mod register;
pub(crate) mod states;
pub(crate) mod tensor;
pub(crate) mod threads;

mod boxed;
mod devices;
mod outputs;
mod stack;

pub(crate) use self::boxed::{EntryPoints, entry_points};
#[cfg(feature = "native")]
pub(crate) use self::boxed::{LAST_ERROR, SURROUND};
