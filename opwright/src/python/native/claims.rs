//! Keeps calls on different threads from using the same memory in conflicting ways.
//!
//! A call claims all that it needs at once, so claims cannot deadlock. Calls that conflict wait
//! their turn: two threads that train the same weights give the result of one after the other.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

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

    pub fn conflicts_with(&self, other: &Self) -> bool {
        (self.is_exclusive || other.is_exclusive)
            && self.bytes.start.max(other.bytes.start) < self.bytes.end.min(other.bytes.end)
    }
}

#[derive(Default)]
struct Table {
    calls: Mutex<Calls>,
    released: Condvar,
}

#[derive(Default)]
struct Calls {
    /// The claims of the running calls.
    running: Vec<(Holder, Claim)>,
    last_ticket: u64,
    waiting: usize,
}

struct Holder {
    ticket: u64,
    thread: u64,
}

impl Calls {
    /// A thread's own claims never block it. It may get here again from a signal's handler.
    fn block(&self, claims: &[Claim]) -> bool {
        let conflicts = |theirs: &Claim| claims.iter().any(|ours| ours.conflicts_with(theirs));
        self.running
            .iter()
            .any(|(holder, theirs)| conflicts(theirs) && holder.thread != this_thread())
    }

    fn admit(&mut self, claims: &[Claim]) -> Held {
        self.last_ticket += 1;
        let (ticket, thread) = (self.last_ticket, this_thread());
        self.running.extend(claims.iter().map(|claim| (Holder { ticket, thread }, claim.clone())));
        Held(Some(ticket))
    }
}

impl Table {
    fn get() -> &'static Self {
        static TABLE: PerProcess<Table> = PerProcess::new();
        TABLE.get(Table::default)
    }

    fn lock(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, claims: &[Claim]) -> crate::Result<Held> {
        loop {
            let mut calls = self.lock();
            calls.waiting += 1;
            let waited =
                self.released.wait_timeout_while(calls, POLL_INTERVAL, |it| it.block(claims));
            let (mut calls, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            calls.waiting -= 1;
            if !wait.timed_out() {
                return Ok(calls.admit(claims));
            }
            drop(calls);
            check_interrupt()?;
        }
    }
}

/// The ticket of claims that are held until this is dropped.
pub(super) struct Held(Option<u64>);

/// Waits, without the GIL, until no running call conflicts with `claims`.
pub(super) fn acquire(py: Python<'_>, claims: &[Claim]) -> PyResult<Held> {
    if claims.is_empty() {
        return Ok(Held(None));
    }
    let table = Table::get();
    if let mut calls = table.lock()
        && !calls.block(claims)
    {
        return Ok(calls.admit(claims));
    }
    detached(py, || "a wait for another call".into(), || table.wait(claims))
}

impl Drop for Held {
    fn drop(&mut self) {
        let Some(ticket) = self.0 else { return };
        let table = Table::get();
        let mut calls = table.lock();
        calls.running.retain(|(holder, _)| holder.ticket != ticket);
        // Waking costs a system call even when nobody waits.
        if calls.waiting > 0 {
            table.released.notify_all();
        }
    }
}
