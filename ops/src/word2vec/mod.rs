//! word2vec (Mikolov et al., 2013): a [`Trainer`] and its [`Model`], the op that it runs, and
//! TensorFlow's two ops.

mod cases;
mod corpus;
mod frequency;
mod model;
mod neg_train_kernel;
mod options;
#[cfg(feature = "progress-bar")]
mod progress_bar;
mod rows;
mod skipgram_kernel;
mod spec;
mod step;
mod trainer;

pub use corpus::Sentences;
pub use model::{DEFAULT_TOP_WORDS, Evaluation, Format, Model, Questions, Section};
pub use options::Options;
#[cfg(feature = "progress-bar")]
pub use progress_bar::ProgressBar;
pub use spec::*;
pub use trainer::{Progress, Trainer};
