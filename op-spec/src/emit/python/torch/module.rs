//! `torch/ops.py`: a table entry for each op, and real signatures around it.

use super::super::module::{attr_parameters, named_tuple};
use super::super::source::{Source, block, docstring, string, torch_name, wrap};
use super::super::{Face, parameter, specs_preamble};
use super::gradient::gradient;
use super::{exports, scalar_dtype, schema, start};
use crate::{ArgDef, AttrDef, AttrKind, OpDef, names};

pub(in super::super) fn module(ops: &[&OpDef]) -> String {
    let (mut source, faces, doc) = start("The ops, for PyTorch.", ops);
    source.import("..", "_native");
    source.import(".", "_library");
    let entries: Vec<String> = faces.iter().map(|face| source.private(&face.function)).collect();
    let mut all = Vec::new();
    for (face, entry) in faces.iter().zip(&entries) {
        all.extend(face.outputs_tuple().map(|tuple| named_tuple(tuple, face.op, &mut source)));
        all.push(table_entry(face, entry));
        all.push(function(face, entry, &mut source));
        all.push(class(face, entry, &mut source));
        let backward = faces.iter().find(|it| Some(&it.op.name) == face.op.gradient.as_ref());
        all.extend(backward.and_then(|backward| gradient(face, entry, backward, &mut source)));
    }
    source.finish(&doc, exports(&faces), &specs_preamble(ops), all)
}

fn table_entry(face: &Face<'_>, entry: &str) -> String {
    let op = face.op;
    let list = |name: &str, parts: Vec<String>| format!("{name}={parts:?}");
    let mut args = vec![
        format!("_SPECS[{}]", string(op.name.as_bytes())),
        format!("\"{}\"", face.function),
        list("inputs", op.inputs.iter().enumerate().map(schema::input).collect()),
        list("attrs", face.attrs().into_iter().map(schema::attr).collect()),
        list("outputs", op.outputs.iter().map(schema::output).collect()),
    ];
    args.extend(op.is_stateful().then(|| "stateful=True".into()));
    args.extend(schema::is_differentiable(op).then(|| "differentiable=True".into()));
    wrap(&format!("{entry} = _library.Op"), &args, "")
}

fn input_values(op: &OpDef) -> Vec<String> {
    let value = |input: &ArgDef| match (parameter(&input.name), scalar_dtype(input)) {
        (name, Some(dtype)) => format!("_library.as_tensor({name}, \"{}\")", torch_name(dtype)),
        (name, None) => name,
    };
    op.inputs.iter().map(value).collect()
}

/// An attr as the schema takes it.
fn attr_value(attr: &AttrDef, source: &mut Source) -> String {
    let name = parameter(&attr.name);
    let value = match source.default(attr).filter(|default| default != "None") {
        Some(default) => format!("{default} if {name} is None else {name}"),
        None => name,
    };
    match attr.kind {
        _ if attr.is_list => format!("_library.as_list({value})"),
        AttrKind::String if attr.allowed.is_empty() => format!("_library.as_text({value})"),
        AttrKind::Shape => format!("_library.as_sizes({value})"),
        _ => value,
    }
}

fn call(face: &Face<'_>, callee: &str, args: &[String]) -> String {
    match face.outputs_tuple() {
        Some(tuple) => wrap(&format!("return {tuple}(*{callee}"), args, ")"),
        None => wrap(&format!("return {callee}"), args, ""),
    }
}

fn function(face: &Face<'_>, entry: &str, source: &mut Source) -> String {
    let mut args = input_values(face.op);
    args.extend(face.attrs().into_iter().map(|attr| attr_value(attr, source)));
    if face.op.is_stateful() {
        args.extend(["name".into(), "_library.SHARED".into()]);
    }
    let parameters = [face.input_names(), attr_parameters(face, source), vec!["name=None".into()]];
    let body = [docstring(&face.function_doc()), call(face, &format!("{entry}.function"), &args)];
    block(&wrap(&format!("def {}", face.function), &parameters.concat(), ""), &body, "\n")
}

fn class(face: &Face<'_>, entry: &str, source: &mut Source) -> String {
    let def = |name: &str, parameters: Vec<String>, body: &[String]| {
        let parameters = [vec!["self".into()], parameters].concat();
        block(&wrap(&format!("def {name}"), &parameters, ""), body, "\n")
    };
    let getter =
        |it: &AttrDef| format!("{} = _library.attr(\"{}\")", names::torch_attr(&it.name), it.name);
    let (base, init, forward) = if face.op.is_stateful() {
        let head = [vec!["self".into(), entry.to_owned()], face.attr_names()].concat();
        let args =
            [input_values(face.op), vec!["self._state.key".into(), "self._state.token".into()]];
        ("StatefulModule", head, call(face, &format!("{entry}.module"), &args.concat()))
    } else {
        let attrs = face.attrs().into_iter().map(|attr| attr_value(attr, source));
        let head = ["self".into(), entry.to_owned()].into_iter().chain(attrs).collect();
        let args = [input_values(face.op), vec!["*self._attrs".into()]];
        ("Module", head, call(face, &format!("{entry}.function"), &args.concat()))
    };
    let mut members = vec![
        docstring(&face.class_doc()),
        face.attrs().into_iter().map(getter).collect::<Vec<_>>().join("\n"),
        def(
            "__init__",
            attr_parameters(face, source),
            &[wrap(&format!("_library.{base}.__init__"), &init, "")],
        ),
        def("forward", face.input_names(), &[docstring(&face.call_doc()), forward]),
    ];
    members.retain(|member| !member.is_empty());
    block(&format!("class {}(_library.{base})", face.class), &members, "\n\n")
}
