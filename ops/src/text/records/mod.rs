//! TFRecord files of `tf.Example`s: writing word pieces as Lingvo does, and reading any.

mod example;
mod features;
mod framing;
mod job;
mod pairs;
#[cfg(feature = "progress-bar")]
mod progress_bar;
mod reader;

pub use self::features::{Examples, Feature, Values};
pub use self::job::{RecordCounts, RecordJob};
#[cfg(feature = "progress-bar")]
pub use self::progress_bar::ProgressBar;
pub use self::reader::RecordReader;
