//! A Markdown reference.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::prose;
use crate::OpDef;

/// One page for these ops: an index, then a section for each.
pub fn reference(ops: &[OpDef]) -> String {
    let entry = |op: &OpDef| {
        let is_kept = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        let anchor: String = op.name.to_lowercase().chars().filter(is_kept).collect();
        let separator = if op.summary.is_empty() { "" } else { ": " };
        format!("- [{}](#{anchor}){separator}{}", prose::code(&op.name), op.summary)
    };
    let section = |op: &OpDef| {
        let parts = prose::reference_parts(op, "###").map(|part| with_fence_closed(&part));
        format!("## {}\n\n{}", prose::code(&op.name), prose::paragraphs(parts))
    };
    let head = "<!-- Written by `opwright gen docs`. Edit the specs, not this page. -->\n\n# Ops";
    let index = ops.iter().map(entry).collect::<Vec<_>>().join("\n");
    let body = prose::paragraphs([index].into_iter().chain(ops.iter().map(section)));
    prose::paragraphs([head.into(), without_html(&body)]) + "\n"
}

struct Code {
    range: Range<usize>,
    is_block: bool,
}

/// Where a renderer finds code, once no `<` can start HTML.
fn codes(text: &str, options: Options) -> Vec<Code> {
    let code = |(event, range)| match event {
        Event::Code(_) => Some(Code { range, is_block: false }),
        Event::Start(Tag::CodeBlock(_)) => Some(Code { range, is_block: true }),
        _ => None,
    };
    Parser::new_ext(&text.replace('<', "&"), options).into_offset_iter().filter_map(code).collect()
}

/// An author's open fence would make code of all that follows.
fn with_fence_closed(text: &str) -> String {
    let text = text.replace('\r', " ");
    let probe = format!("{text}\n\n# Next");
    match codes(&probe, Options::empty()).last().filter(|code| code.range.end == probe.len()) {
        Some(open) => {
            let block = text[open.range.start..].trim_start();
            let marks = block.chars().take_while(|&mark| block.starts_with(mark));
            format!("{text}\n{}", marks.collect::<String>())
        }
        None => text,
    }
}

/// Escapes each `<` that is not in code, with tables or without: a `|` can cut a code span in two.
fn without_html(text: &str) -> String {
    // Renderers differ on whether a CR ends a line.
    let text = text.replace('\r', " ");
    let readings = [Options::empty(), Options::ENABLE_TABLES].map(|it| codes(&text, it));
    let is_code = |at: usize| {
        // A tag at the start of a line would cut a code span short.
        let starts_line = text[..at].trim_end_matches([' ', '\t', '>']).ends_with('\n');
        readings.iter().all(|codes| {
            let code = codes.get(codes.partition_point(|it| it.range.end <= at));
            code.is_some_and(|it| it.range.start <= at && (it.is_block || !starts_line))
        })
    };
    let (mut page, mut is_escaped) = (String::new(), false);
    for (at, c) in text.char_indices() {
        match c {
            '<' if !is_escaped && !is_code(at) => page += "&lt;",
            _ => page.push(c),
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    page
}
