//! From PyTorch's tensors to a kernel's inputs: no copy where none is needed, and no loss.

#![expect(unsafe_code, reason = "this reads tensors that no kernel may see yet")]

use op_model::{ArgDef, ArgType};

use super::tensor::{Dense, Place};
use crate::hosts::PerArg;
use crate::hosts::casts::{Cast, check_integer, lossy, not_for_refs};
use crate::hosts::claims::check_refs;
use crate::{DType, Error, Group, OpInfo, Result, element_count, ensure};

/// One group for each input of the spec.
pub(crate) type Inputs = PerArg<Group<Dense>>;

/// Each tensor, with its arg.
#[inline]
pub(super) fn each<'a>(
    op: &'a OpInfo,
    inputs: &'a Inputs,
) -> impl Iterator<Item = (&'a ArgDef, &'a Dense)> + Clone {
    op.def.inputs.iter().zip(inputs).flat_map(|(arg, group)| group.iter().map(move |it| (arg, it)))
}

#[cold]
pub(super) fn blame(arg: &ArgDef, error: Error) -> Error {
    error.context(format_args!("input `{}`", arg.name))
}

/// Converts each input that a kernel cannot take as it is. One on the CPU may keep its strides. The
/// claims on those must be held. It says whether any input is a `Ref`.
#[inline]
pub(super) fn settle(op: &OpInfo, inputs: &mut Inputs) -> Result<bool> {
    let mut has_refs = false;
    for (arg, group) in op.def.inputs.iter().zip(&mut *inputs) {
        has_refs |= arg.is_ref;
        for input in group.iter_mut() {
            let due = if let ArgType::Fixed(due) = arg.ty { due } else { input.dtype };
            let is_plain = input.dtype == due && due != DType::Bool && !arg.is_ref;
            if !(is_plain && input.is_on_cpu() && input.is_aligned()) {
                convert(input, due, arg.is_ref).map_err(|error| blame(arg, error))?;
            }
        }
    }
    if has_refs {
        check_refs(each(op, inputs).map(|(arg, input)| (arg, input.claim(arg.is_ref))))?;
    }
    Ok(has_refs)
}

#[cold]
fn convert(input: &mut Dense, due: DType, is_ref: bool) -> Result<()> {
    let is_tidy = input.is_contiguous() && input.is_aligned() && !has_odd_bools(input);
    if is_ref && input.dtype != due {
        return Err(not_for_refs(input.dtype.torch_name(), due));
    } else if is_ref {
        ensure!(is_tidy, "it is updated in place, so it must be C-contiguous and aligned");
        return Ok(());
    }
    match Cast::between(input.dtype, due) {
        Cast::Keeps if is_tidy && input.dtype == due => return Ok(()),
        Cast::Keeps => {}
        Cast::KeepsSome => check_integers(input, due)?,
        Cast::Rounds | Cast::Changes => return Err(lossy(input.dtype.torch_name(), due)),
    }
    *input = input.to(due, input.place)?;
    if has_odd_bools(input) {
        // SAFETY: the copy is ours alone, and has so many bytes.
        let bytes = unsafe { std::slice::from_raw_parts_mut(input.data, input.layout.size()) };
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    Ok(())
}

/// A view can give a bool any byte, of which Rust takes only two.
fn has_odd_bools(input: &Dense) -> bool {
    let may_have = input.dtype == DType::Bool && input.is_on_cpu() && !input.is_empty();
    may_have && input.is_contiguous() && {
        // SAFETY: it has so many bytes, and they are claimed.
        let bytes = unsafe { std::slice::from_raw_parts(input.data, input.layout.size()) };
        bytes.iter().fold(0, |all, byte| all | byte) > 1
    }
}

fn check_integers(input: &Dense, due: DType) -> Result<()> {
    if input.is_empty() {
        return Ok(());
    }
    let is_signed = input.dtype.is_signed();
    let wide = input.to(if is_signed { DType::Int64 } else { DType::UInt64 }, Place::cpu())?;
    // SAFETY: the copy is ours alone, and has so many words.
    let words: &[i64] =
        unsafe { std::slice::from_raw_parts(wide.data.cast(), element_count(&wide.sizes)) };
    let values =
        || words.iter().map(|&it| if is_signed { it.into() } else { it.cast_unsigned().into() });
    [values().min(), values().max()].into_iter().flatten().try_for_each(|it| check_integer(it, due))
}
