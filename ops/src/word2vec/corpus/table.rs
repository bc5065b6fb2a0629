//! Splits text into words, and numbers and counts them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use opwright::process::check_memory;
use opwright::tools::simd::prelude::*;
use opwright::tools::simd::u8x64;
use opwright::vectorized;
use opwright::{Result, ensure};

/// The id that stands for a line end in every table.
pub(super) const LINE_END: u32 = 0;
/// Words shorter than this are their own key, so finding one never touches its spelling.
const KEY_BYTES: usize = 16;
/// What a large table leaves free when it grows, for the blocks that are being read.
const SPARE_BYTES: usize = 1 << 26;

/// Words in order of first appearance.
pub(super) struct WordTable {
    slots: HashTable<Slot>,
    hasher: RandomState,
    spellings: Vec<u8>,
    /// Where each word's spelling ends.
    ends: Vec<usize>,
    counts: Vec<u64>,
    /// The block in which each word first appeared.
    first_blocks: Vec<u64>,
    /// Whether a word was lost for want of memory.
    is_full: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    key: [u32; 4],
    id: u32,
}

impl Slot {
    #[inline(always)]
    fn hash(&self, hasher: &RandomState) -> u64 {
        hasher.hash_one(bytemuck::cast::<_, u128>(self.key))
    }
}

/// A short word and its length, or else a hash of the word and a mark that says so.
#[inline(always)]
fn key(hasher: &RandomState, text: &[u8], start: usize, len: usize) -> u128 {
    if len >= KEY_BYTES {
        return u128::from(hasher.hash_one(&text[start..start + len])) | u128::MAX << 120;
    }
    let bytes = text[start..].first_chunk().copied().unwrap_or_else(|| {
        std::array::from_fn(|offset| text.get(start + offset).copied().unwrap_or(0))
    });
    u128::from_le_bytes(bytes) & ((1 << (8 * len)) - 1) | (len as u128) << 120
}

impl WordTable {
    pub fn new() -> Self {
        let (slots, hasher) = (HashTable::new(), RandomState::default());
        Self {
            slots,
            hasher,
            spellings: Vec::new(),
            ends: vec![0],
            counts: vec![0],
            first_blocks: vec![0],
            is_full: false,
        }
    }

    /// The number of ids, that of a line end included.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn word(&self, id: u32) -> &[u8] {
        &self.spellings[self.ends[id as usize - 1]..self.ends[id as usize]]
    }

    pub fn count(&self, id: u32) -> u64 {
        self.counts[id as usize]
    }

    pub fn tokens(&self) -> u64 {
        self.counts[1..].iter().sum()
    }

    /// The id of `text[start..start + len]`. The text around it only makes the lookup quicker.
    #[inline(always)]
    fn id(&mut self, text: &[u8], start: usize, len: usize, block: u64) -> u32 {
        let key = key(&self.hasher, text, start, len);
        let is_match = |slot: &Slot| {
            bytemuck::cast::<_, u128>(slot.key) == key
                && (len < KEY_BYTES || self.word(slot.id) == &text[start..start + len])
        };
        match self.slots.find(self.hasher.hash_one(key), is_match) {
            Some(slot) => slot.id,
            None => self.insert(key, &text[start..start + len], block),
        }
    }

    #[inline(never)]
    fn insert(&mut self, key: u128, word: &[u8], block: u64) -> u32 {
        let has_room = self.slots.len() < self.slots.capacity()
            && self.ends.len() < self.ends.capacity()
            && word.len() <= self.spellings.spare_capacity_mut().len();
        if self.is_full || !has_room && self.grow(word.len()).is_none() {
            self.is_full = true;
            return LINE_END;
        }
        let slot = Slot { key: bytemuck::cast(key), id: self.len() as u32 };
        self.slots.insert_unique(self.hasher.hash_one(key), slot, |it| it.hash(&self.hasher));
        self.spellings.extend_from_slice(word);
        self.ends.push(self.spellings.len());
        self.counts.push(0);
        self.first_blocks.push(block);
        slot.id
    }

    /// Makes room for a word, unless memory has run out.
    #[cold]
    fn grow(&mut self, word_len: usize) -> Option<()> {
        self.slots.try_reserve(1, |slot| slot.hash(&self.hasher)).ok()?;
        self.spellings.try_reserve(word_len).ok()?;
        self.ends.try_reserve(1).ok()?;
        let more = self.ends.capacity() - self.ends.len();
        self.counts.try_reserve_exact(more).and(self.first_blocks.try_reserve_exact(more)).ok()?;
        check_memory(SPARE_BYTES.min(self.ends.len() << 10), "more words").ok()
    }

    /// Adds the words and line ends of a block that ends in white space to `ids`.
    pub fn scan(&mut self, text: &[u8], block: u64, ids: &mut Vec<u32>) -> Result<()> {
        self.check_room(text.len())?;
        vectorized!(simd => self.split(simd, text, block, ids));
        ids.iter().for_each(|&id| self.counts[id as usize] += 1);
        self.check_room(0)
    }

    /// Counts one word, and returns its id.
    pub fn add(&mut self, word: &[u8]) -> Result<u32> {
        self.check_room(1)?;
        let id = self.id(word, 0, word.len(), 0);
        self.counts[id as usize] += 1;
        self.check_room(0).map(|()| id)
    }

    fn check_room(&self, new_words: usize) -> Result<()> {
        ensure!(
            !self.is_full,
            "there is not enough memory for more than {} different words",
            self.len()
        );
        ensure!(
            self.len() + new_words < u32::MAX as usize,
            "the corpus has more than 2^32 different words"
        );
        Ok(())
    }

    /// Finds the white space of 64 bytes at once, and takes a word to lie before each.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, text: &[u8], block: u64, ids: &mut Vec<u32>) {
        let (whole, tail) = text.as_chunks::<64>();
        let mut last = [b'x'; 64];
        last[..tail.len()].copy_from_slice(tail);
        let mut start = 0;
        for (index, chunk) in whole.iter().chain([&last]).enumerate() {
            let bytes = u8x64::load_array_ref(simd, chunk);
            let mut spaces =
                (bytes.simd_eq(b' ') | (bytes - b'\t').simd_le(b'\r' - b'\t')).to_bitmask();
            while spaces != 0 {
                let end = 64 * index + spaces.trailing_zeros() as usize;
                spaces &= spaces - 1;
                if end > start {
                    ids.push(self.id(text, start, end - start, block));
                }
                if text[end] == b'\n' && ids.last() != Some(&LINE_END) {
                    ids.push(LINE_END);
                }
                start = end + 1;
            }
        }
    }

    /// One table of all the words, and for each given table the new id of each of its own.
    ///
    /// A word's place in the order of appearance is its block, and then its id in the table that
    /// scanned that block.
    pub fn merge(tables: Vec<Self>) -> Result<(Merged, Vec<Vec<u32>>)> {
        let mut tables = tables.into_iter();
        let mut table = tables.next().unwrap_or_else(Self::new);
        let mut renumberings = vec![(0..table.len() as u32).collect::<Vec<_>>()];
        let mut places = renumberings[0].clone();
        for other in tables {
            table.check_room(other.len())?;
            let mut renumbering = Vec::new();
            let has_room = renumbering
                .try_reserve_exact(other.len())
                .and(places.try_reserve_exact(other.len()));
            table.is_full |= has_room.is_err();
            table.check_room(0)?;
            renumbering.push(LINE_END);
            for theirs in 1..other.len() {
                let (start, block) = (other.ends[theirs - 1], other.first_blocks[theirs]);
                let id =
                    table.id(&other.spellings, start, other.ends[theirs] - start, block) as usize;
                table.counts[id] += other.counts[theirs];
                places.resize(table.len(), theirs as u32);
                if block < table.first_blocks[id] {
                    (table.first_blocks[id], places[id]) = (block, theirs as u32);
                }
                renumbering.push(id as u32);
            }
            table.check_room(0)?;
            renumberings.push(renumbering);
        }
        // Ranking the words, and then listing them.
        let bytes = 56 * table.len() + 2 * table.spellings.len();
        check_memory(bytes, format_args!("{} different words", table.len() - 1))?;
        Ok((Merged { table, places }, renumberings))
    }
}

/// The words of a whole corpus.
pub(super) struct Merged {
    pub table: WordTable,
    /// Orders the words that first appeared in the same block.
    places: Vec<u32>,
}

impl Merged {
    /// The ids of the words that reach `min_count`, by falling count and then by first appearance.
    pub fn ranking(&self, min_count: i64) -> Vec<u32> {
        let WordTable { counts, first_blocks, .. } = &self.table;
        let frequent = (1..counts.len()).filter(|&id| counts[id] as i64 >= min_count);
        let rank = |id: usize| {
            (std::cmp::Reverse(counts[id]), first_blocks[id], self.places[id], id as u32)
        };
        let mut ranks: Vec<_> = frequent.map(rank).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|(.., id)| id).collect()
    }
}
