//! Sources whose rows belong together by position.

use std::path::Path;

use opwright::bstr::ByteSlice;
use opwright::{Error, Result, Strings};

use super::heading::{MAX_HEADING_LINES, is_name};
use super::is_number;
use super::separator::SEPARATORS;
use crate::positions::positions;
use crate::{Blocks, Encoding, file_name};

/// How long a source is.
#[derive(Clone, Debug)]
pub struct Length {
    /// What messages call it.
    pub name: String,
    /// What its rows are called.
    pub unit: &'static str,
    /// All its rows.
    pub rows: usize,
    /// Its rows up to the last that is not blank.
    pub filled_rows: usize,
}

impl Length {
    /// A file of which no line has been counted yet.
    pub fn of_file(path: &Path) -> Self {
        Self { name: file_name(path), unit: "line", rows: 0, filled_rows: 0 }
    }

    /// Counts one more row.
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
pub fn common_length(lengths: &[Length]) -> Result<usize> {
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
pub struct Cells {
    /// How many there are.
    pub length: Length,
    /// Each is UTF-8.
    strings: Strings,
    /// The line of each cell, unless that is its position.
    lines: Vec<usize>,
}

impl Cells {
    /// No cells yet, of a source with this name, whose rows are called `unit`.
    pub fn new(name: String, unit: &'static str) -> Self {
        let length = Length { name, unit, rows: 0, filled_rows: 0 };
        Self { length, strings: Strings::default(), lines: Vec::new() }
    }

    /// The lines of a file.
    pub fn read_lines(path: &Path, encoding: Encoding) -> Result<Self> {
        let (mut blocks, mut block) = (Blocks::open(path, encoding)?, Vec::new());
        let mut cells = Self::new(file_name(path), "line");
        while blocks.append_to(&mut block)? {
            let text = simdutf8::basic::from_utf8(&block)
                .map_or_else(|_| block.to_str_lossy(), Into::into);
            let mut start = 0;
            let lines = positions(text.as_bytes(), *b"\n")
                .map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
            cells.strings.extend(lines.inspect(|line| cells.length.count(line)));
            block.clear();
        }
        Ok(cells)
    }

    /// The lines of a file of numbers, without any title and header above them.
    pub fn without_heading(self, header: Option<bool>) -> Self {
        let rows = 0..self.length.rows;
        let first =
            rows.clone().take(MAX_HEADING_LINES + 1).find(|&it| is_number(&self.strings[it]));
        let above = (0..first.unwrap_or(0)).rfind(|&row| !self.text(row).trim().is_empty());
        // With a separator it would be a table's header, and `0,5` under it two cells.
        let is_header =
            |it: &[u8]| is_name(it) && it.iter().all(|&c| c == b' ' || !SEPARATORS.contains(&c));
        let start = match (header, above) {
            (Some(true), _) => above.unwrap_or(0) + 1,
            (None, Some(above)) if is_header(&self.strings[above]) => above + 1,
            _ => return self,
        };
        let mut cells = Self::new(self.length.name.clone(), self.length.unit);
        rows.skip(start).for_each(|row| cells.push(self.text(row), Some(row + 1)));
        cells
    }

    /// Adds a cell, which stands on this line if that is not its position.
    pub fn push(&mut self, cell: &str, line: Option<usize>) {
        self.length.count(cell);
        self.strings.push(cell);
        self.lines.extend(line);
    }

    /// The cells.
    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    /// One cell.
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
