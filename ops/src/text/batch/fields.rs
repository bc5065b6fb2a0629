//! Reads the fields that the attrs of `TextBatch` name.

use opwright::bstr::{BStr, ByteSlice};
use opwright::{Error, Result, ensure};

use crate::files::{self, Cells, Length};
use crate::text::TextBatch;
use crate::text::text_batch::Fields as Kind;

/// The cells of each field, and the number of rows that they share.
pub(super) fn read(op: &TextBatch) -> Result<(Vec<(Kind, Cells)>, usize)> {
    let kinds = op.fields();
    let for_each_field = |mut values: Vec<&'_ BStr>| {
        values.resize(kinds.len(), BStr::new(""));
        values.into_iter().map(BStr::to_owned).collect::<Vec<_>>()
    };
    let (paths, columns) = (for_each_field(op.files()), for_each_field(op.columns()));
    let encoding = op.encoding().to_str_lossy().parse()?;

    let mut listed = listed_lines(op, paths.iter().filter(|path| path.is_empty()).count())?;
    let mut cells: Vec<Option<Cells>> = vec![None; kinds.len()];
    for field in 0..kinds.len() {
        if cells[field].is_some() {
            continue;
        }
        let (path, is_column) = (&paths[field], !columns[field].is_empty());
        if path.is_empty() {
            cells[field] = Some(from_lines(kinds[field], &listed.remove(0))?);
            continue;
        }
        // A file is read once for all its fields, since it may be a pipe.
        let shares =
            |&other: &usize| paths[other] == *path && columns[other].is_empty() != is_column;
        let sharers: Vec<usize> = (field..kinds.len()).filter(shares).collect();
        let read = if is_column {
            let names: Vec<_> = sharers.iter().map(|&it| columns[it].to_str_lossy()).collect();
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            files::read_columns(&path.to_path_lossy(), &names, encoding)?
        } else {
            vec![Cells::read_lines(&path.to_path_lossy(), encoding)?; sharers.len()]
        };
        sharers.into_iter().zip(read).for_each(|(field, read)| cells[field] = Some(read));
    }
    let fields: Vec<_> = kinds.into_iter().zip(cells.into_iter().flatten()).collect();
    let rows = common_rows(op, &fields)?;
    Ok((fields, rows))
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

fn common_rows(op: &TextBatch, fields: &[(Kind, Cells)]) -> Result<usize> {
    let length = |(kind, cells): &(Kind, Cells)| {
        let mut length = cells.length.clone();
        // A blank line can be a sentence, but it cannot be a number.
        if matches!(kind, Kind::Label | Kind::Score) && length.unit == "line" {
            length.rows = length.filled_rows;
        }
        length
    };
    let mut lengths: Vec<Length> = fields.iter().map(length).collect();
    if let Ok(rows) = usize::try_from(op.num_rows()) {
        let name = "each array (`num_rows`)".into();
        lengths.push(Length { name, unit: "row", rows, filled_rows: rows });
    }
    let rows = files::common_length(&lengths)?;
    ensure!(rows <= i32::MAX as usize, "there are more than the limit of 2^31 - 1 rows");
    Ok(rows)
}
