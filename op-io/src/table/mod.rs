//! Tables. The separator, the header and the decimal mark are each settled once for a file.

mod cells;
mod columns;
mod dialect;
mod heading;
mod numbers;
mod rows;
mod separator;

use std::path::PathBuf;

use opwright::bstr::ByteSlice;
use opwright::{Error, Result, process};

pub use self::cells::{Cells, Length, common_length};
pub use self::columns::read_columns;
pub use self::dialect::{Decimal, Dialect, Separator};
pub use self::heading::MAX_HEADING_LINES;
pub use self::numbers::{Misread, Numbers, is_missing, is_number};
use self::rows::Cutter;
pub use self::rows::Row;
use crate::blocks::count_lines;
use crate::{at_line, excerpt};

/// What a thread takes at a time.
const PART_BYTES: usize = 1 << 18;

/// The rows of a file.
#[derive(Debug)]
pub struct Table {
    path: PathBuf,
    text: Vec<u8>,
    dialect: Dialect,
    cutter: Cutter,
    header: Option<Row<'static>>,
    sample: Vec<Row<'static>>,
    /// A separator that fits as well, and gives other cells.
    rival: Option<u8>,
    /// The offset of a quote that would run on over other rows.
    stray_quote: Option<usize>,
}

impl Table {
    /// The first rows of data.
    pub fn sample(&self) -> &[Row<'static>] {
        &self.sample
    }

    /// The row of names, if there is one.
    pub fn header(&self) -> Option<&Row<'static>> {
        self.header.as_ref()
    }

    /// What the cells are cut at.
    pub fn separator(&self) -> char {
        self.cutter.separator.into()
    }

    /// Calls `visit` with each row of data.
    pub fn for_each(&self, visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.check_quotes()?;
        self.for_each_in(&self.text, 1, visit)
    }

    /// The same on all cores. Each part of the table adds its rows to a result of its own.
    ///
    /// It is cut at line ends, which no cell of a table of words spans.
    pub fn fold_parts<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, &Row) + Sync,
    ) -> Result<Vec<T>> {
        let (mut parts, mut rest, mut line) = (Vec::new(), &self.text[..], 1);
        while !rest.is_empty() {
            let end = rest
                .get(PART_BYTES..)
                .and_then(|it| it.find_byte(b'\n'))
                .map_or(rest.len(), |at| PART_BYTES + at + 1);
            parts.push((&rest[..end], line, T::default()));
            (line, rest) = (line + count_lines(&rest[..end]), &rest[end..]);
        }
        process::for_each(parts.iter_mut(), |(text, line, result)| {
            // On its own stack, where no other thread writes beside it.
            let mut own = T::default();
            self.for_each_in(
                text,
                *line,
                #[inline(always)]
                |row| {
                    add(&mut own, row);
                    Ok(())
                },
            )?;
            *result = own;
            Ok(())
        })?;
        Ok(parts.into_iter().map(|(.., result)| result).collect())
    }

    fn check_quotes(&self) -> Result<()> {
        let Some(offset) = self.stray_quote else { return Ok(()) };
        let problem = "a quoted cell does not end at its closing quote; double a quote in a cell";
        Err(Error::value(problem)
            .context(at_line(&self.path, 1 + count_lines(&self.text[..offset]))))
    }

    #[inline(always)]
    fn for_each_in(
        &self,
        text: &[u8],
        line: usize,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let Some(first) = self.sample.first().map(|row| row.line) else { return Ok(()) };
        self.cutter.for_each(
            text,
            line,
            #[inline(always)]
            |row| if row.line < first { Ok(true) } else { visit(row).map(|()| true) },
        )
    }

    /// The way to read the numbers of this table, before it has seen any.
    pub fn numbers(&self) -> Numbers {
        Numbers::in_table(self.dialect.decimal, self.cutter.separator)
    }

    /// An error that names a line, and is `problem` of the line's text in quotes.
    pub fn fault(&self, line: usize, problem: impl FnOnce(String) -> String) -> Error {
        let text = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        Error::value(problem(excerpt(text.trim_ascii()))).context(at_line(&self.path, line))
    }
}
