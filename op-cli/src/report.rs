//! Errors on the terminal.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use op_spec::read::Diagnostic;

/// A mistake, at some bytes of a file.
pub type Mistake = Diagnostic<Range<usize>>;

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn error(message: &str) {
    show(Group::with_title(Level::ERROR.primary_title(message)));
}

/// A source file, ready to have places in it shown.
pub struct Listing {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Listing {
    pub fn new(name: String, text: String) -> Self {
        let later_starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { name, line_starts: [0].into_iter().chain(later_starts).collect(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of the line that holds an offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Where a line is, with its end.
    pub fn line(&self, number: usize) -> Range<usize> {
        let start = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start(number.saturating_sub(1))..start(number)
    }

    /// Underlines a mistake, to the column where it is inside a string.
    pub fn show(&self, level: Level<'_>, Diagnostic { message, help, at, excerpt }: &Mistake) {
        let within = excerpt.as_ref().map_or(0..at.len(), |it| it.range_in(&self.text[at.clone()]));
        let range = at.start + within.start..at.start + within.end;
        // Only the lines at fault are rendered, so many errors in a long file stay quick.
        let line = self.line_at(range.start);
        let (start, end) = (self.line(line).start, self.line(self.line_at(range.end)).end);
        let mark = AnnotationKind::Primary
            .span(range.start - start..range.end - start)
            .label(help.as_deref());
        let snippet = Snippet::source(&self.text[start..end]).line_start(line).path(&self.name);
        show(level.primary_title(message).element(snippet.annotation(mark)));
    }
}

fn show(report: Group<'_>) {
    // If this cannot be written, the exit status still tells.
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[report]));
}
