//! PyTorch's tensors as Python's objects, and back. The interface has this from PyTorch 2.16 on.

#![expect(unsafe_code, reason = "this calls PyTorch")]

use std::ffi::c_void;
use std::ptr::null_mut;

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::hosts::torch::interface::{Getter, Handle, Status, functions, torch, written};
use crate::hosts::torch::tensor::{Dense, Tensor};

functions! {
    struct Functions {
        from_object = c"torch_tensor_from_pyobject": unsafe extern "C" fn(*mut c_void, *mut Handle) -> Status;
        to_object = c"torch_tensor_to_pyobject": unsafe extern "C" fn(Handle, *mut c_void, *mut *mut c_void) -> Status;
        has_storage = c"torch_has_storage": Getter<bool>;
        is_conj = c"torch_is_conj": Getter<bool>;
        is_neg = c"torch_is_neg": Getter<bool>;
    }
}

pub(super) struct Objects {
    functions: Functions,
    /// `Tensor` and `Parameter`. A subclass may mean anything.
    classes: [Py<PyType>; 2],
}

impl Objects {
    pub fn find(classes: [Py<PyType>; 2]) -> Option<Self> {
        Some(Self { functions: Functions::find(&torch().library)?, classes })
    }

    /// The tensor of an object, unless that wraps another or is lazy.
    #[inline]
    pub fn tensor(&self, object: &Bound<'_, PyAny>) -> Option<Tensor> {
        let Functions { from_object, has_storage, is_conj, is_neg, .. } = self.functions;
        self.classes.iter().find(|class| class.as_ptr() == object.get_type_ptr().cast())?;
        // SAFETY: the GIL is held, and it writes a new handle.
        let tensor = unsafe {
            Tensor::from_handle(
                written("read a tensor", |to| from_object(object.as_ptr().cast(), to)).ok()?,
            )
        };
        let is = |getter| tensor.get(getter).ok();
        (is(has_storage)? && !is(is_conj)? && !is(is_neg)?).then_some(tensor)
    }

    /// The same as an input, if its numbers are on the CPU.
    #[inline(always)]
    pub fn input(&self, object: &Bound<'_, PyAny>) -> Option<Dense> {
        let input = Dense::of(self.tensor(object)?, false).ok()?;
        (input.is_on_cpu() && input.has_memory().ok()?).then_some(input)
    }

    #[inline]
    pub fn object<'py>(&self, py: Python<'py>, tensor: &Tensor) -> PyResult<Bound<'py, PyAny>> {
        let mut object = null_mut();
        // SAFETY: the GIL is held. It gives a new reference, or else leaves the null.
        unsafe {
            (self.functions.to_object)(tensor.handle(), null_mut(), &raw mut object);
            Bound::from_owned_ptr_or_err(py, object.cast())
        }
    }
}
