//! Shares a call's work among threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{PerProcess, check_interrupt, current, with_services};
use crate::Result;
use crate::tools::Level;

/// A thread pool for kernels, with as many threads as the host allows. Without a host, that is one for
/// each core, or `RAYON_NUM_THREADS`.
///
/// Run parallel iterators inside `pool().install(...)`: rayon's global pool does not survive a fork.
pub fn pool() -> &'static ThreadPool {
    static BY_SIZE: PerProcess<Mutex<Vec<&'static ThreadPool>>> = PerProcess::new();
    let threads = current().thread_count().max(1);
    if threads == own_pool().current_num_threads() {
        return own_pool();
    }
    let mut pools = BY_SIZE.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner);
    let known = pools.iter().copied().find(|pool| pool.current_num_threads() == threads);
    known.unwrap_or_else(|| pools.push_mut(Box::leak(new_pool(threads).into())))
}

pub(super) fn own_pool() -> &'static ThreadPool {
    static POOL: PerProcess<ThreadPool> = PerProcess::new();
    POOL.get(|| new_pool(0))
}

fn new_pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().thread_name(|index| format!("opwright-{index}"));
    builder.num_threads(threads).build().expect("the system can start threads")
}

/// How many threads to use, given the most that a caller allows. 0 allows all that the host does.
pub fn thread_count(most: usize) -> usize {
    match most {
        0 => current().thread_count(),
        1 => 1,
        _ => current().thread_count().min(most),
    }
}

/// How many threads are worth using on so many elements.
pub(crate) fn threads_for(elements: usize) -> usize {
    thread_count((elements / current().least_work().max(1)).max(1))
}

/// Calls `work` with each number below `threads`, on the host's threads if it has any.
pub fn on_threads(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    if threads <= 1 {
        return work(0);
    }
    let (services, limit) = (current(), Level::limit_in_force());
    services.on_threads(threads, &|thread| {
        with_services(services, || match limit {
            Some(level) => level.limit(|| work(thread)),
            None => work(thread),
        })
    });
}

/// The caller's own thread takes 0.
pub(super) fn on_own_threads(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    if let Some(_lease) = PoolLease::take() {
        return own_pool().in_place_scope(|scope| {
            (1..threads).for_each(|thread| scope.spawn(move |_| work(thread)));
            work(0);
        });
    }
    // Jobs in a busy pool would wait until the other call is over, however long that takes.
    thread::scope(|scope| {
        for thread in 1..threads {
            if thread::Builder::new().spawn_scoped(scope, move || work(thread)).is_err() {
                work(thread);
            }
        }
        work(0);
    });
}

/// Calls `work` on each job, on all cores. It stops early for an error, or for Ctrl-C, so a job
/// should take no more than a few milliseconds.
pub fn for_each<J>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<()> + Sync,
) -> Result<()> {
    let threads = thread_count(jobs.size_hint().1.map_or(0, |count| count.max(1)));
    // The jobs that are left, or the error that has ended them.
    let queue = Mutex::new(Ok(jobs));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    on_threads(threads, &|_| {
        let mut jobs = std::iter::from_fn(|| lock().as_mut().ok()?.next());
        if let Err(error) = jobs.try_for_each(|job| check_interrupt().and_then(|()| work(job))) {
            *lock() = Err(error);
        }
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
}

/// The sole use of the pool by [`on_threads`].
struct PoolLease(&'static AtomicBool);

impl PoolLease {
    fn take() -> Option<Self> {
        static IS_TAKEN: PerProcess<AtomicBool> = PerProcess::new();
        let is_taken = IS_TAKEN.get(AtomicBool::default);
        (!is_taken.swap(true, Ordering::Relaxed)).then(|| Self(is_taken))
    }
}

impl Drop for PoolLease {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}
