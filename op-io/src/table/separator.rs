//! Settles what a table's cells are cut at.

use std::cmp::Reverse;
use std::path::Path;

use opwright::{Result, ensure};

use super::rows::{Cutter, Quoting, stray_quote};
use super::{Decimal, Dialect, Row, Separator, Table};
use crate::{extension, file_name};

/// In order of trust: a comma or a space may well be part of a cell.
pub(super) const SEPARATORS: &[u8] = b"\t;|, ";
/// The rows by which a table is judged.
const SAMPLE_ROWS: usize = 100;

/// What the cells of a table hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// A space may set them off, and none spans lines. A word may be a stray quote.
    Words,
    Sentences,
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
    pub(super) fn new<Merit: Ord>(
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
        // Where none cuts a row, the name says which mark cannot be part of a cell.
        let named = if extension(path) == "tsv" { b'\t' } else { b',' };
        let mut readings = Vec::new();
        for separator in candidates(&text, dialect, content, named) {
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
        let (rank, cutter, sample, stray_quote) = readings.remove(0);
        ensure!(!sample.is_empty(), "{} is empty", file_name(path));
        let rival = readings.first().filter(|it| it.0 == rank && rank.0.1).map(|it| it.1.separator);
        Ok(Self {
            path: path.into(),
            text,
            dialect,
            cutter,
            header: None,
            sample,
            rival,
            stray_quote,
        })
    }
}

/// The separators that are worth a try. There is at least one.
fn candidates(text: &[u8], dialect: Dialect, content: Content, named: u8) -> Vec<u8> {
    if let Some(Separator(given)) = dialect.separator {
        return vec![given];
    }
    let has = |mark: u8| memchr::memchr(mark, text).is_some();
    let is_candidate = |&mark: &u8| match mark {
        b' ' => content == Content::Words && (has(b' ') || has(b'\t')),
        // Decimal commas between other commas would need quotes.
        b',' if dialect.decimal == Some(Decimal::Comma) && !has(b'"') => false,
        _ => mark == named || has(mark),
    };
    let found: Vec<u8> = SEPARATORS.iter().copied().filter(is_candidate).collect();
    if found.is_empty() { SEPARATORS[..1].into() } else { found }
}
