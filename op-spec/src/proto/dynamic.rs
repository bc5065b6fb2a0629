//! Converts between our [`Message`] and prost-reflect's.

use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, ReflectMessage, Value};

use crate::{AttrValue, DType, FieldValue, Message, schema};

/// Fields that a spec has no way to state, and that change nothing for a caller.
const DROPPED: [&str; 4] =
    ["experimental_full_type", "experimental_type", "handle_data", "control_output"];

pub(super) fn to_message(dynamic: &DynamicMessage) -> Result<Message, String> {
    let mut message = Message::default();
    let fields = schema::fields(dynamic.descriptor().name());
    for field in fields.iter().filter(|field| !DROPPED.contains(&field.name)) {
        if dynamic.has_field_by_number(field.number)
            && let Some(value) = dynamic.get_field_by_number(field.number)
        {
            for value in value.as_list().unwrap_or(std::slice::from_ref(&value)) {
                message.push(field.name, to_field_value(value)?);
            }
        }
    }
    Ok(message)
}

fn to_field_value(value: &Value) -> Result<FieldValue, String> {
    Ok(match value {
        Value::Bool(flag) => AttrValue::Bool(*flag).into(),
        Value::I32(int) => FieldValue::Int((*int).into()),
        Value::I64(int) => FieldValue::Int((*int).into()),
        Value::U32(int) => FieldValue::Int((*int).into()),
        Value::U64(int) => FieldValue::Int((*int).into()),
        Value::F32(float) => AttrValue::Float(*float).into(),
        Value::F64(double) => FieldValue::Double(*double),
        Value::String(text) => text.as_str().into(),
        Value::Bytes(bytes) => AttrValue::String(bytes.to_vec().into()).into(),
        Value::EnumNumber(number) => match DType::from_number((*number).into()) {
            Some(dtype) => AttrValue::Type(dtype).into(),
            None => return Err(format!("{number} is not the number of a dtype")),
        },
        Value::Message(inner) => to_message(inner)?.into(),
        Value::List(_) | Value::Map(_) => unreachable!("the schema nests no list and has no map"),
    })
}

pub(super) fn from_message(message: &Message, descriptor: MessageDescriptor) -> DynamicMessage {
    let mut dynamic = DynamicMessage::new(descriptor.clone());
    for entry in message.fields.iter() {
        let field = descriptor.get_field_by_name(&entry.name).expect("fields follow the schema");
        let value = from_field_value(&entry.value, field.kind());
        match dynamic.get_field_mut(&field) {
            Value::List(values) => values.push(value),
            single => *single = value,
        }
    }
    dynamic
}

/// The casts lose nothing, since integers were checked against their fields when read.
fn from_field_value(value: &FieldValue, kind: Kind) -> Value {
    match (value, kind) {
        (FieldValue::Int(int), Kind::Int32) => Value::I32(*int as i32),
        (FieldValue::Int(int), Kind::Uint32) => Value::U32(*int as u32),
        (FieldValue::Int(int), Kind::Uint64) => Value::U64(*int as u64),
        (FieldValue::Int(int), _) => Value::I64(*int as i64),
        (FieldValue::Double(double), _) => Value::F64(*double),
        (FieldValue::Value(value), kind) => match (value, kind) {
            (AttrValue::Bool(flag), _) => Value::Bool(*flag),
            (AttrValue::Float(float), _) => Value::F32(*float),
            (AttrValue::Type(dtype), _) => Value::EnumNumber(*dtype as i32),
            (AttrValue::String(bytes), Kind::Bytes) => Value::Bytes(bytes.to_vec().into()),
            (AttrValue::String(bytes), _) => Value::String(String::from_utf8_lossy(bytes).into()),
            (AttrValue::Message(inner), Kind::Message(descriptor)) => {
                Value::Message(from_message(inner, descriptor))
            }
            _ => unreachable!("values follow the schema"),
        },
    }
}
