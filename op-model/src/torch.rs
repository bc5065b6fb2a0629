//! An op in PyTorch's terms: whether it can be said at all, its forms and their schemas.

use crate::names::{self, Namespace};
use crate::{
    ArgDef, AttrDef, AttrKind, AttrValue, DType, DimRule, Expr, GradientAttr, OpDef, convention,
    print,
};

/// Why PyTorch cannot express an op, if it cannot.
pub fn obstacle(op: &OpDef) -> Option<&'static str> {
    let is_odd = |attr: &AttrDef| match attr.kind {
        AttrKind::Tensor | AttrKind::Func => true,
        AttrKind::Shape => attr.is_list,
        AttrKind::Type => {
            let defaults = attr.default.iter().flat_map(AttrValue::elements);
            !defaults.filter_map(|it| it.as_dtype()).all(DType::is_element)
        }
        _ => false,
    };
    if op.outputs.iter().any(|output| output.is_ref) {
        Some("it has a `Ref` output")
    } else if op.all_args().any(|arg| op.dtypes(arg) == [DType::String]) {
        Some("it takes or makes strings")
    } else if !convention::admits_kernel(op)
        || op.all_args().any(|arg| !op.may_be(arg, DType::is_element))
    {
        Some("PyTorch lacks one of its dtypes")
    } else if op.parameters().into_iter().any(|(_, attr)| is_odd(attr)) {
        Some("a schema cannot hold one of its attrs")
    } else {
        None
    }
}

/// The name under `torch.ops.<package>` of each of the ops that PyTorch can express.
pub fn op_names(ops: &[&OpDef]) -> Vec<String> {
    let mut namespace = Namespace::python(&[]);
    ops.iter().map(|op| namespace.claim(names::snake_case(&op.name))).collect()
}

/// One of the operators that an op becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The op itself. Its attrs find its kernel.
    Plain,
    /// A function's call with seeds.
    Seeded,
    /// The call of a module that has a state.
    Module,
    /// The call of a random module that has no state, but has tables to keep.
    Tables,
    /// Only checks a call, and returns its inputs as a kernel would get them.
    Check,
}

/// One arg of a [`Form`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    /// The input at this position.
    Input(usize),
    /// The attr at this position.
    Attr(usize),
    /// Whether a gradient in rows is sparse. Only autograd reads it.
    Sparse,
    /// A random op's key, as three `int64`s.
    Key,
    /// The same, or nothing for the next key of the op's seeds.
    OptionalKey,
    /// The name under which calls share a state.
    Name,
    /// The digest of a module's attrs.
    Digest,
    /// A number in a tensor, which finds a module's kernel. So equal modules share compiled code.
    Token,
}

impl Form {
    /// Every form, in the order of their discriminants.
    pub const ALL: [Self; 5] = [Self::Plain, Self::Seeded, Self::Module, Self::Tables, Self::Check];

    /// What its name has after the op's.
    pub fn suffix(self) -> &'static str {
        ["", "__seeded", "__module", "__tables", "__check"][self as usize]
    }

    /// Whether it only takes the next key of a stream, which the gradient op will need too.
    pub fn gives_key(self, op: &OpDef) -> bool {
        matches!(self, Self::Seeded | Self::Module) && !op.is_stateful() && op.gradient.is_some()
    }

    /// Its args, if the op has this form.
    pub fn args(self, op: &OpDef) -> Option<Vec<Arg>> {
        use Arg::*;
        let only_if = |holds: bool, arg| Vec::from_iter(holds.then_some(arg));
        let attrs = op.parameters().into_iter().map(|(index, _)| Attr(index)).collect();
        let (is_stateful, has_seeds) = (op.is_stateful(), op.seed_attrs().is_some());
        let key = only_if(op.is_random(), if is_stateful { OptionalKey } else { Key });
        let has_rows = op.gradient.as_ref().is_some_and(|it| it.has_rows());
        let further = match self {
            Self::Plain if is_stateful => vec![attrs, key, vec![Name, Token]],
            Self::Plain => vec![attrs, only_if(has_rows, Sparse), key],
            Self::Seeded if has_seeds && !is_stateful => vec![attrs, vec![Name, Token]],
            Self::Module if is_stateful => vec![vec![Digest], key, vec![Token]],
            Self::Module if has_seeds => vec![vec![Digest, Token]],
            Self::Tables if op.is_random() && !is_stateful && op.gradient.is_none() => {
                vec![vec![Digest, Key, Token]]
            }
            Self::Check => vec![attrs],
            _ => return None,
        };
        let inputs = if self.gives_key(op) { 0 } else { op.inputs.len() };
        Some((0..inputs).map(Input).chain(further.concat()).collect())
    }

    /// Its schema after its name, if the op has this form. `all` are the ops of its package.
    pub fn schema(self, op: &OpDef, all: &[&OpDef]) -> Option<String> {
        let args = self.args(op)?.into_iter().map(|arg| match arg {
            Arg::Input(index) if self == Self::Check => {
                input(index, &ArgDef { is_ref: false, ..op.inputs[index].clone() })
            }
            Arg::Input(index) => input(index, &op.inputs[index]),
            Arg::Attr(index) => attr(op, index, all),
            // No arg without a default may follow one that has one.
            Arg::Sparse => format!("bool sparse{}", if op.is_random() { "" } else { "=False" }),
            Arg::Key => "Tensor _key".into(),
            Arg::OptionalKey => "Tensor? _key".into(),
            Arg::Name => "str? name".into(),
            Arg::Digest => "str _digest".into(),
            // PyTorch takes no op that updates an input as an effect, so that one updates its token too.
            Arg::Token if self != Self::Tables && op.inputs.iter().any(|it| it.is_ref) => {
                "Tensor(state!) _state".into()
            }
            Arg::Token => "Tensor _state".into(),
        });
        let results = match &op.outputs[..] {
            _ if self == Self::Check => "Tensor[]".into(),
            _ if self.gives_key(op) => "Tensor".into(),
            [only] => output(only),
            outputs => format!("({})", print::join(outputs.iter().map(output))),
        };
        Some(format!("({}) -> {results}", print::join(args)))
    }
}

fn input(position: usize, input: &ArgDef) -> String {
    let alias = if input.is_ref { format!("(a{position}!)") } else { String::new() };
    let suffix = if input.is_optional() { "?" } else { brackets(input.is_list()) };
    format!("Tensor{alias}{suffix} {}", names::python_parameter(&input.name))
}

/// An output in a schema. An absent one is an undefined tensor, as in PyTorch's own ops: its
/// batched gradients take no `?`.
fn output(output: &ArgDef) -> String {
    format!("Tensor{}", brackets(output.is_list()))
}

/// An attr in a schema, among `all` the ops of its package. It has no default, since some that a spec
/// allows, such as `inf`, do not parse there.
fn attr(op: &OpDef, index: usize, all: &[&OpDef]) -> String {
    let attr = &op.attrs[index];
    let element = match attr.kind {
        AttrKind::Int if is_size(op, index, all) => "SymInt",
        AttrKind::Double => "float",
        AttrKind::String => "str",
        AttrKind::Type => "ScalarType",
        AttrKind::Shape => "int[]?",
        kind => kind.name(),
    };
    format!("{element}{} {}", brackets(attr.is_list), names::python_parameter(&attr.name))
}

/// Whether an int attr is a size, which compiled code can take as a symbol: it stands in a shape, or
/// a forward op among `others` passes it a size. One that counts tensors must be known when tracing.
fn is_size(op: &OpDef, attr: usize, others: &[&OpDef]) -> bool {
    let is_sized_by = |item: &DimRule| {
        *item == DimRule::Listed(attr)
            || item.expr().is_some_and(|it| it.mentions(&Expr::Attr(attr)))
    };
    let passes_size = |forward: &&OpDef| match forward
        .gradient
        .as_ref()
        .filter(|it| it.op == op.name)
        .map(|it| it.attrs[attr])
    {
        Some(GradientAttr::Attr(theirs)) => {
            let rest: Vec<_> =
                others.iter().copied().filter(|it| it.name != forward.name).collect();
            is_size(forward, theirs, &rest)
        }
        source => source.is_some(),
    };
    !op.all_args().any(|arg| arg.uses(attr))
        && (op.all_args().flat_map(ArgDef::rule).any(is_sized_by) || others.iter().any(passes_size))
}

fn brackets(is_list: bool) -> &'static str {
    if is_list { "[]" } else { "" }
}
