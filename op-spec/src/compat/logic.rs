//! Whether a condition follows from what an op states.

use crate::{AttrKind, AttrValue, Expr, OpDef, Operator, Scope, Value};

/// What every old caller has met: the `Require`s, the minimums, and that no size is negative.
pub(super) fn facts(op: &OpDef) -> Vec<Expr> {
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

pub(super) fn follows(claim: &Expr, facts: &[Expr]) -> bool {
    constant(claim) == Value::Bool(true)
        || facts.iter().any(|fact| implies(fact, claim))
        || match split(claim) {
            Some((Operator::Le, low, high)) if low == high => true,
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
