//! Work that runs beside the interpreter: without its lock, but heeding its Ctrl-C and its forks.

use std::cell::{Cell, RefCell};
use std::ffi::c_ulong;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{PoisonError, RwLockWriteGuard};
use std::time::Instant;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::guarded;
use super::torch::TorchThreads;
use crate::Result;
use crate::process::{self, POLL_INTERVAL, Services, Standalone, UsingState};

/// The one thread on which Python handles signals.
static MAIN_THREAD: AtomicU64 = AtomicU64::new(0);
/// Whether a signal's handler has raised during that thread's call.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LAST_POLL: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal's handler has raised, until the interrupted call has ended.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
    static CLOSED_GATE: RefCell<Option<RwLockWriteGuard<'static, ()>>> = const { RefCell::new(None) };
}

pub(super) fn install(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let main = py.import("threading")?.call_method0("main_thread")?.getattr("ident")?;
    MAIN_THREAD.store(main.extract()?, Ordering::Relaxed);
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let hooks = PyDict::new(py);
        hooks.set_item("before", wrap_pyfunction!(before_fork, module)?)?;
        hooks.set_item("after_in_parent", wrap_pyfunction!(after_fork_in_parent, module)?)?;
        hooks.set_item("after_in_child", wrap_pyfunction!(after_fork_in_child, module)?)?;
        register.call((), Some(&hooks))?;
    }
    Ok(())
}

/// Runs `work` without the GIL. Its panic becomes an exception that names `culprit`, and
/// [`check_interrupt`](process::check_interrupt) stops it for Ctrl-C.
#[inline]
pub fn detached<T: Send>(
    py: Python<'_>,
    culprit: impl Send + FnOnce() -> String,
    work: impl Send + FnOnce() -> Result<T>,
) -> PyResult<T> {
    detached_on(py, Threads::Own, culprit, work)
}

/// Whose threads a call uses.
#[derive(Clone, Copy)]
pub(super) enum Threads {
    Own,
    Torch,
}

impl Threads {
    #[inline]
    pub fn services(self, heeds_signals: bool) -> &'static dyn Services {
        match (self, heeds_signals) {
            (Self::Own, false) => &Standalone,
            (Self::Own, true) => &Signals(Standalone),
            (Self::Torch, false) => &TorchThreads,
            (Self::Torch, true) => &Signals(TorchThreads),
        }
    }
}

#[inline]
pub(super) fn detached_on<T: Send>(
    py: Python<'_>,
    threads: Threads,
    culprit: impl Send + FnOnce() -> String,
    work: impl Send + FnOnce() -> Result<T>,
) -> PyResult<T> {
    let is_main = this_thread() == MAIN_THREAD.load(Ordering::Relaxed);
    let services = threads.services(is_main);
    let outcome = py.detach(|| process::with_services(services, || guarded(culprit, work)));
    if !is_main {
        return outcome;
    }
    take_interrupt().map_or(outcome, Err)
}

#[inline]
fn take_interrupt() -> Option<PyErr> {
    let is_interrupted =
        IS_INTERRUPTED.load(Ordering::Relaxed) && IS_INTERRUPTED.swap(false, Ordering::Relaxed);
    is_interrupted.then(|| RAISED.take()).flatten()
}

/// Serves the calls of the main thread. That asks Python now and then, and its helpers see the answer.
struct Signals<Threads>(Threads);

impl<Threads: Services> Services for Signals<Threads> {
    fn thread_count(&self) -> usize {
        self.0.thread_count()
    }

    fn least_work(&self) -> usize {
        self.0.least_work()
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        self.0.on_threads(threads, work);
    }

    fn is_interrupted(&self) -> bool {
        let is_due = || LAST_POLL.get().is_none_or(|last| last.elapsed() >= POLL_INTERVAL);
        if !IS_INTERRUPTED.load(Ordering::Relaxed)
            && this_thread() == MAIN_THREAD.load(Ordering::Relaxed)
            && is_due()
        {
            IS_INTERRUPTED.store(poll(), Ordering::Relaxed);
            LAST_POLL.set(Some(Instant::now()));
        }
        IS_INTERRUPTED.load(Ordering::Relaxed)
    }
}

pub(super) fn this_thread() -> u64 {
    #[expect(unsafe_code)]
    // SAFETY: it only asks the system for the thread's id, and needs no GIL.
    let ident: c_ulong = unsafe { ffi::PyThread_get_thread_ident() };
    ident as _
}

fn poll() -> bool {
    // A handler may use any op, as one that saves a checkpoint does. So it must wait while this
    // thread has a state locked.
    let check = |py: Python<'_>| match UsingState::is_active() {
        true => check_default_ctrl_c(py),
        false => py.check_signals(),
    };
    Python::attach(check).map_err(|error| RAISED.set(Some(error))).is_err()
}

/// Does what Python's own handler of Ctrl-C would, unless the program has replaced that.
fn check_default_ctrl_c(py: Python<'_>) -> PyResult<()> {
    // `signal.getsignal` is Python code, during which the handlers would run.
    let signal = py.import("_signal")?;
    let handler = signal.call_method1("getsignal", (signal.getattr("SIGINT")?,))?;
    #[expect(unsafe_code)]
    // SAFETY: this thread is attached.
    let is_pressed = || unsafe { ffi::PyOS_InterruptOccurred() } != 0;
    match handler.is(signal.getattr("default_int_handler")?) && is_pressed() {
        true => Err(PyKeyboardInterrupt::new_err(())),
        false => Ok(()),
    }
}

/// Waits without the GIL, which a call that has a state locked may need for its [`poll`].
#[pyfunction]
fn before_fork(py: Python<'_>) {
    py.detach(|| {
        CLOSED_GATE.set(Some(process::gate().write().unwrap_or_else(PoisonError::into_inner)));
    });
}

#[pyfunction]
fn after_fork_in_parent() {
    CLOSED_GATE.take();
}

#[pyfunction]
fn after_fork_in_child() {
    // The child has a gate of its own.
    std::mem::forget(CLOSED_GATE.take());
    MAIN_THREAD.store(this_thread(), Ordering::Relaxed);
    take_interrupt();
}
