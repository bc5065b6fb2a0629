//! Which samples make each batch.

use opwright::ndarray::Ix1;
use opwright::{Result, try_zeros};
use serde::{Deserialize, Serialize};

use crate::random::{Key, Rng};
use crate::text::TextBatch;

/// The blocks of random words that each order has to itself.
const BLOCKS_PER_ORDER: u128 = 1 << 31;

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
    seed: Option<u64>,
    /// This shard's share of a pass.
    pub num_samples: u64,
    pub num_batches: u64,
}

impl Schedule {
    pub fn new(op: &TextBatch, samples: usize) -> Self {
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
            seed: op.shuffle().then_some(op.seed() as u64),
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
            samples.push(match self.seed {
                Some(seed) => self.order(seed, (at.epoch, lap), order)?[place as usize] as usize,
                None => place as usize,
            });
            place += self.num_shards;
            if place >= self.samples {
                (lap, place) = (lap + place / self.samples, place % self.samples);
            }
        }
        Ok(samples)
    }

    fn order<'a>(&self, seed: u64, key: (u64, u128), order: &'a mut Order) -> Result<&'a [u32]> {
        if order.epoch_and_lap != Some(key) {
            let mut samples = try_zeros(Ix1(self.samples as usize))?.into_raw_vec_and_offset().0;
            let stream = Key::new(seed, key.0).skip(key.1.wrapping_mul(BLOCKS_PER_ORDER));
            let mut random = stream.rng();
            // Fisher and Yates' shuffle, inside out. With 64 random bits the bias is under 2^-32.
            for sample in 0..samples.len() {
                let place = ((u128::from(random.next_u64()) * (sample as u128 + 1)) >> 64) as usize;
                samples[sample] = samples[place];
                samples[place] = sample as u32;
            }
            *order = Order { epoch_and_lap: Some(key), samples };
        }
        Ok(&order.samples)
    }
}
