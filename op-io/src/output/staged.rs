//! A new file that takes the place of another in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

pub(super) struct Staged {
    target: PathBuf,
    /// Its name until then, where a file cannot do without one.
    name: Option<TempPath>,
}

impl Staged {
    /// Starts the file beside `target`, with the owner and the mode of any that is there.
    pub fn create(target: PathBuf) -> io::Result<(File, Self)> {
        let earlier = fs::metadata(&target).ok();
        if let Some(earlier) = &earlier {
            // A rename would heed neither of these.
            if earlier.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            File::options().write(true).open(&target)?;
        }
        let (file, name) = match unnamed::create(folder(&target)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = beside(&target, |path| File::create_new(path))?.into_parts();
                (file, Some(name))
            }
        };
        if let Some(earlier) = earlier {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and others still set its group.
                let _ = fchown(&file, None, Some(earlier.gid()));
                let _ = fchown(&file, Some(earlier.uid()), None);
            }
            // Some file systems have no modes.
            let _ = file.set_permissions(earlier.permissions());
        }
        Ok((file, Self { target, name }))
    }

    pub fn commit(self, file: &File) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            None => beside(&self.target, |path| unnamed::link(file, path))?.into_temp_path(),
        };
        name.persist(&self.target)?;
        // The new name outlasts a crash once its folder is synced, which not every system allows.
        let _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Makes something under a short name that is free, however long the target's is.
fn beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".draft-").make_in(folder(target), make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    fn own_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        Path::new(&own_path(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, own_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{ErrorKind, File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
