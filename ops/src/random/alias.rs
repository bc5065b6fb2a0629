//! Walker's alias method, built in TensorFlow's order so that equal seeds draw equal ids.

use super::{Below, Floats, Philox};

/// Draws an index with probability proportional to its weight, in constant time.
#[derive(Debug)]
pub(crate) struct AliasTable {
    entries: Vec<Entry>,
    below: Below,
}

/// Both halves share a cache line, so a draw misses at most once.
#[derive(Clone, Copy, Debug)]
struct Entry {
    keep: f32,
    alias: u32,
}

impl AliasTable {
    /// There must be fewer than 2^32 weights, all finite, none negative and not all zero.
    pub fn new(weights: &[f32]) -> Self {
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        let count = weights.len() as f32;
        let share = |&weight: &f32| match weight * count {
            product if product.is_finite() => f64::from(product) / total,
            _ => f64::from(weight) * f64::from(count) / total,
        };
        let mut shares: Vec<f64> = weights.iter().map(share).collect();
        let indices = 0..weights.len() as u32;
        let mut entries: Vec<Entry> =
            indices.clone().map(|alias| Entry { keep: 1.0, alias }).collect();
        let (mut small, mut large): (Vec<u32>, Vec<u32>) =
            indices.partition(|&it| shares[it as usize] < 1.0);
        while let (Some(&low), Some(&high)) = (small.last(), large.last()) {
            small.pop();
            entries[low as usize] = Entry { keep: shares[low as usize] as f32, alias: high };
            shares[high as usize] -= 1.0 - shares[low as usize];
            if shares[high as usize] < 1.0 {
                small.extend(large.pop());
            }
        }
        Self { entries, below: Below::new(weights.len() as u64) }
    }

    /// TensorFlow's draw. Its chance has 23 bits, so it gives an index of tiny weight too often.
    #[inline(always)]
    pub fn draw(&self, rng: &mut Philox) -> u32 {
        self.choose(rng, |_, chance, keep| chance < keep)
    }

    /// The same, with further bits in the rare case that they decide.
    #[inline(always)]
    pub fn draw_exactly(&self, rng: &mut Philox) -> u32 {
        self.choose(rng, |rng, chance, keep| {
            let margin = keep - chance;
            // Whether it lies between 0 and one step of `chance`, in one branch that is predictable.
            if (1..f32::EPSILON.to_bits()).contains(&margin.to_bits()) {
                std::hint::cold_path();
                return rng.f64() * f64::from(f32::EPSILON) < margin.into();
            }
            chance < keep
        })
    }

    #[inline(always)]
    fn choose(&self, rng: &mut Philox, keeps: impl Fn(&mut Philox, f32, f32) -> bool) -> u32 {
        let chance = rng.f32();
        let index = self.below.draw_u32(rng);
        let Entry { keep, alias } = self.entries[index as usize];
        std::hint::select_unpredictable(keeps(rng, chance, keep), index, alias)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Key;

    #[test]
    fn an_exact_draw_does_not_round_a_tiny_weight_up() {
        let (table, key) = (AliasTable::new(&[1e-20, 1.0]), Key::new(1, 2));
        // The first draw at which TensorFlow's way gives the tiny weight.
        let mut rng = key.rng();
        while table.draw(&mut rng) == 1 {}
        let start = rng.position() - 2;
        assert_eq!(table.draw(&mut key.rng().at(start)), 0);
        assert_eq!(table.draw_exactly(&mut key.rng().at(start)), 1);

        let (table, mut rngs) = (AliasTable::new(&[1.0, 2.0, 5.0]), [key.rng(), key.rng()]);
        assert!((0..1000).all(|_| table.draw(&mut rngs[0]) == table.draw_exactly(&mut rngs[1])));
    }
}
