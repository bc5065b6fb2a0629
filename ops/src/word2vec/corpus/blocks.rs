//! Cuts files of text into blocks of whole words.

use std::io::Read;
use std::path::Path;

use opwright::{Error, Result};

use crate::files::{self, Encoding, is_space};

const BLOCK_BYTES: usize = 1 << 18;
/// Text with a longer run of bytes between spaces is not a corpus of words.
const MAX_WORD_BYTES: usize = 1 << 20;

/// What the bytes of a corpus must be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Text {
    /// Words are any bytes, as in TensorFlow.
    AnyBytes,
    /// Text in this encoding. Anything else is an error.
    Encoded(Encoding),
}

pub(super) struct Block {
    pub number: u64,
    pub bytes_so_far: u64,
}

pub(super) struct Blocks<'a> {
    /// The open file, if there is one, and those still to read.
    paths: &'a [&'a Path],
    reader: Option<Box<dyn Read + Send>>,
    text: Text,
    /// The start of a word that the last block had no room for.
    carried: Vec<u8>,
    lines_before: usize,
    count: u64,
    bytes_so_far: u64,
}

impl<'a> Blocks<'a> {
    /// Fails at once if a file is missing, rather than after reading those before it.
    pub fn new(paths: &'a [&'a Path], text: Text) -> Result<Self> {
        files::check_readable(paths.iter().copied())?;
        Ok(Self {
            paths,
            reader: None,
            text,
            carried: Vec::new(),
            lines_before: 0,
            count: 0,
            bytes_so_far: 0,
        })
    }

    pub fn stop(&mut self) {
        self.paths = &[];
    }

    /// Fills `bytes` with the next block, which ends in white space.
    pub fn next(&mut self, bytes: &mut Vec<u8>) -> Result<Option<Block>> {
        let Some(&path) = self.paths.first() else { return Ok(None) };
        let outcome = self.read(path, bytes);
        if outcome.is_err() {
            self.stop();
        }
        outcome?;
        self.count += 1;
        self.bytes_so_far += bytes.len() as u64;
        Ok(Some(Block { number: self.count, bytes_so_far: self.bytes_so_far }))
    }

    fn read(&mut self, path: &Path, bytes: &mut Vec<u8>) -> Result<()> {
        let reader = match &mut self.reader {
            Some(reader) => reader,
            closed => {
                let encoding = if let Text::Encoded(encoding) = self.text {
                    encoding
                } else {
                    Encoding::default()
                };
                self.lines_before = 0;
                closed.insert(Box::new(files::open(path, encoding)?))
            }
        };
        let fault = |line: usize, problem: &str| {
            Error::value(format!("{}, line {}: {problem}", path.display(), line + 1))
        };
        bytes.clear();
        bytes.append(&mut self.carried);
        loop {
            let read = reader.take(BLOCK_BYTES as u64).read_to_end(bytes);
            if read.map_err(|error| Error::io("read", path, &error))? < BLOCK_BYTES {
                bytes.push(b'\n');
                (self.reader, self.paths) = (None, &self.paths[1..]);
                break;
            }
            if let Some(last) = bytes.iter().rposition(|&byte| is_space(byte)) {
                self.carried = bytes.split_off(last + 1);
                break;
            }
            if bytes.len() > MAX_WORD_BYTES {
                return Err(fault(self.lines_before, "a word is longer than the limit of 1 MiB"));
            }
        }
        if let Text::Encoded(encoding) = self.text
            && let Some((at, problem)) = encoding.first_fault(bytes)
        {
            return Err(fault(self.lines_before + files::count_lines(&bytes[..at]), &problem));
        }
        self.lines_before += files::count_lines(bytes);
        Ok(())
    }
}
