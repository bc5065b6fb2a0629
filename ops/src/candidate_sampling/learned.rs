//! A distribution that follows the true classes.
//!
//! Counts live in a tree of running sums with sixteen children a node. A node is one cache line,
//! and one vector comparison finds the child, so a million classes take five steps.

use opwright::tools::simd::prelude::*;
use opwright::tools::simd::u32x16;
use opwright::vectorized;
use opwright::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::sampler::Distribution;
use crate::random::{Below, Philox};

const FAN_OUT: usize = 16;
/// TensorFlow stops counting here.
const MAX_TOTAL: u32 = i32::MAX as u32;
const CHILDREN: [u32; FAN_OUT] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The shape of the tree.
#[derive(Debug)]
pub struct Learned {
    range: u32,
    /// From the root down: each level's first node, and log2 of the classes under each child.
    levels: Vec<(usize, u32)>,
    node_count: usize,
}

/// The counts beyond the 1 that each class starts with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counts {
    nodes: Vec<Node>,
    total: u32,
}

/// For each child, the sum over that child and those before it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(align(64))]
struct Node([u32; FAN_OUT]);

impl Learned {
    pub(super) fn new(range: i64) -> Self {
        let depth = (range as u32).next_power_of_two().ilog2().div_ceil(4).max(1);
        let (mut levels, mut node_count) = (Vec::new(), 0);
        for shift in (0..depth).rev().map(|height| 4 * height) {
            levels.push((node_count, shift));
            node_count += ((range as usize - 1) >> shift) / FAN_OUT + 1;
        }
        Self { range: range as u32, levels, node_count }
    }

    /// A batch descends level by level, so that its cache misses overlap.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, counts: &Counts, rng: &mut Philox, classes: &mut [i64]) {
        const BATCH: usize = 64;
        let below = Below::new(counts.total.into());
        for classes in classes.chunks_mut(BATCH) {
            let mut rests = [0; BATCH];
            for rest in &mut rests[..classes.len()] {
                *rest = below.draw_u32(rng);
            }
            classes.fill(0);
            for &(first, shift) in &self.levels {
                // The starting counts. Children past the last class have them too, out of reach.
                let ones = (u32x16::load_array(simd, CHILDREN) + 1)
                    .min(self.range.div_ceil(1 << shift))
                    << shift;
                for (node, rest) in classes.iter_mut().zip(&mut rests) {
                    let sums = &counts.nodes[first + *node as usize].0;
                    let passed = (u32x16::load_array_ref(simd, sums) + ones).simd_le(*rest);
                    let child = passed.to_bitmask().count_ones();
                    *rest -= sum_before(sums, child as usize) + (child << shift);
                    *node = *node * FAN_OUT as i64 + i64::from(child);
                }
            }
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, counts: &mut Counts, classes: &[i64]) {
        let children = u32x16::load_array(simd, CHILDREN);
        // Class by class, so that updates of the same node are several instructions apart.
        for &class in classes {
            for &(first, shift) in &self.levels {
                let child = class as usize >> shift;
                let node = &mut counts.nodes[first + child / FAN_OUT].0;
                let sums = u32x16::load_array_ref(simd, node);
                children.simd_ge((child % FAN_OUT) as u32).select(sums + 1, sums).store_array(node);
            }
        }
    }
}

#[inline(always)]
fn sum_before(sums: &[u32; FAN_OUT], child: usize) -> u32 {
    std::hint::select_unpredictable(child == 0, 0, sums[child.wrapping_sub(1) % FAN_OUT])
}

impl Distribution for Learned {
    type Tally = Counts;

    fn range(&self) -> i64 {
        self.range.into()
    }

    fn first_tally(&self) -> Result<Counts> {
        let mut nodes = Vec::new();
        let has_room = nodes.try_reserve_exact(self.node_count).is_ok();
        ensure!(has_room, "there is not enough memory for `range_max` = {}", self.range);
        nodes.resize(self.node_count, Node::default());
        Ok(Counts { nodes, total: self.range })
    }

    fn draw(&self, counts: &Counts, rng: &mut Philox, classes: &mut [i64]) {
        vectorized!(simd => self.search(simd, counts, rng, classes));
    }

    fn probabilities(&self, counts: &Counts, classes: &[i64], out: &mut [f32]) {
        let leaves = &counts.nodes[self.levels[self.levels.len() - 1].0..];
        for (out, &class) in out.iter_mut().zip(classes) {
            let (sums, child) = (&leaves[class as usize / FAN_OUT].0, class as usize % FAN_OUT);
            *out = (1 + sums[child] - sum_before(sums, child)) as f32 / counts.total as f32;
        }
    }

    fn learn(&self, counts: &mut Counts, classes: &[i64]) {
        let classes = &classes[..classes.len().min((MAX_TOTAL - counts.total) as usize)];
        vectorized!(simd => self.add(simd, counts, classes));
        counts.total += classes.len() as u32;
    }

    fn fits(&self, counts: &Counts) -> bool {
        counts.nodes.len() == self.node_count
            && counts.total <= MAX_TOTAL
            && counts.total.checked_sub(self.range) == Some(counts.nodes[0].0[FAN_OUT - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Key;
    use opwright::tools::on_every_level;

    #[test]
    fn the_tree_finds_what_a_scan_of_the_counts_finds() {
        on_every_level(|| {
            for range in [1, 15, 16, 17, 256, 257, 5000] {
                let tree = Learned::new(range);
                let mut counts = tree.first_tally().unwrap();
                let seen: Vec<i64> = (0..300).map(|step| step * step % range).collect();
                tree.learn(&mut counts, &seen);
                let mut tickets: Vec<i64> = (0..range).chain(seen).collect();
                tickets.sort_unstable();

                let mut classes = [0; 500];
                tree.draw(&counts, &mut Key::new(5, 6).rng(), &mut classes);
                let (below, mut rng) = (Below::new(tickets.len() as u64), Key::new(5, 6).rng());
                assert_eq!(classes, [(); 500].map(|()| tickets[below.draw_u32(&mut rng) as usize]));
            }
        });
    }

    #[test]
    fn counting_stops_at_the_largest_total() {
        let tree = Learned::new(3);
        let mut counts =
            Counts { nodes: vec![Node([MAX_TOTAL - 5; FAN_OUT])], total: MAX_TOTAL - 2 };
        tree.learn(&mut counts, &[1, 2, 2, 2]);
        assert_eq!(counts.total, MAX_TOTAL);
        assert_eq!(counts.nodes[0].0[..3], [MAX_TOTAL - 5, MAX_TOTAL - 4, MAX_TOTAL - 3]);
    }
}
