//! Compares the shapes and `Require`s of two versions of an op.
//!
//! The new op's dims are matched to the old one's by where they stand, so renaming one is no
//! break. What cannot be shown to follow from the old spec is reported as a break.

use std::collections::HashMap;

use crate::{
    ArgDef, AttrKind, AttrValue, DimRule, Expr, OpDef, Operator, Role, Scope, Value, print,
};

pub(super) fn breaks(old: &OpDef, new: &OpDef, pairs: &[(Role, &ArgDef, &ArgDef)]) -> Vec<String> {
    let mut matcher = Matcher { old, new, dims: HashMap::new() };
    for (_, before, after) in pairs.iter().filter(|(role, ..)| *role == Role::Input) {
        matcher.learn(before, after);
    }
    let mut breaks = Vec::new();
    for (position, &(role, before, after)) in pairs.iter().enumerate() {
        let fits = match role {
            Role::Input => matcher.admits(position, before, after, pairs),
            Role::Output => matcher.promises(before, after),
        };
        if !fits {
            let shape = |op, arg: &ArgDef| {
                arg.shape.as_ref().map_or("any shape".into(), |it| print::shape(op, it))
            };
            let (name, was, now) = (&before.name, shape(old, before), shape(new, after));
            breaks.push(match role {
                Role::Input => format!("input `{name}` must now have shape {now}, which is stricter than {was}"),
                Role::Output if was == now => format!("output `{name}` has shape {now} as before, but those names now mean other sizes"),
                Role::Output => format!("output `{name}` changed shape from {was} to {now}"),
            });
        }
    }
    let facts = facts(old);
    for requirement in new.requirements.iter() {
        if !matcher.translate(&requirement.condition).is_some_and(|claim| follows(&claim, &facts)) {
            breaks.push(format!(
                "it now requires `{}`, which old callers need not meet",
                requirement.text
            ));
        }
    }
    breaks
}

struct Matcher<'a> {
    old: &'a OpDef,
    new: &'a OpDef,
    /// What stood in the old op where each of the new op's names first stands.
    dims: HashMap<usize, Option<Vec<DimRule>>>,
}

/// Pairs each item of `rule` with the items of `other` that it covers, if it can cover them all.
fn align<'r>(
    rule: &'r [DimRule],
    mut other: &'r [DimRule],
) -> Option<Vec<(&'r DimRule, &'r [DimRule])>> {
    let is_group = |item: &DimRule| matches!(item, DimRule::Group(_));
    let spare = (other.len() + 1).checked_sub(rule.len())?;
    let mut pairs = Vec::new();
    for item in rule {
        let covered = other.split_off(..if is_group(item) { spare } else { 1 })?;
        if !is_group(item) && is_group(&covered[0]) {
            return None;
        }
        pairs.push((item, covered));
    }
    other.is_empty().then_some(pairs)
}

fn name_of(item: &DimRule) -> Option<usize> {
    match item {
        DimRule::Size(Expr::Dim(name)) | DimRule::Group(name) | DimRule::Chosen(name) => {
            Some(*name)
        }
        _ => None,
    }
}

impl Matcher<'_> {
    fn learn(&mut self, before: &ArgDef, after: &ArgDef) {
        let (Some(was), Some(now)) = (&before.shape, &after.shape) else { return };
        for (item, covered) in align(now, was).unwrap_or_default() {
            if let Some(name) = name_of(item) {
                let is_definite = !covered.contains(&DimRule::Any);
                self.dims.entry(name).or_insert(is_definite.then(|| covered.to_vec()));
            }
        }
    }

    /// Whether every shape that the old input took is still taken.
    fn admits(
        &self,
        position: usize,
        before: &ArgDef,
        after: &ArgDef,
        pairs: &[(Role, &ArgDef, &ArgDef)],
    ) -> bool {
        let Some(now) = after.shape.as_deref() else { return true };
        // A name constrains nothing where it first stands, unless a list makes it stand again.
        let is_first_use = |item: &DimRule| {
            let earlier = pairs[..position]
                .iter()
                .flat_map(|(.., arg)| arg.shape.as_deref().unwrap_or_default());
            name_of(item).is_some()
                && !after.is_list()
                && earlier.chain(now).filter(|it| *it == item).count() == 1
        };
        let Some(was) = before.shape.as_deref() else {
            return matches!(now, [group @ DimRule::Group(_)] if is_first_use(group));
        };
        align(now, was).is_some_and(|items| {
            items.into_iter().all(|(item, covered)| {
                *item == DimRule::Any
                    || is_first_use(item)
                    || self.in_old_terms(item).as_deref() == Some(covered)
            })
        })
    }

    /// Whether the new output has every size that the old one promised.
    fn promises(&self, before: &ArgDef, after: &ArgDef) -> bool {
        let Some(was) = before.shape.as_deref() else { return true };
        let Some(now) = after.shape.as_deref() else { return false };
        let now: Vec<DimRule> =
            now.iter().flat_map(|it| self.in_old_terms(it).unwrap_or(vec![DimRule::Any])).collect();
        let is_kept = |(was, now): (&DimRule, &DimRule)| {
            was == now
                || matches!(was, DimRule::Any | DimRule::Chosen(_))
                    && !matches!(now, DimRule::Group(_))
        };
        was.len() == now.len() && was.iter().zip(&now).all(is_kept)
    }

    fn in_old_terms(&self, item: &DimRule) -> Option<Vec<DimRule>> {
        match item {
            DimRule::Size(size) => Some(vec![DimRule::Size(self.translate(size)?)]),
            DimRule::Group(name) => self.dims.get(name)?.clone(),
            DimRule::Any | DimRule::Chosen(_) => None,
        }
    }

    /// An expression of the new op in the old op's terms, with new attrs at their defaults.
    fn translate(&self, expr: &Expr) -> Option<Expr> {
        let old_attr = |attr: usize| self.old.attr_index(&self.new.attrs[attr].name);
        let default = |attr: usize| self.new.attrs[attr].default.clone();
        match expr {
            Expr::Literal(_) => Some(expr.clone()),
            Expr::Attr(attr) => {
                old_attr(*attr).map(Expr::Attr).or_else(|| default(*attr).map(Expr::Literal))
            }
            Expr::Len(attr) => old_attr(*attr).map(Expr::Len).or_else(|| {
                let default = default(*attr)?;
                let len = default.as_bytes().map_or_else(|| default.elements().len(), <[u8]>::len);
                Some(Expr::Literal(AttrValue::Int(len as i64)))
            }),
            Expr::Dim(name) => match self.dims.get(name)?.as_deref()? {
                [DimRule::Size(size)] => Some(size.clone()),
                _ => None,
            },
            Expr::Apply(operator, operands) => {
                let operands: Option<Vec<Expr>> =
                    operands.iter().map(|it| self.translate(it)).collect();
                Some(Expr::Apply(*operator, operands?.into()))
            }
        }
    }
}

/// What every old caller has met: the `Require`s, the minimums, and that no size is negative.
fn facts(op: &OpDef) -> Vec<Expr> {
    let at_least = |expr, bound| {
        Expr::Apply(Operator::Ge, vec![expr, Expr::Literal(AttrValue::Int(bound))].into())
    };
    let mut facts: Vec<Expr> = op.requirements.iter().map(|it| it.condition.clone()).collect();
    for (index, attr) in op.attrs.iter().enumerate() {
        match attr.minimum {
            _ if attr.is_list => facts.push(at_least(Expr::Len(index), attr.minimum.unwrap_or(0))),
            Some(minimum) if attr.kind == AttrKind::Int => {
                facts.push(at_least(Expr::Attr(index), minimum))
            }
            _ => {}
        }
    }
    facts.extend((0..op.dims.len()).map(|dim| at_least(Expr::Dim(dim), 0)));
    facts
}

fn split(expr: &Expr) -> Option<(Operator, &Expr, &Expr)> {
    let Expr::Apply(operator, operands) = expr else { return None };
    let [left, right] = &**operands else { return None };
    Some((*operator, left, right))
}

fn constant(expr: &Expr) -> Value<'_> {
    expr.eval(Scope { attrs: &[], dims: &[] })
}

fn follows(claim: &Expr, facts: &[Expr]) -> bool {
    constant(claim) == Value::Bool(true)
        || facts.iter().any(|fact| implies(fact, claim))
        || match split(claim) {
            Some((Operator::And, left, right)) => follows(left, facts) && follows(right, facts),
            Some((Operator::Or, left, right)) => follows(left, facts) || follows(right, facts),
            _ => false,
        }
}

fn implies(fact: &Expr, claim: &Expr) -> bool {
    let at_most = |low: &Expr, high: &Expr, operator| {
        constant(&Expr::Apply(operator, vec![low.clone(), high.clone()].into()))
            == Value::Bool(true)
    };
    match (split(fact), split(claim)) {
        _ if fact == claim => true,
        (Some((Operator::And, left, right)), _) => implies(left, claim) || implies(right, claim),
        (Some((Operator::Or, left, right)), _) => {
            [left, right].into_iter().all(|case| follows(claim, std::slice::from_ref(case)))
        }
        (Some(fact), Some(claim)) => {
            let (Some((low, high, is_strict)), Some((due_low, due_high, must_be_strict))) =
                (ordered(fact), ordered(claim))
            else {
                return false;
            };
            let margin = if must_be_strict && !is_strict { Operator::Lt } else { Operator::Le };
            low == due_low && high == due_high && margin == Operator::Le
                || low == due_low && at_most(high, due_high, margin)
                || high == due_high && at_most(due_low, low, margin)
        }
        _ => false,
    }
}

/// A comparison as its lesser side, its greater side, and whether they must differ.
fn ordered<'e>(
    (operator, left, right): (Operator, &'e Expr, &'e Expr),
) -> Option<(&'e Expr, &'e Expr, bool)> {
    match operator {
        Operator::Lt | Operator::Le => Some((left, right, operator == Operator::Lt)),
        Operator::Gt | Operator::Ge => Some((right, left, operator == Operator::Gt)),
        _ => None,
    }
}
