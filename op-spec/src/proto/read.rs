//! From TensorFlow's `OpDef` messages to the model.
//!
//! Each message is spelled as the strings that would declare it, and those go through the one
//! parser and checker.

use op_proto::schema;

use crate::read::{Chain, Diagnostic, Text, check, descriptions};
use crate::{DType, Deprecation, Flag, OpDef, names, print};

pub(super) fn ops(messages: &[schema::OpDef], errors: &mut Vec<Diagnostic<String>>) -> Vec<OpDef> {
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

fn chain(op: &schema::OpDef, errors: &mut Vec<Diagnostic<String>>) -> Chain<String> {
    let mut chain = Chain::new(Text::new(op.name.clone(), op.name.clone()));
    let mut text = |spelled: Result<String, String>| {
        let fail = |problem| {
            errors.push(Diagnostic::new(op.name.clone(), problem));
            chain.is_incomplete = true;
        };
        spelled.map(|it| Text::new(it, op.name.clone())).map_err(fail).ok()
    };
    chain.inputs = op.input_arg.iter().map(arg).filter_map(&mut text).collect();
    chain.outputs = op.output_arg.iter().map(arg).filter_map(&mut text).collect();
    chain.attrs = op.attr.iter().map(attr).filter_map(&mut text).collect();
    let flags = [
        (op.is_aggregate, Flag::Aggregate),
        (op.is_stateful, Flag::Stateful),
        (op.is_commutative, Flag::Commutative),
        (op.allows_uninitialized_input, Flag::AllowsUninitializedInput),
        (op.is_distributed_communication, Flag::DistributedCommunication),
    ];
    chain.flags = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    chain.deprecation = op.deprecation.as_ref().map(|notice| Deprecation {
        version: notice.version,
        explanation: notice.explanation.clone().into(),
    });
    chain
}

fn with_docs(mut op: OpDef, message: &schema::OpDef) -> OpDef {
    op.summary = message.summary.clone().into();
    op.description = message.description.clone().into();
    let args = message.input_arg.iter().chain(&message.output_arg).map(|it| &it.description);
    let texts = args.chain(message.attr.iter().map(|it| &it.description));
    for ((_, description), text) in descriptions(&mut op).zip(texts) {
        *description = text.clone().into();
    }
    op
}

/// Text that is not a plain word would be read as more of the spec.
fn word(text: &str) -> Result<&str, String> {
    let element = text.strip_prefix("list(").and_then(|rest| rest.strip_suffix(')'));
    match text.is_empty() || names::is_item_name(element.unwrap_or(text)) {
        true => Ok(text),
        false => Err(format!("{text:?} is not a valid name")),
    }
}

fn arg(arg: &schema::ArgDef) -> Result<String, String> {
    let dtype = match (arg.r#type, DType::from_number(arg.r#type.into())) {
        (0, _) => "",
        (_, Some(dtype)) => dtype.name(),
        (number, None) => return Err(format!("{number} is not the number of a dtype")),
    };
    let sources = [dtype, word(&arg.type_attr)?, word(&arg.type_list_attr)?];
    let mut tensors = sources.join(" ").trim().to_owned();
    if !arg.number_attr.is_empty() {
        tensors = format!("{} * {tensors}", word(&arg.number_attr)?);
    }
    let name = word(&arg.name)?;
    Ok(if arg.is_ref { format!("{name}: Ref({tensors})") } else { format!("{name}: {tensors}") })
}

fn attr(attr: &schema::AttrDef) -> Result<String, String> {
    let mut ty = word(&attr.r#type)?.to_owned();
    if let Some(allowed) = &attr.allowed_values
        && let members @ [_, ..] = &allowed.content()?.elements()[..]
    {
        let set = print::set(members);
        ty = if ty.starts_with("list(") { format!("list({set})") } else { set };
    }
    let mut spec = format!("{}: {ty}", word(&attr.name)?);
    if attr.has_minimum {
        spec += &format!(" >= {}", attr.minimum);
    }
    if let Some(default) = &attr.default_value {
        spec += &format!(" = {}", print::value(&default.content()?));
    }
    Ok(spec)
}
