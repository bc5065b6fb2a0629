//! A second kernel of `RmsNorm`, for NVIDIA's GPUs. It compiles `rms_norm.cu` when it is first called.

#![expect(unsafe_code, reason = "nothing checks a launch against its kernel")]

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::{CString, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use cudarc::driver::sys::CUfunction;
use cudarc::driver::{CudaContext, result};
use opwright::hosts::cuda::Call;
use opwright::{DType, Error, Result, element_count};

use crate::rms_norm::RmsNorm;

fn launch(op: &RmsNorm, call: &Call<'_>) -> Result<()> {
    let (x, y, rstd) = (call.input("x")?, call.output("y")?, call.output("rstd")?);
    let weight = call.inputs("weight")?.first().map_or(0, |it| it.address);
    let (rows, d) = (element_count(rstd.sizes), x.sizes[x.sizes.len() - 1]);
    if rows == 0 {
        return Ok(());
    }
    let mut args =
        [x.address, weight, y.address, rstd.address, rows as u64, d as u64, op.eps().to_bits()];
    let mut args = args.each_mut().map(|it| std::ptr::from_mut(it).cast::<c_void>());
    // A block takes one row at a time, and each of its threads about sixteen elements.
    let (blocks, threads) =
        (rows.min(1 << 30) as u32, (d / 16).next_power_of_two().clamp(32, 1024) as u32);
    let (function, stream) = (function(call.device, x.dtype)?, call.stream.cast());
    // SAFETY: these are the function's args, and the spec has checked the sizes behind each address.
    unsafe {
        result::launch_kernel(function, (blocks, 1, 1), (threads, 1, 1), 0, stream, &mut args)
    }
    .map_err(failed)
}
opwright::register_cuda_kernel!(RmsNorm => launch);

/// A function, which lasts as long as its context.
struct Loaded(Arc<CudaContext>, CUfunction);

// SAFETY: the driver's handles serve any thread.
unsafe impl Send for Loaded {}

/// The function for a dtype. Its context becomes this thread's current one.
fn function(device: usize, dtype: DType) -> Result<CUfunction> {
    static LOADED: Mutex<BTreeMap<(usize, DType), Loaded>> = Mutex::new(BTreeMap::new());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let Loaded(context, function) = match loaded.entry((device, dtype)) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(load(device, dtype)?),
    };
    context.bind_to_thread().map(|()| *function).map_err(failed)
}

fn load(device: usize, dtype: DType) -> Result<Loaded> {
    let source = format!("#define T {dtype}\n{}", include_str!("rms_norm.cu"));
    let ptx = CString::new(cudarc::nvrtc::compile_ptx(source).map_err(failed)?.to_src())
        .map_err(failed)?;
    let context = CudaContext::new(device).map_err(failed)?;
    // SAFETY: the text is PTX, and its module is never unloaded.
    let function = unsafe {
        let module = result::module::load_data(ptx.as_ptr().cast()).map_err(failed)?;
        result::module::get_function(module, c"rms_norm".into())
    };
    Ok(Loaded(context, function.map_err(failed)?))
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::value(format!("CUDA has failed: {error}"))
}
