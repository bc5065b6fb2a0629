//! Cuts text into rows and cells.
//!
//! The `csv` crate cannot report a broken quote, and is slow over short rows.

use std::borrow::Cow;
use std::ops::Range;

use opwright::Result;
use opwright::bstr::ByteSlice;

use crate::positions::positions;

/// A row that is not empty.
#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    /// The number of the line on which it starts.
    pub line: usize,
    text: Cow<'a, [u8]>,
    /// Each with its quotes.
    cells: Vec<Range<usize>>,
    has_quoting: bool,
    filled: usize,
}

impl Row<'_> {
    /// A cell as it is written, and what is between its quotes if it has any.
    #[inline(always)]
    fn written(&self, position: usize) -> (&[u8], Option<&[u8]>) {
        let cell = self.cells.get(position).map_or(&[][..], |it| &self.text[it.clone()]);
        let opened = cell.strip_prefix(b"\"").filter(|_| self.has_quoting);
        (cell, opened.and_then(|it| it.trim_ascii_end().strip_suffix(b"\"")))
    }

    /// A cell without the quotes and the space around it. Past the row's end, all are empty.
    #[inline(always)]
    pub fn cell(&self, position: usize) -> &[u8] {
        let (cell, quoted) = self.written(position);
        quoted.unwrap_or(cell).trim_ascii()
    }

    /// All the text of a cell, in which a doubled quote is single again.
    pub fn text(&self, position: usize) -> Cow<'_, str> {
        match self.written(position) {
            (cell, None) => cell.to_str_lossy(),
            (cell, Some(quoted)) => {
                let (text, after) = (quoted.to_str_lossy(), &cell[quoted.len() + 2..]);
                match after.is_empty() && !quoted.contains(&b'"') {
                    true => text,
                    false => (text.replace("\"\"", "\"") + &after.to_str_lossy()).into(),
                }
            }
        }
    }

    /// The cells up to the last that is filled. Spreadsheets pad rows with empty ones.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.filled).map(|position| self.cell(position))
    }

    /// How many [`cells`](Self::cells) there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.filled
    }

    /// The same with the padding.
    #[inline]
    pub fn padded_width(&self) -> usize {
        self.cells.len()
    }

    /// Puts an empty cell first.
    pub(super) fn shift(&mut self) {
        self.cells.insert(0, 0..0);
        self.filled += 1;
    }

    pub(super) fn kept(&self) -> Row<'static> {
        let Self { line, has_quoting, filled, .. } = *self;
        Row {
            line,
            text: self.text.to_vec().into(),
            cells: self.cells.clone(),
            has_quoting,
            filled,
        }
    }
}

/// What a quote at the start of a cell means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    None,
    /// It opens the cell if the line also closes it. Otherwise it is a word, or part of one.
    WithinLines,
    AcrossLines,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cutter {
    pub separator: u8,
    pub quoting: Quoting,
}

impl Cutter {
    /// Calls `visit` with each row, until it says to stop. `text` is whole lines, from `line` on.
    #[inline(always)]
    pub fn for_each(
        self,
        text: &[u8],
        mut line: usize,
        mut visit: impl FnMut(&Row<'_>) -> Result<bool>,
    ) -> Result<()> {
        let is_spaced = self.separator == b' ';
        let edges = [b'\n', self.separator, if is_spaced { b'\t' } else { b'\n' }];
        let has_quoting = self.quoting != Quoting::None;
        let quote = if has_quoting { b'"' } else { b'\n' };
        let mut row = Row { line, has_quoting, ..Row::default() };
        let (mut row_start, mut cell_start, mut is_quoted) = (0, 0, false);
        let end_cell = |row: &mut Row<'_>, cell: Range<usize>| {
            if !is_spaced || !cell.is_empty() {
                row.cells.push(cell);
            }
        };
        for at in positions(text, [edges[0], edges[1], edges[2], quote]) {
            let mark = text[at];
            line += usize::from(mark == b'\n');
            if mark == b'"' {
                is_quoted = !is_quoted && text[cell_start] == b'"';
                continue;
            }
            if is_quoted {
                if mark != b'\n' || self.quoting == Quoting::AcrossLines {
                    continue;
                }
                for edge in (cell_start..at).filter(|&edge| edges.contains(&text[edge])) {
                    end_cell(&mut row, cell_start - row_start..edge - row_start);
                    cell_start = edge + 1;
                }
                is_quoted = false;
            }
            end_cell(&mut row, cell_start - row_start..at - row_start);
            cell_start = at + 1;
            if mark == b'\n' {
                row.text = text[row_start..at].into();
                row.filled = row.cells.len();
                while row.filled > 0 && row.cell(row.filled - 1).is_empty() {
                    row.filled -= 1;
                }
                if row.filled > 0 && !visit(&row)? {
                    break;
                }
                row.cells.clear();
                (row.line, row_start) = (line, cell_start);
            }
        }
        Ok(())
    }
}

/// The offset of the first quote that no CSV writer would have put there.
///
/// It would make one cell of many rows. With tabs, a quote in an unquoted cell counts too, since it
/// shows that the file's writer did no quoting.
pub(super) fn stray_quote(text: &[u8], separator: u8) -> Option<usize> {
    let is_edge =
        |byte: &u8| [separator, b'\n'].contains(byte) || (separator, *byte) == (b' ', b'\t');
    let mut quotes = positions(text, *b"\"");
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
        if !next.is_some_and(is_edge) {
            return Some(open);
        }
    }
    None
}
