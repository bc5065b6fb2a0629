//! Results, to standard output or to a file that appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub fn print(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(ops::files::replace(path, |file| file.write_all(bytes))?)
}
