//! Turns parallel text into TFRecord shards, as Lingvo's `wpm_encode_file` does.

use std::ops::Range;
use std::path::PathBuf;

use op_io::{Encoding, PendingOutput};
use opwright::random::Stream;
use opwright::{Kernel, Op, Result, ensure, process};

use super::example::{Parts, RecordWriter};
use super::pairs::{Block, Pairs};
use crate::random::Key;
use crate::text::ragged::Ragged;
use crate::text::wpm::{EncodeKernel, Encoder};
use crate::text::{Vocabulary, WpmEncode, parallel};

/// A shard's name has five digits for the count.
const MAX_SHARDS: usize = 99_999;
/// The pairs that a thread takes at a time.
const CHUNK_PAIRS: usize = 128;

/// A job that encodes parallel files, and writes each pair of lines as a `tf.Example`.
#[derive(Clone, Debug)]
pub struct RecordJob {
    /// Files with a sentence a line.
    pub sources: Vec<PathBuf>,
    /// The translation of each. With none, each source stands in for its own.
    pub targets: Vec<PathBuf>,
    /// The word pieces.
    pub vocab_file: PathBuf,
    /// What encodes, in place of `vocab_file`. With seeds, a pair's draws depend only on its number.
    pub encoder: Option<WpmEncode>,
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

/// What turns a pair into a record.
struct Model {
    kernel: EncodeKernel,
    stream: Key,
    parts: Parts,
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
            encoder: None,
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
        let model = self.model()?;
        let mut outputs = PendingOutput::create_all(&self.paths())?;
        let mut workers = Vec::new();
        workers.resize_with(process::thread_count(self.threads), Default::default);

        let (mut pairs, mut counts) = (Pairs::new(self), RecordCounts::default());
        let (mut block, mut unwritten) = (pairs.next_block()?, Vec::new());
        while block.is_some() || !unwritten.is_empty() {
            let mut next = None;
            let mut transfer = || {
                unwritten
                    .drain(..)
                    .try_for_each(|chunk| write(&chunk, &mut outputs, &mut counts))?;
                pairs.next_block().map(|block| next = block)
            };
            let mut tasks = vec![Task::Transfer(&mut transfer)];
            if let Some(block) = &block {
                let len = block.numbers.len();
                let task = |start| Task::Encode(block, start..len.min(start + CHUNK_PAIRS));
                tasks.extend((0..len).step_by(CHUNK_PAIRS).map(task));
            }
            let work = |worker: &mut _, task| match task {
                Task::Transfer(transfer) => transfer().map(|()| None),
                Task::Encode(block, pairs) => self.encode(&model, worker, block, pairs).map(Some),
            };
            let mut chunks = Vec::new();
            parallel::for_each(&mut workers, tasks, work, |chunk| chunks.push(chunk));
            unwritten = chunks.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
            (block, counts.read) = (next, pairs.count);
            watch(counts)?;
        }
        PendingOutput::commit_all(outputs).map(|()| counts)
    }

    pub(super) fn shard_of(&self, number: u64) -> usize {
        (number % self.num_shards as u64) as usize
    }

    fn check(&self) -> Result<()> {
        let Self { sources, targets, num_shards, .. } = self;
        ensure!(
            [0, sources.len()].contains(&targets.len()) && !sources.is_empty(),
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
        ensure!(
            self.output != *op_io::STDOUT || self.paths().len() == 1,
            "standard output can take only one shard"
        );
        let inputs = self.inputs();
        op_io::check_readable(&inputs)?;
        self.paths().iter().try_for_each(|path| op_io::check_is_no_input(path, &inputs))
    }

    /// The files that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let vocabulary =
            self.encoder.as_ref().map_or(vec![self.vocab_file.clone()], EncodeKernel::files);
        [&self.sources[..], &self.targets, &vocabulary].concat()
    }

    fn model(&self) -> Result<Model> {
        let (kernel, stream) = match &self.encoder {
            None => {
                let pieces = Vocabulary::read_pieces(&self.vocab_file)?;
                (EncodeKernel::with_pieces(pieces, 1.0, 0), Key::default())
            }
            Some(op) => {
                let stream = Stream::new(op.attrs()).draw(WpmEncode::INFO.def, |rng| Ok(rng.key()));
                (EncodeKernel::new(op)?.0, stream?)
            }
        };
        Ok(Model { parts: Parts::new(&kernel.merges.vocabulary), kernel, stream })
    }

    fn encode(
        &self,
        Model { kernel, stream, parts }: &Model,
        (encoder, writer): &mut (Encoder, RecordWriter),
        block: &Block,
        pairs: Range<usize>,
    ) -> Result<Chunk> {
        let sides = if self.targets.is_empty() { 1 } else { 2 };
        let number =
            |row: usize| sides as u64 * (block.numbers[row / sides] - 1) + (row % sides) as u64;
        let (rows, chance) = (sides * pairs.start..sides * pairs.end, (kernel.merge_prob, *stream));
        let ids = encoder.encode(&kernel.merges, &block.sentences, rows, chance, number)?;
        let mut chunk = Chunk::default();
        for (pair, &number) in block.numbers[pairs].iter().enumerate() {
            let (source, target) = (ids.row(sides * pair), ids.row(sides * pair + sides - 1));
            if self.max_len > 0 && source.len().max(target.len()) >= self.max_len {
                chunk.dropped += 1;
                continue;
            }
            chunk.blank += u64::from(source.is_empty() || target.is_empty());
            writer.write(parts, source, target, &mut chunk.records.values);
            chunk.records.end_row();
            chunk.shards.push(self.shard_of(number));
        }
        Ok(chunk)
    }
}

fn write(chunk: &Chunk, outputs: &mut [PendingOutput], counts: &mut RecordCounts) -> Result<()> {
    counts.kept += chunk.shards.len() as u64;
    counts.dropped += chunk.dropped;
    counts.blank += chunk.blank;
    if let [only] = outputs {
        return only.write(&chunk.records.values);
    }
    let mut shards = chunk.shards.iter().enumerate();
    shards.try_for_each(|(record, &shard)| outputs[shard].write(chunk.records.row(record)))
}
