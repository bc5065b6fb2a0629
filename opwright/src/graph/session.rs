//! Runs a graph.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::plan::{Request, RunPlan};
use super::plans::Plans;
use super::stash::Stash;
use super::state::SessionState;
use super::step::{RawFeed, Source};
use super::{Fetch, Graph, Output, Placement};
use crate::call::heap::Heap;
use crate::process::UsingState;
use crate::{Error, Input, Result, Shape, ensure};

/// The memory that a run may leave for the tensors of the next.
const MAX_SPARE_BYTES: usize = 32 << 20;

/// A value that stands for a tensor during one run. [`Output::feed`] makes one.
#[derive(Debug)]
pub struct Feed<'a> {
    /// The tensor.
    pub output: Output,
    /// Its value.
    pub value: Input<'a>,
}

/// Runs a graph, and owns the state of its kernels and variables. Threads may share it, and the
/// graph may go on growing.
#[derive(Debug)]
pub struct Session {
    graph: Graph,
    plans: Mutex<Plans>,
    state: Mutex<SessionState>,
    heaps: Stash<Heap>,
}

impl Session {
    /// A session in which no kernel exists yet, and no variable has a value.
    pub fn new(graph: &Graph) -> Self {
        let (plans, state, heaps) = Default::default();
        Self { graph: graph.clone(), plans, state, heaps }
    }

    /// Runs the nodes that `fetches` need, but not those that only make fed tensors.
    ///
    /// Nodes that use the same variable run in the order in which they were added. A variable that
    /// is fetched gives its value at the end of the run.
    pub fn run<F: Fetch>(&self, fetches: F, feeds: &[Feed<'_>]) -> Result<F::Value> {
        let feeds = feeds.iter().map(|Feed { output, value }| {
            let owner = if let Input::Owned(tensor) = value { Some(tensor) } else { None };
            RawFeed { output: *output, value: value.raw(), owner }
        });
        self.run_raw(fetches, &feeds.collect::<Vec<_>>())
    }

    pub(crate) fn run_raw<F: Fetch>(&self, fetches: F, feeds: &[RawFeed<'_>]) -> Result<F::Value> {
        let fed = feeds.iter().map(|feed| feed.output).collect();
        let mut request = Request { feeds: fed, ..Request::default() };
        fetches.list(&mut request.fetches, &mut request.targets);
        let plan = self.plan(request)?;
        for (feed, (name, shape)) in feeds.iter().zip(&plan.feeds) {
            check(feed, name, shape)?;
        }
        let mut slots = self.heaps.lend(|heap| {
            let slots = plan.schedule.run(feeds, heap);
            heap.shrink_to(MAX_SPARE_BYTES);
            slots
        })?;
        let values = plan.fetches.iter().map(|source| match source {
            Source::Feed(feed) => feeds[*feed].owned(),
            Source::Slot(slot) => slots.take(*slot).unshared(),
            Source::Constant(value) => value.clone().unshared(),
            Source::Variable(variable) => variable.copy().map(Into::into),
        });
        Ok(fetches.assemble(&mut values.collect::<Result<Vec<_>>>()?.into_iter()))
    }

    /// Where each node runs or would run, or an error if one cannot be placed.
    pub fn placement(&self) -> Result<Placement> {
        let _using = UsingState::enter();
        // A copy, since looking must not settle a choice that nodes added later would change.
        let mut placer = lock(&self.state).placer.clone();
        let nodes = self.graph.read();
        let devices = nodes.iter().map(|it| Ok((it.name.clone(), placer.place(&nodes, it.node)?)));
        devices.collect::<Result<_>>().map(Placement)
    }

    fn plan(&self, request: Request) -> Result<Arc<RunPlan>> {
        let _using = UsingState::enter();
        let kept = || lock(&self.plans).get(&request);
        if let Some(plan) = kept() {
            return Ok(plan);
        }
        // Kernels can take long to build, and runs that have their plans go on meanwhile.
        let mut state = lock(&self.state);
        if let Some(plan) = kept() {
            return Ok(plan);
        }
        let plan = Arc::new(RunPlan::new(&self.graph, &mut state, &request)?);
        lock(&self.plans).insert(request, plan.clone());
        Ok(plan)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn check(feed: &RawFeed<'_>, name: &str, shape: &Shape) -> Result<()> {
    let value = &feed.value;
    let (due, found, sizes) = (feed.output.dtype(), value.dtype(), value.sizes());
    if due != found {
        return Err(Error::wrong_type(format!(
            "tensor `{name}` is {due}, but its feed is {found}"
        )));
    }
    let found = || Shape::from(sizes);
    ensure!(shape.admits(sizes), "tensor `{name}` has shape {shape}, but its feed has {}", found());
    Ok(())
}
