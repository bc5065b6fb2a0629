//! What the name of an output stands for.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use opwright::{Result, ensure};
use same_file::Handle;

use super::Staged;
use crate::STDIN;

/// The path that stands for standard output.
pub const STDOUT: &str = "-";

pub(super) enum Destination {
    /// A stream that this process has open already, even if that leads to a file.
    Open(File),
    /// A pipe, a device, or another process's stream.
    Stream(PathBuf),
    /// A regular file, or a name that is free. It is no link.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == STDOUT {
            return Handle::stdout()?.as_file().try_clone().map(Self::Open);
        }
        // This also finds a loop of links, and a name that is too long.
        let kind = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?.file_type()),
        };
        let mut path = path::absolute(path)?;
        loop {
            let is_folder = kind.is_some_and(|it| it.is_dir())
                || path.to_string_lossy().ends_with(path::is_separator);
            let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_folder)
            else {
                return Err(ErrorKind::IsADirectory.into());
            };
            let folder = folder.canonicalize()?;
            #[cfg(unix)]
            if kind.is_some()
                && fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder)
                && let Ok(number) = name.to_string_lossy().parse()
            {
                #[expect(unsafe_code)]
                // SAFETY: the system has just listed it as open, and it is used only to be copied.
                let open = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
                return Ok(Self::Open(open.try_clone_to_owned()?.into()));
            }
            let is_open_elsewhere = folder.starts_with("/proc");
            path = match fs::read_link(&path) {
                Ok(target) if !is_open_elsewhere => folder.join(target),
                Err(_) if kind.is_none_or(|it| it.is_file()) => {
                    return Ok(Self::File(folder.join(name)));
                }
                _ => return Ok(Self::Stream(path)),
            };
        }
    }

    pub fn open(self) -> io::Result<(File, Option<Staged>)> {
        match self {
            Self::Open(file) => Ok((file, None)),
            Self::Stream(path) => Ok((File::options().append(true).open(path)?, None)),
            Self::File(path) => Staged::create(path).map(|(file, staged)| (file, Some(staged))),
        }
    }
}

/// Refuses an output that is one of the job's inputs, under whatever name.
pub fn check_is_no_input(path: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    // Only regular files count: a terminal may well be both, and to open a pipe would wait.
    let identity = |path: &Path, standard: fn() -> io::Result<Handle>| match path == STDIN {
        true => standard().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file())),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    let Some(output) = identity(path, Handle::stdout) else { return Ok(()) };
    let is_output = |input: &Path| identity(input, Handle::stdin).is_some_and(|it| it == output);
    let name = if path == STDOUT { "standard output".into() } else { path.to_string_lossy() };
    let is_input = inputs.into_iter().any(|input| is_output(input.as_ref()));
    ensure!(!is_input, "{name} is one of the inputs, so nothing is written to it");
    Ok(())
}

/// Whether an output goes where standard output does, so that a report must go elsewhere.
pub fn is_stdout(path: &Path) -> bool {
    let Ok(Destination::Open(file)) = Destination::of(path) else { return false };
    Handle::from_file(file).is_ok_and(|output| Handle::stdout().is_ok_and(|it| it == output))
}
