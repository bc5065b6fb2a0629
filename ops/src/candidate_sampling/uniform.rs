//! The distributions that a formula gives.

use opwright::Result;
use opwright::rand::RngExt;
use opwright::tools::simd::prelude::*;
use opwright::tools::{exp, ln_1p};
use opwright::vectorized;

use super::sampler::Distribution;
use crate::random::{Below, Philox, unit_f64};

/// Every class is as likely as any other.
#[derive(Debug)]
pub struct Uniform {
    range: i64,
    below: Below,
}

impl Uniform {
    pub(super) fn new(range: i64) -> Self {
        Self { range, below: Below::new(range as u64) }
    }
}

impl Distribution for Uniform {
    type Tally = ();

    fn range(&self) -> i64 {
        self.range
    }

    fn first_tally(&self) -> Result<()> {
        Ok(())
    }

    fn draw(&self, (): &(), rng: &mut Philox, classes: &mut [i64]) {
        let below = self.below;
        classes.fill_with(|| below.draw_u64(rng) as i64);
    }

    fn probabilities(&self, (): &(), _: &[i64], out: &mut [f32]) {
        out.fill((1.0 / self.range as f64) as f32);
    }
}

/// Zipf's law.
#[derive(Debug)]
pub struct LogUniform {
    range: i64,
    log_range: f64,
}

impl LogUniform {
    pub(super) fn new(range: i64) -> Self {
        Self { range, log_range: (range as f64).ln_1p() }
    }

    /// The definition, by the C library's `exp`.
    fn class(&self, exponent: f64) -> i64 {
        (exponent.exp() as i64 - 1) % self.range
    }

    /// Our vector `exp` differs from the C library's in its last bits, which changes the class
    /// only if the result is nearly whole. Those few draws are redone by the definition.
    #[inline(always)]
    fn draw_vectors<S: Simd>(&self, simd: S, rng: &mut Philox, classes: &mut [i64]) {
        const MARGIN: f64 = 1e-13;
        const BATCH: usize = 64;
        for classes in classes.chunks_mut(BATCH) {
            let (mut words, mut powers) = ([0; BATCH], [0.0; BATCH]);
            rng.fill(&mut words[..classes.len()]);
            let (log_range, len) = (self.log_range, classes.len().next_multiple_of(S::f64s::LEN));
            for (power, &word) in powers[..len].iter_mut().zip(&words) {
                *power = exp(unit_f64(word) * log_range);
            }
            let vectors = words.chunks_exact(S::f64s::LEN).zip(powers.chunks_exact(S::f64s::LEN));
            for (classes, (words, powers)) in classes.chunks_mut(S::f64s::LEN).zip(vectors) {
                let power = S::f64s::from_slice(simd, powers);
                let (low, high) =
                    ((power * (1.0 - MARGIN)).floor(), (power * (1.0 + MARGIN)).floor());
                if classes.len() == S::f64s::LEN && low.simd_eq(high).all_true() {
                    (low.to_int::<S::i64s>() - 1).store_slice(classes);
                } else {
                    for (class, &word) in classes.iter_mut().zip(words) {
                        *class = self.class(unit_f64(word) * log_range);
                    }
                }
            }
        }
    }
}

impl Distribution for LogUniform {
    type Tally = ();

    fn range(&self) -> i64 {
        self.range
    }

    fn first_tally(&self) -> Result<()> {
        Ok(())
    }

    fn draw(&self, (): &(), rng: &mut Philox, classes: &mut [i64]) {
        vectorized!(simd => self.draw_vectors(simd, rng, classes));
    }

    fn probabilities(&self, (): &(), classes: &[i64], out: &mut [f32]) {
        let log_range = self.log_range as f32;
        vectorized!({
            // Before AVX-512, this conversion would keep the loop below from being vectorised.
            out.iter_mut().zip(classes).for_each(|(out, &class)| *out = class as f32);
            // This keeps its accuracy for huge classes, where a ratio of neighbours is 1.
            out.iter_mut()
                .for_each(move |it| *it = (ln_1p((*it + 1.0).recip()) / log_range).min(1.0));
        });
    }
}

/// Each of so many classes, once.
#[derive(Debug)]
pub struct All(pub(super) i64);

impl Distribution for All {
    type Tally = ();

    fn range(&self) -> i64 {
        self.0
    }

    fn first_tally(&self) -> Result<()> {
        Ok(())
    }

    fn draw(&self, (): &(), rng: &mut Philox, classes: &mut [i64]) {
        self.draw_from(&(), rng, 0, classes);
    }

    fn draw_from(&self, (): &(), _: &mut Philox, first: usize, classes: &mut [i64]) {
        classes.iter_mut().zip(first as i64..).for_each(|(class, number)| *class = number);
    }

    fn probabilities(&self, (): &(), _: &[i64], out: &mut [f32]) {
        out.fill(1.0);
    }

    fn expected_counts(&self, (): &(), classes: &[i64], _: usize, _: u64, out: &mut [f32]) {
        self.probabilities(&(), classes, out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Floats, Key};
    use opwright::tools::on_every_level;

    #[test]
    fn vector_draws_equal_the_definition() {
        on_every_level(|| {
            for range in [1, 2, 50_000, 1 << 31, 1 << 42, i64::MAX] {
                let zipf = LogUniform::new(range);
                let mut classes = vec![0; 20_003];
                zipf.draw(&(), &mut Key::new(3, 4).rng(), &mut classes);
                let mut rng = Key::new(3, 4).rng();
                assert!(
                    classes.iter().all(|&class| class == zipf.class(rng.f64() * zipf.log_range))
                );
            }
        });
    }
}
