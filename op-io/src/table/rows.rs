//! Cuts text into rows and cells.

use csv::{ByteRecord, ReaderBuilder, Terminator};
use opwright::bstr::ByteSlice;
use opwright::{Error, Result};

use crate::blocks::count_lines;

/// A row that is not empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The number of the line on which it starts.
    pub line: usize,
    pub(super) cells: ByteRecord,
    filled: usize,
}

impl Row {
    /// A cell without the space around it. Past the row's end, all are empty.
    pub fn cell(&self, position: usize) -> &[u8] {
        self.cells.get(position).unwrap_or_default().trim_ascii()
    }

    /// The cells up to the last that is filled. Spreadsheets pad rows with empty ones.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.filled).map(|position| self.cell(position))
    }

    /// How many [`cells`](Self::cells) there are.
    pub fn width(&self) -> usize {
        self.filled
    }

    /// The same with the padding.
    pub fn padded_width(&self) -> usize {
        self.cells.len()
    }

    /// The same row, one column further right.
    pub(super) fn shifted(&self) -> Self {
        let cells = [&b""[..]].into_iter().chain(&self.cells).collect();
        Self { line: self.line, cells, filled: self.filled + 1 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cutter {
    pub separator: u8,
    pub has_quoting: bool,
}

impl Cutter {
    /// Calls `visit` with each row, until it says to stop. Each line of `text` ends in LF.
    pub fn for_each(self, text: &[u8], mut visit: impl FnMut(&Row) -> Result<bool>) -> Result<()> {
        let is_spaced = self.separator == b' ';
        let spaced = (is_spaced && text.contains(&b'\t')).then(|| text.replace("\t", " "));
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .terminator(Terminator::Any(b'\n'))
            .delimiter(self.separator)
            .quoting(self.has_quoting)
            .from_reader(spaced.as_deref().unwrap_or(text));
        let mut row = Row::default();
        while reader.read_byte_record(&mut row.cells).map_err(|it| Error::value(it.to_string()))? {
            if is_spaced && row.cells.iter().any(<[u8]>::is_empty) {
                row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            let inner_lines = if self.has_quoting { count_lines(row.cells.as_slice()) } else { 0 };
            row.line = (reader.position().line() as usize).saturating_sub(1 + inner_lines);
            let last = (0..row.cells.len()).rfind(|&position| !row.cell(position).is_empty());
            row.filled = last.map_or(0, |last| last + 1);
            if row.filled > 0 && !visit(&row)? {
                break;
            }
        }
        Ok(())
    }
}

/// The offset of the first quote that no CSV writer would have put there.
///
/// The `csv` crate reads on regardless, and would take many rows for one cell. With tabs, a quote
/// in an unquoted cell counts too, since it shows that the file's writer did no quoting.
pub(super) fn stray_quote(text: &[u8], separator: u8, may_span_lines: bool) -> Option<usize> {
    let is_edge = |byte: &u8| *byte == separator || *byte == b'\n';
    let mut quotes = memchr::memchr_iter(b'"', text);
    while let Some(open) = quotes.next() {
        if !text[..open].last().is_none_or(is_edge) {
            if separator == b'\t' {
                return Some(open);
            }
            continue;
        }
        let close = loop {
            let Some(close) = quotes.next() else { return Some(open) };
            if text[close + 1..].starts_with(b"\"") {
                quotes.next();
            } else {
                break close;
            }
        };
        let next = text[close + 1..].iter().find(|&byte| *byte != b' ' || is_edge(byte));
        if !next.is_some_and(is_edge) || !may_span_lines && text[open..close].contains(&b'\n') {
            return Some(open);
        }
    }
    None
}
