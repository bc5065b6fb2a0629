//! Keeps calls on different threads from using the same memory in conflicting ways.
//!
//! A call claims all that it needs at once, so claims cannot deadlock. Calls that conflict wait
//! their turn: two threads that train the same weights give the result of one after the other.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::process::PerProcess;

/// The use of some addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub bytes: Range<usize>,
    pub is_exclusive: bool,
}

impl Claim {
    /// The sole use of a value.
    pub fn on<T>(value: &T) -> Self {
        let start = std::ptr::from_ref(value).addr();
        Self { bytes: start..start + size_of::<T>(), is_exclusive: true }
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
    /// Each running call's ticket and claims.
    running: Vec<(u64, Vec<Claim>)>,
    last_ticket: u64,
    waiting: usize,
}

impl Table {
    fn lock(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Claims that are held until this is dropped.
pub(super) struct Held {
    table: &'static Table,
    ticket: u64,
}

/// Waits until no running call conflicts with `claims`. The GIL must have been released.
pub(super) fn acquire(claims: Vec<Claim>) -> Held {
    static TABLE: PerProcess<Table> = PerProcess::new();
    let table = TABLE.get(Table::default);
    let is_blocked = |calls: &mut Calls| {
        let mut theirs = calls.running.iter().flat_map(|(_, claims)| claims);
        theirs.any(|theirs| claims.iter().any(|ours| ours.conflicts_with(theirs)))
    };
    let mut calls = table.lock();
    calls.waiting += 1;
    calls = table.released.wait_while(calls, is_blocked).unwrap_or_else(PoisonError::into_inner);
    calls.waiting -= 1;
    calls.last_ticket += 1;
    let ticket = calls.last_ticket;
    calls.running.push((ticket, claims));
    Held { table, ticket }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut calls = self.table.lock();
        calls.running.retain(|(ticket, _)| *ticket != self.ticket);
        // Waking costs a system call even when nobody waits.
        if calls.waiting > 0 {
            self.table.released.notify_all();
        }
    }
}
