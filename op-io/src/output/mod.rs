//! The one writer. A file appears whole or not at all, and a stream is written to.

mod destination;
mod staged;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;

use opwright::{Error, Result, ensure};

use self::destination::Destination;
pub use self::destination::{STDOUT, check_is_no_input, is_stdout};
use self::staged::Staged;
use crate::compression::{Compression, Compressor};

/// The buffer of an output, and what a set of outputs may spend on their buffers.
const BUFFER_BYTES: usize = 1 << 18;
const ALL_BUFFERS_BYTES: usize = 1 << 25;
/// Each takes up to 10 MB.
const MAX_COMPRESSORS: usize = 1024;
const SYNC_THREADS: usize = 32;

/// An output that is being written, compressed if its name ends in `.gz`, `.zst`, `.bz2` or `.xz`.
///
/// A file takes its name only when it is committed. On Linux it has no name at all until then, so
/// even a killed process leaves nothing behind.
pub struct PendingOutput {
    path: PathBuf,
    writer: Compressor<BufWriter<File>>,
    /// None for a stream, which cannot be replaced, only written to.
    staged: Option<Staged>,
}

impl PendingOutput {
    /// Starts an output. A link is followed, and [`STDOUT`] is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        Self::with_buffer(path, BUFFER_BYTES)
    }

    /// Starts many, and raises the process's limit on open files if they need that.
    pub fn create_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        ensure!(
            paths.iter().filter_map(|path| Compression::of(path)).count() <= MAX_COMPRESSORS,
            "one pass can write at most {MAX_COMPRESSORS} compressed files"
        );
        // If this fails, so will an `open`.
        let _ = rlimit::increase_nofile_limit(paths.len() as u64 + 256);
        let buffer = BUFFER_BYTES.min(ALL_BUFFERS_BYTES / paths.len().max(1));
        paths.iter().map(|path| Self::with_buffer(path, buffer)).collect()
    }

    fn with_buffer(path: &Path, bytes: usize) -> Result<Self> {
        let open = || {
            let (file, staged) = Destination::of(path)?.open()?;
            let file = BufWriter::with_capacity(bytes, file);
            let writer = Compressor::new(Compression::of(path), file)?;
            Ok(Self { path: path.into(), writer, staged })
        };
        open().map_err(|error| Error::io("write", path, &error))
    }

    /// Adds bytes at the end. A plain stream gets them at once, since its reader may be waiting.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let is_awaited = self.staged.is_none() && self.writer.is_plain();
        let writer = self.writer.writer();
        let outcome = writer.write_all(bytes);
        let outcome = outcome.and_then(|()| if is_awaited { writer.flush() } else { Ok(()) });
        outcome.map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        Self::commit_all(vec![self])
    }

    /// Names no file until all are on the disk: some file systems report a full disk only then.
    pub fn commit_all(outputs: Vec<Self>) -> Result<()> {
        let finished = map_at_once(outputs, |Self { path, writer, staged }| {
            let finish = || {
                let file = writer.finish()?.into_inner()?;
                staged.iter().try_for_each(|_| file.sync_all()).map(|()| file)
            };
            let file = finish().map_err(|error| Error::io("write", &path, &error))?;
            Ok((path, file, staged))
        })?;
        let named = map_at_once(finished, |(path, file, staged)| {
            let outcome = staged.map_or(Ok(()), |staged| staged.commit(&file));
            outcome.map_err(|error| Error::io("write", &path, &error))
        });
        named.map(drop)
    }
}

impl std::fmt::Debug for PendingOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PendingOutput({})", self.path.display())
    }
}

/// Syncing is mostly waiting, and a disk takes many files' syncs in the time of one.
fn map_at_once<T: Send, U: Send>(
    mut items: Vec<T>,
    act: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let act_on = |share: Vec<T>| share.into_iter().map(&act).collect::<Result<Vec<U>>>();
    let size = items.len().div_ceil(SYNC_THREADS);
    thread::scope(|scope| {
        let mut threads = Vec::new();
        while items.len() > size {
            let share = items.split_off(items.len() - size);
            threads.push(scope.spawn(move || act_on(share)));
        }
        let mut done = act_on(items)?;
        for thread in threads {
            done.extend(thread.join().expect("syncing does not panic")?);
        }
        Ok(done)
    })
}

/// Makes `path` hold what `write` writes. If anything fails, an earlier file stays as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut output = PendingOutput::create(path)?;
    write(output.writer.writer()).map_err(|error| Error::io("write", path, &error))?;
    output.commit()
}

/// Finds out before a long job whether [`replace`] could write its result.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match Destination::of(path)? {
        // To open and close a pipe would end its reader's input.
        Destination::Stream(_) => Ok(()),
        other => other.open().map(drop),
    };
    check().map_err(|error| Error::io("write", path, &error))
}
