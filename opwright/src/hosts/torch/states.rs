//! The kernels of modules, which a call finds by a token.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::tensor::{Dense, Tensor};
use crate::hosts::prepared::Prepared;
use crate::process::ShortMutex;
use crate::{Error, OpInfo, Result};

/// By token: the digest of a module's attrs, and its kernel for as long as the module lives.
static MODULES: ShortMutex<BTreeMap<i64, (String, Weak<Prepared>)>> =
    ShortMutex::new(BTreeMap::new());

/// Gives a module's kernel a token that no other has had.
#[cfg(feature = "native")]
pub(crate) fn enrol(kernel: &Arc<Prepared>, digest: String) -> i64 {
    MODULES.with(|modules| {
        let token = modules.last_key_value().map_or(1, |(last, _)| last + 1);
        modules.insert(token, (digest, Arc::downgrade(kernel)));
        if modules.len().is_power_of_two() {
            modules.retain(|_, (_, kernel)| kernel.strong_count() > 0);
        }
        token
    })
}

/// The kernel of any module that has this digest, for its attrs.
#[cfg(feature = "native")]
pub(crate) fn any(op: &OpInfo, digest: &str) -> Result<Arc<Prepared>> {
    let found =
        MODULES.with(|all| all.values().filter(|it| it.0 == digest).find_map(|it| it.1.upgrade()));
    found.ok_or_else(|| gone(op))
}

/// The kernel of one module.
pub(crate) fn find(op: &OpInfo, digest: &[u8], token: Tensor) -> Result<Arc<Prepared>> {
    let kernel = Dense::of(token, false)?.words()?.and_then(|[token]| {
        MODULES.with(|all| all.get(&token).filter(|it| it.0.as_bytes() == digest)?.1.upgrade())
    });
    kernel.filter(|it| it.attrs.info() == op).ok_or_else(|| gone(op))
}

fn gone(op: &OpInfo) -> Error {
    op.blame(Error::runtime("the module that held its state is gone, or is in another process"))
}
