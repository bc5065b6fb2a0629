//! The kernel of `NegTrain`.

use opwright::tools::prefetch;
use opwright::tools::simd::prelude::*;
use opwright::{Flat, Kernel, Result, ensure, process, vectorized};

use super::neg_train::{Inputs, Run};
use super::rows::{dot, for_columns};
use super::{NegTrain, frequency};
use crate::random::{AliasTable, Philox};

/// Rows of `w_out` that are on their way into the cache while one is being worked on.
const LOOKAHEAD: usize = 6;
/// About how many targets are drawn at once.
const BATCH: usize = 2048;

/// The kernel of [`NegTrain`].
#[derive(Debug)]
pub struct NegTrainKernel {
    table: AliasTable,
    negatives: usize,
}

impl Kernel<NegTrain> for NegTrainKernel {
    type State = ();

    fn new(op: &NegTrain) -> Result<(Self, ())> {
        let table = frequency::negatives(op.vocab_count(), 0.75)?;
        Ok((Self { table, negatives: op.num_negative_samples() as usize }, ()))
    }
}

impl Run for NegTrainKernel {
    fn run(&self, (): &mut (), mut inputs: Inputs) -> Result<()> {
        let (examples, labels, rate) =
            (inputs.examples.flat(), inputs.labels.flat(), inputs.lr[()]);
        let dim = inputs.w_in.ncols();
        ensure!(rate.is_finite(), "input `lr` must be finite, but is {rate}");

        inputs.rng.reserve(2 * examples.len() as u128 * self.negatives as u128);
        let mut step =
            Step { w_in: inputs.w_in.flat_mut(), w_out: inputs.w_out.flat_mut(), dim, rate };
        let pairs_at_once = BATCH.div_ceil(1 + self.negatives);
        for (examples, labels) in examples.chunks(pairs_at_once).zip(labels.chunks(pairs_at_once)) {
            process::check_interrupt()?;
            let targets = self.targets(labels, inputs.rng);
            vectorized!(simd => step.train(simd, examples, &targets));
        }
        Ok(())
    }
}

opwright::register_kernel!(NegTrain => NegTrainKernel);

impl NegTrainKernel {
    /// Each label, followed by its negatives.
    fn targets(&self, labels: &[i32], rng: &mut Philox) -> Vec<u32> {
        let mut targets = vec![0; labels.len() * (1 + self.negatives)];
        for (group, &label) in targets.chunks_exact_mut(1 + self.negatives).zip(labels) {
            group[0] = label as u32;
            group[1..].fill_with(|| self.table.draw(rng));
        }
        targets
    }
}

struct Step<'a> {
    w_in: &'a mut [f32],
    w_out: &'a mut [f32],
    dim: usize,
    rate: f32,
}

impl Step<'_> {
    /// `targets` has a group for each example: its label, then its negatives.
    #[inline(always)]
    fn train<S: Simd>(&mut self, simd: S, examples: &[i32], targets: &[u32]) {
        let (dim, group_len) = (self.dim, targets.len() / examples.len());
        let mut change = vec![0.0; dim];
        let change = &mut change[..dim];
        for (index, (&example, group)) in
            examples.iter().zip(targets.chunks_exact(group_len)).enumerate()
        {
            if let Some(&next) = examples.get(index + 1) {
                prefetch(&self.w_in[next as usize * dim..][..dim]);
            }
            let vector = &mut self.w_in[example as usize * dim..][..dim];
            for (place, &target) in group.iter().enumerate() {
                if let Some(&later) = targets.get(index * group_len + place + LOOKAHEAD) {
                    prefetch(&self.w_out[later as usize * dim..][..dim]);
                }
                if place > 0 && target == group[0] {
                    continue;
                }
                let row = &mut self.w_out[target as usize * dim..][..dim];
                let sign = if place == 0 { 1.0 } else { -1.0 };
                let gradient = sign * self.rate / ((sign * dot(simd, vector, row)).exp() + 1.0);
                for_columns!(simd, dim, |load, store| {
                    let (sum, weights) = (load(change), load(row));
                    store(change, sum + weights * gradient);
                    store(row, weights + load(vector) * gradient);
                });
            }
            for_columns!(simd, dim, |load, store| {
                let moved = load(vector) + load(change);
                store(vector, moved);
            });
            change.fill(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Floats, Key, Rng};
    use opwright::tools::on_every_level;

    /// The plain twin of [`Step::train`].
    fn train_plainly(step: &mut Step<'_>, examples: &[i32], targets: &[u32]) {
        let dim = step.dim;
        for (&example, group) in examples.iter().zip(targets.chunks(targets.len() / examples.len()))
        {
            let vector = &mut step.w_in[example as usize * dim..][..dim];
            let mut change = vec![0.0; dim];
            let negatives = group[1..].iter().filter(|&&it| it != group[0]).map(|&it| (it, 0.0));
            for (target, truth) in [(group[0], 1.0)].into_iter().chain(negatives) {
                let row = &mut step.w_out[target as usize * dim..][..dim];
                let logit: f32 = (0..dim).map(|column| vector[column] * row[column]).sum();
                let gradient = (truth - 1.0 / (1.0 + (-logit).exp())) * step.rate;
                for column in 0..dim {
                    change[column] += row[column] * gradient;
                    row[column] += vector[column] * gradient;
                }
            }
            (0..dim).for_each(|column| vector[column] += change[column]);
        }
    }

    #[test]
    fn every_level_and_tail_matches_the_plain_twin() {
        on_every_level(|| {
            for dim in (0..=40).chain([100, 300]) {
                let mut rng = Key::new(dim as u64, 1).rng();
                let mut ours: Vec<f32> = (0..14 * dim).map(|_| rng.f32() - 0.5).collect();
                let mut plain = ours.clone();
                let examples: Vec<i32> = (0..20).map(|_| (rng.next_u32() % 7) as i32).collect();
                let targets: Vec<u32> = (0..80).map(|_| rng.next_u32() % 7).collect();

                let (w_in, w_out) = ours.split_at_mut(7 * dim);
                vectorized!(simd => Step { w_in, w_out, dim, rate: 0.1 }.train(simd, &examples, &targets));
                let (w_in, w_out) = plain.split_at_mut(7 * dim);
                train_plainly(&mut Step { w_in, w_out, dim, rate: 0.1 }, &examples, &targets);
                assert!(ours.iter().zip(&plain).all(|(a, b)| (a - b).abs() < 1e-5), "at dim {dim}");
            }
        });
    }
}
