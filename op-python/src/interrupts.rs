//! Long jobs that Ctrl-C can stop.

use opwright::{Result, ensure};
use pyo3::prelude::*;

/// Runs `job` without the GIL. The check that it is given fails once a signal's handler raises.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    job: impl Send + FnOnce(&mut (dyn FnMut() -> Result<()> + Send)) -> Result<T>,
) -> PyResult<T> {
    let mut interrupt = None;
    let outcome = py.detach(|| {
        job(&mut || {
            interrupt = Python::attach(|py| py.check_signals()).err();
            ensure!(interrupt.is_none(), "interrupted");
            Ok(())
        })
    });
    interrupt.map_or_else(|| Ok(outcome?), Err)
}
