//! Cuts sentences into pieces.

use std::ops::Range;

use op_io::is_space;
use opwright::{Error, Result, Strings, ensure};

use super::Merges;
use super::memory::{Memory, Part};
use super::seams::Seams;
use crate::random::{Floats, Key};
use crate::text::parallel;
use crate::text::ragged::Ragged;
use crate::text::words::Word;

/// The parts whose memory is fetched together.
const LOOKAHEAD: usize = 48;
const MAX_WORD_BYTES: usize = 1 << 28;
/// The blocks of random words that each sentence has to itself.
pub(super) const BLOCKS_PER_ROW: u128 = 1 << 28;

/// A part whose memory is being fetched. Sentences are short, so these wait across their ends.
struct Pending<'a> {
    part: Part<'a>,
    row: usize,
    most_merges: usize,
}

/// What one thread encodes with.
#[derive(Debug, Default)]
pub(in crate::text) struct Encoder(Memory);

impl Encoder {
    /// The pieces of some rows of `text`. Before each merge, a word goes on with `merge_prob`.
    ///
    /// A row draws from the part of `stream` that its `number` picks.
    pub fn encode(
        &mut self,
        merges: &Merges,
        text: &Strings,
        rows: Range<usize>,
        (merge_prob, stream): (f32, Key),
        number: impl Fn(usize) -> u64,
    ) -> Result<Ragged<i32>> {
        if merge_prob >= 1.0 {
            return self.add_rows(merges, &merges.seams, text, rows, |_| || usize::MAX);
        }
        // One draw gives the merges before the first stop: at least k, with probability p^k.
        let scale = 1.0 / f64::from(merge_prob).ln();
        self.add_rows(merges, &merges.word_seams, text, rows, |row| {
            let mut random = stream.skip(u128::from(number(row)) * BLOCKS_PER_ROW).rng();
            move || ((1.0 - random.f64()).ln() * scale) as usize
        })
    }

    /// `limits` gives a function for each row, which gives the most merges of each of its parts.
    fn add_rows<Limit: FnMut() -> usize>(
        &mut self,
        merges: &Merges,
        seams: &Seams,
        text: &Strings,
        rows: Range<usize>,
        limits: impl Fn(usize) -> Limit,
    ) -> Result<Ragged<i32>> {
        let (bytes, offsets) = (text.bytes(), text.offsets());
        let size = offsets[rows.end] - offsets[rows.start];
        let mut encoded = Ragged::with_capacity(rows.len(), size / 2 + 16);
        let (mut pending, first_row) = (Vec::with_capacity(LOOKAHEAD), rows.start);
        for row in rows.clone() {
            parallel::check_interrupt_at(offsets, row)?;
            let (row_start, mut limit) = (offsets[row], limits(row));
            seams.for_each_part(
                bytes,
                row_start..offsets[row + 1],
                #[inline(always)]
                |Range { start, end }| {
                    let has_space = is_space(bytes[start]);
                    let word = Word::within(bytes, start + usize::from(has_space)..end);
                    if !word.bytes.is_empty() {
                        let part = Part::new(word, has_space | (start == row_start));
                        self.0.prefetch(&part);
                        pending.push(Pending { part, row, most_merges: limit() });
                    }
                    if pending.len() < LOOKAHEAD {
                        Ok(())
                    } else {
                        self.add(merges, &mut pending, first_row, &mut encoded)
                    }
                },
            )?;
        }
        self.add(merges, &mut pending, first_row, &mut encoded)?;
        encoded.end_rows(rows.len());
        Ok(encoded)
    }

    /// Empties `pending` into `encoded`.
    #[inline(never)]
    fn add(
        &mut self,
        merges: &Merges,
        pending: &mut Vec<Pending<'_>>,
        first_row: usize,
        encoded: &mut Ragged<i32>,
    ) -> Result<()> {
        for Pending { part, row, most_merges } in &*pending {
            encoded.end_rows(row - first_row);
            if !self.0.recall(part, *most_merges, &mut encoded.values) {
                self.cut_anew(merges, part, *most_merges, &mut encoded.values).map_err(
                    |error| error.context(format_args!("element {row} of input `text`")),
                )?;
            }
        }
        pending.clear();
        Ok(())
    }

    #[inline(never)]
    fn cut_anew(
        &mut self,
        merges: &Merges,
        part: &Part<'_>,
        most: usize,
        ids: &mut Vec<i32>,
    ) -> Result<()> {
        ensure!(part.bytes.len() <= MAX_WORD_BYTES, "a word is longer than the limit of 256 MiB");
        let text = str::from_utf8(part.bytes).map_err(|_| Error::value("this is not UTF-8"))?;
        let start = ids.len();
        let made = merges.cut(text, part.starts_word, most, ids);
        if made < most {
            self.0.remember(part, &ids[start..], made);
        }
        Ok(())
    }
}
