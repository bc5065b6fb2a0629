//! Finds the row of a word.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use opwright::Strings;

/// The first row of each word of a list, which is not kept here.
#[derive(Debug)]
pub(super) struct WordIndex {
    rows: HashTable<usize>,
    hasher: RandomState,
}

impl WordIndex {
    pub fn new(words: &Strings) -> Self {
        let (mut rows, hasher) = (HashTable::with_capacity(words.len()), RandomState::default());
        let hash = |&row: &usize| hasher.hash_one(&*words[row]);
        for row in 0..words.len() {
            rows.entry(hash(&row), |&other| words[other] == words[row], hash).or_insert(row);
        }
        Self { rows, hasher }
    }

    /// How many words differ.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn find(&self, words: &Strings, word: &[u8]) -> Option<usize> {
        self.rows.find(self.hasher.hash_one(word), |&row| words[row] == *word).copied()
    }
}
