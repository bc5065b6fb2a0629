//! `torch/ops.py`: a table entry for each op, and real signatures around it.

use super::super::module::{attr_parameters, named_tuple};
use super::super::source::{Source, block, docstring, string, wrap};
use super::super::{Face, parameter, specs_preamble};
use super::gradient::gradient;
use super::{
    GENERATOR_DOC, SPARSE_DOC, base, exports, facts, keywords, scalar_dtype, sparse, start,
};
use crate::torch::op_names;
use crate::{ArgDef, AttrDef, AttrKind, OpDef, convention, names, print};

pub(in super::super) fn module(ops: &[&OpDef]) -> String {
    let (mut source, faces, doc) = start("The ops, for PyTorch.", ops);
    source.import("..", "_native");
    source.import(".", "_library");
    let entries: Vec<String> = faces.iter().map(|face| source.private(&face.function)).collect();
    let mut all = Vec::new();
    let names = op_names(&faces.iter().map(|face| face.op).collect::<Vec<_>>());
    for ((face, entry), name) in faces.iter().zip(&entries).zip(names) {
        all.extend(face.outputs_tuple().map(|tuple| named_tuple(tuple, face.op, &mut source)));
        all.push(table_entry(face.op, &name, entry));
        all.push(function(face, entry, &mut source));
        all.push(class(face, entry, &mut source));
        let name = face.op.gradient.as_ref().map(|gradient| &gradient.op);
        if let Some(at) = faces.iter().position(|it| Some(&it.op.name) == name) {
            all.extend(gradient((face, entry), (&faces[at], &entries[at]), &mut source));
        }
    }
    source.finish(&doc, exports(&faces), &specs_preamble(ops), all)
}

fn table_entry(op: &OpDef, name: &str, entry: &str) -> String {
    let mut args = vec![
        format!("_SPECS[{}]", string(op.name.as_bytes())),
        format!("\"{name}\""),
        format!("inputs={}", op.inputs.len()),
        format!("attrs={}", op.parameters().len()),
    ];
    args.extend(op.is_stateful().then(|| "stateful=True".into()));
    args.extend(op.is_random().then(|| "random=True".into()));
    let seeds = op.seed_attrs().map(|seeds| seeds.map(|attr| facts::attr_position(op, attr)));
    args.extend(seeds.map(|seeds| format!("seeds={seeds:?}")));
    args.extend(facts::is_differentiable(op).then(|| "differentiable=True".into()));
    args.extend(op.gradient.is_some().then(|| "has_gradient=True".into()));
    args.extend(sparse(op, "has_rows=True"));
    args.extend(convention::batched_inputs(op).map(|inputs| format!("batched={inputs:?}")));
    let promotions = facts::promotions(op);
    args.extend((!promotions.is_empty()).then(|| format!("promotions={promotions:?}")));
    wrap(&format!("{entry} = _library.Op"), &args, "")
}

fn input_values(op: &OpDef, source: &mut Source) -> Vec<String> {
    let value = |input: &ArgDef| match (parameter(&input.name), scalar_dtype(input)) {
        (name, Some(dtype)) => {
            convert("as_tensor", &format!("{name}, \"{}\"", dtype.torch_name()), source)
        }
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
        _ if attr.is_list => convert("as_list", &value, source),
        AttrKind::String if attr.allowed.is_empty() => convert("as_text", &value, source),
        AttrKind::Shape => convert("as_sizes", &value, source),
        _ => value,
    }
}

fn convert(function: &str, args: &str, source: &mut Source) -> String {
    format!("{}.{function}({args})", source.import(".", "_convert"))
}

/// A list, with an item a line if it is long.
fn list(items: &[String]) -> String {
    match print::join(items) {
        line if line.len() <= 80 => format!("[{line}]"),
        _ => format!(
            "[\n{}    ]",
            items.iter().map(|it| format!("        {it},\n")).collect::<String>()
        ),
    }
}

fn call(face: &Face<'_>, callee: &str, args: &[String]) -> String {
    let (results, all) = (face.op.results().len(), face.op.outputs.len());
    match face.outputs_tuple() {
        Some(tuple) if results < all => {
            wrap(&format!("return {tuple}(*{callee}"), args, &format!("[:{results}])"))
        }
        Some(tuple) => wrap(&format!("return {tuple}(*{callee}"), args, ")"),
        None => wrap(&format!("return {callee}"), args, if results < all { "[0]" } else { "" }),
    }
}

/// The call of an op that has no kernel of its own. Dynamo cannot follow one into the extension.
fn call_plain(face: &Face<'_>, entry: &str, source: &mut Source, args: &[String]) -> String {
    let is_traced = source.import("._eager", "is_dynamo_compiling");
    format!(
        "_run = {entry}.traced if {is_traced}() else {entry}.eager\n{}",
        call(face, "_run", args)
    )
}

fn function(face: &Face<'_>, entry: &str, source: &mut Source) -> String {
    let inputs = input_values(face.op, source);
    let attrs = face.attrs().into_iter().map(|attr| attr_value(attr, source));
    let attrs: Vec<_> = attrs.chain(sparse(face.op, "sparse")).collect();
    let call = if facts::owns_kernel(face.op) {
        let mut args = vec![list(&inputs), list(&attrs), "name".into()];
        args.extend(face.op.is_random().then(|| "generator".into()));
        call(face, &format!("{entry}.call"), &args)
    } else {
        call_plain(face, entry, source, &[inputs, attrs].concat())
    };
    let generator = face.op.is_random().then(|| "generator=None".into());
    let last = keywords(generator.into_iter().chain(sparse(face.op, "sparse=False")));
    let parameters =
        [face.parameters(&attr_parameters(face, source)), vec!["name=None".into()], last].concat();
    let body = [docstring(&face.function_doc(GENERATOR_DOC, sparse(face.op, SPARSE_DOC))), call];
    block(&wrap(&format!("def {}", face.function), &parameters, ""), &body, "\n")
}

fn class(face: &Face<'_>, entry: &str, source: &mut Source) -> String {
    let def = |name: &str, parameters: Vec<String>, body: &[String]| {
        let parameters = [vec!["self".into()], parameters].concat();
        block(&wrap(&format!("def {name}"), &parameters, ""), body, "\n")
    };
    let getter =
        |it: &AttrDef| format!("{} = _modules.attr(\"{}\")", names::torch_attr(&it.name), it.name);
    let (base, inputs) = (base(face.op, source), input_values(face.op, source));
    let (attrs, forward) = if facts::owns_kernel(face.op) {
        let generator = if face.op.is_random() { "generator" } else { "None" };
        let args = ["self".into(), list(&inputs), generator.into()];
        (face.attr_names(), call(face, &format!("{entry}.call_module"), &args))
    } else {
        let attrs = face.attrs().into_iter().map(|attr| attr_value(attr, source)).collect();
        let args = [inputs, vec!["*self._attrs".into()], sparse(face.op, "self.sparse")].concat();
        (attrs, call_plain(face, entry, source, &args))
    };
    let properties = face.attrs().into_iter().map(getter);
    let init = wrap(&format!("{base}.__init__"), &[vec!["self".into()], attrs].concat(), "");
    let members = [
        docstring(&face.class_doc(sparse(face.op, SPARSE_DOC))),
        [format!("_op = {entry}")].into_iter().chain(properties).collect::<Vec<_>>().join("\n"),
        def(
            "__init__",
            [attr_parameters(face, source), keywords(sparse(face.op, "sparse=False"))].concat(),
            &[vec![init], sparse(face.op, "self.sparse = sparse")].concat(),
        ),
        def(
            "forward",
            [face.parameters(&[]), face.keyword(|| "generator=None".into())].concat(),
            &[docstring(&face.call_doc(GENERATOR_DOC)), forward],
        ),
    ];
    block(&format!("class {}({base})", face.class), &members, "\n\n")
}
