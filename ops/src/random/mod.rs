//! TensorFlow's random numbers, bit for bit.

mod alias;

pub(crate) use alias::AliasTable;
pub(crate) use opwright::rand::Rng;
pub(crate) use opwright::random::{Key, Philox};

/// TensorFlow's floats, uniform in `[0, 1)`.
pub(crate) trait Floats: Rng {
    /// From the low 23 bits of a word.
    #[inline(always)]
    fn f32(&mut self) -> f32 {
        f32::from_bits(1_f32.to_bits() | self.next_u32() & 0x7f_ffff) - 1.0
    }

    #[inline(always)]
    fn f64(&mut self) -> f64 {
        unit_f64(self.next_u64())
    }
}

impl Floats for Philox {}

/// TensorFlow's double in `[0, 1)` for a pair of words: from the low 20 bits of one and all of the next.
#[inline(always)]
pub(crate) fn unit_f64(words: u64) -> f64 {
    f64::from_bits(1_f64.to_bits() | words.rotate_left(32) & ((1 << 52) - 1)) - 1.0
}

/// Draws integers below a bound as TensorFlow does, with a multiplication for its division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Below {
    bound: u64,
    reciprocal: u64,
    /// Draws under these would favour small results, so they are rejected.
    least_u32: u32,
    least_u64: u64,
}

impl Below {
    pub fn new(bound: u64) -> Self {
        let least_u32 = ((1 << 32) % bound) as u32;
        Self {
            bound,
            reciprocal: u64::MAX / bound,
            least_u32,
            least_u64: bound.wrapping_neg() % bound,
        }
    }

    /// A draw from single words. The bound must fit in 32 bits.
    #[inline(always)]
    pub fn draw_u32(self, rng: &mut Philox) -> u32 {
        loop {
            let word = rng.next_u32();
            if word >= self.least_u32 {
                return self.remainder(word.into()) as u32;
            }
        }
    }

    /// A draw from pairs of words.
    #[inline(always)]
    pub fn draw_u64(self, rng: &mut Philox) -> u64 {
        loop {
            let pair = rng.next_u64();
            if pair >= self.least_u64 {
                return self.remainder(pair);
            }
        }
    }

    /// Barrett's reduction: the estimated quotient is right, or one too small.
    #[inline(always)]
    fn remainder(self, value: u64) -> u64 {
        let quotient = ((u128::from(value) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = value - quotient * self.bound;
        rest.min(rest.wrapping_sub(self.bound))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remainder_is_that_of_a_division() {
        let mut rng = Key::new(1, 2).rng();
        let edges = [1, 2, 3, 1 << 31, u32::MAX.into(), (1 << 62) + 1, i64::MAX as u64];
        for bound in
            edges.into_iter().chain((1..63).map(|shift| (0x9e37_79b9_7f4a_7c15 >> shift) | 1))
        {
            let random = std::iter::repeat_with(|| rng.next_u64()).take(200);
            for value in random.chain([0, bound - 1, bound, u64::MAX]) {
                assert_eq!(
                    Below::new(bound).remainder(value),
                    value % bound,
                    "{value} mod {bound}"
                );
            }
        }
    }
}
