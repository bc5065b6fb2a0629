//! Errors on the terminal.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use op_spec::read::Diagnostic;

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn error(message: &str) {
    show(Group::with_title(Level::ERROR.primary_title(message)));
}

/// A source file, ready to have places in it shown.
pub struct Listing<'a> {
    path: String,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Listing<'a> {
    pub fn new(path: &Path, text: &'a str) -> Self {
        let later_starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self {
            path: path.display().to_string(),
            text,
            line_starts: [0].into_iter().chain(later_starts).collect(),
        }
    }

    /// Underlines a mistake, to the column where it is inside a string.
    pub fn error(&self, Diagnostic { message, help, at, excerpt }: &Diagnostic<Range<usize>>) {
        let within = excerpt.as_ref().map_or(0..at.len(), |it| it.range_in(&self.text[at.clone()]));
        let range = at.start + within.start..at.start + within.end;
        // Only the lines at fault are rendered, so many errors in a long file stay quick.
        let line_after = |offset| self.line_starts.partition_point(|&start| start <= offset);
        let line = line_after(range.start);
        let start = self.line_starts[line - 1];
        let end = self.line_starts.get(line_after(range.end)).copied().unwrap_or(self.text.len());
        let mark = AnnotationKind::Primary
            .span(range.start - start..range.end - start)
            .label(help.as_deref());
        let snippet = Snippet::source(&self.text[start..end]).line_start(line).path(&self.path);
        show(Level::ERROR.primary_title(message).element(snippet.annotation(mark)));
    }
}

fn show(report: Group<'_>) {
    anstream::eprintln!("{}\n", Renderer::styled().render(&[report]));
}
