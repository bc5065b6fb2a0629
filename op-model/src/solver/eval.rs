//! Works out the items of a rule from the names that are bound.

use super::arithmetic::{apply, broadcast};
use super::{Solver, known};
use crate::expr::position;
use crate::{AttrValue, DimRule, Dims, Expr, Operator, Size, Value, print};

impl<S: Size> Solver<'_, S> {
    /// Numbers are worked out by [`Expr::eval`], and only what is left goes to the host. A condition
    /// comes to 1 or 0.
    pub(super) fn eval(&self, expr: &Expr) -> Result<S, String> {
        let (operator, operands) = match (expr.eval(self.scope()), expr) {
            (Value::Int(number), _) => return Ok(S::number(number)),
            (Value::Bool(holds), _) => return Ok(S::number(holds.into())),
            (_, Expr::Dim(name)) => return Ok(self.size_of(*name)),
            (_, Expr::Attr(attr)) => return Ok(self.symbol(*attr, 0)),
            (_, Expr::Apply(operator, operands)) => (*operator, &**operands),
            (_, Expr::Literal(_) | Expr::Len(_)) => return Ok(S::unknown()),
        };
        match (operator, operands) {
            (Operator::If, [condition, yes, no]) => match self.eval(condition)? {
                holds if let Some(holds) = holds.value() => {
                    self.eval(if holds == 1 { yes } else { no })
                }
                holds => apply(operator, &[holds, self.eval(yes)?, self.eval(no)?]),
            },
            (Operator::Index, [Expr::Attr(attr), index]) => Ok(self
                .eval(index)?
                .value()
                .map_or_else(S::unknown, |index| self.symbol(*attr, index))),
            _ => {
                let operands = operands.iter().map(|it| self.eval(it));
                apply(operator, &operands.collect::<Result<Dims<S>, _>>()?)
            }
        }
    }

    fn symbols(&self, attr: usize) -> Option<&Dims<S>> {
        self.symbolic_attrs.iter().find(|(index, _)| *index == attr).map(|(_, sizes)| sizes)
    }

    fn symbol(&self, attr: usize, index: i64) -> S {
        let symbol = self.symbols(attr).and_then(|it| Some(it[position(index, it.len())?].clone()));
        symbol.unwrap_or_else(S::unknown)
    }

    /// The dims of an item that may stand for several, if their number is known.
    pub(super) fn several(&self, item: &DimRule) -> Result<Option<Dims<S>>, String> {
        Ok(match item {
            DimRule::Group(name) => self.names[*name].as_ref().map(|group| group.dims.clone()),
            DimRule::Broadcast(groups) => self.broadcast(groups)?,
            DimRule::Listed(attr) => match self.attrs.get(*attr) {
                Some(Value::Items(list @ AttrValue::Ints(sizes)))
                    if sizes.iter().any(|&it| it < 0) =>
                {
                    let (name, list) = (&self.op.attrs[*attr].name, print::brief(list));
                    return Err(format!(
                        "attr `{name}` gives sizes, which cannot be negative, but is {list}"
                    ));
                }
                Some(Value::Items(AttrValue::Ints(sizes))) => {
                    Some(sizes.iter().copied().map(S::number).collect())
                }
                Some(&Value::List(len)) => Some(
                    self.symbols(*attr)
                        .cloned()
                        .unwrap_or_else(|| smallvec::from_elem(S::unknown(), len)),
                ),
                _ => None,
            },
            _ => None,
        })
    }

    fn broadcast(&self, names: &[usize]) -> Result<Option<Dims<S>>, String> {
        let mut result = Dims::<S>::new();
        for group in names.iter().filter_map(|&name| self.names[name].as_ref()) {
            let missing = group.dims.len().saturating_sub(result.len());
            (0..missing).for_each(|_| result.insert(0, S::number(1)));
            for (ours, theirs) in result.iter_mut().rev().zip(group.dims.iter().rev()) {
                *ours =
                    broadcast(ours.clone(), theirs.clone())?.ok_or_else(|| self.clash(names))?;
            }
        }
        Ok(names.iter().all(|&name| self.names[name].is_some()).then_some(result))
    }

    #[cold]
    fn clash(&self, names: &[usize]) -> String {
        let groups = || names.iter().filter_map(|&name| self.names[name].as_ref());
        let listed = |mut items: Vec<String>| {
            let last = items.pop().unwrap_or_default();
            format!("{} and {last}", items.join(", "))
        };
        let inputs = listed(groups().map(|it| format!("`{}`", it.source.1.name)).collect());
        let shapes = listed(groups().map(|it| known(&it.dims).to_string()).collect());
        let are_whole = groups().all(|it| it.source.1.rule().len() == 1);
        let part = if are_whole { "shapes" } else { "the dims" };
        format!("inputs {inputs} have {part} {shapes}, which do not broadcast")
    }

    /// Says what an expression comes to, or why it comes to nothing.
    #[cold]
    pub(super) fn describe(&self, expr: &Expr) -> String {
        let value = |expr| Expr::eval(expr, self.scope());
        let text = print::expr(self.op, expr);
        let (operator, operands) = match (value(expr), expr) {
            (_, Expr::Apply(Operator::If, operands))
                if let Value::Bool(holds) = value(&operands[0]) =>
            {
                return self.describe(&operands[if holds { 1 } else { 2 }]);
            }
            (Value::Int(size), _) => return format!("{text} is {size}"),
            (_, Expr::Apply(operator, operands)) => (operator, &**operands),
            _ => return format!("{text} is not known"),
        };
        match (operator, operands) {
            _ if let Some(inner) = operands.iter().find(|it| value(it) == Value::Undefined) => {
                self.describe(inner)
            }
            (Operator::Index, [list, _]) => {
                let len = value(list).list_len().unwrap_or_default();
                format!("there is no {text}, since len({}) is {len}", print::expr(self.op, list))
            }
            (Operator::Broadcast, [a, b]) => {
                format!("{} and {}, which do not broadcast", self.describe(a), self.describe(b))
            }
            (Operator::CeilDiv, [_, b]) => {
                format!("{text} needs a positive divisor, and {}", self.describe(b))
            }
            _ => format!("{text} overflows or divides by zero"),
        }
    }
}
