//! Runs `Word2vecStep` over a corpus, epoch after epoch.

use std::path::{Path, PathBuf};

use memmap2::MmapMut;
use op_io::Encoding;
use opwright::ndarray::{ArcArray2, ArrayView2, ArrayViewMut2, aview1, s};
use opwright::{Error, Result, ensure, try_zeros};

use super::Options;
use super::corpus::{Corpus, LINE_END, RARE, Sentences};
use super::model::{Format, Model, Training, checkpoint};
use crate::random::{Floats, Key};

/// The multiplications that a thread does between two reports: about a twentieth of a second.
const WORK_PER_BATCH: usize = 500_000_000;
/// The memory beside the vectors: for each word's chances and its place in a checkpoint, and for
/// the batches and the threads.
const BYTES_PER_WORD: usize = 60;
const SPARE_BYTES: usize = 1 << 24;
/// Untrained vectors have a mean loss of 0.69. One this far above it never comes back.
const DIVERGED_LOSS: f64 = 10.0;

/// What a run is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants say what their fields are")]
pub enum Progress {
    /// It has read so many bytes of text.
    Reading { bytes: u64 },
    /// It has trained on so many words, of so many in all the epochs that it has to do.
    Training { words: u64, total: u64 },
    /// It has finished an epoch, counted from 1, of so many words, with this mean loss a term.
    Epoch { number: usize, words: u64, loss: f64 },
}

/// Trains word vectors.
///
/// ```
/// use ops::word2vec::{Options, Sentences, Trainer};
///
/// let mut sentences = Sentences::new();
/// sentences.push(["the", "cat", "sat"])?;
/// let options = Options { dim: 8, min_count: 1, subsample: 0.0, ..Options::default() };
/// let model = Trainer::new(options)?.train_sentences(sentences)?;
/// assert_eq!(model.vectors().dim(), (3, 8));
/// # Ok::<(), opwright::Error>(())
/// ```
pub struct Trainer<'a> {
    options: Options,
    checkpoint: Option<PathBuf>,
    resumed: Option<Model>,
    watcher: Box<dyn FnMut(Progress) -> Result<()> + Send + 'a>,
}

impl<'a> Trainer<'a> {
    /// Checks the options.
    pub fn new(options: Options) -> Result<Self> {
        options.check()?;
        Ok(Self { options, checkpoint: None, resumed: None, watcher: Box::new(|_| Ok(())) })
    }

    /// Writes a checkpoint to this `.safetensors` file after every epoch.
    pub fn checkpoint(self, path: &Path) -> Result<Self> {
        ensure!(
            Format::of(path) == Ok(Format::Checkpoint),
            "a checkpoint must end in .safetensors, but is {}",
            path.display()
        );
        op_io::check_writable(path)?;
        Ok(Self { checkpoint: Some(path.into()), ..self })
    }

    /// Goes on from a checkpoint of the same corpus, with its options.
    ///
    /// Options that are not at their defaults must agree with it, apart from `epochs` and `threads`.
    pub fn resume(self, path: &Path) -> Result<Self> {
        self.resume_with(path, &[])
    }

    /// The same, where the options that a user has `named` must agree even if they are the defaults.
    pub fn resume_with(self, path: &Path, named: &[String]) -> Result<Self> {
        let model = Model::load(path)?;
        let Some(training) = &model.training else {
            return Err(Error::value(format!(
                "{} holds only vectors, so training cannot resume from it",
                path.display()
            )));
        };
        let options = self.options.resuming(&training.options, named)?;
        options.check()?;
        Ok(Self { options, resumed: Some(model), ..self })
    }

    /// Reports to `watcher`, several times a second and on this thread. Its error stops the run.
    pub fn watch(self, watcher: impl FnMut(Progress) -> Result<()> + Send + 'a) -> Self {
        Self { watcher: Box::new(watcher), ..self }
    }

    /// Trains on text files, plain or compressed, in which a line is a sentence. `-` is stdin.
    pub fn train_files(mut self, paths: &[impl AsRef<Path>], encoding: Encoding) -> Result<Model> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        self.checkpoint.iter().try_for_each(|path| op_io::check_is_no_input(path, &paths))?;
        let mut watcher = |bytes| (self.watcher)(Progress::Reading { bytes });
        let corpus = Corpus::read(
            &paths,
            encoding,
            self.options.min_count.into(),
            self.options.threads as usize,
            &mut watcher,
        )?;
        self.train(&corpus)
    }

    /// Trains on sentences that are already split into words.
    pub fn train_sentences(self, sentences: Sentences) -> Result<Model> {
        let corpus = sentences.finish(self.options.min_count.into())?;
        self.train(&corpus)
    }

    fn train(mut self, corpus: &Corpus) -> Result<Model> {
        ensure!(corpus.tokens > 0, "the corpus has no words");
        ensure!(
            !corpus.counts.is_empty(),
            "the vocabulary is empty: no word occurs `min_count` = {} times",
            self.options.min_count
        );
        ensure!(
            has_pair(corpus)?,
            "no pair was trained, since no line has two words that occur `min_count` = {} times. \
             Words are split at white space, and a pair never spans two lines",
            self.options.min_count
        );
        let (mut tables, mut losses) = self.start(corpus)?;
        let mut has_trained = !losses.is_empty();
        let first_epoch = losses.len();
        for epoch in first_epoch..self.options.epochs() {
            let (words, loss) = self.epoch(corpus, &mut tables, epoch, first_epoch)?;
            has_trained |= loss.is_some();
            // An epoch without a pair leaves the vectors, and so their loss, as they were.
            let loss = loss.or(losses.last().copied()).unwrap_or(std::f64::consts::LN_2);
            losses.push(loss);
            if let Some(path) = self.checkpoint.as_ref().filter(|_| has_trained) {
                let training = checkpoint::Training {
                    w_out: tables[1].view(),
                    counts: &corpus.counts,
                    options: &self.options,
                    losses: &losses,
                };
                checkpoint::write(path, &corpus.words, tables[0].view(), Some(training))?;
            }
            (self.watcher)(Progress::Epoch { number: epoch + 1, words, loss })?;
        }
        ensure!(
            has_trained,
            "no pair was trained, since `subsample` = {:?} dropped nearly all of the {} words. \
             At 0, it keeps them all",
            self.options.subsample,
            corpus.tokens
        );
        let [w_in, w_out] = tables.map(Table::into_array);
        let mut model = Model::new(corpus.words.clone(), w_in?)?;
        model.training = Some(Training {
            w_out: w_out?,
            counts: corpus.counts.clone(),
            options: self.options,
            losses,
        });
        Ok(model)
    }

    /// The two tables and the losses so far.
    fn start(&mut self, corpus: &Corpus) -> Result<([Table; 2], Vec<f64>)> {
        let (rows, dim) = (corpus.counts.len(), self.options.dim);
        let (mut w_in, mut w_out) = (Table::zeros(rows, dim)?, Table::zeros(rows, dim)?);
        let Some(Model { words, vectors, training: Some(training), .. }) = self.resumed.take()
        else {
            let mut random = Key::new(self.options.seed, 0).rng();
            // The same length at every `dim`. Vectors that start shorter, as gensim's do, spend
            // the first steps growing, and score lower after a few epochs.
            let spread = (dim as f32).sqrt().recip();
            w_in.view_mut().map_inplace(|weight| *weight = (random.f32() - 0.5) * spread);
            return Ok(([w_in, w_out], Vec::new()));
        };
        ensure!(
            words == corpus.words && training.counts == corpus.counts,
            "the checkpoint was trained on another corpus"
        );
        w_in.view_mut().assign(&vectors);
        w_out.view_mut().assign(&training.w_out);
        Ok(([w_in, w_out], training.losses))
    }

    /// Returns the words seen, and the mean loss unless no pair was trained.
    fn epoch(
        &mut self,
        corpus: &Corpus,
        [w_in, w_out]: &mut [Table; 2],
        epoch: usize,
        first_epoch: usize,
    ) -> Result<(u64, Option<f64>)> {
        let (options, watcher) = (&self.options, &mut self.watcher);
        let rows = corpus.counts.len();
        let needs = format_args!("training on {rows} words");
        opwright::process::check_memory(BYTES_PER_WORD * rows + SPARE_BYTES, needs)?;
        let mut step = options.step(&corpus.counts, epoch)?.kernel()?;
        let per_epoch = corpus.counts.iter().sum::<i64>() as u64;
        let total = per_epoch * (options.epochs() - first_epoch) as u64;
        let rate = |words: u64| {
            options.rate((epoch as f64 + words as f64 / per_epoch as f64) / options.epochs() as f64)
        };
        let diverged = || {
            Error::value(format!(
                "training diverged in epoch {}: try a `learning_rate` below {}",
                epoch + 1,
                options.learning_rate
            ))
        };

        let (mut words, mut loss, mut terms) = (0, 0.0, 0);
        for_each_batch(corpus, batch_len(options), |batch| {
            let rates = [
                rate(words),
                rate(words + batch.iter().filter(|&&id| id != LINE_END).count() as u64),
            ];
            let done =
                step.run(&mut w_in.padded(), &mut w_out.padded(), &aview1(batch), &aview1(&rates))?;
            (words, loss, terms) =
                (words + done.words_seen[()] as u64, loss + done.loss[()], terms + done.terms[()]);
            if loss.is_nan() || loss > DIVERGED_LOSS * terms as f64 {
                return Err(diverged());
            }
            watcher(Progress::Training {
                words: per_epoch * (epoch - first_epoch) as u64 + words,
                total,
            })
        })?;
        if !(w_in.is_finite() && w_out.is_finite()) {
            return Err(diverged());
        }
        Ok((words, (terms > 0).then(|| loss / terms as f64)))
    }
}

/// Whether any line has two words of the vocabulary.
fn has_pair(corpus: &Corpus) -> Result<bool> {
    let mut previous = LINE_END;
    corpus.any_block(|block| {
        let mut ids = block.iter().filter(|&&id| id != RARE);
        Ok(ids.any(|&id| std::mem::replace(&mut previous, id) != LINE_END && id != LINE_END))
    })
}

fn batch_len(options: &Options) -> usize {
    let work_per_word = options.dim.next_multiple_of(Table::LINE)
        * options.window as usize
        * (1 + options.negative as usize);
    let threads = opwright::process::thread_count(options.threads as usize);
    threads * (WORK_PER_BATCH / work_per_word).clamp(1 << 10, 1 << 18)
}

/// Visits the corpus without its rare words, in batches that end at a line end if one is near.
fn for_each_batch(
    corpus: &Corpus,
    len: usize,
    mut visit: impl FnMut(&[i32]) -> Result<()>,
) -> Result<()> {
    let (mut pending, mut previous) = (Vec::<i32>::new(), LINE_END);
    corpus.for_each_block(|block| {
        // Draws go by position, so blank lines must take none, wherever a block began.
        pending.extend(block.iter().filter(|&&id| {
            id != RARE && (std::mem::replace(&mut previous, id) != LINE_END || id != LINE_END)
        }));
        let mut rest = &pending[..];
        while rest.len() >= len {
            let line_end =
                rest[..len].iter().rposition(|&id| id == LINE_END).filter(|&end| end >= len / 2);
            let batch;
            (batch, rest) = rest.split_at(line_end.map_or(len, |end| end + 1));
            visit(batch)?;
        }
        pending.drain(..pending.len() - rest.len());
        Ok(())
    })?;
    visit(&pending)
}

/// Weights laid out for speed: rows padded with zeros to whole cache lines, on huge pages.
struct Table {
    memory: MmapMut,
    rows: usize,
    dim: usize,
}

impl Table {
    const LINE: usize = 16;

    fn zeros(rows: usize, dim: usize) -> Result<Self> {
        let memory =
            crate::pages::zeroed(rows * dim.next_multiple_of(Self::LINE) * size_of::<f32>())
                .ok_or_else(|| {
                    Error::value(format!(
                        "there is not enough memory for {rows} vectors of {dim} numbers"
                    ))
                })?;
        Ok(Self { memory, rows, dim })
    }

    fn shape(&self) -> (usize, usize) {
        (self.rows, self.dim.next_multiple_of(Self::LINE))
    }

    fn padded(&mut self) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape(self.shape(), bytemuck::cast_slice_mut(&mut self.memory))
            .expect("the sizes agree")
    }

    fn view(&self) -> ArrayView2<'_, f32> {
        let padded = ArrayView2::from_shape(self.shape(), bytemuck::cast_slice(&self.memory));
        padded.expect("the sizes agree").slice_move(s![.., ..self.dim])
    }

    fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        let dim = self.dim;
        self.padded().slice_move(s![.., ..dim])
    }

    fn is_finite(&self) -> bool {
        bytemuck::cast_slice(&self.memory)
            .iter()
            .fold(true, |all, weight: &f32| all & weight.is_finite())
    }

    fn into_array(self) -> Result<ArcArray2<f32>> {
        let mut array = try_zeros(self.view().raw_dim())?;
        array.assign(&self.view());
        Ok(array.into())
    }
}
