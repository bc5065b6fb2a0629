//! The PyTorch face: a custom op, a function and an `nn.Module` for each op that it can express.

mod facts;
mod gradient;
mod module;
mod stub;

pub(super) use self::module::module;
pub(super) use self::stub::stub;
use super::source::Source;
use super::{Face, held, keywords};
use crate::{ArgDef, ArgType, DType, OpDef};

const GENERATOR_DOC: &str = "generator: The generator to draw from, in place of PyTorch's own.";
const SPARSE_DOC: &str = "sparse: Whether a gradient that comes in rows is a sparse tensor.";

/// The ops that PyTorch can express, and a docstring that names the others.
fn start<'a>(what: &str, ops: &[&'a OpDef]) -> (Source, Vec<Face<'a>>, String) {
    let (kept, doc) = held(what, ops, crate::torch::obstacle);
    let (mut source, faces) = Source::new(&kept, &["_convert", "_library", "_modules", "_run"]);
    source.is_for_torch = true;
    (source, faces, doc)
}

/// The parameter that asks for sparse gradients, if the op has any in rows.
fn sparse(op: &OpDef, parameter: &str) -> Vec<String> {
    op.gradient.iter().filter(|it| it.has_rows()).map(|_| parameter.to_owned()).collect()
}

/// The base class of an op's module.
fn base(op: &OpDef, source: &mut Source) -> String {
    let class = if facts::owns_kernel(op) { "KernelModule" } else { "Module" };
    format!("{}.{class}", source.import(".", "_modules"))
}

fn exports(faces: &[Face<'_>]) -> Vec<String> {
    let names = faces
        .iter()
        .flat_map(|face| [&*face.class, &face.function].into_iter().chain(face.outputs_tuple()));
    names.map(str::to_owned).collect()
}

/// The dtype of an input that is always one number, for which a Python number will do.
fn scalar_dtype(input: &ArgDef) -> Option<DType> {
    match input.ty {
        ArgType::Fixed(dtype) if input.rank() == Some(0) && !input.is_ref && !input.is_list() => {
            Some(dtype)
        }
        _ => None,
    }
}
