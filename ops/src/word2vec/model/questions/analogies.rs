//! Rows of four words, perhaps under section lines.

use op_io::{Dialect, Row, Table};
use opwright::Result;
use opwright::bstr::ByteSlice;

use super::pairs::is_pair;
use super::word;

pub(super) fn is_section(row: &Row) -> bool {
    row.cell(0).starts_with(b":") && !is_pair(row)
}

/// The four words of a row, after its number if it has one.
pub(super) fn analogy(row: &Row) -> Option<[String; 4]> {
    let mut words: Vec<&[u8]> = row.cells().collect();
    match words[..] {
        // A line that was typed into a saved table.
        [only] => words = only.fields_with(char::is_whitespace).collect(),
        [number, _, _, _, _] if number.iter().all(u8::is_ascii_digit) => drop(words.remove(0)),
        _ => {}
    }
    let words: [&[u8]; 4] = words.try_into().ok()?;
    words.iter().all(|word| !word.is_empty()).then(|| words.map(word))
}

/// Whether a row counts its columns off, as `a b c d` or `word1 word2 word3 word4`.
fn is_header(row: &Row) -> bool {
    let follows = |[one, next]: &[String; 2]| match (one.as_bytes(), next.as_bytes()) {
        ([stem @ .., last], [same @ .., higher]) => stem == same && higher.wrapping_sub(*last) == 1,
        _ => false,
    };
    row.cell(0).is_empty() || analogy(row).is_some_and(|words| words.array_windows().all(follows))
}

pub(super) fn read(mut table: Table, dialect: Dialect) -> Result<Vec<(String, Vec<[String; 4]>)>> {
    let top = || table.sample().iter().take(op_io::MAX_HEADING_LINES + 1);
    let first_section = top().position(is_section);
    let header = match dialect.header {
        None => top()
            .position(|row| analogy(row).is_some())
            .filter(|&at| is_header(&table.sample()[at])),
        Some(has_header) => has_header.then_some(0),
    };
    // What stands above the first section is a title.
    if let Some(last) = first_section.map_or(header, |lines| lines.checked_sub(1)) {
        table.take_header(last);
    }
    let mut sections: Vec<(String, Vec<[String; 4]>)> = Vec::new();
    table.for_each(|row| {
        if is_section(row) {
            let name = row.cells().collect::<Vec<_>>().join(&b' ');
            sections.push((name.to_str_lossy().trim_start_matches([':', ' ']).into(), Vec::new()));
            return Ok(());
        }
        let due = match sections.is_empty() {
            true => "an analogy of four words, or two words and a score",
            false => "four words",
        };
        let fault = || table.fault(row.line, |line| format!("expected {due}, found {line}"));
        let question = analogy(row).ok_or_else(fault)?;
        match sections.last_mut() {
            Some((_, questions)) => questions.push(question),
            None => sections.push(("questions".into(), vec![question])),
        }
        Ok(())
    })?;
    Ok(sections)
}
