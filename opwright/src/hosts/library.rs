//! What every C interface needs of the library that holds the ops.

#![expect(unsafe_code, reason = "this talks to the system's loader")]

use std::ffi::CString;

use crate::{Error, Result};

/// Makes sure that a host can rely on this library for as long as the process lives.
pub(super) fn settle() -> Result<()> {
    if cfg!(panic = "abort") {
        return Err(Error::runtime(
            "the library was built with `panic = \"abort\"`, so a bad call could end the process. \
             Remove that line from its `Cargo.toml`",
        ));
    }
    pin();
    Ok(())
}

/// A host may unload a library whose threads still run, or whose functions it has kept.
#[cfg(unix)]
fn pin() {
    let mut found = std::mem::MaybeUninit::uninit();
    // SAFETY: `dladdr` fills in the struct if it succeeds. The file is loaded, so no code of it runs.
    unsafe {
        if libc::dladdr((pin as fn()) as *const _, found.as_mut_ptr()) != 0 {
            let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            libc::dlopen(found.assume_init().dli_fname, flags);
        }
    }
}

#[cfg(windows)]
fn pin() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut usize) -> i32;
    }
    const PIN_BY_ADDRESS: u32 = 1 | 4;
    // SAFETY: with these flags, it takes any address in the library.
    unsafe { GetModuleHandleExW(PIN_BY_ADDRESS, (pin as fn()) as *const _, &mut 0) };
}

/// Text for a host. A NUL would cut it short.
pub(super) fn c_text(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

/// A slice whose address may be null if it is empty.
///
/// # Safety
///
/// Otherwise, as for [`std::slice::from_raw_parts`].
#[inline]
pub(super) unsafe fn slice<'a, T>(start: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller has promised that.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, len) } }
}
