//! The parts of messages about files.

use std::path::Path;

use opwright::bstr::ByteSlice;
use opwright::{Error, Result};

use crate::STDIN;

/// What a message calls a file.
pub fn file_name(path: &Path) -> String {
    if path == STDIN { "standard input".into() } else { path.display().to_string() }
}

/// The start of a message about a line.
pub fn at_line(path: &Path, line: usize) -> String {
    format!("{}, line {line}", file_name(path))
}

/// The start of some text, in quotes.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    let mut chars = text.as_ref().chars();
    let shown: String = chars.by_ref().take(60).collect();
    format!("{shown:?}{}", if chars.next().is_some() { "..." } else { "" })
}

/// Refuses a file that starts as one of those which people give in place of what is `due`.
pub fn refuse_foreign(path: &Path, start: &[u8], due: &str) -> Result<()> {
    let found = match start {
        [0xba, 0x16, 0x4f, 0x2f, ..] => "a fastText model",
        [b'\n', _, b'\n', 1..=8, b'<' | b'[', ..] => "a sentencepiece model",
        [0x08, 0x01, 0x12, ..] => "a SavedModel",
        [0x80, 2..=5, ..] => "a pickle, such as gensim's `save` writes",
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "a NumPy array",
        [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet file",
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => "a zip archive or a workbook",
        _ if start.get(257..263).is_some_and(|it| it == b"ustar\0") => "a tar archive",
        _ if start.get(257..265).is_some_and(|it| it == b"ustar  \0") => "a tar archive",
        _ => return Ok(()),
    };
    Err(Error::value(format!("{} is {found}, but should be {due}", file_name(path))))
}
