//! The generator that a kernel draws from.

use std::convert::Infallible;

use rand::TryRng;
use rand::rand_core::utils::fill_bytes_via_next_word;

use super::Key;
use super::blocks::{self, WORDS};

/// The random numbers of one call. It has all the methods of [`rand::RngExt`], and any distribution
/// of `rand_distr` can sample from it.
#[derive(Clone, Debug)]
pub struct Philox {
    start: Key,
    made: u64,
    buffer: [u32; WORDS],
    next: usize,
    pub(super) reserved: Option<u128>,
}

impl Philox {
    #[inline]
    pub(super) fn new(start: Key) -> Self {
        Self { start, made: 0, buffer: [0; WORDS], next: WORDS, reserved: None }
    }

    /// Independent numbers for one part of a call, such as a row or a chunk.
    ///
    /// They depend only on the call's key and on `index`. So if each part has its own index, the
    /// result does not depend on which thread takes it.
    #[inline]
    #[must_use]
    pub fn split(&self, index: usize) -> Self {
        Self::new(self.start.split(index as u64))
    }

    /// The key at which it started.
    #[inline]
    pub fn key(&self) -> Key {
        self.start
    }

    /// Makes a seeded op's next call start so many blocks of four words after this one's key.
    ///
    /// Only a kernel that must match TensorFlow's draws needs this. It has no effect in an op with
    /// a gradient.
    #[inline]
    pub fn reserve(&mut self, blocks: u128) {
        self.reserved = Some(blocks);
    }

    /// How many words have been drawn.
    #[inline]
    pub fn position(&self) -> u64 {
        self.made + self.next as u64 - WORDS as u64
    }

    /// The same numbers, from the word at `position` on.
    #[inline]
    #[must_use]
    pub fn at(mut self, position: u64) -> Self {
        self.made = position - position % WORDS as u64;
        self.refill::<()>();
        self.next = position as usize % WORDS;
        self
    }

    // Generic, so that each kernel's crate compiles it with its own optimisation, and only if it is
    // used. `inline` would do that too, but would crowd the loops that draw.
    #[inline(never)]
    fn refill<InCallersCrate>(&mut self) {
        let from = self.start.skip((self.made / 4).into());
        blocks::fill_quickest::<InCallersCrate>(from, &mut self.buffer);
        self.made += WORDS as u64;
    }
}

impl TryRng for Philox {
    type Error = Infallible;

    #[inline(always)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let mut next = self.next;
        if next >= WORDS {
            self.refill::<()>();
            next = 0;
        }
        self.next = next + 1;
        Ok(self.buffer[next])
    }

    #[inline(always)]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        if let Some(&[low, high]) = self.buffer.get(self.next..).and_then(<[u32]>::first_chunk) {
            self.next += 2;
            return Ok(u64::from(low) | u64::from(high) << 32);
        }
        Ok(u64::from(self.try_next_u32()?) | u64::from(self.try_next_u32()?) << 32)
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        // The words go by the buffer, and only what is less than a pair of them goes singly.
        let (paired, tail) = bytes.split_at_mut(bytes.len() / 8 * 8);
        let mut rest = paired.as_chunks_mut::<4>().0;
        while !rest.is_empty() {
            if self.next >= WORDS {
                self.refill::<()>();
                self.next = 0;
            }
            let (words, part);
            words = &self.buffer[self.next..];
            (part, rest) = rest.split_at_mut(words.len().min(rest.len()));
            part.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
            self.next += part.len();
        }
        fill_bytes_via_next_word(tail, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::Rng;

    use super::*;

    fn take(mut rng: Philox, count: usize) -> Vec<u32> {
        (0..count).map(|_| rng.next_u32()).collect()
    }

    #[test]
    fn it_gives_the_published_words() {
        assert_eq!(take(Key::new(0, 0).rng(), 4), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
        assert_eq!(
            take(Key::new(1, 2).rng(), 5),
            [0xe73404cf, 0x8cedc5d3, 0x3f071736, 0x0a0afddd, 0xb7b4c173]
        );
    }

    #[test]
    fn the_lanes_of_every_level_carry_as_the_counter_does() {
        for counter in [u32::MAX.into(), u64::MAX.into(), u128::MAX].map(|edge| edge - 3) {
            let start = Key { key: 7, counter };
            let singly: Vec<u32> =
                (0..70).flat_map(|block| take(start.skip(block).rng(), 4)).collect();
            crate::tools::on_every_level(|| {
                assert_eq!(take(start.rng(), 280), singly);
                assert_eq!(take(start.rng().at(131), 149), singly[131..]);
            });
        }
    }

    #[test]
    fn filling_gives_the_words_of_single_draws() {
        for (skipped, len) in [(0, 0), (0, 3), (1, 8), (127, 13), (5, 2000)] {
            let [mut ours, mut theirs] = [(); 2].map(|()| Key::new(1, 2).rng().at(skipped));
            let (mut found, mut due) = (vec![0; len], vec![0; len]);
            ours.fill_bytes(&mut found);
            _ = fill_bytes_via_next_word(&mut due, || theirs.try_next_u64());
            assert_eq!((found, ours.next_u32()), (due, theirs.next_u32()));
        }
    }

    #[test]
    fn parts_share_no_numbers_with_each_other_or_with_nearby_keys() {
        let keys =
            (0..4).flat_map(|seed| (0..4).map(move |it| Key::from([seed / 2, seed % 2, it])));
        let mut seen = HashSet::new();
        for whole in keys.map(Key::rng) {
            let parts = (0..8).map(|index| whole.split(index));
            for mut part in parts.chain([whole.split(0).split(0)]) {
                assert!((0..64).all(|_| seen.insert(part.next_u64())));
            }
            assert!(seen.insert(whole.clone().next_u64()));
            assert_eq!(take(whole.clone().at(9).split(3), 4), take(whole.split(3), 4));
        }
    }
}
