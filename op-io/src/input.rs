//! The bytes of a file, or of standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use opwright::bstr::{BStr, ByteSlice};
use opwright::process::check_interrupt;
use opwright::{Error, Result, ensure};

use crate::decompressed;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// The bytes as they are stored. Ctrl-C stops the reading.
pub fn open_raw(path: &Path) -> Result<impl Read + Send + use<>> {
    let source: Box<dyn Read + Send> = match path == STDIN {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| Error::io("read", path, &error))?),
    };
    Ok(Interruptible(source))
}

/// The bytes, decompressed.
pub fn open_bytes(path: &Path) -> Result<impl Read + Send + use<>> {
    let bytes = decompressed(open_raw(path)?).map_err(|error| Error::io("read", path, &error))?;
    // A few stored bytes can stand for very many.
    Ok(Interruptible(bytes))
}

/// All that [`open_bytes`] gives.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_bytes(path)?.read_to_end(&mut bytes).map_err(|error| Error::io("read", path, &error))?;
    Ok(bytes)
}

struct Interruptible<R>(R);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            check_interrupt().map_err(io::Error::other)?;
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

/// Finds out before a long job whether its inputs exist, and can each be read once.
pub fn check_readable(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    let (piped, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|it| it.as_ref() == STDIN);
    ensure!(piped.len() <= 1, "standard input can be only one of the inputs");
    files.iter().map(AsRef::as_ref).try_for_each(|path| {
        path.metadata().map(drop).map_err(|error| Error::io("read", path, &error))
    })
}

/// The paths in some string attrs, in which the empty string means no file.
pub fn named<'a>(attrs: impl IntoIterator<Item = &'a BStr>) -> Vec<PathBuf> {
    attrs.into_iter().filter(|it| !it.is_empty()).map(|it| it.to_path_lossy().into()).collect()
}
