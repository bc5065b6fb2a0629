//! How every op reads text and writes files.

mod aligned;
mod line_reader;
mod read;
mod table;
mod write;

pub(crate) use aligned::{Cells, Length, common_length};
pub use line_reader::LineReader;
pub use read::{Encoding, STDIN, check_readable, open, read_bytes, read_text};
pub(crate) use read::{
    MAX_HEADING_LINES, at_line, broken_row, count_lines, excerpt, is_space, lines, named,
    open_decompressed,
};
pub(crate) use table::read_columns;
pub use write::{Draft, check_is_no_input, check_writable, replace};
