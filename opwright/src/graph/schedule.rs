//! Runs the steps of a plan, on several threads where earlier runs show that this pays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::stash::Stash;
use super::step::{Action, RawFeed, Source, Step, Workspace};
use crate::call::Plan;
use crate::call::heap::{Heap, Owned};
use crate::process::{self, POLL_INTERVAL, check_interrupt};
use crate::{Error, Result};

/// Threads must stand to save this much, several times what it costs to start and join one.
const COST_OF_THREADS: Duration = Duration::from_micros(250);
/// And this much more for each step, which may have to wake one.
const COST_OF_SHARING_A_STEP: Duration = Duration::from_micros(10);
/// Looking for an interrupt takes as long as a tiny step, so up to eight steps share one look, while
/// their tensors have fewer elements than this.
const WORK_BETWEEN_CHECKS: usize = 4096;

#[derive(Debug)]
pub(super) struct Schedule {
    steps: Vec<Step>,
    /// The steps that wait for each.
    followers: Vec<Vec<usize>>,
    /// How often each slot is read.
    reads: Vec<usize>,
    /// Whether any two kernels are independent.
    has_branches: bool,
    size: usize,
    /// By the last run's timings. The first run is given the benefit of the doubt.
    threads_pay: AtomicBool,
    /// The plan of each step's last call, which serves for as long as its shapes stay the same.
    calls: Stash<Vec<CallPlan>>,
}

type CallPlan = Option<Arc<Plan>>;

/// The tensors between the steps of one run. Each is dropped after its last read.
pub(super) struct Slots {
    values: Vec<Option<Owned>>,
    reads_left: Vec<usize>,
}

impl Slots {
    pub fn take(&mut self, slot: usize) -> Owned {
        self.reads_left[slot] -= 1;
        let value = &mut self.values[slot];
        let value = if self.reads_left[slot] == 0 { value.take() } else { value.clone() };
        value.expect("a slot is filled before it is read")
    }

    #[inline]
    fn take_inputs(&mut self, step: &Step, values: &mut Vec<Owned>) {
        step.slots_read().for_each(|slot| values.push(self.take(slot)));
    }

    #[inline]
    fn store(&mut self, step: &Step, outputs: &mut Vec<Owned>) {
        while let Some(output) = outputs.pop() {
            let slot = step.first_slot + outputs.len();
            self.values[slot] = (self.reads_left[slot] > 0).then_some(output);
        }
    }
}

impl Schedule {
    pub fn new(steps: Vec<Step>, slots: usize, fetches: &[Source]) -> Self {
        let (mut followers, mut reads) = (vec![Vec::new(); steps.len()], vec![0; slots]);
        for (index, step) in steps.iter().enumerate() {
            step.waits_for.iter().for_each(|&earlier| followers[earlier].push(index));
            step.slots_read().for_each(|slot| reads[slot] += 1);
        }
        for source in fetches {
            if let Source::Slot(slot) = source {
                reads[*slot] += 1;
            }
        }
        let nominal =
            |step: &Step| Duration::from_secs(matches!(step.action, Action::Kernel(_)).into());
        let times: Vec<_> = steps.iter().map(nominal).collect();
        let has_branches = !overlap(&steps, &times).is_zero() && process::thread_count(0) > 1;
        let size = slots
            + steps
                .iter()
                .map(|it| 1 + it.waits_for.len() + it.record.sources().count())
                .sum::<usize>();
        Self {
            size,
            steps,
            followers,
            reads,
            has_branches,
            threads_pay: has_branches.into(),
            calls: Stash::default(),
        }
    }

    /// How many steps, inputs of steps and slots it has.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Runs every step, and returns the slots that remain to be fetched.
    pub fn run(&self, feeds: &[RawFeed<'_>], heap: &mut Heap) -> Result<Slots> {
        let mut slots =
            Slots { values: vec![None; self.reads.len()], reads_left: self.reads.clone() };
        let times = self.calls.lend(|calls| {
            calls.resize_with(self.steps.len(), || None);
            let work = Workspace::new(feeds, heap);
            match self.threads_pay.load(Ordering::Relaxed) {
                true => self.run_on_threads(&mut slots, calls, work),
                false => self.run_in_order(&mut slots, calls, work),
            }
        })?;
        if self.has_branches {
            let cost = COST_OF_THREADS + COST_OF_SHARING_A_STEP.mul_f64(times.len() as f64);
            self.threads_pay.store(overlap(&self.steps, &times) > cost, Ordering::Relaxed);
        }
        Ok(slots)
    }

    /// Returns the time of each step, if threads could ever save any.
    fn run_in_order(
        &self,
        slots: &mut Slots,
        calls: &mut [CallPlan],
        mut work: Workspace<'_>,
    ) -> Result<Vec<Duration>> {
        let mut times = Vec::new();
        let mut start = self.has_branches.then(Instant::now);
        let mut unchecked = WORK_BETWEEN_CHECKS;
        for (step, call) in self.steps.iter().zip(calls) {
            if unchecked >= WORK_BETWEEN_CHECKS {
                check_interrupt()?;
                unchecked = 0;
            }
            slots.take_inputs(step, &mut work.inputs);
            step.run(&mut work, call)?;
            slots.store(step, &mut work.outputs);
            unchecked += call.as_ref().map_or(WORK_BETWEEN_CHECKS, |it| {
                it.elements().clamp(WORK_BETWEEN_CHECKS / 8, WORK_BETWEEN_CHECKS)
            });
            if let Some(start) = &mut start {
                let before = std::mem::replace(start, Instant::now());
                times.push(*start - before);
            }
        }
        Ok(times)
    }

    /// These threads are not the pool's. A kernel that waits for the pool takes on its other jobs
    /// meanwhile, and would deadlock with a step that needs a lock which that kernel holds.
    fn run_on_threads(
        &self,
        slots: &mut Slots,
        calls: &mut [CallPlan],
        work: Workspace<'_>,
    ) -> Result<Vec<Duration>> {
        let blockers: Vec<usize> = self.steps.iter().map(|step| step.waits_for.len()).collect();
        let ready = (0..blockers.len()).filter(|&step| blockers[step] == 0).map(Reverse).collect();
        let times = vec![Duration::ZERO; blockers.len()];
        let board = Board { slots, calls, blockers, ready, running: 0, times, failure: None };
        let (board, changed) = (Mutex::new(board), Condvar::new());
        let (services, feeds) = (process::current(), work.feeds);
        let help = || self.work(&board, &changed, Workspace::new(feeds, &mut Heap::default()));
        let help = || process::with_services(services, help);
        thread::scope(|scope| {
            for _ in 1..process::thread_count(self.steps.len()) {
                // If the system has no thread to give, the others do the work.
                _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            self.work(&board, &changed, work);
        });
        let board = board.into_inner().unwrap_or_else(PoisonError::into_inner);
        match board.failure {
            None => Ok(board.times),
            Some(Ok(error)) => Err(error),
            Some(Err(panic)) => resume_unwind(panic),
        }
    }

    fn work(&self, shared: &Mutex<Board<'_>>, changed: &Condvar, mut work: Workspace<'_>) {
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let must_wait = |it: &mut Board<'_>| it.ready.is_empty() && it.running > 0;
        let mut board = lock();
        loop {
            let waited = changed.wait_timeout_while(board, POLL_INTERVAL, must_wait);
            board = waited.unwrap_or_else(PoisonError::into_inner).0;
            // After a failure, this thread still waits for the others, and watches for them.
            if board.failure.is_some() {
                board.ready.clear();
            }
            if must_wait(&mut board) {
                drop(board);
                _ = check_interrupt();
                board = lock();
                continue;
            }
            let Some(Reverse(index)) = board.ready.pop() else { return };
            let (step, start) = (&self.steps[index], Instant::now());
            let mut call = board.calls[index].take();
            board.slots.take_inputs(step, &mut work.inputs);
            board.running += 1;
            drop(board);
            let run = || check_interrupt().and_then(|()| step.run(&mut work, &mut call));
            let outcome = catch_unwind(AssertUnwindSafe(run));
            board = lock();
            board.running -= 1;
            board.calls[index] = call;
            board.times[index] = start.elapsed();
            match outcome {
                Ok(Ok(())) => {
                    board.slots.store(step, &mut work.outputs);
                    self.followers[index].iter().for_each(|&follower| board.unblock(follower));
                }
                Ok(Err(error)) => board.failure = Some(Ok(error)),
                Err(panic) => board.failure = Some(Err(panic)),
            }
            changed.notify_all();
        }
    }
}

/// What the threads of one run share.
struct Board<'a> {
    slots: &'a mut Slots,
    calls: &'a mut [CallPlan],
    /// How many steps each still waits for.
    blockers: Vec<usize>,
    /// The earliest goes first, which keeps about as few tensors alive as one thread would.
    ready: BinaryHeap<Reverse<usize>>,
    running: usize,
    times: Vec<Duration>,
    failure: Option<thread::Result<Error>>,
}

impl Board<'_> {
    fn unblock(&mut self, step: usize) {
        self.blockers[step] -= 1;
        if self.blockers[step] == 0 {
            self.ready.push(Reverse(step));
        }
    }
}

/// The most that threads could save: all the time that is not on the longest path.
fn overlap(steps: &[Step], times: &[Duration]) -> Duration {
    let mut ends: Vec<Duration> = Vec::with_capacity(steps.len());
    for (step, &time) in steps.iter().zip(times) {
        ends.push(step.waits_for.iter().map(|&it| ends[it]).max().unwrap_or_default() + time);
    }
    times.iter().sum::<Duration>() - ends.into_iter().max().unwrap_or_default()
}
