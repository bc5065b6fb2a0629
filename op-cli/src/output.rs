//! Results, to standard output or to a file that appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
pub use ops::files::check_is_no_input;

pub fn print(bytes: &[u8]) -> Result<()> {
    print_part(bytes).map(drop)
}

/// Returns whether the reader wants more. One such as `head` stops when it has seen enough.
pub fn print_part(bytes: &[u8]) -> Result<bool> {
    match std::io::stdout().write_all(bytes) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        outcome => outcome.map(|()| true).context("cannot write to standard output"),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(ops::files::replace(path, |file| file.write_all(bytes))?)
}
