//! The settings of a training run.

use opwright::{Error, Result, ensure, op};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Word2vecStep;

const MAX_DIM: usize = 1 << 16;

/// How to train. The defaults are gensim's, except that the model is skip-gram.
///
/// With the `clap` feature these are also the flags of `opwright word2vec train`. The aliases are
/// the flags of TensorFlow's `word2vec_optimized.py`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
pub struct Options {
    /// Numbers in each vector
    #[cfg_attr(feature = "clap", arg(long, alias = "embedding_size", default_value_t = Self::default().dim))]
    pub dim: usize,
    /// The furthest that a neighbour can be
    #[cfg_attr(feature = "clap", arg(long, alias = "window_size", default_value_t = Self::default().window))]
    pub window: u32,
    /// Negative samples for each word
    #[cfg_attr(feature = "clap", arg(long, alias = "num_neg_samples", default_value_t = Self::default().negative))]
    pub negative: u32,
    /// Words with a larger share of the corpus than this are often dropped; 0 keeps all
    #[cfg_attr(feature = "clap", arg(long, value_parser = float, default_value_t = Self::default().subsample))]
    pub subsample: f32,
    /// Words that occur less often are left out
    #[cfg_attr(feature = "clap", arg(long, alias = "min_count", default_value_t = Self::default().min_count))]
    pub min_count: u32,
    /// Passes over the corpus: 5, unless a checkpoint that is resumed has another number
    #[cfg_attr(feature = "clap", arg(long, alias = "epochs_to_train"))]
    pub epochs: Option<u32>,
    /// The learning rate at the start
    #[cfg_attr(feature = "clap", arg(long, alias = "learning_rate", value_parser = float, default_value_t = Self::default().learning_rate))]
    pub learning_rate: f32,
    /// The learning rate at the end, unless it starts lower
    #[cfg_attr(feature = "clap", arg(long, value_parser = float, default_value_t = Self::default().min_learning_rate))]
    pub min_learning_rate: f32,
    /// Negatives are drawn in proportion to their counts to this power
    #[cfg_attr(feature = "clap", arg(long, allow_negative_numbers = true, value_parser = float, default_value_t = Self::default().exponent))]
    pub exponent: f32,
    /// Predict each word from the mean of its neighbours (CBOW), not from each (skip-gram)
    #[cfg_attr(feature = "clap", arg(long))]
    pub cbow: bool,
    /// The most threads to train on, or 0 for one a core. Only 1 gives identical runs
    #[cfg_attr(feature = "clap", arg(long, alias = "concurrent_steps", default_value_t = Self::default().threads))]
    pub threads: u32,
    /// Fixes the first vectors and every draw
    #[cfg_attr(feature = "clap", arg(long, default_value_t = Self::default().seed))]
    pub seed: u64,
}

#[cfg(feature = "clap")]
fn float(text: &str) -> Result<f32, String> {
    let value: f64 = text.parse().map_err(|_| "it is not a number")?;
    opwright::spec::lost_in_f32(value).map_or(Ok(value as f32), Err)
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dim: 100,
            window: 5,
            negative: 5,
            subsample: 1e-3,
            min_count: 5,
            epochs: None,
            learning_rate: 0.025,
            min_learning_rate: 1e-4,
            exponent: 0.75,
            cbow: false,
            threads: 0,
            seed: 1,
        }
    }
}

impl Options {
    pub(super) fn epochs(&self) -> usize {
        self.epochs.unwrap_or(5) as usize
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            (1..=MAX_DIM).contains(&self.dim),
            "`dim` must be from 1 to {MAX_DIM}, but is {}",
            self.dim
        );
        ensure!(self.epochs() >= 1, "`epochs` must be at least 1, but is 0");
        ensure!(self.negative >= 1, "`negative` must be at least 1, but is 0");
        let numbers = [
            ("learning_rate", self.learning_rate),
            ("min_learning_rate", self.min_learning_rate),
            ("subsample", self.subsample),
        ];
        for (name, value) in numbers {
            ensure!(
                value.is_finite() && value >= 0.0,
                "`{name}` must be finite and not negative, but is {value}"
            );
        }
        self.step(&[1], 0).map(drop)
    }

    /// The op for one epoch. Its draws depend on nothing before it, so a run can resume there.
    pub(super) fn step(&self, vocab_count: &[i64], epoch: usize) -> Result<Word2vecStep> {
        op!(Word2vecStep {
            vocab_count,
            model: if self.cbow { "cbow" } else { "skipgram" },
            window: self.window.into(),
            negative: self.negative.into(),
            subsample: self.subsample,
            exponent: self.exponent,
            threads: self.threads.into(),
            seed: self.seed as i64,
            // The op's stream runs on into the next values of `seed2`.
            seed2: (epoch as i64 + 1) << 40,
        })
    }

    /// The learning rate once this share of all epochs is done.
    ///
    /// It falls with the square of the share. A straight line leaves runs of a few epochs
    /// undertrained, CBOW most of all.
    pub(super) fn rate(&self, progress: f64) -> f32 {
        let (first, last) = (self.learning_rate, self.min_learning_rate.min(self.learning_rate));
        first + (last - first) * (progress * progress) as f32
    }

    /// The options for going on from a checkpoint. Those that are at their defaults and not `named`
    /// are taken from it.
    pub(super) fn resuming(&self, saved: &Self, named: &[String]) -> Result<Self> {
        let fields = |options: &Self| -> Map<String, Value> {
            // Through text, so that an `f32` keeps its short digits for the message below.
            serde_json::to_string(options)
                .and_then(|text| serde_json::from_str(&text))
                .expect("options are plain data")
        };
        let (defaults, mut merged) = (fields(&Self::default()), fields(saved));
        let is_given =
            |(name, value): &(String, Value)| *value != defaults[name] || named.contains(name);
        for (name, given) in fields(self).into_iter().filter(is_given) {
            let may_change = matches!(&*name, "epochs" | "threads");
            ensure!(
                may_change || merged[&name] == given,
                "`{name}` is {given}, but the checkpoint was trained with {}",
                merged[&name]
            );
            merged[&name] = given;
        }
        serde_json::from_value(merged.into()).map_err(|error| Error::value(error.to_string()))
    }
}
