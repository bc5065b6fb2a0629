//! Reads TFRecord files in batches. One thread reads ahead, while the others parse.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use opwright::{Error, Result, Strings, ensure, process};

use super::features::{Examples, Feature, Parser, Values};
use super::framing::{self, Frames};
use crate::text::parallel;
use crate::text::ragged::Ragged;

/// What is read ahead, and the least of it that is worth a thread's while.
const GROUP_BYTES: usize = 1 << 21;
const GROUP_RECORDS: usize = 1 << 14;
const TASK_BYTES: usize = 1 << 16;
/// Records that come alone cost mostly allocations, which are cheapest on one thread and few at a time.
const GROUP_OF_SINGLES: usize = 8;

/// The `tf.Example`s of some TFRecord files, batch after batch and file after file.
///
/// Every checksum is checked. An error comes after the batches before it, and ends the reading.
pub struct RecordReader {
    source: Source,
    wanted: Option<Vec<String>>,
    threads: usize,
    /// Read and not yet parsed, and then room for what follows.
    groups: [Group; 2],
    ready: VecDeque<Result<Examples>>,
    /// Each feature that a batch has had, without values.
    known: Option<Vec<(String, Values)>>,
    /// The wanted features that no record has had so far.
    unseen: Vec<String>,
}

struct Source {
    paths: Arc<[PathBuf]>,
    batch_size: usize,
    group_records: usize,
    open: Option<Frames>,
    /// The file, and the number in it, of the next record.
    next: (usize, u64),
}

/// The records of whole batches, as they are stored.
#[derive(Default)]
struct Group {
    records: Ragged<u8>,
    places: Vec<(usize, u64)>,
    /// What stopped the reading after these.
    error: Option<Error>,
}

enum Task<'a> {
    Read(&'a mut Source, &'a mut Group),
    Parse(Range<usize>),
}

impl RecordReader {
    /// Without a `batch_size`, each record comes alone, with just the features that it has.
    ///
    /// Gives only the `features` named, or else all, on at most `threads` threads, or all for 0.
    pub fn new(
        paths: Vec<PathBuf>,
        batch_size: Option<usize>,
        features: Option<Vec<String>>,
        threads: usize,
    ) -> Result<Self> {
        let (group_records, threads) =
            batch_size.map_or((GROUP_OF_SINGLES, 1), |_| (GROUP_RECORDS, threads));
        let (known, batch_size) = (batch_size.map(|_| Vec::new()), batch_size.unwrap_or(1));
        ensure!(batch_size > 0, "`batch_size` must be at least 1");
        op_io::check_readable(&paths)?;
        Ok(Self {
            source: Source {
                paths: paths.into(),
                batch_size,
                group_records,
                open: None,
                next: (0, 1),
            },
            threads: process::thread_count(threads),
            groups: Default::default(),
            ready: VecDeque::new(),
            known,
            unseen: features.clone().unwrap_or_default(),
            wanted: features,
        })
    }

    /// Whether the next batch has been parsed already.
    pub fn has_batch_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    fn refill(&mut self) {
        let [group, following] = &mut self.groups;
        if group.places.is_empty() && group.error.is_none() {
            self.source.read(group);
        }
        let (len, size) = (group.places.len(), self.source.batch_size);
        let batch_bytes = (group.records.values.len() / len.max(1)).saturating_mul(size);
        let step = size.saturating_mul(TASK_BYTES.div_ceil(batch_bytes.max(1)));
        let paths = self.source.paths.clone();
        let mut tasks = vec![Task::Read(&mut self.source, following)];
        tasks.extend(
            (0..len).step_by(step).map(|at| Task::Parse(at..len.min(at.saturating_add(step)))),
        );
        let work = |(): &mut (), task| match task {
            Task::Read(source, following) => {
                source.read(following);
                Vec::new()
            }
            Task::Parse(records) => {
                let batch = |at: usize| at..records.end.min(at.saturating_add(size));
                let parse = |at| group.parse(batch(at), self.wanted.as_deref(), &paths);
                records.clone().step_by(size).map(parse).collect()
            }
        };
        let mut workers = vec![(); self.threads];
        parallel::for_each(&mut workers, tasks, work, |batches| self.ready.extend(batches));
        self.ready.extend(group.error.take().map(Err));
        self.groups.swap(0, 1);
    }

    /// A batch also has the features of earlier batches, so that a loop can rely on them.
    fn complete(&mut self, mut batch: Examples) -> Examples {
        let Examples { len, features } = &mut batch;
        self.unseen.retain(|name| features.iter().all(|it| it.name != *name));
        let Some(known) = &mut self.known else { return batch };
        for (name, values) in &*known {
            if let Err(at) = features.binary_search_by(|feature| feature.name.cmp(name)) {
                let (name, values) = (name.clone(), values.clone());
                features.insert(at, Feature { name, values, row_splits: vec![0; *len + 1] });
            }
        }
        if features.len() > known.len() {
            let empty = |feature: &Feature| match feature.values {
                Values::Bytes(_) => Values::Bytes(Strings::default()),
                Values::Floats(_) => Values::Floats(Vec::new()),
                Values::Ints(_) => Values::Ints(Vec::new()),
            };
            *known = features.iter().map(|it| (it.name.clone(), empty(it))).collect();
        }
        batch
    }
}

impl Iterator for RecordReader {
    type Item = Result<Examples>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            self.refill();
        }
        let Some(batch) = self.ready.pop_front() else {
            let name = self.unseen.drain(..).next()?;
            return Some(Err(Error::value(format!("no record has the feature {name:?}"))));
        };
        if batch.is_err() {
            (self.groups, self.ready, self.unseen) = Default::default();
            self.source.stop();
        }
        Some(batch.map(|batch| self.complete(batch)))
    }
}

impl std::fmt::Debug for RecordReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("RecordReader").field(&self.source.paths).finish()
    }
}

fn place(paths: &[PathBuf], (file, number): (usize, u64)) -> String {
    format!("{}, record {number}", op_io::file_name(&paths[file]))
}

impl Source {
    fn stop(&mut self) {
        (self.open, self.next.0) = (None, self.paths.len());
    }

    fn read(&mut self, group: &mut Group) {
        group.places.clear();
        group.records.values.clear();
        group.records.splits.truncate(1);
        group.error = self.fill(group).err();
        if group.error.is_some() {
            // A short batch would pass for the last one.
            group.places.truncate(group.places.len() / self.batch_size * self.batch_size);
            self.stop();
        }
    }

    fn fill(&mut self, Group { records, places, .. }: &mut Group) -> Result<()> {
        while let Some(path) = self.paths.get(self.next.0)
            && (records.values.len() < GROUP_BYTES && places.len() < self.group_records
                || places.len() % self.batch_size != 0)
        {
            let frames = match &mut self.open {
                Some(frames) => frames,
                closed => closed.insert(Frames::open(path)?),
            };
            let outcome = frames.append_to(&mut records.values);
            if outcome.map_err(|error| error.context(place(&self.paths, self.next)))? {
                records.end_row();
                places.push(self.next);
                self.next.1 += 1;
            } else {
                (self.open, self.next) = (None, (self.next.0 + 1, 1));
            }
        }
        Ok(())
    }
}

impl Group {
    fn parse(
        &self,
        records: Range<usize>,
        wanted: Option<&[String]>,
        paths: &[PathBuf],
    ) -> Result<Examples> {
        let mut parser = Parser::new(wanted);
        for record in records {
            let payload = framing::checked(self.records.row(record));
            let outcome = payload.ok_or_else(|| Error::value("its checksum is wrong"));
            let outcome = outcome.and_then(|payload| parser.add(payload));
            outcome.map_err(|error| error.context(place(paths, self.places[record])))?;
        }
        Ok(parser.finish())
    }
}
