//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;

use atomic_write_file::AtomicWriteFile;
use opwright::{Error, Result, ensure};

/// The buffer of a draft, and what a set of drafts may spend on their buffers.
const BUFFER_BYTES: usize = 1 << 18;
const ALL_BUFFERS_BYTES: usize = 1 << 25;
const SYNC_THREADS: usize = 32;

/// A file that is being written, and takes its name only when it is committed.
///
/// On Linux it has no name at all until then, so even a killed process leaves nothing behind.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    writer: BufWriter<File>,
    /// None for a pipe or a device, which cannot be replaced, only written to.
    staged: Option<AtomicWriteFile>,
}

impl Draft {
    /// Starts a file that is to replace `path`.
    pub fn create(path: &Path) -> Result<Self> {
        Self::with_buffer(path, BUFFER_BYTES)
    }

    /// Starts many files, and raises the process's limit on open files if they need that.
    pub(crate) fn create_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        // A draft holds its folder open, and its file twice. If this fails, so will an `open`.
        let _ = rlimit::increase_nofile_limit(3 * paths.len() as u64 + 128);
        let buffer = BUFFER_BYTES.min(ALL_BUFFERS_BYTES / paths.len().max(1));
        paths.iter().map(|path| Self::with_buffer(path, buffer)).collect()
    }

    fn with_buffer(path: &Path, bytes: usize) -> Result<Self> {
        let open = || {
            if is_stream(path) {
                return Ok((File::create(path)?, None));
            }
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            if target.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let staged = AtomicWriteFile::open(target)?;
            Ok((staged.as_file().try_clone()?, Some(staged)))
        };
        let (file, staged) = open().map_err(|error| Error::io("write", path, &error))?;
        Ok(Self { path: path.into(), writer: BufWriter::with_capacity(bytes, file), staged })
    }

    /// Adds bytes at the end.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        Self::commit_all(vec![self])
    }

    /// Names no file until all are on the disk: some file systems report a full disk only then.
    pub(crate) fn commit_all(mut drafts: Vec<Self>) -> Result<()> {
        for_each_at_once(&mut drafts, |Self { writer, staged, .. }| {
            writer.flush().and_then(|()| staged.iter().try_for_each(|it| it.sync_all()))
        })?;
        for_each_at_once(&mut drafts, |it| it.staged.take().map_or(Ok(()), AtomicWriteFile::commit))
    }
}

/// Syncing is mostly waiting, and a disk takes many files' syncs in the time of one.
fn for_each_at_once(
    drafts: &mut [Draft],
    act: impl Fn(&mut Draft) -> io::Result<()> + Sync,
) -> Result<()> {
    let act_on = |drafts: &mut [Draft]| {
        drafts
            .iter_mut()
            .try_for_each(|it| act(it).map_err(|error| Error::io("write", &it.path, &error)))
    };
    if drafts.len() <= 1 {
        return act_on(drafts);
    }
    let shares = drafts.chunks_mut(drafts.len().div_ceil(SYNC_THREADS));
    thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| act_on(share))).collect();
        threads.into_iter().try_for_each(|it| it.join().expect("syncing does not panic"))
    })
}

/// Makes `path` hold what `write` writes. If anything fails, an earlier file stays as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut draft = Draft::create(path)?;
    write(&mut draft.writer).map_err(|error| Error::io("write", path, &error))?;
    draft.commit()
}

/// Finds out before a long job whether [`replace`] could write its result.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) { Ok(()) } else { Draft::create(path).map(drop) }
}

/// Refuses an output that would replace one of the job's inputs.
pub fn check_is_no_input(path: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    let target = path.canonicalize().ok();
    let is_input = target.is_some()
        && inputs.into_iter().any(|file| file.as_ref().canonicalize().ok() == target);
    ensure!(!is_input, "{} is one of the inputs, so it is not overwritten", path.display());
    Ok(())
}

fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}
