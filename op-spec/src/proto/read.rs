//! From TensorFlow's `OpDef` messages to the model.
//!
//! Each message is spelled as the strings that would declare it, and those go through the one
//! parser and checker.

use super::attr_value;
use crate::read::{Chain, Diagnostic, Text, check, descriptions};
use crate::{AttrValue, Deprecation, Flag, Message, OpDef, names, print};

const ITEM_FIELDS: [&str; 3] = ["input_arg", "output_arg", "attr"];

pub(super) fn ops(messages: &[&Message], errors: &mut Vec<Diagnostic<String>>) -> Vec<OpDef> {
    let chains: Vec<_> = messages.iter().map(|message| chain(message, errors)).collect();
    let mut ops = Vec::new();
    for (verdict, message) in check(&chains).into_iter().zip(messages) {
        match verdict {
            Ok(op) => ops.push(with_docs(op, message)),
            Err(faults) => errors.extend(faults),
        }
    }
    ops
}

fn chain(op: &Message, errors: &mut Vec<Diagnostic<String>>) -> Chain<String> {
    let name = op.text("name");
    let text = |value: String| Text::new(value, name.clone());
    let mut chain = Chain::new(text(name.clone()));
    chain.inputs = op.messages("input_arg").map(arg).map(text).collect();
    chain.outputs = op.messages("output_arg").map(arg).map(text).collect();
    chain.attrs = op.messages("attr").map(attr).map(text).collect();
    chain.flags = Flag::ALL.iter().filter_map(|it| op.flag(it.2?).then_some(it.0)).collect();
    chain.deprecation = op.messages("deprecation").next().map(|notice| Deprecation {
        version: notice.int("version") as i32,
        explanation: notice.text("explanation").into(),
    });
    // Text that is not a plain word would be read as more of the spec.
    for item in items(op) {
        let fields = ["name", "type", "type_attr", "number_attr", "type_list_attr"];
        for word in fields.map(|field| item.text(field)).iter().filter(|word| !word.is_empty()) {
            let element = word.strip_prefix("list(").and_then(|rest| rest.strip_suffix(')'));
            if !names::is_item_name(element.unwrap_or(word)) {
                errors.push(Diagnostic::new(name.clone(), format!("{word:?} is not a valid name")));
                chain.is_incomplete = true;
            }
        }
    }
    chain
}

fn items(op: &Message) -> impl Iterator<Item = &Message> {
    ITEM_FIELDS.into_iter().flat_map(|field| op.messages(field))
}

fn with_docs(mut op: OpDef, message: &Message) -> OpDef {
    op.summary = message.text("summary").into();
    op.description = message.text("description").into();
    for ((_, description), item) in descriptions(&mut op).zip(items(message)) {
        *description = item.text("description").into();
    }
    op
}

fn arg(arg: &Message) -> String {
    let dtype = arg.values("type").find_map(AttrValue::as_dtype).map(|dtype| dtype.to_string());
    let sources = [dtype.unwrap_or_default(), arg.text("type_attr"), arg.text("type_list_attr")];
    let mut tensors = sources.join(" ").trim().to_owned();
    if let count = arg.text("number_attr")
        && !count.is_empty()
    {
        tensors = format!("{count} * {tensors}");
    }
    let name = arg.text("name");
    if arg.flag("is_ref") {
        format!("{name}: Ref({tensors})")
    } else {
        format!("{name}: {tensors}")
    }
}

fn attr(attr: &Message) -> String {
    let mut ty = attr.text("type");
    if let Some(allowed) = attr.messages("allowed_values").next().map(attr_value::read)
        && !allowed.elements().is_empty()
    {
        let set = print::set(&allowed.elements());
        ty = if ty.starts_with("list(") { format!("list({set})") } else { set };
    }
    let mut spec = format!("{}: {ty}", attr.text("name"));
    if attr.flag("has_minimum") {
        spec += &format!(" >= {}", attr.int("minimum"));
    }
    if let Some(default) = attr.messages("default_value").next() {
        spec += &format!(" = {}", print::value(&attr_value::read(default)));
    }
    spec
}
