//! Kernels for NVIDIA's GPUs, which PyTorch calls for CUDA tensors.
//!
//! Such a kernel is a function that gets a checked [`Call`]: the addresses of the inputs and of the
//! outputs, and the stream. It launches its work there, with a library of its author's choice, and does
//! not wait for it. `examples/src/rms_norm_cuda.rs` in the repository is a whole one.

use std::ffi::c_void;

use op_model::Role;

use crate::random::Key;
use crate::{ArgKey, Attrs, DType, Error, Group, OpInfo, Result};

/// Makes a function the CUDA kernel of an op.
///
/// ```text
/// fn launch(op: &RmsNorm, call: &opwright::hosts::cuda::Call) -> opwright::Result<()> { ... }
/// opwright::register_cuda_kernel!(RmsNorm => launch);
/// ```
///
/// The spec must give every size of the op's outputs, and the call can have no state.
#[macro_export]
macro_rules! register_cuda_kernel {
    ($op:ty => $launch:path $(,)?) => {
        $crate::__private::submit! {
            $crate::hosts::cuda::Launcher {
                op: <$op as $crate::Op>::INFO,
                launch: |attrs, call| $launch(&<$op as $crate::Op>::from_attrs(attrs.clone()), call),
            }
        }
    };
}

/// One `register_cuda_kernel!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Launcher {
    pub op: &'static OpInfo,
    pub launch: fn(&Attrs, &Call<'_>) -> Result<()>,
}
inventory::collect!(Launcher);

pub(crate) fn launcher(op: &OpInfo) -> Option<&'static Launcher> {
    inventory::iter::<Launcher>().find(|it| it.op == op)
}

/// A tensor in the device's memory, row after row and without gaps.
#[derive(Clone, Copy, Debug)]
pub struct Tensor<'a> {
    /// Where its first element is. It is aligned for its dtype, and may be 0 if there is none.
    pub address: u64,
    /// Its dtype.
    pub dtype: DType,
    /// Its sizes.
    pub sizes: &'a [usize],
}

/// A call that has passed every check of its spec.
///
/// Its outputs are zeroed, unless the spec has `.SetWritesOutputs()`. All of its memory stays valid for
/// the work that is put on [`stream`](Self::stream).
pub struct Call<'a> {
    /// The number of the device.
    pub device: usize,
    /// The host's current `CUstream` on that device.
    pub stream: *mut c_void,
    /// The key of a random op.
    pub key: Option<Key>,
    pub(super) op: &'static OpInfo,
    pub(super) inputs: &'a [Group<Tensor<'a>>],
    pub(super) outputs: &'a [Group<Tensor<'a>>],
    pub(super) allocate: &'a dyn Fn(usize) -> Result<u64>,
}

impl<'a> Call<'a> {
    /// An input that is one tensor.
    pub fn input(&self, key: impl ArgKey) -> Result<Tensor<'a>> {
        only(self.inputs(key)?, Role::Input, key)
    }

    /// The tensors of an input that is a list. An optional one has one or none.
    pub fn inputs(&self, key: impl ArgKey) -> Result<&'a Group<Tensor<'a>>> {
        Ok(&self.inputs[self.position(Role::Input, key)?])
    }

    /// An output that is one tensor.
    pub fn output(&self, key: impl ArgKey) -> Result<Tensor<'a>> {
        only(self.outputs(key)?, Role::Output, key)
    }

    /// The tensors of an output that is a list. An optional one has one or none.
    pub fn outputs(&self, key: impl ArgKey) -> Result<&'a Group<Tensor<'a>>> {
        Ok(&self.outputs[self.position(Role::Output, key)?])
    }

    /// The address of so many bytes of the host's memory on the device, which hold anything.
    pub fn scratch(&self, bytes: usize) -> Result<u64> {
        (self.allocate)(bytes)
    }

    fn position(&self, role: Role, key: impl ArgKey) -> Result<usize> {
        let missing = || Error::value(format!("its CUDA kernel asks for an {role} {key:?}"));
        key.position(self.op.def.args(role)).ok_or_else(missing)
    }
}

fn only<'a>(group: &Group<Tensor<'a>>, role: Role, key: impl ArgKey) -> Result<Tensor<'a>> {
    match group {
        Group::One(tensor) => Ok(*tensor),
        _ => Err(Error::value(format!(
            "{role} {key:?} is a list or is absent, so its CUDA kernel needs `{role}s`"
        ))),
    }
}
