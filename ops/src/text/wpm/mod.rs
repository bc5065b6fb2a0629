//! Lingvo's word-piece model.

mod encoder;
mod joiner;
mod kernels;
mod line_codec;
mod long_word;
mod memory;
mod merges;
mod seams;

pub(super) use encoder::Encoder;
pub(super) use kernels::EncodeKernel;
pub use line_codec::{LineCodec, Notation};
pub(super) use merges::Merges;
