//! Reads expressions: resolves their names and checks their types.

use std::ops::Range;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::diagnostic::Fault;
use super::grammar::{self, Node, Rule, children, fault, first_child, range};
use super::scope::Names;
use crate::constraint::check_value;
use crate::limits::MAX_NESTING;
use crate::{AttrDef, AttrKind, AttrValue, DType, Expr, Operator, lost_in_f32, parse_float};

struct Typed {
    expr: Expr,
    kind: AttrKind,
    range: Range<usize>,
    depth: usize,
    /// The literals in it that a `float` cannot hold, which are mistakes unless they meet a `double`.
    losses: Vec<Fault>,
}

static PRATT: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    [Rule::or, Rule::and, Rule::comparison, Rule::sum, Rule::product]
        .into_iter()
        .fold(PrattParser::new(), |parser, rule| parser.op(Op::infix(rule, Assoc::Left)))
        .op(Op::prefix(Rule::prefix))
});

/// Reads an `expr` node whose value must be of one of these `kinds`.
pub(super) fn read(node: &Node<'_>, kinds: &[AttrKind], names: &mut Names) -> Result<Expr, Fault> {
    let typed = expression(node, names)?;
    expect(&typed, kinds)?;
    Ok(typed.expr)
}

fn expression(node: &Node<'_>, names: &mut Names) -> Result<Typed, Fault> {
    let names = std::cell::RefCell::new(names);
    PRATT
        .map_primary(|node| operand(&node, &mut names.borrow_mut()))
        .map_prefix(|symbol, operand| unary(&symbol, operand?))
        .map_infix(|left, symbol, right| binary(left?, &symbol, right?, &names.borrow().attrs))
        .parse(children(node))
}

fn operand(node: &Node<'_>, names: &mut Names) -> Result<Typed, Fault> {
    let word = node.as_str();
    let literal = |value, kind| (Expr::Literal(value), kind);
    let mut losses = Vec::new();
    let (expr, kind) = match node.as_rule() {
        Rule::expr => return expression(node, names),
        Rule::quoted => {
            literal(AttrValue::String(grammar::unquote(node)?.into()), AttrKind::String)
        }
        Rule::number if word.bytes().all(|byte| byte.is_ascii_digit()) => {
            let int = word.parse().map_err(|_| fault(node, "this does not fit in 64 bits"))?;
            literal(AttrValue::Int(int), AttrKind::Int)
        }
        // It stays a double until a comparison shows that no other is near.
        Rule::number => {
            let double = parse_float(word).filter(|double: &f64| double.is_finite());
            let double = double.ok_or_else(|| fault(node, format!("`{word}` is not a number")))?;
            losses.extend(lost_in_f32(double).map(|loss| fault(node, loss)));
            literal(AttrValue::Double(double), AttrKind::Float)
        }
        _ => match (first_child(node), children(node).nth(1)) {
            (name, None) => identifier(&name, names)?,
            (name, Some(index)) if index.as_rule() == Rule::index => {
                let (list, kind) = indexed(&name, names)?;
                let index = expression(&first_child(&index), names)?;
                expect(&index, &[AttrKind::Int])?;
                let list =
                    Typed { expr: Expr::Attr(list), kind, range: range(&name), depth: 0, losses };
                return apply(Operator::Index, node, kind, vec![list, index]);
            }
            (name, Some(arguments)) if name.as_str() == "len" => {
                (Expr::Len(measured(&arguments, names)?), AttrKind::Int)
            }
            (name, Some(arguments)) => return call(node, &name, &arguments, names),
        },
    };
    Ok(Typed { expr, kind, range: range(node), depth: 0, losses })
}

fn call(
    whole: &Node<'_>,
    name: &Node<'_>,
    arguments: &Node<'_>,
    names: &mut Names,
) -> Result<Typed, Fault> {
    let word = name.as_str();
    let functions = || Operator::ALL.into_iter().filter(|(operator, _)| operator.is_function());
    let Some((operator, _)) = functions().find(|(_, name)| *name == word) else {
        let known = || functions().map(|(_, name)| name).chain(["len"]);
        let help = format!("the functions are {}", crate::print::join(known()));
        return Err(fault(name, format!("unknown function `{word}`"))
            .help(help)
            .suggest(word, known()));
    };
    let operands = children(arguments).map(|it| expression(&it, names));
    let mut operands = operands.collect::<Result<Vec<_>, _>>()?;
    let (takes, kinds) = match (operator, &operands[..]) {
        (Operator::If, [condition, yes, no]) => {
            expect(condition, &[AttrKind::Bool])?;
            let is_real = |kind| REALS.contains(&kind);
            expect(no, if is_real(yes.kind) { REALS } else { std::slice::from_ref(&yes.kind) })?;
            return apply(operator, whole, wider(yes.kind, no.kind), operands);
        }
        (Operator::If, _) => (Some("a condition and two values"), NUMBERS),
        (Operator::CeilDiv, [_, _]) | (Operator::Broadcast, [_, _, ..]) => {
            (None, &[AttrKind::Int][..])
        }
        (Operator::CeilDiv, _) => (Some("two values"), NUMBERS),
        (_, [_]) => (Some("two values or more"), NUMBERS),
        _ => (None, NUMBERS),
    };
    if let Some(takes) = takes {
        return Err(fault(whole, format!("`{word}` takes {takes}")));
    }
    operands.iter().try_for_each(|operand| expect(operand, kinds))?;
    let first = operands.remove(0);
    operands.into_iter().try_fold(first, |left, right| {
        apply(operator, whole, wider(left.kind, right.kind), vec![left, right])
    })
}

fn identifier(node: &Node<'_>, names: &mut Names) -> Result<(Expr, AttrKind), Fault> {
    let word = node.as_str();
    Ok(if let Some(index) = names.attr(word) {
        if names.attrs[index].is_list {
            let help = format!("write `{word}[0]` for an element, or `len({word})`");
            return Err(fault(node, format!("attr `{word}` is a list")).help(help));
        }
        (Expr::Attr(index), names.attrs[index].kind)
    } else if let Ok(flag) = word.parse() {
        (Expr::Literal(AttrValue::Bool(flag)), AttrKind::Bool)
    } else if let Some(dtype) = DType::from_enum_name(word) {
        (Expr::Literal(AttrValue::Type(dtype)), AttrKind::Type)
    } else if word == "inf" {
        (Expr::Literal(AttrValue::Double(f64::INFINITY)), AttrKind::Float)
    } else {
        (Expr::Dim(names.dim(node, names.declares_dims)?), AttrKind::Int)
    })
}

fn indexed(node: &Node<'_>, names: &Names) -> Result<(usize, AttrKind), Fault> {
    let word = node.as_str();
    let has_elements = |attr: &AttrDef| attr.is_list && attr.kind.is_number();
    let index = names.attr(word).filter(|&index| has_elements(&names.attrs[index]));
    index.map(|index| (index, names.attrs[index].kind)).ok_or_else(|| {
        let known = names.attrs.iter().filter(|attr| has_elements(attr)).map(|attr| &*attr.name);
        let message =
            format!("only an attr that is a list of numbers has elements, and `{word}` is not one");
        names.unknown(word, fault(node, message).suggest(word, known))
    })
}

fn measured(arguments: &Node<'_>, names: &Names) -> Result<usize, Fault> {
    let node = &first_child(arguments);
    if children(arguments).count() > 1 {
        return Err(fault(arguments, "`len` takes one attr"));
    }
    let word = node.as_str().trim_end();
    let has_length = |attr: &AttrDef| attr.is_list || attr.kind == AttrKind::String;
    names.attr(word).filter(|&index| has_length(&names.attrs[index])).ok_or_else(|| {
        let known = names.attrs.iter().filter(|attr| has_length(attr)).map(|attr| &*attr.name);
        let message = format!("`len` takes a list or string attr, and `{word}` is not one");
        names.unknown(word, fault(node, message).suggest(word, known))
    })
}

pub(super) const NUMBERS: &[AttrKind] = &[AttrKind::Int, AttrKind::Float, AttrKind::Double];
const REALS: &[AttrKind] = &[AttrKind::Float, AttrKind::Double];

/// The type of arithmetic on two values.
fn wider(left: AttrKind, right: AttrKind) -> AttrKind {
    if left == AttrKind::Int || right == AttrKind::Double { right } else { left }
}

fn expect(typed: &Typed, kinds: &[AttrKind]) -> Result<(), Fault> {
    if kinds.contains(&typed.kind) {
        return Ok(());
    }
    let named = kinds.iter().filter(|&&kind| kind != AttrKind::Double);
    let wanted = named.map(|kind| kind.name()).collect::<Vec<_>>().join(" or ");
    Err(Fault::new(typed.range.clone(), format!("expected {wanted}, found {}", typed.kind.name())))
}

fn unary(symbol: &Node<'_>, operand: Typed) -> Result<Typed, Fault> {
    let operator = if symbol.as_str() == "!" { Operator::Not } else { Operator::Neg };
    expect(&operand, if operator == Operator::Not { &[AttrKind::Bool] } else { NUMBERS })?;
    apply(operator, symbol, operand.kind, vec![operand])
}

fn binary(left: Typed, symbol: &Node<'_>, right: Typed, attrs: &[AttrDef]) -> Result<Typed, Fault> {
    use Operator::*;
    let (operator, _) = Operator::ALL
        .into_iter()
        .find(|(_, written)| *written == symbol.as_str())
        .expect("the grammar has no other operator");
    if left.kind == AttrKind::Bool && matches!(operator, Lt | Le | Gt | Ge) {
        return Err(fault(symbol, "comparisons do not chain").help("join them with `&&`"));
    }
    let kinds = match (operator, left.kind) {
        (Or | And, _) => &[AttrKind::Bool],
        (Rem, _) => &[AttrKind::Int],
        (Eq | Ne, AttrKind::Bool | AttrKind::String | AttrKind::Type) => &[left.kind][..],
        _ => NUMBERS,
    };
    expect(&left, kinds)?;
    expect(&right, kinds)?;
    // A string outside the attr's set is a typo, which would make the comparison constant.
    for (attr, other) in [(&left, &right), (&right, &left)] {
        if let (Expr::Attr(index), Expr::Literal(value @ AttrValue::String(_))) =
            (&attr.expr, &other.expr)
            && let Some(sentence) = check_value(&attrs[*index], value)
        {
            return Err(Fault::new(other.range.clone(), sentence.as_str()));
        }
    }
    let kind = wider(left.kind, right.kind);
    if !operator.is_comparison() {
        return apply(operator, symbol, kind, vec![left, right]);
    }
    let mut operands = vec![left, right];
    for operand in &mut operands {
        let losses = std::mem::take(&mut operand.losses);
        if kind == AttrKind::Float {
            losses.into_iter().next().map_or(Ok(()), Err)?;
            narrow(&mut operand.expr);
        }
    }
    apply(operator, symbol, AttrKind::Bool, operands)
}

/// Makes floats of the literals, so that `rate <= 0.1` holds for the float nearest to 0.1.
fn narrow(expr: &mut Expr) {
    match expr {
        // By way of its digits, so that it is rounded only once.
        Expr::Literal(literal) if let AttrValue::Double(double) = *literal => {
            *literal =
                AttrValue::Float(parse_float(&format!("{double:e}")).unwrap_or(double as f32));
        }
        Expr::Apply(operator, operands) if !operator.is_comparison() => {
            operands.to_mut().iter_mut().for_each(narrow)
        }
        _ => {}
    }
}

/// `written` is the operator's symbol, or the whole of a call.
fn apply(
    operator: Operator,
    written: &Node<'_>,
    kind: AttrKind,
    mut operands: Vec<Typed>,
) -> Result<Typed, Fault> {
    let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
    let Range { start, end } = range(written);
    if depth > MAX_NESTING {
        return Err(grammar::too_deep(start));
    }
    let range = operands[0].range.start.min(start)..operands[operands.len() - 1].range.end.max(end);
    let losses = operands.iter_mut().flat_map(|operand| operand.losses.drain(..)).collect();
    let expr = Expr::apply(operator, operands.into_iter().map(|operand| operand.expr));
    Ok(Typed { expr, kind, range, depth, losses })
}
