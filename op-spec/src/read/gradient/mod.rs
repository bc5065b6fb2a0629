//! Resolves a gradient op's names, and checks that it fits its forward op.

mod attrs;
mod shapes;

use crate::{ArgDef, DType, Gradient, GradientInput, GradientOutput, OpDef, print};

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
    if backward.results().is_empty() {
        faults.push(format!("op {op} needs an output `grad_<input>`"));
    }
    let pair = Pair { forward, backward };
    let inputs = keep(backward.inputs.iter().map(|arg| pair.input(arg)), &mut faults);
    let outputs = keep(backward.results().iter().map(|arg| pair.output(arg)), &mut faults);
    let attrs = keep(
        backward.attrs.iter().map(|attr| attrs::resolve(forward, backward, attr)),
        &mut faults,
    );
    if !faults.is_empty() {
        return Err(faults);
    }
    let (inputs, outputs, attrs) = (inputs.into(), outputs.into(), attrs.into());
    let gradient = Gradient { op: op.clone(), inputs, outputs, attrs };
    pair.check_whole(&gradient)
        .and_then(|()| shapes::check(forward, backward, &gradient, has_shape_fn))
        .map_err(|fault| vec![fault])?;
    Ok(gradient)
}

fn keep<T>(verdicts: impl Iterator<Item = Result<T, String>>, faults: &mut Vec<String>) -> Vec<T> {
    verdicts.filter_map(|verdict| verdict.map_err(|fault| faults.push(fault)).ok()).collect()
}

struct Pair<'a> {
    forward: &'a OpDef,
    backward: &'a OpDef,
}

impl Pair<'_> {
    fn input(&self, arg: &ArgDef) -> Result<GradientInput, String> {
        let Self { forward, .. } = self;
        let input = (position(&forward.inputs, &arg.name).map(GradientInput::Input))
            .or_else(|| position(&forward.outputs, &arg.name).map(GradientInput::Output))
            .or_else(|| differentiated(&forward.outputs, &arg.name).map(GradientInput::GradientOf))
            .ok_or_else(|| self.stray(arg, "an input, an output or `grad_<output>`"))?;
        let counterpart = input.counterpart(forward);
        if counterpart.is_optional() && !arg.is_optional() {
            return Err(self.demand(arg, &format!("be optional, as `{}` is", counterpart.name)));
        }
        self.compare_types(arg, counterpart).map(|()| input)
    }

    fn output(&self, arg: &ArgDef) -> Result<GradientOutput, String> {
        let inputs = &self.forward.inputs;
        if let Some(input) = differentiated(inputs, &arg.name) {
            return self.compare_types(arg, &inputs[input]).map(|()| GradientOutput::Values(input));
        }
        let stem = arg.name.strip_suffix("_rows").unwrap_or_default();
        let input = differentiated(inputs, stem)
            .ok_or_else(|| self.stray(arg, "`grad_<input>` for an input"))?;
        let dtypes = self.backward.dtypes(arg);
        let holds_ids =
            !dtypes.is_empty() && dtypes.iter().all(|it| [DType::Int32, DType::Int64].contains(it));
        match position(self.backward.results(), stem) {
            None => Err(self
                .demand(arg, &format!("come with `{stem}`, which holds the values of those rows"))),
            Some(_) if inputs[input].is_list() || inputs[input].rank() == Some(0) => Err(format!(
                "`{}` of op {} has no rows, since it is a list or a scalar",
                inputs[input].name, self.forward.name
            )),
            Some(_) if arg.is_list() || arg.rank() != Some(1) || !holds_ids => {
                Err(self.demand(arg, "be `int64[n]` or `int32[n]`"))
            }
            Some(_) => Ok(GradientOutput::Rows(input)),
        }
    }

    /// The rules that need every name resolved.
    fn check_whole(&self, gradient: &Gradient) -> Result<(), String> {
        let Self { forward, backward } = self;
        for (arg, &(GradientOutput::Values(input) | GradientOutput::Rows(input))) in
            backward.results().iter().zip(&*gradient.outputs)
        {
            let comes_with = arg
                .optional_with
                .and_then(|it| gradient.inputs[it].counterpart(forward).optional_with);
            if let Some(other) = comes_with.filter(|&other| other != input) {
                let (other, input) = (&forward.inputs[other].name, &forward.inputs[input].name);
                return Err(self.demand(
                    arg,
                    &format!("be there whenever `{input}` is, but comes with `{other}`"),
                ));
            }
        }
        let mut parameters =
            forward.inputs.iter().map(|it| &it.name).chain(forward.attrs.iter().map(|it| &it.name));
        if gradient.has_rows() && parameters.any(|name| name == "sparse") {
            return Err(format!(
                "op {} gets `sparse` from its caller, since it has a gradient in rows, so choose another name",
                forward.name
            ));
        }
        Ok(())
    }

    fn compare_types(&self, arg: &ArgDef, counterpart: &ArgDef) -> Result<(), String> {
        let (found, due) =
            (print::tensor_type(self.backward, arg), print::tensor_type(self.forward, counterpart));
        if found == due {
            Ok(())
        } else {
            Err(self.demand(arg, &format!("be `{due}`, but is `{found}`")))
        }
    }

    fn stray(&self, arg: &ArgDef, rule: &str) -> String {
        self.demand(arg, &format!("be {rule} of op {}", self.forward.name))
    }

    fn demand(&self, arg: &ArgDef, what: &str) -> String {
        format!("`{}` of op {} must {what}", arg.name, self.backward.name)
    }
}

/// Refuses a second derivative of which a part would be dropped: one that goes to an output of
/// `forward` through which no gradient flows.
pub(super) fn check_second(forward: &OpDef, backward: &OpDef) -> Option<String> {
    let (first, second) = (forward.gradient.as_ref()?, backward.gradient.as_ref()?);
    second.covered().find_map(|input| match first.inputs[input] {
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
fn differentiated(args: &[ArgDef], gradient: &str) -> Option<usize> {
    position(args, gradient.strip_prefix("grad_")?)
}
