//! From prost-reflect's messages to our [`Message`].

use prost_reflect::{DynamicMessage, ReflectMessage, Value};

use crate::{AttrValue, DType, FieldValue, Message, schema};

/// Fields that a spec has no way to state, and that change nothing for a caller.
const DROPPED: [&str; 5] =
    ["debug_info", "experimental_full_type", "experimental_type", "handle_data", "control_output"];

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
