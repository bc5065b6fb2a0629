//! The `opwright` wheel, made as any author's is.

#![forbid(unsafe_code)]

#[cfg(feature = "extension")]
mod text;
#[cfg(feature = "extension")]
mod word2vec;

opwright::python_module!(opwright, crates = [ops]);

/// Runs one of the library's jobs without the GIL, until it ends or Ctrl-C stops it.
#[cfg(feature = "extension")]
fn detached<T: Send>(
    py: pyo3::Python<'_>,
    job: impl Send + FnOnce() -> opwright::Result<T>,
) -> pyo3::PyResult<T> {
    opwright::python::native::detached(py, || "Opwright".into(), job)
}
