//! From the model to TensorFlow's `OpDef` message.

use super::attr_value;
use crate::{ArgDef, ArgType, AttrDef, AttrValue, FieldValue, Flag, Message, OpDef};

pub(super) fn op(op: &OpDef) -> Message {
    let mut message = described(&op.name, &op.description);
    message.push("summary", &*op.summary);
    op.inputs.iter().for_each(|input| message.push("input_arg", arg(op, input)));
    op.outputs.iter().for_each(|output| message.push("output_arg", arg(op, output)));
    op.attrs.iter().for_each(|def| message.push("attr", attr(def)));
    for (flag, _, field) in Flag::ALL {
        // TensorFlow calls its random ops stateful, which keeps it from merging their calls.
        let is_set = op.flags.contains(&flag) || flag == Flag::Stateful && op.is_random();
        field.into_iter().for_each(|field| message.push(field, AttrValue::Bool(is_set)));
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
        message.push("default_value", attr_value::write(attr.kind, default));
    }
    if let Some(minimum) = attr.minimum {
        message.push("has_minimum", AttrValue::Bool(true));
        message.push("minimum", AttrValue::Int(minimum));
    }
    if !attr.allowed.is_empty() {
        message.push(
            "allowed_values",
            attr_value::write(attr.kind, &AttrValue::List(attr.allowed.clone())),
        );
    }
    message
}
