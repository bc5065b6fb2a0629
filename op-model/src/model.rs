//! What a spec says, in the spec's own terms.
//!
//! Fields are `Cow`s so that one type serves both the `const` checks of `op!` and a spec that is
//! loaded at run time. Cross-references are indices, which `const` code can follow.

use std::borrow::Cow;
use std::fmt;

use crate::{AttrValue, DType, Expr, Gradient};

/// Text that is either compiled in or loaded.
pub type Str = Cow<'static, str>;
/// A list that is either compiled in or loaded.
pub type List<T> = Cow<'static, [T]>;

/// The attrs by which TensorFlow seeds a random op.
pub const SEED_ATTRS: [&str; 2] = ["seed", "seed2"];

/// One op.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct OpDef {
    /// The op's name, such as `MatMul` or `Addons>Gelu`.
    pub name: Str,
    /// The first line of its docs.
    pub summary: Str,
    /// The rest of its docs.
    pub description: Str,
    /// Its inputs, in order.
    pub inputs: List<ArgDef>,
    /// Its outputs, in order.
    pub outputs: List<ArgDef>,
    /// Its attrs, in order.
    pub attrs: List<AttrDef>,
    /// The names in its shapes, in order of first use. `?hits` and `..batch` keep their marks.
    pub dims: List<Str>,
    /// Its `Require` clauses.
    pub requirements: List<Requirement>,
    /// The op that computes its gradient.
    pub gradient: Option<Gradient>,
    /// Its flags, sorted.
    pub flags: List<Flag>,
    /// Its `Deprecated` clause.
    pub deprecation: Option<Deprecation>,
}

impl OpDef {
    /// The position of the attr called `name`.
    pub fn attr_index(&self, name: &str) -> Option<usize> {
        self.attrs.iter().position(|attr| attr.name == name)
    }

    /// The inputs or the outputs.
    pub fn args(&self, role: Role) -> &[ArgDef] {
        match role {
            Role::Input => &self.inputs,
            Role::Output => &self.outputs,
        }
    }

    /// The inputs, then the outputs.
    pub fn all_args(&self) -> impl Iterator<Item = &ArgDef> {
        self.inputs.iter().chain(self.outputs.iter())
    }

    /// Whether the inputs determine this attr, so that callers do not pass it.
    pub fn is_inferred(&self, attr: usize) -> bool {
        self.inputs.iter().any(|input| input.uses(attr))
    }

    /// The attrs that callers pass, with their positions: the required ones first.
    pub fn parameters(&self) -> Vec<(usize, &AttrDef)> {
        let passed = self.attrs.iter().enumerate().filter(|&(index, _)| !self.is_inferred(index));
        let (mut required, optional): (Vec<_>, _) =
            passed.partition(|(_, it)| it.default.is_none());
        required.extend(optional);
        required
    }

    /// Whether its kernel may keep a state from call to call.
    pub fn is_stateful(&self) -> bool {
        self.flags.contains(&Flag::Stateful)
    }

    /// Whether each call gets a random key.
    pub fn is_random(&self) -> bool {
        self.flags.contains(&Flag::Random)
    }

    /// Whether its kernel asks for the memory of each output, and writes it once.
    pub fn writes_outputs(&self) -> bool {
        self.flags.contains(&Flag::WritesOutputs)
    }

    /// The positions of `seed` and `seed2`, if it is random and has them.
    pub fn seed_attrs(&self) -> Option<[usize; 2]> {
        let [seed, seed2] = SEED_ATTRS;
        self.is_random().then(|| Some([self.attr_index(seed)?, self.attr_index(seed2)?]))?
    }
}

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
    /// The shape of each of its tensors, where the spec gives one.
    pub shape: Option<List<DimRule>>,
}

impl ArgDef {
    /// Whether it holds any number of tensors.
    pub fn is_list(&self) -> bool {
        self.count.is_some() || matches!(self.ty, ArgType::AttrList(_))
    }

    /// Whether this attr gives its type or its length.
    pub fn uses(&self, attr: usize) -> bool {
        self.count == Some(attr) || self.ty.attr() == Some(attr)
    }

    /// Its rank, where its shape fixes one.
    pub fn rank(&self) -> Option<usize> {
        let dims = self.shape.as_ref()?;
        dims.iter().all(|dim| !matches!(dim, DimRule::Group(_))).then_some(dims.len())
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
}

impl ArgType {
    /// The attr that gives the dtype, if one does.
    pub const fn attr(self) -> Option<usize> {
        match self {
            Self::Fixed(_) => None,
            Self::Attr(index) | Self::AttrList(index) => Some(index),
        }
    }
}

/// One item between the brackets of a shape.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum DimRule {
    /// A number, an attr, a name or arithmetic on those.
    Size(Expr),
    /// `?`: any size.
    Any,
    /// `?name`: a size that the kernel chooses, by position in [`OpDef::dims`].
    Chosen(usize),
    /// `..name`: any number of dims, by position in [`OpDef::dims`].
    Group(usize),
}

impl DimRule {
    /// Pairs each item of a rule with the dims that it stands for.
    pub fn align<'a, T>(
        rule: &'a [Self],
        mut dims: &'a [T],
    ) -> impl Iterator<Item = (&'a Self, &'a [T])> {
        // A rule has at most one group.
        let group_len = (dims.len() + 1).saturating_sub(rule.len());
        rule.iter().map_while(move |item| {
            let len = if let Self::Group(_) = item { group_len } else { 1 };
            Some((item, dims.split_off(..len)?))
        })
    }
}

/// A named constant that configures an op.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct AttrDef {
    /// Its name.
    pub name: Str,
    /// Its docs.
    pub description: Str,
    /// Its type, or that of its elements.
    pub kind: AttrKind,
    /// Whether it is a list.
    pub is_list: bool,
    /// The least value of an int, or the least length of a list.
    pub minimum: Option<i64>,
    /// The strings or dtypes that it is limited to, as written. Empty means any.
    pub allowed: List<AttrValue>,
    /// Its default.
    pub default: Option<AttrValue>,
}

impl AttrDef {
    /// The dtypes that it is limited to, each once.
    pub fn allowed_dtypes(&self) -> Vec<DType> {
        distinct(self.allowed.iter().filter_map(AttrValue::as_dtype))
    }

    /// The strings that it is limited to, each once.
    pub fn allowed_strings(&self) -> Vec<&[u8]> {
        distinct(self.allowed.iter().filter_map(AttrValue::as_bytes))
    }

    /// Its type without constraints, such as `list(int)`.
    pub fn type_name(&self) -> String {
        if self.is_list { format!("list({})", self.kind.name()) } else { self.kind.name().into() }
    }
}

fn distinct<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.filter(|&item| seen.insert(item)).collect()
}

/// The type of an attr, or of the elements of a list attr.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "each variant is the spec's word for it")]
pub enum AttrKind {
    String,
    Int,
    Float,
    Bool,
    Type,
    Shape,
    Tensor,
    Func,
}

impl AttrKind {
    /// Every kind.
    pub const ALL: [Self; 8] = {
        use AttrKind::*;
        [String, Int, Float, Bool, Type, Shape, Tensor, Func]
    };

    /// The name in a spec.
    pub const fn name(self) -> &'static str {
        ["string", "int", "float", "bool", "type", "shape", "tensor", "func"][self as usize]
    }
}

/// A `Require` clause.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Requirement {
    /// The condition in print, which `const` code cannot work out for itself.
    pub text: Str,
    /// What must hold.
    pub condition: Expr,
}

/// A clause without arguments that marks an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "each variant is named after its clause")]
pub enum Flag {
    Aggregate,
    Stateful,
    Commutative,
    AllowsUninitializedInput,
    DistributedCommunication,
    Random,
    WritesOutputs,
}

impl Flag {
    /// Every flag, with its clause.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Aggregate, "SetIsAggregate"),
        (Self::Stateful, "SetIsStateful"),
        (Self::Commutative, "SetIsCommutative"),
        (Self::AllowsUninitializedInput, "SetAllowsUninitializedInput"),
        (Self::DistributedCommunication, "SetIsDistributedCommunication"),
        (Self::Random, "SetIsRandom"),
        (Self::WritesOutputs, "SetWritesOutputs"),
    ];

    /// The clause that sets it.
    pub fn clause(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// A `Deprecated` clause.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Deprecation {
    /// The first `GraphDef` version that refuses the op.
    pub version: i32,
    /// What to use in its place.
    pub explanation: Str,
}

/// Dereferences a list in `const` code, where `Deref` is out of reach.
#[expect(clippy::ptr_arg, reason = "the `Cow` is what this takes apart")]
pub(crate) const fn items<'a, T: Clone>(list: &'a Cow<'static, [T]>) -> &'a [T] {
    match list {
        Cow::Borrowed(items) => items,
        Cow::Owned(items) => items.as_slice(),
    }
}

/// Dereferences text in `const` code.
pub(crate) const fn text(text: &Str) -> &str {
    match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => text.as_str(),
    }
}
