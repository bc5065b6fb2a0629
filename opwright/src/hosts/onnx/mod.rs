//! ONNX Runtime as a host. Each package is a domain, and `op_model::onnx` says what its nodes look like.
//!
//! `definition` describes an op to the runtime, which then asks `shapes` and runs a `node`.

#![expect(unsafe_code, reason = "all of this is the boundary with a C interface")]

pub(crate) mod attrs;

mod api;
mod definition;
mod node;
mod shapes;
mod threads;
mod values;

use std::sync::{Mutex, PoisonError};

use op_model::onnx;

use self::api::{ApiBase, Handle, Status, api, connect, done, reported, written};
use self::definition::Definition;
use super::library::{self, c_text};
use crate::Result;
use crate::python::{PACKAGES, Package};

/// What ONNX Runtime calls when it is given this library.
#[unsafe(no_mangle)]
unsafe extern "system" fn RegisterCustomOps(options: Handle, base: &ApiBase) -> Status {
    if let Err(too_old) = connect(base) {
        return too_old;
    }
    reported(crate::error::guarded(
        || "the library".into(),
        || {
            library::settle()?;
            // SAFETY: the options are the runtime's own, and a domain is never freed.
            let add = |domain: &Domain| unsafe { done((api().add_domain)(options, domain.0)) };
            static DOMAINS: Mutex<Vec<Domain>> = Mutex::new(Vec::new());
            let mut domains = DOMAINS.lock().unwrap_or_else(PoisonError::into_inner);
            if domains.is_empty() {
                *domains = PACKAGES.iter().map(Domain::new).collect::<Result<_>>()?;
            }
            crate::ensure!(
                !domains.is_empty(),
                "the library has no `python_module!`, so it offers no ops"
            );
            domains.iter().try_for_each(add)
        },
    ))
}

/// The ops of one package. Any number of sessions may refer to it.
struct Domain(Handle);

// SAFETY: it never changes once it is made.
unsafe impl Send for Domain {}

impl Domain {
    fn new(package: &Package) -> Result<Self> {
        // SAFETY: it copies the name, and writes a handle.
        let domain =
            unsafe { written(|to| (api().new_domain)(c_text(package.name).as_ptr(), to)) }?;
        for op in package.ops()?.into_iter().filter(|op| onnx::obstacle(op.def).is_none()) {
            for variant in onnx::variants(op.def) {
                // SAFETY: the definition is never freed.
                unsafe {
                    done((api().add_op)(domain, Box::leak(Definition::new(op, variant).into())))
                }?;
            }
        }
        Ok(Self(domain))
    }
}
