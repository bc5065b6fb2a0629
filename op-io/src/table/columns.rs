//! Columns of CSV and TSV files.

use std::cmp::Reverse;
use std::path::Path;

use opwright::bstr::ByteSlice;
use opwright::{Error, Result, ensure};

use super::heading::MAX_HEADING_LINES;
use super::separator::Content;
use super::{Cells, Dialect, Numbers, Row, Separator, Table};
use crate::{Blocks, Encoding, at_line, excerpt, file_name};

/// Reads columns by the names in the header, or by their positions, such as `#0`.
pub fn read_columns(
    path: &Path,
    columns: &[&str],
    encoding: Encoding,
    dialect: Dialect,
) -> Result<(Vec<Cells>, Numbers)> {
    let text = Blocks::open(path, encoding)?.read_all()?;
    let names: Vec<&str> = columns.iter().copied().filter(|it| number(it).is_none()).collect();
    let table = match names.is_empty() {
        true => by_shape(path, text, dialect)?,
        false => by_header(path, text, dialect, &names)?,
    };
    let positions = columns.iter().map(|it| position(&table, it)).collect::<Result<Vec<_>>>()?;
    let needed = positions.iter().max().map_or(0, |last| last.saturating_add(1));
    let width = table.header().map_or_else(|| table.sample[0].padded_width(), Row::width);
    // Between spaces, an empty cell shows only as a short row.
    let needed = if table.separator() == ' ' { needed.max(width) } else { needed };

    let new = |column| Cells::new(format!("column `{column}` of {}", file_name(path)), "row");
    let mut cells: Vec<Cells> = columns.iter().map(new).collect();
    table.for_each(|row| {
        let found = row.padded_width();
        ensure!(
            found >= needed && row.width() <= width,
            "{}: cut at {:?}, the row has {found} cell{}, where {} are due",
            at_line(path, row.line),
            table.separator(),
            if found == 1 { "" } else { "s" },
            width.max(needed)
        );
        for (column, &position) in cells.iter_mut().zip(&positions) {
            column.push(&row.text(position), Some(row.line));
        }
        Ok(())
    })?;
    Ok((cells, table.numbers()))
}

fn number(column: &str) -> Option<usize> {
    column.strip_prefix('#')?.parse().ok()
}

/// The header is the first row that holds all the names, with whichever separator.
fn by_header(path: &Path, text: Vec<u8>, dialect: Dialect, names: &[&str]) -> Result<Table> {
    ensure!(dialect.header != Some(false), "without a header, no column is called `{}`", names[0]);
    let best = |rows: &[Row]| {
        let found = |row| names.iter().filter(|name| !matches(row, name).is_empty()).count();
        let merits = rows.iter().take(MAX_HEADING_LINES + 1).enumerate();
        merits.map(|(at, row)| ((found(row), Reverse(at)), row.padded_width() > 1)).max()
    };
    let judge = |rows: &[Row]| best(rows).unwrap_or_default();
    let mut table = Table::new(path, text, dialect, Content::Sentences, judge)?;
    // R writes spaces by default. They match by chance in any title, so they are the last resort.
    if judge(&table.sample).0.0 == 0 && dialect.separator.is_none() {
        let spaced = Dialect { separator: Some(Separator(b' ')), ..dialect };
        let other = Table::new(path, table.text.clone(), spaced, Content::Sentences, judge)?;
        table = Some(other).filter(|it| judge(&it.sample).0.0 == names.len()).unwrap_or(table);
    }
    let ((_, Reverse(header)), _) = judge(&table.sample);
    table.take_header(header);
    Ok(table)
}

/// The separator is the one that cuts the first rows alike.
fn by_shape(path: &Path, text: Vec<u8>, dialect: Dialect) -> Result<Table> {
    let mut table = Table::new(path, text, dialect, Content::Sentences, |rows| {
        let width = rows.first().map_or(0, Row::padded_width);
        let alike = rows.iter().filter(|row| row.padded_width() == width).count();
        (rows.iter().all(|row| row.padded_width() > 1) && 2 * alike > rows.len(), width > 1)
    })?;
    // A comma before a space or a digit is at home in a sentence or a number.
    let is_cut_by = |rival: u8, cell: &[u8]| {
        let is_at_home = |next: Option<&u8>| next.is_some_and(|it| b" 0123456789".contains(it));
        cell.find_iter(&[rival]).any(|at| rival != b',' || !is_at_home(cell.get(at + 1)))
    };
    if let Some(rival) = table.rival.filter(|_| table.separator() != '\t')
        && table.sample.iter().all(|row| row.cells().any(|cell| is_cut_by(rival, cell)))
    {
        return Err(Error::value(format!(
            "{}: both {:?} and {:?} could separate its cells; name one with `separator=`",
            file_name(path),
            table.separator(),
            char::from(rival)
        )));
    }
    if dialect.header == Some(true) {
        table.take_header(0);
    }
    Ok(table)
}

fn position(table: &Table, column: &str) -> Result<usize> {
    let (None, Some(header)) = (number(column), table.header()) else {
        return Ok(number(column).unwrap_or_default());
    };
    let problem = match matches(header, column)[..] {
        [position] => return Ok(position),
        [] => {
            let names = header.cells().collect::<Vec<_>>().join(&b", "[..]);
            format!("there is no column `{column}` among {}", excerpt(names))
        }
        _ => format!("more than one column is called `{column}`"),
    };
    Err(Error::value(problem).context(at_line(&table.path, header.line)))
}

/// The cells of a header with this name or, if there are none, with this name in another case.
fn matches(header: &Row, column: &str) -> Vec<usize> {
    let find = |spell: fn(&str) -> String| -> Vec<usize> {
        let spell = |name: &str| spell(name.trim().trim_matches('"'));
        let is_match = |&at: &usize| spell(&header.text(at)) == spell(column);
        (0..header.width()).filter(is_match).collect()
    };
    let exact = find(str::to_owned);
    // R turns the spaces in a name into points.
    let loose = |name: &str| name.to_lowercase().replace([' ', '-', '.'], "_");
    if exact.is_empty() { find(loose) } else { exact }
}
