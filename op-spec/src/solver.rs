//! Evaluates an op's shape rule over shapes that may be only partly known.

use smallvec::{SmallVec, smallvec};

use crate::constraint::check_requirements;
use crate::{ArgDef, Dim, DimRule, Expr, OpDef, Role, Scope, Shape, Value, print};

/// The names of one call, as its shapes bind them.
///
/// [`bind`](Self::bind) each input, then [`verify`](Self::verify) each, since a dim such as
/// `n + 1` may use a name that a later input binds. After that, ask for the
/// [`output`](Self::output) shapes. Errors are sentences that name the args at fault.
#[derive(Debug)]
pub struct Solver<'a> {
    op: &'a OpDef,
    attrs: SmallVec<[Value<'a>; 12]>,
    sizes: SmallVec<[Value<'a>; 4]>,
    /// The arg that first bound each name.
    binders: SmallVec<[Option<(Role, &'a ArgDef)>; 4]>,
    groups: Vec<(usize, Shape)>,
}

impl<'a> Solver<'a> {
    /// Starts a call with these attr values, one for each attr.
    pub fn new(op: &'a OpDef, attrs: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self {
            op,
            attrs: attrs.into_iter().collect(),
            sizes: smallvec![Value::Unknown; op.dims.len()],
            binders: smallvec![None; op.dims.len()],
            groups: Vec::new(),
        }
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
    pub fn bind(&mut self, role: Role, arg: &'a ArgDef, shape: &Shape) -> Result<(), String> {
        let (Some(rule), Some(dims)) = (arg.shape.as_deref(), shape.dims()) else { return Ok(()) };
        let fixed = rule.iter().filter(|item| !matches!(item, DimRule::Group(_))).count();
        if dims.len() < fixed || dims.len() > fixed && fixed == rule.len() {
            return Err(self.mismatch(role, arg, shape, ""));
        }
        for (item, dims) in DimRule::align(rule, dims) {
            let (name, agrees) = match (item, dims) {
                (&DimRule::Group(name), _) => (name, self.bind_group(name, dims)),
                (&(DimRule::Size(Expr::Dim(name)) | DimRule::Chosen(name)), &[Some(size)]) => {
                    (name, self.bind_size(name, size))
                }
                _ => continue,
            };
            let (first_role, first) = *self.binders[name].get_or_insert((role, arg));
            if !agrees {
                let bound = match self.sizes[name] {
                    Value::Int(size) => size.to_string(),
                    _ => self.group(name).to_string(),
                };
                let (name, first) = (&self.op.dims[name], &first.name);
                let cause = format!(", and {name} is {bound} in {first_role} `{first}`");
                return Err(self.mismatch(role, arg, shape, &cause));
            }
        }
        Ok(())
    }

    fn bind_size(&mut self, name: usize, size: usize) -> bool {
        let size = Value::Int(i64::try_from(size).unwrap_or(i64::MAX));
        if self.sizes[name] == Value::Unknown {
            self.sizes[name] = size;
        }
        self.sizes[name] == size
    }

    fn bind_group(&mut self, name: usize, dims: &[Dim]) -> bool {
        let Some(merged) = self.group(name).merge(&dims.iter().copied().collect()) else {
            return false;
        };
        self.groups.retain(|(group, _)| *group != name);
        self.groups.push((name, merged));
        true
    }

    fn group(&self, name: usize) -> Shape {
        let bound = self.groups.iter().find(|(group, _)| *group == name);
        bound.map_or_else(Shape::unknown, |(_, shape)| shape.clone())
    }

    /// Checks the computed sizes of a tensor that [`bind`](Self::bind) has accepted.
    pub fn verify(&self, role: Role, arg: &ArgDef, shape: &Shape) -> Result<(), String> {
        let (Some(rule), Some(dims)) = (arg.shape.as_deref(), shape.dims()) else { return Ok(()) };
        for (item, dims) in DimRule::align(rule, dims) {
            let (DimRule::Size(expr), &[Some(size)]) = (item, dims) else { continue };
            if let Expr::Dim(_) = expr {
                continue;
            }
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

    /// What the rule says of the shape of each tensor of an output.
    pub fn output(&self, arg: &ArgDef) -> Result<Shape, String> {
        let Some(rule) = arg.shape.as_deref() else { return Ok(Shape::unknown()) };
        let mut dims = SmallVec::<[Dim; 4]>::new();
        for item in rule {
            match item {
                DimRule::Any | DimRule::Chosen(_) => dims.push(None),
                DimRule::Group(name) => match self.group(*name).dims() {
                    Some(group) => dims.extend_from_slice(group),
                    None => return Ok(Shape::unknown()),
                },
                DimRule::Size(expr) => dims.push(match expr.eval(self.scope()) {
                    Value::Unknown => None,
                    Value::Int(size) if size >= 0 => Some(size as usize),
                    size => {
                        let (rule, cause) =
                            (print::shape(self.op, rule), self.describe(expr, size));
                        return Err(format!("output `{}` has shape {rule}, but {cause}", arg.name));
                    }
                }),
            }
        }
        Ok(dims.into_iter().collect())
    }

    fn scope(&self) -> Scope<'_> {
        Scope { attrs: &self.attrs, dims: &self.sizes }
    }

    fn describe(&self, expr: &Expr, value: Value<'_>) -> String {
        let expr = print::expr(self.op, expr);
        match value {
            Value::Int(size) => format!("{expr} is {size}"),
            _ => format!("{expr} overflows or divides by zero"),
        }
    }

    #[cold]
    fn mismatch(&self, role: Role, arg: &ArgDef, shape: &Shape, cause: &str) -> String {
        let rule = print::shape(self.op, arg.shape.as_deref().unwrap_or_default());
        format!("{role} `{}` must have shape {rule}, but has {shape}{cause}", arg.name)
    }
}
