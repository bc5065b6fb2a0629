//! Calls just outside each bound of a spec.

use op_model::sample::{Dice, clauses};
use op_model::{ArgDef, ArgType, AttrKind, AttrValue, DimRule, Expr, print};

use super::Call;
use super::numbers::{epsilon, from_reals, reals};
use super::recipe::Recipe;
use super::values::ends;
use crate::{DType, Tensor};

/// A call, and what it does that it must not.
pub(super) type Breach = (Call, String);

/// Calls that each differ in one way from the valid `call` of a recipe.
pub(super) fn breaches(recipe: &Recipe, call: &Call) -> Vec<Breach> {
    let mut all = [attrs(recipe, call), requirements(recipe, call)].concat();
    for place @ (input, at) in call.places() {
        let (arg, tensor) = (&call.op.def.inputs[input], &call.inputs[input][at]);
        let changes =
            [shapes(call, arg, tensor), dtypes(call, arg, tensor), domain(recipe, arg, tensor)];
        all.extend(changes.concat().into_iter().map(|(tensor, breach)| {
            let mut call = call.clone();
            call.inputs[place.0][place.1] = tensor;
            (call, format!("input `{}` {breach}", arg.name))
        }));
    }
    all
}

/// The call of a changed recipe. If no inputs go with that, those of the valid call serve.
fn rebuilt(recipe: &Recipe, valid: &Call) -> Option<Call> {
    let mut bare = recipe.bare_call();
    recipe.any_call().ok().or_else(|| {
        bare.inputs.clone_from(&valid.inputs);
        (bare.attrs != valid.attrs).then_some(bare)
    })
}

fn attrs(recipe: &Recipe, call: &Call) -> Vec<Breach> {
    let mut all = Vec::new();
    for (index, attr) in call.op.def.attrs.iter().enumerate() {
        let elements = recipe.sample.attrs[index].iter().flat_map(AttrValue::elements);
        let too_small =
            attr.minimum.and_then(|least| least.checked_sub(1)).and_then(|it| match attr.is_list {
                true => Some(AttrValue::list(attr.kind, elements.take(it.try_into().ok()?))),
                false => Some(AttrValue::Int(it)),
            });
        let stranger = match attr.kind {
            _ if attr.allowed.is_empty() || call.op.def.is_inferred(index) => None,
            AttrKind::Type => other_dtype(&attr.allowed_dtypes()).map(AttrValue::Type),
            _ => Some(AttrValue::String(
                [&attr.allowed_strings().concat()[..], b"?"].concat().into(),
            )),
        };
        let stranger =
            stranger.map(|it| if attr.is_list { AttrValue::list(attr.kind, [it]) } else { it });
        for value in [too_small, stranger].into_iter().flatten() {
            let breach = format!("attr `{}` is {}", attr.name, print::brief(&value));
            let mut changed = recipe.clone();
            changed.sample.attrs[index] = Some(value);
            all.extend(rebuilt(&changed, call).map(|call| (call, breach)));
        }
    }
    all
}

fn requirements(recipe: &Recipe, call: &Call) -> Vec<Breach> {
    let (op, dice) = (call.op.def, &mut Dice::new(recipe.seed, &[0, 1, 2, 3]));
    let breach = |clause: &Expr| {
        let mut changed = recipe.clone();
        changed.sample.steer(op, clause, false, &[], dice).then_some(())?;
        // Only attrs can be changed without the inputs.
        let names = || (0..op.dims.len()).filter(|&name| clause.mentions(&Expr::Dim(name)));
        let is_inferred = |attr| {
            op.is_inferred(attr)
                && (clause.mentions(&Expr::Attr(attr)) || clause.mentions(&Expr::Len(attr)))
        };
        let call = match names().next().is_some() || (0..op.attrs.len()).any(is_inferred) {
            true => changed
                .any_call()
                .ok()
                .filter(|call| call.inputs.iter().all(|it| !it.is_empty()))?,
            false => rebuilt(&changed, call)?,
        };
        names()
            .all(|name| uses(&call, name) > 0)
            .then(|| (call, format!("`{}` does not hold", print::expr(op, clause))))
    };
    clauses(op).into_iter().filter_map(breach).collect()
}

/// How many axes of a call's inputs have a name as their size.
fn uses(call: &Call, name: usize) -> usize {
    let count = |arg: &ArgDef| {
        arg.rule().iter().filter(|it| **it == DimRule::Size(Expr::Dim(name))).count()
    };
    call.op.def.inputs.iter().zip(&call.inputs).map(|(arg, group)| count(arg) * group.len()).sum()
}

type Change = (Tensor, String);

/// A tensor of other sizes or another dtype, with as many of the same numbers as fit.
fn recast(tensor: &Tensor, dtype: DType, sizes: &[usize]) -> Option<Tensor> {
    let len = crate::element_count(sizes);
    from_reals(dtype, sizes, &[reals(tensor).first().copied().unwrap_or(0.0)][..len.min(1)]).ok()
}

fn shapes(call: &Call, arg: &ArgDef, tensor: &Tensor) -> Vec<Change> {
    let (sizes, rule) = (tensor.shape(), arg.rule());
    let is_bound = |item: &DimRule| match item {
        DimRule::Size(Expr::Dim(name)) => uses(call, *name) > 1,
        DimRule::Size(Expr::Literal(_)) => true,
        DimRule::Size(Expr::Attr(attr) | Expr::Len(attr)) => !call.op.def.is_inferred(*attr),
        _ => false,
    };
    // Axes before any group count from the start, and those after all groups from the end.
    let leading = rule.iter().take_while(|it| it.is_one_dim()).enumerate();
    let trailing = rule.iter().rev().take_while(|it| it.is_one_dim() && arg.rank().is_none());
    let axes =
        leading.chain((0..sizes.len()).rev().zip(trailing)).filter(|(_, item)| is_bound(item));
    let longer = axes.map(|(axis, _)| {
        let mut sizes = sizes.to_vec();
        sizes[axis] += 1;
        sizes
    });
    let higher = arg.rank().map(|_| [sizes, &[1]].concat());
    let change = |sizes: Vec<usize>| {
        Some((recast(tensor, tensor.dtype(), &sizes)?, format!("has shape {sizes:?}")))
    };
    longer.chain(higher).filter_map(change).collect()
}

fn other_dtype(allowed: &[DType]) -> Option<DType> {
    DType::ELEMENTS.into_iter().rfind(|dtype| !allowed.contains(dtype))
}

fn dtypes(call: &Call, arg: &ArgDef, tensor: &Tensor) -> Vec<Change> {
    let allowed =
        if let ArgType::Acc(_) = arg.ty { vec![tensor.dtype()] } else { call.op.def.dtypes(arg) };
    let other = other_dtype(&allowed).filter(|_| !allowed.is_empty());
    Vec::from_iter(
        other.and_then(|it| Some((recast(tensor, it, tensor.shape())?, format!("is {it}")))),
    )
}

fn domain(recipe: &Recipe, arg: &ArgDef, tensor: &Tensor) -> Vec<Change> {
    let (values, dtype) = (reals(tensor), tensor.dtype());
    let (Some(domain), Some(last)) = (&arg.domain, values.len().checked_sub(1)) else {
        return Vec::new();
    };
    // An end may depend on an input that the call is without, and then limits nothing.
    let [start, end] =
        if recipe.given.contains(&false) { [f64::NAN; 2] } else { ends(domain, &recipe.solver()) };
    let step = |from: f64| epsilon(dtype).map_or(1.0, |it| 2.0 * it * from.abs().max(1e-3));
    let past = if domain.includes_end { end + step(end) } else { end };
    let mut changes = vec![(0, start - step(start)), (last, past)];
    changes.retain(|(_, value)| value.abs() < 1e15);
    changes.extend(epsilon(dtype).map(|_| (last / 2, f64::NAN)));
    if domain.is_sorted && tensor.shape().last().is_some_and(|&len| len > 1) {
        changes.push((last - 1, values[last] + step(values[last])));
    }
    let change = |(at, value): (usize, f64)| {
        let mut values = values.clone();
        values[at] = value;
        let changed = from_reals(dtype, tensor.shape(), &values).ok()?;
        // An integer dtype may not reach past the end.
        (epsilon(dtype).is_some() || reals(&changed)[at] == value)
            .then(|| (changed, format!("has {value} as element {at}")))
    };
    changes.into_iter().filter_map(change).collect()
}
