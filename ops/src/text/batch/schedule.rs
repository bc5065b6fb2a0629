//! Which samples make each batch.

use opwright::ndarray::Ix1;
use opwright::{Result, try_zeros};
use serde::{Deserialize, Serialize};

use crate::random::{Key, Philox, Rng};
use crate::text::TextBatch;

/// The blocks of random words that each order has to itself.
const BLOCKS_PER_ORDER: u128 = 1 << 31;
/// The steps whose samples are sorted together. With more, passes would have the same batches.
const POOL_STEPS: usize = 100;

/// A step, counted from the start of a pass. With `repeat` it may lie many laps further on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub epoch: u64,
    pub step: u64,
}

/// The shuffled order that was last used.
#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    epoch_and_lap: Option<(u64, u128)>,
    samples: Vec<u32>,
}

/// At each step the shards deal out the next `batch_size * num_shards` samples of one order.
#[derive(Debug)]
pub(super) struct Schedule {
    samples: u128,
    batch_size: u128,
    num_shards: u128,
    shard_id: u128,
    repeat: bool,
    seed: u64,
    shuffles: bool,
    /// The size of each sample, if batches are bucketed.
    sizes: Option<Vec<u64>>,
    /// This shard's share of a pass.
    pub num_samples: u64,
    pub num_batches: u64,
}

impl Schedule {
    pub fn new(op: &TextBatch, samples: usize, size: impl Fn(usize) -> u64) -> Self {
        let sizes = op.bucket_by_length().then(|| (0..samples).map(size).collect());
        let [samples, batch_size, num_shards, shard_id] =
            [samples as i64, op.batch_size(), op.num_shards(), op.shard_id()].map(|it| it as u128);
        let per_step = batch_size * num_shards;
        let dealt = if op.drop_remainder() && !op.repeat() {
            samples - samples % per_step
        } else {
            samples
        };
        let share = dealt.saturating_sub(shard_id).div_ceil(num_shards);
        let batches =
            if op.repeat() { samples.div_ceil(per_step) } else { share.div_ceil(batch_size) };
        Self {
            samples,
            batch_size,
            num_shards,
            shard_id,
            repeat: op.repeat(),
            seed: op.seed() as u64,
            shuffles: op.shuffle(),
            sizes,
            num_samples: share as u64,
            num_batches: batches as u64,
        }
    }

    /// The samples of a step. There are none if the pass has no batches.
    pub fn samples(&self, mut at: Position, order: &mut Order) -> Result<Vec<usize>> {
        if self.num_batches == 0 {
            return Ok(Vec::new());
        }
        let mut len = self.batch_size;
        if !self.repeat {
            let (passes, step) = (at.step / self.num_batches, at.step % self.num_batches);
            at = Position { epoch: at.epoch.wrapping_add(passes), step };
            len = len.min(u128::from(self.num_samples) - u128::from(step) * len);
        }
        let first = u128::from(at.step) * self.batch_size * self.num_shards + self.shard_id;
        let (mut lap, mut place) = (first / self.samples, first % self.samples);
        let mut samples = Vec::with_capacity(len as usize);
        for _ in 0..len {
            samples.push(match self.shuffles || self.sizes.is_some() {
                true => self.order((at.epoch, lap), order)?[place as usize] as usize,
                false => place as usize,
            });
            place += self.num_shards;
            if place >= self.samples {
                (lap, place) = (lap + place / self.samples, place % self.samples);
            }
        }
        Ok(samples)
    }

    /// Where one side's draws start at a step. They are apart from those of every order.
    pub fn stream(&self, at: Position, side: usize) -> Key {
        let mut random = Key::new(!self.seed, at.epoch).skip(at.step.into()).rng();
        Key::new(random.next_u64(), 2 * self.shard_id as u64 + side as u64)
    }

    fn order<'a>(&self, key: (u64, u128), order: &'a mut Order) -> Result<&'a [u32]> {
        if order.epoch_and_lap != Some(key) {
            let stream = Key::new(self.seed, key.0).skip(key.1.wrapping_mul(BLOCKS_PER_ORDER));
            let mut random = self.shuffles.then(|| stream.rng());
            let mut samples = permutation(self.samples as usize, random.as_mut())?;
            if let Some(sizes) = &self.sizes {
                self.bucket(&mut samples, sizes, key.1, random.as_mut())?;
            }
            *order = Order { epoch_and_lap: Some(key), samples };
        }
        Ok(&order.samples)
    }

    /// Sorts the samples of the whole steps by size, pool by pool, and shuffles those steps.
    ///
    /// The rest stay as they are, so that a dropped remainder is not always the longest samples.
    fn bucket(
        &self,
        samples: &mut [u32],
        sizes: &[u64],
        lap: u128,
        random: Option<&mut Philox>,
    ) -> Result<()> {
        let per_step = self.batch_size * self.num_shards;
        // These complete the last step of the lap before.
        let owed = (per_step - lap * self.samples % per_step) % per_step;
        let steps = (self.samples.saturating_sub(owed) / per_step) as usize;
        if steps == 0 {
            return Ok(());
        }
        let per_step = per_step as usize;
        let whole = &mut samples[owed as usize..][..steps * per_step];
        let mut sorted = whole.to_vec();
        for pool in sorted.chunks_mut(per_step * if self.shuffles { POOL_STEPS } else { steps }) {
            pool.sort_by_cached_key(|&sample| sizes[sample as usize]);
        }
        for (place, step) in whole.chunks_mut(per_step).zip(permutation(steps, random)?) {
            place.copy_from_slice(&sorted[step as usize * per_step..][..per_step]);
        }
        Ok(())
    }
}

/// The numbers below `len`, shuffled if there is a generator.
fn permutation(len: usize, mut random: Option<&mut Philox>) -> Result<Vec<u32>> {
    let mut numbers = try_zeros(Ix1(len))?.into_raw_vec_and_offset().0;
    // Fisher and Yates' shuffle, inside out. With 64 random bits the bias is under 2^-32.
    for number in 0..len {
        let draw = |it: &mut &mut Philox| (u128::from(it.next_u64()) * (number as u128 + 1)) >> 64;
        let place = random.as_mut().map_or(number, |random| draw(random) as usize);
        numbers[number] = numbers[place];
        numbers[place] = number as u32;
    }
    Ok(numbers)
}
