//! Calls whose tensors are not on the CPU.

use super::call::mark_refs;
use super::inputs::{self, Inputs};
use super::tensor::Place;
use crate::hosts::PerArg;
use crate::hosts::prepared::Prepared;
use crate::{Error, OpInfo, Result, ensure};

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
pub(super) fn check(kernel: &Prepared, inputs: &mut Inputs) -> Result<()> {
    let op = kernel.attrs.info();
    place_of(op, inputs).and_then(|_| inputs::settle(op, inputs)).map_err(|it| op.blame(it))?;
    let plan = kernel.plan(&inputs.iter().map(|it| it.map_ref(|it| it)).collect::<PerArg<_>>())?;
    for (position, group) in inputs.iter().enumerate() {
        for input in group.iter() {
            let checked = plan.check_domain(position, |check| {
                let copy = input.to(input.dtype, Place::cpu())?;
                #[expect(unsafe_code)]
                // SAFETY: the copy is ours alone, and no bool has a domain.
                check(unsafe { copy.raw(false) })
            });
            checked.map_err(|error| op.blame(error))?;
        }
    }
    mark_refs(op, inputs)
}

/// The error for a call that has reached our own kernel.
#[cold]
pub(super) fn refusal(op: &OpInfo, inputs: &Inputs) -> Error {
    let no_kernel = |place| {
        Error::value(format!(
            "it runs on the CPU, but was given a tensor on {place}: call .cpu(), or register a kernel for that device"
        ))
    };
    op.blame(place_of(op, inputs).map_or_else(|mixed| mixed, no_kernel))
}
