//! Text for sequence models: Lingvo's word pieces, TFRecord shards of them, and padded batches.
//!
//! ```
//! use ops::text::{WpmDecode, WpmEncode};
//! use opwright::{Strings, op};
//!
//! let vocab = ["<unk>", "<s>", "</s>", "▁", "a", "b", "ab", "▁ab"];
//! let text = Strings::from_iter(["ab ba", "abc"]);
//! let encoded = op!(WpmEncode { vocab })?.kernel()?.run(&text)?;
//! assert_eq!(encoded.ids.to_vec(), [7, 3, 5, 4, 7, 0]);
//! assert_eq!(encoded.row_splits.to_vec(), [0, 4, 6]);
//!
//! let decoded = op!(WpmDecode { vocab })?.kernel()?.run(&encoded.ids, &encoded.row_splits)?;
//! assert_eq!(decoded, Strings::from_iter(["ab ba", "ab<unk>"]));
//! # Ok::<(), opwright::Error>(())
//! ```

mod batch;
mod cases;
mod numbers;
mod parallel;
mod ragged;
mod records;
mod spec;
mod vocabulary;
mod words;
mod wpm;

#[cfg(feature = "progress-bar")]
pub use records::ProgressBar;
pub use records::{Examples, Feature, RecordCounts, RecordJob, RecordReader, Values};
pub use spec::*;
pub use vocabulary::Vocabulary;
pub use wpm::{LineCodec, Notation};
