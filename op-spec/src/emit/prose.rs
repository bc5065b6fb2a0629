//! The sentences that every emitter's docs share.

use crate::{ArgDef, AttrDef, OpDef, print};

/// The summary and the description, or a stand-in if the op has no docs.
pub(super) fn introduction(op: &OpDef) -> String {
    let summary = match &*op.summary {
        "" => format!("The {} op.", code(&op.name)),
        summary => summary.into(),
    };
    paragraphs([summary, op.description.to_string()])
}

/// What a caller must know beyond the signature: requirements, state, gradient and so on.
pub(super) fn remarks(op: &OpDef) -> Vec<String> {
    let requirements = op.requirements.iter().map(|it| format!("Requires {}.", code(&it.text)));
    let random = op.is_random().then(|| match op.seed_attrs() {
        Some(_) => "Random: each call draws anew, or takes the next draws of its seeds.".into(),
        None => "Random: each call draws anew.".into(),
    });
    let stateful =
        op.is_stateful().then(|| "Stateful: equal calls may give different results.".into());
    let gradient = op.gradient.iter().map(|it| format!("Its gradient is {}.", code(&it.op)));
    let saved = op.outputs[op.results().len()..].iter().map(|it| code(&it.name));
    let saved = (saved.len() > 0).then(|| format!("It saves {} for that op.", print::join(saved)));
    requirements
        .chain(random)
        .chain(stateful)
        .chain(gradient)
        .chain(saved)
        .chain(deprecation(op))
        .collect()
}

pub(super) fn deprecation(op: &OpDef) -> Option<String> {
    let notice = op.deprecation.as_ref()?;
    let text =
        format!("Deprecated since GraphDef version {}. {}", notice.version, notice.explanation);
    Some(text.trim_end().into())
}

/// An arg's type and shape, then its docs.
pub(super) fn arg(op: &OpDef, arg: &ArgDef) -> String {
    format!("{}. {}", code(&print::arg_type(op, arg)), arg.description).trim_end().into()
}

/// An attr's type, bounds and default, then its docs.
pub(super) fn attr(attr: &AttrDef) -> String {
    let default = attr.default.iter().map(|it| format!(", default {}", code(&print::value(it))));
    let (ty, default) = (code(&print::attr_type(attr)), default.collect::<String>());
    format!("{ty}{default}. {}", attr.description).trim_end().into()
}

/// A code span that holds `text`, whatever backticks are in it.
pub(super) fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace(char::is_control, " "))
}

/// Joins the parts that are not empty, with blank lines between.
pub(super) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// An op's whole reference in Markdown. `heading` marks its section titles.
#[cfg(any(feature = "markdown", feature = "rust"))]
pub(super) fn reference_parts(op: &OpDef, heading: &str) -> [String; 6] {
    let section = |title: &str, items: Vec<(&str, String)>| {
        let item = |(name, text): (&str, String)| {
            format!("- {}: {}", code(name), print::indent(&text, "  ").trim())
        };
        let list: Vec<String> = items.into_iter().map(item).collect();
        if list.is_empty() {
            "".into()
        } else {
            format!("{heading} {title}\n\n{}", list.join("\n"))
        }
    };
    let args = |title, args: &[ArgDef]| {
        section(title, args.iter().map(|it| (&*it.name, arg(op, it))).collect())
    };
    let attrs = op.attrs.iter().enumerate().map(|(index, it)| {
        (&*it.name, attr(it) + if op.is_inferred(index) { " Taken from the inputs." } else { "" })
    });
    [
        introduction(op),
        remarks(op).join("\n"),
        args("Inputs", &op.inputs),
        args("Outputs", op.results()),
        args("Saved", &op.outputs[op.results().len()..]),
        section("Attrs", attrs.collect()),
    ]
}
