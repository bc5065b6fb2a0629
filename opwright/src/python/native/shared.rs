//! The kernels and the streams that an op's Python function keeps from call to call.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use op_model::{AttrValue, OpDef};
use pyo3::prelude::*;

use super::kernel::Kernel;
use crate::random::Stream;
use crate::registry::{self, SharedStream};
use crate::{Attrs, Draft};

/// Kernels that are kept only to save building their tables again.
const STATELESS_KERNELS: usize = 16;
/// The step in which Linux counts a file's time, at worst.
const FILE_TICK: Duration = Duration::from_millis(10);

/// The attrs with their defaults, and the `name` of a stateful op's call.
type KernelKey = (Vec<Option<AttrValue>>, Option<String>);
/// A digest of the `name` and of all attrs but the seeds, and the seeds.
type StreamKey = (u64, [u64; 2]);

/// No Python code runs under these locks, and the GIL is held, so a fork cannot catch them held.
#[derive(Default)]
pub(super) struct Shared {
    kernels: Mutex<HashMap<KernelKey, Entry>>,
    /// A seeded stream is state, so it outlasts the tables that it was used with.
    streams: Mutex<HashMap<StreamKey, SharedStream>>,
}

struct Entry {
    kernel: Py<Kernel>,
    /// That of its [`KernelKey`], if it serves seeded streams.
    digest: Option<u64>,
    files: Vec<(PathBuf, Stamp)>,
}

impl Shared {
    /// The one kernel for these attrs and this name, and whether it has read files, which could make
    /// it stale. `draft` reads the attrs.
    pub fn kernel(
        &self,
        py: Python<'_>,
        op: &OpDef,
        name: Option<String>,
        draft: impl Fn() -> PyResult<Draft>,
    ) -> PyResult<(Py<Kernel>, bool)> {
        // Only attrs that have passed their checks are found, so those need not be repeated.
        let check = || PyResult::Ok(draft()?.check()?);
        let mut values = draft()?.filled();
        let Some(first) = Stream::of(op, &values).filter(|_| !op.is_stateful()) else {
            let key = (values, name.filter(|_| op.is_stateful()));
            return self
                .entry(py, op, key, check)
                .map(|(kernel, _, reads_files)| (kernel, reads_files));
        };

        // All seeds share one set of tables.
        op.seed_attrs().into_iter().flatten().for_each(|it| values[it] = Some(AttrValue::Int(1)));
        let (kernel, attrs_digest, reads_files) = self.entry(py, op, (values, None), check)?;
        let [seed, seed2, _] = first.next.into();
        let key = (digest((attrs_digest, name)), [seed, seed2]);
        let known = lock(&self.streams).get(&key).cloned();
        let stream = match known {
            Some(stream) => stream,
            None => {
                check()?;
                lock(&self.streams).entry(key).or_insert(Arc::new(first.into())).clone()
            }
        };
        Ok((Py::new(py, kernel.get().with_stream(stream))?, reads_files))
    }

    /// The kernel and the digest of an entry, and whether it has files. It is made if it is missing or stale.
    fn entry(
        &self,
        py: Python<'_>,
        op: &OpDef,
        key: KernelKey,
        check: impl Fn() -> PyResult<Attrs>,
    ) -> PyResult<(Py<Kernel>, Option<u64>, bool)> {
        let parts =
            |entry: &Entry| (entry.kernel.clone_ref(py), entry.digest, !entry.files.is_empty());
        if let Some(entry) = lock(&self.kernels).get(&key).filter(|entry| entry.is_current()) {
            return Ok(parts(entry));
        }
        let attrs = check()?;
        let stamp = |path: PathBuf| Stamp::settled(&path).map(|stamp| (path, stamp));
        let files = registry::files(&attrs).into_iter().filter_map(stamp).collect();
        let digest = Stream::of(op, &key.0).map(|_| digest(&key));
        let entry = Entry { kernel: Py::new(py, Kernel::new(py, attrs)?)?, digest, files };

        let mut kernels = lock(&self.kernels);
        // Another thread may have made one meanwhile, and then both must use that one.
        if let Some(theirs) = kernels.get(&key).filter(|theirs| theirs.is_current()) {
            return Ok(parts(theirs));
        }
        if !op.is_stateful() && kernels.len() >= STATELESS_KERNELS {
            kernels.clear();
        }
        Ok(parts(kernels.entry(key).insert_entry(entry).get()))
    }
}

impl Entry {
    /// A file that is gone has not changed: the kernel has all that it needs of it.
    fn is_current(&self) -> bool {
        self.files.iter().all(|(path, then)| Stamp::of(path).is_none_or(|now| now == *then))
    }
}

/// What tells one version of a regular file from another.
#[derive(PartialEq)]
struct Stamp {
    len: u64,
    modified: SystemTime,
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            len: file.len(),
            modified: file.modified().ok()?,
            created: file.created().ok(),
        })
    }

    /// Waits until a further write to the file would show in its time.
    fn settled(path: &Path) -> Option<Self> {
        let stamp = Self::of(path)?;
        let age = stamp.modified.elapsed().unwrap_or(FILE_TICK);
        std::thread::sleep(FILE_TICK.saturating_sub(age));
        Some(stamp)
    }
}

fn digest(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
