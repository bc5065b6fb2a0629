//! Shares rows of text among threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use opwright::process;

use super::ragged::Ragged;

/// Less work than this is over before another thread wakes.
const LEAST_CHUNK: usize = 1 << 13;
/// The result of this much is still in the cache when it is copied to its place.
const LARGEST_CHUNK: usize = 1 << 16;
/// Several each, so that a thread which starts late or meets hard text holds nobody up.
const CHUNKS_PER_THREAD: usize = 8;
const UNPOISONED: &str = "a thread that panics ends the whole call";

/// Looks for Ctrl-C if this row holds the start of another MiB.
#[inline]
pub(super) fn check_interrupt_at(offsets: &[usize], row: usize) -> opwright::Result<()> {
    if offsets[row] >> 20 == offsets[row + 1] >> 20 { Ok(()) } else { process::check_interrupt() }
}

/// Does the jobs on a thread for each worker, and hands their results to `take` in order.
pub(super) fn for_each<W: Send, J: Send, R: Send>(
    workers: &mut [W],
    jobs: Vec<J>,
    work: impl Fn(&mut W, J) -> R + Sync,
    take: impl FnMut(R) + Send,
) {
    let threads = workers.len().min(jobs.len());
    let workers: Vec<_> = workers.iter_mut().map(Mutex::new).collect();
    let jobs = Mutex::new(jobs.into_iter().enumerate());
    let (waiting, taker) = (Mutex::new(BTreeMap::new()), Mutex::new((0, take)));
    // A thread that finds another handing results over goes back to work, rather than to sleep.
    let hand_over = || {
        let Ok(mut taker) = taker.try_lock() else { return };
        let (due, take) = &mut *taker;
        let result = |number| waiting.lock().expect(UNPOISONED).remove(&number);
        while let Some(result) = result(*due) {
            take(result);
            *due += 1;
        }
    };
    process::on_threads(threads, &|thread| {
        let mut worker = workers[thread].lock().expect(UNPOISONED);
        let next_job = || jobs.lock().expect(UNPOISONED).next();
        while let Some((number, job)) = next_job() {
            let result = work(&mut worker, job);
            waiting.lock().expect(UNPOISONED).insert(number, result);
            hand_over();
        }
    });
    hand_over();
}

/// Makes a row for each row of the input, on at most `most_threads` threads, or all for 0.
///
/// `offsets` has the size of all that precedes each row, and the total. `workers` grows as needed.
/// Of several errors, the earliest row's is returned.
pub(super) fn map_rows<W: Default + Send, T: Copy + Send, E: Send>(
    workers: &mut Vec<W>,
    most_threads: usize,
    offsets: &[usize],
    work: impl Fn(&mut W, Range<usize>) -> Result<Ragged<T>, E> + Sync,
) -> Result<Ragged<T>, E> {
    let (rows, total) = (offsets.len() - 1, offsets[offsets.len() - 1]);
    let threads = match total / LEAST_CHUNK {
        0 | 1 => 1,
        most => process::thread_count(most_threads).min(most),
    };
    workers.resize_with(workers.len().max(threads), W::default);
    if threads == 1 {
        return work(&mut workers[0], 0..rows);
    }
    let size = (total / (threads * CHUNKS_PER_THREAD)).clamp(LEAST_CHUNK, LARGEST_CHUNK);
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < rows {
        let end = offsets.partition_point(|&offset| offset < offsets[start] + size).min(rows);
        chunks.push(start..end);
        start = end;
    }
    let mut all = Ok(Ragged::with_capacity(rows, 0));
    // Once an error is known, later rows are not wanted.
    let has_failed = AtomicBool::new(false);
    let work = |worker: &mut W, rows| (!has_failed.load(Relaxed)).then(|| work(worker, rows));
    for_each(&mut workers[..threads], chunks, work, |part| match (&mut all, part) {
        (Ok(all), Some(Ok(part))) => all.append(&part),
        (Ok(_), Some(error)) => {
            all = error;
            has_failed.store(true, Relaxed);
        }
        _ => {}
    });
    all
}
