//! What the hand-written functions share.

use ops::files::Dialect;
use opwright::{Result, ensure};
use pyo3::prelude::*;

/// Runs one of the library's jobs without the GIL, until it ends or Ctrl-C stops it.
pub fn detached<T: Send>(py: Python<'_>, job: impl Send + FnOnce() -> Result<T>) -> PyResult<T> {
    opwright::python::native::detached(py, || "Opwright".into(), job)
}

/// The arguments `separator`, `header` and `decimal`.
#[derive(FromPyObject)]
pub struct GivenDialect(Option<String>, Option<bool>, Option<String>);

impl GivenDialect {
    pub fn parse(self) -> Result<Dialect> {
        Dialect::new(&self.0.unwrap_or_default(), self.1, &self.2.unwrap_or_default())
    }
}

pub fn size(name: &str, value: i64) -> Result<usize> {
    ensure!(value >= 0, "`{name}` cannot be negative, but is {value}");
    Ok(value as usize)
}
