//! Evaluates an op's shape rule over sizes that are known, unknown or symbolic.

use smallvec::{SmallVec, smallvec};

use crate::constraint::check_requirements;
use crate::{ArgDef, Dim, DimRule, Expr, OpDef, Operator, Role, Scope, Shape, Value, print};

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
    fn known(&self) -> Dim;

    /// The result of arithmetic on one or two operands, which are not all numbers.
    fn apply(operator: Operator, operands: &[Self]) -> Result<Self, String>;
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

    fn known(&self) -> Dim {
        *self
    }

    fn apply(_: Operator, _: &[Self]) -> Result<Self, String> {
        Ok(None)
    }
}

/// The sizes of a tensor's axes.
pub type Dims<S> = SmallVec<[S; 3]>;

/// The names of one call, as its shapes bind them.
///
/// [`bind`](Self::bind) each input, then [`verify`](Self::verify) each, since a dim such as
/// `n + 1` may use a name that a later input binds. After that, ask for the
/// [`output`](Self::output) shapes. Errors are sentences that name the args at fault.
#[derive(Debug)]
pub struct Solver<'a, S = Dim> {
    op: &'a OpDef,
    attrs: SmallVec<[Value<'a>; 12]>,
    names: Vec<Option<Binding<'a, S>>>,
    /// The names again, as expressions see them.
    numbers: SmallVec<[Value<'a>; 4]>,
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
        let (names, numbers) =
            (vec![None; op.dims.len()], smallvec![Value::Unknown; op.dims.len()]);
        Self { op, attrs: attrs.into_iter().collect(), names, numbers }
    }

    /// What is known of an attr.
    pub fn attr(&self, index: usize) -> Value<'a> {
        self.attrs[index]
    }

    /// Sets an attr that the inputs determine.
    pub fn set_attr(&mut self, index: usize, value: Value<'a>) {
        self.attrs[index] = value;
    }

    /// Checks the rank of one tensor of `arg`, and learns the names in its rule.
    pub fn bind(&mut self, role: Role, arg: &'a ArgDef, shape: &[S]) -> Result<(), String> {
        let Some(rule) = arg.shape.as_deref() else { return Ok(()) };
        let fixed = rule.iter().filter(|item| !matches!(item, DimRule::Group(_))).count();
        if shape.len() < fixed || shape.len() > fixed && fixed == rule.len() {
            return Err(self.mismatch(role, arg, shape, ""));
        }
        for (item, dims) in DimRule::align(rule, shape) {
            let (name, is_group) = match *item {
                DimRule::Group(name) => (name, true),
                DimRule::Size(Expr::Dim(name)) | DimRule::Chosen(name) => (name, false),
                _ => continue,
            };
            let bound = self.names[name].get_or_insert_with(|| Binding {
                dims: dims.iter().cloned().collect(),
                source: (role, arg),
            });
            if !bound.learn(dims, (role, arg)) {
                let value = match bound.dims[..] {
                    [ref size] if !is_group => size.known().unwrap_or_default().to_string(),
                    _ => known(&bound.dims).to_string(),
                };
                let (name, (first_role, first)) = (&self.op.dims[name], bound.source);
                let cause = format!(", and {name} is {value} in {first_role} `{}`", first.name);
                return Err(self.mismatch(role, arg, shape, &cause));
            }
            if !is_group && let Some(size) = dims[0].known() {
                self.numbers[name] = Value::Int(size.try_into().unwrap_or(i64::MAX));
            }
        }
        Ok(())
    }

    /// Checks the computed sizes of a tensor that [`bind`](Self::bind) has accepted.
    pub fn verify(&self, role: Role, arg: &ArgDef, shape: &[S]) -> Result<(), String> {
        for (item, dims) in DimRule::align(arg.shape.as_deref().unwrap_or_default(), shape) {
            let DimRule::Size(expr) = item else { continue };
            let Some(size) = dims[0].known().filter(|_| !matches!(expr, Expr::Dim(_))) else {
                continue;
            };
            match expr.eval(self.scope()) {
                Value::Unknown => {}
                Value::Int(due) if usize::try_from(due) == Ok(size) => {}
                _ if matches!(expr, Expr::Literal(_)) => {
                    return Err(self.mismatch(role, arg, shape, ""));
                }
                due => {
                    let cause = format!(", and {}", self.describe(expr, due));
                    return Err(self.mismatch(role, arg, shape, &cause));
                }
            }
        }
        Ok(())
    }

    /// Checks each `Require` that the attrs and the names bound so far decide.
    pub fn check_requirements(&self) -> Result<(), String> {
        check_requirements(self.op, self.scope())
    }

    /// What the rule says of the dims of each tensor of an output, if it gives their number.
    pub fn output(&self, arg: &ArgDef) -> Result<Option<Dims<S>>, String> {
        let Some(rule) = arg.shape.as_deref() else { return Ok(None) };
        let mut dims = Dims::new();
        for item in rule {
            match item {
                DimRule::Any => dims.push(S::unknown()),
                DimRule::Chosen(name) => dims.push(self.size_of(*name)),
                DimRule::Group(name) => match &self.names[*name] {
                    Some(group) => dims.extend(group.dims.iter().cloned()),
                    None => return Ok(None),
                },
                DimRule::Size(expr) => match expr.eval(self.scope()) {
                    Value::Unknown | Value::Int(0..) => dims.push(self.eval(expr)?),
                    size => {
                        let (rule, cause) =
                            (print::shape(self.op, rule), self.describe(expr, size));
                        return Err(format!("output `{}` has shape {rule}, but {cause}", arg.name));
                    }
                },
            }
        }
        Ok(Some(dims))
    }

    fn size_of(&self, name: usize) -> S {
        self.names[name].as_ref().map_or_else(S::unknown, |bound| bound.dims[0].clone())
    }

    /// Numbers are worked out by [`Expr::eval`], and only what is left goes to the host.
    fn eval(&self, expr: &Expr) -> Result<S, String> {
        Ok(match (expr.eval(self.scope()), expr) {
            (Value::Int(number), _) => S::number(number),
            (_, Expr::Dim(name)) => self.size_of(*name),
            (_, Expr::Apply(operator, operands)) => {
                let operands = operands.iter().map(|it| self.eval(it));
                S::apply(*operator, &operands.collect::<Result<Dims<S>, _>>()?)?
            }
            _ => S::unknown(),
        })
    }

    fn scope(&self) -> Scope<'_> {
        Scope { attrs: &self.attrs, dims: &self.numbers }
    }

    fn describe(&self, expr: &Expr, value: Value<'_>) -> String {
        let expr = print::expr(self.op, expr);
        match value {
            Value::Int(size) => format!("{expr} is {size}"),
            _ => format!("{expr} overflows or divides by zero"),
        }
    }

    #[cold]
    fn mismatch(&self, role: Role, arg: &ArgDef, shape: &[S], cause: &str) -> String {
        let shape = known(shape);
        let rule = print::shape(self.op, arg.shape.as_deref().unwrap_or_default());
        format!("{role} `{}` must have shape {rule}, but has {shape}{cause}", arg.name)
    }
}

impl<'a, S: Size> Binding<'a, S> {
    /// Takes what `dims` add: a number in place of a symbol, and either in place of nothing. It
    /// changes nothing, and returns false, if they contradict what is bound.
    fn learn(&mut self, dims: &[S], source: (Role, &'a ArgDef)) -> bool {
        let differ = |(a, b): (&S, &S)| a.known().zip(b.known()).is_some_and(|(a, b)| a != b);
        if self.dims.len() != dims.len() || self.dims.iter().zip(dims).any(differ) {
            return false;
        }
        for (ours, theirs) in self.dims.iter_mut().zip(dims) {
            if ours.known().is_none() && theirs.known().is_some() {
                (*ours, self.source) = (theirs.clone(), source);
            } else if ours.is_unknown() {
                *ours = theirs.clone();
            }
        }
        true
    }
}

fn known<S: Size>(dims: &[S]) -> Shape {
    dims.iter().map(S::known).collect()
}
