//! How Opwright's ops and its program read and write files. `docs/files.md` states the rules.
//!
//! Each reader stands on the one before: [`open_bytes`] decompresses, [`Blocks`] decodes and tidies
//! line ends, [`LineReader`] gives lines, and [`Table`] gives cells. Every output is a [`PendingOutput`].

#![deny(unsafe_code)]

mod blocks;
mod compression;
mod encoding;
mod input;
mod line_reader;
mod message;
mod output;
mod positions;
mod table;

pub use blocks::{Blocks, is_space};
pub use compression::{decompressed, extension};
pub use encoding::Encoding;
pub use input::{STDIN, check_readable, named, open_bytes, open_raw, read_bytes};
pub use line_reader::{LineReader, read_text};
pub use message::{at_line, excerpt, file_name, refuse_foreign};
pub use output::{PendingOutput, STDOUT, check_is_no_input, check_writable, is_stdout, replace};
pub use table::{
    Cells, Decimal, Dialect, Length, MAX_HEADING_LINES, Misread, Numbers, Row, Separator, Table,
    common_length, is_missing, is_number, read_columns,
};
