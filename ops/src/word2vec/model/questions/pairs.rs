//! Rows of two words and a score, among whatever other columns.

use op_io::{Misread, Row, Table, is_missing, is_number};
use opwright::Result;

use super::word;

pub(super) fn is_pair(row: &Row) -> bool {
    row.cells().skip(2).any(is_number)
}

/// What most cells of a column are, gaps aside.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Gaps,
    Numbers,
    Words,
}

pub(super) fn read(mut table: Table) -> Result<Vec<([String; 2], f64)>> {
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
    // Between spaces an empty cell shows only as a short row, and between commas a decimal comma
    // only as a long one.
    let widths = match (table.header().map(Row::width), table.separator()) {
        (Some(width), ' ') => width..=usize::MAX,
        (Some(width), ',') => 0..=width,
        _ => 0..=usize::MAX,
    };

    let (mut numbers, mut pairs) = (table.numbers(), Vec::new());
    table.for_each(|row| {
        numbers.note(row.cell(score));
        Ok(())
    })?;
    table.for_each(|row| {
        let pair = [words, words + 1].map(|at| word(row.cell(at)));
        let is_whole = widths.contains(&row.width()) && pair.iter().all(|word| !word.is_empty());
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
