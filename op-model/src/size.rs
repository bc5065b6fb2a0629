//! The size of an axis: known, unknown or symbolic.

use smallvec::SmallVec;

use crate::{Dim, Operator};

/// The size of an axis, as a host knows it: a number, nothing at all, or a symbol of its own.
///
/// Only numbers are checked. A symbol passes through the rule to the outputs.
pub trait Size: Clone {
    /// The size of which nothing is known.
    fn unknown() -> Self;

    /// A number. Within an expression, it may be negative.
    fn number(number: i64) -> Self;

    /// Whether it is neither a number nor a symbol.
    fn is_unknown(&self) -> bool;

    /// Its value, if it is a number.
    fn value(&self) -> Option<i64>;

    /// The same as a size.
    fn known(&self) -> Dim {
        self.value()?.try_into().ok()
    }

    /// The result of `+`, `-`, `*`, `/`, `%`, `min`, `max` or `broadcast`, where one operand or both
    /// are symbols.
    fn apply(operator: Operator, a: &Self, b: &Self) -> Result<Self, String>;
}

impl Size for Dim {
    fn unknown() -> Self {
        None
    }

    fn number(number: i64) -> Self {
        number.try_into().ok()
    }

    fn is_unknown(&self) -> bool {
        self.is_none()
    }

    fn value(&self) -> Option<i64> {
        (*self)?.try_into().ok()
    }

    fn known(&self) -> Dim {
        *self
    }

    fn apply(_: Operator, _: &Self, _: &Self) -> Result<Self, String> {
        Ok(None)
    }
}

/// The sizes of a tensor's axes.
pub type Dims<S> = SmallVec<S, 3>;
