//! What the interpreter needs around the work of a call: its lock released, and its Ctrl-C heeded.

use std::ffi::{c_int, c_void};

use pyo3::ffi;
use pyo3::prelude::*;

use super::super::interpreter::{Signals, heeding_signals, is_interrupted, or_interrupt, with_gil};
use crate::Result;
use crate::hosts::torch::call::Pace;
pub(super) use crate::hosts::torch::call::Work;
use crate::hosts::torch::threads::TorchThreads;
use crate::process::with_services;

/// For a call that comes straight from Python.
#[inline]
pub(super) fn from_python(py: Python<'_>, pace: Pace, work: Work<'_>) -> Result<()> {
    // Getting the GIL back takes as long as a brief call, or milliseconds if another thread is busy.
    match pace {
        Pace::Brief => with_services(&TorchThreads, work),
        _ => py.detach(|| with_services(heeding_signals(&Signals(TorchThreads)), work)),
    }
}

/// For a call from the dispatcher, which has nearly always released the GIL, or is on a thread of its own.
#[expect(unsafe_code)]
pub(super) fn from_dispatcher(pace: Pace, work: Work<'_>) -> Result<()> {
    // SAFETY: this needs no GIL.
    let may_have_gil = || !unsafe { ffi::PyGILState_GetThisThreadState() }.is_null();
    let outcome = match pace {
        Pace::Waiting if may_have_gil() => with_gil(|py| from_python(py, pace, work)),
        _ => with_services(heeding_signals(&Signals(TorchThreads)), work),
    };
    if is_interrupted() {
        // SAFETY: neither does this.
        unsafe { ffi::Py_AddPendingCall(Some(raise_interrupt), std::ptr::null_mut()) };
    }
    outcome
}

/// No exception of Python's can pass through the dispatcher, so it is raised as soon as Python runs again.
extern "C" fn raise_interrupt(_: *mut c_void) -> c_int {
    with_gil(|py| {
        or_interrupt(Result::<_>::Ok(0)).unwrap_or_else(|error| {
            error.restore(py);
            -1
        })
    })
}
