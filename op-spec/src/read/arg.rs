//! Reads an input or an output: `name: Ref(N * T[dims])`.

use super::diagnostic::Fault;
use super::expr::{self, Names};
use super::grammar::{self, Node, Rule, children, fault, first_child};
use crate::{ArgDef, ArgType, AttrKind, DType, DimRule, Role, Scope, Value};

pub(super) fn read(text: &str, role: Role, names: &mut Names) -> Result<ArgDef, Fault> {
    let mut nodes = children(&grammar::parse(Rule::arg, text)?);
    let (Some(name), Some(body)) = (nodes.next(), nodes.next()) else {
        unreachable!("the grammar requires a name and a type")
    };
    let word = name.as_str();
    if !word.starts_with(|c: char| c.is_ascii_lowercase()) || word.contains(char::is_uppercase) {
        let message = format!("an {role}'s name must be lowercase and start with a letter");
        return Err(fault(&name, message));
    }

    let is_ref = body.as_rule() == Rule::reference;
    let mut parts = children(&if is_ref { first_child(&body) } else { body }).peekable();
    let count = parts.next_if(|part| part.as_rule() == Rule::count);
    let count = count.map(|node| length_attr(&node, names)).transpose()?;
    let type_name = parts.next().expect("the grammar requires a type");
    let ty = arg_type(&type_name, names)?;
    if count.is_some() && matches!(ty, ArgType::AttrList(_)) {
        let message =
            format!("`{}` is a list of types, so it has its own length", type_name.as_str());
        return Err(fault(&type_name, message));
    }
    let shape = parts.next().map(|node| shape(&node, role, names)).transpose()?.map(Into::into);
    Ok(ArgDef { name: word.to_owned().into(), description: "".into(), ty, count, is_ref, shape })
}

fn length_attr(node: &Node<'_>, names: &Names) -> Result<usize, Fault> {
    let word = node.as_str();
    let Some(index) = names.attr(word) else {
        let unknown = fault(node, format!("unknown attr `{word}`"))
            .help("the length of a list is an `int` attr")
            .suggest(word, names.attr_names());
        return Err(names.unknown(word, unknown));
    };
    let attr = &names.attrs[index];
    if attr.kind != AttrKind::Int || attr.is_list {
        let message = format!("a length is an `int` attr, but `{word}` is `{}`", attr.type_name());
        return Err(fault(node, message));
    }
    if attr.minimum.is_some_and(i64::is_negative) {
        return Err(fault(
            node,
            format!("`{word}` is a length, so its minimum cannot be negative"),
        ));
    }
    Ok(index)
}

fn arg_type(node: &Node<'_>, names: &Names) -> Result<ArgType, Fault> {
    let word = node.as_str();
    if let Some(dtype) = DType::from_name(word) {
        return Ok(ArgType::Fixed(dtype));
    }
    let Some(index) = names.attr(word) else {
        let unknown = fault(node, format!("`{word}` is neither a dtype nor an attr"));
        let known = names.attr_names().chain(DType::ALL.iter().map(|dtype| dtype.name()));
        let unknown = match word.strip_suffix("_ref") {
            Some(dtype) => unknown.help(format!("write `Ref({dtype})`")),
            None if word == "int" => unknown.help("write `int32` or `int64`"),
            None => unknown
                .help(format!("declare it with `.Attr(\"{word}: type\")`"))
                .suggest(word, known),
        };
        return Err(names.unknown(word, unknown));
    };
    match &names.attrs[index] {
        attr if attr.kind != AttrKind::Type => {
            let found = attr.type_name();
            Err(fault(node, format!("a dtype comes from a `type` attr, but `{word}` is `{found}`")))
        }
        attr if attr.is_list => Ok(ArgType::AttrList(index)),
        _ => Ok(ArgType::Attr(index)),
    }
}

fn shape(node: &Node<'_>, role: Role, names: &mut Names) -> Result<Vec<DimRule>, Fault> {
    let is_input = role == Role::Input;
    let mut rule = Vec::new();
    for item in children(node) {
        rule.push(match item.as_rule() {
            Rule::group if is_input && rule.iter().any(|it| matches!(it, DimRule::Group(_))) => {
                return Err(fault(&item, "an input's shape can have only one `..` group"));
            }
            Rule::group => DimRule::Group(names.dim(&item, is_input)?),
            Rule::unknown if item.as_str() == "?" => DimRule::Any,
            Rule::unknown if is_input => {
                let help = format!("an input binds a plain name: `{}`", &item.as_str()[1..]);
                return Err(fault(&item, "only outputs can share an unknown size").help(help));
            }
            Rule::unknown => DimRule::Chosen(names.dim(&item, true)?),
            _ => {
                let size = expr::read(&item, AttrKind::Int, names)?;
                if let Value::Int(..0) | Value::Undefined =
                    size.eval(Scope { attrs: &[], dims: &[] })
                {
                    return Err(fault(&item, "this is not a size").help("`?` stands for any size"));
                }
                DimRule::Size(size)
            }
        });
    }
    Ok(rule)
}
