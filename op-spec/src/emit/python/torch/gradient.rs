//! Wires an op's gradient op into autograd.

use super::super::Face;
use super::super::source::{Source, wrap};
use super::schema;
use crate::{ArgType, Gradient, GradientInput, OpDef, print};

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
    let op = Some(forward.op).filter(|op| schema::is_differentiable(op))?;
    let gradient = op.gradient.as_ref()?;
    let (mut tensors, mut values) = (Kept("_tensors", Vec::new()), Kept("_values", Vec::new()));
    let inputs = print::join(gradient.inputs.iter().map(|input| match input {
        GradientInput::Input(index) => tensors.add(format!("_args[{index}]")),
        GradientInput::Output(index) => tensors.add(format!("_outputs[{index}]")),
        GradientInput::GradientOf(index) => format!("_grads[{index}]"),
    }));
    let attr = |(attr, _)| values.add(attr_value(op, gradient, attr, source));
    let attrs = print::join(backward.op.parameters().into_iter().map(attr));

    let lists = vec![format!("[{inputs}]"), format!("[{attrs}]")];
    let (method, args) = if op.is_random() && backward.op.is_random() {
        let key = tensors.add(format!("_args[{}]", op.inputs.len() + op.parameters().len()));
        ("call_with_key", [lists, vec![key]].concat())
    } else if schema::owns_kernel(backward.op) {
        ("call", lists)
    } else {
        ("function", [inputs, attrs].into_iter().filter(|it| !it.is_empty()).collect())
    };
    let flows: Vec<_> = (0..op.outputs.len()).filter(|&it| gradient.flows_through(it)).collect();
    let [tensors, values] = [tensors, values].map(|kept| print::join(kept.1));
    let head = format!("call=lambda _grads, _tensors, _values: {backward_entry}.{method}");
    let parts = [
        format!("covers={:?}", gradient.outputs),
        format!("flows={flows:?}"),
        format!("keep=lambda _args, _outputs: ([{tensors}], [{values}])"),
        wrap(&head, &args, "").replace('\n', "\n    "),
    ];
    Some(wrap(&format!("{entry}.set_gradient"), &parts, ""))
}

/// The value of an attr of the gradient op, from the args of the forward call.
fn attr_value(op: &OpDef, gradient: &Gradient, attr: usize, source: &mut Source) -> String {
    let attr = gradient.attrs[attr];
    let Some((index, input)) = op.inputs.iter().enumerate().find(|(_, it)| it.uses(attr)) else {
        return format!("_args[{}]", op.inputs.len() + schema::attr_position(op, attr));
    };
    match input.ty {
        _ if input.count == Some(attr) => format!("{}(_args[{index}])", source.builtin("len")),
        ArgType::AttrList(_) => format!("[_it.dtype for _it in _args[{index}]]"),
        _ if input.is_list() => format!("_args[{index}][0].dtype"),
        _ => format!("_args[{index}].dtype"),
    }
}
