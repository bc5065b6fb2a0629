//! Reads an input or an output: `name: optional Ref(N * T[dims]) in 0..n sorted`.

use super::diagnostic::Fault;
use super::expr;
use super::grammar::{self, Node, Rule, children, fault, first_child};
use super::scope::Names;
use super::shape;
use crate::{ArgDef, ArgType, AttrKind, DType, Domain, Role, Scope, Value};

/// `position` is that among the op's inputs or outputs. An optional output is left to come with the
/// input at its own position, until the inputs are at hand.
pub(super) fn read(
    text: &str,
    role: Role,
    position: usize,
    names: &mut Names,
) -> Result<ArgDef, Fault> {
    let mut nodes = children(&grammar::parse(Rule::arg, text)?).peekable();
    let (name, optional) = (nodes.next(), nodes.next_if(|node| node.as_rule() == Rule::optional));
    let (Some(name), Some(body)) = (name, nodes.next()) else {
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
    let mut arg = ArgDef {
        name: word.to_owned().into(),
        description: "".into(),
        ty,
        count,
        is_ref,
        optional_with: optional.as_ref().map(|_| position),
        is_saved: false,
        shape: parts
            .next()
            .map(|node| shape::read(&node, role, names))
            .transpose()?
            .map(Into::into),
        domain: None,
    };
    if let Some(optional) = optional.filter(|_| arg.is_list()) {
        let help = "give its length a minimum of 0, so that it may be empty";
        return Err(fault(&optional, "a list cannot be optional").help(help));
    }
    for node in nodes {
        add_to_domain(&mut arg, &node, names)?;
    }
    Ok(arg)
}

/// Reads a `range` or a `sorted` node.
fn add_to_domain(arg: &mut ArgDef, node: &Node<'_>, names: &mut Names) -> Result<(), Fault> {
    let dtypes = match arg.ty {
        ArgType::Fixed(dtype) => vec![dtype],
        ArgType::Attr(attr) | ArgType::AttrList(attr) | ArgType::Acc(attr) => {
            names.attrs[attr].allowed_dtypes()
        }
    };
    if dtypes.is_empty() || !dtypes.iter().all(|it| it.is_integer() || it.is_float()) {
        let message =
            format!("only integers and floats have a domain, but `{}` may hold others", arg.name);
        return Err(fault(node, message));
    }
    if node.as_rule() == Rule::sorted {
        if arg.rank() == Some(0) {
            return Err(fault(node, "a scalar has no axis to be sorted along"));
        }
        arg.domain.get_or_insert_default().is_sorted = true;
        return Ok(());
    }
    let kinds =
        if dtypes.iter().all(|it| it.is_float()) { expr::NUMBERS } else { &[AttrKind::Int] };
    let (mut domain, mut is_past_dots) = (Domain::default(), false);
    for part in children(node) {
        match part.as_rule() {
            Rule::dots => (is_past_dots, domain.includes_end) = (true, part.as_str() == "..="),
            Rule::expr if is_past_dots => domain.end = Some(expr::read(&part, kinds, names)?),
            Rule::expr => domain.start = Some(expr::read(&part, kinds, names)?),
            _ => {}
        }
    }
    if domain.end.is_none() && (domain.start.is_none() || domain.includes_end) {
        return Err(
            fault(node, "this range has no end").help("write `0..n`, `0..=n`, `0..` or `..n`")
        );
    }
    if domain
        .holds_any()
        .is_some_and(|it| it.eval(Scope { attrs: &[], dims: &[] }) == Value::Bool(false))
    {
        return Err(fault(node, "no value lies in this range"));
    }
    arg.domain = Some(domain);
    Ok(())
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
    if node.as_rule() == Rule::acc {
        return match arg_type(&first_child(node), names)? {
            ArgType::Attr(attr) => Ok(ArgType::Acc(attr)),
            ArgType::Fixed(dtype) => {
                Err(fault(node, "`acc` takes a `type` attr")
                    .help(format!("write `{}`", dtype.acc())))
            }
            _ => Err(fault(node, "`acc` takes a `type` attr, and not a list of types")),
        };
    }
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
