//! The attrs by which TensorFlow's `OpDef` and `NodeDef` say what its language lacks.

use crate::{ArgDef, ArgType, DType, OpDef};

/// An attr that only TensorFlow's form of an op has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    /// The length, 0 or 1, of the list that stands for the optional input at this position.
    Has(usize),
    /// The `acc` of the type attr at this position.
    Acc(usize),
}

impl Added {
    /// Its name, such as `has_weight` or `T_acc`. One that the op has taken gets a trailing `_`.
    pub fn name(self, op: &OpDef) -> String {
        let mut name = match self {
            Self::Has(input) => format!("has_{}", op.inputs[input].name),
            Self::Acc(attr) => format!("{}_acc", op.attrs[attr].name),
        };
        while op.attr_index(&name).is_some() || op.all_args().any(|arg| arg.name == name) {
            name.push('_');
        }
        name
    }
}

/// The attrs that an op gains, each once.
pub fn added_attrs(op: &OpDef) -> Vec<Added> {
    let lengths = op.inputs.iter().filter_map(|input| input.optional_with).map(Added::Has);
    let is_summed_in =
        |&attr: &usize| op.all_args().any(|arg| arg_type(op, arg) == ArgType::Acc(attr));
    lengths.chain((0..op.attrs.len()).filter(is_summed_in).map(Added::Acc)).collect()
}

/// An arg's type, without `acc` where one dtype or the attr itself says the same.
pub fn arg_type(op: &OpDef, arg: &ArgDef) -> ArgType {
    let ArgType::Acc(attr) = arg.ty else { return arg.ty };
    let allowed: Vec<DType> = op.attrs[attr].allowed_dtypes();
    match op.dtypes(arg)[..] {
        [only] => ArgType::Fixed(only),
        ref sums if !sums.is_empty() && sums == allowed => ArgType::Attr(attr),
        _ => arg.ty,
    }
}
