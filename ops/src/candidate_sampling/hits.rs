//! The kernel of `ComputeAccidentalHits`.

use opwright::ndarray::ArcArray1;
use opwright::process::check_interrupt;
use opwright::{Flat, Result, ensure};

use super::ComputeAccidentalHits;
use super::compute_accidental_hits::{Inputs, Returned, Run};

/// Repeats on both sides multiply, so a call can be long. It looks for Ctrl-C this often.
const HITS_BETWEEN_LOOKS: usize = 1 << 16;

impl Run for ComputeAccidentalHits {
    fn run(&self, (): &mut (), inputs: Inputs) -> Result<Returned> {
        let (classes, num_true) = (inputs.true_classes.flat(), inputs.true_classes.ncols());
        let index = Index::new(inputs.sampled_candidates.flat());
        let (mut indices, mut ids) = (Vec::new(), Vec::new());
        for (place, &class) in classes.iter().enumerate() {
            for position in index.positions(class) {
                let has_room = indices.try_reserve(1).is_ok() && ids.try_reserve(1).is_ok();
                ensure!(has_room, "there is not enough memory for more than {} hits", ids.len());
                if ids.len() % HITS_BETWEEN_LOOKS == HITS_BETWEEN_LOOKS - 1 {
                    check_interrupt()?;
                }
                indices.push((place / num_true) as i32);
                ids.push(position as i64);
            }
        }
        let weights = ArcArray1::from_elem(ids.len(), f32::MIN);
        Ok(Returned { indices: indices.into(), ids: ids.into(), weights })
    }
}

opwright::register_kernel!(ComputeAccidentalHits);

/// A chained hash table over the candidates, in two flat arrays.
///
/// Building it takes no branch and no comparison, which a map that merged repeats would need.
struct Index<'a> {
    candidates: &'a [i64],
    /// For each bucket, 1 + the first position in it, or 0.
    heads: Vec<u32>,
    /// For each position, 1 + the next position in its bucket, or 0.
    links: Vec<u32>,
    shift: u32,
}

impl<'a> Index<'a> {
    fn new(candidates: &'a [i64]) -> Self {
        // Most lookups miss, and a sparse table lets them end at a branch that is well predicted.
        let buckets = (8 * candidates.len()).next_power_of_two().max(2);
        let (heads, links) = (vec![0; buckets], vec![0; candidates.len()]);
        let mut index = Self { candidates, heads, links, shift: 64 - buckets.ilog2() };
        for (position, &class) in candidates.iter().enumerate().rev() {
            let bucket = index.bucket(class);
            index.links[position] =
                std::mem::replace(&mut index.heads[bucket], position as u32 + 1);
        }
        index
    }

    /// Fibonacci hashing, which spreads neighbouring ids most evenly.
    fn bucket(&self, class: i64) -> usize {
        ((class as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }

    /// The positions that hold `class`, rising.
    fn positions(&self, class: i64) -> impl Iterator<Item = usize> {
        let follow = |link: u32| (link as usize).checked_sub(1);
        std::iter::successors(follow(self.heads[self.bucket(class)]), move |&at| {
            follow(self.links[at])
        })
        .filter(move |&position| self.candidates[position] == class)
    }
}
