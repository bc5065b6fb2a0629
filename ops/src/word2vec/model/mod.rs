//! Trained vectors: queries, evaluation and files.

pub(super) mod checkpoint;
mod evaluate;
mod exchange;
mod format;
mod index;
mod questions;

use std::path::Path;
use std::ptr::slice_from_raw_parts;
use std::sync::Mutex;

use once_cell::race::OnceBox;
use opwright::bstr::BStr;
use opwright::ndarray::{ArcArray2, Array1};
use opwright::tools::prefetch;
use opwright::{Error, Flat, Result, Strings, ensure, process, vectorized};

pub use self::evaluate::{DEFAULT_TOP_WORDS, Evaluation, Section};
pub use self::format::Format;

use self::index::WordIndex;
pub use self::questions::Questions;
use super::Options;
use super::rows::dot;

/// Rows that one thread scores at a time.
const ROWS_PER_TASK: usize = 8192;
/// How many floats ahead a search asks memory for.
const PREFETCH_DISTANCE: usize = 1024;
const UNPOISONED: &str = "nothing panics under this lock";

/// Words and their vectors.
#[derive(Debug)]
pub struct Model {
    pub(super) words: Strings,
    pub(super) vectors: ArcArray2<f32>,
    pub(super) training: Option<Training>,
    // Not `OnceLock`s, which a fork could catch locked.
    index: OnceBox<WordIndex>,
    /// One over each vector's length, or 0 for a vector of zeros.
    scales: OnceBox<Vec<f32>>,
}

/// What a checkpoint holds besides the vectors.
#[derive(Debug)]
pub(super) struct Training {
    pub w_out: ArcArray2<f32>,
    pub counts: Vec<i64>,
    pub options: Options,
    pub losses: Vec<f64>,
}

impl Model {
    /// A model of these words, with a row of `vectors` for each.
    pub fn new(words: Strings, vectors: ArcArray2<f32>) -> Result<Self> {
        let (rows, dim) = vectors.dim();
        ensure!(words.len() == rows, "there are {} words, but {rows} vectors", words.len());
        ensure!(rows > 0 && dim > 0, "a model needs at least one word and one dimension");
        let vectors = if vectors.is_standard_layout() {
            vectors
        } else {
            vectors.as_standard_layout().to_shared()
        };
        let is_finite = |row: &[f32]| row.iter().fold(true, |all, value| all & value.is_finite());
        if let Some(row) = vectors.flat().chunks(dim).position(|row| !is_finite(row)) {
            return Err(Error::value(format!("the vector of {:?} is not finite", &words[row])));
        }
        Ok(Self { words, vectors, training: None, index: OnceBox::new(), scales: OnceBox::new() })
    }

    /// Reads the [`Format`] that the name says, or else text.
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_as(path, Format::of(path).unwrap_or(Format::Text))
    }

    /// Reads this format, whatever the name.
    pub fn load_as(path: &Path, format: Format) -> Result<Self> {
        match format {
            Format::Binary => exchange::read_binary(path),
            Format::Text => exchange::read_text(path),
            Format::Checkpoint => checkpoint::read(path),
        }
    }

    /// Writes the [`Format`] that the name says. If that fails, an earlier file stays as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_as(path, Format::of(path)?)
    }

    /// Writes this format, whatever the name.
    pub fn save_as(&self, path: &Path, format: Format) -> Result<()> {
        match format {
            Format::Checkpoint => {
                let training =
                    self.training.as_ref().map(|Training { w_out, counts, options, losses }| {
                        checkpoint::Training { w_out: w_out.view(), counts, options, losses }
                    });
                checkpoint::write(path, &self.words, self.vectors.view(), training)
            }
            format => exchange::write(self, path, format),
        }
    }

    /// Finds out before training whether [`save`](Self::save) could write to `path`.
    pub fn check_path(path: &Path) -> Result<()> {
        Format::of(path).and_then(|_| op_io::check_writable(path))
    }

    /// The words. Those of a trained model are in order of falling count.
    pub fn words(&self) -> &Strings {
        &self.words
    }

    /// A row for each word.
    pub fn vectors(&self) -> &ArcArray2<f32> {
        &self.vectors
    }

    /// The mean loss of each epoch, if the model was trained here or comes from a checkpoint.
    pub fn losses(&self) -> &[f64] {
        self.training.as_ref().map_or(&[], |training| &training.losses)
    }

    /// The row of a word.
    pub fn id(&self, word: impl AsRef<[u8]>) -> Option<usize> {
        let index = self.index.get_or_init(|| Box::new(WordIndex::new(&self.words)));
        index.find(&self.words, word.as_ref())
    }

    /// The `count` words nearest to `word`, each with its cosine similarity.
    pub fn nearest(&self, word: impl AsRef<[u8]>, count: usize) -> Result<Vec<(&BStr, f32)>> {
        self.nearest_to(&[(self.known(word.as_ref())?, 1.0)], count)
    }

    /// The `count` best answers to "`a` is to `b` as `c` is to what?".
    pub fn analogy(
        &self,
        [a, b, c]: [impl AsRef<[u8]>; 3],
        count: usize,
    ) -> Result<Vec<(&BStr, f32)>> {
        let ids = [self.known(a.as_ref())?, self.known(b.as_ref())?, self.known(c.as_ref())?];
        self.nearest_to(&analogy_terms(ids), count)
    }

    fn known(&self, word: &[u8]) -> Result<usize> {
        self.id(word)
            .ok_or_else(|| Error::value(format!("{:?} is not in the vocabulary", BStr::new(word))))
    }

    fn row(&self, id: usize) -> &[f32] {
        &self.vectors.flat()[id * self.vectors.ncols()..][..self.vectors.ncols()]
    }

    fn scales(&self) -> &[f32] {
        let scale = |id| match vectorized!(simd => dot(simd, self.row(id), self.row(id))) {
            square if square.is_normal() => inverse(square.sqrt()),
            // The square of a sound length can overflow or vanish in `f32`.
            _ => {
                let square: f64 = self.row(id).iter().map(|&it| f64::from(it).powi(2)).sum();
                inverse(square.sqrt() as f32)
            }
        };
        self.scales.get_or_init(|| Box::new((0..self.words.len()).map(scale).collect()))
    }

    /// The weighted sum of some words' unit vectors, itself at unit length.
    fn direction(&self, terms: &[(usize, f32)]) -> Array1<f32> {
        let mut sum = Array1::zeros(self.vectors.ncols());
        terms.iter().for_each(|&(id, weight)| {
            sum.scaled_add(weight * self.scales()[id], &self.vectors.row(id))
        });
        &sum * inverse(sum.dot(&sum).sqrt())
    }

    fn nearest_to(&self, terms: &[(usize, f32)], count: usize) -> Result<Vec<(&BStr, f32)>> {
        let (direction, scales) = (self.direction(terms), self.scales());
        let keep_best = |mut found: Vec<(usize, f32)>| {
            let order =
                |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
            if count < found.len() {
                found.select_nth_unstable_by(count, order);
                found.truncate(count);
            }
            found.sort_unstable_by(order);
            found
        };
        let best_of = |first: usize| {
            let (mut found, mut floor) = (Vec::new(), f32::NEG_INFINITY);
            let rows = self.vectors.flat()[first * direction.len()..].chunks_exact(direction.len());
            let (rows, direction) = (rows.zip(&scales[first..]), direction.flat());
            vectorized!(simd => for (id, (row, scale)) in (first..first + ROWS_PER_TASK).zip(rows) {
                prefetch(slice_from_raw_parts(row.as_ptr().wrapping_add(PREFETCH_DISTANCE), row.len()));
                let similarity = dot(simd, row, direction) * scale;
                if similarity > floor && terms.iter().all(|term| term.0 != id) {
                    found.push((id, similarity));
                    if found.len() / 2 > count {
                        found = keep_best(std::mem::take(&mut found));
                        floor = found.last().map_or(f32::INFINITY, |worst| worst.1);
                    }
                }
            });
            keep_best(found)
        };
        let found = Mutex::new(Vec::new());
        process::for_each((0..scales.len()).step_by(ROWS_PER_TASK), |first| {
            let best = best_of(first);
            found.lock().expect(UNPOISONED).extend(best);
            Ok(())
        })?;
        let best = keep_best(found.into_inner().expect(UNPOISONED));
        Ok(best.into_iter().map(|(id, similarity)| (&self.words[id], similarity)).collect())
    }
}

fn analogy_terms([a, b, c]: [usize; 3]) -> [(usize, f32); 3] {
    [(a, -1.0), (b, 1.0), (c, 1.0)]
}

fn inverse(length: f32) -> f32 {
    if length.is_normal() { length.recip() } else { 0.0 }
}
