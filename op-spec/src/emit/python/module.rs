//! The `.py` file: real signatures and docstrings around calls into the extension.

use super::source::{LIST_DEFAULT, Source, block, docstring, string, wrap};
use super::{Face, INFER_SHAPES_DOC, RNG_DOC, parameter, specs_preamble, title};
use crate::{ArgDef, OpDef, names};

const SUPPORT: [&str; 3] = [
    "# Quicker than a named tuple's own `_make`.\n_new = {tuple}.__new__",
    "class _Op:\n    def __repr__(self):\n        return self._kernel.describe()",
    "def _attr(name):\n    return {property}(lambda self: self._kernel.attr(name))",
];

/// A module with a class and a function for each op, for a package whose extension is `_native`.
pub fn module(ops: &[&OpDef]) -> String {
    let (mut source, faces) = Source::new(ops, &[]);
    let [property, tuple] = ["property", "tuple"].map(|name| source.builtin(name));
    let mut all: Vec<String> =
        SUPPORT.map(|item| item.replace("{property}", &property).replace("{tuple}", &tuple)).into();
    all.extend(faces.iter().flat_map(|face| items(face, &mut source)));
    source.import(".", "_native");
    let exports = faces.iter().flat_map(Face::exports).cloned().collect();
    source.finish(&title("The ops."), exports, &specs_preamble(ops), all)
}

pub(super) fn named_tuple(name: &str, op: &OpDef, source: &mut Source) -> String {
    let fields: Vec<String> = op.results().iter().map(|it| names::python_field(&it.name)).collect();
    let head = format!("{name} = {}", source.import("collections", "namedtuple"));
    wrap(&head, &[format!("\"{name}\""), format!("{fields:?}")], "")
}

/// The attrs as parameters, with their defaults.
pub(super) fn attr_parameters(face: &Face<'_>, source: &mut Source) -> Vec<String> {
    let declare = |(attr, name)| match source.default(attr) {
        Some(default) if default.starts_with('[') => format!("{name}={default}{LIST_DEFAULT}"),
        Some(default) => format!("{name}={default}"),
        None => name,
    };
    face.attrs().into_iter().zip(face.attr_names()).map(declare).collect()
}

fn items(face: &Face<'_>, source: &mut Source) -> Vec<String> {
    let op = face.op;
    let tuples = face.tuples.iter().flatten();
    let mut items: Vec<String> = tuples.map(|tuple| named_tuple(tuple, op, source)).collect();

    let spec = format!("_SPECS[{}]", string(op.name.as_bytes()));
    let (inputs, attrs) = (face.input_names(), face.attr_names());
    let attr_parameters = attr_parameters(face, source);
    let def = |name: &str, parameters: &[&[String]], body: &[String]| {
        block(&wrap(&format!("def {name}"), &parameters.concat(), ""), body, "\n")
    };
    // The extension returns several outputs as a plain tuple.
    let forward = |method: &str, args: &[String], tuple: usize| match &face.tuples {
        Some(tuples) => wrap(&format!("return _new({}, {method}", tuples[tuple]), args, ")"),
        None => wrap(&format!("return {method}"), args, ""),
    };
    let run = |callee: &str, args: &[String]| match op.is_random() {
        true => forward(&format!("{callee}.run_random"), &[&["rng".into()], args].concat(), 0),
        false => forward(&format!("{callee}.run"), args, 0),
    };
    let rng = &face.keyword(|| "rng=None".into());

    let this = &["self".to_owned()];
    let properties = face
        .attrs()
        .into_iter()
        .map(|it| format!("{} = _attr(\"{}\")", parameter(&it.name), it.name));
    let shapes = shape_parameters(face, |_| String::new());
    let mut members = vec![
        docstring(&face.class_doc(Vec::new())),
        properties.collect::<Vec<_>>().join("\n"),
        def(
            "__init__",
            &[this, &attr_parameters],
            &[wrap(&format!("self._kernel = {spec}.kernel"), &attrs, "")],
        ),
        def(
            "__call__",
            &[this, &face.parameters(&[]), rng],
            &[docstring(&face.call_doc(RNG_DOC)), run("self._kernel", &inputs)],
        ),
        def(
            "infer_shapes",
            &[this, &shapes],
            &[docstring(INFER_SHAPES_DOC), forward("self._kernel.infer_shapes", &inputs, 1)],
        ),
    ];
    members.retain(|member| !member.is_empty());
    items.push(block(&format!("class {}(_Op)", face.class), &members, "\n\n"));

    let args = [&["name".to_owned()], &inputs[..], &attrs[..]].concat();
    let body = [docstring(&face.function_doc(RNG_DOC, Vec::new())), run(&spec, &args)];
    let parameters = [&face.parameters(&attr_parameters)[..], &["name=None".into()], rng];
    let is_plain = attrs.is_empty()
        && !op.is_random()
        && face.tuples.is_none()
        && face.arrange(&inputs, &[]) == inputs;
    let decorator = if is_plain { format!("@{spec}.function\n") } else { String::new() };
    items.push(decorator + &def(&face.function, &parameters, &body));
    items
}

/// The parameters of `infer_shapes`. An input may be left out as unknown, unless it is a list,
/// whose length matters, or stands before one.
pub(super) fn shape_parameters(
    face: &Face<'_>,
    mut annotation: impl FnMut(&ArgDef) -> String,
) -> Vec<String> {
    let op = face.op;
    let required = op.inputs.iter().rposition(ArgDef::is_list).map_or(0, |last| last + 1);
    let declare = |(position, input): (usize, &ArgDef)| {
        let annotation = annotation(input);
        let default = match (position < required && !input.is_optional(), annotation.is_empty()) {
            (true, _) => "",
            (false, true) => "=None",
            (false, false) => " = None",
        };
        format!("{}{annotation}{default}", parameter(&input.name))
    };
    face.arrange(&op.inputs.iter().enumerate().map(declare).collect::<Vec<_>>(), &[])
}
