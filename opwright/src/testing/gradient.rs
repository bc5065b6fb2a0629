//! Holds a gradient op to its forward op.

use op_model::digest::mix;
use op_model::{AttrValue, Gradient, GradientInput, GradientOutput};

use super::findings::Fault;
use super::numbers::{epsilon, from_reals, reals, show, weight};
use super::run::results;
use super::slope::{Finding, Rise, judge};
use super::{Call, Cases, Check};
use crate::registry::{self, CPU};
use crate::{DType, ErrorKind, Group, OpInfo, Result, Tensor, element_count};

type Tensors = Vec<Group<Tensor>>;
/// Runs an op on some inputs, unless they are not valid.
type Function<'a> = &'a dyn Fn(&Call) -> Result<Option<Tensors>, Fault>;

/// A backward pass.
pub(crate) struct Backward {
    /// For each output that a gradient flows through, that gradient.
    pub given: Tensors,
    /// For each input that the gradient op covers, its gradient, which is dense.
    pub found: Tensors,
    call: Call,
    outputs: Tensors,
}

/// The gradient op of an op, if it can run.
pub(super) fn gradient_op(op: &OpInfo) -> Option<&'static OpInfo> {
    let name = &op.def.gradient.as_ref()?.op;
    let found = registry::all().find(|it| it.module == op.module && it.def.name == *name);
    found.filter(|it| registry::devices(it).contains(&CPU))
}

/// The ops whose gradient op this is.
pub(super) fn forward_ops(op: &OpInfo) -> impl Iterator<Item = &'static OpInfo> {
    let names_it = |it: &&OpInfo| it.def.gradient.as_ref().is_some_and(|it| it.op == op.def.name);
    registry::all().filter(names_it).filter(|it| it.module == op.module)
}

/// Whether the op's gradient is to be judged on its own calls. That of a gradient op which takes what is
/// saved is judged on the forward op's, where the saved values move with the inputs.
pub(super) fn has_own_gradient(cases: &Cases) -> bool {
    gradient_op(cases.op).is_some()
        && cases.has(Check::Gradient)
        && !forward_ops(cases.op).any(|forward| goes_through_saved(forward, cases.op))
}

fn goes_through_saved(forward: &OpInfo, backward: &OpInfo) -> bool {
    forward.def.outputs.iter().any(|it| it.is_saved)
        && forward.def.has_whole_second_derivative(backward.def)
}

/// How many derivatives of a call are confirmed, and its backward pass.
pub(super) fn check(
    cases: &Cases,
    call: &Call,
    outputs: &[Group<Tensor>],
) -> Result<(usize, Option<Backward>), Fault> {
    if call.op.def.gradient.is_none() {
        return Ok((0, None));
    }
    let forward =
        |call: &Call| if cases.admits(call) { results(call).map(Result::ok) } else { Ok(None) };
    let check_call = |call: &Call, outputs: &[Group<Tensor>]| {
        let Some(first) = backward(call, outputs)? else { return Ok((0, None)) };
        let mut slopes = 0;
        if has_own_gradient(cases) {
            slopes += probe(call, outputs, &first, &forward)?;
        }
        if goes_through_saved(call.op, first.call.op)
            && Cases::of(first.call.op).has(Check::Gradient)
        {
            let function = |moved: &Call| with_saved(call, moved, &forward);
            let second = backward(&first.call, &first.outputs)?;
            second
                .map_or(Ok(0), |second| probe(&first.call, &first.outputs, &second, &function))?;
        }
        Ok((slopes, Some(first)))
    };
    match check_call(call, outputs) {
        // Right on a kink, or where a rule divides by zero, any convention is allowed. A fault that is
        // real is still there a little way off.
        Err(fault @ Fault { check: Check::Gradient, .. }) => {
            let is_there = |by: f64| {
                let nearby = call.nudged(|value, weight| value + weight * by);
                let outputs = forward(&nearby).ok().flatten();
                outputs.is_some_and(|it| {
                    check_call(&nearby, &it).is_err_and(|it| it.site == fault.site)
                })
            };
            let is_real = [0.025, -0.017, 0.007].into_iter().all(is_there);
            if is_real && cases.has(Check::Gradient) { Err(fault) } else { Ok((0, None)) }
        }
        checked => checked,
    }
}

/// Calls the gradient op, if there is one for these dtypes.
fn backward(call: &Call, outputs: &[Group<Tensor>]) -> Result<Option<Backward>, Fault> {
    let (Some(gradient), Some(op)) = (&call.op.def.gradient, gradient_op(call.op)) else {
        return Ok(None);
    };
    let broken = |error| Check::Gradient.fault(format_args!("its gradient fails: {error}"));
    // Few digits make a message easier to read.
    let mut weights = (0..).map(|at| (weight(at) * 16.0).round() / 16.0);
    let mut like = |it: &Tensor| {
        let len = element_count(it.shape()) << u8::from(it.dtype().is_complex());
        from_reals(it.dtype(), it.shape(), &Vec::from_iter(weights.by_ref().take(len)))
    };
    let mut given = Vec::new();
    for (output, group) in outputs.iter().enumerate() {
        let flows = gradient.flows_through(output);
        given.push(if flows { group.try_map(&mut like).map_err(broken)? } else { Group::Absent });
    }
    let tensors = |input| match input {
        GradientInput::Input(at) => &call.inputs[at],
        GradientInput::Output(at) => &outputs[at],
        GradientInput::GradientOf(at) => &given[at],
    };
    let (mut back, attrs) = (Call::new(op).key(call.key), all_attrs(call));
    back.inputs = gradient.inputs.iter().map(|&input| tensors(input).clone()).collect();
    for (attr, _) in op.def.parameters() {
        back.attrs[attr] =
            gradient.attrs[attr].value(&attrs, |it| Some(tensors(it).first()?.shape().into()));
    }
    let in_gradient = |it: Fault| {
        it.check.fault(format_args!("in its gradient op {}, {}", op.def.name, it.problem))
    };
    let made = match results(&back).map_err(in_gradient)? {
        Ok(made) => made,
        // A gradient may be implemented for fewer dtypes.
        Err(error) if error.kind() == ErrorKind::Type => return Ok(None),
        Err(error) => return Err(broken(error)),
    };
    let found =
        (0..call.inputs.len()).map(|input| dense(gradient, input, &call.inputs[input], &made));
    let found = found.collect::<Result<_>>().map_err(broken)?;
    Ok(Some(Backward { given, found, call: back, outputs: made }))
}

/// With the defaults, and with what the inputs determine.
fn all_attrs(call: &Call) -> Vec<Option<AttrValue>> {
    let op = call.op.def;
    let value = |(attr, def): (usize, &op_model::AttrDef)| {
        let mut users = op.inputs.iter().zip(&call.inputs).filter(|(input, _)| input.uses(attr));
        let shown = users.find_map(|(input, group)| {
            let mut dtypes = group.iter().map(|it| AttrValue::Type(it.dtype()));
            match def.is_list {
                _ if input.count == Some(attr) => Some(AttrValue::Int(group.len() as i64)),
                true => Some(AttrValue::list(def.kind, dtypes)),
                false => dtypes.next(),
            }
        });
        shown.or_else(|| call.attrs[attr].clone()).or_else(|| def.default.clone())
    };
    op.attrs.iter().enumerate().map(value).collect()
}

/// The gradient of an input, from what the gradient op has `made`.
fn dense(
    gradient: &Gradient,
    input: usize,
    tensors: &Group<Tensor>,
    made: &Tensors,
) -> Result<Group<Tensor>> {
    let [values, rows] = [GradientOutput::Values(input), GradientOutput::Rows(input)]
        .map(|output| gradient.position(output).map(|position| &made[position]));
    let (Some(values), Some(rows), Group::One(whole)) =
        (values.and_then(|it| it.first()), rows.and_then(|it| it.first()), tensors)
    else {
        let values = values.filter(|_| !tensors.is_empty()).cloned().unwrap_or(Group::Absent);
        let misfit =
            values.iter().zip(tensors.iter()).find(|(ours, theirs)| ours.shape() != theirs.shape());
        crate::ensure!(
            misfit.is_none(),
            "it has shape {:?}, where its input has another",
            misfit.map(|it| it.0.shape()).unwrap_or_default()
        );
        return Ok(values);
    };
    let (mut sums, count) = (vec![0.0; reals(whole).len()], whole.shape()[0]);
    let (width, values) = (sums.len() / count.max(1), reals(values));
    for (at, row) in reals(rows).into_iter().enumerate() {
        crate::ensure!((0.0..count as f64).contains(&row), "it names row {row} of {count}");
        let terms = values.iter().skip(at * width).take(width);
        sums[row as usize * width..].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    from_reals(whole.dtype(), whole.shape(), &sums).map(Group::One)
}

/// Runs a gradient op on inputs that have `moved`, with the saved values that go with them.
fn with_saved(
    forward_call: &Call,
    moved: &Call,
    forward: Function<'_>,
) -> Result<Option<Tensors>, Fault> {
    let (op, mut call, mut moved) = (forward_call.op.def, forward_call.clone(), moved.clone());
    let sources = op.gradient.iter().flat_map(|it| it.inputs.iter().copied());
    for (source, tensors) in sources.clone().zip(&moved.inputs) {
        if let GradientInput::Input(at) = source {
            call.inputs[at] = tensors.clone();
        }
    }
    let Some(outputs) = forward(&call)? else { return Ok(None) };
    for (source, tensors) in sources.zip(&mut moved.inputs) {
        match source {
            GradientInput::Output(at) if op.outputs[at].is_saved => *tensors = outputs[at].clone(),
            _ => {}
        }
    }
    results(&moved).map(Result::ok)
}

/// Compares some elements of each gradient with finite differences, and counts those that agree.
fn probe(
    call: &Call,
    outputs: &[Group<Tensor>],
    backward: &Backward,
    function: Function<'_>,
) -> Result<usize, Fault> {
    let flowing = |outputs: &[Group<Tensor>]| -> Vec<f64> {
        let groups = outputs.iter().zip(&backward.given).filter(|(_, given)| !given.is_empty());
        groups.flat_map(|(group, _)| group.iter()).flat_map(reals).collect()
    };
    let (before, weights, mut slopes) = (flowing(outputs), flowing(&backward.given), 0);
    let dtypes = || backward.given.iter().flat_map(|it| it.iter()).map(Tensor::dtype);
    if before.iter().any(|it| !it.is_finite()) || dtypes().any(|it| epsilon(it).is_none()) {
        return Ok(0);
    }
    for place @ (input, at) in call.places() {
        let (tensor, Some(claims)) = (&call.inputs[input][at], backward.found[input].get(at))
        else {
            continue;
        };
        let Some(own) = epsilon(tensor.dtype()) else { continue };
        let (values, claims, epsilon) =
            (reals(tensor), reals(claims), dtypes().filter_map(epsilon).fold(own, f64::max));
        // Floats of 16 bits leave no steps between those that are too long and those that are too short.
        if epsilon > f32::EPSILON.into() {
            continue;
        }
        let scale =
            claims.iter().filter(|it| it.is_finite()).fold(1.0, |most, it| it.abs().max(most));
        for element in elements_to_probe(&claims, call.key) {
            let rise = |step: f64| {
                let mut moved = values.clone();
                moved[element] += step * values[element].abs().max(1.0);
                let moved = call.changed(place, &moved);
                let step = reals(&moved.inputs[input][at])[element] - values[element];
                let after =
                    function(&moved)?.map(|it| flowing(&it)).filter(|it| it.len() == before.len());
                Ok(after.map(|after| rise(&before, &after, &weights, step, epsilon)))
            };
            match judge(claims[element], (epsilon, scale), rise)? {
                Finding::Agrees => slopes += 1,
                Finding::Unclear => {}
                Finding::Differs(slope) => {
                    return Err(mismatch(call, backward, place, element, [claims[element], slope]));
                }
            }
        }
    }
    Ok(slopes)
}

/// The two ends, where loops go wrong, the largest, and another.
fn elements_to_probe(claims: &[f64], seed: u64) -> Vec<usize> {
    let Some(last) = claims.len().checked_sub(1) else { return Vec::new() };
    let largest =
        (0..=last).max_by(|&a, &b| claims[a].abs().total_cmp(&claims[b].abs())).unwrap_or(0);
    let any = mix(seed ^ last as u64) as usize % claims.len();
    let mut elements =
        if last < 6 { Vec::from_iter(0..=last) } else { vec![0, largest, any, last] };
    elements.sort_unstable();
    elements.dedup();
    elements
}

fn rise(before: &[f64], after: &[f64], weights: &[f64], step: f64, epsilon: f64) -> Rise {
    // Outputs that stay as they are add no noise, but one of them may have been too coarse to move.
    let (mut change, mut size) = (0.0, before.iter().fold(1.0, |most, it| it.abs().max(most)));
    for ((before, after), weight) in
        before.iter().zip(after).zip(weights).filter(|(it, _)| it.0 != it.1)
    {
        change += weight * (after - before);
        size = size.hypot(weight * before.abs().max(1.0));
    }
    Rise { slope: change / step, noise: 2.0 * epsilon * size / step.abs() }
}

fn mismatch(
    call: &Call,
    backward: &Backward,
    (input, at): (usize, usize),
    element: usize,
    [claimed, slope]: [f64; 2],
) -> Fault {
    let (tensor, name) = (&call.inputs[input][at], &call.op.def.inputs[input].name);
    let element = element >> u8::from(tensor.dtype().is_complex());
    let given = call.op.def.outputs.iter().zip(&backward.given).filter_map(|(output, given)| {
        let values = reals(given.first()?);
        let rest = if values.len() > 8 { ", ..." } else { "" };
        let values = op_model::print::join(values.iter().take(8).map(|it| format!("{it:?}")));
        Some(format!("`grad_{}` = [{values}{rest}]", output.name))
    });
    let [claimed, slope] = [claimed, slope].map(|it| show(DType::Float, it));
    let site = format!("for element {element} of `{name}`, op {}", backward.call.op.def.name);
    let fault = Check::Gradient.fault(format_args!(
        "{site} gives the gradient {claimed}, but finite differences of op {} give {slope} (with {})",
        call.op.def.name,
        op_model::print::join(given),
    ));
    Fault { site, ..fault }
}
