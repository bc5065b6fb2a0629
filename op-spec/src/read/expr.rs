//! Reads expressions: resolves their names and checks their types.

use std::ops::Range;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::diagnostic::Fault;
use super::grammar::{self, Node, Rule, children, fault, first_child, range};
use crate::constraint::check_value;
use crate::limits::MAX_NESTING;
use crate::{
    AttrDef, AttrKind, AttrValue, DType, Expr, Operator, Str, lost_in_f32, names, parse_float,
};

/// The names that the strings of one op can use.
#[derive(Default)]
pub(super) struct Names {
    pub attrs: Vec<AttrDef>,
    pub dims: Vec<Str>,
    /// Words of strings that did not parse. Failing to find one of these is no new mistake.
    pub lost: Vec<String>,
    /// Whether a whole clause was lost, which may have declared any name.
    pub is_incomplete: bool,
    /// Whether an unknown name is a new dim, as it is in an input.
    pub declares_dims: bool,
}

impl Names {
    pub fn attr(&self, name: &str) -> Option<usize> {
        self.attrs.iter().position(|attr| attr.name == name)
    }

    pub fn attr_names(&self) -> impl Iterator<Item = &str> {
        self.attrs.iter().map(|attr| &*attr.name)
    }

    /// Passes on the failure to find `name`, unless an earlier mistake explains it.
    pub fn unknown(&self, name: &str, fault: Fault) -> Fault {
        let name = name.trim_start_matches('.');
        if self.is_incomplete || self.lost.iter().any(|lost| lost == name) {
            Fault::silent()
        } else {
            fault
        }
    }

    /// The position of a dim, which is declared if need be and if `may_declare`.
    pub fn dim(&mut self, node: &Node<'_>, may_declare: bool) -> Result<usize, Fault> {
        let name = node.as_str();
        if let Some(position) = self.dims.iter().position(|dim| dim == name) {
            return Ok(position);
        }
        if !names::is_item_name(name.trim_start_matches(['.', '?'])) {
            return Err(fault(node, "a dim's name must start with a letter"));
        }
        if may_declare && !self.lost.iter().any(|lost| lost == name && self.declares_dims) {
            self.dims.push(name.to_owned().into());
            return Ok(self.dims.len() - 1);
        }
        let known = self.dims.iter().map(|dim| &**dim).chain(self.attr_names());
        let fault = fault(node, format!("`{name}` is not an attr, and no input binds it"));
        Err(self.unknown(name, fault.suggest(name, known)))
    }
}

struct Typed {
    expr: Expr,
    kind: AttrKind,
    range: Range<usize>,
    depth: usize,
}

static PRATT: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    [Rule::or, Rule::and, Rule::comparison, Rule::sum, Rule::product]
        .into_iter()
        .fold(PrattParser::new(), |parser, rule| parser.op(Op::infix(rule, Assoc::Left)))
        .op(Op::prefix(Rule::prefix))
});

/// Reads an `expr` node whose value must be of this `kind`.
pub(super) fn read(node: &Node<'_>, kind: AttrKind, names: &mut Names) -> Result<Expr, Fault> {
    let typed = expression(node, names)?;
    expect(&typed, &[kind])?;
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
    let (expr, kind) = match node.as_rule() {
        Rule::expr => return expression(node, names),
        Rule::quoted => {
            literal(AttrValue::String(grammar::unquote(node)?.into()), AttrKind::String)
        }
        Rule::number if word.bytes().all(|byte| byte.is_ascii_digit()) => {
            let int = word.parse().map_err(|_| fault(node, "this does not fit in 64 bits"))?;
            literal(AttrValue::Int(int), AttrKind::Int)
        }
        Rule::number if let Some(loss) = parse_float(word).and_then(lost_in_f32) => {
            return Err(fault(node, loss));
        }
        Rule::number => {
            let float = parse_float(word).filter(|float: &f32| float.is_finite());
            let float = float.ok_or_else(|| fault(node, format!("`{word}` is not a number")))?;
            literal(AttrValue::Float(float), AttrKind::Float)
        }
        Rule::len => (Expr::Len(measured(&first_child(node), names)?), AttrKind::Int),
        _ => identifier(node, names)?,
    };
    Ok(Typed { expr, kind, range: range(node), depth: 0 })
}

fn identifier(node: &Node<'_>, names: &mut Names) -> Result<(Expr, AttrKind), Fault> {
    let word = node.as_str();
    Ok(if let Some(index) = names.attr(word) {
        if names.attrs[index].is_list {
            let help = format!("its length is `len({word})`");
            return Err(fault(node, format!("attr `{word}` is a list")).help(help));
        }
        (Expr::Attr(index), names.attrs[index].kind)
    } else if let Ok(flag) = word.parse() {
        (Expr::Literal(AttrValue::Bool(flag)), AttrKind::Bool)
    } else if let Some(dtype) = DType::from_enum_name(word) {
        (Expr::Literal(AttrValue::Type(dtype)), AttrKind::Type)
    } else if word == "inf" {
        (Expr::Literal(AttrValue::Float(f32::INFINITY)), AttrKind::Float)
    } else {
        (Expr::Dim(names.dim(node, names.declares_dims)?), AttrKind::Int)
    })
}

fn measured(node: &Node<'_>, names: &Names) -> Result<usize, Fault> {
    let word = node.as_str();
    let has_length = |attr: &AttrDef| attr.is_list || attr.kind == AttrKind::String;
    names.attr(word).filter(|&index| has_length(&names.attrs[index])).ok_or_else(|| {
        let known = names.attrs.iter().filter(|attr| has_length(attr)).map(|attr| &*attr.name);
        let message = format!("`len` takes a list or string attr, and `{word}` is not one");
        names.unknown(word, fault(node, message).suggest(word, known))
    })
}

const NUMBERS: &[AttrKind] = &[AttrKind::Int, AttrKind::Float];

fn expect(typed: &Typed, kinds: &[AttrKind]) -> Result<(), Fault> {
    if kinds.contains(&typed.kind) {
        return Ok(());
    }
    let wanted = kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(" or ");
    Err(Fault::new(typed.range.clone(), format!("expected {wanted}, found {}", typed.kind.name())))
}

fn unary(symbol: &Node<'_>, operand: Typed) -> Result<Typed, Fault> {
    let operator = if symbol.as_str() == "!" { Operator::Not } else { Operator::Neg };
    expect(&operand, if operator == Operator::Not { &[AttrKind::Bool] } else { NUMBERS })?;
    apply(operator, symbol, operand.kind, vec![operand])
}

fn binary(left: Typed, symbol: &Node<'_>, right: Typed, attrs: &[AttrDef]) -> Result<Typed, Fault> {
    use Operator::*;
    let operator = Operator::ALL
        .into_iter()
        .find(|operator| operator.symbol() == symbol.as_str())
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
    let kind = match (left.kind, right.kind) {
        _ if operator.is_comparison() => AttrKind::Bool,
        (AttrKind::Int, kind) | (kind, _) => kind,
    };
    apply(operator, symbol, kind, vec![left, right])
}

fn apply(
    operator: Operator,
    symbol: &Node<'_>,
    kind: AttrKind,
    operands: Vec<Typed>,
) -> Result<Typed, Fault> {
    let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
    if depth > MAX_NESTING {
        return Err(grammar::too_deep(range(symbol).start));
    }
    let range =
        operands[0].range.start.min(range(symbol).start)..operands[operands.len() - 1].range.end;
    let expr = Expr::Apply(operator, operands.into_iter().map(|operand| operand.expr).collect());
    Ok(Typed { expr, kind, range, depth })
}
