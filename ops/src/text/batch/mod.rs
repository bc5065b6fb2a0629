//! The kernel of `TextBatch`.

mod fields;
mod samples;
mod schedule;
mod sentences;
mod tokenizer;

use std::borrow::Cow;
use std::path::PathBuf;

use opwright::ndarray::{ArcArray, ArcArray1, ArcArray2, Array2, Ix2, Ix3, aview1};
use opwright::{Flat, Kernel, Result, Strings, ensure, try_zeros};
use serde::{Deserialize, Serialize};

use self::samples::Samples;
use self::schedule::{Order, Position, Schedule};
use super::TextBatch;
use super::text_batch::{Buffers, Inputs, Returned, Run};

/// The kernel of [`TextBatch`].
#[derive(Debug)]
pub struct BatchKernel {
    samples: Samples,
    schedule: Schedule,
    /// Of the source and of the target.
    layouts: [Layout; 2],
}

/// How the ids of one side become rows.
#[derive(Debug)]
struct Layout {
    bos: Option<i32>,
    eos: Option<i32>,
    pad_id: i32,
    max_len: usize,
    is_padded_to_max: bool,
}

/// How far a [`TextBatch`] has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BatchState {
    next: Position,
    data_checksum: u32,
    #[serde(skip)]
    order: Order,
}

impl Kernel<TextBatch> for BatchKernel {
    type State = BatchState;

    fn new(op: &TextBatch) -> Result<(Self, BatchState)> {
        let samples = Samples::load(op)?;
        let state = BatchState { data_checksum: samples.checksum, ..BatchState::default() };
        let layout = |side: usize, max_len: i64| {
            let tokenizer = samples.sides.as_ref().map(|sides| &sides[side].tokenizer);
            let marks = tokenizer.filter(|_| op.markers()).map(|it| it.vocabulary());
            Result::<_>::Ok(Layout {
                bos: marks.map(|it| it.bos),
                eos: marks.map(|it| it.eos),
                pad_id: tokenizer
                    .map_or(Ok(op.pad_id().max(0) as i32), |it| it.pad_id(op.pad_id()))?,
                max_len: max_len as usize,
                is_padded_to_max: op.pad_to_maxlen(),
            })
        };
        let layouts = [layout(0, op.maxlen1())?, layout(1, op.maxlen2())?];
        let schedule = Schedule::new(op, samples.len(), |sample| samples.size(sample));
        Ok((Self { samples, schedule, layouts }, state))
    }

    fn files(op: &TextBatch) -> Vec<PathBuf> {
        op_io::named(op.files().into_iter().chain([op.vocab_file()]))
    }

    fn check_state(&self, state: &BatchState) -> Result<()> {
        let fits = state.data_checksum == self.samples.checksum;
        ensure!(fits, "the files have changed since the state was saved");
        Ok(())
    }
}

impl Run for BatchKernel {
    fn run(
        &self,
        state: &mut BatchState,
        inputs: Inputs,
        mut outputs: Buffers,
    ) -> Result<Returned> {
        let Self { samples, schedule, .. } = self;
        let mut at = state.next;
        if let &[epoch, step] = inputs.seek.flat() {
            at = Position { epoch: epoch as u64, step: step as u64 };
        }
        let mut rows = schedule.samples(at, &mut state.order)?;
        rows.iter_mut().for_each(|sample| *sample = samples.row(*sample));
        let batch = self.gather(&rows, at)?;

        state.next = Position { step: at.step.wrapping_add(1), ..at };
        let (dropped, blank) = ((samples.rows - samples.len()) as u64, samples.blank as u64);
        let counts = [schedule.num_batches, schedule.num_samples, dropped, blank];
        outputs.counts.assign(&aview1(&counts.map(|count| count as i64)));
        Ok(batch)
    }
}

opwright::register_kernel!(TextBatch => BatchKernel);

impl BatchKernel {
    fn gather(&self, rows: &[usize], at: Position) -> Result<Returned> {
        let Samples { labels, scores, id_lists, texts, .. } = &self.samples;
        let ([source, target], ids) = (&self.layouts, self.ids(0, rows, at)?);
        let (x, x_seqlens) = source.padded(&ids, None, source.eos)?;
        let ids = self.ids(1, rows, at)?;
        let (decoder_input, _) = target.padded(&ids, target.bos, None)?;
        let (y, y_seqlens) = target.padded(&ids, None, target.eos)?;
        let [sents1, sents2] = [0, 1].map(|side| match &self.samples.sides {
            Some(sides) => sentences::trimmed(&sides[side].cells, rows).collect(),
            None => sentences::blank(rows),
        });

        let list = |(field, sample): (usize, usize)| id_lists[field].row(rows[sample]);
        let id_list_lens =
            Array2::from_shape_fn((id_lists.len(), rows.len()), |at| list(at).len() as i32);
        let width = id_list_lens.iter().max().map_or(0, |&len| len as usize);
        let mut padded_lists = try_zeros(Ix3(id_lists.len(), rows.len(), width))?;
        let places = padded_lists.flat_mut().chunks_mut(width.max(1));
        for (place, (at, &len)) in places.zip(id_list_lens.indexed_iter()) {
            place[..len as usize].copy_from_slice(list(at));
        }

        let cells: Strings = texts.iter().flat_map(|it| sentences::trimmed(it, rows)).collect();
        Ok(Returned {
            x,
            x_seqlens,
            sents1,
            decoder_input,
            y,
            y_seqlens,
            sents2,
            rows: rows.iter().map(|&row| row as i64).collect(),
            labels: pick(labels, rows),
            scores: pick(scores, rows),
            id_lists: padded_lists.into_shared(),
            id_list_lens: id_list_lens.into_shared(),
            texts: cells.reshape(&[texts.len(), rows.len()])?,
        })
    }

    /// The ids of one side of each row.
    fn ids(&self, side: usize, rows: &[usize], at: Position) -> Result<Vec<Cow<'_, [i32]>>> {
        let Some(sides) = &self.samples.sides else { return Ok(vec![Cow::default(); rows.len()]) };
        let Layout { max_len, eos, .. } = self.layouts[side];
        let drawn = sides[side].draw(rows, || self.schedule.stream(at, side))?;
        let ids = |(sample, &row): (usize, &usize)| match drawn.as_ref().map(|it| it.row(sample)) {
            Some(ids) if ids.len() + eos.as_slice().len() <= max_len => ids.to_vec().into(),
            _ => sides[side].ids.row(row).into(),
        };
        Ok(rows.iter().enumerate().map(ids).collect())
    }
}

impl Layout {
    /// Each row's ids between its marks, padded, and the lengths before the padding.
    fn padded(
        &self,
        rows: &[Cow<'_, [i32]>],
        before: Option<i32>,
        after: Option<i32>,
    ) -> Result<(ArcArray2<i32>, ArcArray1<i32>)> {
        let (before, after) = (before.as_slice(), after.as_slice());
        let lens: ArcArray1<i32> =
            rows.iter().map(|ids| (before.len() + ids.len() + after.len()) as i32).collect();
        let longest = lens.iter().max().map_or(0, |&len| len as usize);
        let width = if self.is_padded_to_max { self.max_len } else { longest };

        let mut padded = try_zeros(Ix2(rows.len(), width))?;
        if self.pad_id != 0 {
            padded.fill(self.pad_id);
        }
        for (mut place, ids) in padded.flat_mut().chunks_mut(width.max(1)).zip(rows) {
            for part in [before, ids, after] {
                place.split_off_mut(..part.len()).expect("the row fits").copy_from_slice(part);
            }
        }
        Ok((padded.into_shared(), lens))
    }
}

fn pick<T: Copy>(fields: &[Vec<T>], rows: &[usize]) -> ArcArray2<T> {
    ArcArray::from_shape_fn((fields.len(), rows.len()), |(field, at)| fields[field][rows[at]])
}
