//! Calls whose tensors are not on the CPU.

#![expect(unsafe_code, reason = "this calls PyTorch")]

use std::cell::RefCell;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::call::mark_refs;
use super::inputs::{self, Inputs};
use super::interface::{Action, Handle, Status, functions, loaded, written};
use super::tensor::{Dense, Place, Tensor};
use crate::call::{Delivery, Plan};
use crate::hosts::prepared::Prepared;
use crate::hosts::{PerArg, cuda};
use crate::random::Key;
use crate::{DType, Error, Group, OpInfo, Result, ensure};

functions! {
    struct Cuda {
        select = c"aoti_torch_create_cuda_guard": unsafe extern "C" fn(i32, *mut Handle) -> Status;
        deselect = c"aoti_torch_delete_cuda_guard": Action;
        stream = c"aoti_torch_get_current_cuda_stream": unsafe extern "C" fn(i32, *mut Handle) -> Status;
    }
}

/// The device of a call. As for any op, a scalar on the CPU goes with it.
fn place_of(op: &OpInfo, inputs: &Inputs) -> Result<Place> {
    let all = || inputs::each(op, inputs);
    let place = all().find(|it| !it.1.is_on_cpu()).map_or(Place::cpu(), |it| it.1.place);
    for (arg, input) in all().filter(|it| it.1.place != place) {
        ensure!(
            input.is_on_cpu() && input.sizes.is_empty() && !arg.is_ref,
            "it runs on the CPU, or on one other device, but was given a tensor on {place} and one on {}",
            input.place
        );
    }
    Ok(place)
}

/// Makes every check of the spec, and leaves the inputs as a kernel must get them.
pub(super) fn check(kernel: &Prepared, inputs: &mut Inputs) -> Result<Arc<Plan>> {
    let op = kernel.attrs.info();
    place_of(op, inputs).and_then(|_| inputs::settle(op, inputs)).map_err(|it| op.blame(it))?;
    let plan = kernel.plan(&inputs.iter().map(|it| it.map_ref(|it| it)).collect::<PerArg<_>>())?;
    for (position, group) in inputs.iter().enumerate() {
        for input in group.iter() {
            let checked = plan.check_domain(position, |check| {
                let copy = input.to(input.dtype, Place::cpu())?;
                // SAFETY: the copy is ours alone, and no bool has a domain.
                check(unsafe { copy.raw(false) })
            });
            checked.map_err(|error| op.blame(error))?;
        }
    }
    mark_refs(op, inputs).map(|()| plan.into_owned())
}

/// Runs the op's CUDA kernel, if it has one and the tensors are there.
#[cold]
pub(super) fn launch(
    kernel: &Prepared,
    key: Option<Key>,
    inputs: &mut Inputs,
) -> Result<PerArg<Group<Tensor>>> {
    let op = kernel.attrs.info();
    let place = place_of(op, inputs).map_err(|error| op.blame(error))?;
    let Some(launcher) = cuda::launcher(op).filter(|_| place.is("cuda")) else {
        return Err(op.blame(Error::value(format!(
            "it runs on the CPU, but was given a tensor on {place}: call .cpu(), or register a kernel for that device"
        ))));
    };
    let plan = check(kernel, inputs)?;
    let mut run = || {
        let has_state = op.def.is_stateful() || op.def.is_random() && key.is_none();
        ensure!(!has_state, "a call with a state or with seeds runs only on the CPU");
        let selected = Selected::new(place)?;
        for input in inputs.iter_mut().flat_map(|it| it.iter_mut()).filter(|it| it.is_on_cpu()) {
            *input = input.to(input.dtype, place)?;
        }
        let outputs: PerArg<_> = plan.group(allocate(&plan, place)?).collect();
        let scratch = RefCell::new(Vec::new());
        let allocate = &|bytes| {
            let room = Dense::of(Tensor::empty(DType::UInt8, &[bytes], place)?, true)?;
            Ok(scratch.borrow_mut().push_mut(room).data.addr() as u64)
        };
        let call = cuda::Call {
            device: place.index as usize,
            stream: selected.stream,
            key,
            op,
            inputs: &lend(inputs),
            outputs: &lend(&outputs),
            allocate,
        };
        (launcher.launch)(&kernel.attrs, &call)?;
        Ok(outputs.into_iter().map(|group| group.map(|it| it.tensor)).collect())
    };
    run().map_err(|error| op.blame(error))
}

fn allocate(plan: &Plan, place: Place) -> Result<Vec<Dense>> {
    let outputs = plan.outputs().iter().map(|output| {
        let name = &plan.attrs().info().def.outputs[output.arg].name;
        let open =
            || Error::value(format!("a CUDA kernel cannot choose the size of output `{name}`"));
        let (dtype, sizes) = output.dtype.zip(output.sizes()).ok_or_else(open)?;
        let tensor = Tensor::empty(dtype, sizes, place)?;
        if output.delivery != Delivery::Unwritten {
            tensor.zero()?;
        }
        Dense::of(tensor, true)
    });
    outputs.collect()
}

fn lend<'a>(groups: &'a [Group<Dense>]) -> Vec<Group<cuda::Tensor<'a>>> {
    let tensor = |it: &'a Dense| cuda::Tensor {
        address: it.data.addr() as u64,
        dtype: it.dtype,
        sizes: &it.sizes,
    };
    groups.iter().map(|group| group.map_ref(tensor)).collect()
}

/// Makes a device the current one, until it is dropped.
struct Selected {
    cuda: &'static Cuda,
    guard: Handle,
    stream: Handle,
}

impl Selected {
    fn new(place: Place) -> Result<Self> {
        static CUDA: OnceBox<Cuda> = OnceBox::new();
        let find = || Some(Box::new(Cuda::find(&*loaded("torch_cuda")?)?));
        let cuda =
            CUDA.get_or_try_init(|| find().ok_or(Error::runtime("this PyTorch has no CUDA")))?;
        // SAFETY: each writes a handle.
        unsafe {
            let stream = written("find its stream", |to| (cuda.stream)(place.index, to))?;
            let guard = written("select the device", |to| (cuda.select)(place.index, to))?;
            Ok(Self { cuda, guard, stream })
        }
    }
}

impl Drop for Selected {
    fn drop(&mut self) {
        // SAFETY: the guard is this one's own.
        unsafe { (self.cuda.deselect)(self.guard) };
    }
}
