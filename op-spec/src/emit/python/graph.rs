//! The graph face: `Graph`, with a method for each op.

use super::module::{attr_parameters, named_tuple};
use super::source::{Source, block, docstring, string, wrap};
use super::stub::{annotated_attrs, def, name_parameter, result};
use super::types::Types;
use super::{Face, section, specs_preamble, title};
use crate::{ArgDef, OpDef};

const CLASSES: [&str; 4] = ["Graph", "Node", "Output", "Session"];
/// What `GraphBase` has, which no op's method may hide.
const METHODS: &[&str] = &[
    "GraphBase",
    "_PRIMITIVES",
    "_add",
    "constant",
    "control_dependencies",
    "device",
    "node",
    "nodes",
    "output",
    "to_bytes",
    "to_dot",
    "to_text",
];
const CLASS_DOC: &str = "A graph, with a method that adds a node for each op.

`Graph(graph_def)` reads a GraphDef: binary as `bytes`, or its text as `str`.";
const NAME_DOC: &str = "name: The node's name. One that is taken gets a suffix.";

/// The primitives come first, so that they keep their names.
fn start<'a>(ops: &[&'a OpDef], primitives: &[&'a OpDef]) -> (Source, Vec<Face<'a>>) {
    let (mut source, faces) =
        Source::new(&[primitives, ops].concat(), &[&CLASSES, METHODS].concat());
    for name in ["GraphBase", "Node", "Output", "Session"] {
        source.import("._graph", name);
    }
    (source, faces)
}

fn exports(faces: &[Face<'_>]) -> Vec<String> {
    let tuples = faces.iter().filter_map(|face| face.outputs_tuple().map(str::to_owned));
    CLASSES.map(String::from).into_iter().chain(tuples).collect()
}

fn class(members: Vec<String>) -> String {
    block("class Graph(GraphBase)", &members, "\n\n")
}

fn doc(face: &Face<'_>) -> String {
    let node = || section("Returns", vec!["The node.".into()]);
    let returns = if face.op.results().is_empty() { node() } else { face.output_docs() };
    docstring(&face.function_doc_with(vec![NAME_DOC.into()], returns))
}

pub(super) fn module(ops: &[&OpDef], primitives: &[&OpDef]) -> String {
    let (mut source, faces) = start(ops, primitives);
    let (mut items, mut methods) = (Vec::new(), vec![docstring(CLASS_DOC)]);
    for (position, face) in faces.iter().enumerate() {
        let table = if position < primitives.len() { "_PRIMITIVES" } else { "_SPECS" };
        let head = vec![format!("{table}[{}]", string(face.op.name.as_bytes())), "name".into()];
        let args = [head, face.input_names(), face.attr_names()].concat();
        let call = match face.outputs_tuple() {
            Some(tuple) => {
                items.push(named_tuple(tuple, face.op, &mut source));
                wrap(&format!("return {tuple}._make(self._add"), &args, ")")
            }
            None => wrap("return self._add", &args, ""),
        };
        let attrs = attr_parameters(face, &mut source);
        let parameters = [vec!["self".into()], face.parameters(&attrs), vec!["name=None".into()]];
        let def = wrap(&format!("def {}", face.function), &parameters.concat(), "");
        methods.push(block(&def, &[doc(face), call], "\n"));
    }
    items.push(class(methods));
    source.import(".", "_native");
    let preamble = format!("{}\n_PRIMITIVES = _native._graphs.PRIMITIVES", specs_preamble(ops));
    source.finish(&title("Graphs of the ops."), exports(&faces), &preamble, items)
}

pub(super) fn stub(ops: &[&OpDef], primitives: &[&OpDef]) -> String {
    let (source, faces) = start(ops, primitives);
    let mut types = Types::new(source);
    let (mut items, mut methods) = (Vec::new(), Vec::new());
    for face in &faces {
        let op = face.op;
        let output = |types: &mut Types, arg: &ArgDef| {
            let tensor = format!("Output[{}]", types.element(op, arg));
            types.returned(arg, tensor)
        };
        let result = result(face, &mut types, &mut items, output).unwrap_or("Node".into());
        let inputs = face.annotated_inputs(|input| {
            let mut tensor = format!("Output[{}]", types.element(op, input));
            tensor.extend((!input.is_ref).then(|| format!(" | {}", types.input_tensor(op, input))));
            types.sequence_if(input.is_list(), tensor)
        });
        let arranged = face.arrange(&inputs, &annotated_attrs(op, &mut types));
        let parameters =
            [vec!["self".into()], arranged, vec![name_parameter(&mut types.source)]].concat();
        methods.push(def(&face.function, &[&parameters], &result) + ": ...");
    }
    items.push(class(methods));
    let definitions = types.definitions.join("\n");
    types.source.finish(&title("Types of graphs."), exports(&faces), &definitions, items)
}
