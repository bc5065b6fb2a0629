//! Text files a line at a time, in bounded memory.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use opwright::{Error, Result};

use super::read::{Encoding, at_line, count_lines, open};

const BLOCK_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: usize = 1 << 28;

/// The lines of what [`open`] gives, checked to be text.
///
/// A line ends at LF or CRLF, and any other CR reads as a space. A file with no LF in its first
/// MiB has lines that end at CR.
pub struct LineReader {
    path: PathBuf,
    encoding: Encoding,
    source: Option<Box<dyn Read + Send>>,
    ends_at_cr: Option<bool>,
    /// Its first `filled` bytes have been read, and are not yet in `block`.
    buffer: Vec<u8>,
    filled: usize,
    /// Whole lines, each ending in LF.
    block: String,
    line: Range<usize>,
    next: usize,
    number: usize,
}

impl LineReader {
    /// Opens a file, before its first line.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            encoding,
            source: Some(Box::new(open(path, encoding)?)),
            ends_at_cr: None,
            buffer: Vec::new(),
            filled: 0,
            block: String::new(),
            line: 0..0,
            next: 0,
            number: 0,
        })
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.has_line_ready() {
            self.read_block()?;
        }
        let rest = &self.block.as_bytes()[self.next..];
        let Some(len) = memchr::memchr(b'\n', rest) else { return Ok(false) };
        self.line = self.next..self.next + len - usize::from(rest[..len].ends_with(b"\r"));
        self.next += len + 1;
        self.number += 1;
        Ok(true)
    }

    /// Whether [`advance`](Self::advance) can give a line without waiting for more input.
    pub fn has_line_ready(&self) -> bool {
        self.next < self.block.len()
    }

    /// The current line, without its end.
    pub fn line(&self) -> &str {
        &self.block[self.line.clone()]
    }

    /// The file and the number of the current line, to start a message with.
    pub fn place(&self) -> String {
        self.place_back(0)
    }

    /// The same for the line that came so many lines before.
    pub(crate) fn place_back(&self, lines: usize) -> String {
        at_line(&self.path, self.number - lines)
    }

    fn fault(&self, offset: usize, problem: &str) -> Error {
        let line = self.number + 1 + count_lines(&self.buffer[..offset]);
        Error::value(problem).context(at_line(&self.path, line))
    }

    fn read_block(&mut self) -> Result<()> {
        let len = self.read_whole_lines()?;
        if let Some((at, problem)) = self.encoding.first_fault(&self.buffer[..len]) {
            return Err(self.fault(at, &problem));
        }
        let mut from = 0;
        while let Some(offset) = memchr::memchr(b'\r', &self.buffer[from..len]) {
            from += offset + 1;
            if self.buffer[from] != b'\n' {
                self.buffer[from - 1] = b' ';
            }
        }
        (self.line, self.next) = (0..0, 0);
        self.block.clear();
        self.block.push_str(simdutf8::basic::from_utf8(&self.buffer[..len]).expect("it is sound"));
        self.buffer.copy_within(len..self.filled, 0);
        self.filled -= len;
        Ok(())
    }

    /// Reads until the buffer holds a line, and returns the length of its whole lines.
    fn read_whole_lines(&mut self) -> Result<usize> {
        let mut searched = self.filled;
        while self.source.is_some() {
            let count = self.read_more()?;
            let new = &self.buffer[self.filled - count..self.filled];
            if self.ends_at_cr.is_none() {
                let has_lf = memchr::memchr(b'\n', new).is_some();
                if !has_lf && count > 0 && self.filled < BLOCK_BYTES {
                    continue;
                }
                self.ends_at_cr = Some(!has_lf && self.buffer[..self.filled].contains(&b'\r'));
            }
            if self.ends_at_cr == Some(true) {
                self.turn_cr_to_lf(searched)?;
            }
            if let Some(last) = memchr::memrchr(b'\n', &self.buffer[searched..self.filled]) {
                return Ok(searched + last + 1);
            }
            searched = self.filled;
            if searched > MAX_LINE_BYTES {
                return Err(self.fault(0, "the line is longer than the limit of 256 MiB"));
            }
        }
        if self.filled > 0 {
            self.buffer.truncate(self.filled);
            self.buffer.push(b'\n');
            self.filled += 1;
        }
        Ok(self.filled)
    }

    fn read_more(&mut self) -> Result<usize> {
        let Some(source) = &mut self.source else { return Ok(0) };
        // The buffer starts small, since most files are.
        if self.buffer.len() < BLOCK_BYTES || self.filled == self.buffer.len() {
            self.buffer.resize((2 * self.buffer.len()).max(1 << 14), 0);
        }
        let end = self.buffer.len().min(self.filled + BLOCK_BYTES);
        let count = loop {
            match source.read(&mut self.buffer[self.filled..end]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => break outcome.map_err(|error| Error::io("read", &self.path, &error))?,
            }
        };
        if count == 0 {
            self.source = None;
        }
        self.filled += count;
        Ok(count)
    }

    fn turn_cr_to_lf(&mut self, from: usize) -> Result<()> {
        for offset in from..self.filled {
            match self.buffer[offset] {
                b'\r' => self.buffer[offset] = b'\n',
                b'\n' => return Err(self.fault(offset, "it ends in LF, but earlier lines in CR")),
                _ => {}
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for LineReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LineReader({})", self.place())
    }
}
