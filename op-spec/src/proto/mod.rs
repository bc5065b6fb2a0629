//! TensorFlow's `OpList` files, text and binary.

mod read;
mod write;

use std::ops::Range;

use op_proto::{binary, schema, text};

use crate::OpDef;
use crate::read::Diagnostic;

/// The messages of an `OpList`, as they stand in a file.
#[derive(Clone, Debug)]
pub struct OpList(schema::OpList);

impl OpList {
    /// Reads the text format, as in `ops.pbtxt`.
    pub fn from_text(text: &str) -> Result<Self, Diagnostic<Range<usize>>> {
        text::read(text).map(Self).map_err(|(at, error)| Diagnostic::new(at, error))
    }

    /// Reads the binary format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        binary::read(bytes).map(Self)
    }

    /// Describes these ops, as far as TensorFlow can: without shapes, domains, `Require` or
    /// `Gradient`, and with the attrs that [`crate::tensorflow`] adds.
    pub fn from_ops(ops: &[OpDef]) -> Self {
        Self(schema::OpList { op: ops.iter().map(write::op).collect() })
    }

    /// Writes the text format, laid out as in TensorFlow's `ops.pbtxt`.
    pub fn to_text(&self) -> String {
        text::write(&self.0)
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        binary::write(&self.0)
    }

    /// Checks the ops as if they had been written as chains. Places are op names.
    pub fn check(&self, errors: &mut Vec<Diagnostic<String>>) -> Vec<OpDef> {
        read::ops(&self.0.op, errors)
    }
}

/// By their text, in which a NaN equals itself.
impl PartialEq for OpList {
    fn eq(&self, other: &Self) -> bool {
        self.to_text() == other.to_text()
    }
}
