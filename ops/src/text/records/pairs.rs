//! Reads the sentence pairs of parallel files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use opwright::{Result, Strings, ensure};

use super::RecordJob;
use crate::files::{Encoding, Length, LineReader, common_length};
use crate::text::ragged::Ragged;
use crate::text::words::is_python_space;

const BLOCK_BYTES: usize = 1 << 20;
const BLOCK_PAIRS: usize = 1 << 15;

/// Some of the pairs that a run writes.
pub(super) struct Block {
    /// Each source, followed by its target.
    pub sentences: Strings,
    pub shards: Vec<usize>,
}

pub(super) struct Pairs<'a> {
    job: &'a RecordJob,
    unopened: Vec<[&'a PathBuf; 2]>,
    open: Option<[Side; 2]>,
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
        let unopened = job.sources.iter().zip(&job.targets).rev().map(Into::into).collect();
        Self { job, unopened, open: None, count: 0 }
    }

    /// The next block, which may be empty if this shard's pairs are far apart. None at the end.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        let (mut sentences, mut shards) = (Ragged::default(), Vec::new());
        let (job, first) = (self.job, self.count);
        while self.count - first < BLOCK_PAIRS as u64 && sentences.values.len() < BLOCK_BYTES {
            let shard = ((self.count + 1) % job.num_shards as u64) as usize;
            let Some(sides) = self.next_pair()? else { break };
            if job.shard_id.is_none_or(|own| own == shard) {
                for side in sides {
                    sentences.values.extend_from_slice(side.sentence()?.as_bytes());
                    sentences.end_row();
                }
                shards.push(shard);
            }
        }
        Ok((self.count > first).then(|| Block { sentences: sentences.into(), shards }))
    }

    fn next_pair(&mut self) -> Result<Option<&[Side; 2]>> {
        loop {
            if let Some(sides) = &mut self.open {
                if sides[0].advance()? && sides[1].advance()? {
                    self.count += 1;
                    return Ok(self.open.as_ref());
                }
                for side in &mut *sides {
                    while side.advance()? {}
                }
                common_length(&sides.each_ref().map(|side| side.length.clone()))?;
            }
            self.open = None;
            let Some(paths) = self.unopened.pop() else { return Ok(None) };
            let [source, target] = paths.map(|path| Side::open(path, self.job.encoding));
            self.open = Some([source?, target?]);
        }
    }
}
