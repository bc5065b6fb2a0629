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

use once_cell::race::OnceBox;
use op_model::onnx;

use self::api::{ApiBase, Handle, Status, api, connect, done, reported, written};
use self::definition::Definition;
use super::library::{self, c_text};
use crate::error::guarded;
use crate::python::{PACKAGES, Package};
use crate::{Result, ensure};

/// What ONNX Runtime calls when it is given this library.
#[unsafe(no_mangle)]
unsafe extern "system" fn RegisterCustomOps(options: Handle, base: &ApiBase) -> Status {
    if let Err(too_old) = connect(base) {
        return too_old;
    }
    let register = || {
        static DOMAINS: OnceBox<Vec<Domain>> = OnceBox::new();
        library::settle()?;
        ensure!(!PACKAGES.is_empty(), "the library has no `python_module!`, so it offers no ops");
        let domains = DOMAINS.get_or_try_init(|| {
            PACKAGES.iter().map(Domain::new).collect::<Result<_>>().map(Box::new)
        })?;
        // SAFETY: the runtime has passed its options.
        domains.iter().try_for_each(|domain| unsafe { domain.add_to(options) })
    };
    reported(guarded(|| "the library".into(), register))
}

/// The ops of one package. Any number of sessions may refer to it.
struct Domain {
    name: &'static str,
    handle: Handle,
}

// SAFETY: it never changes once it is made.
unsafe impl Send for Domain {}
// SAFETY: likewise.
unsafe impl Sync for Domain {}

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
        Ok(Self { name: package.name, handle: domain })
    }

    /// A session would refuse a domain that its options have twice, so a setting there marks it.
    ///
    /// # Safety
    ///
    /// `options` must be an `OrtSessionOptions`.
    unsafe fn add_to(&self, options: Handle) -> Result<()> {
        let mark = c_text(format!("opwright.domain.{}", self.name));
        // SAFETY: the texts are copied, and the domain is never freed.
        unsafe {
            if written(|to| (api().has_setting)(options, mark.as_ptr(), to))? == 0 {
                done((api().add_domain)(options, self.handle))?;
                done((api().add_setting)(options, mark.as_ptr(), c"1".as_ptr()))?;
            }
        }
        Ok(())
    }
}
