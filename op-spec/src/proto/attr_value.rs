//! TensorFlow's `AttrValue` message.

use crate::{AttrDef, AttrKind, AttrValue, FieldValue, Message, Value, schema};

/// The content, whatever its type. A message with nothing set is an empty list.
pub(super) fn read(message: &Message) -> AttrValue {
    match message.messages("list").next() {
        Some(list) => AttrValue::List(contents(list).collect()),
        None => contents(message).last().unwrap_or(AttrValue::List(Vec::new().into())),
    }
}

/// The content, if it has the type of `attr`.
pub(super) fn read_as(attr: &AttrDef, message: &Message) -> Option<AttrValue> {
    let list = message.messages("list").next();
    let holder = list.unwrap_or(message);
    let field = schema::value_field(attr.kind).name;
    if holder.fields.iter().any(|it| it.name != field) {
        return None;
    }
    match (attr.is_list, list) {
        (false, None) => contents(holder).last(),
        (true, None) if !holder.fields.is_empty() => None,
        (true, _) => Some(AttrValue::list(attr.kind, contents(holder))),
        (false, Some(_)) => None,
    }
}

fn contents(message: &Message) -> impl Iterator<Item = AttrValue> {
    message.fields.iter().map(|field| match &field.value {
        FieldValue::Int(int) => AttrValue::Int(*int as i64),
        FieldValue::Double(double) => AttrValue::Float(*double as f32),
        FieldValue::Value(value) => value.clone(),
    })
}

pub(super) fn write(kind: AttrKind, value: &AttrValue) -> Message {
    let (mut message, field) = (Message::default(), schema::value_field(kind).name);
    value.elements().into_iter().for_each(|element| message.push(field, element));
    if !matches!(value.operand(), Value::List(_)) {
        return message;
    }
    let mut wrapper = Message::default();
    wrapper.push("list", message);
    wrapper
}
