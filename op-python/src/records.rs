//! The native half of `text.read_records`.

use std::path::PathBuf;
use std::sync::Mutex;

use ops::text::{self, Examples, Feature, Values};
use opwright::ndarray::Array1;
use opwright::python::native::{self, Addition};
use opwright::{Error, Strings};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::calls::{detached, size};

inventory::submit!(Addition(|module| {
    module.add_class::<RecordReader>()?;
    module.add_class::<ByteStrings>()
}));

/// Gives a dict for each record, or for each batch a dict of pairs of values and row splits.
#[pyclass(frozen)]
struct RecordReader {
    reader: Mutex<text::RecordReader>,
    is_batched: bool,
}

#[pymethods]
impl RecordReader {
    #[new]
    fn new(
        paths: Vec<PathBuf>,
        batch_size: Option<i64>,
        features: Option<Vec<String>>,
        threads: i64,
    ) -> PyResult<Self> {
        let batch_size = batch_size.map(|it| size("batch_size", it)).transpose()?;
        let reader =
            text::RecordReader::new(paths, batch_size, features, size("threads", threads)?)?;
        Ok(Self { reader: Mutex::new(reader), is_batched: batch_size.is_some() })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let busy = |_| Error::value("another thread is reading these records");
        let reader = &mut *self.reader.try_lock().map_err(busy)?;
        let batch = match reader.has_batch_ready() {
            true => reader.next().transpose()?,
            false => detached(py, || reader.next().transpose())?,
        };
        batch.map(|batch| self.dict(py, batch)).transpose()
    }
}

impl RecordReader {
    fn dict<'py>(&self, py: Python<'py>, batch: Examples) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        for Feature { name, values, row_splits } in batch.features {
            let values = match values {
                Values::Ints(ints) => native::array(py, Array1::from(ints).into())?,
                Values::Floats(floats) => native::array(py, Array1::from(floats).into())?,
                Values::Bytes(strings) if self.is_batched => {
                    ByteStrings(strings).into_bound_py_any(py)?
                }
                Values::Bytes(strings) => ByteStrings(strings).tolist(py)?.into_any(),
            };
            match self.is_batched {
                true => dict.set_item(
                    name,
                    (values, native::array(py, Array1::from(row_splits).into())?),
                )?,
                false => dict.set_item(name, values)?,
            }
        }
        Ok(dict)
    }
}

/// Strings that become Python objects only if somebody looks at them.
#[pyclass(frozen)]
struct ByteStrings(Strings);

#[pymethods]
impl ByteStrings {
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.iter().map(|string| PyBytes::new(py, string)))
    }
}
