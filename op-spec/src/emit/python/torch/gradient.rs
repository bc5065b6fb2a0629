//! Wires an op's gradient op into autograd, by the names of its args.

use super::super::Face;
use super::super::source::{Source, wrap};
use super::schema;
use crate::{ArgDef, ArgType, print};

/// What the forward pass keeps, in the three groups that `set_gradient` describes.
#[derive(Default)]
struct Kept([Vec<String>; 3]);

impl Kept {
    const NAMES: [&str; 3] = ["_tensors", "_lists", "_values"];

    /// Keeps an expression, and returns the one that brings it back.
    fn add(&mut self, group: usize, expression: String) -> String {
        self.0[group].push(expression);
        format!("{}[{}]", Self::NAMES[group], self.0[group].len() - 1)
    }

    fn arg(&mut self, arg: &ArgDef, expression: String) -> String {
        self.add(usize::from(arg.is_list()), expression)
    }

    fn value(&mut self, expression: String) -> String {
        self.add(2, expression)
    }
}

/// The call of `set_gradient` on the table entry of `forward`.
pub(super) fn gradient(
    forward: &Face<'_>,
    entry: &str,
    backward: &Face<'_>,
    source: &mut Source,
) -> Option<String> {
    let op = Some(forward.op).filter(|op| schema::is_differentiable(op))?;
    let position = |args: &[ArgDef], name: &str| args.iter().position(|arg| arg.name == name);
    let differentiated = |args, name: &str| position(args, name.strip_prefix("grad_")?);
    let (mut kept, mut args) = (Kept::default(), Vec::new());
    for arg in backward.op.inputs.iter() {
        args.push(match (position(&op.inputs, &arg.name), position(&op.outputs, &arg.name)) {
            (Some(index), _) => kept.arg(arg, format!("_args[{index}]")),
            (_, Some(_)) if op.outputs.len() == 1 => kept.arg(arg, "_output".into()),
            (_, Some(index)) => kept.arg(arg, format!("_output[{index}]")),
            _ => format!("_grads[{}]", differentiated(&op.outputs, &arg.name)?),
        });
    }
    for attr in backward.attrs() {
        if let Some(index) = forward.attrs().iter().position(|it| it.name == attr.name) {
            args.push(kept.value(format!("_args[{}]", op.inputs.len() + index)));
            continue;
        }
        // The forward op takes it from an input.
        let attr = op.attr_index(&attr.name)?;
        let (index, input) = op.inputs.iter().enumerate().find(|(_, input)| input.uses(attr))?;
        args.push(kept.value(match input.ty {
            _ if input.count == Some(attr) => format!("{}(_args[{index}])", source.builtin("len")),
            ArgType::AttrList(_) => format!("[_it.dtype for _it in _args[{index}]]"),
            _ if input.is_list() => format!("_args[{index}][0].dtype"),
            _ => format!("_args[{index}].dtype"),
        }));
    }

    let covers = backward.op.outputs.iter().map(|output| differentiated(&op.inputs, &output.name));
    let groups = print::join(kept.0.iter().map(|group| format!("[{}]", print::join(group))));
    let head =
        format!("gradient=lambda _grads, {}: {}", print::join(Kept::NAMES), backward.function);
    let parts = [
        format!("covers={:?}", covers.collect::<Option<Vec<_>>>()?),
        format!("keep=lambda _args, _output: ({groups})"),
        wrap(&head, &args, "").replace('\n', "\n    "),
    ];
    Some(wrap(&format!("{entry}.set_gradient"), &parts, ""))
}
