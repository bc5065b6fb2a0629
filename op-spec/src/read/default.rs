//! Reads a default as a value of its attr's type.

use std::str::FromStr;

use op_proto::schema::{self, Count, Type};

use super::diagnostic::Fault;
use super::grammar::{Node, Rule, children, fault, unquote};
use crate::{AttrDef, AttrKind, AttrValue, DType, FieldValue, Message, lost_in_f32, parse_float};

pub(super) fn read(attr: &AttrDef, node: &Node<'_>) -> Result<AttrValue, Fault> {
    let ty = match attr.kind {
        AttrKind::Double => Type::Double,
        kind => schema::value_field(kind).ty,
    };
    let element = |node: Node<'_>| {
        Ok(match value(ty, &node)? {
            FieldValue::Value(value) => value,
            FieldValue::Int(int) => AttrValue::Int(int as i64),
            FieldValue::Double(double) => AttrValue::Double(double),
        })
    };
    if !attr.is_list {
        return element(node.clone());
    }
    if node.as_rule() != Rule::list {
        return Err(fault(node, "expected a list").help("put its elements between `[` and `]`"));
    }
    Ok(AttrValue::list(attr.kind, children(node).map(element).collect::<Result<Vec<_>, _>>()?))
}

fn value(ty: Type, node: &Node<'_>) -> Result<FieldValue, Fault> {
    let word = node.as_str();
    if ty == Type::Float
        && let Some(loss) = parse_float(word).and_then(lost_in_f32)
    {
        return Err(fault(node, loss));
    }
    let read = match (ty, node.as_rule()) {
        (Type::Message(name), Rule::message) => Some(message(name, node)?.into()),
        (Type::Text | Type::Bytes, Rule::quoted) => {
            let bytes = unquote(node)?;
            let fits = ty == Type::Bytes || str::from_utf8(&bytes).is_ok();
            fits.then(|| AttrValue::String(bytes.into()).into())
        }
        (_, Rule::scalar) => scalar(ty, word),
        _ => None,
    };
    read.ok_or_else(|| {
        let fault = fault(node, format!("expected {}", describe(ty)));
        match (ty, DType::from_name(word)) {
            (Type::Dtype, Some(dtype)) => fault.help(format!("write `{}`", dtype.enum_name())),
            (Type::Dtype, _) => fault.suggest(word, DType::ALL.iter().map(|it| it.enum_name())),
            _ => fault,
        }
    })
}

fn scalar(ty: Type, word: &str) -> Option<FieldValue> {
    fn int<I: FromStr + Into<i128>>(word: &str) -> Option<FieldValue> {
        Some(FieldValue::Int(word.parse::<I>().ok()?.into()))
    }
    // One leading zero passes in TensorFlow, and means nothing. Two do not.
    if word.trim_start_matches('-').starts_with("00") {
        return None;
    }
    match (ty, word) {
        (Type::Int32, _) => int::<i32>(word),
        (Type::Int64, _) => int::<i64>(word),
        (Type::UInt32, _) => int::<u32>(word),
        (Type::UInt64, _) => int::<u64>(word),
        (Type::Float, _) => Some(AttrValue::Float(parse_float(word)?).into()),
        (Type::Double, _) => Some(FieldValue::Double(parse_float(word)?)),
        (Type::Bool, "true" | "True" | "1") => Some(AttrValue::Bool(true).into()),
        (Type::Bool, "false" | "False" | "0") => Some(AttrValue::Bool(false).into()),
        (Type::Dtype, _) => DType::from_enum_name(word)
            .or_else(|| DType::from_number(word.parse().ok()?))
            .map(|dtype| AttrValue::Type(dtype).into()),
        _ => None,
    }
}

fn describe(ty: Type) -> &'static str {
    match ty {
        Type::Int32 => "a decimal integer of 32 bits",
        Type::Int64 => "a decimal integer of 64 bits",
        Type::UInt32 | Type::UInt64 | Type::Fixed64 => "an unsigned decimal integer",
        Type::Float | Type::Double => "a number such as `0.5` or `1e-3`",
        Type::Bool => "`true` or `false`",
        Type::Text => "a quoted string of UTF-8",
        Type::Bytes => "a quoted string",
        Type::Dtype | Type::FullTypeId => "a dtype such as `DT_FLOAT`",
        Type::Message("TensorShapeProto") => "a shape such as `{ dim { size: 2 } }`",
        Type::Message("TensorProto") => "a tensor such as `{ dtype: DT_INT32 int_val: 5 }`",
        Type::Message("NameAttrList") => "a function such as `{ name: 'f' }`",
        Type::Message(_) => "fields between `{` and `}`",
    }
}

/// Reads a message into its canonical form: fields by number, and no zeros that mean "unset".
fn message(name: &str, node: &Node<'_>) -> Result<Message, Fault> {
    let fields = schema::fields(name);
    let mut values: Vec<(&schema::Field, FieldValue)> = Vec::new();
    let mut singles: Vec<&schema::Field> = Vec::new();
    for entry in children(node) {
        let mut parts = children(&entry);
        let (Some(key), Some(written)) = (parts.next(), parts.next()) else {
            unreachable!("the grammar requires a name and a value")
        };
        let word = key.as_str();
        let field = fields.iter().find(|field| field.name == word).ok_or_else(|| {
            let known = fields.iter().map(|field| field.name);
            fault(&key, format!("{name} has no field `{word}`")).suggest(word, known)
        })?;
        let has_colon = entry.clone().into_inner().any(|part| part.as_rule() == Rule::colon);
        if !has_colon && !matches!(field.ty, Type::Message(_)) {
            return Err(fault(&key, format!("expected `:` after `{word}`")));
        }
        if field.count != Count::Repeated {
            let excludes = |other: &&&schema::Field| {
                other.name == word || other.count == Count::Choice && field.count == Count::Choice
            };
            if let Some(other) = singles.iter().find(excludes) {
                return Err(fault(&key, format!("`{}` is already set", other.name)));
            }
            singles.push(field);
        }
        let mut elements = vec![written.clone()];
        if field.count == Count::Repeated && written.as_rule() == Rule::list {
            elements = children(&written).collect();
            if elements.is_empty() {
                return Err(fault(&written, "leave out a field that has no values"));
            }
        }
        for element in elements {
            values.push((field, value(field.ty, &element)?));
        }
    }
    values.sort_by_key(|(field, _)| field.number);
    let mut message = Message::default();
    for (field, value) in values.into_iter().filter(|(field, value)| field.keeps(value)) {
        message.push(field.name, value);
    }
    Ok(message)
}
