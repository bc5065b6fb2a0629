//! The kernel of `Word2vecStep`.
//!
//! The words are cut into pieces, which threads take in turn. A piece is subsampled and has all
//! its negatives drawn before it is trained, so the rows of the next steps can be prefetched.

mod hogwild;
mod piece;
mod tile;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use opwright::tools::simd::prelude::*;
use opwright::{Flat, Kernel, Result, ensure, process, vectorized};

use self::hogwild::{Row, Weights};
use self::piece::{BLOCKS_PER_PART, Call, MOST_INPUTS, Piece, Step};
use self::tile::Stepper;
use super::word2vec_step::{Buffers, Inputs, Model, Run};
use super::{Word2vecStep, frequency};
use crate::random::AliasTable;

/// Words in a piece, unless a wide window needs more.
const PIECE_WORDS: usize = 2048;
/// How many steps ahead rows are prefetched.
const LOOKAHEAD: usize = 2;

/// The kernel of [`Word2vecStep`].
#[derive(Debug)]
pub struct StepKernel {
    model: Model,
    window: usize,
    negatives: usize,
    threads: usize,
    keep: Vec<f32>,
    table: AliasTable,
}

impl Kernel<Word2vecStep> for StepKernel {
    type State = ();

    fn new(op: &Word2vecStep) -> Result<(Self, ())> {
        let kernel = Self {
            model: op.model(),
            window: op.window() as usize,
            negatives: op.negative() as usize,
            threads: op.threads() as usize,
            table: frequency::negatives(op.vocab_count(), op.exponent())?,
            keep: frequency::keep_probabilities(op.vocab_count(), op.subsample()),
        };
        Ok((kernel, ()))
    }
}

/// What a call has done.
#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    loss: f64,
    terms: u64,
    words: u64,
}

impl Run for StepKernel {
    fn run(&self, (): &mut (), mut inputs: Inputs, mut outputs: Buffers) -> Result<()> {
        let (words, rates) = (inputs.words.flat(), [inputs.lr[0], inputs.lr[1]]);
        ensure!(
            rates.iter().all(|rate| rate.is_finite()),
            "input `lr` must be finite, but is {rates:?}"
        );

        let piece_len = PIECE_WORDS.max(32 * self.window);
        let piece_count = words.len().div_ceil(piece_len);
        let call = Call { kernel: self, words, rates, piece_len, random: inputs.rng.key() };
        inputs.rng.reserve(BLOCKS_PER_PART * (1 + piece_count as u128));
        let threads = process::thread_count(self.threads).min(piece_count).max(1);

        let (next_piece, totals) = (AtomicUsize::new(0), Mutex::new(Totals::default()));
        hogwild::share(
            inputs.w_in.flat_mut(),
            inputs.w_out.flat_mut(),
            self.keep.len(),
            threads,
            |weights| {
                process::on_threads(threads, &|thread| {
                    let mut piece = Piece::default();
                    let numbers =
                        std::iter::repeat_with(|| next_piece.fetch_add(1, Ordering::Relaxed));
                    let goes_on =
                        |&it: &usize| it < piece_count && process::check_interrupt().is_ok();
                    for number in numbers.take_while(goes_on) {
                        let (rate, words) = call.prepare(number, &mut piece);
                        let (loss, terms) =
                            vectorized!(simd => self.train(simd, *weights, thread, &piece, rate));
                        let mut totals = totals.lock().expect("nothing panics under this lock");
                        *totals = Totals {
                            loss: totals.loss + loss,
                            terms: totals.terms + terms,
                            words: totals.words + words,
                        };
                    }
                });
            },
        );
        process::check_interrupt()?;
        let Totals { loss, terms, words } =
            totals.into_inner().expect("nothing panics under this lock");
        (outputs.loss[()], outputs.terms[()], outputs.words_seen[()]) =
            (loss, terms as i64, words as i64);
        Ok(())
    }
}

opwright::register_kernel!(Word2vecStep => StepKernel);

impl StepKernel {
    /// Returns the sum of the loss, and its number of terms.
    #[inline(always)]
    fn train<S: Simd>(
        &self,
        simd: S,
        weights: Weights<'_>,
        thread: usize,
        piece: &Piece,
        rate: f32,
    ) -> (f64, u64) {
        let Piece { words, steps, negatives } = piece;
        let scratch = weights.scratch(thread);
        let (mut inputs, mut outputs) =
            (vec![scratch; 2 * self.window], vec![scratch; 1 + self.negatives]);
        let mut stepper = Stepper::new(simd, weights, rate, MOST_INPUTS);
        let mut mean = vec![S::f32s::splat(simd, 0.0); weights.dim().div_ceil(S::f32s::LEN)];
        let (inputs_at_once, mut terms) = (piece.inputs_at_once(), 0);
        for (index, Step { centre, window, negatives: set, .. }) in steps.iter().enumerate() {
            if let Some(later) = steps.get(index + LOOKAHEAD) {
                weights.prefetch(weights.output(words[later.centre]));
                if later.is_first_use {
                    negatives[later.negatives.clone()]
                        .iter()
                        .for_each(|&id| weights.prefetch(weights.output(id)));
                }
                words
                    .get(later.centre + self.window)
                    .into_iter()
                    .for_each(|&id| weights.prefetch(weights.input(id)));
            }

            let context = &mut inputs[..window.len() - 1];
            for (row, place) in context.iter_mut().zip(window.start..) {
                *row = weights.input(words[place + usize::from(place >= *centre)]);
            }
            let (label, mut count) = (words[*centre], 1);
            outputs[0] = weights.output(label);
            for &negative in &negatives[set.clone()] {
                outputs[count] = weights.output(negative);
                count += usize::from(negative != label);
            }

            let is_cbow = self.model == Model::Cbow;
            if is_cbow {
                average(simd, &weights, context, scratch, &mut mean);
            }
            let trained = if is_cbow { std::slice::from_ref(&scratch) } else { &*context };
            for part in trained.chunks(inputs_at_once) {
                stepper.step(part, &outputs[..count]);
            }
            terms += (trained.len() * count) as u64;
            if is_cbow {
                hand_back(simd, &weights, context, scratch, &mean);
            }
        }
        (stepper.loss(), terms)
    }
}

/// Writes the mean of `rows` to both `scratch`, which is to be trained, and `mean`.
#[inline(always)]
fn average<'id, S: Simd>(
    simd: S,
    weights: &Weights<'id>,
    rows: &[Row<'id>],
    scratch: Row<'id>,
    mean: &mut [S::f32s],
) {
    let (share, mut index) = (1.0 / rows.len() as f32, 0);
    weights.for_columns(
        simd,
        #[inline(always)]
        |columns| {
            let mut sum = S::f32s::splat(simd, 0.0);
            for &row in rows {
                sum += columns.load(row);
            }
            mean[index] = sum * share;
            columns.store(scratch, mean[index]);
            index += 1;
        },
    );
}

/// Adds what `scratch` has moved from `mean` to each of `rows`, undivided, as word2vec does.
#[inline(always)]
fn hand_back<'id, S: Simd>(
    simd: S,
    weights: &Weights<'id>,
    rows: &[Row<'id>],
    scratch: Row<'id>,
    mean: &[S::f32s],
) {
    let mut index = 0;
    weights.for_columns(
        simd,
        #[inline(always)]
        |columns| {
            let change = columns.load(scratch) - mean[index];
            for &row in rows {
                columns.store(row, columns.load(row) + change);
            }
            index += 1;
        },
    );
}

#[cfg(test)]
mod tests;
