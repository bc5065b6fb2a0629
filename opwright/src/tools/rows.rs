//! A loop over rows, on the host's threads.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use ndarray::{ArrayRef, Dimension};

use super::Arrays;
use super::arrays::{Cut, Rest};
use crate::{Result, element_count, process};

/// A thread takes a part at a time. One has about so many elements, until there are the most.
const PART_WORK: usize = 1 << 14;
const MOST_PARTS: usize = 128;

/// A loop that is ready to run. See [`rows`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rows {
    count: usize,
    /// How many rows the body gets at once.
    block: usize,
    work: usize,
}

/// A loop over so many rows. Each array that is given to it is cut into that many equal rows.
#[inline]
pub fn rows(count: usize) -> Rows {
    blocks(count, 1)
}

/// A loop over all but the last axis of an array.
#[inline]
pub fn rows_of<T, D: Dimension>(array: &ArrayRef<T, D>) -> Rows {
    rows(array.shape().split_last().map_or(1, |(_, batch)| element_count(batch)))
}

/// A loop over `count` rows that takes `size` of them at a time, and fewer at the end. For an
/// elementwise op, the rows are the elements.
#[inline]
pub fn blocks(count: usize, size: usize) -> Rows {
    Rows { count, block: size.max(1), work: 0 }
}

impl Rows {
    /// Says that the whole loop also touches about so many elements beside those of its arrays, as
    /// when it looks rows up. That decides whether threads are worth their cost.
    #[inline]
    pub fn with_work(self, elements: usize) -> Self {
        Self { work: elements, ..self }
    }

    /// Calls `body` with the number of each row or block, and with that part of the [`Arrays`].
    ///
    /// Small loops stay on the caller's thread, and long ones stop for Ctrl-C. How the rows are shared
    /// out changes no result. If no array has any elements, `body` is not called.
    #[inline]
    pub fn for_each<A: Arrays>(
        self,
        arrays: A,
        body: impl for<'r> Fn(usize, A::Row<'r>) + Sync,
    ) -> Result<()> {
        self.try_for_each(arrays, |index, row| {
            body(index, row);
            Ok(())
        })
    }

    /// The same for a body that may fail. The error is that of the first row that does.
    #[inline]
    pub fn try_for_each<A: Arrays>(
        self,
        arrays: A,
        body: impl for<'r> Fn(usize, A::Row<'r>) -> Result<()> + Sync,
    ) -> Result<()> {
        let elements = arrays.elements()?;
        let blocks = if elements == 0 { 0 } else { self.count.div_ceil(self.block) };
        let work = self.work.saturating_add(elements);
        // The parts must not depend on the threads, since each has its own share of a `Total`.
        let per_part = blocks.div_ceil((work / PART_WORK).clamp(1, MOST_PARTS)).max(1);
        let parts = blocks.div_ceil(per_part);
        let blocks_of = |part: usize| part * per_part..blocks.min((part + 1) * per_part);
        let run = |part: usize, mut rest: A::Rest| {
            rest.prepare(self.rows_in(0..1))?;
            blocks_of(part).try_for_each(|index| {
                let outcome = body(index, A::next(&mut rest, self.rows_in(index..index + 1)));
                rest.advance();
                outcome
            })
        };
        let run_all = |mut rest: A::Rest| {
            if parts <= 1 {
                return run(0, rest);
            }
            let mut split = |part| rest.split_off(self.rows_in(blocks_of(part)));
            let threads = process::threads_for(work).min(parts);
            if threads <= 1 {
                return (0..parts).try_for_each(|it| {
                    process::check_interrupt().and_then(|()| run(it, split(it)))
                });
            }
            let rests: Vec<_> = (0..parts).map(|part| Mutex::new(Some(split(part)))).collect();
            share(parts, threads, &|part| {
                let rest = rests[part].lock().unwrap_or_else(PoisonError::into_inner).take();
                rest.map(|rest| run(part, rest))
            })
        };
        #[expect(unsafe_code)]
        // SAFETY: the parts make up all the rows, and `share` succeeds only after each is advanced over.
        unsafe {
            arrays.lend(Cut { rows: self.count, parts }, run_all)
        }
    }

    #[inline(always)]
    fn rows_in(self, blocks: Range<usize>) -> usize {
        self.count.min(blocks.end.saturating_mul(self.block)) - blocks.start * self.block
    }
}

/// Has each part run, and gives the error of the first that has one. `run` gives nothing for a part
/// that another thread has taken.
///
/// Each thread starts on a stretch of its own, which its cache may still hold from the last op, and
/// where no other faults in the same huge page. Then it helps the others, from their far ends.
fn share(
    parts: usize,
    threads: usize,
    run: &(dyn Fn(usize) -> Option<Result<()>> + Sync),
) -> Result<()> {
    let outcomes: Vec<_> = (0..parts).map(|_| OnceLock::new()).collect();
    process::on_threads(threads, &|thread| {
        let own = thread * parts / threads..(thread + 1) * parts / threads;
        // Parts before one that has failed still run, so that the error does not depend on timing.
        let mut failed = parts;
        for part in own.clone().chain((0..own.start).rev()).chain((own.end..parts).rev()) {
            if part < failed && outcomes[part].get().is_none() {
                let outcome =
                    process::check_interrupt().map_or_else(|it| Some(Err(it)), |()| run(part));
                failed = if let Some(Err(_)) = outcome { part } else { failed };
                _ = outcome.map(|it| outcomes[part].set(it));
            }
        }
    });
    outcomes
        .into_iter()
        .try_for_each(|it| it.into_inner().expect("the host runs each thread's work"))
}
