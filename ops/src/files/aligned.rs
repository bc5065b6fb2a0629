//! Sources whose rows belong together by position.

use std::path::Path;

use opwright::{Error, Result, Strings};

use super::LineReader;
use super::read::{Encoding, name};

/// How long a source is.
#[derive(Clone, Debug)]
pub(crate) struct Length {
    pub name: String,
    /// What its rows are called.
    pub unit: &'static str,
    pub rows: usize,
    /// Its rows up to the last that is not blank.
    pub filled_rows: usize,
}

impl Length {
    /// A file of which no line has been counted yet.
    pub fn of_file(path: &Path) -> Self {
        Self { name: name(path), unit: "line", rows: 0, filled_rows: 0 }
    }

    pub fn count(&mut self, row: &str) {
        self.rows += 1;
        if !row.trim_start().is_empty() {
            self.filled_rows = self.rows;
        }
    }

    fn describe(&self) -> String {
        let plural = if self.rows == 1 { "" } else { "s" };
        format!("{} has {} {}{plural}", self.name, self.rows, self.unit)
    }
}

/// The number of rows that all sources have. Some may go on, but only with blank rows.
pub(crate) fn common_length(lengths: &[Length]) -> Result<usize> {
    let Some(shortest) = lengths.iter().min_by_key(|it| it.rows) else { return Ok(0) };
    match lengths.iter().find(|it| it.filled_rows > shortest.rows) {
        None => Ok(shortest.rows),
        Some(longer) => Err(Error::value(format!(
            "{}, but {}, so {} {} of the first has no partner",
            longer.describe(),
            shortest.describe(),
            longer.unit,
            shortest.rows + 1
        ))),
    }
}

/// The rows of one source: a file's lines, a table's column or a list.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub length: Length,
    /// Each is UTF-8.
    strings: Strings,
    /// The line of each cell, if they stand in a table.
    lines: Vec<usize>,
}

impl Cells {
    pub fn new(name: String, unit: &'static str) -> Self {
        let length = Length { name, unit, rows: 0, filled_rows: 0 };
        Self { length, strings: Strings::default(), lines: Vec::new() }
    }

    pub fn read_lines(path: &Path, encoding: Encoding) -> Result<Self> {
        let mut reader = LineReader::open(path, encoding)?;
        let mut cells = Self::new(name(path), "line");
        while reader.advance()? {
            cells.push(reader.line(), None);
        }
        Ok(cells)
    }

    pub fn push(&mut self, cell: &str, line_in_table: Option<usize>) {
        self.length.count(cell);
        self.strings.push(cell);
        self.lines.extend(line_in_table);
    }

    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    pub fn text(&self, row: usize) -> &str {
        simdutf8::basic::from_utf8(&self.strings[row]).expect("each cell was a `str`")
    }

    /// Where a row stands, to start a message with.
    pub fn place(&self, row: usize) -> String {
        let Length { name, unit, .. } = &self.length;
        match self.lines.get(row) {
            Some(line) => format!("{name}, line {line}"),
            None => format!("{name}, {unit} {}", row + 1),
        }
    }
}
