//! What stands for `graph_def` in a build without the `graph` feature.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::graph::Graph;

pub(super) fn read(_: &Bound<'_, PyAny>, _: &Bound<'_, PyString>) -> PyResult<Graph> {
    Err(missing())
}

pub(super) fn to_bytes(_: &Graph, _: Option<i32>) -> PyResult<Vec<u8>> {
    Err(missing())
}

pub(super) fn to_text(_: &Graph, _: Option<i32>) -> PyResult<String> {
    Err(missing())
}

fn missing() -> PyErr {
    PyRuntimeError::new_err(
        "this package is built without GraphDef, by which a graph is read, written and pickled: \
         in its Cargo.toml, add \"graph\" to the features of opwright",
    )
}
