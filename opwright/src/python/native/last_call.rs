//! Finds a function's kernel without reading its attrs, if they are the very objects of the last call.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString, PyTuple, PyType};

use super::gil::GilCell;

/// `K` is what the caller has for a kernel.
pub(super) struct LastCall<K>(GilCell<Option<Call<K>>>);

/// It keeps its objects alive, so that no others can have their addresses.
struct Call<K> {
    name: Py<PyAny>,
    attrs: Vec<Py<PyAny>>,
    kernel: K,
}

impl<K> Default for LastCall<K> {
    fn default() -> Self {
        Self(GilCell::default())
    }
}

impl<K> LastCall<K> {
    /// What `take` makes of the kernel. The attrs follow `skipped` other args.
    #[inline]
    pub fn kernel<T>(
        &self,
        name: &Bound<'_, PyAny>,
        args: &Bound<'_, PyTuple>,
        skipped: usize,
        take: impl FnOnce(&K) -> T,
    ) -> Option<T> {
        let last = self.0.get(args.py());
        let last = last.as_ref().filter(|last| name.is(&last.name))?;
        let is_same =
            |(attr, position)| args.get_borrowed_item(position).is_ok_and(|it| it.is(attr));
        last.attrs.iter().zip(skipped..).all(is_same).then(|| take(&last.kernel))
    }

    /// Does nothing if an attr could change and yet stay the same object.
    pub fn remember(&self, name: &Bound<'_, PyAny>, attrs: &Bound<'_, PyTuple>, kernel: K) {
        if attrs.iter().all(|attr| is_immutable(&attr)) {
            let (py, name) = (attrs.py(), name.clone().unbind());
            let call = Call { name, attrs: attrs.iter().map(Bound::unbind).collect(), kernel };
            // Dropping it may run Python code, so that comes after the borrow.
            let _earlier = self.0.get(py).replace(call);
        }
    }
}

fn is_immutable(object: &Bound<'_, PyAny>) -> bool {
    object.is_none()
        || object.is_exact_instance_of::<PyInt>()
        || object.is_exact_instance_of::<PyFloat>()
        || object.is_exact_instance_of::<PyBool>()
        || object.is_exact_instance_of::<PyString>()
        || object.is_exact_instance_of::<PyBytes>()
        || object.is_instance_of::<PyType>()
        || object.is_instance_of::<numpy::PyArrayDescr>()
}
