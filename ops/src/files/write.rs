//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use opwright::{Error, Result};
use tempfile::NamedTempFile;

/// Makes `path` hold what `write` writes. If anything fails, an earlier file stays as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write_to = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 18, file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let outcome = if is_stream(path) {
        File::create(path).and_then(|stream| write_to(&stream))
    } else {
        stage(path).and_then(|(draft, target)| {
            write_to(draft.as_file())?;
            // Some file systems report a full disk only here.
            draft.as_file().sync_all()?;
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        })
    };
    outcome.map_err(|error| Error::io("write", path, &error))
}

/// Finds out before a long job whether [`replace`] could write its result.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        Ok(())
    } else {
        stage(path).map(drop).map_err(|error| Error::io("write", path, &error))
    }
}

/// A pipe or a device cannot be replaced, only written to.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// A draft beside the target, and the target with links followed.
fn stage(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if target.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = target.parent().unwrap_or(&target);
    // Created as any file would be, where a temporary file would be private.
    let draft =
        tempfile::Builder::new().prefix(".opwright-").make_in(folder, |it| File::create_new(it))?;
    if let Ok(earlier) = fs::metadata(&target) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    Ok((draft, target))
}
