//! Protobuf's text format.

use std::ops::Range;

use op_model::limits::MAX_NESTING;
use op_model::{AttrValue, Field, FieldValue, Message, print};
use prost_reflect::DynamicMessage;

use crate::{Typed, check_nesting, descriptor};

/// Reads a message. An error comes with the bytes that it is about.
pub fn read<T: Typed>(text: &str) -> Result<T, (Range<usize>, String)> {
    if let Err(offset) = check_nesting(text, true) {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        return Err((offset..offset + 1, message));
    }
    let parsed = DynamicMessage::parse_text_format(descriptor::of(T::NAME), text)
        .map_err(|error| (error_range(&error), error.to_string()))?;
    parsed.transcode_to().map_err(|error| (0..0, error.to_string()))
}

/// prost-reflect tells where an error is only through miette's trait.
fn error_range(error: &impl miette::Diagnostic) -> Range<usize> {
    let label = error.labels().and_then(|mut labels| labels.next());
    label.map_or(0..0, |label| label.offset()..label.offset() + label.len())
}

/// Writes a field a line. prost-reflect would put repeated fields in brackets, which is valid but
/// makes a file that cannot be compared with TensorFlow's own.
pub fn write(message: &impl Typed) -> String {
    lines(&message.to_message())
}

pub(crate) fn lines(message: &Message) -> String {
    let line = |Field { name, value }: &Field| match value {
        FieldValue::Value(AttrValue::Message(inner)) => {
            format!("{name} {{\n{}}}\n", print::indent(&lines(inner), "  "))
        }
        FieldValue::Value(AttrValue::String(bytes)) => {
            format!("{name}: {}\n", print::quoted(bytes, '"'))
        }
        scalar => format!("{name}: {}\n", print::field_value(scalar)),
    };
    message.fields.iter().map(line).collect()
}
