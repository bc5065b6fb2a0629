//! Standard output.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A reader such as `head` stops when it has seen enough, which is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a report on a job, but to standard error if one of its `outputs` goes to standard output.
pub fn report(text: &str, outputs: &[PathBuf]) -> Result<()> {
    if !outputs.iter().any(|path| op_io::is_stdout(path)) {
        return print(text.as_bytes());
    }
    let _ = std::io::stderr().write_all(text.as_bytes());
    Ok(())
}

/// Refuses a job whose standard output leads into one of its inputs.
pub fn check_is_no_input(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    Ok(op_io::check_is_no_input(op_io::STDOUT.as_ref(), inputs)?)
}

/// Passes an error on, unless it is only that the reader of standard output has seen enough.
pub fn unless_unwanted(outcome: opwright::Result<()>, path: &Path) -> Result<()> {
    let is_closed =
        |error: &opwright::Error| error.kind() == opwright::ErrorKind::Io(ErrorKind::BrokenPipe);
    match outcome {
        Err(error) if is_closed(&error) && op_io::is_stdout(path) => Ok(()),
        outcome => Ok(outcome?),
    }
}
