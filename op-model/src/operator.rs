//! The operators and functions of expressions, and how they are written.

/// An operator or a function. `/` and `%` on ints round down, as Python's `//` and `%` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "the names are those of `std`, or the spec's own")]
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
    Index,
    CeilDiv,
    Min,
    Max,
    Broadcast,
    If,
}

impl Operator {
    /// Every operator, with how it is written.
    pub const ALL: [(Self, &str); 21] = [
        (Self::Or, "||"),
        (Self::And, "&&"),
        (Self::Eq, "=="),
        (Self::Ne, "!="),
        (Self::Lt, "<"),
        (Self::Le, "<="),
        (Self::Gt, ">"),
        (Self::Ge, ">="),
        (Self::Add, "+"),
        (Self::Sub, "-"),
        (Self::Mul, "*"),
        (Self::Div, "/"),
        (Self::Rem, "%"),
        (Self::Not, "!"),
        (Self::Neg, "-"),
        (Self::Index, "[]"),
        (Self::CeilDiv, "ceil_div"),
        (Self::Min, "min"),
        (Self::Max, "max"),
        (Self::Broadcast, "broadcast"),
        (Self::If, "if"),
    ];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it is written as a call.
    pub fn is_function(self) -> bool {
        self.symbol().starts_with(char::is_alphabetic)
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
            Self::Index | Self::CeilDiv | Self::Min | Self::Max | Self::Broadcast | Self::If => 7,
        }
    }

    /// Whether it compares its operands.
    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}
