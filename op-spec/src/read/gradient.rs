//! Checks that a gradient op fits its forward op.

use crate::{ArgDef, OpDef, print};

/// Every way in which `backward` breaks the convention for the gradient of `forward`.
pub(super) fn check(forward: &OpDef, backward: &OpDef) -> Vec<String> {
    let (name, gradient) = (&forward.name, &backward.name);
    if forward.is_stateful() || forward.all_args().any(|arg| arg.is_ref) {
        return vec![format!("op {name} is stateful or has a `Ref`, so it can have no gradient")];
    }
    let mut faults = Vec::new();
    if backward.all_args().any(|arg| arg.is_ref) {
        faults.push(format!("op {gradient} has a `Ref`, so it cannot be a gradient"));
    }
    if backward.outputs.is_empty() {
        faults.push(format!("op {gradient} needs an output `grad_<input>`"));
    }
    let mut compare = |arg: &ArgDef, counterpart: Option<&ArgDef>, rule: &str| {
        let Some(counterpart) = counterpart else {
            return faults
                .push(format!("`{}` of op {gradient} must be {rule} of op {name}", arg.name));
        };
        let (found, due) = (dtype(backward, arg), dtype(forward, counterpart));
        if found != due {
            faults
                .push(format!("`{}` of op {gradient} must be `{due}`, but is `{found}`", arg.name));
        }
    };
    for input in backward.inputs.iter() {
        let same = forward.all_args().find(|arg| arg.name == input.name);
        let rule = "an input, an output or `grad_<output>`";
        compare(input, same.or_else(|| differentiated(&forward.outputs, input)), rule);
    }
    for output in backward.outputs.iter() {
        compare(output, differentiated(&forward.inputs, output), "`grad_<input>` for an input");
    }
    for attr in backward.attrs.iter() {
        let found = attr.type_name();
        if !forward.attrs.iter().any(|ours| ours.name == attr.name && ours.type_name() == found) {
            let attr = &attr.name;
            faults.push(format!("op {gradient} has attr `{attr}: {found}`, which op {name} lacks"));
        }
    }
    faults
}

/// The arg `x` that `grad_x` refers to.
fn differentiated<'a>(args: &'a [ArgDef], gradient: &ArgDef) -> Option<&'a ArgDef> {
    let name = gradient.name.strip_prefix("grad_")?;
    args.iter().find(|arg| arg.name == name)
}

fn dtype(op: &OpDef, arg: &ArgDef) -> String {
    print::arg_type(op, &ArgDef { shape: None, ..arg.clone() })
}
