//! Keeps calls on different threads from using the same memory in conflicting ways.
//!
//! A call claims all that it needs at once, so claims cannot deadlock. Calls that conflict wait
//! their turn: two threads that train the same weights give the result of one after the other.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::python::PACKAGES;
use once_cell::race::OnceBool;
use op_model::ArgDef;

use crate::process::{POLL_INTERVAL, PerProcess, check_interrupt};
use crate::{Result, ensure};

/// The use of some addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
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

/// Whether any op of a package has a `Ref`. If none has, memory needs no claims.
#[inline]
pub(crate) fn any_op_writes() -> bool {
    static WRITES: OnceBool = OnceBool::new();
    let ops = || PACKAGES.iter().flat_map(|package| package.ops().unwrap_or_default());
    WRITES.get_or_init(|| ops().any(|op| op.def.inputs.iter().any(|input| input.is_ref)))
}

/// Refuses a `Ref` that overlaps another of a call's inputs.
pub(crate) fn check_refs<'a>(
    inputs: impl Iterator<Item = (&'a ArgDef, Claim)> + Clone,
) -> Result<()> {
    for (index, (arg, claim)) in inputs.clone().enumerate().filter(|(_, (arg, _))| arg.is_ref) {
        for (_, (other, theirs)) in inputs.clone().enumerate().filter(|it| it.0 != index) {
            ensure!(
                !theirs.conflicts_with(&claim),
                "input `{}` is updated in place, but shares memory with `{}`",
                arg.name,
                other.name
            );
        }
    }
    Ok(())
}

#[derive(Default)]
struct Table {
    calls: Mutex<Calls>,
    released: Condvar,
}

impl Table {
    #[inline]
    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
    thread: usize,
    is_waiting: bool,
}

impl Calls {
    /// Whether the call with this ticket must wait: for one that runs, or for one that came earlier.
    ///
    /// A thread's own claims never block it. It may get here again from a signal's handler, and then
    /// it goes before those that wait, which may be waiting for it.
    fn block(
        &self,
        ticket: u64,
        thread: usize,
        claims: impl Iterator<Item = Claim> + Clone,
    ) -> bool {
        let is_nested = || self.entries.iter().any(|it| it.thread == thread && it.ticket < ticket);
        self.entries.iter().any(|other| {
            other.thread != thread
                && claims.clone().any(|ours| ours.conflicts_with(&other.claim))
                && (!other.is_waiting || other.ticket < ticket && !is_nested())
        })
    }
}

/// Claims that are held, or waited for, until this is dropped.
pub(crate) struct Ticket {
    table: &'static Table,
    number: u64,
    thread: usize,
    /// Whether another call is in the way. Until it has [`wait`](Self::wait)ed, it holds nothing.
    pub must_wait: bool,
}

impl Ticket {
    #[inline]
    pub fn new(claims: impl Iterator<Item = Claim> + Clone) -> Self {
        static TABLE: PerProcess<Table> = PerProcess::new();
        thread_local!(static MARK: u8 = const { 0 });
        let (table, thread) =
            (TABLE.get(Table::default), MARK.with(|it| std::ptr::from_ref(it).addr()));
        let mut calls = table.calls();
        calls.last_ticket += 1;
        let ticket = calls.last_ticket;
        let is_waiting = calls.block(ticket, thread, claims.clone());
        claims.for_each(|claim| calls.entries.push(Entry { claim, ticket, thread, is_waiting }));
        Self { table, number: ticket, thread, must_wait: is_waiting }
    }

    /// Waits until no other call conflicts with it, or until the user interrupts.
    #[inline]
    pub fn wait(&mut self) -> Result<()> {
        while self.must_wait {
            self.wait_a_while();
            check_interrupt()?;
        }
        Ok(())
    }

    #[cold]
    fn wait_a_while(&mut self) {
        let Self { table, number, thread, .. } = *self;
        let is_blocked = |calls: &mut Calls| {
            let ours = calls.entries.iter().filter(|it| it.ticket == number);
            calls.block(number, thread, ours.map(|it| it.claim.clone()))
        };
        let mut calls = table.calls();
        calls.waiting += 1;
        let waited = table.released.wait_timeout_while(calls, POLL_INTERVAL, is_blocked);
        let (mut calls, outcome) = waited.unwrap_or_else(PoisonError::into_inner);
        calls.waiting -= 1;
        self.must_wait = outcome.timed_out();
        let ours = calls.entries.iter_mut().filter(|it| it.ticket == number);
        ours.for_each(|it| it.is_waiting = self.must_wait);
    }
}

impl Drop for Ticket {
    #[inline]
    fn drop(&mut self) {
        let mut calls = self.table.calls();
        calls.entries.retain(|entry| entry.ticket != self.number);
        if calls.waiting > 0 {
            self.table.released.notify_all();
        }
    }
}
