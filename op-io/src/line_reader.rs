//! Text a line at a time, or all at once.

use std::ops::Range;
use std::path::Path;

use opwright::{Error, Result};

use crate::{Blocks, Encoding, at_line, file_name};

/// The lines of some [`Blocks`].
#[derive(Debug)]
pub struct LineReader {
    blocks: Blocks,
    block: Vec<u8>,
    line: Range<usize>,
    next: usize,
    number: usize,
}

impl From<Blocks> for LineReader {
    fn from(blocks: Blocks) -> Self {
        Self { blocks, block: Vec::new(), line: 0..0, next: 0, number: 0 }
    }
}

impl LineReader {
    /// Opens a file, before its first line.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self> {
        Blocks::open(path, encoding).map(Self::from)
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.has_line_ready() {
            (self.line, self.next) = (0..0, 0);
            self.block.clear();
            self.blocks.append_to(&mut self.block)?;
        }
        let Some(len) = memchr::memchr(b'\n', &self.block[self.next..]) else { return Ok(false) };
        self.line = self.next..self.next + len;
        self.next += len + 1;
        self.number += 1;
        Ok(true)
    }

    /// Whether [`advance`](Self::advance) can give a line without waiting for more input.
    pub fn has_line_ready(&self) -> bool {
        self.next < self.block.len()
    }

    /// The current line, without its end.
    pub fn bytes(&self) -> &[u8] {
        &self.block[self.line.clone()]
    }

    /// The same as text. Under [`Encoding::ANY`], a line that is not UTF-8 reads as U+FFFD.
    pub fn line(&self) -> &str {
        simdutf8::basic::from_utf8(self.bytes()).unwrap_or("\u{fffd}")
    }

    /// The file and the number of the current line, to start a message with.
    pub fn place(&self) -> String {
        self.place_back(0)
    }

    /// The same for the line that came so many lines before.
    pub fn place_back(&self, lines: usize) -> String {
        at_line(self.blocks.path(), self.number - lines)
    }
}

/// All the text of some blocks.
pub fn read_text(blocks: Blocks) -> Result<String> {
    let name = file_name(blocks.path());
    String::from_utf8(blocks.read_all()?).map_err(|_| Error::value(format!("{name} is not UTF-8")))
}
