//! PyTorch as a host: its tensors and its threads, through its stable C interface.

mod call;
mod eager;
mod interface;
mod rows;
mod tensors;
mod threads;

pub(super) use self::call::{Converter, TorchCall};
pub(super) use self::rows::OPS as ROW_OPS;
pub(super) use self::threads::TorchThreads;

/// Looks for the interface, so that it is known to be this process's and not a later child's.
pub(super) fn find() {
    interface::interface();
}
