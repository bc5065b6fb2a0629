//! Wires an op's gradient op into autograd.

use super::super::Face;
use super::super::source::{Source, string, wrap};
use super::{facts, sparse};
use crate::{ArgDef, ArgType, GradientAttr, GradientInput, GradientOutput, OpDef, print};

/// The expressions that the forward pass keeps, and the list in which they come back.
struct Kept(&'static str, Vec<String>);

impl Kept {
    /// Keeps an expression, and returns the one that brings it back.
    fn add(&mut self, expression: String) -> String {
        self.1.push(expression);
        format!("{}[{}]", self.0, self.1.len() - 1)
    }
}

/// The call of `set_gradient`. Each op comes with the name of its table entry.
pub(super) fn gradient(
    (forward, entry): (&Face<'_>, &str),
    (backward, backward_entry): (&Face<'_>, &str),
    source: &mut Source,
) -> Option<String> {
    let op = Some(forward.op).filter(|op| facts::is_differentiable(op))?;
    let gradient = op.gradient.as_ref()?;
    let (mut tensors, mut values) = (Kept("_tensors", Vec::new()), Kept("_values", Vec::new()));
    let inputs = print::join(gradient.inputs.iter().map(|&input| match input {
        GradientInput::GradientOf(_) => tensor(input),
        _ => tensors.add(tensor(input)),
    }));
    let attr = |(attr, _): (usize, _)| values.add(attr_value(op, gradient.attrs[attr], source));
    let attrs = backward.op.parameters().into_iter().map(attr);
    let attrs = print::join(attrs.chain(sparse(backward.op, "False")));

    let after_attrs = op.inputs.len() + op.parameters().len();
    let mut args: Vec<_> =
        [&inputs, &attrs].into_iter().filter(|it| !it.is_empty()).cloned().collect();
    let mut method = "function";
    if op.is_random() && backward.op.is_random() {
        // It gets the forward call's key.
        args.push(
            tensors.add(format!("_args[{}]", after_attrs + usize::from(gradient.has_rows()))),
        );
        args.extend(backward.op.is_stateful().then(|| "None, _library.SHARED".into()));
    } else if facts::owns_kernel(backward.op) {
        (method, args) = ("call", vec![format!("[{inputs}]"), format!("[{attrs}]")]);
    }
    let (flows, constants): (Vec<_>, Vec<_>) =
        (0..op.outputs.len()).partition(|&it| gradient.flows_through(it));
    let is_watched = |output: &ArgDef| {
        output.is_saved
            && facts::is_continuous(op, output)
            && !op.has_whole_second_derivative(backward.op)
    };
    let (watched, constants): (Vec<usize>, Vec<_>) =
        constants.into_iter().partition(|&it| is_watched(&op.outputs[it]));
    let positions = |kind: fn(usize) -> GradientOutput| {
        let entry = |input| Some(format!("{input}: {}", gradient.position(kind(input))?));
        format!("{{{}}}", print::join(gradient.covered().filter_map(entry)))
    };
    let [tensors, values] = [tensors, values].map(|kept| print::join(kept.1));
    let head = format!("call=lambda _grads, _tensors, _values: {backward_entry}.{method}");
    let mut parts = vec![
        string(backward.op.name.as_bytes()),
        format!("covers={}", positions(GradientOutput::Values)),
        format!("flows={flows:?}"),
        format!("keep=lambda _args, _outputs: ([{tensors}], [{values}])"),
        wrap(&head, &args, "").replace('\n', "\n    "),
    ];
    parts.extend((!constants.is_empty()).then(|| format!("constants={constants:?}")));
    parts.extend((!watched.is_empty()).then(|| format!("watched={watched:?}")));
    parts.extend(gradient.has_rows().then(|| format!("rows={}", positions(GradientOutput::Rows))));
    parts.extend(sparse(op, &format!("sparse={after_attrs}")));
    Some(wrap(&format!("{entry}.set_gradient"), &parts, ""))
}

fn tensor(tensor: GradientInput) -> String {
    match tensor {
        GradientInput::Input(index) => format!("_args[{index}]"),
        GradientInput::Output(index) => format!("_outputs[{index}]"),
        GradientInput::GradientOf(index) => format!("_grads[{index}]"),
    }
}

/// The value of an attr of the gradient op, from the forward call.
fn attr_value(op: &OpDef, attr: GradientAttr, source: &mut Source) -> String {
    let attr = match attr {
        GradientAttr::Attr(attr) => attr,
        GradientAttr::Size(of, axis) => return format!("{}.shape[{axis}]", tensor(of)),
        GradientAttr::Sizes(of, before, after) => {
            let end = if after == 0 { String::new() } else { format!("-{after}") };
            return format!("[*{}.shape[{before}:{end}]]", tensor(of));
        }
    };
    let users = || op.inputs.iter().enumerate().filter(|(_, it)| it.uses(attr));
    let Some((index, input)) = users().min_by_key(|(_, it)| it.is_optional()) else {
        return format!("_args[{}]", op.inputs.len() + facts::attr_position(op, attr));
    };
    match input.ty {
        _ if input.count == Some(attr) => format!("{}(_args[{index}])", source.builtin("len")),
        ArgType::AttrList(_) => format!("[_it.dtype for _it in _args[{index}]]"),
        _ if input.is_list() => format!("_args[{index}][0].dtype"),
        _ if input.is_optional() => {
            let default = source.default(&op.attrs[attr]).unwrap_or_default();
            let first = |rest, (index, _)| {
                format!("_args[{index}].dtype if _args[{index}] is not None else {rest}")
            };
            users().rev().fold(default, first)
        }
        _ => format!("_args[{index}].dtype"),
    }
}
