//! Protobuf's two formats, for the message of the schema table that `name` picks.

use std::ops::Range;

use prost_reflect::DynamicMessage;
use prost_reflect::prost::encoding::{WireType, encode_key, encode_varint};

use super::{descriptor, dynamic};
use crate::limits::MAX_NESTING;
use crate::read::{Diagnostic, check_nesting};
use crate::schema::{self, Count, Type};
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
    let decoded = DynamicMessage::decode(descriptor::of(name), bytes).map_err(|_| {
        let found = match bytes {
            [0x08, 0x01, 0x12, ..] => {
                "a SavedModel, which holds a graph in `meta_graphs[0].graph_def`"
            }
            _ if str::from_utf8(bytes).is_ok_and(|it| !it.contains(|c| c < '\t')) => "text",
            _ => "in another format, or damaged",
        };
        format!("this is not a binary {name}: it is {found}")
    })?;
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

/// prost-reflect could do this too, but takes ten times as long to build its own form of a message.
pub(super) fn to_bytes(name: &str, message: &Message) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(name, message, &mut bytes);
    bytes
}

fn encode(name: &str, message: &Message, bytes: &mut Vec<u8>) {
    for field in schema::fields(name) {
        let mut values = message.get(field.name).filter(|value| field.keeps(value)).peekable();
        let wire_type = match field.ty {
            Type::Text | Type::Bytes | Type::Message(_) => WireType::LengthDelimited,
            Type::Float => WireType::ThirtyTwoBit,
            Type::Double => WireType::SixtyFourBit,
            _ => WireType::Varint,
        };
        let is_packed = field.count == Count::Repeated && wire_type != WireType::LengthDelimited;
        if is_packed && values.peek().is_some() {
            encode_key(field.number, WireType::LengthDelimited, bytes);
            delimited(bytes, |bytes| values.for_each(|it| encode_value(field.ty, it, bytes)));
            continue;
        }
        for value in values {
            encode_key(field.number, wire_type, bytes);
            encode_value(field.ty, value, bytes);
        }
    }
}

fn encode_value(ty: Type, value: &FieldValue, bytes: &mut Vec<u8>) {
    match (value, ty) {
        (FieldValue::Int(int), _) => encode_varint(*int as u64, bytes),
        (FieldValue::Double(double), _) => bytes.extend(double.to_le_bytes()),
        (FieldValue::Value(AttrValue::Float(float)), _) => bytes.extend(float.to_le_bytes()),
        (FieldValue::Value(AttrValue::Bool(flag)), _) => bytes.push(u8::from(*flag)),
        (FieldValue::Value(AttrValue::Type(dtype)), _) => encode_varint(*dtype as u64, bytes),
        (FieldValue::Value(AttrValue::String(text)), _) => {
            delimited(bytes, |bytes| bytes.extend_from_slice(text));
        }
        (FieldValue::Value(AttrValue::Message(inner)), Type::Message(name)) => {
            delimited(bytes, |bytes| encode(name, inner, bytes));
        }
        _ => unreachable!("values follow the schema"),
    }
}

/// Puts the length of what `write` adds before it.
fn delimited(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len();
    write(bytes);
    let len = bytes.len() - start;
    encode_varint(len as u64, bytes);
    let prefix = bytes.len() - start - len;
    bytes[start..].rotate_right(prefix);
}
