//! Prints the model as spec strings. Parsing what is printed gives the model back.

use std::fmt::Display;

use crate::{
    ArgDef, ArgType, AttrDef, AttrValue, DimRule, Domain, Expr, Field, FieldValue, Message, OpDef,
    Operator,
};

/// Joins items with commas.
pub fn join(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A `register_op!` block around these [`chain`]s.
pub fn block(chains: impl IntoIterator<Item = String>) -> String {
    let chains: Vec<String> = chains.into_iter().map(|chain| indent(&chain, "    ")).collect();
    format!("opwright::register_op! {{\n{}}}\n", chains.join("\n"))
}

/// Indents each line that is not empty, and ends each with a newline.
pub fn indent(text: &str, margin: &str) -> String {
    let line = |line: &str| if line.is_empty() { "\n".into() } else { format!("{margin}{line}\n") };
    text.lines().map(line).collect()
}

/// One `REGISTER_OP` chain, in Rust's syntax. `shape_fn` is the code of its `SetShapeFn`.
pub fn chain(op: &OpDef, shape_fn: Option<&str>) -> String {
    let doc = doc(op);
    // Rust refuses some characters in a comment that a string can escape.
    let fits_comment = doc.chars().all(|c| "\n'\"\\".contains(c) || c.escape_debug().len() == 1);
    let mut text = String::new();
    if fits_comment {
        text.extend(doc.lines().map(|line| format!("/// {line}").trim_end().to_owned() + "\n"));
    }
    text += &format!("REGISTER_OP({:?})", op.name);
    let mut clause = |name: &str, arguments: String| text += &format!("\n    .{name}({arguments})");
    op.inputs.iter().for_each(|input| clause("Input", format!("{:?}", arg(op, input))));
    for output in op.outputs.iter() {
        clause(if output.is_saved { "Saved" } else { "Output" }, format!("{:?}", arg(op, output)));
    }
    op.attrs.iter().for_each(|def| clause("Attr", format!("{:?}", attr(def))));
    op.requirements.iter().for_each(|rule| clause("Require", format!("{:?}", rule.text)));
    op.gradient.iter().for_each(|gradient| clause("Gradient", format!("{:?}", gradient.op)));
    shape_fn.into_iter().for_each(|code| clause("SetShapeFn", code.into()));
    op.flags.iter().for_each(|flag| clause(flag.clause(), String::new()));
    if let Some(notice) = &op.deprecation {
        clause("Deprecated", format!("{}, {:?}", notice.version, notice.explanation));
    }
    if !fits_comment {
        clause("Doc", format!("{doc:?}"));
    }
    text + ";"
}

/// The doc text of an op: summary, description, and a `name: text` entry for each item.
pub fn doc(op: &OpDef) -> String {
    let args = op.all_args().map(|arg| (&arg.name, &arg.description));
    let entries: Vec<String> = args
        .chain(op.attrs.iter().map(|attr| (&attr.name, &attr.description)))
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| format!("{name}: {}", indent(text, "  ").trim()))
        .collect();
    // A margin keeps prose such as `Note: ...` from being read as an entry.
    let prose = |line| if doc_entry(line).is_some() { format!(" {line}") } else { line.into() };
    let description: Vec<String> = op.description.lines().map(prose).collect();
    // The first line is always read as the summary, so other text needs one before it.
    let needs_summary = op.summary.is_empty() && description.len() + entries.len() > 0;
    let summary = if needs_summary { &op.name } else { &op.summary };
    let parts = [summary.replace('\n', " "), description.join("\n"), entries.join("\n")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Splits a doc line that starts `name:` into the name and the text after the colon.
pub fn doc_entry(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.split_once(':')?;
    let name = name.trim_end();
    crate::names::is_item_name(name).then_some((name, text.trim_start()))
}

/// An input or an output, such as `x: Ref(T[n])`.
pub fn arg(op: &OpDef, arg: &ArgDef) -> String {
    format!("{}: {}", arg.name, arg_type(op, arg))
}

/// What follows the colon of an input or an output.
pub fn arg_type(op: &OpDef, arg: &ArgDef) -> String {
    let dims = arg.shape.as_ref().map_or(String::new(), |rule| shape(op, rule));
    let tensors = tensor_type(op, arg) + &dims;
    let optional = arg.is_optional().then(|| "optional".into());
    let tensors = if arg.is_ref { format!("Ref({tensors})") } else { tensors };
    let parts = [optional, Some(tensors), arg.domain.as_ref().map(|it| domain(op, it))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// An arg's number of tensors and their dtype, such as `N * T`.
pub fn tensor_type(op: &OpDef, arg: &ArgDef) -> String {
    let count = arg.count.map_or(String::new(), |attr| format!("{} * ", op.attrs[attr].name));
    match arg.ty {
        ArgType::Fixed(dtype) => format!("{count}{dtype}"),
        ArgType::Attr(attr) | ArgType::AttrList(attr) => format!("{count}{}", op.attrs[attr].name),
        ArgType::Acc(attr) => format!("{count}acc({})", op.attrs[attr].name),
    }
}

/// A domain, such as `in 0..=n sorted`.
pub fn domain(op: &OpDef, domain: &Domain) -> String {
    let end = |end: &Option<Expr>| end.as_ref().map_or(String::new(), |it| expr(op, it));
    let dots = if domain.includes_end { "..=" } else { ".." };
    let range = domain
        .ends()
        .next()
        .map(|_| format!("in {}{dots}{}", end(&domain.start), end(&domain.end)));
    let parts = [range, domain.is_sorted.then(|| "sorted".into())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A shape rule, such as `[..batch, n + 1]`.
pub fn shape(op: &OpDef, rule: &[DimRule]) -> String {
    format!("[{}]", join(rule.iter().map(|item| dim(op, item))))
}

/// One item of a shape rule.
pub fn dim(op: &OpDef, item: &DimRule) -> String {
    match item {
        DimRule::Size(size) => expr(op, size),
        DimRule::Any => "?".into(),
        DimRule::Chosen(name) | DimRule::Group(name) => op.dims[*name].to_string(),
        DimRule::Bounded(name, bound) => {
            format!("{} <= {}", name.map_or("?", |name| &op.dims[name]), expr(op, bound))
        }
        DimRule::Broadcast(groups) => {
            format!("..broadcast({})", join(groups.iter().map(|&name| &op.dims[name][2..])))
        }
        DimRule::Listed(attr) => format!("..{}", op.attrs[*attr].name),
    }
}

/// An attr, such as `n: int >= 1 = 2`.
pub fn attr(attr: &AttrDef) -> String {
    let default = attr.default.as_ref().map_or(String::new(), |it| format!(" = {}", value(it)));
    format!("{}: {}{default}", attr.name, attr_type(attr))
}

/// An attr's type with its set and its minimum, such as `list({float, double}) >= 1`.
pub fn attr_type(attr: &AttrDef) -> String {
    let element =
        if attr.allowed.is_empty() { attr.kind.name().into() } else { set(&attr.allowed) };
    let minimum = attr.minimum.map_or(String::new(), |minimum| format!(" >= {minimum}"));
    if attr.is_list { format!("list({element}){minimum}") } else { format!("{element}{minimum}") }
}

/// A set of strings or dtypes, such as `{float, double}`.
pub fn set(members: &[AttrValue]) -> String {
    let member = |member: &AttrValue| member.as_dtype().map_or(value(member), |it| it.to_string());
    format!("{{{}}}", join(members.iter().map(member)))
}

/// A value, as a default is written.
pub fn value(value: &AttrValue) -> String {
    match value {
        AttrValue::String(bytes) => quoted(bytes, '\''),
        AttrValue::Int(int) => int.to_string(),
        AttrValue::Float(float) => format!("{float:?}").to_lowercase(),
        AttrValue::Double(double) => format!("{double:?}").to_lowercase(),
        AttrValue::Bool(flag) => flag.to_string(),
        AttrValue::Type(dtype) => dtype.enum_name().into(),
        AttrValue::Message(fields) => message(fields),
        list => format!("[{}]", join(list.elements().iter().map(self::value))),
    }
}

/// The same, but a long list only by its length.
pub fn brief(of: &AttrValue) -> String {
    match of.operand().list_len() {
        Some(len @ 17..) => format!("[{len} values]"),
        _ => value(of),
    }
}

fn message(message: &Message) -> String {
    let field = |Field { name, value }: &Field| match value {
        FieldValue::Value(AttrValue::Message(_)) => format!(" {name} {}", field_value(value)),
        _ => format!(" {name}: {}", field_value(value)),
    };
    let fields: String = message.fields.iter().map(field).collect();
    if fields.is_empty() { "{}".into() } else { format!("{{{fields} }}") }
}

/// The value of a message's field, as the text format has it.
pub fn field_value(of: &FieldValue) -> String {
    match of {
        FieldValue::Int(int) => int.to_string(),
        FieldValue::Double(double) => format!("{double:?}").to_lowercase(),
        FieldValue::Value(inner) => value(inner),
    }
}

/// A string with C's escapes, between two of `quote`.
pub fn quoted(bytes: &[u8], quote: char) -> String {
    let mut text = String::from(quote);
    // Octal escapes end after three digits, where a hex one would swallow the next character.
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\'' | '"' if c != quote => text.push(c),
                '\\' | '\'' | '"' | '\n' | '\r' | '\t' => text.extend(c.escape_default()),
                _ if c.escape_debug().len() == 1 => text.push(c),
                _ => text += &octal(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        text += &octal(chunk.invalid());
    }
    format!("{text}{quote}")
}

/// An expression, with only the parentheses that it needs.
pub fn expr(op: &OpDef, expr: &Expr) -> String {
    let operand = |operand: &Expr, least: u8| match operand {
        Expr::Apply(inner, _) if inner.precedence() < least => {
            format!("({})", self::expr(op, operand))
        }
        _ => self::expr(op, operand),
    };
    match expr {
        Expr::Literal(literal) => value(literal),
        Expr::Attr(attr) => op.attrs[*attr].name.to_string(),
        Expr::Len(attr) => format!("len({})", op.attrs[*attr].name),
        Expr::Dim(name) => op.dims[*name].to_string(),
        Expr::Apply(operator, operands) => {
            let (symbol, level) = (operator.symbol(), operator.precedence());
            match &**operands {
                all if operator.is_function() => {
                    format!("{symbol}({})", join(all.iter().map(|it| self::expr(op, it))))
                }
                [list, index] if *operator == Operator::Index => {
                    format!("{}[{}]", self::expr(op, list), self::expr(op, index))
                }
                [left, right] => {
                    let left = operand(left, level + u8::from(operator.is_comparison()));
                    format!("{left} {symbol} {}", operand(right, level + 1))
                }
                _ => format!("{symbol}{}", operand(&operands[0], Operator::Not.precedence())),
            }
        }
    }
}
