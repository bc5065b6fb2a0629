//! Runs a kernel on PyTorch's tensors.

#![expect(unsafe_code, reason = "this lends PyTorch's memory to a kernel")]

use super::devices;
use super::inputs::{self, Inputs};
use super::outputs::Outputs;
use super::tensor::{Dense, Place, Tensor};
use crate::call::execute;
use crate::hosts::PerArg;
use crate::hosts::claims::{Ticket, any_op_writes};
use crate::hosts::prepared::Prepared;
use crate::process::UsingState;
use crate::random::Key;
use crate::{DType, Error, Group, OpInfo, Result};

/// How long some work may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Brief,
    Long,
    /// It may wait for another thread, which may need Python's lock.
    Waiting,
}

pub(crate) type Work<'a> = &'a mut (dyn FnMut() -> Result<()> + Send);
/// Runs work on this thread, with PyTorch's threads as its services, and with what else its caller needs.
pub(crate) type Surround<'a> = &'a dyn Fn(Pace, Work<'_>) -> Result<()>;

#[inline]
pub(super) fn surrounded<T: Send>(
    surround: Surround<'_>,
    pace: Pace,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let (mut work, mut made) = (Some(work), None);
    surround(pace, &mut || work.take().map_or(Ok(()), |work| work().map(|it| made = Some(it))))?;
    Ok(made.expect("the work has been done"))
}

/// What is asked of a call, beside its inputs.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub key: Option<Key>,
    /// If not, the outputs that are `Saved` may be absent, which spares a tensor for each.
    pub wants_saved: bool,
    pub surround: Surround<'a>,
}

/// Puts a group for each of the op's outputs in `results`.
#[inline]
pub(crate) fn call(
    kernel: &Prepared,
    inputs: &mut Inputs,
    Request { key, wants_saved, surround }: Request<'_>,
    results: &mut PerArg<Group<Tensor>>,
) -> Result<()> {
    let op = kernel.attrs.info();
    if !inputs.iter().all(|group| group.iter().all(Dense::is_on_cpu)) {
        return Err(devices::refusal(op, inputs));
    }
    let instance = kernel.instance()?;
    let claims = || inputs::each(op, inputs).map(|(arg, input)| input.claim(arg.is_ref));
    let ticket = || hold(Ticket::new(claims().chain(kernel.state_claim())), surround);
    let _held = (any_op_writes() || instance.has_state()).then(ticket).transpose()?;
    let has_refs = inputs::settle(op, inputs).map_err(|error| op.blame(error))?;
    let mut raw = PerArg::new();
    for (arg, group) in op.def.inputs.iter().zip(&*inputs) {
        // SAFETY: each input is settled, and no other call writes to it meanwhile.
        raw.push(group.map_ref(|input| unsafe { input.raw(arg.is_ref) }));
    }
    let plan = kernel.plan(&raw)?;
    if has_refs {
        mark_refs(op, inputs)?;
    }
    let wanted = if wants_saved { op.def.outputs.len() } else { op.def.results().len() };
    let mut host = Outputs::new(key, plan.outputs().partition_point(|it| it.arg < wanted));
    let pace = match () {
        () if instance.has_state() => Pace::Waiting,
        () if instance.is_brief(&plan) => Pace::Brief,
        () => Pace::Long,
    };
    surround(pace, &mut || {
        let _using = instance.has_state().then(UsingState::enter);
        execute(&plan, instance, &mut raw, &mut host)
    })?;
    let made =
        host.made.iter_mut().map(|it| it.take().expect("the call has delivered each output"));
    let mut groups = plan.group(made);
    for position in 0..op.def.outputs.len() {
        results.push((position < wanted).then(|| groups.next()).flatten().unwrap_or(Group::Absent));
    }
    Ok(())
}

/// Takes the key that the next call would have had.
pub(super) fn next_key(kernel: &Prepared, surround: Surround<'_>) -> Result<Tensor> {
    let instance = kernel.instance()?;
    let _held = hold(Ticket::new(kernel.state_claim().into_iter()), surround)?;
    let key = surrounded(surround, Pace::Waiting, || {
        let _using = UsingState::enter();
        instance.next_key()
    })?;
    let tensor = Dense::of(Tensor::empty(DType::Int64, &[3], Place::cpu())?, true)?;
    // SAFETY: the new tensor has just this room.
    unsafe { tensor.data.cast::<[u64; 3]>().write(key.into()) };
    Ok(tensor.tensor)
}

pub(crate) fn read_key(op: &OpInfo, key: Tensor) -> Result<Key> {
    let words = Dense::of(key, false)?.words::<3>()?;
    let wrong = || op.blame(Error::value("its key must be three numbers of int64"));
    Ok(words.ok_or_else(wrong)?.map(i64::cast_unsigned).into())
}

#[inline]
fn hold(mut ticket: Ticket, surround: Surround<'_>) -> Result<Ticket> {
    if ticket.must_wait {
        surround(Pace::Waiting, &mut || ticket.wait())?;
    }
    Ok(ticket)
}

pub(super) fn mark_refs(op: &OpInfo, inputs: &Inputs) -> Result<()> {
    inputs::each(op, inputs).filter(|(arg, _)| arg.is_ref).try_for_each(|(arg, input)| {
        input.tensor.mark_as_updated().map_err(|error| op.blame(inputs::blame(arg, error)))
    })
}
