//! Python: the faces over the native extension, for NumPy, graphs, PyTorch and ONNX, with their stubs.

mod graph;
mod module;
mod onnx;
mod signatures;
mod source;
mod stub;
mod torch;
mod types;

pub use module::module;
pub use stub::{stub, stub_of_module};

use super::prose;
use crate::digest::{self, REFRESH_COMMAND};
use crate::names::{self, Namespace};
use crate::{ArgDef, AttrDef, OpDef, print};

/// The name and the text of each file that a new package starts with. After that they are its
/// author's.
pub fn first_files(has_graphs: bool) -> [(&'static str, String); 2] {
    let init = match has_graphs {
        true => {
            "from . import graph, onnx, ops, testing\nfrom .graph import Graph, Session\n\n\
            __all__ = [\"Graph\", \"Session\", \"graph\", \"onnx\", \"ops\", \"testing\"]\n"
        }
        false => "from . import onnx, ops, testing\n\n__all__ = [\"onnx\", \"ops\", \"testing\"]\n",
    };
    [("__init__.py", init.into()), ("torch/__init__.py", "from .ops import *\n".into())]
}

/// The name and the text of each generated file of a package. It has a face for graphs if it is
/// given their `primitives`.
pub fn package_files(ops: &[&OpDef], primitives: Option<&[&OpDef]>) -> Vec<(&'static str, String)> {
    macro_rules! support {
        ($folder:literal, $name:literal) => {
            // An author's formatter must not make a file stale.
            (
                concat!($folder, $name),
                concat!("# fmt: off\n", include_str!(concat!("support/", $name))).into(),
            )
        };
    }
    let mut files = vec![
        ("ops.py", module(ops)),
        ("ops.pyi", stub_of_module(ops)),
        ("_signatures.py", signatures::module(ops)),
        support!("", "_calls.py"),
        support!("", "testing.py"),
        ("onnx.py", onnx::module(ops)),
        support!("", "_onnx_peer.py"),
        ("torch/ops.py", torch::module(ops)),
        ("torch/ops.pyi", torch::stub(ops)),
        support!("torch/", "_abi.py"),
        support!("torch/", "_autocast.py"),
        support!("torch/", "_autograd.py"),
        support!("torch/", "_compare.py"),
        support!("torch/", "_convert.py"),
        support!("torch/", "_devices.py"),
        support!("torch/", "_eager.py"),
        support!("torch/", "_export.py"),
        support!("torch/", "_forms.py"),
        support!("torch/", "_library.py"),
        support!("torch/", "_modules.py"),
        support!("torch/", "_rows.py"),
        support!("torch/", "_tracing.py"),
        support!("torch/", "_vmap.py"),
        ("py.typed", String::new()),
    ];
    if let Some(primitives) = primitives {
        files.extend([
            ("graph.py", graph::module(ops, primitives)),
            ("graph.pyi", graph::stub(ops, primitives)),
            support!("", "_graph.py"),
            support!("", "_graph.pyi"),
        ]);
    }
    files
}

fn title(what: &str) -> String {
    format!("{what} Opwright writes this file from the specs.\n\nTo refresh it: {REFRESH_COMMAND}")
}

/// The ops that a host can hold, and a docstring that names the others.
fn held<'a>(
    what: &str,
    ops: &[&'a OpDef],
    obstacle: fn(&OpDef) -> Option<&'static str>,
) -> (Vec<&'a OpDef>, String) {
    let (mut kept, mut doc) = (Vec::new(), title(what));
    for &op in ops {
        match obstacle(op) {
            Some(reason) => doc += &format!("\n\n{} is left out, since {reason}.", op.name),
            None => kept.push(op),
        }
    }
    (kept, doc)
}

fn specs_preamble(ops: &[&OpDef]) -> String {
    format!("_SPECS = _native.specs(\"{}\")", digest::specs(ops))
}

/// One op, with the Python names of what it generates.
struct Face<'a> {
    op: &'a OpDef,
    class: String,
    function: String,
    /// The named tuples of its outputs and of their shapes, if it has several outputs.
    tuples: Option<[String; 2]>,
}

/// Names every op. Classes come first, so that no helper's name displaces an op's own.
fn faces<'a>(ops: &[&'a OpDef], namespace: &mut Namespace) -> Vec<Face<'a>> {
    let classes: Vec<String> =
        ops.iter().map(|op| namespace.claim(names::type_name(&op.name))).collect();
    let face = |(&op, class): (&&'a OpDef, String)| Face {
        op,
        function: namespace.claim(names::snake_case(&op.name)),
        tuples: (op.results().len() > 1).then(|| {
            ["Outputs", "Shapes"].map(|suffix| namespace.claim(format!("{class}{suffix}")))
        }),
        class,
    };
    ops.iter().zip(classes).map(face).collect()
}

impl Face<'_> {
    fn exports(&self) -> impl Iterator<Item = &String> {
        [&self.class, &self.function].into_iter().chain(self.tuples.iter().flatten())
    }

    fn attrs(&self) -> Vec<&AttrDef> {
        self.op.parameters().into_iter().map(|(_, attr)| attr).collect()
    }

    fn outputs_tuple(&self) -> Option<&str> {
        self.tuples.as_ref().map(|[outputs, _]| outputs.as_str())
    }

    fn input_names(&self) -> Vec<String> {
        self.op.inputs.iter().map(|input| parameter(&input.name)).collect()
    }

    /// Puts a parameter for each input, and for each of `attrs`, in Python's order: the optional
    /// inputs come after the required attrs.
    fn arrange(&self, inputs: &[String], attrs: &[String]) -> Vec<String> {
        let those = |is_optional| {
            let all = self.op.inputs.iter().zip(inputs);
            all.filter(move |(input, _)| input.is_optional() == is_optional).map(|(_, it)| it)
        };
        let required =
            self.attrs().iter().take(attrs.len()).filter(|it| it.default.is_none()).count();
        let (required, others) = attrs.split_at(required);
        those(false).chain(required).chain(those(true)).chain(others).cloned().collect()
    }

    /// The parameters of a function that takes the inputs, and perhaps the `attrs`.
    fn parameters(&self, attrs: &[String]) -> Vec<String> {
        let declare =
            |it: &ArgDef| parameter(&it.name) + if it.is_optional() { "=None" } else { "" };
        self.arrange(&self.op.inputs.iter().map(declare).collect::<Vec<_>>(), attrs)
    }

    /// The inputs as a stub declares them, in the spec's order.
    fn annotated_inputs(&self, mut annotation: impl FnMut(&ArgDef) -> String) -> Vec<String> {
        let declare = |input: &ArgDef| {
            let default = if input.is_optional() { " | None = None" } else { "" };
            format!("{}: {}{default}", parameter(&input.name), annotation(input))
        };
        self.op.inputs.iter().map(declare).collect()
    }

    fn attr_names(&self) -> Vec<String> {
        self.attrs().iter().map(|attr| parameter(&attr.name)).collect()
    }

    /// `further` describes any parameters after the attrs.
    fn class_doc(&self, further: Vec<String>) -> String {
        let op = self.op;
        prose::paragraphs([
            prose::introduction(op),
            prose::remarks(op).join("\n"),
            section("Args", [self.attr_docs(), further].concat()),
        ])
    }

    /// The keyword-only parameter by which a random op gets its key, with the `*` before it.
    fn keyword(&self, declare: impl FnOnce() -> String) -> Vec<String> {
        keywords(self.op.is_random().then(declare))
    }

    /// `keyword` describes that parameter.
    fn call_doc(&self, keyword: &str) -> String {
        let args = [self.arrange(&self.input_docs(), &[]), self.keyword_doc(keyword)].concat();
        prose::paragraphs(["Runs the op.".into(), section("Args", args), self.output_docs()])
    }

    fn function_doc(&self, keyword: &str, further: Vec<String>) -> String {
        let name = match (self.op.is_stateful(), self.op.seed_attrs()) {
            (true, _) => "name: Calls with equal attrs and an equal name share one state.",
            (_, Some(_)) => {
                "name: Calls with seeds, equal attrs and an equal name share one stream."
            }
            _ => "name: Has no effect on an op without state.",
        };
        let last = [vec![name.into()], self.keyword_doc(keyword), further].concat();
        self.function_doc_with(last, self.output_docs())
    }

    fn function_doc_with(&self, last: Vec<String>, returns: String) -> String {
        let args = [self.arrange(&self.input_docs(), &self.attr_docs()), last].concat();
        let (introduction, remarks) = (prose::introduction(self.op), prose::remarks(self.op));
        prose::paragraphs([introduction, remarks.join("\n"), section("Args", args), returns])
    }

    fn keyword_doc(&self, doc: &str) -> Vec<String> {
        self.op.is_random().then(|| doc.into()).into_iter().collect()
    }

    fn attr_docs(&self) -> Vec<String> {
        let entry = |attr: &AttrDef| format!("{}: {}", parameter(&attr.name), prose::attr(attr));
        self.attrs().into_iter().map(entry).collect()
    }

    /// The inputs, and then the attrs that they determine, whose bounds apply to them.
    fn input_docs(&self) -> Vec<String> {
        let op = self.op;
        let entry = |(position, input): (usize, &ArgDef)| {
            let is_first_use =
                |attr| op.inputs.iter().position(|it| it.uses(attr)) == Some(position);
            let decided = op.attrs.iter().enumerate().filter(|&(attr, _)| is_first_use(attr));
            let bounds =
                decided.map(|(_, attr)| format!("\nGives `{}`: {}", attr.name, prose::attr(attr)));
            format!(
                "{}: {}{}",
                parameter(&input.name),
                prose::arg(op, input),
                bounds.collect::<String>()
            )
        };
        op.inputs.iter().enumerate().map(entry).collect()
    }

    fn output_docs(&self) -> String {
        let entry =
            |it: &ArgDef| format!("{}: {}", names::python_field(&it.name), prose::arg(self.op, it));
        section("Returns", self.op.results().iter().map(entry).collect())
    }
}

const RNG_DOC: &str =
    "rng: A NumPy generator to draw from, or a seed for one. By default, the system.";
const INFER_SHAPES_DOC: &str = "The shapes of the outputs. `None` is an unknown size or rank.";

fn parameter(name: &str) -> String {
    names::python_parameter(name)
}

/// Parameters that can be given only by keyword, with the `*` before them.
fn keywords(parameters: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut parameters = parameters.into_iter().peekable();
    parameters.peek().map(|_| "*".to_owned()).into_iter().chain(parameters).collect()
}

/// A section of a docstring, in Google's style.
fn section(title: &str, entries: Vec<String>) -> String {
    let entry = |entry: &String| format!("\n    {}", print::indent(entry, "        ").trim());
    if entries.is_empty() {
        String::new()
    } else {
        format!("{title}:{}", entries.iter().map(entry).collect::<String>())
    }
}
