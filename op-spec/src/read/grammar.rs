//! Runs the grammar, and puts its failures into words.

use std::ops::Range;

use op_proto::check_nesting;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::diagnostic::Fault;
use crate::limits::{MAX_ATTR_BYTES, MAX_NESTING, MAX_RULE_BYTES};

/// pest's generator would be a quarter of an author's first build, so what it makes of `spec.pest`
/// is kept here. `tests/parser.rs` keeps that current.
#[allow(clippy::all, dead_code)]
mod generated {
    pub struct Grammar;
    include!("spec.pest.rs");
}
use generated::Grammar;
pub(super) use generated::Rule;

pub(super) type Node<'a> = pest::iterators::Pair<'a, Rule>;

pub(super) fn range(node: &Node<'_>) -> Range<usize> {
    node.as_span().start()..node.as_span().start() + node.as_str().trim_end().len()
}

pub(super) fn fault(node: &Node<'_>, message: impl Into<String>) -> Fault {
    Fault::new(range(node), message)
}

/// The children of a node, without punctuation.
pub(super) fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    use Rule::{EOI, close_brace, close_bracket, close_paren, colon, comma, comment, equals};
    let noise = [EOI, close_brace, close_bracket, close_paren, colon, comma, comment, equals];
    node.clone().into_inner().filter(move |child| !noise.contains(&child.as_rule()))
}

/// The first child of a node that the grammar gives at least one.
pub(super) fn first_child<'a>(node: &Node<'a>) -> Node<'a> {
    children(node).next().expect("the grammar requires a child")
}

pub(super) fn parse(rule: Rule, text: &str) -> Result<Node<'_>, Fault> {
    let limit = if rule == Rule::attr { MAX_ATTR_BYTES } else { MAX_RULE_BYTES };
    if text.len() > limit {
        let message = format!("this string has {} bytes, and the limit is {limit}", text.len());
        return Err(Fault::new(0..0, message));
    }
    if rule != Rule::requirement && text.starts_with(|c: char| c.is_ascii_whitespace()) {
        return Err(Fault::new(0..1, "a spec may not start with white space"));
    }
    check_nesting(text, rule == Rule::attr).map_err(too_deep)?;
    match Grammar::parse(rule, text) {
        Ok(mut nodes) => Ok(nodes.next().expect("a match has a node")),
        Err(error) => Err(syntax_fault(text, &error)),
    }
}

pub(super) fn too_deep(offset: usize) -> Fault {
    Fault::new(offset..offset + 1, format!("this is nested more than {MAX_NESTING} levels deep"))
}

fn syntax_fault(text: &str, error: &pest::error::Error<Rule>) -> Fault {
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    let rest = &text[start..];
    let word_len = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let found = &rest[..word_len.max(rest.ceil_char_boundary(1))];
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let range = start..start + found.len();
    if rules.contains(&Rule::quoted) && rest.starts_with(['\'', '"']) {
        return Fault::new(range, "this string has no closing quote");
    }
    let mut wanted: Vec<&str> = rules.iter().filter_map(|&rule| describe(rule)).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let wanted = match wanted.as_slice() {
        [] => "something else".into(),
        [only] => (*only).to_owned(),
        [first @ .., last] => format!("{} or {last}", first.join(", ")),
    };
    let fault = match found {
        "" => Fault::new(range, format!("expected {wanted}")),
        _ => Fault::new(range, format!("expected {wanted}, found `{}`", found.escape_debug())),
    };
    if rules.contains(&Rule::minimum) && rest.starts_with(['<', '>']) {
        return fault.help("`>=` is the only bound here; put others in `.Require(...)`");
    }
    if rules.contains(&Rule::within) && !found.is_empty() {
        return fault.help("a domain is written `in 0..n`, `sorted` or both");
    }
    fault
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::attr | Rule::arg | Rule::name => "a name",
        Rule::list_type | Rule::set | Rule::type_name => "a type",
        Rule::optional | Rule::reference | Rule::tensors | Rule::count | Rule::acc => "a type",
        Rule::shape => "a shape",
        Rule::broadcast | Rule::group | Rule::unknown | Rule::requirement | Rule::expr => "a value",
        Rule::named | Rule::prefix | Rule::number | Rule::identifier => "a value",
        Rule::list | Rule::message | Rule::scalar | Rule::quoted => "a value",
        Rule::or | Rule::and | Rule::comparison | Rule::sum | Rule::product => "an operator",
        Rule::field | Rule::field_name => "a field",
        Rule::integer => "a decimal integer",
        Rule::minimum => "`>=`",
        Rule::range | Rule::within | Rule::sorted => "a domain",
        Rule::dots => "`..`",
        Rule::bound => "`<=`",
        Rule::colon => "`:`",
        Rule::comma => "`,`",
        Rule::equals => "`=`",
        Rule::close_paren => "`)`",
        Rule::close_brace => "`}`",
        Rule::close_bracket => "`]`",
        Rule::EOI => "the end",
        _ => return None,
    })
}

/// The bytes of a `quoted` node.
pub(super) fn unquote(node: &Node<'_>) -> Result<Vec<u8>, Fault> {
    let text = node.as_str();
    let start = node.as_span().start() + 1;
    unescape(&text[1..text.len() - 1]).map_err(|escape| {
        let message = format!("invalid escape `{}`", &text[1..][escape.clone()]);
        Fault::new(start + escape.start..start + escape.end, message)
    })
}

/// Resolves C escapes, or finds the first that is invalid.
pub(super) fn unescape(text: &str) -> Result<Vec<u8>, Range<usize>> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let start = text.len() - escape.len() - 1;
        let letter = escape.chars().next().ok_or(start..text.len())?;
        let (skip, radix, most) = match letter {
            '0'..='7' => (0, 8, 3),
            'x' | 'X' => (1, 16, usize::MAX),
            'u' => (1, 16, 4),
            'U' => (1, 16, 8),
            _ => (letter.len_utf8(), 10, 0),
        };
        let count = escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        rest = &escape[skip + count..];
        let invalid = start..text.len() - rest.len();
        let code = u32::from_str_radix(&escape[skip..skip + count], radix).ok();
        if let 'u' | 'U' = letter {
            let c = code.filter(|_| count == most).and_then(char::from_u32).ok_or(invalid)?;
            bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
        } else if most == 0 {
            let index = "abfnrtv\\?'\"".find(letter).ok_or(invalid)?;
            bytes.push(b"\x07\x08\x0c\n\r\t\x0b\\?'\""[index]);
        } else {
            bytes.push(code.and_then(|code| code.try_into().ok()).ok_or(invalid)?);
        }
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
