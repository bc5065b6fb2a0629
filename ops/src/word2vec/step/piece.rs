//! Everything random about a run of words: which are kept, their windows and their negatives.
//!
//! Fetching the rows of negatives, from memory or from another core, costs more than training
//! them. So each set of negatives serves several steps while it is in the cache. Those steps are
//! more than a whole window apart, so no word meets a set twice, and each word's negatives are
//! distributed just as if they had been drawn for it alone.

use std::ops::Range;

use super::StepKernel;
use crate::random::{Below, Floats, Key, Rng};
use crate::word2vec::corpus::LINE_END;

/// How many steps use each set of negatives.
const USES: usize = 4;
/// A wider window is trained in parts, for the same reason as in [`Piece::inputs_at_once`].
pub(super) const MOST_INPUTS: usize = 10;
/// Text repeats a word within two places far more rarely than once in so many words.
const REPETITIVE: usize = 16;
/// The blocks of the stream that a call's subsampling may use, and likewise each piece's draws.
pub(super) const BLOCKS_PER_PART: u128 = 1 << 64;

/// Words that are ready to train on.
#[derive(Default)]
pub(super) struct Piece {
    /// Those that subsampling kept, the margins included.
    pub words: Vec<u32>,
    pub steps: Vec<Step>,
    /// The sets of negatives, one after another.
    pub negatives: Vec<u32>,
}

impl Piece {
    /// How many inputs may be trained at once.
    ///
    /// They all move before any sees what the others did. If many are the same word, as in runs
    /// of clicks on one item, that overshoots and diverges, so such words go one by one.
    pub fn inputs_at_once(&self) -> usize {
        let repeats = self.words.array_windows().filter(|[a, b, c]| (c == a) | (c == b)).count();
        if repeats * REPETITIVE > self.words.len() { 1 } else { MOST_INPUTS }
    }
}

/// Places in a piece's `words`.
pub(super) struct Step {
    pub centre: usize,
    /// Includes the centre.
    pub window: Range<usize>,
    /// Its place in the piece's `negatives`.
    pub negatives: Range<usize>,
    /// Whether it is the first step to use those.
    pub is_first_use: bool,
}

/// One call's words, and all else that its pieces are made from.
pub(super) struct Call<'a> {
    pub kernel: &'a StepKernel,
    pub words: &'a [i32],
    pub rates: [f32; 2],
    pub piece_len: usize,
    pub random: Key,
}

impl Call<'_> {
    /// The words beside a piece among which its first or last word finds its neighbours.
    fn margin(&self, of_len: impl Fn(usize) -> Range<usize>) -> Range<usize> {
        let Self { kernel, words, .. } = *self;
        let suffices = |margin: &Range<usize>| {
            let (mut chances, words) =
                (self.random.rng().at(margin.start as u64), &words[margin.clone()]);
            words.contains(&LINE_END)
                || words.iter().filter(|&&word| chances.f32() < kernel.keep[word as usize]).count()
                    >= kernel.window
        };
        let lens = std::iter::successors(Some(4 * kernel.window), |len| Some(2 * len));
        lens.take_while(|&len| len < self.piece_len)
            .map(&of_len)
            .find(suffices)
            .unwrap_or_else(|| of_len(self.piece_len))
    }

    /// Fills `piece`, and returns its learning rate and how many words it has seen.
    pub fn prepare(&self, number: usize, piece: &mut Piece) -> (f32, u64) {
        let Self { kernel, words, .. } = *self;
        let own = number * self.piece_len..words.len().min((number + 1) * self.piece_len);
        let before = self.margin(|len| own.start.saturating_sub(len)..own.start);
        let after = self.margin(|len| own.end..words.len().min(own.end + len));
        let read = before.start..after.end;

        // A word's fate depends on its position alone, so neighbouring pieces agree on it.
        let mut chances = self.random.rng().at(read.start as u64);
        let mut draws = self.random.skip(BLOCKS_PER_PART * (1 + number as u128)).rng();
        let reaches = Below::new(kernel.window as u64);
        piece.words.resize(read.len(), 0);
        piece.steps.clear();
        piece.negatives.clear();
        let (mut position, mut kept, mut seen) = (read.start, 0, 0);
        for line in words[read].split(|&word| word == LINE_END) {
            let (first, mut centres) = (kept, kept..kept);
            for &word in line {
                piece.words[kept] = word as u32;
                kept += usize::from(chances.f32() < kernel.keep[word as usize]);
                centres.start = if position < own.start { kept } else { centres.start };
                centres.end = if position < own.end { kept } else { centres.end };
                seen += u64::from(own.contains(&position));
                position += 1;
            }
            // The line end has a position too.
            chances.next_u32();
            position += 1;
            for centre in centres.filter(|_| kept - first > 1) {
                let reach = 1 + reaches.draw_u32(&mut draws) as usize;
                let window = centre.saturating_sub(reach).max(first)..kept.min(centre + reach + 1);
                // The period is odd and `USES` a power of two, so each set is renewed in its turn.
                let (step, period) = (piece.steps.len(), 2 * kernel.window + 1);
                let earlier = step.checked_sub(period).filter(|_| step % USES != 0);
                let negatives = earlier.map_or_else(
                    || {
                        let start = piece.negatives.len();
                        piece
                            .negatives
                            .extend((0..kernel.negatives).map(|_| kernel.table.draw(&mut draws)));
                        start..piece.negatives.len()
                    },
                    |earlier| piece.steps[earlier].negatives.clone(),
                );
                piece.steps.push(Step {
                    centre,
                    window,
                    negatives,
                    is_first_use: earlier.is_none(),
                });
            }
        }
        piece.words.truncate(kept);

        let progress = (own.start + own.end) as f32 / (2 * words.len()) as f32;
        (self.rates[0] + (self.rates[1] - self.rates[0]) * progress, seen)
    }
}
