//! Text a block at a time, in bounded memory. Only this file decides what ends a line.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr_iter};
use opwright::{Error, Result};

use crate::positions::positions;
use crate::{Encoding, at_line, open_bytes, refuse_foreign};

const BLOCK_BYTES: usize = 1 << 20;
const MARK: &[u8] = "\u{feff}".as_bytes();

/// ASCII white space. Unlike the standard library's, it includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

/// A file, decompressed and decoded, with LF as its only line end and without byte order marks.
///
/// A line ends at LF or CRLF, and any other CR reads as a space. But where the first MiB has no LF
/// inside its text, CR ends lines too.
pub struct Blocks {
    path: PathBuf,
    encoding: Encoding,
    source: Option<Box<dyn Read + Send>>,
    /// The first bytes, before they are decoded.
    start: Vec<u8>,
    due: Option<&'static str>,
    keeps_marks: bool,
    is_cut_between_words: bool,
    /// What a CR without LF reads as, once that is settled.
    lone_cr: Option<u8>,
    /// Its first `filled` bytes have been read, and not yet handed out.
    buffer: Vec<u8>,
    filled: usize,
    lines: usize,
}

impl Blocks {
    /// Opens a file. Its blocks are whole lines, the last of which gets a line end if it has none.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self> {
        let mut bytes = BufReader::with_capacity(1 << 9, open_bytes(path)?);
        Ok(Self {
            start: bytes.fill_buf().map_err(|error| Error::io("read", path, &error))?.into(),
            path: path.into(),
            encoding,
            source: Some(Box::new(encoding.decode(bytes))),
            due: None,
            keeps_marks: false,
            is_cut_between_words: false,
            lone_cr: None,
            buffer: Vec::new(),
            filled: 0,
            lines: 0,
        })
    }

    /// Says what the file should be. Messages then name that, and do not advise another encoding.
    pub fn expecting(self, due: &'static str) -> Self {
        Self { due: Some(due), ..self }
    }

    /// Keeps U+FEFF at the start of later lines, for a list in which it may be a token.
    pub fn keeping_marks(self) -> Self {
        Self { keeps_marks: true, ..self }
    }

    /// Lets a block end at any white space, so that a line may be of any length.
    pub fn cut_between_words(self) -> Self {
        Self { is_cut_between_words: true, ..self }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All the blocks, end to end.
    pub fn read_all(mut self) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        // Only a guess, which saves the copies of a growing buffer.
        let _ = text.try_reserve_exact(self.path.metadata().map_or(0, |it| it.len() as usize + 1));
        while self.append_to(&mut text)? {}
        Ok(text)
    }

    /// Adds the next block to `text`, and says whether there was one. Waits for no more than a line.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        let (len, start) = (self.read_to_a_cut()?, text.len());
        text.try_reserve(len).map_err(|error| Error::io("read", &self.path, &error.into()))?;
        self.tidy(&self.buffer[..len], text);
        if let Some((at, name)) = self.encoding.first_fault(&text[start..]) {
            let advice = self.due.map_or_else(
                || "name its encoding with --encoding (`encoding=` in Python)".into(),
                |due| format!("it should be {due}"),
            );
            let problem = format!("this is not {name} text; {advice}");
            return Err(self.fault(count_lines(&text[start..start + at]), &problem));
        }
        self.lines += count_lines(&text[start..]);
        self.buffer.copy_within(len..self.filled, 0);
        self.filled -= len;
        Ok(len > 0)
    }

    fn fault(&self, lines_further: usize, problem: &str) -> Error {
        Error::value(problem).context(at_line(&self.path, self.lines + lines_further + 1))
    }

    fn tidy(&self, block: &[u8], text: &mut Vec<u8>) {
        let mut from = 0;
        for at in positions(block, [b'\r', MARK[0]]) {
            text.extend_from_slice(&block[from..at]);
            // Inside a line, U+FEFF is a character that a word-piece model may know.
            let drops_mark = || {
                self.is_cut_between_words
                    || !self.keeps_marks && text.last().is_none_or(|&last| last == b'\n')
            };
            from = match &block[at..] {
                [b'\r', b'\n', ..] => at + 1,
                [b'\r', ..] => {
                    text.extend(self.lone_cr);
                    at + 1
                }
                rest if rest.starts_with(MARK) && drops_mark() => at + MARK.len(),
                _ => at,
            };
        }
        text.extend_from_slice(&block[from..]);
    }

    /// Reads until the buffer holds a block, and returns its length.
    fn read_to_a_cut(&mut self) -> Result<usize> {
        let lone_cr = self.lone_cr.map_or_else(|| self.read_start(), Ok)?;
        self.lone_cr = Some(lone_cr);
        let (limit, too_long) = match self.is_cut_between_words {
            true => (1 << 20, "a word is longer than the limit of 1 MiB"),
            false => (1 << 28, "the line is longer than the limit of 256 MiB"),
        };
        let mut searched = 0;
        loop {
            // A last CR may be the first half of a CRLF.
            let end = self.filled - usize::from(self.buffer[..self.filled].ends_with(b"\r"));
            let new = &self.buffer[searched..end];
            let last = match lone_cr {
                _ if self.is_cut_between_words => new.iter().rposition(|&byte| is_space(byte)),
                b'\n' => memchr::memrchr2(b'\n', b'\r', new),
                _ => memchr::memrchr(b'\n', new),
            };
            match last {
                Some(last) => return Ok(searched + last + 1),
                None if end > limit => return Err(self.fault(0, too_long)),
                None => searched = end,
            }
            if !self.read_more()? {
                // Even after white space, the end of a file ends a line.
                let is_open = self.filled > 0 || self.is_cut_between_words;
                if self.source.take().is_some() && is_open {
                    self.buffer[self.filled] = b'\n';
                    self.filled += 1;
                }
                return Ok(self.filled);
            }
        }
    }

    /// Reads until it is clear what a CR without LF means, and returns what it reads as.
    fn read_start(&mut self) -> Result<u8> {
        refuse_foreign(&self.path, &self.start, self.due.unwrap_or("text"))?;
        let mut is_whole = false;
        loop {
            let start = &self.buffer[..self.filled];
            let first_lf = memchr(b'\n', start);
            let (line, rest) = start.split_at(first_lf.unwrap_or(start.len()));
            // Some editors add a last LF, which alone does not outweigh many CRs.
            let ends_at_cr = match first_lf {
                None => line.contains(&b'\r'),
                Some(_) => {
                    memchr_iter(b'\r', line.trim_ascii_end()).count() > 1
                        && rest.trim_ascii().is_empty()
                }
            };
            if is_whole || first_lf.is_some() && !ends_at_cr {
                return Ok(if ends_at_cr { b'\n' } else { b' ' });
            }
            is_whole = !self.read_more()? || self.filled >= BLOCK_BYTES;
        }
    }

    /// Says whether there was more. If not, the buffer has room to spare.
    fn read_more(&mut self) -> Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let unreadable = |error| Error::io("read", &self.path, &error);
        // The buffer starts small, since most files are.
        let most = if self.is_cut_between_words { BLOCK_BYTES / 4 } else { BLOCK_BYTES };
        if self.buffer.len() < most || self.filled == self.buffer.len() {
            let more = self.buffer.len().max(1 << 14);
            self.buffer.try_reserve(more).map_err(|error| unreadable(error.into()))?;
            self.buffer.resize(self.buffer.len() + more, 0);
        }
        let end = self.buffer.len().min(self.filled + most);
        let count = source.read(&mut self.buffer[self.filled..end]).map_err(unreadable)?;
        self.filled += count;
        Ok(count > 0)
    }
}

impl std::fmt::Debug for Blocks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blocks({})", at_line(&self.path, self.lines + 1))
    }
}
