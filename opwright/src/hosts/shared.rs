//! The kernels and the streams that an op's function keeps from call to call.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use op_model::{AttrValue, OpDef};

use crate::process::ShortMutex;
use crate::random::Stream;
use crate::registry::{self, SharedStream};
use crate::{Attrs, Draft, Error};

/// Kernels that are kept only to save building their tables again.
const STATELESS_KERNELS: usize = 16;
/// The step in which Linux counts a file's time, at worst.
const FILE_TICK: Duration = Duration::from_millis(10);

/// The attrs with their defaults, and the `name` of a stateful op's call.
type KernelKey = (Vec<Option<AttrValue>>, Option<String>);
/// A digest of the `name` and of all attrs but the seeds, and the seeds.
type StreamKey = (u64, [u64; 2]);

/// `K` is what the caller has for a kernel.
pub(crate) struct Shared<K> {
    kernels: ShortMutex<HashMap<KernelKey, Arc<Entry<K>>>>,
    /// A seeded stream is state, so it outlasts the tables that it was used with.
    streams: ShortMutex<HashMap<StreamKey, SharedStream>>,
}

impl<K> Default for Shared<K> {
    fn default() -> Self {
        Self { kernels: ShortMutex::default(), streams: ShortMutex::default() }
    }
}

struct Entry<K> {
    kernel: Arc<K>,
    /// That of its [`KernelKey`], if it serves seeded streams.
    digest: Option<u64>,
    files: Vec<(PathBuf, Stamp)>,
}

impl<K> Shared<K> {
    /// The one kernel for these attrs and this name, and whether it has read files, which could make
    /// it stale. `make` makes one, and `with_stream` gives one another stream.
    pub fn kernel<E: From<Error>>(
        &self,
        draft: Draft,
        name: Option<String>,
        make: impl FnOnce(Attrs) -> Result<K, E>,
        with_stream: impl FnOnce(&K, SharedStream) -> Result<K, E>,
    ) -> Result<(Arc<K>, bool), E> {
        let (info, mut values) = (draft.info(), draft.filled());
        let op: &OpDef = info.def;
        // Only attrs that have passed their checks are found, so those need not be repeated.
        let check = |values: &[_]| Draft::with_values(info, values.to_vec()).check();
        let Some(first) = Stream::of(op, &values).filter(|_| !op.is_stateful()) else {
            let key = (values, name.filter(|_| op.is_stateful()));
            let entry = self.entry(op, &key, || Ok(check(&key.0)?), make)?;
            return Ok((entry.kernel.clone(), !entry.files.is_empty()));
        };

        // All seeds share one set of tables.
        let positions = op.seed_attrs().unwrap_or_default();
        let seeds = positions.map(|it| values[it].replace(AttrValue::Int(1)));
        let key = (values, None);
        let check = || {
            let mut values = key.0.clone();
            positions.into_iter().zip(seeds.clone()).for_each(|(at, seed)| values[at] = seed);
            check(&values)
        };
        let entry = self.entry(op, &key, || Ok(check()?), make)?;
        let [seed, seed2, _] = first.next.into();
        let key = (digest((entry.digest, name)), [seed, seed2]);
        let stream = match self.streams.with(|streams| streams.get(&key).cloned()) {
            Some(stream) => stream,
            None => {
                check()?;
                self.streams.with(|it| it.entry(key).or_insert(Arc::new(first.into())).clone())
            }
        };
        Ok((Arc::new(with_stream(&entry.kernel, stream)?), !entry.files.is_empty()))
    }

    /// The entry is made if it is missing or stale.
    fn entry<E>(
        &self,
        op: &OpDef,
        key: &KernelKey,
        check: impl FnOnce() -> Result<Attrs, E>,
        make: impl FnOnce(Attrs) -> Result<K, E>,
    ) -> Result<Arc<Entry<K>>, E> {
        let known = self.kernels.with(|kernels| kernels.get(key).cloned());
        if let Some(entry) = known.as_ref().filter(|entry| entry.is_current()) {
            return Ok(entry.clone());
        }
        let attrs = check()?;
        let stamp = |path: PathBuf| Stamp::settled(&path).map(|stamp| (path, stamp));
        let files = registry::files(&attrs).into_iter().filter_map(stamp).collect();
        let digest = Stream::of(op, &key.0).map(|_| digest(key));
        let (entry, key) =
            (Arc::new(Entry { kernel: make(attrs)?.into(), digest, files }), key.clone());

        // No kernel is dropped under the lock: `known` and `dropped` outlive it.
        let mut dropped = HashMap::default();
        Ok(self.kernels.with(|kernels| {
            // Another thread may have made one meanwhile, and then both must use that one.
            let is_new =
                |theirs: &&Arc<_>| known.as_ref().is_none_or(|it| !Arc::ptr_eq(it, theirs));
            if let Some(theirs) = kernels.get(&key).filter(is_new) {
                return theirs.clone();
            }
            if !op.is_stateful() && kernels.len() >= STATELESS_KERNELS {
                dropped = std::mem::take(kernels);
            }
            kernels.insert(key, entry.clone());
            entry.clone()
        }))
    }
}

impl<K> Entry<K> {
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
