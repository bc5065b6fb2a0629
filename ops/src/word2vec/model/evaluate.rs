//! Scores a model by gensim's rules, so that the figures can be compared.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use op_io::{Dialect, Encoding};
use opwright::bstr::ByteSlice;
use opwright::ndarray::{Array2, Axis, s};
use opwright::{Flat, Result, ensure, process};

use super::questions::{Kind, Questions};
use super::{Model, analogy_terms};

/// How many of the most frequent words an evaluation uses, unless it is told otherwise.
pub const DEFAULT_TOP_WORDS: usize = 300_000;
/// Questions by words in one matrix product, sized to stay in the cache.
const BLOCK: (usize, usize) = (192, 1024);

/// The result of [`Model::evaluate`]. Questions with an unknown word are skipped.
#[derive(Clone, Debug, PartialEq)]
pub enum Evaluation {
    /// For a file of analogies: each section, and then the total.
    Analogies(Vec<Section>),
    /// For a file of word pairs.
    Pairs {
        /// The rank correlation of the cosine similarities with the file's scores.
        spearman: f64,
        /// Pairs that were compared.
        used: usize,
        /// Pairs with an unknown word.
        skipped: usize,
    },
}

/// The analogies under one heading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The heading.
    pub name: String,
    /// Questions answered rightly.
    pub correct: usize,
    /// Questions answered.
    pub answered: usize,
    /// Questions with an unknown word.
    pub skipped: usize,
}

impl Section {
    /// The share of right answers, or NaN if none were given.
    pub fn accuracy(&self) -> f64 {
        self.correct as f64 / self.answered as f64
    }
}

impl Model {
    /// Scores the model on a file of analogies, such as `questions-words.txt`, or of word pairs.
    ///
    /// Only the first `top_words` words count. Case does not: a word stands for the most frequent
    /// of its spellings.
    pub fn evaluate(&self, path: &Path, top_words: usize) -> Result<Evaluation> {
        self.score(Questions::read(path, Encoding::default(), Dialect::default())?, top_words)
    }

    /// The same for questions that have been read.
    pub fn score(
        &self,
        Questions { path, kind }: Questions,
        top_words: usize,
    ) -> Result<Evaluation> {
        let mut ids = HashMap::new();
        let first_spelling = |(id, word): (usize, &opwright::bstr::BStr)| {
            *ids.entry(word.to_str_lossy().to_uppercase()).or_insert(id)
        };
        let spellings: Vec<usize> =
            self.words.iter().take(top_words).enumerate().map(first_spelling).collect();
        match kind {
            Kind::Analogies(sections) => {
                let mut scores: Vec<Section> = Vec::new();
                for (name, questions) in sections {
                    let known: Vec<[usize; 4]> =
                        questions.iter().filter_map(|words| look_up(&ids, words)).collect();
                    let correct = AtomicUsize::new(0);
                    process::for_each(known.chunks(BLOCK.0), |questions| {
                        let count = self.count_correct(questions, &spellings)?;
                        correct.fetch_add(count, Ordering::Relaxed);
                        Ok(())
                    })?;
                    scores.push(Section {
                        name,
                        correct: correct.into_inner(),
                        answered: known.len(),
                        skipped: questions.len() - known.len(),
                    });
                }
                let sum = |count: fn(&Section) -> usize| scores.iter().map(count).sum();
                let total = Section {
                    name: "total".into(),
                    correct: sum(|it| it.correct),
                    answered: sum(|it| it.answered),
                    skipped: sum(|it| it.skipped),
                };
                scores.push(total);
                Ok(Evaluation::Analogies(scores))
            }
            Kind::Pairs(pairs) => {
                let cosine = |[a, b]: [usize; 2]| {
                    f64::from(self.direction(&[(a, 1.0)]).dot(&self.direction(&[(b, 1.0)])))
                };
                let (ours, theirs): (Vec<f64>, Vec<f64>) = pairs
                    .iter()
                    .filter_map(|(words, score)| Some((cosine(look_up(&ids, words)?), score)))
                    .unzip();
                let used = ours.len();
                ensure!(
                    used >= 2,
                    "{}: the model knows both words of only {used} of {} pairs",
                    path.display(),
                    pairs.len()
                );
                Ok(Evaluation::Pairs {
                    spearman: correlation(&ranks(&ours), &ranks(&theirs)),
                    used,
                    skipped: pairs.len() - used,
                })
            }
        }
    }

    /// `spellings` has, for each word that counts, the id of its most frequent spelling.
    fn count_correct(&self, questions: &[[usize; 4]], spellings: &[usize]) -> Result<usize> {
        let mut directions = Array2::zeros((questions.len(), self.vectors.ncols()));
        for (mut row, &[a, b, c, _]) in directions.rows_mut().into_iter().zip(questions) {
            row.assign(&self.direction(&analogy_terms([a, b, c])));
        }
        let mut best = vec![(f32::NEG_INFINITY, usize::MAX); questions.len()];
        let candidates = self.vectors.slice(s![..spellings.len(), ..]);
        for (block, first) in
            candidates.axis_chunks_iter(Axis(0), BLOCK.1).zip((0..).step_by(BLOCK.1))
        {
            process::check_interrupt()?;
            let products = directions.dot(&block.t());
            let (products, scales) = (products.as_standard_layout(), &self.scales()[first..]);
            for ((row, question), best) in
                products.flat().chunks(block.nrows()).zip(questions).zip(&mut best)
            {
                for ((product, scale), spelling) in row.iter().zip(scales).zip(&spellings[first..])
                {
                    if product * scale > best.0 && !question[..3].contains(spelling) {
                        *best = (product * scale, *spelling);
                    }
                }
            }
        }
        let answers = questions.iter().zip(best);
        Ok(answers.filter(|(question, (_, answer))| question[3] == *answer).count())
    }
}

fn look_up<const N: usize>(
    ids: &HashMap<String, usize>,
    words: &[String; N],
) -> Option<[usize; N]> {
    words.iter().map(|word| ids.get(word).copied()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Ranks around a mean of 0. Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value)
    };
    values.iter().map(|value| (rank(value) as f64 - values.len() as f64) / 2.0).collect()
}

/// Pearson's correlation of two series whose means are 0.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
