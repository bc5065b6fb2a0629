//! Tables. The separator, the header and the decimal mark are each settled once for a file.

mod cells;
mod columns;
mod dialect;
mod heading;
mod numbers;
mod rows;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use opwright::bstr::ByteSlice;
use opwright::{Error, Result, ensure, process};

pub use self::cells::{Cells, Length, common_length};
pub use self::columns::read_columns;
pub use self::dialect::{Decimal, Dialect, Separator};
pub use self::heading::MAX_HEADING_LINES;
pub use self::numbers::{Misread, Numbers, is_missing, is_number};
pub use self::rows::Row;
use self::rows::{Cutter, Quoting, stray_quote};
use crate::blocks::count_lines;
use crate::{at_line, excerpt, extension, file_name};

/// In order of trust: a comma or a space may well be part of a cell.
const SEPARATORS: &[u8] = b"\t;|, ";
/// The rows by which a table is judged.
const SAMPLE_ROWS: usize = 100;
const PART_BYTES: usize = 1 << 18;

/// What the cells of a table hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    /// A space may set them off, and none spans lines. A word may be a stray quote.
    Words,
    Sentences,
}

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
}

impl Table {
    /// Cuts the text of [`Blocks`](crate::Blocks) into words, at the separator with which most rows
    /// are sound. Until [`pass_heading`](Self::pass_heading), every row counts as data.
    pub fn of_words(
        path: &Path,
        text: Vec<u8>,
        dialect: Dialect,
        is_sound: impl Fn(&Row) -> bool,
    ) -> Result<Self> {
        Self::new(path, text, dialect, Content::Words, |rows| {
            let sound = || rows.iter().filter(|row| is_sound(row));
            (sound().count(), sound().any(|row| row.padded_width() > 1))
        })
    }

    /// `judge` gives a separator's merit, from the first rows, and says whether it cut them at all.
    fn new<Merit: Ord>(
        path: &Path,
        mut text: Vec<u8>,
        mut dialect: Dialect,
        content: Content,
        judge: impl Fn(&[Row]) -> (Merit, bool),
    ) -> Result<Self> {
        // Excel's way to name the separator in the file.
        if let [b's', b'e', b'p', b'=', mark, b'\n', ..] = text[..] {
            dialect.separator = dialect.separator.or(Some(Separator(mark)));
            text.drain(.."sep=;".len());
        }
        let is_candidate = |&mark: &u8| {
            (mark != b' ' || content == Content::Words)
                && (mark != b',' || dialect.decimal != Some(Decimal::Comma))
        };
        let mut candidates: Vec<u8> = match dialect.separator {
            Some(Separator(mark)) => vec![mark],
            None => SEPARATORS.iter().copied().filter(is_candidate).collect(),
        };
        // Where none cuts a row, the name says which mark cannot be part of a cell.
        let named = if extension(path) == "tsv" { b'\t' } else { b',' };
        let has = |mark: u8| memchr::memchr(mark, &text).is_some();
        let first = candidates[0];
        candidates.retain(|&mark| mark == named || has(mark) || mark == b' ' && has(b'\t'));
        candidates.extend(candidates.is_empty().then_some(first));
        let mut readings = Vec::new();
        for separator in candidates {
            let stray =
                (content == Content::Sentences).then(|| stray_quote(&text, separator)).flatten();
            let quoting = match content {
                Content::Words => Quoting::WithinLines,
                // Most TSV knows no quoting, and then a sentence may well start with a quote.
                Content::Sentences if stray.is_some() && separator == b'\t' => Quoting::None,
                Content::Sentences => Quoting::AcrossLines,
            };
            let (cutter, mut sample) = (Cutter { separator, quoting }, Vec::new());
            cutter.for_each(&text, 1, |row| {
                sample.push(row.kept());
                Ok(sample.len() < SAMPLE_ROWS)
            })?;
            let (merit, cuts) = judge(&sample);
            let rank = Reverse((merit, cuts, !cuts && separator == named));
            readings.push((rank, cutter, sample, stray.filter(|_| quoting != Quoting::None)));
        }
        readings.sort_by(|one, other| one.0.cmp(&other.0));
        let (rank, cutter, sample, stray) = readings.remove(0);
        ensure!(!sample.is_empty(), "{} is empty", file_name(path));
        if let Some(offset) = stray {
            let problem =
                "a quoted cell does not end at its closing quote; double a quote in a cell";
            let line = 1 + count_lines(&text[..offset]);
            return Err(Error::value(problem).context(at_line(path, line)));
        }
        let rival = readings.first().filter(|it| it.0 == rank && rank.0.1).map(|it| it.1.separator);
        Ok(Self { path: path.into(), text, dialect, cutter, header: None, sample, rival })
    }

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
        self.for_each_in(&self.text, 1, visit)
    }

    /// The same on all cores. Each part of the table adds its rows to a result of its own.
    pub fn fold_parts<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, &Row) + Sync,
    ) -> Result<Vec<T>> {
        let size =
            if self.cutter.quoting == Quoting::AcrossLines { usize::MAX } else { PART_BYTES };
        let (mut parts, mut rest, mut line) = (Vec::new(), &self.text[..], 1);
        while !rest.is_empty() {
            let end = rest
                .get(size..)
                .and_then(|it| it.find_byte(b'\n'))
                .map_or(rest.len(), |at| size + at + 1);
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
