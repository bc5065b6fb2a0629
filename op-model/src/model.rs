//! What a spec says, in the spec's own terms.
//!
//! Fields are `Cow`s so that one type serves both the `const` checks of `op!` and a spec that is
//! loaded at run time. Cross-references are indices, which `const` code can follow.

use std::borrow::Cow;

use crate::{ArgDef, ArgType, AttrValue, DType, Expr, Gradient, Role};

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
    /// Its outputs, in order, and then those that are `Saved`.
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

    /// The outputs that callers see, which are all but the `Saved` ones.
    #[inline]
    pub fn results(&self) -> &[ArgDef] {
        &self.outputs[..self.outputs.iter().take_while(|output| !output.is_saved).count()]
    }

    /// The dtypes that an arg may have, each once. None at all means any.
    pub fn dtypes(&self, arg: &ArgDef) -> Vec<DType> {
        match arg.ty {
            ArgType::Fixed(dtype) => vec![dtype],
            ArgType::Attr(attr) | ArgType::AttrList(attr) => self.attrs[attr].allowed_dtypes(),
            ArgType::Acc(attr) => {
                distinct(self.attrs[attr].allowed_dtypes().into_iter().map(DType::acc))
            }
        }
    }

    /// Whether an arg may have a dtype that passes `test`.
    pub fn may_be(&self, arg: &ArgDef, test: fn(DType) -> bool) -> bool {
        let dtypes = self.dtypes(arg);
        dtypes.is_empty() || dtypes.into_iter().any(test)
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
    Double,
}

impl AttrKind {
    /// Every kind.
    pub const ALL: [Self; 9] = {
        use AttrKind::*;
        [String, Int, Float, Bool, Type, Shape, Tensor, Func, Double]
    };

    /// The name in a spec.
    pub const fn name(self) -> &'static str {
        ["string", "int", "float", "bool", "type", "shape", "tensor", "func", "double"]
            [self as usize]
    }

    /// Whether it is `int`, `float` or `double`, whose lists are packed.
    pub const fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Double)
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
