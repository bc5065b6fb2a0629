//! The two formats of the original word2vec, which gensim and most other tools read and write.
//!
//! Both start with a line `words dim`. Each word is followed by a space and its numbers: as
//! little-endian `f32`s, or as text. A text file may lack the first line, as GloVe's do.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use opwright::bstr::ByteSlice;
use opwright::ndarray::{ArcArray2, Ix1};
use opwright::{Error, Flat, Result, ensure, process, try_zeros};

use super::{Format, Model};
use crate::files::{self, Encoding};

/// No line and no word is this long, so a file that has one is not read to its end.
const MAX_LINE_BYTES: u64 = 16 << 20;

pub(super) fn write(model: &Model, path: &Path, format: Format) -> Result<()> {
    if let Some(word) =
        model.words.iter().find(|word| word.is_empty() || word.iter().any(u8::is_ascii_whitespace))
    {
        return Err(Error::value(format!(
            "{} cannot hold the word {word:?}, since white space ends a word there: save as .safetensors",
            path.display()
        )));
    }
    let (rows, dim) = model.vectors.dim();
    files::replace(path, |file| {
        writeln!(file, "{rows} {dim}")?;
        let (mut line, mut digits) = (Vec::new(), zmij::Buffer::new());
        for (word, vector) in model.words.iter().zip(model.vectors.flat().chunks(dim)) {
            process::check_interrupt().map_err(io::Error::other)?;
            line.clear();
            line.extend_from_slice(word);
            if format == Format::Binary {
                line.push(b' ');
                line.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
            } else {
                for &value in vector {
                    line.push(b' ');
                    line.extend_from_slice(digits.format_finite(value).as_bytes());
                }
            }
            line.push(b'\n');
            file.write_all(&line)?;
        }
        Ok(())
    })
}

/// What has been read so far. It grows with the file, whatever the first line claims.
#[derive(Default)]
struct Rows {
    words: Vec<Vec<u8>>,
    values: Vec<f32>,
}

impl Rows {
    /// Makes room at once for as many numbers as are claimed and could be in the file.
    fn expect(&mut self, path: &Path, (rows, dim): (usize, usize)) -> Result<()> {
        let most = path.metadata().map_or(0, |file| file.len() as usize / 2);
        let room = try_zeros(Ix1(rows.saturating_mul(dim).min(most)))?;
        self.values = room.into_raw_vec_and_offset().0;
        self.values.clear();
        Ok(())
    }

    fn finish(self, path: &Path, claimed: Option<usize>) -> Result<Model> {
        let rows = self.words.len();
        if let Some(claimed) = claimed {
            ensure!(
                claimed == rows,
                "{} has {rows} vectors, but its first line says {claimed}",
                path.display()
            );
        }
        let shape = (rows, self.values.len() / rows.max(1));
        let vectors =
            ArcArray2::from_shape_vec(shape, self.values).expect("all rows have one length");
        Model::new(self.words.into_iter().collect(), vectors)
            .map_err(|error| error.context(path.display()))
    }
}

/// Reads up to and including `end`, and returns whether there was anything to read.
fn read_until(file: &mut impl BufRead, end: u8, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    match file.take(MAX_LINE_BYTES).read_until(end, bytes)? as u64 {
        MAX_LINE_BYTES => {
            Err(io::Error::new(io::ErrorKind::InvalidData, "a line is longer than 16 MiB"))
        }
        len => Ok(len > 0),
    }
}

fn header(line: &[u8]) -> Option<(usize, usize)> {
    let numbers: Option<Vec<usize>> =
        line.to_str().ok()?.split_ascii_whitespace().map(|it| it.parse().ok()).collect();
    if let [rows, dim] = numbers?[..] { Some((rows, dim)) } else { None }
}

pub(super) fn read_binary(path: &Path) -> Result<Model> {
    let unreadable = |error| Error::io("read", path, &error);
    let mut file = files::open_decompressed(path).map_err(unreadable)?;
    let (mut rows, mut word, mut numbers) = (Rows::default(), Vec::new(), Vec::new());
    read_until(&mut file, b'\n', &mut word).map_err(unreadable)?;
    let Some((claimed, dim)) = header(&word) else {
        return Err(Error::value(format!(
            "{} does not start with the numbers of words and dimensions",
            path.display()
        )));
    };
    rows.expect(path, (claimed, dim))?;
    while read_until(&mut file, b' ', &mut word).map_err(unreadable)? && word != b"\n" {
        numbers.clear();
        file.by_ref()
            .take((dim as u64).saturating_mul(4))
            .read_to_end(&mut numbers)
            .map_err(unreadable)?;
        let number = rows.words.len() + 1;
        ensure!(
            numbers.len() / 4 == dim,
            "{} ends inside vector {number}: it is cut short, or is text",
            path.display()
        );
        // Some writers end each vector with a line end, and some do not.
        rows.words.push(word[..word.len() - 1].trim_start_with(|c| c == '\n').to_vec());
        rows.values.extend(numbers.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)));
    }
    rows.finish(path, Some(claimed))
}

pub(super) fn read_text(path: &Path) -> Result<Model> {
    let unreadable = |error| Error::io("read", path, &error);
    let (mut file, mut start) = (files::open(path, Encoding::default())?, Vec::new());
    file.by_ref().take(1 << 20).read_to_end(&mut start).map_err(unreadable)?;
    let end = if start.trim_ascii_end().contains(&b'\n') || !start.contains(&b'\r') {
        b'\n'
    } else {
        b'\r'
    };
    let mut file = BufReader::with_capacity(1 << 16, start.as_slice().chain(file));
    let (mut rows, mut line, mut number) = (Rows::default(), Vec::new(), 0);
    let (mut claimed, mut dim) = (None, None);
    while read_until(&mut file, end, &mut line).map_err(unreadable)? {
        number += 1;
        let line = line.trim_ascii();
        if line.is_empty() {
            continue;
        }
        if dim.is_none()
            && let Some((count, len)) = header(line)
        {
            (claimed, dim) = (Some(count), Some(len));
            rows.expect(path, (count, len))?;
            continue;
        }
        let fault =
            |problem: String| Error::value(format!("{}, line {number}: {problem}", path.display()));
        let (word, numbers) =
            line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
        let before = rows.values.len();
        for field in String::from_utf8_lossy(numbers).split_ascii_whitespace() {
            let not_number =
                |_| fault(format!("{:?} is not a number", &field[..field.floor_char_boundary(40)]));
            rows.values.push(field.parse().map_err(not_number)?);
        }
        let (found, due) = (rows.values.len() - before, *dim.get_or_insert(rows.values.len()));
        if found != due || found == 0 {
            return Err(fault(format!(
                "expected a word and {} numbers, found {found}",
                due.max(1)
            )));
        }
        rows.words.push(word.to_vec());
    }
    rows.finish(path, claimed)
}
