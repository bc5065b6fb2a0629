//! One node of one session, with a kernel and a state of its own.

use op_model::{AttrValue, OpDef, onnx};

use super::api::{Handle, api, written};
use super::attrs;
use super::definition::Definition;
use super::threads::with_threads;
use super::values::{Input, Outputs};
use crate::call::execute;
use crate::hosts::PerArg;
use crate::hosts::library::c_text;
use crate::hosts::prepared::Prepared;
use crate::{Error, Group, OpInfo, Result};

pub(super) struct Node {
    kernel: Prepared,
    key_position: Option<usize>,
}

impl Node {
    /// # Safety
    ///
    /// `info` must be an `OrtKernelInfo`.
    pub unsafe fn new(definition: &Definition, info: Handle) -> Result<Self> {
        // SAFETY: the caller has promised that.
        let (op, find) = (definition.op, |name: &_| unsafe { attrs::of_kernel(info, name) });
        let kernel = Prepared::new(attrs::read(definition, find)?.check()?)?;
        let instance = kernel.instance()?;
        if let Some(state) = find(&c_text(onnx::STATE_ATTR))? {
            instance.load_state(&from_hex(&state).map_err(|error| op.blame(error))?)?;
        }
        Ok(Self { kernel, key_position: onnx::inputs(op.def).position(|it| it.is_none()) })
    }

    #[inline]
    pub fn op(&self) -> &'static OpInfo {
        self.kernel.attrs.info()
    }

    /// # Safety
    ///
    /// `context` must be an `OrtKernelContext` of this node.
    #[inline]
    pub unsafe fn compute(&self, context: Handle) -> Result<()> {
        let (op, blame) = (self.op(), |error| self.op().blame(error));
        // SAFETY: the caller has promised the context, and each index is below the count.
        unsafe {
            let count = written(|to| (api().input_count)(context, to))?;
            let inputs =
                grouped(op.def, count, |index| Input::at(context, index)).map_err(blame)?;
            let key = self.key_position.filter(|&it| it < count).map(|it| Input::at(context, it));
            let key = key.transpose()?.flatten().map(|it| it.key()).transpose().map_err(blame)?;
            let mut raw = PerArg::new();
            inputs.iter().for_each(|group| raw.push(group.map_ref(Input::raw)));
            let plan = self.kernel.plan(&raw)?;
            let mut outputs = Outputs::new(context, &plan, key).map_err(blame)?;
            outputs.fill_absent()?;
            with_threads(context, || {
                execute(&plan, self.kernel.instance()?, &mut raw, &mut outputs)
            })
        }
    }
}

/// Sorts a node's `count` inputs into a group for each in the spec.
#[inline]
pub(super) fn grouped<T>(
    op: &OpDef,
    count: usize,
    input: impl Fn(usize) -> Result<Option<T>>,
) -> Result<PerArg<Group<T>>> {
    let mut groups = PerArg::new();
    op.inputs.iter().for_each(|_| groups.push(Group::Absent));
    for (index, position) in
        onnx::inputs(op).enumerate().filter_map(|(index, it)| Some((index, it?)))
    {
        let arg = &op.inputs[position];
        if arg.is_list() {
            let missing = || Error::value(format!("input `{}` lacks one of its tensors", arg.name));
            let tensors = (index..count).map(|it| input(it)?.ok_or_else(missing));
            groups[position] = Group::List(tensors.collect::<Result<_>>()?);
        } else if index < count {
            groups[position] = input(index)?.into();
        }
    }
    Ok(groups)
}

fn from_hex(attr: &AttrValue) -> Result<Vec<u8>> {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let bytes: Option<Vec<_>> = attr.as_bytes().and_then(|it| it.chunks(2).map(byte).collect());
    let name = onnx::STATE_ATTR;
    bytes
        .ok_or_else(|| Error::value(format!("attr `{name}` must be a saved state, in hexadecimal")))
}
