//! From the model to TensorFlow's `OpDef` message.

use crate::{
    ArgDef, ArgType, AttrDef, AttrKind, AttrValue, Field, FieldValue, Flag, Message, OpDef, print,
    schema,
};

pub(super) fn op(op: &OpDef) -> Message {
    let mut message = described(&op.name, &op.description);
    message.push("summary", &*op.summary);
    op.inputs.iter().for_each(|input| message.push("input_arg", arg(op, input)));
    op.outputs.iter().for_each(|output| message.push("output_arg", arg(op, output)));
    op.attrs.iter().for_each(|def| message.push("attr", attr(def)));
    for (flag, _, field) in Flag::ALL {
        message.push(field, AttrValue::Bool(op.flags.contains(&flag)));
    }
    if let Some(deprecation) = &op.deprecation {
        let mut notice = Message::default();
        notice.push("version", FieldValue::Int(deprecation.version.into()));
        notice.push("explanation", &*deprecation.explanation);
        message.push("deprecation", notice);
    }
    message
}

fn described(name: &str, description: &str) -> Message {
    let mut message = Message::default();
    message.push("name", name);
    message.push("description", description);
    message
}

fn arg(op: &OpDef, arg: &ArgDef) -> Message {
    let mut message = described(&arg.name, &arg.description);
    match arg.ty {
        ArgType::Fixed(dtype) => message.push("type", AttrValue::Type(dtype)),
        ArgType::Attr(attr) => message.push("type_attr", &*op.attrs[attr].name),
        ArgType::AttrList(attr) => message.push("type_list_attr", &*op.attrs[attr].name),
    }
    if let Some(attr) = arg.count {
        message.push("number_attr", &*op.attrs[attr].name);
    }
    message.push("is_ref", AttrValue::Bool(arg.is_ref));
    message
}

fn attr(attr: &AttrDef) -> Message {
    let mut message = described(&attr.name, &attr.description);
    message.push("type", attr.type_name().as_str());
    if let Some(default) = &attr.default {
        message.push("default_value", value(attr.kind, attr.is_list, default.elements()));
    }
    if let Some(minimum) = attr.minimum {
        message.push("has_minimum", AttrValue::Bool(true));
        message.push("minimum", AttrValue::Int(minimum));
    }
    if !attr.allowed.is_empty() {
        message.push("allowed_values", value(attr.kind, true, attr.allowed.to_vec()));
    }
    message
}

/// An `AttrValue` message.
fn value(kind: AttrKind, is_list: bool, elements: Vec<AttrValue>) -> Message {
    let mut message = Message::default();
    elements.into_iter().for_each(|it| message.push(schema::value_field(kind).name, it));
    if !is_list {
        return message;
    }
    let mut wrapper = Message::default();
    wrapper.push("list", message);
    wrapper
}

/// A field a line. prost-reflect would put repeated fields in brackets, which is valid but makes a
/// file that cannot be compared with TensorFlow's own.
pub(super) fn text(message: &Message) -> String {
    let line = |Field { name, value }: &Field| match value {
        FieldValue::Value(AttrValue::Message(inner)) => {
            format!("{name} {{\n{}}}\n", print::indent(&text(inner), "  "))
        }
        FieldValue::Value(AttrValue::String(bytes)) => {
            format!("{name}: {}\n", print::quoted(bytes, '"'))
        }
        scalar => format!("{name}: {}\n", print::field_value(scalar)),
    };
    message.fields.iter().map(line).collect()
}
