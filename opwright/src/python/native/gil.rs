//! Data that the GIL guards.

use std::cell::{RefCell, RefMut};

use pyo3::Python;

/// A value for threads that hold the GIL, which then need no further lock. A fork cannot catch it
/// in use. No Python code may run while it is borrowed, since that could let another thread in.
#[derive(Default)]
pub(super) struct GilCell<T>(RefCell<T>);

#[expect(unsafe_code)]
// SAFETY: it is touched only under the GIL, which the module declares that it needs.
unsafe impl<T: Send> Sync for GilCell<T> {}

impl<T> GilCell<T> {
    #[inline]
    pub fn get<'a>(&'a self, _attached: Python<'a>) -> RefMut<'a, T> {
        self.0.borrow_mut()
    }
}
