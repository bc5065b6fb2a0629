//! Reads the sentence pairs of parallel files.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use op_io::{Encoding, Length, LineReader, common_length};
use opwright::{Result, Strings, ensure};

use super::RecordJob;
use crate::text::ragged::Ragged;
use crate::text::words::is_python_space;

const BLOCK_BYTES: usize = 1 << 20;
const BLOCK_PAIRS: usize = 1 << 15;

/// Some of the pairs that a run writes.
pub(super) struct Block {
    /// Each source, followed by its target if there are targets.
    pub sentences: Strings,
    pub numbers: Vec<u64>,
}

pub(super) struct Pairs<'a> {
    job: &'a RecordJob,
    unopened: Range<usize>,
    open: Vec<Side>,
    /// The pairs read, of whichever shard. Lingvo numbers them from 1.
    pub count: u64,
}

struct Side {
    reader: LineReader,
    length: Length,
}

impl Side {
    fn open(path: &Path, encoding: Encoding) -> Result<Self> {
        Ok(Self { reader: LineReader::open(path, encoding)?, length: Length::of_file(path) })
    }

    fn advance(&mut self) -> Result<bool> {
        let has_line = self.reader.advance()?;
        if has_line {
            self.length.count(self.reader.line());
        }
        Ok(has_line)
    }

    /// The line as Lingvo cleans it.
    fn sentence(&self) -> Result<Cow<'_, str>> {
        let line = self.reader.line().trim_matches(is_python_space);
        if memchr::memchr(b'<', line.as_bytes()).is_none() {
            return Ok(line.into());
        }
        let sentence = line.replace(" </s>", "");
        let starts = ["<s>", "<S>"].into_iter().find(|mark| sentence.starts_with(mark));
        let mark = starts.or(["</s>", "</S>"].into_iter().find(|mark| sentence.ends_with(mark)));
        ensure!(
            mark.is_none(),
            "{}: the sentence {} with {}; remove that, since the records get their own marks",
            self.reader.place(),
            if starts.is_some() { "starts" } else { "ends" },
            mark.unwrap_or_default()
        );
        Ok(sentence.into())
    }
}

impl<'a> Pairs<'a> {
    pub fn new(job: &'a RecordJob) -> Self {
        Self { job, unopened: 0..job.sources.len(), open: Vec::new(), count: 0 }
    }

    /// The next block, which may be empty if this shard's pairs are far apart. None at the end.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        let (mut sentences, mut numbers, first) = (Ragged::default(), Vec::new(), self.count);
        while self.count - first < BLOCK_PAIRS as u64
            && sentences.values.len() < BLOCK_BYTES
            && self.advance()?
        {
            self.count += 1;
            if self.job.shard_id.is_none_or(|own| own == self.job.shard_of(self.count)) {
                for side in &self.open {
                    sentences.values.extend_from_slice(side.sentence()?.as_bytes());
                    sentences.end_row();
                }
                numbers.push(self.count);
            }
        }
        Ok((self.count > first).then(|| Block { sentences: sentences.into(), numbers }))
    }

    /// Moves to the next pair, and says whether there is one.
    fn advance(&mut self) -> Result<bool> {
        loop {
            let mut has_pair = !self.open.is_empty();
            for side in &mut self.open {
                has_pair &= side.advance()?;
            }
            if has_pair {
                return Ok(true);
            }
            let mut lengths = Vec::new();
            for mut side in self.open.drain(..) {
                while side.advance()? {}
                lengths.push(side.length);
            }
            common_length(&lengths)?;
            let Some(file) = self.unopened.next() else { return Ok(false) };
            let paths =
                [&self.job.sources, &self.job.targets].into_iter().filter_map(|it| it.get(file));
            self.open =
                paths.map(|path| Side::open(path, self.job.encoding)).collect::<Result<_>>()?;
        }
    }
}
