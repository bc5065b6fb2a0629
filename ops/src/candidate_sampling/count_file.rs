//! Reads a file with a class a line, whose last field is the class's count.
//!
//! A file that TensorFlow reads means the same here, unless another separator fits every line as
//! well. Words are never looked at, and may hold stray quotes and separators, so each line is
//! taken from its end rather than through a CSV parser.

use std::path::Path;

use opwright::bstr::ByteSlice;
use opwright::spec::parse_float;
use opwright::{Error, Result, ensure};

use crate::files::{self, Encoding, MAX_HEADING_LINES};

/// In order of trust: a comma or a space may well be part of a word or of a number.
const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];

pub(super) struct Counts {
    pub values: Vec<f32>,
    /// The line of each value.
    pub lines: Vec<usize>,
    has_heading: bool,
}

pub(super) fn read(path: &Path) -> Result<Counts> {
    let bytes = files::read_bytes(path, Encoding::default())?;
    let text = bytes.to_str_lossy();
    // A spreadsheet saves an empty row as bare separators.
    let is_filled =
        |(_, line): &(usize, &str)| !line.chars().all(|c| c == '"' || SEPARATORS.contains(&c));
    let lines = || files::lines(&text).filter(is_filled);
    ensure!(lines().next().is_some(), "{} is empty", path.display());

    let mut failures = Vec::new();
    let mut best: Option<Counts> = None;
    for separator in SEPARATORS {
        match counts(lines(), separator) {
            Ok(counts)
                if best.as_ref().is_none_or(|best| counts.values.len() > best.values.len()) =>
            {
                best = Some(counts);
            }
            Ok(_) => {}
            Err(failure) if failure.is_ambiguous && best.is_none() => return Err(failure.at(path)),
            Err(failure) => failures.push(failure),
        }
        if best.as_ref().is_some_and(|best| !best.has_heading) {
            break;
        }
    }
    let furthest = failures.into_iter().rev().max_by_key(|failure| failure.counts_read);
    match (best, furthest) {
        // A reading that calls most of the file a heading is no better than one that stumbles late.
        (Some(best), Some(failure)) if failure.counts_read > best.values.len() => {
            Err(failure.at(path))
        }
        (Some(best), _) => Ok(best),
        (None, failure) => Err(failure.expect("each separator fits or fails").at(path)),
    }
}

struct Failure {
    line: usize,
    text: String,
    counts_read: usize,
    is_ambiguous: bool,
}

impl Failure {
    fn at(&self, path: &Path) -> Error {
        let text = &self.text[self.text.ceil_char_boundary(self.text.len().saturating_sub(60))..];
        let problem = match self.is_ambiguous {
            true => "could have a decimal mark or a thousands mark; write the count without it",
            false => "does not end in a count",
        };
        Error::value(format!("{}, line {}: {text:?} {problem}", path.display(), self.line))
    }
}

/// There must be a line.
fn counts<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    separator: char,
) -> Result<Counts, Failure> {
    let mut counts = Counts { values: Vec::new(), lines: Vec::new(), has_heading: false };
    // The heading, and then the first row.
    let mut top = Vec::new();
    let failure = |(line, text): (usize, &str), counts_read, is_ambiguous| Failure {
        line,
        text: text.into(),
        counts_read,
        is_ambiguous,
    };
    let (mut has_decimal_comma, mut first_with_point) = (false, None);
    let (mut points, mut thousands_points) = (0, 0);
    for (index, (number, line)) in lines.enumerate() {
        if counts.values.is_empty() {
            top.push((number, line));
        }
        if let Some(value) = plain_count(line, separator) {
            counts.values.push(value);
            counts.lines.push(number);
            continue;
        }
        let field = last_field(line, separator);
        match field.map_or(Err(false), count) {
            Ok(value) => {
                match field.unwrap_or_default().rmatches(['.', ',']).next() {
                    Some(".") => {
                        first_with_point = first_with_point.or(Some((number, line)));
                        points += 1;
                        thousands_points += usize::from(field.is_some_and(is_grouped_by_point));
                    }
                    Some(_) => has_decimal_comma |= value.fract() != 0.0,
                    None => {}
                }
                counts.values.push(value);
                counts.lines.push(number);
            }
            Err(false) if counts.values.is_empty() && index < MAX_HEADING_LINES => {}
            Err(false) if counts.values.is_empty() => break,
            Err(is_ambiguous) => {
                return Err(failure((number, line), counts.values.len(), is_ambiguous));
            }
        }
    }
    if counts.values.is_empty() {
        return Err(failure(top[0], 0, false));
    }
    // Counts such as `1.200` and `40`, from a place where the comma is the decimal mark.
    let has_whole_numbers = points < counts.values.len();
    let may_group =
        separator != ',' && points == thousands_points && (has_whole_numbers || separator == ';');
    if let Some(line) = first_with_point.filter(|_| has_decimal_comma || may_group) {
        return Err(failure(line, counts.values.len(), true));
    }
    let (heading, rows) = top.split_at(top.len() - 1);
    counts.has_heading = !heading.is_empty();
    let fields =
        |line: &str| line.split(separator).filter(|field| !field.trim().is_empty()).count();
    let heading: Vec<_> = heading.iter().map(|&(number, line)| (number, fields(line))).collect();
    match files::broken_row(&heading, fields(rows[0].1)) {
        Some(index) => Err(failure(top[index], counts.values.len(), false)),
        None => Ok(counts),
    }
}

fn is_grouped_by_point(field: &str) -> bool {
    count(&field.replace('.', ",")) == Err(true)
}

/// The usual case, quickly: a whole number straight after the separator.
fn plain_count(line: &str, separator: char) -> Option<f32> {
    let digits = line.bytes().rev().take_while(u8::is_ascii_digit).count();
    let (before, digits) = line.split_at(line.len() - digits);
    let count: u32 =
        digits.parse().ok().filter(|_| before.bytes().last() == Some(separator as u8))?;
    Some(count as f32)
}

/// Only with commas, as in TensorFlow, may the count be the whole line.
fn last_field(line: &str, separator: char) -> Option<&str> {
    let line = line.trim_end_matches(|c: char| c == separator || c.is_whitespace());
    let quoted = line.strip_suffix('"').and_then(|open| open.rsplit_once('"'));
    let starts_field =
        |before: &str| before.trim_end_matches(|c| c == ' ' && c != separator).ends_with(separator);
    let field = match (quoted, line.rsplit_once(separator)) {
        (Some((before, field)), _) if before.is_empty() || starts_field(before) => field,
        (_, Some((_, field))) => field,
        (_, None) if separator == ',' => line,
        (_, None) => return None,
    };
    Some(field.trim())
}

/// The number in a field, or else whether the field is a number that could mean two things.
fn count(field: &str) -> Result<f32, bool> {
    if let Some(value) = parse_float(field) {
        return Ok(value);
    }
    let (whole, rest) = field.split_once(',').ok_or(false)?;
    let is_grouped =
        |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let has_thousands = !whole.starts_with('0')
        && whole.len() <= 3
        && rest.split(['.', ',']).next().is_some_and(is_grouped);
    match has_thousands {
        true if rest.len() == 3 => Err(whole.parse::<u16>().is_ok()),
        true => parse_float(&field.replace(',', "")).ok_or(false),
        false => parse_float(&field.replace('.', "").replacen(',', ".", 1)).ok_or(false),
    }
}
