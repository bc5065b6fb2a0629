//! Evaluates an op's shape rule over sizes that are known, unknown or symbolic.

mod arithmetic;
mod bind;
mod eval;

use smallvec::SmallVec;

use crate::constraint::check_requirements;
use crate::{ArgDef, Dim, DimRule, Dims, Expr, OpDef, Role, Scope, Shape, Size, Value, print};

/// The names of one call, as its shapes bind them.
///
/// [`bind_inputs`](Self::bind_inputs), and then ask for the [`output`](Self::output) shapes. Errors
/// are sentences that name the args at fault.
#[derive(Debug)]
pub struct Solver<'a, S = Dim> {
    op: &'a OpDef,
    attrs: SmallVec<Value<'a>, 12>,
    /// The `int` and `list(int)` attrs that hold symbols.
    symbolic_attrs: Vec<(usize, Dims<S>)>,
    /// One for each of the op's dims, and a last for the size that an expression is solved for.
    names: Vec<Option<Binding<'a, S>>>,
    /// The names again, as expressions see them.
    numbers: SmallVec<Value<'a>, 6>,
}

/// What a name stands for.
#[derive(Clone, Debug)]
struct Binding<'a, S> {
    /// One size, unless the name is a group's.
    dims: Dims<S>,
    /// The arg that has told the most.
    source: (Role, &'a ArgDef),
}

impl<'a, S: Size> Solver<'a, S> {
    /// Starts a call with these attr values, one for each attr.
    pub fn new(op: &'a OpDef, attrs: impl IntoIterator<Item = Value<'a>>) -> Self {
        let slots = op.dims.len() + 1;
        let (names, numbers) = (vec![None; slots], smallvec::from_elem(Value::Unknown, slots));
        Self { op, attrs: attrs.into_iter().collect(), symbolic_attrs: Vec::new(), names, numbers }
    }

    /// What is known of an attr.
    pub fn attr(&self, index: usize) -> Value<'a> {
        self.attrs[index]
    }

    /// Sets an attr that the inputs determine.
    pub fn set_attr(&mut self, index: usize, value: Value<'a>) {
        self.attrs[index] = value;
    }

    /// Sets an `int` attr to a symbol, or a `list(int)` attr to symbols and numbers.
    pub fn set_symbolic_attr(&mut self, index: usize, sizes: Dims<S>) {
        let is_list = self.op.attrs[index].is_list;
        self.attrs[index] = if is_list { Value::List(sizes.len()) } else { Value::Unknown };
        self.symbolic_attrs.push((index, sizes));
    }

    /// Checks each `Require` that the attrs and the names bound so far decide.
    pub fn check_requirements(&self) -> Result<(), String> {
        check_requirements(self.op, self.scope())
    }

    /// The value of an expression, as far as numbers decide it, or why it has none.
    pub fn value<'e>(&'e self, expr: &'e Expr) -> Result<Value<'e>, String> {
        match expr.eval(self.scope()) {
            Value::Undefined => Err(self.describe(expr)),
            value => Ok(value),
        }
    }

    /// What the rule says of the dims of each tensor of an output, if it gives their number.
    pub fn output(&self, arg: &ArgDef) -> Result<Option<Dims<S>>, String> {
        self.each_dim(arg, |_| Ok(None))
    }

    /// The same, with its bound in place of each size that the kernel chooses, where it has one.
    pub fn largest_output(&self, arg: &ArgDef) -> Result<Option<Dims<S>>, String> {
        self.each_dim(arg, |item| {
            // Any use of a name may state its bound.
            let others = self.op.outputs.iter().flat_map(ArgDef::rule);
            let namesakes = others.filter(|it| it.name().is_some() && it.name() == item.name());
            let bound = [item].into_iter().chain(namesakes).find_map(DimRule::expr);
            bound.map(|bound| self.size(arg, bound)).transpose()
        })
    }

    /// `open` may give a size for an item that the rule leaves open.
    fn each_dim(
        &self,
        arg: &ArgDef,
        open: impl Fn(&DimRule) -> Result<Option<S>, String>,
    ) -> Result<Option<Dims<S>>, String> {
        let Some(rule) = arg.shape.as_deref() else { return Ok(None) };
        let mut dims = Dims::new();
        for item in rule {
            match item {
                DimRule::Size(expr) => dims.push(self.size(arg, expr)?),
                _ if item.is_open() => {
                    let chosen = || item.name().map_or_else(S::unknown, |name| self.size_of(name));
                    dims.push(open(item)?.unwrap_or_else(chosen));
                }
                _ => match self.several(item)? {
                    Some(sizes) => dims.extend(sizes),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(dims))
    }

    /// A size of the output `arg`.
    fn size(&self, arg: &ArgDef, expr: &Expr) -> Result<S, String> {
        let cause = match expr.eval(self.scope()) {
            Value::Unknown | Value::Int(0..) => return self.eval(expr),
            _ => self.describe(expr),
        };
        let rule = print::shape(self.op, arg.rule());
        Err(format!("output `{}` has shape {rule}, but {cause}", arg.name))
    }

    fn size_of(&self, name: usize) -> S {
        self.names[name].as_ref().map_or_else(S::unknown, |bound| bound.dims[0].clone())
    }

    fn scope(&self) -> Scope<'_> {
        Scope { attrs: &self.attrs, dims: &self.numbers }
    }
}

fn known<S: Size>(dims: &[S]) -> Shape {
    dims.iter().map(S::known).collect()
}
