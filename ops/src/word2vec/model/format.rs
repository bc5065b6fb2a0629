//! The ways in which a model is stored.

use std::path::Path;
use std::str::FromStr;

use opwright::{Error, Result};

/// How a model is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// word2vec's binary format: `.bin`.
    Binary,
    /// word2vec's and GloVe's text format: `.txt` or `.vec`.
    Text,
    /// All that training needs to go on: `.safetensors`.
    Checkpoint,
}

impl Format {
    /// The format that a name says, before any ending for compression.
    pub fn of(path: &Path) -> Result<Self> {
        match &*op_io::extension(path) {
            "bin" => Ok(Self::Binary),
            "txt" | "vec" => Ok(Self::Text),
            "safetensors" => Ok(Self::Checkpoint),
            _ => Err(Error::value(format!(
                "{}: a model's name must end in .bin, .txt, .vec or .safetensors; or {ADVICE}",
                path.display()
            ))),
        }
    }
}

pub(super) const ADVICE: &str = "name its format with --format (`format=` in Python)";

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "binary" => Ok(Self::Binary),
            "text" => Ok(Self::Text),
            "checkpoint" => Ok(Self::Checkpoint),
            _ => Err(Error::value(format!("a format is text, binary or checkpoint, not {name:?}"))),
        }
    }
}
