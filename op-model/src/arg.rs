//! An op's inputs and outputs.

use std::fmt;

use crate::{DType, Expr, List, Operator, Str};

/// Which side of an op an arg is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The op reads it.
    Input,
    /// The op makes it.
    Output,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Output => "output",
        })
    }
}

/// An input or an output: one tensor, or a list of them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ArgDef {
    /// Its name.
    pub name: Str,
    /// Its docs.
    pub description: Str,
    /// Where its dtype comes from.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: ArgType,
    /// The attr `N` of `N * T`.
    pub count: Option<usize>,
    /// Whether it is mutable.
    pub is_ref: bool,
    /// If it is `optional`, the position of the input that it comes with. That of an input is its own.
    pub optional_with: Option<usize>,
    /// Whether it is an output that only the gradient op gets.
    pub is_saved: bool,
    /// The shape of each of its tensors, where the spec gives one.
    pub shape: Option<List<DimRule>>,
    /// What its elements may be.
    pub domain: Option<Domain>,
}

impl ArgDef {
    /// Whether it holds any number of tensors.
    pub fn is_list(&self) -> bool {
        self.count.is_some() || matches!(self.ty, ArgType::AttrList(_))
    }

    /// Whether a call may be without it.
    pub fn is_optional(&self) -> bool {
        self.optional_with.is_some()
    }

    /// Whether its tensors show the value of this attr, as their type or their number.
    pub fn uses(&self, attr: usize) -> bool {
        self.count == Some(attr)
            || [ArgType::Attr(attr), ArgType::AttrList(attr)].contains(&self.ty)
    }

    /// The items of its shape, of which there are none if the spec gives it no shape.
    pub fn rule(&self) -> &[DimRule] {
        self.shape.as_deref().unwrap_or_default()
    }

    /// Its rank, where its shape fixes one.
    pub fn rank(&self) -> Option<usize> {
        let dims = self.shape.as_ref()?;
        dims.iter().all(DimRule::is_one_dim).then_some(dims.len())
    }
}

/// Where an arg's dtype comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum ArgType {
    /// The spec names it.
    Fixed(DType),
    /// The `type` attr at this position.
    Attr(usize),
    /// The `list(type)` attr at this position, with one tensor for each element.
    AttrList(usize),
    /// `acc(T)`: the [`DType::acc`] of the `type` attr at this position.
    Acc(usize),
}

impl ArgType {
    /// The attr that the dtype depends on, if it does on one.
    pub const fn attr(self) -> Option<usize> {
        match self {
            Self::Fixed(_) => None,
            Self::Attr(index) | Self::AttrList(index) | Self::Acc(index) => Some(index),
        }
    }
}

/// One item between the brackets of a shape. Names are positions in [`OpDef::dims`](crate::OpDef::dims).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum DimRule {
    /// A number, an attr, a name or arithmetic on those.
    Size(Expr),
    /// `?`: any size.
    Any,
    /// `?name`: a size that the kernel chooses.
    Chosen(usize),
    /// `?name <= bound` or `? <= bound`: the same, up to a bound.
    Bounded(Option<usize>, Expr),
    /// `..name`: any number of dims.
    Group(usize),
    /// `..broadcast(a, b)`: the dims that NumPy's rules make of these groups.
    Broadcast(List<usize>),
    /// `..sizes`: the elements of the `list(int)` attr at this position.
    Listed(usize),
}

impl DimRule {
    /// Whether it always stands for exactly one dim.
    pub fn is_one_dim(&self) -> bool {
        !matches!(self, Self::Group(_) | Self::Broadcast(_) | Self::Listed(_))
    }

    /// Whether it stands for a number of dims that only the tensors show.
    pub fn is_group(&self) -> bool {
        matches!(self, Self::Group(_) | Self::Broadcast(_))
    }

    /// Whether the rule leaves this size open.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Any | Self::Chosen(_) | Self::Bounded(..))
    }

    /// The name that a tensor's dims here give their sizes to.
    pub fn name(&self) -> Option<usize> {
        match *self {
            Self::Size(Expr::Dim(name)) | Self::Group(name) | Self::Chosen(name) => Some(name),
            Self::Bounded(name, _) => name,
            _ => None,
        }
    }

    /// Its size or its bound.
    pub fn expr(&self) -> Option<&Expr> {
        if let Self::Size(expr) | Self::Bounded(_, expr) = self { Some(expr) } else { None }
    }
}

/// What the elements of an arg may be: `in start..end sorted`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Domain {
    /// The least value.
    pub start: Option<Expr>,
    /// Where the values end.
    pub end: Option<Expr>,
    /// Whether the end is itself allowed, as in `..=n`.
    pub includes_end: bool,
    /// Whether the values never fall along the last axis.
    pub is_sorted: bool,
}

impl Domain {
    /// The ends that it has.
    pub fn ends(&self) -> impl Iterator<Item = &Expr> {
        self.start.iter().chain(&self.end)
    }

    /// The condition that a value lies between its ends, if it has both.
    pub fn holds_any(&self) -> Option<Expr> {
        let operator = if self.includes_end { Operator::Le } else { Operator::Lt };
        Some(Expr::apply(operator, [self.start.clone()?, self.end.clone()?]))
    }
}
