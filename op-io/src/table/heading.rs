//! Tells the title and the header of a table from its data.

use opwright::bstr::ByteSlice;

use super::{Row, Table, is_missing, is_number};

/// Lines that may stand above the first row of data.
pub const MAX_HEADING_LINES: usize = 8;

impl Table {
    /// Passes over what stands above the first sound row, unless that is a broken row of data.
    pub fn pass_heading(&mut self, is_sound: impl Fn(&Row) -> bool) {
        let rows = &self.sample;
        let first = rows.iter().take(MAX_HEADING_LINES + 1).position(is_sound).unwrap_or(0);
        let (above, sound) = (&rows[..first], &rows[first]);
        let is_header = |row: &Row| {
            is_as_wide(row, sound) && !has_lost_number(row, sound)
                || row.width() > 1 && lacks_row_numbers(row, &rows[first..])
        };
        let header = match self.dialect.header {
            Some(false) => None,
            Some(true) => {
                Some(above.iter().rposition(is_header).unwrap_or(first.saturating_sub(1)))
            }
            // A line straight under a header is data, however much it looks like another header.
            None => above.iter().rposition(is_header).map(|mut at| {
                while at > 0
                    && sound.width() > 1
                    && is_header(&above[at - 1])
                    && above[at - 1].line + 1 == above[at].line
                {
                    at -= 1;
                }
                at
            }),
        };
        match header {
            Some(header) => self.take_header(header),
            None => {
                let is_data = |row: &Row| is_as_wide(row, sound) || has_lost_number(row, sound);
                let start = above.iter().position(is_data).unwrap_or(first);
                self.sample.drain(..start);
            }
        }
    }

    /// Makes a row of the sample the header, and drops what stands above it.
    pub fn take_header(&mut self, index: usize) {
        let Some(mut header) = self.sample.drain(..=index).next_back() else { return };
        if lacks_row_numbers(&header, &self.sample) {
            header.shift();
        }
        self.header = Some(header);
    }
}

/// R numbers its rows, in a column for which the header has no cell.
fn lacks_row_numbers(header: &Row, rows: &[Row]) -> bool {
    let is_numbered = |row: &Row| {
        row.padded_width() == header.padded_width() + 1
            && row.cell(0).iter().all(u8::is_ascii_digit)
            // That would rather be a sentence with a stray comma.
            && !(0..row.width()).any(|position| row.text(position).starts_with(' '))
    };
    !rows.is_empty() && rows.iter().all(is_numbered)
}

/// Whether a cell above numbers could be their name, and not a number that has gone wrong.
pub(super) fn is_name(cell: &[u8]) -> bool {
    let text = cell.to_str_lossy();
    let is_formula_error = text.starts_with('#') && text.ends_with(['!', '?']);
    let is_numeral = text.trim_start_matches(['+', '-', '.', '"']).starts_with(char::is_numeric);
    !(is_missing(cell) || is_formula_error || is_numeral || text.parse::<f64>().is_ok())
}

fn is_as_wide(row: &Row, sound: &Row) -> bool {
    row.width() == sound.width()
        || row.width() > sound.width() && row.padded_width() == sound.padded_width()
}

/// Whether a row is like a sound one, but for a number that is missing or mistyped.
fn has_lost_number(row: &Row, sound: &Row) -> bool {
    let is_lost = |(position, number)| {
        let cell = row.cell(position);
        // pandas leaves its column of row numbers without a name.
        let is_unnamed = position == 0 && cell.is_empty();
        is_number(number) && !(is_number(cell) || is_name(cell) || is_unnamed)
    };
    row.padded_width() == sound.padded_width()
        && row.width() >= sound.width().min(2)
        && row.width() + 1 >= sound.width()
        && sound.cells().enumerate().any(is_lost)
}
