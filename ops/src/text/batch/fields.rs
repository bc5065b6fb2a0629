//! Reads the fields that the attrs of `TextBatch` name.

use op_io::{Cells, Dialect, Length, Numbers};
use opwright::bstr::{BStr, ByteSlice};
use opwright::{Error, Result, ensure};

use crate::text::TextBatch;
use crate::text::text_batch::{Fields as Kind, Header};

pub(super) struct Field {
    pub kind: Kind,
    pub cells: Cells,
    /// How its file writes numbers.
    pub numbers: Numbers,
}

/// The fields, and the number of rows that they share.
pub(super) fn read(op: &TextBatch) -> Result<(Vec<Field>, usize)> {
    let kinds = op.fields();
    let for_each_field = |mut values: Vec<&'_ BStr>| {
        values.resize(kinds.len(), BStr::new(""));
        values.into_iter().map(BStr::to_owned).collect::<Vec<_>>()
    };
    let (paths, columns) = (for_each_field(op.files()), for_each_field(op.columns()));
    let encoding = op.encoding().to_str_lossy().parse()?;
    let header = (op.header() != Header::Auto).then_some(op.header() == Header::Yes);
    let dialect =
        Dialect::new(&op.separator().to_str_lossy(), header, &op.decimal().to_str_lossy())?;

    let mut listed = listed_lines(op, paths.iter().filter(|path| path.is_empty()).count())?;
    let mut fields: Vec<Option<Field>> = kinds.iter().map(|_| None).collect();
    for field in 0..kinds.len() {
        if fields[field].is_some() {
            continue;
        }
        let (path, is_column) = (&paths[field], !columns[field].is_empty());
        // A file is read once for all its fields, since it may be a pipe.
        let shares = |&other: &usize| match path.is_empty() {
            true => other == field,
            false => paths[other] == *path && columns[other].is_empty() != is_column,
        };
        let sharers: Vec<usize> = (field..kinds.len()).filter(shares).collect();
        let (read, mut numbers) = if path.is_empty() {
            (vec![from_lines(kinds[field], &listed.remove(0))?], Numbers::default())
        } else if is_column {
            let names: Vec<_> = sharers.iter().map(|&it| columns[it].to_str_lossy()).collect();
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            op_io::read_columns(&path.to_path_lossy(), &names, encoding, dialect)?
        } else {
            let mut lines = Cells::read_lines(&path.to_path_lossy(), encoding)?;
            if sharers.iter().all(|&it| is_numeric(kinds[it])) {
                lines = lines.without_heading(header);
            }
            (vec![lines; sharers.len()], Numbers::new(dialect.decimal))
        };
        for (_, cells) in sharers.iter().zip(&read).filter(|(it, _)| kinds[**it] == Kind::Score) {
            cells.strings().iter().for_each(|cell| numbers.note(cell));
        }
        for (field, cells) in sharers.into_iter().zip(read) {
            fields[field] = Some(Field { kind: kinds[field], cells, numbers });
        }
    }
    let fields: Vec<_> = fields.into_iter().flatten().collect();
    let rows = common_rows(op, &fields)?;
    Ok((fields, rows))
}

fn is_numeric(kind: Kind) -> bool {
    matches!(kind, Kind::Label | Kind::Score)
}

/// The attr `lines`, cut into the `count` fields that have no file.
fn listed_lines(op: &TextBatch, count: usize) -> Result<Vec<Vec<&BStr>>> {
    let (lines, counts) = (op.lines(), op.line_counts());
    ensure!(
        counts.len() == count,
        "{count} fields have no file in attr `files`, but attr `line_counts` has {} elements",
        counts.len()
    );
    let total: i128 = counts.iter().copied().map(i128::from).sum();
    ensure!(
        total == lines.len() as i128 && counts.iter().all(|&count| count >= 0),
        "attr `line_counts` must add up to the {} of attr `lines`",
        lines.len()
    );
    let mut lines = lines.into_iter();
    Ok(counts.iter().map(|&count| lines.by_ref().take(count as usize).collect()).collect())
}

fn from_lines(kind: Kind, lines: &[&BStr]) -> Result<Cells> {
    let mut cells = Cells::new(format!("the {} list", opwright::StringSet::as_bstr(kind)), "item");
    for (row, line) in lines.iter().enumerate() {
        let not_text = |_| Error::value("this is not UTF-8").context(cells.place(row));
        cells.push(line.to_str().map_err(not_text)?, None);
    }
    Ok(cells)
}

fn common_rows(op: &TextBatch, fields: &[Field]) -> Result<usize> {
    let length = |Field { kind, cells, .. }: &Field| {
        let mut length = cells.length.clone();
        // A blank line can be a sentence, but it cannot be a number.
        if is_numeric(*kind) && length.unit == "line" {
            length.rows = length.filled_rows;
        }
        length
    };
    let mut lengths: Vec<Length> = fields.iter().map(length).collect();
    if let Ok(rows) = usize::try_from(op.num_rows()) {
        let name = "each array (`num_rows`)".into();
        lengths.push(Length { name, unit: "row", rows, filled_rows: rows });
    }
    let rows = op_io::common_length(&lengths)?;
    ensure!(rows <= i32::MAX as usize, "there are more than the limit of 2^31 - 1 rows");
    Ok(rows)
}
