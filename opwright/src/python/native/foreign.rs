//! Calls a kernel with another library's tensors, which NumPy arrays can view.

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::host::{Made, Request};
use super::interpreter::Threads;
use super::kernel::Kernel;
use super::outputs;
use crate::random::Key;

/// A function of an op's inputs and then further args, which pick the kernel.
///
/// This is what PyTorch's dispatcher calls. As Python, it would cost a tenth of a small call.
#[pyclass(frozen)]
pub(super) struct ForeignCall {
    pub inputs: usize,
    /// All of the op's, since the library's own autograd keeps those that are saved.
    pub outputs: usize,
    pub find_kernel: Py<PyAny>,
    /// The position of the tensor that holds a random op's key, or `None` in its place.
    pub key: Option<usize>,
    pub to_array: Converter,
    pub from_array: Converter,
    /// The library's `bfloat16`. Its quick functions refuse that, and an exception is slow.
    pub bfloat16: Py<PyAny>,
}

/// The library's own quick function, and one for what that refuses.
#[derive(FromPyObject)]
pub(super) struct Converter(Py<PyAny>, Py<PyAny>);

impl Converter {
    fn convert<'py>(
        &self,
        object: Bound<'py, PyAny>,
        is_bfloat16: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let [quick, general] = [&self.0, &self.1].map(|it| it.bind(object.py()));
        let quickly = (!is_bfloat16).then(|| quick.call1((&object,)).ok()).flatten();
        quickly.map_or_else(|| general.call1((&object,)), Ok)
    }
}

#[pymethods]
impl ForeignCall {
    #[pyo3(signature = (*args))]
    fn __call__<'py>(&self, args: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let py = args.py();
        let kernel = self.find_kernel.bind(py).call1(args.get_slice(self.inputs, args.len()))?;
        let arrays = args.iter().take(self.inputs).map(|it| {
            if it.is_none() {
                return Ok(it);
            }
            let dtype = it.getattr_opt(intern!(py, "dtype"))?;
            self.to_array.convert(it, dtype.is_some_and(|it| it.is(&self.bfloat16)))
        });
        let arrays = PyTuple::new(py, arrays.collect::<PyResult<Vec<_>>>()?)?;
        let key = self.key.map(|position| args.get_item(position)).transpose()?;
        let key = key.filter(|key| !key.is_none()).map(read_key).transpose()?;
        let convert = &|made| {
            let array = match made {
                Made::Array(array) => array.into_any(),
                // The caller may write to a result, and expects the strides of a new tensor.
                Made::Owned(owned) => outputs::array(py, owned.into_tensor().into_unshared()?)?,
            };
            let is_bfloat16 = array.cast::<PyUntypedArray>()?.dtype().kind() == b'V';
            self.from_array.convert(array, is_bfloat16)
        };
        let request = Request { key, threads: Threads::Torch, wanted: self.outputs, convert };
        kernel.cast::<Kernel>()?.get().call(&arrays, &request)
    }
}

fn read_key(tensor: Bound<'_, PyAny>) -> PyResult<Key> {
    let words: (i64, i64, i64) = tensor
        .call_method0(intern!(tensor.py(), "tolist"))?
        .cast::<PyList>()?
        .to_tuple()
        .extract()?;
    Ok(<[i64; 3]>::from(words).map(i64::cast_unsigned).into())
}
