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

use crate::Result;
use crate::error::guarded;
use crate::hosts::claims::{Claim, Ticket};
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
    let services = heeding_signals(&Signals(Standalone));
    or_interrupt(py.detach(|| process::with_services(services, || guarded(culprit, work))))
}

/// Waits, without the GIL, until no other call conflicts with `claims`.
#[inline]
pub(super) fn acquire(
    py: Python<'_>,
    claims: impl Iterator<Item = Claim> + Clone,
) -> PyResult<Ticket> {
    let mut ticket = Ticket::new(claims);
    if ticket.must_wait {
        detached(py, || "a wait for another call".into(), || ticket.wait())?;
    }
    Ok(ticket)
}

/// Only the main thread has signals to heed.
#[inline]
pub(super) fn heeding_signals(services: &'static Signals<impl Services>) -> &'static dyn Services {
    if is_main_thread() { services } else { &services.0 }
}

/// What a signal's handler has raised during a call, or else that call's outcome.
#[inline]
pub(super) fn or_interrupt<T>(outcome: Result<T, impl Into<PyErr>>) -> PyResult<T> {
    take_interrupt().map_or(outcome.map_err(Into::into), Err)
}

#[inline]
pub(super) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed) && is_main_thread()
}

#[inline]
fn take_interrupt() -> Option<PyErr> {
    is_interrupted().then(|| {
        IS_INTERRUPTED.store(false, Ordering::Relaxed);
        RAISED.take()
    })?
}

/// Runs `work` with the GIL. PyO3 alone would not notice that another library has released it.
pub(super) fn with_gil<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    struct Held(ffi::PyGILState_STATE);
    #[expect(unsafe_code)]
    impl Drop for Held {
        fn drop(&mut self) {
            // SAFETY: this thread has got the state below.
            unsafe { ffi::PyGILState_Release(self.0) };
        }
    }
    #[expect(unsafe_code)]
    // SAFETY: only threads of a running interpreter get here.
    let _held = Held(unsafe { ffi::PyGILState_Ensure() });
    Python::attach(work)
}

/// Serves the calls of the main thread. That asks Python now and then, and its helpers see the answer.
pub(super) struct Signals<Threads>(pub Threads);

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
        if !IS_INTERRUPTED.load(Ordering::Relaxed) && is_main_thread() && is_due() {
            IS_INTERRUPTED.store(poll(), Ordering::Relaxed);
            LAST_POLL.set(Some(Instant::now()));
        }
        IS_INTERRUPTED.load(Ordering::Relaxed)
    }
}

#[inline]
fn is_main_thread() -> bool {
    this_thread() == MAIN_THREAD.load(Ordering::Relaxed)
}

fn this_thread() -> u64 {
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
    with_gil(|py| check(py).map_err(|error| RAISED.set(Some(error))).is_err())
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
