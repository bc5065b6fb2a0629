//! Makes up the attrs and the sizes of a call.
//!
//! The generated tests start from these, and so does the comparison of a gradient op's shapes.

mod dice;

pub use self::dice::{Dice, WORDS, dtypes, names_a_place};
use crate::{AttrValue, DimRule, Expr, OpDef, Operator, Scope, Solver, Value};

/// A value for each attr of an op, and the sizes of each name in its shapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// Also those that inputs determine. `None` where none can be made up.
    pub attrs: Vec<Option<AttrValue>>,
    /// One size, unless the name is a group's.
    pub names: Vec<Vec<usize>>,
}

impl Sample {
    /// One within each attr's own bounds, which may yet break a `Require`. Any attrs that are `fixed`
    /// keep their values.
    pub fn draw(op: &OpDef, fixed: &[Option<AttrValue>], dice: &mut Dice) -> Self {
        let attr = |(index, attr)| fixed.get(index).cloned().flatten().or_else(|| dice.attr(attr));
        let attrs = op.attrs.iter().enumerate().map(attr).collect();
        let name = |text: &crate::Str| {
            let rank = if text.starts_with("..") { dice.pick(&[0, 1, 1, 1, 2, 2, 3]) } else { 1 };
            (0..rank).map(|_| dice.size()).collect()
        };
        Self { attrs, names: op.dims.iter().map(name).collect() }
    }

    /// Changes what it must to meet each `Require` and each broadcast, and says whether it has.
    pub fn mend(&mut self, op: &OpDef, fixed: &[Option<AttrValue>], dice: &mut Dice) -> bool {
        for item in op.all_args().flat_map(|arg| arg.rule()) {
            if let DimRule::Broadcast(groups) = item {
                self.align(groups, dice);
            }
        }
        self.meet_requirements(op, fixed, dice)
    }

    /// The same for the `Require`s alone, which changes nothing if they hold.
    pub fn meet_requirements(
        &mut self,
        op: &OpDef,
        fixed: &[Option<AttrValue>],
        dice: &mut Dice,
    ) -> bool {
        let clauses = clauses(op);
        for _ in 0..2 * clauses.len() + 4 {
            let broken = clauses.iter().copied().filter(|it| self.judge(it) == Some(false));
            match broken.collect::<Vec<_>>() {
                broken if broken.is_empty() => return true,
                broken => _ = self.steer(op, dice.pick(&broken), true, fixed, dice),
            }
        }
        false
    }

    /// Makes groups broadcast: each gets the sizes of the largest, or 1.
    fn align(&mut self, groups: &[usize], dice: &mut Dice) {
        let all = groups.iter().map(|&group| &self.names[group]);
        let largest =
            all.max_by_key(|it| it.iter().product::<usize>()).cloned().unwrap_or_default();
        for &group in groups {
            if dice.one_in(3) {
                self.names[group].clone_from(&largest);
            }
            for (ours, &theirs) in self.names[group].iter_mut().rev().zip(largest.iter().rev()) {
                *ours = if *ours == theirs || !dice.one_in(3) { theirs } else { 1 };
            }
        }
    }

    /// Changes one attr or name so that a clause `holds`, or does not, and says whether it has.
    pub fn steer(
        &mut self,
        op: &OpDef,
        clause: &Expr,
        holds: bool,
        fixed: &[Option<AttrValue>],
        dice: &mut Dice,
    ) -> bool {
        let is_free = |attr: usize| fixed.get(attr).is_none_or(Option::is_none);
        let mut leaves = Vec::new();
        each_part(clause, &mut |part| match *part {
            Expr::Attr(attr) | Expr::Len(attr) if is_free(attr) => leaves.push(part),
            Expr::Dim(_) => leaves.push(part),
            _ => {}
        });
        dice.aims = self.numbers_in(clause);
        let before = self.clone();
        let is_steered = (0..if leaves.is_empty() { 0 } else { 48 }).any(|attempt| {
            // Some clauses take two changes.
            if attempt < 32 {
                self.clone_from(&before);
            }
            match *dice.pick(&leaves) {
                Expr::Attr(attr) | Expr::Len(attr) => self.attrs[attr] = dice.attr(&op.attrs[attr]),
                Expr::Dim(name) => self.names[name] = vec![dice.size()],
                _ => {}
            }
            self.judge(clause) == Some(holds)
        });
        dice.aims.clear();
        if !is_steered {
            *self = before;
        }
        is_steered
    }

    /// Whether a clause holds, if that can be told.
    fn judge(&self, clause: &Expr) -> Option<bool> {
        self.in_scope(|scope| match clause.eval(scope) {
            Value::Unknown => None,
            value => Some(value == Value::Bool(true)),
        })
    }

    fn numbers_in(&self, clause: &Expr) -> Vec<f64> {
        let mut numbers = Vec::new();
        self.in_scope(|scope| {
            each_part(clause, &mut |part| match part.eval(scope) {
                Value::Int(int) => numbers.push(int as f64),
                Value::Float(float) => numbers.push(float.into()),
                Value::Double(double) => numbers.push(double),
                _ => {}
            });
        });
        numbers
    }

    fn in_scope<T>(&self, look: impl FnOnce(Scope<'_>) -> T) -> T {
        let size =
            |sizes: &Vec<usize>| sizes.first().map_or(Value::Unknown, |&it| Value::Int(it as i64));
        let (attrs, dims): (Vec<_>, Vec<_>) =
            (AttrValue::operands(&self.attrs).collect(), self.names.iter().map(size).collect());
        look(Scope { attrs: &attrs, dims: &dims })
    }

    /// A solver that knows these attrs, and each name that `is_known`.
    pub fn solver<'a>(&'a self, op: &'a OpDef, is_known: impl Fn(&str) -> bool) -> Solver<'a> {
        let mut solver = Solver::new(op, AttrValue::operands(&self.attrs));
        for (name, sizes) in self.names.iter().enumerate().filter(|it| is_known(&op.dims[it.0])) {
            solver.assume(name, sizes.iter().copied().map(Some).collect());
        }
        solver
    }
}

/// An op's `Require`s, split at each outer `&&`.
pub fn clauses(op: &OpDef) -> Vec<&Expr> {
    let mut rest: Vec<_> = op.requirements.iter().map(|it| &it.condition).collect();
    let mut clauses = Vec::new();
    while let Some(condition) = rest.pop() {
        match condition {
            Expr::Apply(Operator::And, operands) => rest.extend(operands.iter()),
            _ => clauses.push(condition),
        }
    }
    clauses
}

fn each_part<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    visit(expr);
    if let Expr::Apply(_, operands) = expr {
        operands.iter().for_each(|operand| each_part(operand, visit));
    }
}
