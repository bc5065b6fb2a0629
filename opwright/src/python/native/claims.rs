//! Keeps calls on different threads from using the same memory in conflicting ways.
//!
//! A call claims all that it needs at once, so claims cannot deadlock. Calls that conflict wait
//! their turn: two threads that train the same weights give the result of one after the other.

use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

use pyo3::prelude::*;

use super::gil::GilCell;
use super::interpreter::{detached, this_thread};
use crate::process::{POLL_INTERVAL, PerProcess, check_interrupt};

/// The use of some addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub bytes: Range<usize>,
    pub is_exclusive: bool,
}

impl Claim {
    /// The sole use of the state at an address.
    pub fn on_state(address: usize) -> Self {
        Self { bytes: address..address + 1, is_exclusive: true }
    }

    /// The use of all the addresses among which some elements lie. Each axis has a size, and a stride in
    /// bytes.
    pub fn on_elements(
        first: usize,
        width: usize,
        axes: impl Iterator<Item = (usize, isize)>,
        is_exclusive: bool,
    ) -> Self {
        let mut bytes = first..first + width;
        for (size, stride) in axes {
            if size == 0 {
                return Self { bytes: first..first, is_exclusive };
            }
            let end = if stride < 0 { &mut bytes.start } else { &mut bytes.end };
            *end = end.saturating_add_signed(stride.saturating_mul(size as isize - 1));
        }
        Self { bytes, is_exclusive }
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        (self.is_exclusive || other.is_exclusive)
            && self.bytes.start.max(other.bytes.start) < self.bytes.end.min(other.bytes.end)
    }
}

/// A call takes a lock only if it must wait, or another is waiting.
#[derive(Default)]
struct Table {
    calls: GilCell<Calls>,
    /// How often claims have been released while a call was waiting.
    releases: Mutex<u64>,
    released: Condvar,
}

#[derive(Default)]
struct Calls {
    entries: Vec<Entry>,
    last_ticket: u64,
    waiting: usize,
}

struct Entry {
    claim: Claim,
    ticket: u64,
    thread: u64,
    is_waiting: bool,
}

impl Calls {
    /// Whether the call with this ticket must wait: for one that runs, or for one that came earlier.
    ///
    /// A thread's own claims never block it. It may get here again from a signal's handler, and then
    /// it goes before those that wait, which may be waiting for it.
    fn block(&self, ticket: u64, thread: u64, claims: impl Iterator<Item = Claim> + Clone) -> bool {
        let is_nested = || self.entries.iter().any(|it| it.thread == thread && it.ticket < ticket);
        self.entries.iter().any(|other| {
            other.thread != thread
                && claims.clone().any(|ours| ours.conflicts_with(&other.claim))
                && (!other.is_waiting || other.ticket < ticket && !is_nested())
        })
    }
}

/// Claims that are held, or waited for, until this is dropped.
pub(super) struct Held<'py> {
    py: Python<'py>,
    table: &'static Table,
    ticket: u64,
}

/// Waits, without the GIL, until no other call conflicts with `claims`.
#[inline]
pub(super) fn acquire<'py>(
    py: Python<'py>,
    claims: impl Iterator<Item = Claim> + Clone,
) -> PyResult<Held<'py>> {
    static TABLE: PerProcess<Table> = PerProcess::new();
    let (table, thread) = (TABLE.get(Table::default), this_thread());
    let mut calls = table.calls.get(py);
    calls.last_ticket += 1;
    let ticket = calls.last_ticket;
    let is_waiting = calls.block(ticket, thread, claims.clone());
    for claim in claims.clone() {
        calls.entries.push(Entry { claim, ticket, thread, is_waiting });
    }
    drop(calls);
    let held = Held { py, table, ticket };
    if is_waiting {
        held.wait(thread, &claims.collect::<Vec<_>>())?;
    }
    Ok(held)
}

impl Held<'_> {
    #[cold]
    fn wait(&self, thread: u64, claims: &[Claim]) -> PyResult<()> {
        let Self { py, table, ticket } = *self;
        let releases = || table.releases.lock().unwrap_or_else(PoisonError::into_inner);
        while table.calls.get(py).block(ticket, thread, claims.iter().cloned()) {
            let seen = *releases();
            table.calls.get(py).waiting += 1;
            let waited = detached(
                py,
                || "a wait for another call".into(),
                || {
                    drop(
                        table
                            .released
                            .wait_timeout_while(releases(), POLL_INTERVAL, |it| *it == seen),
                    );
                    check_interrupt()
                },
            );
            table.calls.get(py).waiting -= 1;
            waited?;
        }
        let mut calls = table.calls.get(py);
        calls
            .entries
            .iter_mut()
            .filter(|it| it.ticket == ticket)
            .for_each(|it| it.is_waiting = false);
        Ok(())
    }
}

impl Drop for Held<'_> {
    #[inline]
    fn drop(&mut self) {
        let mut calls = self.table.calls.get(self.py);
        calls.entries.retain(|entry| entry.ticket != self.ticket);
        if calls.waiting > 0 {
            *self.table.releases.lock().unwrap_or_else(PoisonError::into_inner) += 1;
            self.table.released.notify_all();
        }
    }
}
