//! Columns of CSV and TSV files.

use std::path::Path;

use csv::StringRecord;
use opwright::{Error, Result, ensure};

use super::read::{Encoding, MAX_HEADING_LINES, at_line, count_lines, excerpt, name};
use super::{Cells, LineReader};

/// Sentences are full of commas, so the rarer marks are tried first.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// The rows by which the separator of a table without a header is judged.
const SAMPLE_ROWS: usize = 100;

/// Reads columns by the names in the header or, in a table without one, by numbers such as `#0`.
pub(crate) fn read_columns(
    path: &Path,
    columns: &[&str],
    encoding: Encoding,
) -> Result<Vec<Cells>> {
    let (mut reader, mut text) = (LineReader::open(path, encoding)?, String::new());
    while reader.advance()? {
        text.extend([reader.line(), "\n"]);
    }
    let table = Table { path, text: &text };
    let numbers: Option<Vec<usize>> =
        columns.iter().map(|column| column.strip_prefix('#')?.parse().ok()).collect();
    let layout = match numbers {
        Some(positions) => table.layout_without_header(positions),
        None => table.layout_by_header(columns)?,
    };
    let new = |column| Cells::new(format!("column `{column}` of {}", name(path)), "row");
    let mut cells: Vec<Cells> = columns.iter().map(new).collect();
    table.read(&layout, &mut cells)?;
    Ok(cells)
}

struct Table<'a> {
    path: &'a Path,
    text: &'a str,
}

struct Layout {
    separator: u8,
    /// Where the text after the header starts.
    start: usize,
    width: usize,
    positions: Vec<usize>,
}

/// Calls `visit` with each row that is not empty, and the offset of its end, until it says to stop.
fn for_each_row(
    text: &str,
    separator: u8,
    is_quoted: bool,
    mut visit: impl FnMut(&StringRecord, usize) -> Result<bool>,
) -> Result<()> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).quoting(is_quoted);
    let (mut reader, mut row) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    while reader.read_record(&mut row).map_err(|error| Error::value(error.to_string()))? {
        if filled_width(&row) > 0 && !visit(&row, reader.position().byte() as usize)? {
            break;
        }
    }
    Ok(())
}

/// Spreadsheets pad rows with empty cells.
fn filled_width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.trim_start().is_empty()).count()
}

/// The offset of the first quoted cell that does not end at its closing quote.
///
/// The `csv` crate reads on regardless, and would take many rows for one cell. With tabs, a quote
/// in an unquoted cell counts too, since it shows that the file's writer did no quoting.
fn broken_quote(text: &[u8], separator: u8) -> Option<usize> {
    let is_edge = |byte: &u8| *byte == separator || *byte == b'\n';
    let mut quotes = memchr::memchr_iter(b'"', text);
    while let Some(open) = quotes.next() {
        if !text[..open].last().is_none_or(is_edge) {
            if separator == b'\t' {
                return Some(open);
            }
            continue;
        }
        loop {
            match quotes.next().map(|close| &text[close + 1..]) {
                Some([b'"', ..]) => drop(quotes.next()),
                Some(rest) if rest.iter().find(|&&byte| byte != b' ').is_some_and(is_edge) => break,
                _ => return Some(open),
            }
        }
    }
    None
}

impl Table<'_> {
    fn first_rows(&self, separator: u8, count: usize) -> Vec<(StringRecord, usize)> {
        let mut rows = Vec::new();
        let outcome = for_each_row(self.text, separator, true, |row, end| {
            rows.push((row.clone(), end));
            Ok(rows.len() < count)
        });
        outcome.map_or(Vec::new(), |()| rows)
    }

    /// The header is the first row that holds all the names, with whichever separator.
    fn layout_by_header(&self, columns: &[&str]) -> Result<Layout> {
        let mut rows = Vec::new();
        // Where all give a single column, the extension says which mark cannot be part of a cell.
        let is_tsv = self.path.to_string_lossy().to_lowercase().contains(".tsv");
        for separator in [if is_tsv { b'\t' } else { b',' }].into_iter().chain(SEPARATORS) {
            let first = self.first_rows(separator, MAX_HEADING_LINES + 1).into_iter();
            rows.extend(first.map(|(row, end)| (separator, row, end)));
        }
        let found = |row| columns.iter().filter(|it| !matches(row, it).is_empty()).count();
        let best = rows
            .iter()
            .min_by_key(|(_, row, end)| (columns.len() - found(row), *end, row.len() == 1));
        let Some((separator, header, start)) = best else {
            return Err(Error::value(format!("{} is empty", name(self.path))));
        };
        let place = at_line(self.path, count_lines(&self.text.as_bytes()[..*start]));
        let position = |column: &&str| match matches(header, column)[..] {
            [position] => Ok(position),
            [] => {
                let names = header.iter().collect::<Vec<_>>().join(", ");
                Err(format!("there is no column `{column}` among {}", excerpt(&names)))
            }
            _ => Err(format!("more than one column is called `{column}`")),
        };
        let positions = columns.iter().map(position).collect::<Result<_, _>>();
        let positions = positions.map_err(|problem| Error::value(problem).context(place))?;
        Ok(Layout { separator: *separator, start: *start, width: filled_width(header), positions })
    }

    /// The separator is the one that cuts most of the first rows alike.
    fn layout_without_header(&self, positions: Vec<usize>) -> Layout {
        let judge = |separator| {
            let rows = self.first_rows(separator, SAMPLE_ROWS);
            let width = rows.first().map_or(0, |(row, _)| row.len());
            let alike = rows.iter().filter(|(row, _)| row.len() == width).count();
            (separator, width, (width > 1, rows.len() == alike || separator == b'\t'))
        };
        let best = SEPARATORS.map(judge).into_iter().rev().max_by_key(|&(.., merit)| merit);
        let (separator, width, _) = best.unwrap_or_default();
        Layout { separator, start: 0, width, positions }
    }

    fn read(&self, layout: &Layout, columns: &mut [Cells]) -> Result<()> {
        let line_at = |offset| 1 + count_lines(&self.text.as_bytes()[..layout.start + offset]);
        let body = &self.text[layout.start..];
        // Most TSV knows no quoting, and then a sentence may well start with a quote.
        let broken = broken_quote(body.as_bytes(), layout.separator);
        if let Some(offset) = broken.filter(|_| layout.separator != b'\t') {
            let problem =
                "a quoted cell does not end at its closing quote; double a quote in a cell";
            return Err(Error::value(problem).context(at_line(self.path, line_at(offset))));
        }
        let needed = layout.positions.iter().max().map_or(0, |last| last.saturating_add(1));
        let (mut lines_read, mut read) = (line_at(0) - 1, 0);
        for_each_row(body, layout.separator, broken.is_none(), |row, end| {
            lines_read += count_lines(&body.as_bytes()[read..end]);
            read = end;
            let line = lines_read - count_lines(row.as_slice().as_bytes());
            ensure!(
                row.len() >= needed && filled_width(row) <= layout.width,
                "{}: cut at {:?}, the row has {} cell{}, where {} are due",
                at_line(self.path, line),
                char::from(layout.separator),
                row.len(),
                if row.len() == 1 { "" } else { "s" },
                layout.width.max(needed)
            );
            for (column, &position) in columns.iter_mut().zip(&layout.positions) {
                column.push(&row[position], Some(line));
            }
            Ok(true)
        })
    }
}

/// The cells of a header with this name or, if there are none, with this name in another case.
fn matches(header: &StringRecord, column: &str) -> Vec<usize> {
    let find = |spell: fn(&str) -> String| -> Vec<usize> {
        let spell = |name: &str| spell(name.trim().trim_matches('"'));
        (0..header.len()).filter(|&at| spell(&header[at]) == spell(column)).collect()
    };
    let exact = find(str::to_owned);
    if exact.is_empty() { find(|name| name.to_lowercase().replace([' ', '-'], "_")) } else { exact }
}
