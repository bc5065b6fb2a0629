//! The arithmetic of one step: some input rows against a label and its negatives.
//!
//! All inputs of a window share the same output rows, which makes a step three tiny matrix
//! products (Ji et al., arXiv:1611.06172):
//!
//! ```text
//! G = rate * (truth - sigmoid(In * Out'))     In += G * Out     Out += G' * In
//! ```
//!
//! They are done in registers, straight on the tables. A tile is two inputs by six outputs: its
//! twelve sums fit the registers of every instruction set, and fill most of one sigmoid.

use opwright::tools::simd::prelude::*;
use opwright::tools::{exp, ln};

use super::hogwild::{Row, Weights};

const TILE_INPUTS: usize = 2;
pub(super) const TILE_OUTPUTS: usize = 6;
const LANES: usize = 16;

/// The lanes of each input: one for each output, and zeros after.
const STRIDE: usize = LANES / TILE_INPUTS;

/// A value for each pair of a tile: first its logit, and then its gradient.
type Tile = [f32; LANES];

/// One thread's means to take steps.
pub(super) struct Stepper<'id, S: Simd> {
    simd: S,
    weights: Weights<'id>,
    rate: f32,
    tiles: Vec<Tile>,
    loss: Loss<S>,
}

/// A sum of terms `max(-margin, 0) + ln(1 + odds)`, where the odds are at most 1.
///
/// The second parts are multiplied up, so that one logarithm serves many of them.
struct Loss<S: Simd> {
    settled: S::f64s,
    twice_excess: S::f32s,
    product: S::f32s,
    factors: u32,
}

impl<S: Simd> Loss<S> {
    /// So many factors of at most 2 cannot overflow.
    const MOST_FACTORS: u32 = 64;

    #[inline(always)]
    fn new(settled: S::f64s) -> Self {
        let zero = S::f32s::splat(settled.token(), 0.0);
        Self { settled, twice_excess: zero, product: zero + 1.0, factors: 0 }
    }

    #[inline(always)]
    fn add(&mut self, margin: S::f32s, odds: S::f32s) {
        // Not `max`, so that a margin which is not finite shows in the loss.
        self.twice_excess += margin.abs() - margin;
        self.product = self.product.mul_add(odds, self.product);
        self.factors += 1;
        if self.factors == Self::MOST_FACTORS {
            *self = Self::new(self.lanes());
        }
    }

    #[inline(always)]
    fn lanes(&self) -> S::f64s {
        let (low, high) = self.twice_excess.mul_add(0.5, each::<S>(self.product, ln)).widen();
        self.settled + low + high
    }
}

impl<'id, S: Simd> Stepper<'id, S> {
    #[inline(always)]
    pub fn new(simd: S, weights: Weights<'id>, rate: f32, most_inputs: usize) -> Self {
        let tiles = vec![[0.0; LANES]; most_inputs.div_ceil(TILE_INPUTS)];
        Self { simd, weights, rate, tiles, loss: Loss::new(S::f64s::splat(simd, 0.0)) }
    }

    /// The sum of the loss over all terms so far.
    #[inline(always)]
    pub fn loss(&self) -> f64 {
        self.loss.lanes().reduce_sum()
    }

    /// Trains each input to tell the first output from the others.
    #[inline(always)]
    pub fn step(&mut self, inputs: &[Row<'id>], mut outputs: &[Row<'id>]) {
        let mut first_sign = 1.0;
        while !outputs.is_empty() {
            macro_rules! group {
                ($($len:literal)*) => {
                    match outputs.len().min(TILE_OUTPUTS) {
                        $($len => {
                            let (group, rest) = outputs.split_first_chunk::<$len>().expect("its length was matched");
                            self.group(inputs, *group, first_sign);
                            rest
                        })*
                        _ => unreachable!(),
                    }
                };
            }
            outputs = group!(6 5 4 3 2 1);
            first_sign = -1.0;
        }
    }

    /// `first_sign` is 1 if the first of `outputs` is the label, and -1 if it too is a negative.
    #[inline(always)]
    fn group<const N: usize>(
        &mut self,
        inputs: &[Row<'id>],
        outputs: [Row<'id>; N],
        first_sign: f32,
    ) {
        let (simd, weights) = (self.simd, self.weights);
        let tiles = &mut self.tiles[..inputs.len().div_ceil(TILE_INPUTS)];
        let (pairs, odd) = inputs.as_chunks::<TILE_INPUTS>();
        for (tile, pair) in tiles.iter_mut().zip(pairs) {
            logits(simd, &weights, *pair, outputs, tile);
        }
        if let (&[input], Some(tile)) = (odd, tiles.last_mut()) {
            logits(simd, &weights, [input], outputs, tile);
        }
        // A pass of its own, in which the long chains of several sigmoids overlap.
        let used =
            &mut tiles.as_flattened_mut()[..(inputs.len() * STRIDE).next_multiple_of(S::f32s::LEN)];
        gradients::<S, N>(simd, used, inputs.len(), first_sign, self.rate, &mut self.loss);

        let gradients = tiles.as_flattened().as_chunks::<STRIDE>().0;
        weights.for_columns(
            simd,
            #[inline(always)]
            |columns| {
                let mut before = [S::f32s::splat(simd, 0.0); N];
                let mut changes = before;
                for output in 0..N {
                    before[output] = columns.load(outputs[output]);
                }
                for (&input, gradients) in inputs.iter().zip(gradients) {
                    let old = columns.load(input);
                    let mut new = old;
                    for output in 0..N {
                        new = before[output].mul_add(gradients[output], new);
                        changes[output] = old.mul_add(gradients[output], changes[output]);
                    }
                    columns.store(input, new);
                }
                // Loaded again, since a row may stand twice among the outputs.
                for output in 0..N {
                    columns.store(outputs[output], columns.load(outputs[output]) + changes[output]);
                }
            },
        );
    }
}

/// Fills a tile with the dot products of its pairs.
#[inline(always)]
fn logits<'id, S: Simd, const M: usize, const N: usize>(
    simd: S,
    weights: &Weights<'id>,
    inputs: [Row<'id>; M],
    outputs: [Row<'id>; N],
    tile: &mut Tile,
) {
    let zero = S::f32s::splat(simd, 0.0);
    let mut sums = [zero; LANES];
    weights.for_columns(
        simd,
        #[inline(always)]
        |columns| {
            for output in 0..N {
                let values = columns.load(outputs[output]);
                for input in 0..M {
                    sums[input * STRIDE + output] =
                        columns.load(inputs[input]).mul_add(values, sums[input * STRIDE + output]);
                }
            }
        },
    );
    // Each round adds neighbouring lanes and packs two vectors into one, until a lane is a sum.
    let (lanes, mut count) = (S::f32s::LEN, LANES);
    while count > LANES / lanes {
        count /= 2;
        for index in 0..count {
            let (even, odd) = sums[2 * index].deinterleave(sums[2 * index + 1]);
            sums[index] = even + odd;
        }
    }
    for (sums, lanes) in sums.iter().zip(tile.chunks_exact_mut(lanes)) {
        sums.store_slice(lanes);
    }
}

/// Turns the logits of so many inputs into gradients, and adds their terms to `loss`.
#[inline(always)]
fn gradients<S: Simd, const N: usize>(
    simd: S,
    values: &mut [f32],
    inputs: usize,
    first_sign: f32,
    rate: f32,
    loss: &mut Loss<S>,
) {
    let lanes = S::f32s::LEN;
    let [firsts, others] = &const { masks(N) };
    for (values, start) in values.chunks_exact_mut(lanes).zip((0..).step_by(lanes)) {
        // The last vector may reach past the last input, as the masks' last third does.
        let offset = start % STRIDE + if start / STRIDE + 1 == inputs { STRIDE } else { 0 };
        let first = S::f32s::from_slice(simd, &firsts[offset..offset + lanes]);
        let other = S::f32s::from_slice(simd, &others[offset..offset + lanes]);
        let signs = first * first_sign - other;
        let margin = S::f32s::from_slice(simd, values) * signs;
        // The limit keeps gradients clear of subnormal floats, which are slow on some CPUs.
        let odds = each::<S>((-margin.abs()).max(-30.0), exp);
        let error = margin.simd_gt(0.0).select(odds, S::f32s::splat(simd, 1.0)) / (odds + 1.0);
        (error * (signs * rate)).store_slice(values);
        loss.add(margin, odds * (first + other));
    }
}

/// `function` of each lane, which the compiler makes one piece of vector code.
#[inline(always)]
fn each<S: Simd>(mut vector: S::f32s, function: impl Fn(f32) -> f32) -> S::f32s {
    for lane in vector.as_mut_slice() {
        *lane = function(*lane);
    }
    vector
}

/// For two inputs and a missing third: ones at each first output, and ones at the other outputs.
const fn masks(outputs: usize) -> [[f32; 3 * STRIDE]; 2] {
    let (mut masks, mut lane) = ([[0.0; 3 * STRIDE]; 2], 0);
    while lane < 2 * STRIDE {
        if lane % STRIDE < outputs {
            masks[!lane.is_multiple_of(STRIDE) as usize][lane] = 1.0;
        }
        lane += 1;
    }
    masks
}
