//! Ops and kernels for callers that know an op only by name.
//!
//! Every op and kernel that is linked into the program is here. Rust links a dependency only if
//! the source names it, so write `use some_ops as _;` for one that is reached only this way.

mod erased;
mod instance;
mod saved;

use std::marker::PhantomData;
use std::path::PathBuf;

use self::erased::{Erased, Loaded};
pub use self::instance::DynInstance;
#[cfg(feature = "hosts")]
pub(crate) use self::instance::SharedStream;
use crate::call::kernel::Combinations;
use crate::{Attrs, DType, Error, Kernel, Op, OpInfo, Result};

/// The device of kernels that name none.
pub const CPU: &str = "CPU";

/// The ops of each `register_op!` block.
#[doc(hidden)]
#[linkme::distributed_slice]
pub static BLOCKS: [&'static [Declared]];

/// One op of a block.
#[doc(hidden)]
#[derive(Debug)]
pub struct Declared {
    pub(crate) info: &'static OpInfo,
    #[cfg(feature = "hosts")]
    pub(crate) torch: crate::hosts::torch::EntryPoints,
}

impl Declared {
    pub const fn of<O: Op>() -> Self {
        Self {
            info: O::INFO,
            #[cfg(feature = "hosts")]
            torch: crate::hosts::torch::entry_points::<O>(),
        }
    }
}

/// One `register_kernel!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Registration {
    op: &'static OpInfo,
    device: &'static str,
    /// Each choice of dtypes for the op's generics that the kernel covers.
    dtypes: fn() -> Vec<Box<[DType]>>,
    is_quick: bool,
    create: fn(&Attrs) -> Result<Box<dyn Erased>>,
    #[cfg_attr(not(any(feature = "hosts", feature = "sessions")), expect(dead_code))]
    files: fn(&Attrs) -> Vec<PathBuf>,
}
inventory::collect!(Registration);

impl Registration {
    pub const fn new<O: Op, K: Kernel<O>, Choices: Combinations<O, K, ()>>(
        device: &'static str,
        _: PhantomData<Choices>,
    ) -> Self {
        Self {
            op: O::INFO,
            device,
            dtypes: || Choices::variants().into_iter().map(|(dtypes, _)| dtypes).collect(),
            is_quick: K::IS_QUICK,
            create: |attrs| {
                let (kernel, state) = K::new(&O::from_attrs(attrs.clone()))?;
                let (state, variants) = (state.into(), Choices::variants());
                Ok(Box::new(Loaded::<O, K> {
                    kernel,
                    state,
                    is_stateful: attrs.is_stateful(),
                    variants,
                }))
            },
            files: |attrs| K::files(&O::from_attrs(attrs.clone())),
        }
    }
}

/// Every op, in the linker's order.
pub(crate) fn all() -> impl Iterator<Item = &'static OpInfo> {
    declared().map(|op| op.info)
}

pub(crate) fn declared() -> impl Iterator<Item = &'static Declared> {
    BLOCKS.iter().copied().flatten()
}

/// Every op, sorted by crate and name.
pub fn ops() -> Vec<&'static OpInfo> {
    let mut ops: Vec<_> = all().collect();
    ops.sort_unstable_by_key(|op| (op.crate_name(), &op.def.name, op.module));
    ops
}

/// The op called `name` that the crate `crate_name` declares.
pub fn find(crate_name: &str, name: &str) -> Result<&'static OpInfo> {
    match all()
        .filter(|op| op.def.name == name && op.crate_name() == crate_name)
        .collect::<Vec<_>>()[..]
    {
        [op] => Ok(op),
        [] => Err(Error::value(format!("crate {crate_name} declares no op {name}"))),
        _ => Err(Error::value(format!("crate {crate_name} declares op {name} more than once"))),
    }
}

/// The devices that have a kernel for an op, sorted.
pub fn devices(op: &OpInfo) -> Vec<&'static str> {
    devices_of(registrations(op))
}

/// Those that have one for this dtype of each of the op's generics.
pub fn devices_for(op: &OpInfo, dtypes: &[DType]) -> Vec<&'static str> {
    devices_of(
        registrations(op).filter(|kernel| (kernel.dtypes)().iter().any(|it| **it == *dtypes)),
    )
}

fn devices_of(kernels: impl Iterator<Item = &'static Registration>) -> Vec<&'static str> {
    let mut devices: Vec<_> = kernels.map(|kernel| kernel.device).collect();
    devices.sort_unstable();
    devices.dedup();
    devices
}

fn registrations(op: &OpInfo) -> impl Iterator<Item = &'static Registration> {
    inventory::iter::<Registration>().filter(move |kernel| kernel.op == op)
}

/// The files that an op's kernels would read.
#[cfg(any(feature = "hosts", feature = "sessions"))]
pub(crate) fn files(attrs: &Attrs) -> Vec<PathBuf> {
    registrations(attrs.info()).flat_map(|kernel| (kernel.files)(attrs)).collect()
}
