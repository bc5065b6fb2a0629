//! PyTorch's threads, through its stable C interface.
//!
//! They spin for a while after each of its own ops, so other threads would have to fight for the cores.

#![expect(unsafe_code, reason = "this calls a library that is found at run time")]

use std::any::Any;
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use once_cell::race::OnceBox;

use crate::process::{self, Services, Standalone};

type Callback = unsafe extern "C" fn(begin: i64, end: i64, context: *mut c_void);
type ParallelFor = unsafe extern "C" fn(i64, i64, i64, Callback, *mut c_void) -> i32;
type GetNumThreads = unsafe extern "C" fn(*mut u32) -> i32;

struct Interface {
    parallel_for: ParallelFor,
    get_num_threads: GetNumThreads,
    /// That of the process that found it.
    generation: u64,
}

static INTERFACE: OnceBox<Interface> = OnceBox::new();

/// Serves calls from PyTorch, once [`find`] has succeeded.
pub(super) struct TorchThreads;

/// Looks for the interface in the PyTorch that this process has loaded.
pub(super) fn find() {
    _ = INTERFACE.get_or_try_init(|| {
        let (parallel_for, get_num_threads) =
            symbol(c"torch_parallel_for").zip(symbol(c"torch_get_num_threads")).ok_or(())?;
        // SAFETY: these are their types in `torch/csrc/stable/c/shim.h`, which never changes them.
        Ok::<_, ()>(Box::new(unsafe {
            Interface {
                parallel_for: std::mem::transmute::<*mut c_void, ParallelFor>(parallel_for),
                get_num_threads: std::mem::transmute::<*mut c_void, GetNumThreads>(get_num_threads),
                generation: process::generation(),
            }
        }))
    });
}

#[cfg(unix)]
fn symbol(name: &CStr) -> Option<*mut c_void> {
    let file = if cfg!(target_os = "macos") { c"libtorch_cpu.dylib" } else { c"libtorch_cpu.so" };
    // SAFETY: this loads nothing, and so runs no code. The handle is never closed.
    unsafe {
        let library = libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr())).filter(|it| !it.is_null())
    }
}

#[cfg(not(unix))]
fn symbol(_: &CStr) -> Option<*mut c_void> {
    None
}

/// OpenMP hangs in the child of a fork, which therefore keeps only PyTorch's count.
fn usable() -> Option<&'static Interface> {
    INTERFACE.get().filter(|it| it.generation == process::generation())
}

impl Services for TorchThreads {
    fn thread_count(&self) -> usize {
        let Some(interface) = INTERFACE.get() else { return Standalone.thread_count() };
        let mut count = 1;
        // SAFETY: it writes one number.
        unsafe { (interface.get_num_threads)(&raw mut count) };
        count.max(1) as usize
    }

    fn least_work(&self) -> usize {
        if usable().is_some() { 1 << 15 } else { Standalone.least_work() }
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        let Some(interface) = usable() else { return Standalone.on_threads(threads, work) };
        let shared = Shared { work, panic: Mutex::new(None) };
        let context = (&raw const shared).cast_mut().cast();
        // SAFETY: `run` gets `shared`, which outlives the call.
        let status = unsafe { (interface.parallel_for)(0, threads as i64, 1, run, context) };
        if let Some(panic) = shared.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
        assert_eq!(status, 0, "PyTorch could not run its threads");
    }
}

struct Shared<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    /// No panic may unwind through PyTorch.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run(begin: i64, end: i64, context: *mut c_void) {
    // SAFETY: `on_threads` has passed this.
    let shared = unsafe { &*context.cast::<Shared<'_>>() };
    let work = || (begin as usize..end as usize).for_each(shared.work);
    if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
        *shared.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}
