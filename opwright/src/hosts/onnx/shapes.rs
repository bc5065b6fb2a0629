//! Tells ONNX Runtime the shapes of a node's outputs.
//!
//! Its optimiser believes every size that it is told, and takes an unknown one for the number -1. So
//! an output gets a shape only if each of its sizes has a value or a name.

use std::ffi::{CStr, CString};
use std::ptr::null;
use std::rc::Rc;

use op_model::{Dims, Operator, Size, onnx};

use super::api::{Handle, Text, api, done, written};
use super::attrs;
use super::definition::Definition;
use super::node::grouped;
use crate::call::{Symbolic, Tracer, infer_symbolic};
use crate::hosts::library::c_text;
use crate::{Error, Group, Result, ensure};

/// The name of a size that is computed holds those of its operands, so a long chain must end somewhere.
const LONGEST_NAME: usize = 256;

#[derive(Clone)]
enum Dim {
    Unknown,
    Number(i64),
    /// Sizes of one name are equal.
    Named(Rc<str>),
}

impl Dim {
    fn text(&self) -> String {
        match self {
            Self::Unknown => "?".into(),
            Self::Number(number) => number.to_string(),
            Self::Named(name) => name.to_string(),
        }
    }
}

impl Size for Dim {
    fn unknown() -> Self {
        Self::Unknown
    }

    fn number(number: i64) -> Self {
        Self::Number(number)
    }

    fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    fn value(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    fn apply(operator: Operator, a: &Self, b: &Self) -> Result<Self, String> {
        let name = format!("{}({}, {})", operator.symbol(), a.text(), b.text());
        Ok(match (a, b) {
            (Self::Named(ours), Self::Named(theirs))
                if operator == Operator::Broadcast && ours == theirs =>
            {
                a.clone()
            }
            _ if a.is_unknown() || b.is_unknown() || name.len() > LONGEST_NAME => Self::Unknown,
            _ => Self::Named(name.into()),
        })
    }
}

/// A graph has no example of a size, and no new name is sure to be free in it.
struct Graph;

impl Tracer for Graph {
    type Size = Dim;

    fn new_symbol(&mut self, _: Option<&Dim>) -> Result<Dim> {
        Ok(Dim::Unknown)
    }

    fn example(&mut self, _: &Dim) -> Result<Option<i64>> {
        Ok(None)
    }

    fn fix(&mut self, _: &Dim) -> Result<()> {
        Ok(())
    }
}

/// # Safety
///
/// `context` must be an `OrtShapeInferContext`.
pub(super) unsafe fn infer(definition: &Definition, context: Handle) -> Result<()> {
    // SAFETY: the caller has promised the context, and `grouped` stays below the count.
    unsafe {
        let attrs = attrs::read(definition, |name| attrs::of_inference(context, name))?;
        let count = written(|to| (api().inferred_input_count)(context, to))?;
        let inputs = grouped(definition.op.def, count, |index| input(context, index))?;
        let outputs = infer_symbolic(attrs, &[], &inputs, &mut Graph)?;
        // The context does not say how many outputs the node has, and some releases write past them.
        for (index, (arg, group)) in definition.op.def.outputs.iter().zip(&outputs).enumerate() {
            if let (Group::One(output), false) = (group, arg.is_optional() || arg.is_saved) {
                set_output(context, index, output)?;
            }
        }
    }
    Ok(())
}

unsafe fn input(context: Handle, index: usize) -> Result<Option<Symbolic<Dim>>> {
    let api = api();
    // SAFETY: the info is borrowed from the context, and each function gets room for each axis.
    unsafe {
        let info = written(|to| (api.inferred_input)(context, index, to))?;
        if info.is_null() {
            return Ok(None);
        }
        ensure!((api.has_rank)(info), "a rank is unknown");
        let rank = written(|to| (api.rank)(info, to))?;
        let (mut sizes, mut names) = (vec![0; rank], vec![null(); rank]);
        done((api.sizes)(info, sizes.as_mut_ptr(), rank))?;
        done((api.names)(info, names.as_mut_ptr(), rank))?;
        let dim = |(size, name): (i64, Text)| match (!name.is_null())
            .then(|| CStr::from_ptr(name).to_str())
        {
            _ if size >= 0 => Dim::Number(size),
            Some(Ok(name)) if !name.is_empty() => Dim::Named(name.into()),
            _ => Dim::Unknown,
        };
        let dims: Dims<_> = sizes.into_iter().zip(names).map(dim).collect();
        Ok(Some(Symbolic { dtype: onnx::dtype_of(written(|to| (api.dtype)(info, to))?), dims }))
    }
}

unsafe fn set_output(context: Handle, index: usize, output: &Symbolic<Dim>) -> Result<()> {
    let (api, Symbolic { dtype, dims }) = (api(), output);
    if dims.iter().any(Dim::is_unknown) {
        return Ok(());
    }
    let dtype = dtype.and_then(onnx::code_of).ok_or_else(|| Error::value("a dtype is unknown"))?;
    let sizes: Vec<_> = dims.iter().map(|dim| dim.value().unwrap_or(-1)).collect();
    let name =
        |dim: &Dim| if let Dim::Named(name) = dim { c_text(name) } else { CString::default() };
    let names: Vec<_> = dims.iter().map(name).collect();
    let names: Vec<_> = names.iter().map(|it| it.as_ptr()).collect();
    // SAFETY: the info is ours, and each function copies what it is given.
    unsafe {
        let info = written(|to| (api.new_info)(to))?;
        let outcome = done((api.set_dtype)(info, dtype))
            .and_then(|()| done((api.set_sizes)(info, sizes.as_ptr(), sizes.len())))
            .and_then(|()| done((api.set_names)(info, names.as_ptr(), names.len())))
            .and_then(|()| done((api.set_inferred_output)(context, index, info)));
        (api.free_info)(info);
        outcome
    }
}
