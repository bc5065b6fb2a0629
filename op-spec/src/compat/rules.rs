//! Compares the shapes, domains and `Require`s of two versions of an op.
//!
//! The new op's dims are matched to the old one's by where they stand, so renaming one is no
//! break. What cannot be shown to follow from the old spec is reported as a break.

use std::collections::HashMap;

use super::logic::{facts, follows};
use crate::{ArgDef, AttrValue, DimRule, Domain, Expr, OpDef, Operator, Role, Scope, Value, print};

pub(super) fn breaks(old: &OpDef, new: &OpDef, pairs: &[(Role, &ArgDef, &ArgDef)]) -> Vec<String> {
    let mut matcher = Matcher { old, new, dims: HashMap::new(), facts: facts(old) };
    for (_, before, after) in pairs.iter().filter(|(role, ..)| *role == Role::Input) {
        matcher.learn(before, after);
    }
    for (_, before, after) in pairs.iter().filter(|(role, ..)| *role == Role::Input) {
        matcher.learn_solved(before, after);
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
        if !matcher.keeps_domain(role, before, after) {
            let domain = |op, arg: &ArgDef| {
                arg.domain
                    .as_ref()
                    .map_or("any values".into(), |it| format!("`{}`", print::domain(op, it)))
            };
            let (name, was, now) = (&before.name, domain(old, before), domain(new, after));
            breaks.push(match role {
                Role::Input => {
                    format!("input `{name}` must now be {now}, where it could have {was}")
                }
                Role::Output => format!("output `{name}` was {was}, and may now have {now}"),
            });
        }
    }
    for requirement in new.requirements.iter() {
        if !matcher
            .translate(&requirement.condition)
            .is_some_and(|claim| follows(&claim, &matcher.facts))
        {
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
    facts: Vec<Expr>,
}

/// Pairs each item of `rule` with the items of `other` that it covers, if it can cover them all.
fn align<'r>(
    rule: &'r [DimRule],
    mut other: &'r [DimRule],
) -> Option<Vec<(&'r DimRule, &'r [DimRule])>> {
    let spare = (other.len() + 1).checked_sub(rule.len())?;
    let mut pairs = Vec::new();
    for item in rule {
        let covered = other.split_off(..if item.is_group() { spare } else { 1 })?;
        if item.is_one_dim() && !covered[0].is_one_dim() {
            return None;
        }
        pairs.push((item, covered));
    }
    other.is_empty().then_some(pairs)
}

impl Matcher<'_> {
    fn learn(&mut self, before: &ArgDef, after: &ArgDef) {
        let (Some(was), Some(now)) = (&before.shape, &after.shape) else { return };
        for (item, covered) in align(now, was).unwrap_or_default() {
            if let Some(name) = item.name() {
                let is_definite = !covered.contains(&DimRule::Any);
                self.dims.entry(name).or_insert(is_definite.then(|| covered.to_vec()));
            }
        }
    }

    /// Matches the names that stand only in arithmetic, as `bags` does in `bags + 1`.
    fn learn_solved(&mut self, before: &ArgDef, after: &ArgDef) {
        for (item, covered) in align(after.rule(), before.rule()).unwrap_or_default() {
            let (DimRule::Size(now), [DimRule::Size(was)]) = (item, covered) else { continue };
            let in_old = (0..self.old.dims.len()).map(Expr::Dim).filter(|dim| was.mentions(dim));
            for (name, old_name) in
                (0..self.new.dims.len()).flat_map(|it| in_old.clone().map(move |old| (it, old)))
            {
                if now.mentions(&Expr::Dim(name)) && !self.dims.contains_key(&name) {
                    self.dims.insert(name, Some(vec![DimRule::Size(old_name)]));
                    if self.translate(now).as_ref() != Some(was) {
                        self.dims.remove(&name);
                    }
                }
            }
        }
    }

    /// Whether an input takes all the values that it took, or an output gives none that it did not.
    fn keeps_domain(&self, role: Role, before: &ArgDef, after: &ArgDef) -> bool {
        let (was, now) =
            (before.domain.clone().unwrap_or_default(), after.domain.clone().unwrap_or_default());
        let [start, end] =
            [&now.start, &now.end].map(|it| it.as_ref().and_then(|it| self.translate(it)));
        let ends = now.ends().count();
        let now = Domain { start, end, ..now };
        match role {
            Role::Input => now.ends().count() == ends && self.includes(&now, &was),
            Role::Output => self.includes(&was, &now),
        }
    }

    fn includes(&self, outer: &Domain, inner: &Domain) -> bool {
        let before_end =
            if inner.includes_end && !outer.includes_end { Operator::Lt } else { Operator::Le };
        let starts = match (&outer.start, &inner.start) {
            (Some(outer), Some(inner)) => self.holds(outer, Operator::Le, inner),
            (outer, _) => outer.is_none(),
        };
        let ends = match (&outer.end, &inner.end) {
            (Some(outer), Some(inner)) => self.holds(inner, before_end, outer),
            (outer, _) => outer.is_none(),
        };
        starts && ends && (inner.is_sorted || !outer.is_sorted)
    }

    fn holds(&self, left: &Expr, operator: Operator, right: &Expr) -> bool {
        follows(&Expr::apply(operator, [left.clone(), right.clone()]), &self.facts)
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
            item.name().is_some()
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
        let is_kept = |(was, now): (&DimRule, &DimRule)| match was {
            DimRule::Bounded(_, bound) => {
                now.expr().is_some_and(|most| self.holds(most, Operator::Le, bound))
            }
            _ => was == now || was.is_open() && now.is_one_dim(),
        };
        was.len() == now.len() && was.iter().zip(&now).all(is_kept)
    }

    fn in_old_terms(&self, item: &DimRule) -> Option<Vec<DimRule>> {
        match item {
            DimRule::Size(size) => Some(vec![DimRule::Size(self.translate(size)?)]),
            DimRule::Group(name) => self.dims.get(name)?.clone(),
            DimRule::Bounded(_, bound) => {
                Some(vec![DimRule::Bounded(None, self.translate(bound)?)])
            }
            DimRule::Broadcast(groups) => {
                let group = |name| match self.dims.get(name)?.as_deref()? {
                    [DimRule::Group(name)] => Some(*name),
                    _ => None,
                };
                Some(vec![DimRule::Broadcast(groups.iter().map(group).collect::<Option<_>>()?)])
            }
            DimRule::Listed(attr) => match self.translate(&Expr::Attr(*attr))? {
                Expr::Attr(attr) => Some(vec![DimRule::Listed(attr)]),
                Expr::Literal(sizes) => Some(
                    sizes
                        .elements()
                        .into_iter()
                        .map(|it| DimRule::Size(Expr::Literal(it)))
                        .collect(),
                ),
                _ => None,
            },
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
                Some(simplified(Expr::apply(*operator, operands?)))
            }
        }
    }
}

/// Drops what a new attr's default has decided, as in `if(ceil_mode, a, b)`.
fn simplified(expr: Expr) -> Expr {
    let nothing = Scope { attrs: &[], dims: &[] };
    match &expr {
        Expr::Apply(Operator::If, operands)
            if let Value::Bool(holds) = operands[0].eval(nothing) =>
        {
            operands[if holds { 1 } else { 2 }].clone()
        }
        Expr::Apply(Operator::Index, _) if let Value::Int(element) = expr.eval(nothing) => {
            Expr::Literal(AttrValue::Int(element))
        }
        _ => expr,
    }
}
