//! A distribution from given weights.

use op_io::Dialect;
use opwright::bstr::ByteSlice;
use opwright::ndarray::Ix1;
use opwright::{Error, Flat, Result, ensure, try_zeros};

use super::sampler::Distribution;
use super::{FixedUnigramCandidateSampler, count_file};
use crate::random::{AliasTable, Philox};

/// One shard's classes.
#[derive(Debug)]
pub struct Fixed {
    table: AliasTable,
    probabilities: Vec<f32>,
    /// Whether it has seeds, and so must give TensorFlow's ids.
    is_seeded: bool,
}

impl Fixed {
    pub(super) fn new(op: &FixedUnigramCandidateSampler) -> Result<Self> {
        let mut weights = if op.unigrams().is_empty() {
            let path = op.vocab_file().to_path_lossy();
            let counts = count_file::read(&path, Dialect::default())
                .map_err(|error| error.context("attr `vocab_file`"))?;
            let place = |entry: usize| op_io::at_line(&path, counts.line(entry));
            shard_weights(op, &counts.values, place)?
        } else {
            shard_weights(op, op.unigrams(), |entry| format!("attr `unigrams`, element {entry}"))?
        };

        let possible = weights.iter().filter(|&&weight| weight > 0.0).count() as i64;
        ensure!(
            possible > 0,
            "every weight of shard {} is 0, so no class can be drawn",
            op.shard()
        );
        ensure!(
            !op.unique() || op.num_sampled() <= possible,
            "attr `num_sampled` asks for {} unique classes, but only {possible} have a weight above 0",
            op.num_sampled()
        );
        let table = AliasTable::new(&weights);
        // A sum in f32 would drop the small counts of a large vocabulary.
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        weights.iter_mut().for_each(|weight| *weight = (f64::from(*weight) / total) as f32);
        Ok(Self { table, probabilities: weights, is_seeded: (op.seed(), op.seed2()) != (0, 0) })
    }
}

/// The distorted weights of the op's shard, after zeros for its reserved ids.
fn shard_weights(
    op: &FixedUnigramCandidateSampler,
    entries: &[f32],
    place: impl Fn(usize) -> String,
) -> Result<Vec<f32>> {
    let [reserved, shards, shard] =
        [op.num_reserved_ids(), op.num_shards(), op.shard()].map(|it| it as u64);
    let ours_below = |end: u64| end.saturating_sub(shard).div_ceil(shards);
    let (zeros, size) = (ours_below(reserved), ours_below(reserved + entries.len() as u64));
    ensure!(
        size == op.range_max() as u64,
        "attr `range_max` is {}, but must be the number of classes, which is {size}: \
         {zeros} reserved, and {} of the {} weights",
        op.range_max(),
        size - zeros,
        entries.len()
    );

    let distortion = op.distortion();
    let mut weights = try_zeros::<f32, _>(Ix1(size as usize))?;
    for (position, weight) in (zeros..).zip(&mut weights.flat_mut()[zeros as usize..]) {
        let entry = (position * shards + shard - reserved) as usize;
        let given = entries[entry];
        *weight = if distortion == 1.0 { given } else { given.powf(distortion) };
        if !(given.is_finite() && given >= 0.0 && weight.is_finite()) {
            let problem = match given.is_finite() && given >= 0.0 {
                true => format!(
                    "weight {given:?} to the power of `distortion` = {distortion:?} is infinite"
                ),
                false => format!("a weight must be finite and not negative, but is {given:?}"),
            };
            return Err(Error::value(problem).context(place(entry)));
        }
    }
    Ok(weights.into_raw_vec_and_offset().0)
}

impl Distribution for Fixed {
    type Tally = ();

    fn range(&self) -> i64 {
        self.probabilities.len() as i64
    }

    fn first_tally(&self) -> Result<()> {
        Ok(())
    }

    fn draw(&self, (): &(), rng: &mut Philox, classes: &mut [i64]) {
        match self.is_seeded {
            true => classes.fill_with(|| self.table.draw(rng).into()),
            false => classes.fill_with(|| self.table.draw_exactly(rng).into()),
        }
    }

    fn probabilities(&self, (): &(), classes: &[i64], out: &mut [f32]) {
        for (out, &class) in out.iter_mut().zip(classes) {
            *out = self.probabilities[class as usize];
        }
    }
}
