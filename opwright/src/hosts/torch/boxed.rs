//! Where the dispatcher calls us.

#![expect(unsafe_code, reason = "PyTorch calls this")]

use std::cell::RefCell;

use once_cell::race::OnceBox;
use op_model::ArgDef;
use op_model::torch::{Arg, Form};

use super::call::{self, Pace, Request, Work};
use super::inputs::{self, Inputs};
use super::interface::{BoxedKernel, torch};
use super::op::TorchOp;
use super::stack::{self, Word};
use super::tensor::{Dense, Tensor};
use super::threads::TorchThreads;
use super::{devices, states};
use crate::hosts::PerArg;
use crate::hosts::library::c_text;
use crate::process::with_services;
use crate::{Draft, Error, Group, Op, OpInfo, Result, ensure};

/// A kernel for each [`Form`]. PyTorch passes a kernel nothing but its args, so each op needs its own.
pub(crate) type EntryPoints = [BoxedKernel; Form::ALL.len()];

pub(crate) const fn entry_points<O: Op>() -> EntryPoints {
    unsafe extern "C-unwind" fn enter<O: Op, const FORM: usize>(stack: *mut u64, _: u64, _: u64) {
        // SAFETY: this function is registered for that form of that op.
        unsafe { serve(O::INFO, Form::ALL[FORM], stack) }
    }
    [enter::<O, 0>, enter::<O, 1>, enter::<O, 2>, enter::<O, 3>, enter::<O, 4>]
}

/// What Python, if it is there, does around the work of a call.
pub(crate) static SURROUND: OnceBox<fn(Pace, Work<'_>) -> Result<()>> = OnceBox::new();

thread_local! {
    /// PyTorch has only one kind of exception for us, so Python looks here for the kind that is due.
    pub(crate) static LAST_ERROR: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// # Safety
///
/// `stack` must hold the args of that form, and have room for its results.
#[inline(never)]
unsafe fn serve(op: &'static OpInfo, form: Form, stack: *mut u64) {
    let outcome = op.guarded(|| {
        // SAFETY: the caller has promised the args.
        let results =
            run(TorchOp::of(op), form, |index| unsafe { Word::new(stack.add(index).read()) })?;
        for (index, group) in results.into_iter().enumerate() {
            // SAFETY: and the room.
            unsafe { stack.add(index).write(stack::result(group)?) };
        }
        Ok(())
    });
    // This throws a C++ exception, which must meet no `catch_unwind` and no held lock.
    if let Err(error) = outcome {
        let message = c_text(&error);
        LAST_ERROR.set(Some(error));
        // SAFETY: each of the texts ends in a NUL.
        unsafe { (torch().check)(false, c"opwright".as_ptr(), c"".as_ptr(), 0, message.as_ptr()) };
    }
}

fn run(op: &TorchOp, form: Form, word: impl Fn(usize) -> Word) -> Result<PerArg<Group<Tensor>>> {
    let surround = &|pace, work: Work<'_>| match SURROUND.get() {
        Some(surround) => surround(pace, work),
        None => with_services(&TorchThreads, work),
    };
    let mut given = Given::new(op.info);
    // Every word is read, even after an error, since that is what frees it.
    let args = op.args(form).unwrap_or_default().iter().enumerate();
    let read = args.map(|(index, &arg)| given.read(arg, word(index))).fold(Ok(()), Result::and);
    read.map_err(|error| op.info.blame(error))?;

    let Given { mut inputs, attrs, key, name, digest, token, .. } = given;
    let kernel = match digest.zip(token) {
        Some((digest, token)) => states::find(op.info, &digest, token)?,
        None => op.shared(attrs.unwrap_or_else(|| op.info.draft()), name, surround)?.0,
    };
    if form.gives_key(op.info.def) {
        return Ok([Group::One(call::next_key(&kernel, surround)?)].into_iter().collect());
    } else if form == Form::Check {
        devices::check(&kernel, &mut inputs)?;
        let tensors = inputs.into_iter().flat_map(Vec::from).map(|input| input.tensor);
        return Ok([Group::List(tensors.collect())].into_iter().collect());
    }
    let key = key.map(|key| call::read_key(op.info, key)).transpose()?;
    let (request, mut results) = (Request { key, wants_saved: true, surround }, PerArg::new());
    call::call(&kernel, &mut inputs, request, &mut results).map(|()| results)
}

/// The args of a call.
struct Given {
    op: &'static OpInfo,
    inputs: Inputs,
    attrs: Option<Draft>,
    key: Option<Tensor>,
    name: Option<String>,
    digest: Option<Vec<u8>>,
    token: Option<Tensor>,
}

impl Given {
    fn new(op: &'static OpInfo) -> Self {
        Self {
            op,
            inputs: Inputs::new(),
            attrs: None,
            key: None,
            name: None,
            digest: None,
            token: None,
        }
    }

    fn read(&mut self, arg: Arg, word: Word) -> Result<()> {
        match arg {
            Arg::Input(index) => {
                let arg = &self.op.def.inputs[index];
                self.inputs.push(input(arg, word).map_err(|error| inputs::blame(arg, error))?);
            }
            Arg::Attr(index) => {
                let attr = &self.op.def.attrs[index];
                let value = word
                    .attr(attr)
                    .map_err(|it| it.context(format_args!("attr `{}`", attr.name)))?;
                self.attrs =
                    Some(self.attrs.take().unwrap_or_else(|| self.op.draft()).put(index, value));
            }
            Arg::Sparse => {}
            Arg::Key => self.key = Some(word.tensor()),
            Arg::OptionalKey => self.key = word.optional_tensor(),
            Arg::Name => {
                let name = word.optional().map(Word::bytes).transpose()?;
                self.name = name.map(String::from_utf8_lossy_owned);
            }
            Arg::Digest => self.digest = Some(word.bytes()?),
            Arg::Token => self.token = Some(word.tensor()),
        }
        Ok(())
    }
}

fn input(arg: &ArgDef, word: Word) -> Result<Group<Dense>> {
    let tensors = match () {
        () if arg.is_list() => Group::List(word.list()?.into_iter().map(Word::tensor).collect()),
        () if arg.is_optional() => word.optional_tensor().into(),
        () => Group::One(word.tensor()),
    };
    tensors.try_convert(|tensor| {
        if !tensor.get(torch().is_defined)? {
            return Err(Error::wrong_type("expected a tensor, got None"));
        }
        let input = Dense::of(tensor, arg.is_ref)?;
        ensure!(!input.is_on_cpu() || input.has_memory()?, "it has no memory");
        Ok(input)
    })
}
