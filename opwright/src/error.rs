//! The one error type of ops.

use std::convert::Infallible;
use std::num::TryFromIntError;
use std::path::Path;
use std::{fmt, io};

/// The result of building, inferring or running an op.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a sentence that names the op, the argument and the value.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The sort of an [`Error`]. In Python these are `ValueError`, `TypeError`, `OSError` and
/// `RuntimeError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An attr, a shape, an element or a file's content is wrong.
    Value,
    /// A dtype is wrong, or an attr is missing or of the wrong type.
    Type,
    /// A file could not be read or written.
    Io(io::ErrorKind),
    /// A kernel has panicked, or its host has failed it.
    Runtime,
}

impl Error {
    /// A wrong value. A kernel need not name its op: the runtime adds that.
    pub fn value(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Value, message: message.into() }
    }

    /// A wrong type.
    pub fn wrong_type(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Type, message: message.into() }
    }

    /// A failure to `act` on a file, where `act` is a verb such as "read".
    pub fn io(act: &str, path: &Path, cause: &io::Error) -> Self {
        let message = format!("cannot {act} {}: {cause}", path.display());
        Self { kind: ErrorKind::Io(cause.kind()), message }
    }

    #[cfg(feature = "hosts")]
    pub(crate) fn runtime(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Runtime, message: message.into() }
    }

    /// Its sort.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Says where the error arose, before the message.
    pub fn context(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// So that a kernel can write `usize::try_from(id)?`.
impl From<TryFromIntError> for Error {
    fn from(_: TryFromIntError) -> Self {
        Self::value("an integer is negative or too large for its use")
    }
}

/// The same, where a generic kernel's conversion cannot fail for some of its types.
impl From<Infallible> for Error {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

/// So that a kernel can reshape an array with `?`.
impl From<ndarray::ShapeError> for Error {
    fn from(error: ndarray::ShapeError) -> Self {
        Self::value(error.to_string())
    }
}

/// The sentence alone, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a panic has said.
pub(crate) fn panic_message(payload: &dyn std::any::Any) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    literal.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("?")
}

/// Runs an author's code, and turns its panic into an error that names `culprit`.
#[cfg(feature = "hosts")]
#[inline]
pub(crate) fn guarded<T>(
    culprit: impl FnOnce() -> String,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(Error::runtime(format!("{} panicked: {}", culprit(), panic_message(&*panic))))
    })
}

/// Returns early with an [`Error::value`] unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return ::core::result::Result::Err($crate::Error::value(::std::format!($($message)+)));
        }
    };
}
