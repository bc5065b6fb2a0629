//! A Markdown reference.

use super::prose;
use crate::OpDef;

/// One page for these ops: an index, then a section for each.
pub fn reference(ops: &[OpDef]) -> String {
    let entry = |op: &OpDef| {
        let is_kept = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        let anchor: String = op.name.to_lowercase().chars().filter(is_kept).collect();
        let separator = if op.summary.is_empty() { "" } else { ": " };
        format!("- [{}](#{anchor}){separator}{}", prose::code(&op.name), inert(&op.summary))
    };
    let section = |op: &OpDef| {
        format!("## {}\n\n{}", prose::code(&op.name), inert(&prose::reference(op, "###")))
    };
    let head = "<!-- Written by `opwright gen docs`. Edit the specs, not this page. -->\n\n# Ops";
    let index = ops.iter().map(entry).collect::<Vec<_>>().join("\n");
    prose::paragraphs([head.into(), index].into_iter().chain(ops.iter().map(section))) + "\n"
}

/// Keeps an author's Markdown, but lets no HTML through and leaves no code fence open.
fn inert(text: &str) -> String {
    let mut lines = Vec::new();
    let mut open_fence: Option<&str> = None;
    for line in text.lines() {
        let mark = line.trim_start();
        let fence = &mark[..mark.len() - mark.trim_start_matches(['`', '~']).len()];
        let is_fence = fence.len() >= 3 && !mark[fence.len()..].contains('`');
        match open_fence {
            Some(open) if is_fence && fence.starts_with(open) => open_fence = None,
            None if is_fence => open_fence = Some(fence),
            None => {
                lines.push(escape_tags(line));
                continue;
            }
            Some(_) => {}
        }
        lines.push(line.into());
    }
    lines.extend(open_fence.map(str::to_owned));
    lines.join("\n")
}

/// Escapes `<` outside code spans.
fn escape_tags(line: &str) -> String {
    let Some(start) = line.find('`') else { return line.replace('<', "&lt;") };
    let mut escaped = String::new();
    let (mut before, mut rest) = line.split_at(start);
    loop {
        escaped += &before.replace('<', "&lt;");
        let ticks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        let span_len =
            rest[ticks.len()..].find(ticks).map_or(ticks.len(), |it| it + 2 * ticks.len());
        escaped += &rest[..span_len];
        rest = &rest[span_len..];
        if rest.is_empty() {
            return escaped;
        }
        (before, rest) = rest.split_at(rest.find('`').unwrap_or(rest.len()));
    }
}
