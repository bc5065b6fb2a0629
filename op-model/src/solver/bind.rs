//! Learns names from the shapes of tensors, and checks those shapes against the rule.

use smallvec::SmallVec;

use super::{Binding, Solver, known};
use crate::{ArgDef, DimRule, Dims, Expr, Role, Size, Value, print};

/// Each item of a rule, with the dims that it stands for.
type Aligned<'r, 's, S> = SmallVec<(&'r DimRule, &'s [S]), 4>;

impl<'a, S: Size> Solver<'a, S> {
    /// Learns the names from the input tensors whose ranks are known, and checks their shapes.
    pub fn bind_inputs<'s>(
        &mut self,
        mut tensors: impl Iterator<Item = (&'a ArgDef, &'s [S])> + Clone,
    ) -> Result<(), String>
    where
        S: 's,
    {
        tensors.clone().try_for_each(|(arg, shape)| self.bind(Role::Input, arg, shape))?;
        // One name that is worked out may be what the next one needs.
        let mut has_learned = true;
        while std::mem::take(&mut has_learned) {
            for (arg, shape) in tensors.clone() {
                has_learned |= self.solve(arg, shape)?;
            }
        }
        tensors.try_for_each(|(arg, shape)| self.verify(arg, shape))
    }

    /// Checks the rank of one tensor of `arg`, and learns the names that stand alone in its rule.
    pub fn bind(&mut self, role: Role, arg: &'a ArgDef, shape: &[S]) -> Result<(), String> {
        for (item, dims) in self.align(role, arg, shape)? {
            let Some(name) = item.name() else { continue };
            if let Err(bound) = self.learn(name, dims, (role, arg)) {
                let value = match bound.dims[..] {
                    [ref size] if item.is_one_dim() => size.known().unwrap_or_default().to_string(),
                    _ => known(&bound.dims).to_string(),
                };
                let (name, (first_role, first)) = (&self.op.dims[name], bound.source);
                let cause = format!(", and {name} is {value} in {first_role} `{}`", first.name);
                return Err(self.mismatch(role, arg, shape, &cause));
            }
        }
        Ok(())
    }

    /// Gives a name its sizes outright, as one does to make up a call.
    pub fn assume(&mut self, name: usize, dims: Dims<S>) {
        let source = self.op.all_args().next().expect("an op with a dim has an arg");
        _ = self.learn(name, &dims, (Role::Input, source));
    }

    /// Takes what `dims` add to a name: a number in place of a symbol, and either in place of
    /// nothing. If they contradict what is bound, it changes nothing, and fails with that.
    fn learn(
        &mut self,
        name: usize,
        dims: &[S],
        source: (Role, &'a ArgDef),
    ) -> Result<(), Binding<'a, S>> {
        let bound = self.names[name]
            .get_or_insert_with(|| Binding { dims: dims.iter().cloned().collect(), source });
        if differ(&bound.dims, dims) {
            return Err(bound.clone());
        }
        for (ours, theirs) in bound.dims.iter_mut().zip(dims) {
            if ours.known().is_none() && theirs.known().is_some() {
                (*ours, bound.source) = (theirs.clone(), source);
            } else if ours.is_unknown() {
                *ours = theirs.clone();
            }
        }
        if let [size] = dims
            && let Some(size) = size.known()
        {
            self.numbers[name] = Value::Int(size.try_into().unwrap_or(i64::MAX));
        }
        Ok(())
    }

    /// Works out the unknown names that stand in arithmetic, such as `bags + 1`, and says whether
    /// there were any.
    fn solve(&mut self, arg: &'a ArgDef, shape: &[S]) -> Result<bool, String> {
        let (source, given, mut has_learned) = ((Role::Input, arg), self.op.dims.len(), false);
        if !arg.rule().iter().any(|item| matches!(item, DimRule::Size(Expr::Apply(..)))) {
            return Ok(false);
        }
        for (item, dims) in self.align(Role::Input, arg, shape)? {
            let DimRule::Size(expr) = item else { continue };
            (self.names[given], self.numbers[given]) = (None, Value::Unknown);
            _ = self.learn(given, dims, source);
            for name in 0..given {
                let solution = expr.solved_for(name, Expr::Dim(given));
                let Some(solution) = solution.filter(|_| self.size_of(name).is_unknown()) else {
                    continue;
                };
                let size = match solution.eval(self.scope()) {
                    Value::Int(..0) => return Err(self.mismatch(Role::Input, arg, shape, "")),
                    Value::Undefined => continue,
                    _ => self.eval(&solution)?,
                };
                has_learned |= !size.is_unknown();
                _ = self.learn(name, &[size], source);
                // A division may have left a remainder.
                if differ(&[self.eval(expr)?], dims) {
                    return Err(self.mismatch(Role::Input, arg, shape, ""));
                }
            }
        }
        Ok(has_learned)
    }

    /// Checks the sizes of an input that the rule computes.
    fn verify(&self, arg: &ArgDef, shape: &[S]) -> Result<(), String> {
        for (item, dims) in self.align(Role::Input, arg, shape)? {
            let cause = match item {
                _ if item.name().is_some() => continue,
                DimRule::Size(expr) => match (expr.eval(self.scope()), dims[0].known()) {
                    (Value::Unknown, _) | (_, None) => continue,
                    (Value::Int(due), size) if usize::try_from(due).ok() == size => continue,
                    _ if matches!(expr, Expr::Literal(_)) => String::new(),
                    _ => format!(", and {}", self.describe(expr)),
                },
                _ => match self.several(item)? {
                    Some(due) if differ(&due, dims) => {
                        format!(", and {} is {}", print::dim(self.op, item), known(&due))
                    }
                    _ => continue,
                },
            };
            return Err(self.mismatch(Role::Input, arg, shape, &cause));
        }
        Ok(())
    }

    /// There are no pairs if the arg has no rule, or if several of its items are of unknown length.
    fn align<'r, 's>(
        &self,
        role: Role,
        arg: &'r ArgDef,
        shape: &'s [S],
    ) -> Result<Aligned<'r, 's, S>, String> {
        let Some(rule) = arg.shape.as_deref() else { return Ok(Aligned::new()) };
        // An only group takes what is left, whatever it is known to be, and is judged by that.
        let has_one_group = rule.iter().filter(|it| it.is_group()).count() == 1;
        let len = |item: &DimRule| match item {
            _ if item.is_one_dim() => Ok(Some(1)),
            _ if has_one_group && item.is_group() => Ok(None),
            _ => self.several(item).map(|dims| dims.map(|it| it.len())),
        };
        let lens = rule.iter().map(len).collect::<Result<SmallVec<_, 4>, _>>()?;
        let left = shape.len().checked_sub(lens.iter().flatten().sum());
        let left = match (left, lens.iter().filter(|len| len.is_none()).count()) {
            (Some(left @ 0), 0) | (Some(left), 1) => left,
            (Some(_), 2..) => return Ok(Aligned::new()),
            _ => return Err(self.mismatch(role, arg, shape, "")),
        };
        let mut rest = shape;
        let part =
            |(item, len): (_, Option<usize>)| Some((item, rest.split_off(..len.unwrap_or(left))?));
        Ok(rule.iter().zip(lens).map_while(part).collect())
    }

    #[cold]
    fn mismatch(&self, role: Role, arg: &ArgDef, shape: &[S], cause: &str) -> String {
        let (rule, shape) = (print::shape(self.op, arg.rule()), known(shape));
        format!("{role} `{}` must have shape {rule}, but has {shape}{cause}", arg.name)
    }
}

/// Whether their ranks or any of their numbers differ.
fn differ<S: Size>(ours: &[S], theirs: &[S]) -> bool {
    let differs = |(a, b): (&S, &S)| a.known().zip(b.known()).is_some_and(|(a, b)| a != b);
    ours.len() != theirs.len() || ours.iter().zip(theirs).any(differs)
}
