//! Cuts one word into pieces.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use opwright::bstr::ByteSlice;
use opwright::vectorized;

use super::long_word;
use super::seams::Seams;
use crate::text::vocabulary::{MAX_TOKENS, UNK, Vocabulary, WORD_START};

/// What two pieces that do not join give. It is higher than every id.
pub(super) const NONE: i32 = MAX_TOKENS as i32;
/// Up to this many pieces, searching them all for each merge is quicker than keeping a queue.
const MOST_SEARCHED: usize = 160;

/// Which pieces join to which.
#[derive(Debug)]
pub(in crate::text) struct Merges {
    pub vocabulary: Vocabulary,
    pub(super) seams: Seams,
    /// A word that may stop early has one count of merges, so it cannot be taken apart.
    pub(super) word_seams: Seams,
    word_start: i32,
    /// What an unknown character is spelled with, in place of `<unk>`.
    bytes: Option<Vec<i32>>,
    ascii: [i32; 128],
    joined: HashMap<(i32, i32), i32, RandomState>,
    /// The same for two ASCII characters, with which most merging starts. It fits in the cache.
    ascii_joined: Vec<[i32; 128]>,
}

impl Merges {
    pub fn new(vocabulary: Vocabulary) -> Self {
        let tokens = vocabulary.tokens().clone();
        let mut pieces: Vec<_> = (0..).zip(tokens.iter().map(|it| it.to_str_lossy())).collect();
        pieces.sort_by_cached_key(|(_, piece)| piece.chars().count());
        // An unknown character joins as `<unk>`, so a piece that holds that has several origins.
        let (by_any_cut, by_last_merge): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|(_, piece)| piece.chars().count() <= 2 || piece.contains(UNK));

        let mut joined = HashMap::with_capacity_and_hasher(pieces.len(), RandomState::default());
        for (id, piece) in by_any_cut {
            let halves = |(cut, _)| vocabulary.id(&piece[..cut]).zip(vocabulary.id(&piece[cut..]));
            joined.extend(piece.char_indices().filter_map(halves).map(|pair| (pair, *id)));
        }
        let bytes = vocabulary.byte_ids();
        let unknown = |c: usize| bytes.as_ref().map_or(vocabulary.unk, |bytes| bytes[c]);
        let ascii = std::array::from_fn(|c| vocabulary.id([c as u8]).unwrap_or(unknown(c)));
        let join = |pair| joined.get(&pair).copied().unwrap_or(NONE);
        let mut merges = Self {
            seams: Seams::of(&vocabulary),
            word_seams: Seams::between_words(),
            word_start: vocabulary.id(WORD_START).unwrap_or(vocabulary.unk),
            bytes,
            ascii,
            ascii_joined: ascii
                .iter()
                .map(|&left| ascii.map(|right| join((left, right))))
                .collect(),
            joined,
            vocabulary,
        };

        // Inside a word, a piece's characters merge just as they do alone. So of all the pairs that
        // spell it only one can occur, and leaving the others out keeps the table in the cache.
        let mut ids = Vec::new();
        for (id, piece) in by_last_merge {
            ids.clear();
            merges.cut(piece, false, usize::MAX, &mut ids);
            if let [left, right] = ids[..]
                && piece.as_bytes().strip_prefix(tokens[left as usize].as_bytes())
                    == Some(tokens[right as usize].as_bytes())
            {
                merges.joined.insert((left, right), *id);
            }
        }
        merges
    }

    /// Adds the pieces of a word, or of a part of one, to `ids`. Returns the merges made.
    pub(super) fn cut(
        &self,
        text: &str,
        starts_word: bool,
        most: usize,
        ids: &mut Vec<i32>,
    ) -> usize {
        let start = ids.len();
        ids.extend(starts_word.then_some(self.word_start));
        let ascii = if text.is_ascii() { text.as_bytes() } else { &[] };
        if !ascii.is_empty() {
            ids.extend(ascii.iter().map(|byte| self.ascii[usize::from(byte & 0x7f)]));
        } else {
            for (at, c) in text.char_indices() {
                let c = &text.as_bytes()[at..at + c.len_utf8()];
                match (self.vocabulary.id(c), &self.bytes) {
                    (None, Some(bytes)) => ids.extend(c.iter().map(|&it| bytes[usize::from(it)])),
                    (id, _) => ids.push(id.unwrap_or(self.vocabulary.unk)),
                }
            }
        }
        let pieces = &mut ids[start..];
        vectorized!(_simd => match pieces.len() {
            0..=16 => self.merge_by_search::<16>(pieces, ascii, most),
            17..=48 => self.merge_by_search::<48>(pieces, ascii, most),
            49..=MOST_SEARCHED => self.merge_by_search::<MOST_SEARCHED>(pieces, ascii, most),
            _ => long_word::merge(pieces, most, |left, right| self.join(left, right)),
        });
        let mut kept = 0;
        for index in 0..pieces.len() {
            pieces[kept] = pieces[index];
            kept += usize::from(pieces[index] != NONE);
        }
        let merges = pieces.len() - kept;
        ids.truncate(start + kept);
        merges
    }

    #[inline(always)]
    fn join(&self, left: i32, right: i32) -> i32 {
        self.joined.get(&(left, right)).copied().unwrap_or(NONE)
    }

    /// Merges at most `N` pieces. A merged piece takes its left part's place, and `NONE` its right's.
    /// `ascii` spells the last of them.
    #[inline(always)]
    fn merge_by_search<const N: usize>(&self, pieces: &mut [i32], ascii: &[u8], most: usize) {
        // The joined id above the position, so that the least is the leftmost of the lowest id.
        let rank = |joined: i32, at: usize| (joined << 8) | at as i32;
        let mut ranks = [rank(NONE, 0); N];
        let mut next: [u8; N] = std::array::from_fn(|at| at as u8 + 1);
        let mut previous: [u8; N] = std::array::from_fn(|at| (at as u8).wrapping_sub(1));
        let ascii_start = pieces.len() - ascii.len();
        for (at, &[left, right]) in pieces.array_windows().enumerate().take(ascii_start) {
            ranks[at] = rank(self.join(left, right), at);
        }
        for (at, pair) in (ascii_start..).zip(ascii.array_windows()) {
            let [left, right] = pair.map(usize::from);
            ranks[at] = rank(self.ascii_joined[left][right], at);
        }
        for _ in 0..most {
            let least = ranks.into_iter().fold(i32::MAX, i32::min);
            let (joined, at) = (least >> 8, usize::from(least as u8));
            if joined == NONE {
                break;
            }
            let (before, gone) = (usize::from(previous[at]), usize::from(next[at]));
            let after = usize::from(next[gone]);
            (pieces[at], pieces[gone], next[at]) = (joined, NONE, next[gone]);
            (ranks[at], ranks[gone]) = (rank(NONE, 0), rank(NONE, 0));
            if let Some(&right) = pieces.get(after) {
                (ranks[at], previous[after]) = (rank(self.join(joined, right), at), at as u8);
            }
            if let Some(&left) = pieces.get(before) {
                ranks[before] = rank(self.join(left, joined), before);
            }
        }
    }
}
