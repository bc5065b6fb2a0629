//! A corpus, read once into word ids.
//!
//! Threads take blocks of text in turn, and each numbers the words in a table of its own. The
//! tables are merged at the end, and ids are translated as they are read back. So the text is
//! tokenised once, in parallel, and the result does not depend on the threads.

mod files;
mod sentences;
mod table;

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use op_io::Encoding;
use opwright::{Error, Result, Strings, ensure, process};
use tempfile::SpooledTempFile;

use self::files::Files;
pub use self::sentences::Sentences;
use self::table::WordTable;

/// The id that follows the last word of each line.
pub(crate) const LINE_END: i32 = -1;
/// The id of every word under `min_count`.
pub(crate) const RARE: i32 = -2;

/// Ids beyond this many bytes go to a temporary file, so that a corpus may be larger than memory.
const SPOOL_BYTES: usize = 16 << 20;
/// Each scanning thread has a table of the words, so more would cost memory and gain little.
const MAX_SCANNERS: usize = 4;
const UNPOISONED: &str = "a scanner's panic ends the whole scan";

/// Is told how many bytes have been read, and can stop the reading with an error.
pub(crate) type Watcher<'a> = &'a mut (dyn FnMut(u64) -> Result<()> + Send);

/// The vocabulary of a corpus, and its text as ids.
pub(crate) struct Corpus {
    /// The words that reach `min_count`, by falling count and then by first appearance.
    pub words: Strings,
    pub counts: Vec<i64>,
    /// All words, rare ones too.
    pub tokens: u64,
    store: Mutex<Store>,
    /// For each table, the final id of each of its own.
    translations: Vec<Vec<i32>>,
}

/// Blocks of ids, each in the numbering of the table that made it.
struct Store {
    file: SpooledTempFile,
    blocks: Vec<StoredBlock>,
    end: u64,
}

#[derive(Clone, Copy)]
struct StoredBlock {
    number: u64,
    table: usize,
    start: u64,
    len: usize,
}

impl Store {
    fn new() -> Mutex<Self> {
        Mutex::new(Self { file: SpooledTempFile::new(SPOOL_BYTES), blocks: Vec::new(), end: 0 })
    }

    fn add(&mut self, number: u64, table: usize, ids: &[u32]) -> Result<()> {
        self.file.write_all(bytemuck::cast_slice(ids)).map_err(spool_error)?;
        self.blocks.push(StoredBlock { number, table, start: self.end, len: ids.len() });
        self.end += size_of_val(ids) as u64;
        Ok(())
    }
}

fn spool_error(error: io::Error) -> Error {
    Error::io("keep the corpus's ids in", &std::env::temp_dir(), &error)
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect(UNPOISONED)
}

impl Corpus {
    /// Reads the files in order. Each ends a line, with or without a line end.
    ///
    /// `threads` is the most to use, or 0 for one a core.
    pub fn read(
        paths: &[&Path],
        encoding: Encoding,
        min_count: i64,
        threads: usize,
        watcher: Watcher<'_>,
    ) -> Result<Self> {
        let (files, store) = (Mutex::new(Files::new(paths, encoding)?), Store::new());
        let scan = |number: usize, table: &mut WordTable, watcher: Watcher<'_>| {
            let (mut bytes, mut ids) = (Vec::new(), Vec::new());
            let mut step = || {
                let Some(block) = lock(&files).next(&mut bytes)? else { return Ok(false) };
                watcher(block.bytes_so_far)?;
                ids.clear();
                table.scan(&bytes, block.number, &mut ids)?;
                lock(&store).add(block.number, number, &ids).map(|()| true)
            };
            let outcome = std::iter::repeat_with(&mut step).find(|it| *it != Ok(true));
            // One scanner's failure stops the others.
            lock(&files).stop();
            outcome.transpose().map(drop)
        };

        let scanners = process::thread_count(threads).min(MAX_SCANNERS);
        let work: Vec<_> = (0..scanners).map(|_| Mutex::new((WordTable::new(), Ok(())))).collect();
        let watcher = Mutex::new(watcher);
        process::on_threads(scanners, &|number| {
            let (table, outcome) = &mut *lock(&work[number]);
            // Only the caller's own thread may call the watcher.
            *outcome = match number {
                0 => scan(number, table, *lock(&watcher)),
                _ => scan(number, table, &mut |_| Ok(())),
            };
        });
        let work = work.into_iter().map(|it| it.into_inner().expect(UNPOISONED));
        let tables = work.map(|(table, outcome)| outcome.map(|()| table));
        Self::finish(tables.collect::<Result<_>>()?, store, min_count)
    }

    fn finish(tables: Vec<WordTable>, store: Mutex<Store>, min_count: i64) -> Result<Self> {
        lock(&store).blocks.sort_by_key(|block| block.number);
        let (merged, renumberings) = WordTable::merge(tables)?;
        let order = merged.ranking(min_count);
        ensure!(order.len() < i32::MAX as usize, "the vocabulary has more than 2^31 words");
        let mut final_ids = vec![RARE; merged.table.len()];
        final_ids[table::LINE_END as usize] = LINE_END;
        (0..).zip(&order).for_each(|(id, &merged_id)| final_ids[merged_id as usize] = id);
        let translate = |ids: &Vec<u32>| ids.iter().map(|&id| final_ids[id as usize]).collect();
        Ok(Self {
            words: order.iter().map(|&id| merged.table.word(id)).collect(),
            counts: order.iter().map(|&id| merged.table.count(id) as i64).collect(),
            tokens: merged.table.tokens(),
            store,
            translations: renumberings.iter().map(translate).collect(),
        })
    }

    /// Visits the whole corpus in order, a block of ids at a time.
    pub fn for_each_block(&self, mut visit: impl FnMut(&[i32]) -> Result<()>) -> Result<()> {
        self.any_block(|block| visit(block).map(|()| false)).map(drop)
    }

    /// The same, up to the first block that passes `test`. Returns whether one does.
    pub fn any_block(&self, mut test: impl FnMut(&[i32]) -> Result<bool>) -> Result<bool> {
        let Store { file, blocks, .. } = &mut *lock(&self.store);
        let mut ids: Vec<i32> = Vec::new();
        for block in blocks {
            process::check_interrupt()?;
            ids.resize(block.len, 0);
            file.seek(SeekFrom::Start(block.start)).map_err(spool_error)?;
            file.read_exact(bytemuck::cast_slice_mut(&mut ids)).map_err(spool_error)?;
            let translation = &self.translations[block.table];
            ids.iter_mut().for_each(|id| *id = translation[*id as u32 as usize]);
            if test(&ids)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
