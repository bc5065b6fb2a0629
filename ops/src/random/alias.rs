//! Walker's alias method, built in TensorFlow's order so that equal seeds draw equal ids.

use super::{Below, Words};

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

    #[inline(always)]
    pub fn draw(&self, words: &mut Words) -> u32 {
        let chance = words.f32();
        let index = self.below.draw_u32(words);
        let Entry { keep, alias } = self.entries[index as usize];
        std::hint::select_unpredictable(chance < keep, index, alias)
    }
}
