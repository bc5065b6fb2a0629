//! The `.pyi` file.

use super::source::{Source, TYPE_IGNORE, block, docstring, wrap};
use super::types::Types;
use super::{Face, INFER_SHAPES_DOC, RNG_DOC, parameter, prose};
use crate::{ArgDef, ArgType, OpDef, names};

/// A stub with a class and a function for each op, and their docs. It needs only NumPy.
pub fn stub(ops: &[&OpDef]) -> String {
    stub_file(ops, true)
}

/// The same without docs, which editors find in the module beside it.
pub fn stub_of_module(ops: &[&OpDef]) -> String {
    stub_file(ops, false)
}

fn stub_file(ops: &[&OpDef], has_docs: bool) -> String {
    let (source, faces) = Source::new(ops, &[]);
    let mut types = Types::new(source);
    let items = faces.iter().flat_map(|face| items(face, &mut types, has_docs)).collect();
    let title = "Types of the ops. Opwright writes this file from their specs.";
    let exports = faces.iter().flat_map(Face::exports).cloned().collect();
    types.source.finish(title, exports, &types.definitions.join("\n"), items)
}

fn items(face: &Face<'_>, types: &mut Types, has_docs: bool) -> Vec<String> {
    let op = face.op;
    let declare = |def: String, doc: &str| match has_docs {
        true => block(&def, &[docstring(doc)], ""),
        false => def + ": ...",
    };
    let mut items = Vec::new();
    let result = result(face, types, &mut items, |types, it| types.output(op, it));
    let result = result.unwrap_or("None".into());
    let shapes = match (&face.tuples, op.results()) {
        (Some([_, shapes]), _) => {
            items.push(named_tuple(shapes, &[], op, types, Types::output_shape));
            shapes.clone()
        }
        (None, [only]) => types.output_shape(only),
        (None, _) => "None".into(),
    };
    let inputs = face.annotated_inputs(|it| types.input(op, it));
    let attrs = annotated_attrs(op, types);
    let rng = &face.keyword(|| {
        let (generator, int) =
            (types.source.numpy("random.Generator"), types.source.builtin("int"));
        format!("rng: {generator} | {int} | None = None")
    });

    let this = &["self".to_owned()];
    let mut members = Vec::from_iter(has_docs.then(|| docstring(&face.class_doc(Vec::new()))));
    members.push(def("__init__", &[this, &attrs], "None") + ": ...");
    for attr in face.attrs() {
        let getter = def(&parameter(&attr.name), &[this], &types.property(attr));
        members.push(format!("@{}\n{getter}: ...", types.source.builtin("property")));
    }
    members.push(declare(
        def("__call__", &[this, &face.arrange(&inputs, &[]), rng], &result),
        &face.call_doc(RNG_DOC),
    ));
    let input_shapes: Vec<String> =
        super::module::shape_parameters(face, |input| format!(": {}", types.input_shape(input)));
    members.push(declare(def("infer_shapes", &[this, &input_shapes], &shapes), INFER_SHAPES_DOC));
    // A dtype that the constructor chooses belongs to the object. The others belong to each call.
    let variables = types.variables(op, |attr| !op.is_inferred(attr), op.results());
    let bases = generic(&variables, types).map_or(String::new(), |base| format!("({base})"));
    items.push(block(&format!("class {}{bases}", face.class), &members, "\n\n"));

    let name = &[name_parameter(&mut types.source)];
    items.push(declare(
        def(&face.function, &[&face.arrange(&inputs, &attrs), name, rng], &result),
        &face.function_doc(RNG_DOC, Vec::new()),
    ));
    items
}

/// The annotation of a call's result, unless it has none. A named tuple is added to `items`.
pub(super) fn result(
    face: &Face<'_>,
    types: &mut Types,
    items: &mut Vec<String>,
    output: impl Fn(&mut Types, &ArgDef) -> String,
) -> Option<String> {
    let op = face.op;
    let Some(tuple) = face.outputs_tuple() else {
        return Some(output(types, op.results().first()?));
    };
    let variables = types.variables(op, |_| true, op.results());
    items.push(named_tuple(tuple, &variables, op, types, output));
    Some(if variables.is_empty() {
        tuple.into()
    } else {
        format!("{tuple}[{}]", variables.join(", "))
    })
}

/// A `def` line, without its colon.
pub(super) fn def(name: &str, parameters: &[&[String]], result: &str) -> String {
    wrap(&format!("def {name}"), &parameters.concat(), &format!(" -> {result}"))
}

pub(super) fn name_parameter(source: &mut Source) -> String {
    format!("name: {} | None = None", source.builtin("str"))
}

pub(super) fn annotated_attrs(op: &OpDef, types: &mut Types) -> Vec<String> {
    let mut parameters = Vec::new();
    for (index, attr) in op.parameters() {
        let types_an_output = op.results().iter().any(|output| output.ty == ArgType::Attr(index));
        let variable = types_an_output.then(|| types.variable(attr)).flatten();
        let ignore = if variable.is_some() { TYPE_IGNORE } else { "" };
        let default = types.source.default(attr).map_or("".into(), |it| format!(" = {it}{ignore}"));
        parameters.push(format!(
            "{}: {}{default}",
            parameter(&attr.name),
            types.attr(attr, variable)
        ));
    }
    parameters
}

fn generic(variables: &[String], types: &mut Types) -> Option<String> {
    (!variables.is_empty())
        .then(|| format!("{}[{}]", types.source.import("typing", "Generic"), variables.join(", ")))
}

fn named_tuple(
    name: &str,
    variables: &[String],
    op: &OpDef,
    types: &mut Types,
    field_type: impl Fn(&mut Types, &ArgDef) -> String,
) -> String {
    let bases = [Some(types.source.import("typing", "NamedTuple")), generic(variables, types)];
    let bases: Vec<String> = bases.into_iter().flatten().collect();
    let field = |output: &ArgDef| {
        let field = format!("{}: {}", names::python_field(&output.name), field_type(types, output));
        format!("{field}\n{}", docstring(&prose::arg(op, output)))
    };
    let fields: Vec<String> = op.results().iter().map(field).collect();
    block(&format!("class {name}({})", bases.join(", ")), &fields, "\n")
}
