//! The expression language of shapes and `Require`, and its evaluator.
//!
//! The evaluator is `const`, so `cargo check` and a running program reach the same result by the
//! same code.

use crate::model::items;
use crate::{AttrValue, DType, List, Operator};

/// An expression over attrs and dims.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Expr {
    /// A number, a string, a bool or a dtype.
    Literal(AttrValue),
    /// The attr at this position.
    Attr(usize),
    /// The length of the list or string attr at this position.
    Len(usize),
    /// The dim at this position of [`OpDef::dims`](crate::OpDef::dims).
    Dim(usize),
    /// An operator or a function, and its operands.
    Apply(Operator, List<Expr>),
}

/// An operand or a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Not known yet.
    Unknown,
    /// The result of an overflow, a division by zero, an index past the end or a failed broadcast.
    Undefined,
    /// An int or a dim.
    Int(i64),
    /// A float.
    Float(f32),
    /// A double.
    Double(f64),
    /// A bool.
    Bool(bool),
    /// A string.
    String(&'a [u8]),
    /// A dtype.
    Type(DType),
    /// A list of which only the length is known.
    List(usize),
    /// A list, with its elements.
    Items(&'a AttrValue),
}

impl Value<'_> {
    /// Its length, if it is a list.
    pub const fn list_len(self) -> Option<usize> {
        match self {
            Self::List(len) => Some(len),
            Self::Items(AttrValue::Ints(list)) => Some(items(list).len()),
            Self::Items(AttrValue::Floats(list)) => Some(items(list).len()),
            Self::Items(AttrValue::Doubles(list)) => Some(items(list).len()),
            Self::Items(AttrValue::List(list)) => Some(items(list).len()),
            _ => None,
        }
    }
}

/// What is known of an op's attrs and dims, by position. Any past the end are unknown.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The attrs.
    pub attrs: &'a [Value<'a>],
    /// The dims.
    pub dims: &'a [Value<'a>],
}

const fn lookup<'a>(values: &[Value<'a>], index: usize) -> Value<'a> {
    if index < values.len() { values[index] } else { Value::Unknown }
}

impl Expr {
    /// Its value, as far as `scope` decides it.
    pub const fn eval<'a>(&'a self, scope: Scope<'a>) -> Value<'a> {
        match self {
            Self::Literal(value) => value.operand(),
            Self::Attr(index) => lookup(scope.attrs, *index),
            Self::Dim(index) => lookup(scope.dims, *index),
            Self::Len(index) => match lookup(scope.attrs, *index) {
                Value::String(bytes) => Value::Int(bytes.len() as i64),
                list if let Some(len) = list.list_len() => Value::Int(len as i64),
                _ => Value::Unknown,
            },
            Self::Apply(operator, operands) => match items(operands) {
                [operand] => unary(operand.eval(scope)),
                [left, right] => binary(*operator, left.eval(scope), right.eval(scope)),
                [condition, yes, no] => {
                    choose(condition.eval(scope), yes.eval(scope), no.eval(scope))
                }
                _ => Value::Undefined,
            },
        }
    }

    /// Whether `leaf`, which is an attr, a length or a dim, occurs in it.
    pub const fn mentions(&self, leaf: &Self) -> bool {
        match (self, leaf) {
            (Self::Attr(a), Self::Attr(b))
            | (Self::Len(a), Self::Len(b))
            | (Self::Dim(a), Self::Dim(b)) => *a == *b,
            (Self::Apply(_, operands), _) => {
                let mut rest = items(operands);
                while let [operand, others @ ..] = rest {
                    if operand.mentions(leaf) {
                        return true;
                    }
                    rest = others;
                }
                false
            }
            _ => false,
        }
    }

    /// An operator with these operands.
    pub fn apply(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::Apply(operator, operands.into_iter().collect())
    }

    /// The dim `name` in terms of the other names, if this equals `result`. That can be told where
    /// the dim occurs once, under nothing but `+`, `-` and `*`.
    pub fn solved_for(&self, name: usize, result: Self) -> Option<Self> {
        let dim = Self::Dim(name);
        let Self::Apply(operator, operands) = self else { return (*self == dim).then_some(result) };
        let [left, right] = &**operands else { return None };
        let (inner, other, is_left) = match (left.mentions(&dim), right.mentions(&dim)) {
            (true, false) => (left, right.clone(), true),
            (false, true) => (right, left.clone(), false),
            _ => return None,
        };
        let undone = match operator {
            Operator::Add => Self::apply(Operator::Sub, [result, other]),
            Operator::Sub if is_left => Self::apply(Operator::Add, [result, other]),
            Operator::Sub => Self::apply(Operator::Sub, [other, result]),
            Operator::Mul => Self::apply(Operator::Div, [result, other]),
            _ => return None,
        };
        inner.solved_for(name, undone)
    }
}

const fn unary(operand: Value<'_>) -> Value<'_> {
    match operand {
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Int(int) => int_or_undefined(int.checked_neg()),
        Value::Float(float) => Value::Float(-float),
        Value::Double(double) => Value::Double(-double),
        other => other,
    }
}

const fn binary<'a>(operator: Operator, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    use Value::{Bool, Double, Int, Undefined, Unknown};
    match (operator, left, right) {
        (Operator::Or, Bool(true), _) | (Operator::Or, _, Bool(true)) => Bool(true),
        (Operator::And, Bool(false), _) | (Operator::And, _, Bool(false)) => Bool(false),
        (Operator::Broadcast, Int(size), Unknown) | (Operator::Broadcast, Unknown, Int(size))
            if size != 1 =>
        {
            Int(size)
        }
        (_, Unknown, _) | (_, _, Unknown) => Unknown,
        (_, Undefined, _) | (_, _, Undefined) => Undefined,
        (Operator::Or | Operator::And, ..) => left,
        (Operator::Eq, ..) => Bool(equal(left, right)),
        (Operator::Ne, ..) => Bool(!equal(left, right)),
        (Operator::Lt, ..) => Bool(less(left, right)),
        (Operator::Gt, ..) => Bool(less(right, left)),
        (Operator::Le, ..) => Bool(less(left, right) || equal(left, right)),
        (Operator::Ge, ..) => Bool(less(right, left) || equal(left, right)),
        (Operator::Index, list, Int(index)) => element(list, index),
        (_, Int(a), Int(b)) => int_or_undefined(int_arithmetic(operator, a, b)),
        (_, Double(_), _) | (_, _, Double(_)) => {
            Double(float_arithmetic(operator, number(left), number(right)))
        }
        _ => Value::Float(float_arithmetic(operator, number(left), number(right)) as f32),
    }
}

const fn choose<'a>(condition: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Value<'a> {
    match (condition, yes, no) {
        (Value::Bool(true), ..) => yes,
        (Value::Bool(false), ..) => no,
        (Value::Unknown, Value::Int(a), Value::Int(b)) if a == b => yes,
        _ => condition,
    }
}

/// Where `index` points in a list. A negative one counts from the end, as in Python.
pub(crate) const fn position(index: i64, len: usize) -> Option<usize> {
    let position = if index < 0 { index + len as i64 } else { index };
    if (position as u64) < len as u64 { Some(position as usize) } else { None }
}

const fn element(list: Value<'_>, index: i64) -> Value<'_> {
    let Some(len) = list.list_len() else { return Value::Unknown };
    let Some(position) = position(index, len) else { return Value::Undefined };
    match list {
        Value::Items(AttrValue::Ints(list)) => Value::Int(items(list)[position]),
        Value::Items(AttrValue::Floats(list)) => Value::Float(items(list)[position]),
        Value::Items(AttrValue::Doubles(list)) => Value::Double(items(list)[position]),
        _ => Value::Unknown,
    }
}

const fn int_or_undefined(int: Option<i64>) -> Value<'static> {
    if let Some(int) = int { Value::Int(int) } else { Value::Undefined }
}

const fn int_arithmetic(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mul => a.checked_mul(b),
        Operator::Min => Some(if a < b { a } else { b }),
        Operator::Max => Some(if a < b { b } else { a }),
        Operator::CeilDiv if b > 0 => Some(a / b + (a % b > 0) as i64),
        Operator::Broadcast if a == 1 => Some(b),
        Operator::Broadcast if b == 1 || a == b => Some(a),
        Operator::CeilDiv | Operator::Broadcast => None,
        _ => {
            let Some(remainder) = a.checked_rem(b) else { return None };
            let rounded_up = remainder != 0 && (remainder < 0) != (b < 0);
            Some(match operator {
                Operator::Div => a / b - rounded_up as i64,
                _ => remainder + b * rounded_up as i64,
            })
        }
    }
}

const fn float_arithmetic(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => a * b,
        // `f64::min` would drop a NaN, which must fail the comparison around it.
        Operator::Min | Operator::Max if a.is_nan() || b.is_nan() => f64::NAN,
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        _ => a / b,
    }
}

const fn number(value: Value<'_>) -> f64 {
    match value {
        Value::Int(int) => int as f64,
        Value::Float(float) => float as f64,
        Value::Double(double) => double,
        _ => f64::NAN,
    }
}

const fn less(left: Value<'_>, right: Value<'_>) -> bool {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => a < b,
        _ => number(left) < number(right),
    }
}

pub(crate) const fn equal(left: Value<'_>, right: Value<'_>) -> bool {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Type(a), Value::Type(b)) => a as u8 == b as u8,
        (Value::String(a), Value::String(b)) => same_bytes(a, b),
        _ => number(left) == number(right),
    }
}

pub(crate) const fn same_bytes(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
