//! Defines a package's ops in PyTorch.

#![expect(unsafe_code, reason = "this calls PyTorch, and the system's loader calls this")]

use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use op_model::torch::{self as model, Form};

use super::interface::{Handle, VERSION, connect, done, torch, written};
use crate::hosts::library::{self, c_text};
use crate::python::{PACKAGES, Package, defs};
use crate::{Error, Result, registry};

/// Defines each op that PyTorch can express as `<package>::<name>`, unless that is done already.
pub(crate) fn register(package: &'static Package) -> Result<()> {
    static REGISTERED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut registered = REGISTERED.lock().unwrap_or_else(PoisonError::into_inner);
    if !registered.contains(&package.name) {
        let outcome = connect().and_then(|_| library::settle()).and_then(|()| define(package));
        outcome.map_err(|error| error.context(package.name))?;
        registered.push(package.name);
    }
    Ok(())
}

fn define(package: &Package) -> Result<()> {
    let (torch, namespace, mut ops) = (torch(), c_text(package.name), package.ops()?);
    let all = defs(&ops);
    ops.retain(|op| model::obstacle(op.def).is_none());
    // One kernel serves every device, so that one without its own gets our error.
    let (namespace, key, file) =
        (namespace.as_ptr(), c"CompositeExplicitAutograd".as_ptr(), c"opwright".as_ptr());
    // SAFETY: each text ends in a NUL, and each function writes a handle.
    let [schemas, kernels] = unsafe {
        [
            Library(written("start a library", |to| (torch.new_fragment)(namespace, file, 0, to))?),
            Library(written("start a library", |to| {
                (torch.new_kernels)(namespace, key, file, 0, to)
            })?),
        ]
    };
    for (&op, name) in ops.iter().zip(model::op_names(&defs(&ops))) {
        let declared = registry::declared().find(|it| it.info == op).expect("the op is declared");
        for (form, kernel) in Form::ALL.into_iter().zip(declared.torch) {
            let Some(schema) = form.schema(op.def, &all) else { continue };
            let name = format!("{name}{}", form.suffix());
            schemas.define(&name, &schema)?;
            // SAFETY: the kernel follows that schema.
            let status =
                unsafe { (torch.implement)(kernels.0, c_text(&name).as_ptr(), kernel, VERSION) };
            done(status, "register a kernel")?;
        }
    }
    // The ops last as long as these do.
    std::mem::forget((schemas, kernels));
    Ok(())
}

struct Library(Handle);

impl Library {
    fn define(&self, name: &str, schema: &str) -> Result<()> {
        let text = c_text(format!("{name}{schema}"));
        // SAFETY: the text ends in a NUL, and there is one tag.
        let status = unsafe {
            match &torch().tags {
                Some(tags) => (tags.define)(self.0, text.as_ptr(), &(tags.compiles)(), 1),
                None => (torch().define)(self.0, text.as_ptr()),
            }
        };
        done(status, "define it").map_err(|_| {
            Error::runtime(format!(
                "PyTorch has refused the op `{name}`. Another library of this package is probably loaded, and a \
                 process can use only one"
            ))
        })
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the handle is this one's own.
        unsafe { (torch().delete_library)(self.0) };
    }
}

fn register_all() -> Result<()> {
    crate::error::guarded(|| "the library".into(), || PACKAGES.iter().try_for_each(register))
}

/// For a program that loads PyTorch after this library, or that wants to know of a failure. It returns
/// null, or a message that is never freed.
#[unsafe(no_mangle)]
extern "C" fn opwright_register_with_torch() -> *const c_char {
    register_all().map_or_else(|error| c_text(error).into_raw().cast_const(), |()| std::ptr::null())
}

/// Loading the plain library is all that a program need do. Python's extension waits for its `torch` face.
#[cfg(not(any(feature = "native", miri)))]
#[used]
#[cfg_attr(all(unix, not(target_vendor = "apple")), unsafe(link_section = ".init_array"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn on_load() {
        use std::io::Write;
        let has_torch = !PACKAGES.is_empty() && super::interface::loaded("torch_cpu").is_some();
        if has_torch && let Err(error) = register_all() {
            _ = writeln!(std::io::stderr(), "error: {error}");
        }
    }
    on_load
};
