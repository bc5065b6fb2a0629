//! Turns parallel text into TFRecord shards, as Lingvo's `wpm_encode_file` does.

mod example;
mod pairs;
#[cfg(feature = "progress-bar")]
mod progress_bar;

use std::ops::Range;
use std::path::PathBuf;

use opwright::{Result, ensure, process};

use self::example::{Parts, RecordWriter};
use self::pairs::{Block, Pairs};
#[cfg(feature = "progress-bar")]
pub use self::progress_bar::ProgressBar;
use super::ragged::Ragged;
use super::wpm::{Encoder, Merges};
use super::{Vocabulary, parallel};
use crate::files::{self, Draft, Encoding};

/// A shard's name has five digits for the count.
const MAX_SHARDS: usize = 99_999;
/// The pairs that a thread takes at a time.
const CHUNK_PAIRS: usize = 128;

/// A job that encodes parallel files, and writes each pair of lines as a `tf.Example`.
#[derive(Clone, Debug)]
pub struct RecordJob {
    /// Files with a sentence a line.
    pub sources: Vec<PathBuf>,
    /// The translation of each.
    pub targets: Vec<PathBuf>,
    /// The word pieces.
    pub vocab_file: PathBuf,
    /// The file to write, or the start of each name if the job writes several.
    pub output: PathBuf,
    /// Pairs are numbered from 1 through all files, and pair `n` goes to shard `n % num_shards`.
    pub num_shards: usize,
    /// The one shard to write, or none to write all.
    pub shard_id: Option<usize>,
    /// A pair is dropped if either side has more ids than this, its mark included. 0 keeps all.
    pub max_len: usize,
    /// The encoding of the sources and the targets.
    pub encoding: Encoding,
    /// The most threads to use, or 0 for one a core.
    pub threads: usize,
}

/// What a [`RecordJob`] has done with its pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordCounts {
    /// The pairs in the files, those of other shards included.
    pub read: u64,
    /// The pairs written.
    pub kept: u64,
    /// The pairs left out as too long.
    pub dropped: u64,
    /// The pairs written that have an empty side.
    pub blank: u64,
}

/// The records of some pairs, and the shard of each.
#[derive(Default)]
struct Chunk {
    records: Ragged<u8>,
    shards: Vec<usize>,
    dropped: u64,
    blank: u64,
}

/// Files are read and written by one thread, while the others encode the block between.
enum Task<'a> {
    Transfer(&'a mut (dyn FnMut() -> Result<()> + Send)),
    Encode(&'a Block, Range<usize>),
}

impl RecordJob {
    /// A job that writes every pair to one file.
    pub fn new(
        sources: Vec<PathBuf>,
        targets: Vec<PathBuf>,
        vocab_file: PathBuf,
        output: PathBuf,
    ) -> Self {
        Self {
            sources,
            targets,
            vocab_file,
            output,
            num_shards: 1,
            shard_id: None,
            max_len: 0,
            encoding: Encoding::default(),
            threads: 0,
        }
    }

    /// The files that it writes: `output` for one, or else names like `output-00003-of-00016`.
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.shard_id.is_some() || self.num_shards == 1 {
            return vec![self.output.clone()];
        }
        let path = |shard| {
            let mut path = self.output.clone();
            path.as_mut_os_string().push(format!("-{shard:05}-of-{:05}", self.num_shards));
            path
        };
        (0..self.num_shards).map(path).collect()
    }

    /// Writes all its files, or none. `watch` hears of the progress, and can stop it with an error.
    pub fn run(&self, mut watch: impl FnMut(RecordCounts) -> Result<()>) -> Result<RecordCounts> {
        self.check()?;
        let merges = Merges::new(Vocabulary::read_pieces(&self.vocab_file)?);
        let parts = Parts::new(&merges.vocabulary);
        let mut drafts = Draft::create_all(&self.paths())?;
        let mut workers = Vec::new();
        workers.resize_with(process::thread_count(self.threads), Default::default);

        let (mut pairs, mut counts) = (Pairs::new(self), RecordCounts::default());
        let (mut block, mut unwritten) = (pairs.next_block()?, Vec::new());
        while block.is_some() || !unwritten.is_empty() {
            let mut next = None;
            let mut transfer = || {
                unwritten
                    .drain(..)
                    .try_for_each(|chunk| write(&chunk, &mut drafts, &mut counts))?;
                pairs.next_block().map(|block| next = block)
            };
            let mut tasks = vec![Task::Transfer(&mut transfer)];
            if let Some(block) = &block {
                let len = block.shards.len();
                let task = |start| Task::Encode(block, start..len.min(start + CHUNK_PAIRS));
                tasks.extend((0..len).step_by(CHUNK_PAIRS).map(task));
            }
            let work = |worker: &mut _, task| match task {
                Task::Transfer(transfer) => transfer().map(|()| None),
                Task::Encode(block, pairs) => {
                    self.encode(&merges, &parts, worker, block, pairs).map(Some)
                }
            };
            let mut chunks = Vec::new();
            parallel::for_each(&mut workers, tasks, work, |chunk| chunks.push(chunk));
            unwritten = chunks.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
            (block, counts.read) = (next, pairs.count);
            watch(counts)?;
        }
        Draft::commit_all(drafts).map(|()| counts)
    }

    fn check(&self) -> Result<()> {
        let Self { sources, targets, num_shards, .. } = self;
        ensure!(
            sources.len() == targets.len() && !sources.is_empty(),
            "each source file needs one target file, but the counts are {} and {}",
            sources.len(),
            targets.len()
        );
        ensure!(
            (1..=MAX_SHARDS).contains(num_shards),
            "the number of shards must be from 1 to {MAX_SHARDS}, but is {num_shards}"
        );
        let shard = self.shard_id.unwrap_or(0);
        ensure!(
            shard < *num_shards,
            "the shard id must be less than the number of shards, {num_shards}, but is {shard}"
        );
        let inputs = || sources.iter().chain(targets).chain([&self.vocab_file]);
        files::check_readable(inputs().map(PathBuf::as_path))?;
        self.paths().iter().try_for_each(|path| files::check_is_no_input(path, inputs()))
    }

    fn encode(
        &self,
        merges: &Merges,
        parts: &Parts,
        (encoder, writer): &mut (Encoder, RecordWriter),
        block: &Block,
        pairs: Range<usize>,
    ) -> Result<Chunk> {
        let ids = encoder.encode(merges, &block.sentences, 2 * pairs.start..2 * pairs.end)?;
        let mut chunk = Chunk::default();
        for (pair, &shard) in block.shards[pairs].iter().enumerate() {
            let (source, target) = (ids.row(2 * pair), ids.row(2 * pair + 1));
            if self.max_len > 0 && source.len().max(target.len()) >= self.max_len {
                chunk.dropped += 1;
                continue;
            }
            chunk.blank += u64::from(source.is_empty() || target.is_empty());
            writer.write(parts, source, target, &mut chunk.records.values);
            chunk.records.end_row();
            chunk.shards.push(shard);
        }
        Ok(chunk)
    }
}

fn write(chunk: &Chunk, drafts: &mut [Draft], counts: &mut RecordCounts) -> Result<()> {
    counts.kept += chunk.shards.len() as u64;
    counts.dropped += chunk.dropped;
    counts.blank += chunk.blank;
    if let [only] = drafts {
        return only.write(&chunk.records.values);
    }
    let mut shards = chunk.shards.iter().enumerate();
    shards.try_for_each(|(record, &shard)| drafts[shard].write(chunk.records.row(record)))
}
