//! The one sampling routine, and the kernels that are made of it.

use std::collections::HashSet;
use std::path::PathBuf;

use foldhash::fast::FixedState;
use opwright::process::check_interrupt;
use opwright::tools::{exp_m1, ln_1p};
use opwright::{Flat, Kernel, Result, ensure, vectorized};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fixed::Fixed;
use super::learned::Learned;
use super::spec::*;
use super::uniform::{All, LogUniform, Uniform};
use crate::random::Philox;

/// The blocks that TensorFlow reserves for each class of a sample.
const BLOCKS_PER_CLASS: u128 = 512;
/// A `unique` call gives up after this many draws, and [`DRAWS_PER_CLASS`] more for each class.
const DRAWS_PER_CALL: u64 = 1 << 27;
const DRAWS_PER_CLASS: u64 = 1024;
/// Classes between two looks for Ctrl-C.
const STRETCH: usize = 1 << 16;

/// What tells one sampler from another.
pub trait Distribution: Send + Sync + 'static {
    /// What it has learned from the true classes so far.
    type Tally: Serialize + DeserializeOwned + Send + 'static;

    /// The number of classes.
    fn range(&self) -> i64;

    /// The tally before the first call.
    fn first_tally(&self) -> Result<Self::Tally>;

    /// Fills `classes` with independent draws.
    fn draw(&self, tally: &Self::Tally, rng: &mut Philox, classes: &mut [i64]);

    /// Fills the part of a sample that starts at position `first`.
    fn draw_from(&self, tally: &Self::Tally, rng: &mut Philox, _first: usize, classes: &mut [i64]) {
        self.draw(tally, rng, classes);
    }

    /// Writes the probability of each class.
    fn probabilities(&self, tally: &Self::Tally, classes: &[i64], out: &mut [f32]);

    /// Writes how often each class is expected in a sample of `size` that took so many `draws`.
    fn expected_counts(
        &self,
        tally: &Self::Tally,
        classes: &[i64],
        size: usize,
        draws: u64,
        out: &mut [f32],
    ) {
        self.probabilities(tally, classes, out);
        vectorized!(match draws == size as u64 {
            true => out.iter_mut().for_each(|p| *p *= size as f32),
            // The chance that at least one of the draws gives the class.
            false => out.iter_mut().for_each(|p| *p = -exp_m1(ln_1p(-*p) * draws as f32)),
        });
    }

    /// Counts the true classes of a call.
    fn learn(&self, _tally: &mut Self::Tally, _classes: &[i64]) {}

    /// Whether a saved tally belongs to this distribution.
    fn fits(&self, _tally: &Self::Tally) -> bool {
        true
    }
}

/// The kernel of every sampler.
#[derive(Debug)]
pub struct Sampler<D> {
    distribution: D,
    unique: bool,
}

impl<D: Distribution> Sampler<D> {
    /// Leaves `tally` as it was if it fails.
    fn sample(
        &self,
        tally: &mut D::Tally,
        rng: &mut Philox,
        true_classes: &[i64],
        sampled: &mut [i64],
        [true_counts, sampled_counts]: [&mut [f32]; 2],
    ) -> Result<()> {
        let distribution = &self.distribution;
        let size = sampled.len();
        rng.reserve(BLOCKS_PER_CLASS * size as u128);
        let draws = if self.unique {
            self.draw_unique(tally, rng, sampled)?
        } else {
            in_stretches(sampled, |first, classes| {
                distribution.draw_from(tally, rng, first, classes)
            })?;
            size as u64
        };
        for (classes, counts) in [(&*sampled, sampled_counts), (true_classes, true_counts)] {
            in_stretches(counts, |first, counts| {
                let classes = &classes[first..][..counts.len()];
                distribution.expected_counts(tally, classes, size, draws, counts);
            })?;
        }
        distribution.learn(tally, true_classes);
        Ok(())
    }

    /// Fills `sampled` with different classes, and returns how many draws that took.
    fn draw_unique(&self, tally: &D::Tally, rng: &mut Philox, sampled: &mut [i64]) -> Result<u64> {
        let size = sampled.len();
        let mut seen = Seen::new(self.distribution.range(), size)?;
        let (mut held, mut draws, mut next_look) = (0, 0, STRETCH as u64);
        let mut batch = [0; 256];
        while draws < DRAWS_PER_CALL + DRAWS_PER_CLASS * size as u64 {
            if draws >= next_look {
                check_interrupt()?;
                next_look += STRETCH as u64;
            }
            // Drawing ahead is harmless: the next call starts at its own reservation.
            let batch = &mut batch[..(size - held).next_multiple_of(16).min(256)];
            self.distribution.draw(tally, rng, batch);
            for &class in &*batch {
                draws += 1;
                sampled[held] = class;
                held += usize::from(seen.insert(class));
                if held == size {
                    return Ok(draws);
                }
            }
        }
        Err(opwright::Error::value(format!(
            "attr `num_sampled` asks for {size} unique classes, but {draws} draws gave only {held}: \
             the others are too unlikely"
        )))
    }
}

/// Calls `fill` on each stretch of `items`, with its offset, until the user interrupts.
fn in_stretches<T>(items: &mut [T], mut fill: impl FnMut(usize, &mut [T])) -> Result<()> {
    for (number, stretch) in items.chunks_mut(STRETCH).enumerate() {
        if number > 0 {
            check_interrupt()?;
        }
        fill(number * STRETCH, stretch);
    }
    Ok(())
}

/// A set of classes.
enum Seen {
    /// A bit for each class. It has no branch to mispredict, so it wins while it is quick to clear.
    Bits(Vec<u64>),
    Hashed(HashSet<i64, FixedState>),
}

impl Seen {
    fn new(range: i64, size: usize) -> Result<Self> {
        let words = (range as u64).div_ceil(64);
        if words <= 32 * size as u64
            && let Ok(bits) = bytemuck::try_zeroed_vec(words as usize)
        {
            return Ok(Self::Bits(bits));
        }
        let mut set = HashSet::default();
        ensure!(
            set.try_reserve(2 * size).is_ok(),
            "there is not enough memory for {size} unique classes"
        );
        Ok(Self::Hashed(set))
    }

    /// Whether the class is new.
    #[inline(always)]
    fn insert(&mut self, class: i64) -> bool {
        match self {
            Self::Bits(words) => {
                let (word, bit) = (&mut words[class as usize / 64], 1 << (class as usize % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
            Self::Hashed(set) => set.insert(class),
        }
    }
}

macro_rules! samplers {
    ($($op:ident in $module:ident: $distribution:ty = |$attrs:ident| $new:expr, unique: $unique:expr $(, file: $file:expr)?;)*) => {$(
        impl Kernel<$op> for Sampler<$distribution> {
            type State = <$distribution as Distribution>::Tally;

            fn new($attrs: &$op) -> Result<(Self, Self::State)> {
                let distribution: $distribution = $new;
                let tally = distribution.first_tally()?;
                Ok((Self { distribution, unique: $unique }, tally))
            }

            $(fn files($attrs: &$op) -> Vec<PathBuf> {
                op_io::named([$file])
            })?

            fn check_state(&self, state: &Self::State) -> Result<()> {
                ensure!(self.distribution.fits(state), "the saved state is of other classes");
                Ok(())
            }
        }

        impl $module::Run for Sampler<$distribution> {
            fn run(&self, state: &mut Self::State, inputs: $module::Inputs, mut outputs: $module::Buffers) -> Result<()> {
                let counts = [outputs.true_expected_count.flat_mut(), outputs.sampled_expected_count.flat_mut()];
                self.sample(state, inputs.rng, inputs.true_classes.flat(), outputs.sampled_candidates.flat_mut(), counts)
            }
        }

        opwright::register_kernel!($op => Sampler<$distribution>);
    )*};
}

samplers! {
    UniformCandidateSampler in uniform_candidate_sampler:
        Uniform = |op| Uniform::new(op.range_max()), unique: op.unique();
    LogUniformCandidateSampler in log_uniform_candidate_sampler:
        LogUniform = |op| LogUniform::new(op.range_max()), unique: op.unique();
    LearnedUnigramCandidateSampler in learned_unigram_candidate_sampler:
        Learned = |op| Learned::new(op.range_max()), unique: op.unique();
    ThreadUnsafeUnigramCandidateSampler in thread_unsafe_unigram_candidate_sampler:
        Learned = |op| Learned::new(op.range_max()), unique: op.unique();
    FixedUnigramCandidateSampler in fixed_unigram_candidate_sampler:
        Fixed = |op| Fixed::new(op)?, unique: op.unique(), file: op.vocab_file();
    AllCandidateSampler in all_candidate_sampler:
        All = |op| All(op.num_sampled()), unique: false;
}
