//! The pieces of the words that a thread has met.
//!
//! Rare words make the table too large for the processor's caches. So it is a table of our own,
//! whose one cache line for a word can be fetched ahead, and which forgets rather than probes.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use foldhash::fast::{FixedState, RandomState};
use hashbrown::HashMap;
use memmap2::MmapMut;
use opwright::tools::prefetch;

use crate::text::words::Word;

/// The table grows fourfold at a time, up to 16 MiB.
const FIRST_BUCKETS: usize = 1 << 10;
const MOST_BUCKETS: usize = 1 << 18;
/// All is forgotten at these sizes, so that endless text needs no endless memory.
const MOST_LONG_PARTS: usize = 1 << 18;
const MOST_SPILLED_IDS: usize = 1 << 22;
/// Longer parts seldom come again.
const LONGEST_PART: usize = 96;
const INLINE_IDS: usize = 3;

/// A word, or a part of one between seams.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part<'a> {
    pub bytes: &'a [u8],
    pub starts_word: bool,
    /// The whole of a short part, or 0 for a long one.
    key: u128,
    hash: u32,
}

#[inline(always)]
fn hash(key: u128) -> u32 {
    FixedState::default().hash_one(key) as u32
}

impl<'a> Part<'a> {
    #[inline(always)]
    pub fn new(word: Word<'a>, starts_word: bool) -> Self {
        let key = word.key.map_or(0, |key| key | u128::from(starts_word) << 127);
        Self { bytes: word.bytes, starts_word, key, hash: hash(key) }
    }
}

/// A part's pieces, or else where they start among the spilled ids.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Cut {
    ids: [i32; INLINE_IDS],
    len: u16,
    /// The merges that made them.
    merges: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    key: u128,
    cut: Cut,
}

/// One cache line, with the newer slot first.
type Bucket = [Slot; 2];

#[derive(Debug)]
pub(super) struct Memory {
    table: MmapMut,
    insertions: usize,
    /// Long parts that go on a word, and those that start one.
    long: [HashMap<Box<[u8]>, Cut, RandomState>; 2],
    spilled: Vec<i32>,
}

impl Default for Memory {
    fn default() -> Self {
        let table = new_table(FIRST_BUCKETS).expect("there is memory for a small table");
        Self { table, insertions: 0, long: Default::default(), spilled: Vec::new() }
    }
}

fn new_table(buckets: usize) -> Option<MmapMut> {
    crate::pages::zeroed(buckets * size_of::<Bucket>())
}

impl Memory {
    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        bytemuck::cast_slice(&self.table)
    }

    #[inline(always)]
    fn place(&self, hash: u32) -> usize {
        hash as usize & (self.table.len() / size_of::<Bucket>() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, part: &Part<'_>) {
        let bucket = self.table.as_ptr().cast::<Bucket>().wrapping_add(self.place(part.hash));
        prefetch(std::ptr::slice_from_raw_parts(bucket.cast::<u8>(), 1));
    }

    /// Adds the part's pieces to `ids`, if they are known and took at most `most` merges.
    #[inline(always)]
    pub fn recall(&self, part: &Part<'_>, most: usize, ids: &mut Vec<i32>) -> bool {
        let cut = if part.key == 0 {
            self.long[usize::from(part.starts_word)].get(part.bytes)
        } else {
            let bucket = &self.buckets()[self.place(part.hash)];
            let slot = &bucket[usize::from(bucket[0].key != part.key)];
            (slot.key == part.key).then_some(&slot.cut)
        };
        let Some(cut) = cut.filter(|cut| usize::from(cut.merges) <= most) else { return false };
        let (start, len) = (ids.len(), usize::from(cut.len));
        if len <= INLINE_IDS {
            // Copying all and dropping the surplus saves a branch that is hard to predict.
            ids.extend_from_slice(&cut.ids);
            ids.truncate(start + len);
        } else {
            ids.extend_from_slice(&self.spilled[cut.ids[0] as usize..][..len]);
        }
        true
    }

    pub fn remember(&mut self, part: &Part<'_>, pieces: &[i32], merges: usize) {
        if part.bytes.len() > LONGEST_PART {
            return;
        }
        if self.spilled.len() >= MOST_SPILLED_IDS
            || self.long.iter().any(|parts| parts.len() >= MOST_LONG_PARTS)
        {
            *self = Self::default();
        }
        let mut ids = std::array::from_fn(|index| pieces.get(index).copied().unwrap_or(0));
        if pieces.len() > INLINE_IDS {
            ids = [self.spilled.len() as i32; INLINE_IDS];
            self.spilled.extend_from_slice(pieces);
        }
        let cut = Cut { ids, len: pieces.len() as u16, merges: merges as u16 };
        if part.key == 0 {
            self.long[usize::from(part.starts_word)].insert(part.bytes.into(), cut);
        } else {
            self.grow();
            self.insert(Slot { key: part.key, cut });
        }
    }

    fn insert(&mut self, slot: Slot) {
        let place = self.place(hash(slot.key));
        let bucket = &mut bytemuck::cast_slice_mut::<_, Bucket>(&mut self.table)[place];
        *bucket = [slot, bucket[0]];
    }

    fn grow(&mut self) {
        self.insertions += 1;
        let buckets = self.buckets().len();
        if 2 * self.insertions > buckets
            && buckets < MOST_BUCKETS
            && let Some(larger) = new_table(4 * buckets)
        {
            let old = std::mem::replace(&mut self.table, larger);
            let slots = bytemuck::cast_slice::<_, Slot>(&old).iter().rev();
            slots.filter(|slot| slot.key != 0).for_each(|&slot| self.insert(slot));
        }
    }
}
