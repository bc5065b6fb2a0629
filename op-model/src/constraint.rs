//! Bounds, sets and `Require`s: the one place that checks them and words their failures.
//!
//! The same functions judge a spec's defaults, the literals of `op!` under `cargo check`, the
//! values given to a builder, and the dims of a call.

use std::mem::ManuallyDrop;

use crate::expr::{equal, same_bytes};
use crate::limits::MAX_ITEMS;
use crate::model::{items, text};
use crate::{
    AttrDef, AttrKind, AttrValue, ConstString, Expr, OpDef, Requirement, Scope, Str, Value, print,
};

/// Checks a value against an attr's minimum and set. Of a list, pass the length and each member.
pub const fn check_bounds(attr: &AttrDef, value: Value<'_>) -> Option<ConstString> {
    let allowed = items(&attr.allowed);
    let len = value.list_len();
    let value = if let Some(len) = len { Value::Int(len as i64) } else { value };
    let (demand, outcome) = match (value, attr.minimum) {
        (Value::Int(int), Some(minimum)) if int < minimum && len.is_some() => {
            ("` must have a length of at least ", ", but has ")
        }
        (Value::Int(int), Some(minimum)) if int < minimum && !attr.is_list => {
            ("` must be at least ", ", but is ")
        }
        (Value::String(_) | Value::Type(_), _) if !permits(allowed, value) => {
            if attr.is_list {
                ("` may hold only ", ", but holds ")
            } else {
                ("` must be one of ", ", but is ")
            }
        }
        _ => return None,
    };
    let mut message = ConstString::new();
    message.push("attr `").push(text(&attr.name)).push(demand);
    if let (Value::Int(_), Some(minimum)) = (value, attr.minimum) {
        message.push_value(Value::Int(minimum), "");
    } else {
        let mut index = 0;
        while index < allowed.len() {
            message.push(if index == 0 { "{" } else { ", " });
            message.push_value(allowed[index].operand(), "");
            index += 1;
        }
        message.push("}");
    }
    message.push(outcome).push_value(value, "");
    Some(message)
}

const fn permits(allowed: &[AttrValue], value: Value<'_>) -> bool {
    let mut rest = allowed;
    while let [member, tail @ ..] = rest {
        if equal(member.operand(), value) {
            return true;
        }
        rest = tail;
    }
    allowed.is_empty()
}

/// Checks a whole value, and the members of a list, against an attr's minimum and set.
pub fn check_value(attr: &AttrDef, value: &AttrValue) -> Option<ConstString> {
    let members: &[AttrValue] = if let AttrValue::List(members) = value { members } else { &[] };
    std::iter::once(value).chain(members).find_map(|value| check_bounds(attr, value.operand()))
}

/// Checks every `Require` that `scope` decides.
pub fn check_requirements(op: &OpDef, scope: Scope<'_>) -> Result<(), String> {
    op.requirements.iter().try_for_each(|requirement| check_requirement(op, requirement, scope))
}

/// Checks one `Require`, if `scope` decides it.
pub fn check_requirement(
    op: &OpDef,
    requirement: &Requirement,
    scope: Scope<'_>,
) -> Result<(), String> {
    if !is_broken(requirement, scope) {
        return Ok(());
    }
    let spelling = |value: &Value<'_>| match value {
        Value::Float(x) => format!("{x:?}"),
        Value::Double(x) => format!("{x:?}"),
        Value::Items(list) => print::brief(list),
        _ => String::new(),
    };
    let texts: Vec<String> = scope.attrs.iter().map(spelling).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    Err(explain(&op.attrs, &op.dims, requirement, scope, &texts).to_string())
}

const fn is_broken(requirement: &Requirement, scope: Scope<'_>) -> bool {
    matches!(requirement.condition.eval(scope), Value::Bool(false) | Value::Undefined)
}

/// Words a broken `Require`, with the value of each name in it.
const fn explain(
    attrs: &[AttrDef],
    dims: &[Str],
    broken: &Requirement,
    scope: Scope<'_>,
    texts: &[&str],
) -> ConstString {
    let mut message = ConstString::new();
    message.push("`").push(text(&broken.text)).push("` must hold");
    let mut separator = ", but ";
    let mut index = 0;
    while index < attrs.len() + dims.len() {
        let (name, value, spelling) = match index.checked_sub(attrs.len()) {
            None if mentions_attr(&broken.condition, index) => {
                (&attrs[index].name, scope.attrs[index], texts[index])
            }
            Some(dim) if dim < scope.dims.len() && mentions(&broken.condition, Expr::Dim(dim)) => {
                (&dims[dim], scope.dims[dim], "")
            }
            _ => (&broken.text, Value::Unknown, ""),
        };
        if !matches!(value, Value::Unknown) {
            let is_indexed = mentions(&broken.condition, Expr::Attr(index));
            let (open, close, value) = match (value.list_len(), value) {
                (Some(_), Value::Items(_)) if is_indexed => ("", "", value),
                (Some(len), _) => ("len(", ")", Value::Int(len as i64)),
                (None, _) => ("", "", value),
            };
            message.push(separator).push(open).push(text(name)).push(close).push(" is ");
            message.push_value(value, spelling);
            separator = " and ";
        }
        index += 1;
    }
    message
}

const fn mentions_attr(expr: &Expr, attr: usize) -> bool {
    mentions(expr, Expr::Attr(attr)) || mentions(expr, Expr::Len(attr))
}

const fn mentions(expr: &Expr, leaf: Expr) -> bool {
    // A leaf owns nothing, but `const` code may not run the destructor that would find that out.
    let found = expr.mentions(&leaf);
    let _ = ManuallyDrop::new(leaf);
    found
}

/// The part of a spec that `op!` checks. It alone is compiled as a constant, since the compiler takes
/// long over those.
#[derive(Clone, Copy, Debug)]
pub struct Constraints {
    /// The op's name.
    pub op: &'static str,
    /// Attrs, by the positions that `requirements` use. Those that inputs determine have no default.
    /// Every `double` attr is among them.
    pub attrs: &'static [AttrDef],
    /// The `Require`s.
    pub requirements: &'static [Requirement],
}

/// One `name: value` of an `op!` call.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    /// The attr's name.
    pub name: &'a str,
    /// The value, or `Unknown` if only the running program has it. The macro cannot tell which type a
    /// literal will have, so it makes doubles of all that have a fraction.
    pub value: Value<'a>,
    /// What a `float` attr would lose of it, if anything.
    pub loss: &'a str,
    /// The strings of a list.
    pub members: &'a [Value<'a>],
    /// The value as the source spells it.
    pub text: &'a str,
}

/// Fails compilation if the values of an `op!` call break a constraint that `culprit` is to
/// blame for.
///
/// A value is blamed for its own bounds, and for each `Require` in which it is the last value
/// given. `None` stands for the defaults. So each mistake is reported once, at its own token.
#[track_caller]
pub const fn assert_given(op: &Constraints, given: &[Given<'_>], culprit: Option<usize>) {
    if let Some(fault) = find_fault(op, given, culprit) {
        let mut message = ConstString::new();
        if !op.op.is_empty() {
            message.push("op ").push(op.op).push(": ");
        }
        panic!("{}", message.push(fault.as_str()).as_str());
    }
}

const fn find_fault(
    op: &Constraints,
    given: &[Given<'_>],
    culprit: Option<usize>,
) -> Option<ConstString> {
    let attrs = op.attrs;
    let mut values = [Value::Unknown; MAX_ITEMS];
    let mut texts = [""; MAX_ITEMS];
    let mut positions = [None; MAX_ITEMS];
    let mut is_blamed_a_double = false;
    let mut index = 0;
    while index < attrs.len() {
        let attr = &attrs[index];
        positions[index] = position_of(given, text(&attr.name));
        match (positions[index], &attr.default) {
            (Some(position), _) => match check_given(attr, &given[position]) {
                None => {
                    let (given, is_double) =
                        (&given[position], matches!(attr.kind, AttrKind::Double));
                    is_blamed_a_double |= is_double && same_position(culprit, Some(position));
                    values[index] = match (is_double, given.value) {
                        (true, value) => value,
                        (false, _) if !given.loss.is_empty() => Value::Unknown,
                        (false, Value::Double(double)) => Value::Float(double as f32),
                        // `const` code has nowhere to put the floats, so `build` will judge those.
                        (false, Value::Items(AttrValue::Doubles(list))) => {
                            Value::List(items(list).len())
                        }
                        (false, value) => value,
                    };
                    texts[index] = given.text;
                }
                fault if same_position(culprit, Some(position)) => return fault,
                Some(_) => {}
            },
            (None, Some(default)) => values[index] = default.operand(),
            (None, None) => {}
        }
        index += 1;
    }
    if let Some(position) = culprit
        && !is_blamed_a_double
        && !given[position].loss.is_empty()
    {
        let mut message = ConstString::new();
        message.push("attr `").push(given[position].name).push("`: ").push(given[position].loss);
        return Some(message);
    }

    let scope = Scope { attrs: &values, dims: &[] };
    let mut requirements = op.requirements;
    while let [requirement, rest @ ..] = requirements {
        let blamed = last_given(&requirement.condition, positions.split_at(attrs.len()).0, scope);
        if same_position(blamed, culprit) && is_broken(requirement, scope) {
            return Some(explain(attrs, &[], requirement, scope, &texts));
        }
        requirements = rest;
    }
    None
}

const fn check_given(attr: &AttrDef, given: &Given<'_>) -> Option<ConstString> {
    let mut fault = check_bounds(attr, given.value);
    let mut members = given.members;
    while let (None, [member, rest @ ..]) = (&fault, members) {
        fault = check_bounds(attr, *member);
        members = rest;
    }
    fault
}

const fn position_of(given: &[Given<'_>], name: &str) -> Option<usize> {
    let mut position = 0;
    while position < given.len() {
        if same_bytes(given[position].name.as_bytes(), name.as_bytes()) {
            return Some(position);
        }
        position += 1;
    }
    None
}

/// The position in the call of the last known value that `condition` uses.
const fn last_given(
    condition: &Expr,
    positions: &[Option<usize>],
    scope: Scope<'_>,
) -> Option<usize> {
    let mut last = None;
    let mut attr = 0;
    while attr < positions.len() {
        if let Some(position) = positions[attr]
            && mentions_attr(condition, attr)
            && !matches!(scope.attrs[attr], Value::Unknown)
            && !matches!(last, Some(last) if last > position)
        {
            last = Some(position);
        }
        attr += 1;
    }
    last
}

const fn same_position(a: Option<usize>, b: Option<usize>) -> bool {
    matches!((a, b), (None, None)) || matches!((a, b), (Some(a), Some(b)) if a == b)
}
