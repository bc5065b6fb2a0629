//! `_signatures.py`: what the generated tests need to know of each op's Python.

use super::source::{Source, string, wrap};
use super::{parameter, specs_preamble, title};
use crate::{OpDef, convention, print};

pub(super) fn module(ops: &[&OpDef]) -> String {
    // The names must be those that `ops.py` has chosen.
    let (_, faces) = Source::new(ops, &[]);
    let entries = faces.iter().filter(|face| convention::admits_kernel(face.op)).map(|face| {
        let (op, name) = (face.op, string(face.op.name.as_bytes()));
        let refs: Vec<_> =
            op.inputs.iter().filter(|it| it.is_ref).map(|it| parameter(&it.name)).collect();
        let mut args = vec![
            format!("_SPECS[{name}]"),
            format!("ops.{}", face.function),
            format!("inputs={:?}", face.input_names()),
            format!("attrs={:?}", face.attr_names()),
            format!("results={:?}", Vec::from_iter(op.results().iter().map(|it| &it.name))),
        ];
        args.extend((!refs.is_empty()).then(|| format!("refs={refs:?}")));
        args.extend(op.is_stateful().then(|| "has_state=True".into()));
        format!("    {},\n", print::indent(&wrap(&format!("{name}: Op"), &args, ""), "    ").trim())
    });
    format!(
        "# fmt: off\n\"\"\"{}\n\"\"\"\n\nfrom . import _native, ops  # type: ignore[attr-defined, unused-ignore]\nfrom ._calls import Op\n\n{}\n\nOPS: dict[str, Op] = {{\n{}}}\n",
        title("The Python names of each op."),
        specs_preamble(ops),
        entries.collect::<String>(),
    )
}
