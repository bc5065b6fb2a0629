//! An op before its attrs are set.

use std::fmt;
use std::ops::Deref;

use once_cell::race::OnceBox;
use op_model::constraint::Constraints;
use op_model::{OpDef, packed};

use super::kernel::Runnable;
use super::typed::Instance;
use crate::{Attrs, Draft, Error, Kernel, Result, ShapeFn};

/// An op that [`register_op!`](crate::register_op) has declared.
pub trait Op: Clone + Send + Sync + 'static {
    /// Its spec.
    const INFO: &'static OpInfo;

    #[doc(hidden)]
    const CONSTRAINTS: Constraints = Constraints { op: "", attrs: &[], requirements: &[] };

    /// Its attrs, without their Rust types.
    fn attrs(&self) -> &Attrs;

    #[doc(hidden)]
    fn from_attrs(attrs: Attrs) -> Self;

    /// Creates a kernel of type `K` for this op, ready to `run`.
    fn kernel_of<K: Kernel<Self>>(&self) -> Result<<Self as Runnable<K>>::Instance>
    where
        Self: Runnable<K>,
    {
        Instance::new(self).map(|(instance, state)| Self::instance(instance, state))
    }
}

/// All that is known of an op before its attrs are set.
#[derive(Debug)]
pub struct OpInfo {
    /// Its spec.
    pub def: &'static LazyDef,
    /// The path of the module that declares it.
    pub module: &'static str,
    /// Its `SetShapeFn`.
    pub shape_fn: Option<ShapeFn>,
}

impl OpInfo {
    /// The crate that declares it. With the op's name, this identifies the op.
    pub fn crate_name(&self) -> &'static str {
        crate_of(self.module)
    }

    /// Starts to set its attrs by name, for callers that do not have its Rust type.
    pub fn draft(&'static self) -> Draft {
        Draft::new(self)
    }

    /// Runs its author's code, and turns a panic into an error.
    #[cfg(feature = "hosts")]
    #[inline]
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        crate::error::guarded(|| format!("op {}", self.def.name), work)
    }

    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.context(format_args!("op {}", self.def.name))
    }
}

/// The crate in a `module_path!()`.
pub(crate) fn crate_of(module: &str) -> &str {
    module.split_once("::").map_or(module, |(name, _)| name)
}

impl PartialEq for OpInfo {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.def, other.def)
    }
}

/// Dereferences to an [`OpDef`], which it unpacks when it is first used.
pub struct LazyDef {
    packed: &'static [u8],
    def: OnceBox<OpDef>,
}

impl LazyDef {
    #[doc(hidden)]
    pub const fn new(packed: &'static [u8]) -> Self {
        Self { packed, def: OnceBox::new() }
    }
}

impl Deref for LazyDef {
    type Target = OpDef;

    #[inline]
    fn deref(&self) -> &OpDef {
        self.def.get_or_init(|| Box::new(packed::unpack(self.packed)))
    }
}

impl fmt::Debug for LazyDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        OpDef::fmt(self, f)
    }
}
