//! Reads a table with a class a row, and the class's count in its last column.
//!
//! A file that TensorFlow reads means the same here, unless another separator fits every line as
//! well. Words are never looked at, and may hold stray separators, so a row is counted from its end.

use std::path::Path;

use op_io::{Blocks, Dialect, Encoding, Misread, Row, Table, is_number};
use opwright::{Result, Strings};

/// What a header may call the counts, if they are not its last column.
const NAMES: [&str; 7] = ["count", "counts", "freq", "frequency", "n", "occurrences", "weight"];

/// The counts of a file such as `vocab_file` names, for the attr `unigrams`.
pub fn read_counts(path: &Path, dialect: Dialect) -> Result<Vec<f32>> {
    Ok(read(path, dialect)?.values)
}

pub(super) struct Counts {
    pub values: Vec<f32>,
    table: Table,
}

impl Counts {
    /// The line of a value. Only a message needs it, so it is not kept.
    pub fn line(&self, value: usize) -> usize {
        let mut lines = Vec::new();
        let _ = self.table.for_each(|row| {
            lines.push(row.line);
            Ok(())
        });
        lines[value]
    }
}

pub(super) fn read(path: &Path, dialect: Dialect) -> Result<Counts> {
    let text = Blocks::open(path, Encoding::ANY)?.expecting("a table of counts").read_all()?;
    let ends_in_number = |row: &Row| is_number(row.cell(row.width() - 1));
    let has_number = |row: &Row| row.cells().any(is_number);
    let mut table = Table::of_words(path, text, dialect, has_number)?;
    let is_last = table.sample().iter().any(ends_in_number);
    table.pass_heading(|row| if is_last { ends_in_number(row) } else { has_number(row) });

    let (column, mut numbers) = (Column::of(&table, is_last), table.numbers());
    let parts = table.fold_parts(
        #[inline(always)]
        |part: &mut Part, row| part.push(column.cell(row)),
    )?;
    for part in &parts {
        part.waiting.iter().for_each(|cell| numbers.note(cell));
        if part.waiting.len() < part.values.len() {
            numbers.note_whole_number();
        }
    }
    let len = parts.iter().map(|part| part.values.len()).sum();
    let mut counts = Counts { values: Vec::with_capacity(len), table };
    for Part { mut values, waiting, their_places } in parts {
        for (cell, place) in waiting.iter().zip(their_places) {
            values[place] = numbers.float(cell).map_err(|misread| {
                let route =
                    if misread == Misread::Unclear { ", to `text.read_counts`" } else { "" };
                let (line, problem) =
                    (counts.line(counts.values.len() + place), misread.problem(column.problem()));
                counts.table.fault(line, |text| format!("{text} {problem}{route}"))
            })?;
        }
        counts.values.append(&mut values);
    }
    Ok(counts)
}

/// The counts of some rows.
#[derive(Default)]
struct Part {
    values: Vec<f32>,
    /// What a mark means depends on all the other counts, so those that have one wait.
    waiting: Strings,
    their_places: Vec<usize>,
}

impl Part {
    #[inline(always)]
    fn push(&mut self, cell: &[u8]) {
        let whole = whole_number(cell);
        if whole.is_none() {
            self.waiting.push(cell);
            self.their_places.push(self.values.len());
        }
        self.values.push(whole.unwrap_or(0) as f32);
    }
}

/// The usual case, quickly.
#[inline(always)]
fn whole_number(cell: &[u8]) -> Option<i64> {
    let add =
        |sum: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * sum + i64::from(digit - b'0'));
    matches!(cell.len(), 1..=18).then(|| cell.iter().try_fold(0, add))?
}

/// Where the counts stand in a row of the usual width.
struct Column {
    position: usize,
    width: usize,
    has_header: bool,
    may_be_alone: bool,
}

impl Column {
    fn of(table: &Table, ends_in_numbers: bool) -> Self {
        let mut widths: Vec<usize> = table.sample().iter().map(Row::width).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() / 2).copied().unwrap_or(1);
        let width = table.header().map_or(usual, Row::width);
        let is_count =
            |name: &[u8]| NAMES.iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes()));
        // A first column `n` may well number the rows.
        let first = usize::from(ends_in_numbers);
        let named = table.header().and_then(|it| (first..width).rfind(|&at| is_count(it.cell(at))));
        Self {
            position: named.unwrap_or(width - 1),
            width,
            has_header: table.header().is_some(),
            // As in TensorFlow.
            may_be_alone: table.separator() == ',' || width == 1,
        }
    }

    #[inline(always)]
    fn cell<'a>(&self, row: &'a Row) -> &'a [u8] {
        match row.padded_width() {
            1 if !self.may_be_alone => b"",
            _ if self.position == 0 && self.width > 1 => row.cell(0),
            short if short < self.width && !self.has_header => row.cell(row.width() - 1),
            _ => row.cell(self.position + row.width().saturating_sub(self.width)),
        }
    }

    fn problem(&self) -> &'static str {
        if self.position + 1 == self.width { "does not end in a count" } else { "has no count" }
    }
}
