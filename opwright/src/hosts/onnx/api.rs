//! The functions of `onnxruntime_c_api.h`. They come in a table that only ever grows.

use std::ffi::{CStr, c_char, c_void};
use std::mem::{MaybeUninit, transmute};

use once_cell::race::OnceBox;

use super::definition::Definition;
use crate::hosts::library::c_text;
use crate::{Error, ErrorKind, Result};

/// Of the interface, and so the `x` of the oldest release 1.x that we serve. Before it, a shape
/// function cannot tell an unknown rank from a scalar, or a kernel read a list of strings.
pub(super) const VERSION: u32 = 25;

pub(super) type Handle = *mut c_void;
/// Null for success.
pub(super) type Status = *mut c_void;
pub(super) type Text = *const c_char;
/// Reads an attr into some room, or says how much room it needs if that is null.
pub(super) type ArrayGetter<T> =
    unsafe extern "system" fn(Handle, Text, *mut T, *mut usize) -> Status;
type NewStatus = unsafe extern "system" fn(code: u32, message: Text) -> Status;

#[repr(C)]
pub(super) struct ApiBase {
    table: unsafe extern "system" fn(version: u32) -> *const *const c_void,
    release: unsafe extern "system" fn() -> Text,
}

macro_rules! api {
    ($($index:literal => $field:ident($($arg:ty),*) $(-> $result:ty)?;)*) => {
        pub(super) struct Api {
            $(pub $field: unsafe extern "system" fn($($arg),*) $(-> $result)?,)*
        }

        impl Api {
            /// # Safety
            ///
            /// The table must be of [`VERSION`].
            #[expect(clippy::missing_transmute_annotations, reason = "each field has the type")]
            unsafe fn read(table: *const *const c_void) -> Self {
                // SAFETY: these are their places and their types in the header.
                unsafe { Self { $($field: transmute(table.add($index).read()),)* } }
            }
        }
    };
}
api! {
    0 => new_status(u32, Text) -> Status;
    2 => status_message(Status) -> Text;
    93 => free_status(Status);
    78 => default_allocator(*mut Handle) -> Status;
    76 => free(Handle, *mut c_void) -> Status;

    26 => new_domain(Text, *mut Handle) -> Status;
    27 => add_op(Handle, *const Definition) -> Status;
    28 => add_domain(Handle, Handle) -> Status;
    130 => add_setting(Handle, Text, Text) -> Status;
    237 => has_setting(Handle, Text, *mut i32) -> Status;

    85 => float_attr(Handle, Text, *mut f32) -> Status;
    86 => int_attr(Handle, Text, *mut i64) -> Status;
    87 => string_attr(Handle, Text, *mut u8, *mut usize) -> Status;
    162 => floats_attr(Handle, Text, *mut f32, *mut usize) -> Status;
    163 => ints_attr(Handle, Text, *mut i64, *mut usize) -> Status;
    417 => strings_attr(Handle, Text, Handle, *mut *mut Text, *mut usize) -> Status;
    236 => tensor_attr(Handle, Text, Handle, *mut Handle) -> Status;

    88 => input_count(Handle, *mut usize) -> Status;
    89 => output_count(Handle, *mut usize) -> Status;
    90 => input(Handle, usize, *mut Handle) -> Status;
    91 => output(Handle, usize, *const i64, usize, *mut Handle) -> Status;
    274 => parallel_for(Handle, unsafe extern "C" fn(*mut c_void, usize), usize, usize, *mut c_void) -> Status;

    414 => describe(Handle, *mut u32, *mut *const i64, *mut usize) -> Status;
    51 => data(Handle, *mut *mut u8) -> Status;
    53 => strings_len(Handle, *mut usize) -> Status;
    54 => read_strings(Handle, *mut u8, usize, *mut usize, usize) -> Status;
    252 => string_room(Handle, usize, usize, *mut *mut u8) -> Status;
    96 => free_value(Handle);

    267 => inferred_input_count(Handle, *mut usize) -> Status;
    268 => inferred_input(Handle, usize, *mut Handle) -> Status;
    269 => inferred_attr(Handle, Text, *mut Handle) -> Status;
    270 => set_inferred_output(Handle, usize, Handle) -> Status;
    363 => attr_type(Handle, *mut u32) -> Status;
    272 => read_attr(Handle, u32, *mut u8, usize, *mut usize) -> Status;

    57 => new_info(*mut Handle) -> Status;
    99 => free_info(Handle);
    390 => has_rank(Handle) -> bool;
    60 => dtype(Handle, *mut u32) -> Status;
    61 => rank(Handle, *mut usize) -> Status;
    62 => sizes(Handle, *mut i64, usize) -> Status;
    63 => names(Handle, *mut Text, usize) -> Status;
    58 => set_dtype(Handle, u32) -> Status;
    59 => set_sizes(Handle, *const i64, usize) -> Status;
    271 => set_names(Handle, *const Text, usize) -> Status;
}

static API: OnceBox<Api> = OnceBox::new();

/// The codes of a status.
const FAILED: u32 = 1;
const INVALID_ARGUMENT: u32 = 2;

/// Takes the runtime's functions, or gives the status which says that it is too old.
pub(super) fn connect(base: &ApiBase) -> Result<(), Status> {
    // SAFETY: a table is null or of the version that is asked for, and the first has `new_status`.
    unsafe {
        let table = (base.table)(VERSION);
        if !table.is_null() {
            API.get_or_init(|| Box::new(Api::read(table)));
            return Ok(());
        }
        let release = CStr::from_ptr((base.release)()).to_string_lossy();
        let message =
            format!("the ops need ONNX Runtime 1.{VERSION} or later, and this one is {release}");
        let new_status = transmute::<*const c_void, NewStatus>((base.table)(1).read());
        Err(new_status(FAILED, c_text(message).as_ptr()))
    }
}

/// Nothing of the runtime's can reach us before [`connect`] has found these.
#[inline]
pub(super) fn api() -> &'static Api {
    API.get().expect("ONNX Runtime has been found")
}

/// Our outcome as a status.
#[inline]
pub(super) fn reported(outcome: Result<()>) -> Status {
    let Err(error) = outcome else { return std::ptr::null_mut() };
    let is_callers = matches!(error.kind(), ErrorKind::Value | ErrorKind::Type);
    // SAFETY: it copies the text.
    unsafe {
        (api().new_status)(
            if is_callers { INVALID_ARGUMENT } else { FAILED },
            c_text(error).as_ptr(),
        )
    }
}

/// A status as our outcome.
///
/// # Safety
///
/// A function of the runtime must just have returned it.
#[inline]
pub(super) unsafe fn done(status: Status) -> Result<()> {
    if status.is_null() {
        return Ok(());
    }
    // SAFETY: the status is ours, and has its message until it is freed.
    unsafe {
        let error =
            Error::runtime(CStr::from_ptr((api().status_message)(status)).to_string_lossy());
        (api().free_status)(status);
        Err(error)
    }
}

/// What a function writes to one of its args.
///
/// # Safety
///
/// `call` must return that function's status, and have written a `T` if it is null.
#[inline]
pub(super) unsafe fn written<T>(call: impl FnOnce(*mut T) -> Status) -> Result<T> {
    let mut value = MaybeUninit::uninit();
    // SAFETY: the caller has promised that.
    unsafe { done(call(value.as_mut_ptr())).map(|()| value.assume_init()) }
}
