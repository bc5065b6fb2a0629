//! The kernel of `Skipgram`.

use std::path::PathBuf;

use opwright::bstr::ByteSlice;
use opwright::ndarray::ArcArray1;
use opwright::{Error, Flat, Kernel, Result, Strings, ensure, process};
use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, LINE_END, RARE};
use super::skipgram::{Buffers, Returned, Run};
use super::{Skipgram, frequency};
use crate::random::{Below, Floats, Key, Philox};

/// Kept words in a chunk. No pair reaches from one chunk into the next.
const CHUNK: usize = 1000;
/// TensorFlow makes pairs this many at a time, which shows in the counters.
const LOOKAHEAD: u64 = 3000;
/// Pairs are written this many at once, and the surplus is overwritten. The length of a window is
/// random, so a loop over just its pairs would be mispredicted every time.
const RUN: usize = 8;
/// With fewer words kept than this, finding one chunk would take many seconds.
const LEAST_KEPT_SHARE: f64 = 1e-5;

/// The kernel of [`Skipgram`].
#[derive(Debug)]
pub struct SkipgramKernel {
    corpus: Vec<u32>,
    words: Strings,
    counts: ArcArray1<i32>,
    /// Each id's chance of being kept, or nothing if subsampling is off and spends no draws.
    keep: Option<Vec<f32>>,
    reach: Below,
    stream: Key,
}

/// How far a [`Skipgram`] has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The numbers of words and of ids, by which a changed corpus is noticed.
    corpus_size: (usize, usize),
    random_words_drawn: u64,
    next_token: usize,
    epoch: u64,
    centres_taken: u64,
    chunk: Vec<i32>,
    pairs_handed_out: u64,
    /// The pairs made but not yet handed out.
    examples: Vec<i32>,
    labels: Vec<i32>,
}

impl Kernel<Skipgram> for SkipgramKernel {
    type State = Progress;

    fn new(op: &Skipgram) -> Result<(Self, Progress)> {
        let path = op.filename().to_path_lossy();
        let corpus =
            Corpus::read(&[&path], op_io::Encoding::ANY, op.min_count(), 0, &mut |_| Ok(()))?;
        let (total, least) = (corpus.tokens, 10 * op.window_size() as u64);
        ensure!(
            total >= least,
            "{} has {total} words, and `window_size` = {} needs {least}",
            path.display(),
            op.window_size()
        );
        ensure!(
            !corpus.counts.is_empty(),
            "no word of {} occurs `min_count` = {} times",
            path.display(),
            op.min_count()
        );

        let rare = total as i64 - corpus.counts.iter().sum::<i64>();
        let counts: Vec<i64> = [rare].into_iter().chain(corpus.counts.iter().copied()).collect();
        let keep = frequency::keep_probabilities(&counts, op.subsample());
        let kept: f64 = counts
            .iter()
            .zip(&keep)
            .map(|(&count, &keep)| count as f64 * f64::from(keep.min(1.0)))
            .sum();
        let share = kept / total as f64;
        ensure!(
            share >= LEAST_KEPT_SHARE,
            "attr `subsample` = {:?} would drop nearly every word",
            op.subsample()
        );

        let mut ids = Vec::new();
        ensure!(
            ids.try_reserve_exact(total as usize).is_ok(),
            "there is not enough memory for {total} words"
        );
        corpus.for_each_block(|block| {
            let words = block.iter().filter(|&&id| id != LINE_END);
            ids.extend(words.map(|&id| if id == RARE { 0 } else { id as u32 + 1 }));
            Ok(())
        })?;
        let kernel = Self {
            corpus: ids,
            words: ["UNK".as_bytes()]
                .into_iter()
                .chain(corpus.words.iter().map(|it| it.as_bytes()))
                .collect(),
            counts: counts
                .iter()
                .map(|&count| to_int32("vocab_freq", count as u64))
                .collect::<Result<_>>()?,
            keep: (op.subsample() > 0.0).then_some(keep),
            reach: Below::new(op.window_size() as u64),
            stream: Key::new(op.seed() as u64, op.seed2() as u64),
        };
        let progress = Progress { corpus_size: kernel.corpus_size(), ..Progress::default() };
        Ok((kernel, progress))
    }

    fn files(op: &Skipgram) -> Vec<PathBuf> {
        op_io::named([op.filename()])
    }

    fn check_state(&self, progress: &Progress) -> Result<()> {
        let fits =
            progress.corpus_size == self.corpus_size() && progress.next_token <= self.corpus.len();
        ensure!(fits, "the corpus has changed since the state was saved");
        Ok(())
    }
}

fn to_int32(output: &str, value: u64) -> Result<i32> {
    value
        .try_into()
        .map_err(|_| Error::value(format!("output `{output}` is int32, and cannot hold {value}")))
}

impl Run for SkipgramKernel {
    fn run(&self, progress: &mut Progress, mut outputs: Buffers) -> Result<Returned> {
        let (examples, labels) = (outputs.examples.flat_mut(), outputs.labels.flat_mut());
        // A long call heeds Ctrl-C, and then loses no pairs.
        let start = (examples.len() > 1 << 20).then(|| progress.clone());
        for (examples, labels) in examples.chunks_mut(1 << 14).zip(labels.chunks_mut(1 << 14)) {
            if let Some(start) = &start {
                process::check_interrupt().inspect_err(|_| progress.clone_from(start))?;
            }
            self.make_pairs(progress, examples.len());
            examples.copy_from_slice(progress.examples.drain(..examples.len()).as_slice());
            labels.copy_from_slice(progress.labels.drain(..labels.len()).as_slice());
            progress.pairs_handed_out += examples.len() as u64;
        }
        self.make_pairs(progress, 0);
        outputs.words_per_epoch[()] = self.corpus.len() as i64;
        outputs.current_epoch[()] = to_int32("current_epoch", progress.epoch)?;
        outputs.total_words_processed[()] = progress.centres_taken as i64;
        Ok(Returned { vocab_word: self.words.clone(), vocab_freq: self.counts.clone() })
    }
}

opwright::register_kernel!(Skipgram => SkipgramKernel);

impl SkipgramKernel {
    fn corpus_size(&self) -> (usize, usize) {
        (self.corpus.len(), self.words.len())
    }

    /// Makes the pairs that TensorFlow would have made after handing out `wanted` more.
    fn make_pairs(&self, progress: &mut Progress, wanted: usize) {
        let handed_out = progress.pairs_handed_out;
        let due =
            (((handed_out + wanted as u64) / LOOKAHEAD + 1) * LOOKAHEAD - handed_out) as usize;
        let mut made = progress.examples.len();
        if made >= due {
            return;
        }
        progress.examples.resize(due + CHUNK + RUN, 0);
        progress.labels.resize(due + CHUNK + RUN, 0);
        let mut words = self.stream.rng().at(progress.random_words_drawn);
        while made < due {
            let centre = (progress.centres_taken % CHUNK as u64) as usize;
            if centre == 0 {
                self.read_chunk(progress, &mut words);
            }
            progress.centres_taken += 1;
            let reach = 1 + self.reach.draw_u32(&mut words) as usize;
            let Progress { chunk, examples, labels, .. } = progress;
            for side in
                [centre.saturating_sub(reach)..centre, centre + 1..CHUNK.min(centre + 1 + reach)]
            {
                for offset in (0..side.len()).step_by(RUN) {
                    examples[made + offset..][..RUN].fill(chunk[centre]);
                    labels[made + offset..][..RUN]
                        .copy_from_slice(&chunk[side.start + offset..][..RUN]);
                }
                made += side.len();
            }
        }
        progress.examples.truncate(made);
        progress.labels.truncate(made);
        progress.random_words_drawn = words.position();
    }

    fn read_chunk(&self, progress: &mut Progress, words: &mut Philox) {
        progress.chunk.resize(CHUNK + RUN, 0);
        let mut kept = 0;
        while kept < CHUNK {
            if progress.next_token == self.corpus.len() {
                (progress.next_token, progress.epoch) = (0, progress.epoch + 1);
            }
            let id = self.corpus[progress.next_token];
            progress.next_token += 1;
            progress.chunk[kept] = id as i32;
            kept +=
                usize::from(self.keep.as_ref().is_none_or(|keep| words.f32() <= keep[id as usize]));
        }
    }
}
