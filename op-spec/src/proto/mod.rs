//! TensorFlow's `OpList` files, text and binary.
//!
//! The bytes are prost-reflect's business. This module converts between its messages and the
//! model, by way of [`Message`].

mod descriptor;
mod dynamic;
mod read;
mod write;

use prost_reflect::DynamicMessage;
use prost_reflect::prost::Message as _;

use crate::limits::MAX_NESTING;
use crate::read::{Diagnostic, check_nesting};
use crate::{Message, OpDef};

/// The messages of an `OpList`, as they stand in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct OpList(Message);

impl OpList {
    /// Reads the text format, as in `ops.pbtxt`.
    pub fn from_text(text: &str) -> Result<Self, Diagnostic<std::ops::Range<usize>>> {
        if let Err(offset) = check_nesting(text, true) {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(Diagnostic::new(offset..offset + 1, message));
        }
        let parsed = DynamicMessage::parse_text_format(descriptor::op_list(), text)
            .map_err(|error| Diagnostic::new(error_range(&error), error.to_string()))?;
        dynamic::to_message(&parsed).map(Self).map_err(|message| Diagnostic::new(0..0, message))
    }

    /// Reads the binary format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let decoded = DynamicMessage::decode(descriptor::op_list(), bytes)
            .map_err(|error| format!("this is not a binary OpList: {error}"))?;
        dynamic::to_message(&decoded).map(Self)
    }

    /// Describes these ops, as far as TensorFlow can: without shapes, `Require` or `Gradient`.
    pub fn from_ops(ops: &[OpDef]) -> Self {
        let mut list = Message::default();
        ops.iter().for_each(|op| list.push("op", write::op(op)));
        // A round trip puts the fields in order and drops the zeros.
        let canonical = dynamic::to_message(&dynamic::from_message(&list, descriptor::op_list()));
        Self(canonical.expect("a checked op has only known dtypes"))
    }

    /// Writes the text format, laid out as in TensorFlow's `ops.pbtxt`.
    pub fn to_text(&self) -> String {
        write::text(&self.0)
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        dynamic::from_message(&self.0, descriptor::op_list()).encode_to_vec()
    }

    /// Checks the ops as if they had been written as chains. Places are op names.
    pub fn check(&self, errors: &mut Vec<Diagnostic<String>>) -> Vec<OpDef> {
        read::ops(&self.0.messages("op").collect::<Vec<_>>(), errors)
    }
}

/// prost-reflect tells where an error is only through miette's trait.
fn error_range(error: &impl miette::Diagnostic) -> std::ops::Range<usize> {
    let label = error.labels().and_then(|mut labels| labels.next());
    label.map_or(0..0, |label| label.offset()..label.offset() + label.len())
}
