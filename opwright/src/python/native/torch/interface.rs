//! The functions of `torch/csrc/stable/c/shim.h`, as the PyTorch in this process has them.

#![expect(unsafe_code, reason = "this finds functions at run time")]

use std::ffi::{CStr, CString, c_void};

use once_cell::race::OnceBox;

use crate::{DType, process};

/// An `AtenTensorHandle`.
pub(super) type Handle = *mut c_void;
/// 0 for success.
pub(super) type Status = i32;
pub(super) type Getter<T> = unsafe extern "C" fn(Handle, *mut T) -> Status;
pub(super) type Callback = unsafe extern "C" fn(begin: i64, end: i64, context: *mut c_void);

macro_rules! interface {
    ($($field:ident = $symbol:literal: $ty:ty;)*) => {
        pub(super) struct Interface {
            $(pub $field: $ty,)*
            /// The code of each of [`DType::ELEMENTS`].
            dtypes: [i32; DType::ELEMENTS.len()],
            pub cpu: i32,
            pub strided: i32,
            /// That of the process that found it.
            pub generation: u64,
        }

        fn find() -> Option<Interface> {
            let mut dtypes = [0; DType::ELEMENTS.len()];
            for (code, dtype) in dtypes.iter_mut().zip(DType::ELEMENTS) {
                *code = constant(&format!("aoti_torch_dtype_{}", dtype.torch_name()))?;
            }
            Some(Interface {
                // SAFETY: these are their types in the header, which never changes them.
                $($field: unsafe { std::mem::transmute::<*mut c_void, $ty>(symbol($symbol)?) },)*
                dtypes,
                cpu: constant("aoti_torch_device_type_cpu")?,
                strided: constant("aoti_torch_layout_strided")?,
                generation: process::generation(),
            })
        }
    };
}
interface! {
    parallel_for = c"torch_parallel_for": unsafe extern "C" fn(i64, i64, i64, Callback, *mut c_void) -> Status;
    num_threads = c"torch_get_num_threads": unsafe extern "C" fn(*mut u32) -> Status;
    is_grad_enabled = c"aoti_torch_grad_mode_is_enabled": extern "C" fn() -> bool;
    from_object = c"torch_tensor_from_pyobject": unsafe extern "C" fn(*mut c_void, *mut Handle) -> Status;
    to_object = c"torch_tensor_to_pyobject": unsafe extern "C" fn(Handle, *mut c_void, *mut *mut c_void) -> Status;
    empty = c"aoti_torch_empty_strided": unsafe extern "C" fn(i64, *const i64, *const i64, i32, i32, i32, *mut Handle) -> Status;
    delete = c"aoti_torch_delete_tensor_object": unsafe extern "C" fn(Handle) -> Status;
    has_storage = c"torch_has_storage": Getter<bool>;
    is_conj = c"torch_is_conj": Getter<bool>;
    is_neg = c"torch_is_neg": Getter<bool>;
    device_type = c"aoti_torch_get_device_type": Getter<i32>;
    layout = c"aoti_torch_get_layout": Getter<i32>;
    dtype = c"aoti_torch_get_dtype": Getter<i32>;
    rank = c"aoti_torch_get_dim": Getter<i64>;
    sizes = c"aoti_torch_get_sizes": Getter<*const i64>;
    strides = c"aoti_torch_get_strides": Getter<*const i64>;
    offset = c"aoti_torch_get_storage_offset": Getter<i64>;
    data = c"torch_get_const_data_ptr": Getter<*mut u8>;
    data_mut = c"torch_get_mutable_data_ptr": Getter<*mut u8>;
}

impl Interface {
    pub fn code_of(&self, dtype: DType) -> Option<i32> {
        Some(self.dtypes[DType::ELEMENTS.iter().position(|&it| it == dtype)?])
    }

    pub fn dtype_of(&self, code: i32) -> Option<DType> {
        Some(DType::ELEMENTS[self.dtypes.iter().position(|&it| it == code)?])
    }
}

/// It must first be asked for after PyTorch is imported. Where it cannot be found, as on Windows, calls
/// go through NumPy, and use our own threads.
#[inline]
pub(super) fn interface() -> Option<&'static Interface> {
    static INTERFACE: OnceBox<Option<Interface>> = OnceBox::new();
    INTERFACE.get_or_init(|| find().into()).as_ref()
}

fn constant(name: &str) -> Option<i32> {
    let function = symbol(&CString::new(name).ok()?)?;
    // SAFETY: each of these takes nothing, and returns a code.
    Some(unsafe { std::mem::transmute::<*mut c_void, extern "C" fn() -> i32>(function) }())
}

#[cfg(unix)]
fn symbol(name: &CStr) -> Option<*mut c_void> {
    let file = if cfg!(target_os = "macos") { c"libtorch_cpu.dylib" } else { c"libtorch_cpu.so" };
    // SAFETY: this loads nothing, and so runs no code. The handle is never closed.
    unsafe {
        let library = libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr())).filter(|it| !it.is_null())
    }
}

#[cfg(not(unix))]
fn symbol(_: &CStr) -> Option<*mut c_void> {
    None
}
