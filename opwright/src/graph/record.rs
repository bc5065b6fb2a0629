//! One node.

use op_model::{ArgType, AttrValue};

use super::{Node, Output, blame};
use crate::{Attrs, DType, Error, Group, TensorInfo};

/// All that is known of one node. It never changes.
#[derive(Debug)]
pub(super) struct Record {
    pub node: Node,
    pub name: String,
    pub attrs: Attrs,
    pub inputs: Vec<Group<Output>>,
    pub after: Vec<Node>,
    pub device: String,
    pub outputs: Vec<Group<Output>>,
    /// The outputs again, by [`Output::index`].
    pub tensors: Vec<Made>,
}

#[derive(Debug)]
pub(super) struct Made {
    pub info: TensorInfo,
    pub is_ref: bool,
}

impl Record {
    pub fn blame(&self, error: Error) -> Error {
        blame(&self.name, error)
    }

    pub fn output_name(&self, index: usize) -> String {
        format!("{}:{index}", self.name)
    }

    /// Every tensor that it reads, in order.
    pub fn sources(&self) -> impl Iterator<Item = Output> {
        self.inputs.iter().flat_map(|group| group.iter().copied())
    }

    /// The value that the inputs give to an attr, if they determine it.
    pub fn inferred(&self, attr: usize) -> Option<AttrValue> {
        let mut inputs = self.attrs.info().def.inputs.iter().zip(&self.inputs);
        inputs.find_map(|(arg, group)| {
            let mut dtypes = group.iter().map(|output| AttrValue::Type(output.dtype()));
            match arg.ty {
                _ if arg.count == Some(attr) => Some(AttrValue::Int(group.len() as i64)),
                ArgType::Attr(ours) if ours == attr => dtypes.next(),
                ArgType::AttrList(ours) if ours == attr => Some(AttrValue::List(dtypes.collect())),
                _ => None,
            }
        })
    }

    /// The value of a type attr, however it is set.
    pub fn dtype(&self, attr: usize) -> Option<DType> {
        let value = self.attrs.values()[attr].clone().or_else(|| self.inferred(attr));
        value.as_ref().or(self.attrs.info().def.attrs[attr].default.as_ref())?.as_dtype()
    }

    /// The dtype of each generic of its kernel.
    pub fn generics(&self) -> Vec<DType> {
        self.attrs.generics().iter().filter_map(|&attr| self.dtype(attr)).collect()
    }
}
