//! One Python file under construction: its imports, its literals and its layout.

use std::collections::{BTreeMap, HashSet};

use super::{Face, faces, parameter};
use crate::names::{self, Namespace};
use crate::{AttrDef, AttrKind, AttrValue, OpDef, print};

const WIDTH: usize = 100;

pub(super) struct Source {
    namespace: Namespace,
    /// Names that an op gives to something, in the module or in a class.
    shadowing: HashSet<String>,
    /// The spelling of each `(module, name)` in use.
    imports: BTreeMap<(&'static str, &'static str), String>,
    /// Whether dtypes are spelled as PyTorch's, not NumPy's.
    pub is_for_torch: bool,
}

impl Source {
    /// `reserved` are names that no op may take.
    pub fn new<'a>(ops: &[&'a OpDef], reserved: &[&str]) -> (Self, Vec<Face<'a>>) {
        let common = ["_Op", "_SPECS", "_attr", "_native", "_new"];
        let mut namespace = Namespace::python(&[&common, reserved].concat());
        let faces = faces(ops, &mut namespace);
        let mut shadowing: HashSet<String> =
            faces.iter().flat_map(Face::exports).cloned().collect();
        for op in ops {
            shadowing.extend(op.outputs.iter().map(|output| names::python_field(&output.name)));
            shadowing.extend(op.attrs.iter().map(|attr| parameter(&attr.name)));
        }
        (Self { namespace, shadowing, imports: BTreeMap::new(), is_for_torch: false }, faces)
    }

    /// A name for something of the file's own, such as a type alias.
    pub fn private(&mut self, name: &str) -> String {
        self.namespace.claim(format!("_{name}"))
    }

    /// How to spell `module.name`: plainly, or by a private alias if an op has taken the name.
    pub fn import(&mut self, module: &'static str, name: &'static str) -> String {
        if let Some(spelling) = self.imports.get(&(module, name)) {
            return spelling.clone();
        }
        let spelling = if self.shadowing.contains(name) { self.private(name) } else { name.into() };
        self.imports.insert((module, name), spelling.clone());
        spelling
    }

    pub fn builtin(&mut self, name: &'static str) -> String {
        self.import("builtins", name)
    }

    /// Something in NumPy, such as `np.int32`.
    pub fn numpy(&mut self, name: &str) -> String {
        format!("{}.{name}", self.import("numpy", "np"))
    }

    pub fn torch(&mut self, name: &str) -> String {
        format!("{}.{name}", self.import("torch", "torch"))
    }

    /// Puts the file together, with the imports that its parts have asked for.
    pub fn finish(
        self,
        docstring: &str,
        mut exports: Vec<String>,
        preamble: &str,
        items: Vec<String>,
    ) -> String {
        // In the order that import sorters like: whole modules first, and the furthest relative one.
        let mut groups: [BTreeMap<(bool, &str), Vec<String>>; 3] = Default::default();
        for (&(module, name), spelling) in &self.imports {
            let entry = match module {
                "builtins" if name == spelling => continue,
                _ if module == "numpy" || name == spelling => spelling.clone(),
                _ => format!("{name} as {spelling}"),
            };
            let is_third_party =
                ["numpy", "torch", "typing_"].iter().any(|it| module.starts_with(it));
            let group = if module.starts_with('.') { 2 } else { usize::from(is_third_party) };
            let comes_late = !["numpy", "torch", ".."].contains(&module);
            groups[group].entry((comes_late, module)).or_default().push(entry);
        }
        // An alias has a line of its own.
        let statement = |(&(_, module), names): (&(bool, &str), &Vec<String>)| match module {
            "numpy" => format!("import numpy as {}", names[0]),
            "torch" => format!("import {}", names[0]),
            _ => {
                let lines = names.chunk_by(|a, b| !a.contains(' ') && !b.contains(' '));
                lines
                    .map(|names| format!("from {module} import {}", names.join(", ")))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        };
        let imports =
            groups.iter().map(|group| group.iter().map(statement).collect::<Vec<_>>().join("\n"));
        exports.sort();
        let exports: String = exports.iter().map(|name| format!("    \"{name}\",\n")).collect();
        let head =
            [format!("# fmt: off\n{}", self::docstring(docstring))].into_iter().chain(imports);
        let head = super::prose::paragraphs(
            head.chain([preamble.into(), format!("__all__ = [\n{exports}]")]),
        );
        [vec![head], items].concat().join("\n\n\n") + "\n"
    }

    /// An attr's default, as a Python expression. One that Python cannot write is `None`.
    pub fn default(&mut self, attr: &AttrDef) -> Option<String> {
        let default = attr.default.as_ref()?;
        let elements = default.elements();
        let is_opaque = matches!(attr.kind, AttrKind::Tensor | AttrKind::Func);
        Some(match attr.is_list {
            _ if is_opaque && !elements.is_empty() => "None".into(),
            true => format!("[{}]", print::join(elements.iter().map(|it| self.literal(it)))),
            false => self.literal(default),
        })
    }

    fn literal(&mut self, value: &AttrValue) -> String {
        match value {
            AttrValue::String(bytes) => string(bytes),
            AttrValue::Float(x) if x.is_nan() => self.import("math", "nan"),
            AttrValue::Float(f32::INFINITY) => self.import("math", "inf"),
            AttrValue::Float(f32::NEG_INFINITY) => format!("-{}", self.import("math", "inf")),
            AttrValue::Double(x) if !x.is_finite() => self.literal(&AttrValue::Float(*x as f32)),
            AttrValue::Bool(flag) => if *flag { "True" } else { "False" }.into(),
            AttrValue::Type(dtype) if self.is_for_torch => self.torch(dtype.torch_name()),
            AttrValue::Type(dtype) => match dtype.numpy_name() {
                Some(name) => self.numpy(name),
                None => format!("\"{dtype}\""),
            },
            AttrValue::Message(shape) => shape.to_shape().dims().map_or("None".into(), |dims| {
                let dim = |dim: &Option<usize>| dim.map_or("None".into(), |size| size.to_string());
                format!("[{}]", print::join(dims.iter().map(dim)))
            }),
            number => print::value(number),
        }
    }
}

/// A `str` literal, or a `bytes` literal for what is not UTF-8.
pub(super) fn string(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => format!("\"{}\"", escape(text).replace('"', "\\\"").replace('\n', "\\n")),
        Err(_) => format!("b\"{}\"", bytes.escape_ascii()),
    }
}

/// Escapes all but quotes and newlines.
fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\\\".into(),
        '\t' => "\\t".into(),
        _ if "\n'\"".contains(c) || c.escape_debug().len() == 1 => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    text.chars().map(escape).collect()
}

pub(super) fn docstring(text: &str) -> String {
    let text = escape(text).replace("\"\"\"", "\\\"\\\"\\\"");
    let end = if text.contains('\n') || text.ends_with('"') { "\n" } else { "" };
    format!("\"\"\"{text}{end}\"\"\"")
}

/// `head(items)tail` on one line if it fits, or else with an item a line.
///
/// An item may end in one of the two comments below.
pub(super) fn wrap(head: &str, items: &[String], tail: &str) -> String {
    let comment =
        |item: &str| [TYPE_IGNORE, LIST_DEFAULT].into_iter().find(|it| item.ends_with(it));
    let line = format!("{head}({}){tail}", items.join(", "));
    if line.len() + 8 <= WIDTH && items.iter().all(|item| comment(item).is_none()) {
        return line;
    }
    let item = |item: &String| {
        let (code, comment) = item.split_at(item.len() - comment(item).map_or(0, str::len));
        format!("    {code},{comment}\n")
    };
    format!("{head}(\n{}){tail}", items.iter().map(item).collect::<String>())
}

/// Linters warn of a list as a default, but these are only ever read.
pub(super) const LIST_DEFAULT: &str = "  # noqa: B006";
/// mypy refuses any default for a parameter whose type is a type variable.
pub(super) const TYPE_IGNORE: &str = "  # type: ignore[assignment, unused-ignore]";

/// A `def` or a `class` line, and its body.
pub(super) fn block(head: &str, body: &[String], separator: &str) -> String {
    format!("{head}:\n{}", print::indent(&body.join(separator), "    ").trim_end())
}
