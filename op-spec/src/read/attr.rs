//! Reads `name: type >= minimum = default`.

use std::ops::Range;

use super::default;
use super::diagnostic::Fault;
use super::grammar::{self, Node, Rule, children, fault, first_child, range};
use crate::{AttrDef, AttrKind, AttrValue, DType, names};

const CATEGORIES: [&str; 3] = ["numbertype", "realnumbertype", "quantizedtype"];

/// An attr, and where its default stands. The default is not yet checked against the bounds.
pub(super) fn read(text: &str) -> Result<(AttrDef, Range<usize>), Fault> {
    let mut nodes = children(&grammar::parse(Rule::attr, text)?).peekable();
    let (Some(name), Some(ty)) = (nodes.next(), nodes.next()) else {
        unreachable!("the grammar requires a name and a type")
    };
    if !names::is_item_name(name.as_str()) {
        return Err(fault(&name, "an attr's name must start with a letter"));
    }
    if DType::from_name(name.as_str().strip_suffix("_ref").unwrap_or(name.as_str())).is_some() {
        return Err(fault(
            &name,
            format!("`{}` is a dtype, so it cannot name an attr", name.as_str()),
        ));
    }

    let is_list = ty.as_rule() == Rule::list_type;
    let (kind, allowed) = element(&if is_list { first_child(&ty) } else { ty })?;
    let mut attr = AttrDef {
        name: name.as_str().to_owned().into(),
        description: "".into(),
        kind,
        is_list,
        minimum: None,
        allowed: allowed.into(),
        default: None,
    };
    if let Some(node) = nodes.next_if(|node| node.as_rule() == Rule::minimum) {
        attr.minimum = Some(minimum(&attr, &node)?);
    }
    let Some(node) = nodes.next() else { return Ok((attr, 0..0)) };
    attr.default = Some(default::read(&attr, &node)?);
    Ok((attr, range(&node)))
}

fn element(node: &Node<'_>) -> Result<(AttrKind, Vec<AttrValue>), Fault> {
    let word = node.as_str();
    if node.as_rule() == Rule::set {
        return set(node);
    }
    if let Some(kind) = AttrKind::ALL.into_iter().find(|kind| kind.name() == word) {
        return Ok((kind, Vec::new()));
    }
    // TensorFlow knows this spelling only between braces.
    if let Some(dtypes) = DType::category(word).filter(|_| word != "realnumerictype") {
        return Ok((AttrKind::Type, dtypes.iter().copied().map(AttrValue::Type).collect()));
    }
    let unknown = fault(node, format!("unknown type `{word}`"));
    let kinds = AttrKind::ALL.map(AttrKind::name);
    Err(match DType::from_name(word) {
        Some(dtype) if dtype.is_integer() => unknown.help("an attr's integer type is `int`"),
        Some(dtype) if dtype.is_float() => {
            unknown.help("an attr's real type is `float` or `double`")
        }
        _ if word == "list" => unknown.help("a list is written `list(int)`"),
        _ => unknown
            .help(format!("the types are {} and list(...)", kinds.join(", ")))
            .suggest(word, kinds.into_iter().chain(CATEGORIES)),
    })
}

fn set(node: &Node<'_>) -> Result<(AttrKind, Vec<AttrValue>), Fault> {
    let rule = first_child(node).as_rule();
    let mut members = Vec::new();
    for member in children(node) {
        let word = member.as_str();
        if member.as_rule() != rule {
            return Err(fault(&member, "a set holds strings or dtypes, not both"));
        } else if rule == Rule::quoted {
            members.push(AttrValue::String(grammar::unquote(&member)?.into()));
        } else if let Some(dtypes) = DType::category(word) {
            members.extend(dtypes.iter().copied().map(AttrValue::Type));
        } else if let Some(dtype) = DType::from_name(word) {
            if word.contains('_') {
                return Err(fault(&member, format!("TensorFlow does not allow `{word}` in a set")));
            }
            members.push(AttrValue::Type(dtype));
        } else {
            return Err(fault(&member, format!("unknown dtype `{word}`"))
                .help("a set holds dtypes or quoted strings")
                .suggest(word, DType::ALL.iter().map(|dtype| dtype.name()).chain(CATEGORIES)));
        }
    }
    Ok((if rule == Rule::quoted { AttrKind::String } else { AttrKind::Type }, members))
}

fn minimum(attr: &AttrDef, node: &Node<'_>) -> Result<i64, Fault> {
    if !attr.is_list && attr.kind != AttrKind::Int {
        let message = format!("`>=` bounds an int or a list, not a {}", attr.kind.name());
        return Err(fault(node, message).help("put other bounds in `.Require(...)`"));
    }
    let number = first_child(node);
    match number.as_str().parse() {
        Ok(..0) if attr.is_list => Err(fault(&number, "a list's length cannot be negative")),
        Ok(minimum) => Ok(minimum),
        Err(_) => Err(fault(&number, "this bound does not fit in 64 bits")),
    }
}
