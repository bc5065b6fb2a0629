//! TensorFlow's `OpList` and `GraphDef` files, text and binary.
//!
//! The bytes are prost-reflect's business. This module converts between its messages and the
//! model, by way of [`Message`].

mod attr_value;
mod descriptor;
mod dynamic;
mod format;
mod graph;
mod read;
mod write;

use std::ops::Range;

pub use self::graph::{GraphDef, NodeAttr, NodeDef};
use crate::read::Diagnostic;
use crate::{Message, OpDef};

/// The messages of an `OpList`, as they stand in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct OpList(Message);

impl OpList {
    /// Reads the text format, as in `ops.pbtxt`.
    pub fn from_text(text: &str) -> Result<Self, Diagnostic<Range<usize>>> {
        format::from_text("OpList", text).map(Self)
    }

    /// Reads the binary format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        format::from_bytes("OpList", bytes).map(Self)
    }

    /// Describes these ops, as far as TensorFlow can: without shapes, `Require` or `Gradient`.
    pub fn from_ops(ops: &[OpDef]) -> Self {
        let mut list = Message::default();
        ops.iter().for_each(|op| list.push("op", write::op(op)));
        // A round trip puts the fields in order and drops the zeros.
        let canonical = format::from_bytes("OpList", &format::to_bytes("OpList", &list));
        Self(canonical.expect("a checked op has only known dtypes"))
    }

    /// Writes the text format, laid out as in TensorFlow's `ops.pbtxt`.
    pub fn to_text(&self) -> String {
        format::to_text(&self.0)
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::to_bytes("OpList", &self.0)
    }

    /// Checks the ops as if they had been written as chains. Places are op names.
    pub fn check(&self, errors: &mut Vec<Diagnostic<String>>) -> Vec<OpDef> {
        read::ops(&self.0.messages("op").collect::<Vec<_>>(), errors)
    }
}
