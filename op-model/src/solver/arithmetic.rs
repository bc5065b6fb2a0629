//! Reduces every operator on symbols to the few that any host has.
//!
//! A host that is asked to compare symbols either fixes the answer or cannot give one. So a condition
//! is a size too, 1 or 0, and is made of `min` and `max`.

use crate::{AttrValue, Expr, Operator, Scope, Size, Value};

pub(super) fn apply<S: Size>(operator: Operator, operands: &[S]) -> Result<S, String> {
    use Operator::*;
    let on = |operator, a: &S, b: &S| apply(operator, &[a.clone(), b.clone()]);
    let (zero, one) = (&S::number(0), &S::number(1));
    match (operator, operands) {
        (Broadcast, [a, b]) => Ok(broadcast(a.clone(), b.clone())?.unwrap_or_else(S::unknown)),
        _ if operands.iter().any(S::is_unknown) => Ok(S::unknown()),
        (Neg, [a]) => on(Sub, zero, a),
        (Not, [a]) => on(Sub, one, a),
        (And, [a, b]) => on(Min, a, b),
        (Or, [a, b]) => on(Max, a, b),
        (Lt, [a, b]) | (Gt, [b, a]) => on(Min, &on(Max, &on(Sub, b, a)?, zero)?, one),
        (Ge, [a, b]) | (Le, [b, a]) => on(Sub, one, &on(Lt, a, b)?),
        (Ne, [a, b]) => on(Add, &on(Lt, a, b)?, &on(Gt, a, b)?),
        (Eq, [a, b]) => on(Sub, one, &on(Ne, a, b)?),
        (CeilDiv, [a, b]) => on(Div, &on(Add, a, &on(Sub, b, one)?)?, b),
        (If, [holds, yes, no]) => on(Add, no, &on(Mul, holds, &on(Sub, yes, no)?)?),
        (_, [a, b]) if let (Some(a), Some(b)) = (a.value(), b.value()) => {
            let numbers = Expr::apply(operator, [a, b].map(|it| Expr::Literal(AttrValue::Int(it))));
            let result = numbers.eval(Scope { attrs: &[], dims: &[] });
            Ok(if let Value::Int(number) = result { S::number(number) } else { S::unknown() })
        }
        (_, [a, b]) => S::apply(operator, a, b),
        _ => Ok(S::unknown()),
    }
}

/// One size of a broadcast, or `None` if these two have none.
pub(super) fn broadcast<S: Size>(a: S, b: S) -> Result<Option<S>, String> {
    Ok(match (a.known(), b.known()) {
        (Some(1), _) => Some(b),
        (_, Some(1)) | (Some(_), None) => Some(a),
        (None, Some(_)) => Some(b),
        (Some(ours), Some(theirs)) => (ours == theirs).then_some(a),
        (None, None) if a.is_unknown() || b.is_unknown() => Some(S::unknown()),
        (None, None) => Some(S::apply(Operator::Broadcast, &a, &b)?),
    })
}
