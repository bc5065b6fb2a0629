//! Results, to standard output or to a file that appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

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

pub fn check_is_no_input<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let target = path.canonicalize().ok();
    let is_input =
        target.is_some() && inputs.into_iter().any(|file| file.canonicalize().ok() == target);
    ensure!(!is_input, "{} is one of the inputs, so it is not overwritten", path.display());
    Ok(())
}
