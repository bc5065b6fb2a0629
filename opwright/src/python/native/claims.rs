//! Keeps calls on different threads from using the same memory in conflicting ways.
//!
//! A call claims all that it needs at once, so claims cannot deadlock. Calls that conflict wait
//! their turn: two threads that train the same weights give the result of one after the other.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use smallvec::SmallVec;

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
    running: Vec<Call>,
    last_ticket: u64,
    waiting: usize,
}

struct Call {
    ticket: u64,
    thread: u64,
    claims: SmallVec<[Claim; 4]>,
}

impl Calls {
    /// A thread's own claims never block it. It may get here again from a signal's handler.
    fn block(&self, call: &Call) -> bool {
        let others = self.running.iter().filter(|other| other.thread != call.thread);
        let mut theirs = others.flat_map(|other| &other.claims);
        theirs.any(|theirs| call.claims.iter().any(|ours| ours.conflicts_with(theirs)))
    }

    fn admit(&mut self, call: Call) -> Held {
        self.last_ticket += 1;
        self.running.push(Call { ticket: self.last_ticket, ..call });
        Held(Some(self.last_ticket))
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

    fn wait(&self, call: Call) -> crate::Result<Held> {
        loop {
            let mut calls = self.lock();
            calls.waiting += 1;
            let waited =
                self.released.wait_timeout_while(calls, POLL_INTERVAL, |it| it.block(&call));
            let (mut calls, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            calls.waiting -= 1;
            if !wait.timed_out() {
                return Ok(calls.admit(call));
            }
            drop(calls);
            check_interrupt()?;
        }
    }
}

/// The ticket of claims that are held until this is dropped.
pub(super) struct Held(Option<u64>);

/// Waits, without the GIL, until no running call conflicts with `claims`.
pub(super) fn acquire(py: Python<'_>, claims: impl IntoIterator<Item = Claim>) -> PyResult<Held> {
    let call = Call { ticket: 0, thread: this_thread(), claims: claims.into_iter().collect() };
    if call.claims.is_empty() {
        return Ok(Held(None));
    }
    let table = Table::get();
    if let mut calls = table.lock()
        && !calls.block(&call)
    {
        return Ok(calls.admit(call));
    }
    detached(py, || "a wait for another call".into(), || table.wait(call))
}

impl Drop for Held {
    fn drop(&mut self) {
        let Some(ticket) = self.0 else { return };
        let table = Table::get();
        let mut calls = table.lock();
        calls.running.retain(|call| call.ticket != ticket);
        // Waking costs a system call even when nobody waits.
        if calls.waiting > 0 {
            table.released.notify_all();
        }
    }
}
