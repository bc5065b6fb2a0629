//! The two formats of the original word2vec, which gensim and most other tools read and write.
//!
//! Both start with a line `words dim`. Each word is followed by a space and its numbers: as
//! little-endian `f32`s, or as text. A text file may lack the first line, as GloVe's do.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use once_cell::race::OnceBox;
use op_io::{Blocks, Encoding, LineReader, excerpt, file_name};
use opwright::bstr::ByteSlice;
use opwright::ndarray::{ArcArray2, Ix1};
use opwright::{Error, Flat, Result, Strings, ensure, process, try_zeros};

use super::format::ADVICE as FORMAT_ADVICE;
use super::index::WordIndex;
use super::{Format, Model};

/// No word and no vector is this long, so a file that has one is not read to its end.
const MAX_WORD_BYTES: u64 = 16 << 20;
const MAX_DIM: usize = 1 << 23;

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
    op_io::replace(path, |file| {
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
    words: Strings,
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

    fn push(&mut self, word: &[u8], vector: impl ExactSizeIterator<Item = f32>) -> Result<()> {
        let has_room = self.values.try_reserve(vector.len()).is_ok();
        ensure!(has_room, "there is not enough memory for {} vectors", self.words.len() + 1);
        self.words.push(word);
        self.values.extend(vector);
        Ok(())
    }

    fn finish(mut self, path: &Path, claimed: Option<usize>) -> Result<Model> {
        let (rows, name) = (self.words.len(), file_name(path));
        let claimed = claimed.unwrap_or(rows);
        ensure!(claimed == rows, "{name} has {rows} vectors, but its first line says {claimed}");
        let index = self.drop_repeats();
        let Self { words, values } = self;
        let shape = (words.len(), values.len() / words.len().max(1));
        let vectors = ArcArray2::from_shape_vec(shape, values).expect("all rows have one length");
        let model = Model::new(words, vectors).map_err(|error| error.context(name))?;
        Ok(Model { index: OnceBox::with_value(Box::new(index)), ..model })
    }

    /// A word that a file has twice keeps its first vector, as in gensim. Returns the words' index.
    fn drop_repeats(&mut self) -> WordIndex {
        let index = WordIndex::new(&self.words);
        if index.len() == self.words.len() {
            return index;
        }
        let is_first = |&row: &usize| index.find(&self.words, &self.words[row]) == Some(row);
        let kept: Vec<usize> = (0..self.words.len()).filter(is_first).collect();
        let dim = self.values.len() / self.words.len();
        for (place, &row) in kept.iter().enumerate() {
            self.values.copy_within(row * dim..(row + 1) * dim, place * dim);
        }
        self.values.truncate(kept.len() * dim);
        self.words = kept.iter().map(|&row| &self.words[row]).collect();
        WordIndex::new(&self.words)
    }
}

/// Reads up to and including `end`, and returns whether there was anything to read.
fn read_until(file: &mut impl BufRead, end: u8, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    match file.take(MAX_WORD_BYTES).read_until(end, bytes)? as u64 {
        MAX_WORD_BYTES => Err(io::Error::other("a word is longer than the limit of 16 MiB")),
        len => Ok(len > 0),
    }
}

fn header(line: &[u8]) -> Option<(usize, usize)> {
    let numbers: Option<Vec<usize>> =
        line.to_str().ok()?.split_ascii_whitespace().map(|it| it.parse().ok()).collect();
    if let [rows, dim] = numbers?[..] { Some((rows, dim)) } else { None }
}

pub(super) fn read_binary(path: &Path) -> Result<Model> {
    const DUE: &str = "word2vec's binary format";
    let (name, unreadable) = (file_name(path), |error| Error::io("read", path, &error));
    let mut file = BufReader::with_capacity(1 << 16, op_io::open_bytes(path)?);
    op_io::refuse_foreign(path, file.fill_buf().map_err(unreadable)?, DUE)?;
    let (mut rows, mut word, mut numbers) = (Rows::default(), Vec::new(), Vec::new());
    read_until(&mut file, b'\n', &mut word).map_err(unreadable)?;
    let Some((claimed, dim)) = header(&word) else {
        return Err(Error::value(format!(
            "{name} does not start with the numbers of words and dimensions, as {DUE} does"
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
            "{name} ends inside vector {number}: it is cut short, or is text; {FORMAT_ADVICE}"
        );
        // Some writers end each vector with a line end, and some do not.
        let word = word[..word.len() - 1].trim_start_with(|c| c == '\n');
        rows.push(word, numbers.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)))?;
    }
    rows.finish(path, Some(claimed))
}

pub(super) fn read_text(path: &Path) -> Result<Model> {
    let blocks = Blocks::open(path, Encoding::ANY)?.expecting("word2vec's text format");
    let mut reader = LineReader::from(blocks.keeping_marks());
    let (mut rows, mut vector, mut claimed) = (Rows::default(), Vec::new(), None);
    let (mut words_with_number, mut first_such) = (0, None);
    while reader.advance()? {
        let mut line = reader.bytes().trim_ascii_end();
        // A file with a count is no join of several, so a mark in it belongs to its word.
        if claimed.is_none() {
            line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        }
        if line.is_empty() {
            continue;
        }
        if vector.is_empty() {
            let header = header(line);
            let dim = header.map_or_else(|| count_numbers(line), |(_, dim)| dim);
            ensure!(dim <= MAX_DIM, "{}: the limit is {MAX_DIM} dimensions", reader.place());
            vector.resize(dim.max(1), 0.0);
            if let Some((count, dim)) = header {
                claimed = Some(count);
                rows.expect(path, (count, dim))?;
                continue;
            }
        }
        let word = split_line(line, &mut vector).map_err(|error| match line.is_utf8() {
            true => error.context(reader.place()),
            false => Error::value(format!("{}: this is not text; {FORMAT_ADVICE}", reader.place())),
        })?;
        if word.rsplit_once_str(" ").is_some_and(|(_, last)| op_io::is_number(last)) {
            words_with_number += 1;
            first_such.get_or_insert_with(|| reader.place());
        }
        rows.push(word, vector.iter().copied())?;
    }
    // "route 66" is a word, but if most words are such, the first line has too few numbers.
    if let Some(place) = first_such.filter(|_| 2 * words_with_number >= rows.words.len().max(3)) {
        let problem = format!("expected a word and {} numbers, found more", vector.len());
        return Err(Error::value(problem).context(place));
    }
    rows.finish(path, claimed)
}

/// How many numbers a line ends in, after a word that is empty only if the line starts with space.
fn count_numbers(line: &[u8]) -> usize {
    let fields = line.split(u8::is_ascii_whitespace).skip(1).filter(|field| !field.is_empty());
    let fields: Vec<&[u8]> = fields.collect();
    let is_number = |field: &&&[u8]| op_io::is_number(field) || number(field).is_some();
    fields.iter().rev().take_while(is_number).count()
}

fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}

/// Fills `vector` from the last fields of a line, and returns the rest, which is the word.
fn split_line<'a>(mut line: &'a [u8], vector: &mut [f32]) -> Result<&'a [u8]> {
    let dim = vector.len();
    for (found, value) in vector.iter_mut().rev().enumerate() {
        let Some(space) = line.iter().rposition(u8::is_ascii_whitespace) else {
            return Err(Error::value(format!("expected a word and {dim} numbers, found {found}")));
        };
        let field = &line[space + 1..];
        let not_number = || Error::value(format!("{} is not a number", excerpt(field)));
        *value = number(field).ok_or_else(not_number)?;
        line = line[..space].trim_ascii_end();
    }
    Ok(line.trim_ascii_start())
}
