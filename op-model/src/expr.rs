//! The expression language of shapes and `Require`, and its evaluator.
//!
//! The evaluator is `const`, so `cargo check` and a running program reach the same result by the
//! same code.

use crate::model::items;
use crate::{AttrValue, DType, List};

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
    /// An operator and its one or two operands.
    Apply(Operator, List<Expr>),
}

/// An operator. `/` and `%` on ints round down, as Python's `//` and `%` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "the names are those of `std::ops` and `std::cmp`")]
pub enum Operator {
    Or,
    And,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Not,
    Neg,
}

impl Operator {
    /// Every operator. The last two take one operand.
    pub const ALL: [Self; 15] = {
        use Operator::*;
        [Or, And, Eq, Ne, Lt, Le, Gt, Ge, Add, Sub, Mul, Div, Rem, Not, Neg]
    };

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "!", "-"]
            [self as usize]
    }

    /// How tightly it binds: higher is tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge => 3,
            Self::Add | Self::Sub => 4,
            Self::Mul | Self::Div | Self::Rem => 5,
            Self::Not | Self::Neg => 6,
        }
    }

    /// Whether it compares its operands.
    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

/// An operand or a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Not known yet.
    Unknown,
    /// The result of an overflow or of a division by zero.
    Undefined,
    /// An int or a dim.
    Int(i64),
    /// A float.
    Float(f32),
    /// A bool.
    Bool(bool),
    /// A string.
    String(&'a [u8]),
    /// A dtype.
    Type(DType),
    /// A list of this length.
    List(usize),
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
                Value::List(len) => Value::Int(len as i64),
                Value::String(bytes) => Value::Int(bytes.len() as i64),
                _ => Value::Unknown,
            },
            Self::Apply(operator, operands) => match items(operands) {
                [operand] => unary(operand.eval(scope)),
                [left, right] => binary(*operator, left.eval(scope), right.eval(scope)),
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
            (Self::Apply(_, operands), _) => match items(operands) {
                [operand] => operand.mentions(leaf),
                [left, right] => left.mentions(leaf) || right.mentions(leaf),
                _ => false,
            },
            _ => false,
        }
    }
}

const fn unary(operand: Value<'_>) -> Value<'_> {
    match operand {
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Int(int) => int_or_undefined(int.checked_neg()),
        Value::Float(float) => Value::Float(-float),
        other => other,
    }
}

const fn binary<'a>(operator: Operator, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    use Value::{Bool, Int, Undefined, Unknown};
    match (operator, left, right) {
        (Operator::Or, Bool(true), _) | (Operator::Or, _, Bool(true)) => Bool(true),
        (Operator::And, Bool(false), _) | (Operator::And, _, Bool(false)) => Bool(false),
        (_, Unknown, _) | (_, _, Unknown) => Unknown,
        (_, Undefined, _) | (_, _, Undefined) => Undefined,
        (Operator::Or | Operator::And, ..) => left,
        (Operator::Eq, ..) => Bool(equal(left, right)),
        (Operator::Ne, ..) => Bool(!equal(left, right)),
        (Operator::Lt, ..) => Bool(less(left, right)),
        (Operator::Gt, ..) => Bool(less(right, left)),
        (Operator::Le, ..) => Bool(less(left, right) || equal(left, right)),
        (Operator::Ge, ..) => Bool(less(right, left) || equal(left, right)),
        (_, Int(a), Int(b)) => int_or_undefined(int_arithmetic(operator, a, b)),
        _ => Value::Float(float_arithmetic(operator, number(left), number(right)) as f32),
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
        _ => a / b,
    }
}

const fn number(value: Value<'_>) -> f64 {
    match value {
        Value::Int(int) => int as f64,
        Value::Float(float) => float as f64,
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
