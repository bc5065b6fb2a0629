//! A corpus whose words are given one by one.

use std::sync::Mutex;

use opwright::Result;

use super::table::{LINE_END, WordTable};
use super::{Corpus, Store, lock};

const BLOCK_IDS: usize = 1 << 16;

/// Sentences to train on. They are kept as ids, and in a temporary file once they are many.
pub struct Sentences {
    table: WordTable,
    store: Mutex<Store>,
    ids: Vec<u32>,
}

impl Default for Sentences {
    fn default() -> Self {
        Self::new()
    }
}

impl Sentences {
    /// No sentences yet.
    pub fn new() -> Self {
        Self { table: WordTable::new(), store: Store::new(), ids: Vec::new() }
    }

    /// Adds a sentence. Its words are taken as they are, spaces and all.
    pub fn push(&mut self, words: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<()> {
        words.into_iter().try_for_each(|word| self.push_word(word.as_ref()))?;
        self.end_sentence()
    }

    /// Adds a word to the current sentence.
    pub fn push_word(&mut self, word: &[u8]) -> Result<()> {
        let id = self.table.add(word)?;
        self.push_id(id)
    }

    /// Ends the current sentence.
    pub fn end_sentence(&mut self) -> Result<()> {
        self.push_id(LINE_END)
    }

    fn push_id(&mut self, id: u32) -> Result<()> {
        self.ids.push(id);
        if self.ids.len() == BLOCK_IDS { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let mut store = lock(&self.store);
        let number = store.blocks.len() as u64;
        store.add(number, 0, &self.ids)?;
        self.ids.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self, min_count: i64) -> Result<Corpus> {
        self.flush()?;
        Corpus::finish(vec![self.table], self.store, min_count)
    }
}
