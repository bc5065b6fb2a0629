//! Reads the two kinds of evaluation file: analogy questions, and word pairs with scores.

use std::path::{Path, PathBuf};

use op_io::{Blocks, Dialect, Encoding, Misread, Row, Table, file_name, is_missing, is_number};
use opwright::bstr::ByteSlice;
use opwright::{Result, ensure};

/// A file of analogies or of word pairs, to [score](super::Model::score) a model on.
#[derive(Debug)]
pub struct Questions {
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

impl Questions {
    /// Reads either kind.
    pub fn read(path: &Path, encoding: Encoding, dialect: Dialect) -> Result<Self> {
        Ok(Self { path: path.into(), kind: read(path, encoding, dialect)? })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Words are in upper case, since case does not count.
#[derive(Debug)]
pub(super) enum Kind {
    /// Each section's name and its questions.
    Analogies(Vec<(String, Vec<[String; 4]>)>),
    Pairs(Vec<([String; 2], f64)>),
}

fn read(path: &Path, encoding: Encoding, dialect: Dialect) -> Result<Kind> {
    let text = Blocks::open(path, encoding)?.read_all()?;
    let is_comment = |line: &[u8]| matches!(line.trim_ascii_start(), [b'#', ..] | [b'"', b'#', ..]);
    let lines =
        text.lines_with_terminator().map(|line| if is_comment(line) { b"\n" } else { line });
    let table = Table::of_words(path, lines.collect::<Vec<_>>().concat(), dialect, is_sound)?;
    let count = |test: fn(&Row) -> bool| table.sample().iter().filter(|row| test(row)).count();
    if count(is_section) == 0 && 2 * count(is_pair) > count(is_sound) {
        return pairs(table).map(Kind::Pairs);
    }
    let sections = analogies(table, dialect)?;
    ensure!(!sections.is_empty(), "{} has no questions", file_name(path));
    Ok(Kind::Analogies(sections))
}

fn word(cell: &[u8]) -> String {
    cell.to_str_lossy().trim_matches('"').replace("\"\"", "\"").to_uppercase()
}

fn is_sound(row: &Row) -> bool {
    is_pair(row) || analogy(row).is_some()
}

fn is_pair(row: &Row) -> bool {
    row.cells().skip(2).any(is_number)
}

fn is_section(row: &Row) -> bool {
    row.cell(0).starts_with(b":") && !is_pair(row)
}

/// The four words of a row, after its number if it has one.
fn analogy(row: &Row) -> Option<[String; 4]> {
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

fn analogies(mut table: Table, dialect: Dialect) -> Result<Vec<(String, Vec<[String; 4]>)>> {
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

/// What most cells of a column are, gaps aside.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Gaps,
    Numbers,
    Words,
}

fn pairs(mut table: Table) -> Result<Vec<([String; 2], f64)>> {
    let columns = columns(&table);
    let first_numbers = |words: usize| {
        (words + 2..columns.len()).find(|&at| columns[at] == Column::Numbers).unwrap_or(2)
    };
    // Numbers before the words are those of the rows.
    let leading = columns.iter().take_while(|&&it| it == Column::Numbers).count();
    let words = columns[leading..].starts_with(&[Column::Words; 2]).then_some(leading);
    // pandas calls columns without names 0, 1 and 2.
    let is_counting =
        |row: &Row| row.cells().skip(leading).eq([b"0", b"1", b"2"]) && words.is_some();
    table.pass_heading(|row| {
        is_number(row.cell(first_numbers(words.unwrap_or(0)))) && !is_counting(row)
    });
    let is_named = |at: usize| table.header().map(|header| !header.cell(at).is_empty());
    // Where the words are ids, only a column's want of a name shows that it numbers the rows.
    let words = words.unwrap_or(usize::from(columns.len() > 3 && is_named(0) == Some(false)));
    // SimLex-999 has a part of speech before its score.
    let is_score = |&at: &usize| match columns[at] {
        Column::Gaps => is_named(at) == Some(true),
        other => other == Column::Numbers,
    };
    let score = (words + 2..columns.len()).find(is_score).unwrap_or(words + 2);
    // Between spaces, an empty cell shows only as a short row.
    let least_width = table.header().filter(|_| table.separator() == ' ').map_or(0, Row::width);

    let (mut numbers, mut pairs) = (table.numbers(), Vec::new());
    table.for_each(|row| {
        numbers.note(row.cell(score));
        Ok(())
    })?;
    table.for_each(|row| {
        let pair = [words, words + 1].map(|at| word(row.cell(at)));
        let is_whole = row.width() >= least_width && pair.iter().all(|word| !word.is_empty());
        match numbers.float::<f64>(row.cell(score)) {
            Ok(score) if is_whole && score.is_finite() => pairs.push((pair, score)),
            Err(unclear @ Misread::Unclear) => {
                return Err(table.fault(row.line, |line| format!("{line} {}", unclear.problem(""))));
            }
            _ => {
                let problem = |line| format!("expected two words and a score, found {line}");
                return Err(table.fault(row.line, problem));
            }
        }
        Ok(())
    })?;
    Ok(pairs)
}

fn columns(table: &Table) -> Vec<Column> {
    let rows: Vec<&Row> = table.sample().iter().filter(|row| is_pair(row)).collect();
    let judge = |column: usize| {
        let cells = || rows.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
        match (cells().count(), cells().filter(|cell| is_number(cell)).count()) {
            (0, _) => Column::Gaps,
            (all, numbers) if 2 * numbers >= all => Column::Numbers,
            _ => Column::Words,
        }
    };
    (0..rows.iter().map(|row| row.width()).max().unwrap_or(0)).map(judge).collect()
}
