//! Numbers, as people and programs write them.

use std::borrow::Cow;
use std::str::FromStr;

use opwright::spec::parse_float;

use super::Decimal;

const MARKS: [u8; 2] = *b".,";
/// What programs write where they have no value.
const GAPS: [&str; 10] = ["", "-", "?", ".", "na", "n/a", "#n/a", "nan", "none", "null"];

/// Reads the numbers of one file. First [`note`](Self::note) them all, and then read each.
///
/// `1,200` could mean two things, so it means what the file's other numbers show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    given: Option<Decimal>,
    separator: Option<u8>,
    /// For the point and for the comma.
    marks_decimals: [bool; 2],
    marks_thousands: [bool; 2],
    has_whole_number: bool,
}

/// Why a cell was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misread {
    /// It is no number of the kind that is due.
    NoNumber,
    /// It could mean two things.
    Unclear,
}

impl Misread {
    /// What to say after the quoted text, where `no_number` is the way to say that.
    pub fn problem(self, no_number: &str) -> &str {
        match self {
            Self::NoNumber => no_number,
            Self::Unclear => {
                "could have a decimal mark or a thousands mark; to choose decimals or thousands, \
                 name the decimal mark with --decimal (`decimal=` in Python)"
            }
        }
    }
}

/// The marks in a number, each by its position in [`MARKS`].
enum Spelling {
    Unmarked,
    Doubtful(usize),
    Sure { decimals: Option<usize>, thousands: Option<usize> },
}

impl Numbers {
    /// For a file with a number a line.
    pub fn new(given: Option<Decimal>) -> Self {
        Self { given, ..Self::default() }
    }

    pub(super) fn in_table(given: Option<Decimal>, separator: u8) -> Self {
        Self { separator: Some(separator), ..Self::new(given) }
    }

    /// Learns what it can from a cell.
    pub fn note(&mut self, cell: &[u8]) {
        if cell.iter().all(u8::is_ascii_digit) {
            self.note_whole_number();
        } else if let Spelling::Sure { decimals, thousands } = spelling(&tidy(cell)) {
            decimals.into_iter().for_each(|mark| self.marks_decimals[mark] = true);
            thousands.into_iter().for_each(|mark| self.marks_thousands[mark] = true);
        }
    }

    /// The same for a cell of digits alone.
    pub fn note_whole_number(&mut self) {
        self.has_whole_number = true;
    }

    /// A number, rounded once. It need not be finite.
    pub fn float<F: FromStr>(&self, cell: &[u8]) -> Result<F, Misread> {
        // Where a comma may mark decimals, `1.200` beside `40` is likelier 1200 than not.
        let may_group = self.separator.is_some_and(|separator| {
            separator == b';' || separator != b',' && self.has_whole_number
        });
        parse_float(&self.plain(cell, may_group)?).ok_or(Misread::NoNumber)
    }

    /// An integer. A table that once had a gap in the column writes it as `3.0`.
    pub fn integer(&self, cell: &[u8]) -> Result<i64, Misread> {
        let number = self.plain(cell, true)?;
        let whole = number.split_once('.').filter(|(_, rest)| rest.bytes().all(|it| it == b'0'));
        whole.map_or(&*number, |(whole, _)| whole).parse().map_err(|_| Misread::NoNumber)
    }

    /// The number as Rust spells it.
    fn plain<'a>(&self, cell: &'a [u8], may_group: bool) -> Result<Cow<'a, str>, Misread> {
        let number = tidy(cell);
        let thousands = match spelling(&number) {
            Spelling::Unmarked => None,
            Spelling::Sure { thousands, .. } => thousands,
            Spelling::Doubtful(mark) => (!self.is_decimal(mark, may_group)?).then_some(mark),
        };
        Ok(match thousands {
            None if !number.as_bytes().contains(&b',') => number,
            None => number.replace(',', ".").into(),
            Some(mark) => number.replace(char::from(MARKS[mark]), "").replace(',', ".").into(),
        })
    }

    fn is_decimal(&self, mark: usize, point_may_group: bool) -> Result<bool, Misread> {
        if let Some(given) = self.given {
            return Ok(given as usize == mark);
        }
        let other = 1 - mark;
        let is_decimal = self.marks_decimals[mark] || self.marks_thousands[other];
        match (is_decimal, self.marks_thousands[mark], self.marks_decimals[other]) {
            (true, false, false) => Ok(true),
            (false, true, _) => Ok(false),
            (false, false, false) if MARKS[mark] == b'.' && !point_may_group => Ok(true),
            _ => Err(Misread::Unclear),
        }
    }
}

/// The cell without quotes and space, and with typeset signs as plain ones.
fn tidy(cell: &[u8]) -> Cow<'_, str> {
    let text = str::from_utf8(cell).unwrap_or_default();
    if cell.iter().all(|byte| matches!(byte, b'+'..=b'9')) {
        return text.into();
    }
    let unquoted =
        text.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text);
    unquoted.trim().replace('\u{2212}', "-").replace(['\u{a0}', '\u{202f}', '’'], "").into()
}

fn spelling(number: &str) -> Spelling {
    let number = number.trim_start_matches(['+', '-']).as_bytes();
    let Some(at) = number.iter().rposition(|it| MARKS.contains(it)) else {
        return Spelling::Unmarked;
    };
    let last = usize::from(number[at] == MARKS[1]);
    let is_grouped = |text: &[u8], mark: usize| {
        let (first, groups) = text.as_rchunks::<4>();
        let is_digits = |digits: &[u8]| digits.iter().all(u8::is_ascii_digit);
        matches!(first, [b'1'..=b'9', rest @ ..] if is_digits(rest))
            && !groups.is_empty()
            && groups
                .iter()
                .all(|[before, digits @ ..]| *before == MARKS[mark] && is_digits(digits))
    };
    match is_grouped(number, last) {
        true if at <= 3 => Spelling::Doubtful(last),
        true => Spelling::Sure { decimals: None, thousands: Some(last) },
        false => {
            let thousands = Some(1 - last).filter(|&other| is_grouped(&number[..at], other));
            Spelling::Sure { decimals: Some(last), thousands }
        }
    }
}

/// Whether a cell is a finite number, in any dialect.
pub fn is_number(cell: &[u8]) -> bool {
    match cell {
        [] | [b'A'..=b'z', ..] => false,
        _ if cell.iter().all(u8::is_ascii_digit) => true,
        _ => Numbers::new(Some(Decimal::Point)).float(cell).is_ok_and(f64::is_finite),
    }
}

/// Whether a cell says that it has no value.
pub fn is_missing(cell: &[u8]) -> bool {
    GAPS.iter().any(|gap| cell.trim_ascii().eq_ignore_ascii_case(gap.as_bytes()))
}
