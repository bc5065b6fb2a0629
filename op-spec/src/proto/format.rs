//! Protobuf's two formats, for the message of the schema table that `name` picks.

use std::ops::Range;

use prost_reflect::DynamicMessage;
use prost_reflect::prost::Message as _;

use super::{descriptor, dynamic};
use crate::limits::MAX_NESTING;
use crate::read::{Diagnostic, check_nesting};
use crate::{AttrValue, Field, FieldValue, Message, print};

pub(super) fn from_text(name: &str, text: &str) -> Result<Message, Diagnostic<Range<usize>>> {
    if let Err(offset) = check_nesting(text, true) {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        return Err(Diagnostic::new(offset..offset + 1, message));
    }
    let parsed = DynamicMessage::parse_text_format(descriptor::of(name), text)
        .map_err(|error| Diagnostic::new(error_range(&error), error.to_string()))?;
    dynamic::to_message(&parsed).map_err(|message| Diagnostic::new(0..0, message))
}

/// prost-reflect tells where an error is only through miette's trait.
fn error_range(error: &impl miette::Diagnostic) -> Range<usize> {
    let label = error.labels().and_then(|mut labels| labels.next());
    label.map_or(0..0, |label| label.offset()..label.offset() + label.len())
}

pub(super) fn from_bytes(name: &str, bytes: &[u8]) -> Result<Message, String> {
    let decoded = DynamicMessage::decode(descriptor::of(name), bytes)
        .map_err(|error| format!("this is not a binary {name}: {error}"))?;
    dynamic::to_message(&decoded)
}

/// A field a line. prost-reflect would put repeated fields in brackets, which is valid but makes a
/// file that cannot be compared with TensorFlow's own.
pub(super) fn to_text(message: &Message) -> String {
    let line = |Field { name, value }: &Field| match value {
        FieldValue::Value(AttrValue::Message(inner)) => {
            format!("{name} {{\n{}}}\n", print::indent(&to_text(inner), "  "))
        }
        FieldValue::Value(AttrValue::String(bytes)) => {
            format!("{name}: {}\n", print::quoted(bytes, '"'))
        }
        scalar => format!("{name}: {}\n", print::field_value(scalar)),
    };
    message.fields.iter().map(line).collect()
}

pub(super) fn to_bytes(name: &str, message: &Message) -> Vec<u8> {
    dynamic::from_message(message, descriptor::of(name)).encode_to_vec()
}
