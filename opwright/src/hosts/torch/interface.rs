//! The functions of `torch/csrc/stable/c/shim.h`, as the PyTorch in this process has them.

#![expect(unsafe_code, reason = "this finds functions at run time")]

use std::ffi::{c_char, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};

use libloading::Library;
use once_cell::race::OnceBox;

use crate::{DType, Error, Result, process};

/// The oldest PyTorch that we serve.
const OLDEST: [u8; 2] = [2, 11];
/// The same as the interface numbers it.
pub(super) const VERSION: u64 = u64::from_be_bytes([OLDEST[0], OLDEST[1], 0, 0, 0, 0, 0, 0]);

/// A tensor, a list, a string or a library.
pub(crate) type Handle = *mut c_void;
/// 0 for success.
pub(crate) type Status = i32;
pub(crate) type Getter<T> = unsafe extern "C" fn(Handle, *mut T) -> Status;
pub(super) type Action = unsafe extern "C" fn(Handle) -> Status;
pub(super) type Callback = unsafe extern "C" fn(begin: i64, end: i64, context: *mut c_void);
pub(super) type BoxedKernel = unsafe extern "C-unwind" fn(stack: *mut u64, args: u64, results: u64);
type Text = *const c_char;

/// Declares a struct of functions, which are found all or not at all.
macro_rules! functions {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident = $symbol:literal: $ty:ty;)* }) => {
        $(#[$doc])*
        $visibility struct $name {
            $(pub $field: $ty,)*
        }

        impl $name {
            $visibility fn find(library: &libloading::Library) -> Option<Self> {
                // SAFETY: these are their types in the header, which never changes them.
                unsafe { Some(Self { $($field: *library.get::<$ty>($symbol).ok()?,)* }) }
            }
        }
    };
}
#[cfg(feature = "native")]
pub(crate) use functions;

functions! {
    /// What every PyTorch that we serve has.
    pub(crate) struct Functions {
        new_fragment = c"aoti_torch_library_init_fragment": unsafe extern "C" fn(Text, Text, u32, *mut Handle) -> Status;
        new_kernels = c"aoti_torch_library_init_impl": unsafe extern "C" fn(Text, Text, Text, u32, *mut Handle) -> Status;
        define = c"aoti_torch_library_def": unsafe extern "C" fn(Handle, Text) -> Status;
        implement = c"torch_library_impl": unsafe extern "C" fn(Handle, Text, BoxedKernel, u64) -> Status;
        delete_library = c"aoti_torch_delete_library_object": Action;
        check = c"aoti_torch_check": unsafe extern "C-unwind" fn(bool, Text, Text, u32, Text);

        parallel_for = c"torch_parallel_for": unsafe extern "C" fn(i64, i64, i64, Callback, *mut c_void) -> Status;
        num_threads = c"torch_get_num_threads": unsafe extern "C" fn(*mut u32) -> Status;
        is_grad_enabled = c"aoti_torch_grad_mode_is_enabled": extern "C" fn() -> bool;
        set_grad_enabled = c"aoti_torch_grad_mode_set_enabled": extern "C" fn(bool);

        empty = c"aoti_torch_empty_strided": unsafe extern "C" fn(i64, *const i64, *const i64, i32, i32, i32, *mut Handle) -> Status;
        undefined = c"aoti_torch_new_uninitialized_tensor": unsafe extern "C" fn(*mut Handle) -> Status;
        delete = c"aoti_torch_delete_tensor_object": Action;
        copy = c"aoti_torch_copy_": unsafe extern "C" fn(Handle, Handle, i32) -> Status;
        is_defined = c"aoti_torch_is_defined": Getter<bool>;
        device_type = c"aoti_torch_get_device_type": Getter<i32>;
        device_index = c"aoti_torch_get_device_index": Getter<i32>;
        layout = c"aoti_torch_get_layout": Getter<i32>;
        dtype = c"aoti_torch_get_dtype": Getter<i32>;
        rank = c"aoti_torch_get_dim": Getter<i64>;
        sizes = c"aoti_torch_get_sizes": Getter<*const i64>;
        strides = c"aoti_torch_get_strides": Getter<*const i64>;
        offset = c"aoti_torch_get_storage_offset": Getter<i64>;
        data = c"torch_get_const_data_ptr": Getter<*mut u8>;
        data_mut = c"torch_get_mutable_data_ptr": Getter<*mut u8>;

        new_list = c"torch_new_list_reserve_size": unsafe extern "C" fn(usize, *mut Handle) -> Status;
        push = c"torch_list_push_back": unsafe extern "C" fn(Handle, u64) -> Status;
        list_len = c"torch_list_size": Getter<usize>;
        list_item = c"torch_list_get_item": unsafe extern "C" fn(Handle, usize, *mut u64) -> Status;
        delete_list = c"torch_delete_list": Action;
        string_len = c"torch_string_length": Getter<usize>;
        string_bytes = c"torch_string_c_str": Getter<*const u8>;
        delete_string = c"torch_delete_string": Action;
    }
}

functions! {
    /// From PyTorch 2.12 on.
    pub(super) struct Tags {
        define = c"torch_library_def_with_tags": unsafe extern "C" fn(Handle, Text, *const i32, i32) -> Status;
        compiles = c"torch_tag_pt2_compliant_tag": extern "C" fn() -> i32;
    }
}

pub(crate) struct Interface {
    pub functions: Functions,
    pub library: ManuallyDrop<Library>,
    pub(super) tags: Option<Tags>,
    /// Frees the box in which an optional arg comes.
    pub(super) delete_box: unsafe extern "C" fn(*mut u64),
    /// The code of each of [`DType::ELEMENTS`].
    dtypes: [i32; DType::ELEMENTS.len()],
    pub cpu: i32,
    pub strided: i32,
    /// That of the process that found it.
    pub generation: u64,
}

impl std::ops::Deref for Interface {
    type Target = Functions;

    #[inline]
    fn deref(&self) -> &Functions {
        &self.functions
    }
}

static INTERFACE: OnceBox<Interface> = OnceBox::new();

/// Finds the interface of a PyTorch that is loaded.
pub(crate) fn connect() -> Result<&'static Interface> {
    INTERFACE.get_or_try_init(|| {
        let library = loaded("torch_cpu").ok_or_else(|| Error::runtime("PyTorch is not loaded"))?;
        // SAFETY: this is its type in the header.
        let version = unsafe { library.get::<extern "C" fn() -> u64>(c"aoti_torch_abi_version") };
        let version = version.ok().map(|version| version().to_be_bytes());
        let found = version.map(|[major, minor, ..]| format!("{major}.{minor}"));
        let is_new = version.is_some_and(|it| it[..2] >= OLDEST[..]);
        let interface = is_new.then(|| Interface::find(library)).flatten();
        interface.map(Box::new).ok_or_else(|| too_old(found.as_deref().unwrap_or("older")))
    })
}

/// The error for a PyTorch of this version.
fn too_old(version: &str) -> Error {
    let [major, minor] = OLDEST;
    Error::runtime(format!(
        "the ops need PyTorch {major}.{minor} or later, and this one is {version}"
    ))
}

/// The interface. Nothing of PyTorch's can reach us before [`connect`] has found that.
#[inline]
pub(crate) fn torch() -> &'static Interface {
    INTERFACE.get().expect("PyTorch has been found")
}

/// One of PyTorch's libraries, if it is loaded. It is never closed.
pub(super) fn loaded(name: &str) -> Option<ManuallyDrop<Library>> {
    let file = libloading::library_filename(name);
    #[cfg(unix)]
    // SAFETY: this loads nothing, and so runs no code.
    let library = unsafe {
        libloading::os::unix::Library::open(Some(file), libc::RTLD_LAZY | libc::RTLD_NOLOAD)
    };
    #[cfg(windows)]
    let library = libloading::os::windows::Library::open_already_loaded(file);
    library.ok().map(|library| ManuallyDrop::new(library.into()))
}

/// The value of a function such as `aoti_torch_dtype_float32`.
pub(super) fn constant(library: &Library, name: &str) -> Option<i32> {
    // SAFETY: each of these takes nothing, and returns a code.
    Some(unsafe { library.get::<extern "C" fn() -> i32>(format!("aoti_torch_{name}")) }.ok()?())
}

impl Interface {
    fn find(library: ManuallyDrop<Library>) -> Option<Self> {
        let mut dtypes = [0; DType::ELEMENTS.len()];
        for (code, dtype) in dtypes.iter_mut().zip(DType::ELEMENTS) {
            *code = constant(&library, &format!("dtype_{}", dtype.torch_name()))?;
        }
        // Before 2.13 there is only C++'s own `operator delete`.
        let deleters = [c"torch_delete_stable_ivalue", c"_ZdlPv"].into_iter();
        // SAFETY: both take the address of a box, and their results may be ignored.
        let delete_box =
            deleters.filter_map(|it| unsafe { library.get(it) }.ok()).map(|it| *it).next()?;
        Some(Self {
            functions: Functions::find(&library)?,
            tags: Tags::find(&library),
            delete_box,
            dtypes,
            cpu: constant(&library, "device_type_cpu")?,
            strided: constant(&library, "layout_strided")?,
            generation: process::generation(),
            library,
        })
    }

    #[inline]
    pub fn code_of(&self, dtype: DType) -> Option<i32> {
        Some(self.dtypes[DType::ELEMENTS.iter().position(|&it| it == dtype)?])
    }

    #[inline]
    pub fn dtype_of(&self, code: i32) -> Option<DType> {
        Some(DType::ELEMENTS[self.dtypes.iter().position(|&it| it == code)?])
    }
}

/// Says what PyTorch could not `act`, unless its status is that of success. It logs its own reason.
#[inline]
pub(super) fn done(status: Status, act: &str) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(failed(act)) }
}

#[cold]
fn failed(act: &str) -> Error {
    Error::runtime(format!("PyTorch could not {act}"))
}

/// What a function writes to its last arg.
///
/// # Safety
///
/// If `call` gives 0, it must have written a `T`.
#[inline]
pub(crate) unsafe fn written<T>(act: &str, call: impl FnOnce(*mut T) -> Status) -> Result<T> {
    let mut value = MaybeUninit::uninit();
    done(call(value.as_mut_ptr()), act)?;
    // SAFETY: the caller has promised that.
    Ok(unsafe { value.assume_init() })
}
