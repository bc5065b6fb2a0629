//! How every op reads text and writes files.

mod read;
mod write;

pub use read::{Encoding, STDIN, open, read_bytes, read_text};
pub(crate) use read::{MAX_HEADING_LINES, broken_row, count_lines, lines, open_decompressed};
pub use write::{check_writable, replace};
