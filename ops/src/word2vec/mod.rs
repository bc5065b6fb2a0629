//! word2vec (Mikolov et al., 2013): TensorFlow's two ops.

mod corpus;
mod frequency;
mod neg_train_kernel;
mod skipgram_kernel;
mod spec;

pub use spec::*;
