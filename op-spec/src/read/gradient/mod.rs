//! Resolves a gradient op's names, and checks that it fits its forward op.

mod shapes;

use crate::{ArgDef, Gradient, GradientInput, OpDef, print};

/// How `backward` fits `forward`, or every way in which it does not.
pub(super) fn resolve(
    forward: &OpDef,
    backward: &OpDef,
    has_shape_fn: bool,
) -> Result<Gradient, Vec<String>> {
    let (name, op) = (&forward.name, &backward.name);
    if forward.is_stateful() || forward.all_args().any(|arg| arg.is_ref) {
        return Err(vec![format!(
            "op {name} is stateful or has a `Ref`, so it can have no gradient"
        )]);
    }
    let mut faults = Vec::new();
    if backward.all_args().any(|arg| arg.is_ref) {
        faults.push(format!("op {op} has a `Ref`, so it cannot be a gradient"));
    }
    if backward.outputs.is_empty() {
        faults.push(format!("op {op} needs an output `grad_<input>`"));
    }
    let mut compare = |arg: &ArgDef, counterpart: Option<&ArgDef>, rule: &str| {
        let Some(counterpart) = counterpart else {
            return faults.push(format!("`{}` of op {op} must be {rule} of op {name}", arg.name));
        };
        let (found, due) = (dtype(backward, arg), dtype(forward, counterpart));
        if found != due {
            faults.push(format!("`{}` of op {op} must be `{due}`, but is `{found}`", arg.name));
        }
    };
    let (mut inputs, mut outputs, mut attrs) = (Vec::new(), Vec::new(), Vec::new());
    for arg in backward.inputs.iter() {
        let input = (position(&forward.inputs, &arg.name).map(GradientInput::Input))
            .or_else(|| position(&forward.outputs, &arg.name).map(GradientInput::Output))
            .or_else(|| differentiated(&forward.outputs, arg).map(GradientInput::GradientOf));
        let rule = "an input, an output or `grad_<output>`";
        compare(arg, input.map(|input| input.counterpart(forward)), rule);
        inputs.extend(input);
    }
    for arg in backward.outputs.iter() {
        let input = differentiated(&forward.inputs, arg);
        compare(arg, input.map(|input| &forward.inputs[input]), "`grad_<input>` for an input");
        outputs.extend(input);
    }
    for attr in backward.attrs.iter() {
        let (attr, ty) = (&attr.name, attr.type_name());
        match forward.attr_index(attr).filter(|&index| forward.attrs[index].type_name() == ty) {
            Some(index) => attrs.push(index),
            None => faults.push(format!("op {op} has attr `{attr}: {ty}`, which op {name} lacks")),
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let (inputs, outputs, attrs) = (inputs.into(), outputs.into(), attrs.into());
    let gradient = Gradient { op: op.clone(), inputs, outputs, attrs };
    shapes::check(forward, backward, &gradient, has_shape_fn).map_err(|fault| vec![fault])?;
    Ok(gradient)
}

/// Refuses a second derivative of which a part would be dropped: one that goes to an output of
/// `forward` through which no gradient flows.
pub(super) fn check_second(forward: &OpDef, backward: &OpDef) -> Option<String> {
    let (first, second) = (forward.gradient.as_ref()?, backward.gradient.as_ref()?);
    second.outputs.iter().find_map(|&input| match first.inputs[input] {
        GradientInput::Output(output) if !first.flows_through(output) => {
            let name = &forward.outputs[output].name;
            Some(format!(
                "op {} makes `grad_{name}`, which would be lost, since op {} does not take it",
                second.op, first.op
            ))
        }
        _ => None,
    })
}

fn position(args: &[ArgDef], name: &str) -> Option<usize> {
    args.iter().position(|arg| arg.name == name)
}

/// The position of the arg `x` that `grad_x` refers to.
fn differentiated(args: &[ArgDef], gradient: &ArgDef) -> Option<usize> {
    position(args, gradient.name.strip_prefix("grad_")?)
}

fn dtype(op: &OpDef, arg: &ArgDef) -> String {
    print::arg_type(op, &ArgDef { shape: None, ..arg.clone() })
}
