//! The `_native` extension: one generic kernel class and the graph classes, driven by the specs.
//!
//! Only `arrays` touches NumPy's memory, and `host` makes the call. `torch` is the way from Python to the
//! host of that name.

mod arrays;
mod attrs;
mod casts;
mod coerce;
mod function;
mod gil;
#[cfg(feature = "sessions")]
mod graph;
#[cfg(feature = "sessions")]
#[cfg_attr(not(feature = "graph"), path = "no_graph_def.rs")]
mod graph_def;
#[cfg(feature = "sessions")]
mod handles;
mod host;
mod inputs;
mod interpreter;
mod kernel;
mod last_call;
mod numbers;
mod onnx;
#[cfg(feature = "sessions")]
mod operands;
mod outputs;
mod plans;
#[cfg(feature = "sessions")]
mod session;
mod spec;
mod strings;
mod testing;
mod torch;
mod tracing;

use op_model::digest::{self, REFRESH_COMMAND};
use pyo3::exceptions::{PyImportError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

pub use self::inputs::tensor;
pub use self::interpreter::detached;
use self::kernel::Kernel;
pub use self::outputs::{array, text};
use self::spec::Spec;
pub use self::strings::bytes;
use super::{Package, defs};
use crate::{Error, ErrorKind, OpInfo, Result};

/// Adds hand-written functions or classes to the extension. Register one with `inventory::submit!`.
#[derive(Debug)]
pub struct Addition(pub fn(&Bound<'_, PyModule>) -> PyResult<()>);
inventory::collect!(Addition);

/// The entry point stands here, so that an author's crate holds no PyO3 code. The author's
/// `cdylib` exports it.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(specs, module)?)?;
    module.add_function(wrap_pyfunction!(kernel::restore, module)?)?;
    module.add_class::<Kernel>()?;
    // The package's name is not known when the class is compiled, and a pickle needs it.
    module.getattr("Kernel")?.setattr("__module__", module.name()?)?;
    module.setattr("_torch", torch::module(module)?)?;
    module.setattr("_testing", testing::module(module.py())?)?;
    arrays::warm_up(module.py())?;
    interpreter::install(module)?;
    #[cfg(feature = "sessions")]
    module.setattr("_graphs", graph::module(module)?)?;
    inventory::iter::<Addition>().try_for_each(|addition| addition.0(module))
}

/// The package that has a module of this name.
fn package(module: &Bound<'_, PyString>) -> PyResult<&'static Package> {
    let path = module.to_str()?;
    Ok(Package::find(path.rsplit('.').nth(1).unwrap_or_default())?)
}

/// The package's ops by name, if the caller was generated from these very specs.
#[pyfunction(pass_module)]
fn specs<'py>(module: &Bound<'py, PyModule>, fingerprint: &str) -> PyResult<Bound<'py, PyDict>> {
    let package = package(&module.name()?)?;
    let ops = package.ops()?;
    if fingerprint != digest::specs(&defs(&ops)) {
        return Err(PyImportError::new_err(format!(
            "the generated files of {} do not match the specs that the extension was built from. \
             In the crate, run `{REFRESH_COMMAND}`, and then build the package again.",
            package.name
        )));
    }
    by_name(module.py(), &ops)
}

fn by_name<'py>(py: Python<'py>, ops: &[&'static OpInfo]) -> PyResult<Bound<'py, PyDict>> {
    let specs = PyDict::new(py);
    for op in ops {
        specs.set_item(&*op.def.name, Spec::new(op))?;
    }
    Ok(specs)
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Value => PyValueError::new_err(error.to_string()),
            ErrorKind::Type => PyTypeError::new_err(error.to_string()),
            ErrorKind::Runtime => PyRuntimeError::new_err(error.to_string()),
            ErrorKind::Io(kind) => std::io::Error::new(kind, error.to_string()).into(),
        }
    }
}

/// Runs an author's code, and turns its panic into an exception.
#[inline]
fn guarded<T>(culprit: impl FnOnce() -> String, work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    Ok(crate::error::guarded(culprit, work)?)
}

/// Says where a failed conversion arose, whether we or NumPy raised it.
fn locate(py: Python<'_>, error: PyErr, place: std::fmt::Arguments<'_>) -> PyErr {
    use pyo3::exceptions::{PyException, PyMemoryError, PyOverflowError};
    let message = format!("{place}: {}", error.value(py));
    if error.is_instance_of::<PyValueError>(py) || error.is_instance_of::<PyOverflowError>(py) {
        PyValueError::new_err(message)
    } else if error.is_instance_of::<PyException>(py) && !error.is_instance_of::<PyMemoryError>(py)
    {
        PyTypeError::new_err(message)
    } else {
        error
    }
}

/// A `TypeError` that says what was due and what came.
fn expected(due: &str, found: &Bound<'_, PyAny>) -> PyErr {
    let name = found.get_type().name().map_or_else(|_| "?".into(), |name| name.to_string());
    PyTypeError::new_err(format!("expected {due}, got {name}"))
}
