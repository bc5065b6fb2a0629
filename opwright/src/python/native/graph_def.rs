//! A Python graph's exchange as a `GraphDef`.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::{expected, guarded, package};
use crate::Error;
use crate::graph::{Graph, GraphDef};
use crate::process::check_memory;

/// The copies of a constant that are in memory while a `GraphDef` is converted. Text escapes bytes.
const BINARY_COPIES: usize = 4;
const TEXT_COPIES: usize = 32;

/// A graph of the ops of the package that has a module of this name.
pub(super) fn read(data: &Bound<'_, PyAny>, module: &Bound<'_, PyString>) -> PyResult<Graph> {
    check_memory(BINARY_COPIES * data.len().unwrap_or(0), "this GraphDef")?;
    let def = match (data.cast::<PyBytes>(), data.cast::<PyString>()) {
        (Ok(bytes), _) => GraphDef::from_bytes(bytes.as_bytes()),
        (_, Ok(text)) => GraphDef::from_text(text.to_str()?),
        _ => return Err(expected("a GraphDef as bytes, or its text as str", data)),
    };
    let (def, ops) = (def.map_err(Error::value)?, package(module)?.ops()?);
    guarded(|| "a shape function".into(), || Graph::from_graph_def_with(&def, &ops))
}

pub(super) fn to_bytes(graph: &Graph, producer: Option<i32>) -> PyResult<Vec<u8>> {
    check_memory(BINARY_COPIES * graph.attr_bytes(), "this GraphDef")?;
    Ok(graph.export(|nodes, own| GraphDef::bytes_of(nodes, producer.unwrap_or(own))))
}

pub(super) fn to_text(graph: &Graph, producer: Option<i32>) -> PyResult<String> {
    check_memory(TEXT_COPIES * graph.attr_bytes(), "this GraphDef")?;
    Ok(graph.export(|nodes, own| GraphDef::text_of(nodes, producer.unwrap_or(own))))
}
