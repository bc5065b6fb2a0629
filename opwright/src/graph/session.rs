//! Runs a graph.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::plan::{Plan, Request, Residents};
use super::step::{Source, owned};
use super::{Fetch, Graph, Output, Placement};
use crate::process::UsingState;
use crate::{Error, Input, Result, Shape, Tensor, ensure};

/// Plans that a session keeps. A program that makes a new request each time must not fill memory.
const MAX_PLANS: usize = 1024;

/// A value that stands for a tensor during one run. [`Output::feed`] makes one.
#[derive(Debug)]
pub struct Feed<'a> {
    /// The tensor.
    pub output: Output,
    /// Its value.
    pub value: Input<'a>,
}

impl Feed<'_> {
    pub(super) fn input(&self) -> Input<'_> {
        match &self.value {
            Input::Owned(tensor) => Input::Owned(tensor.clone()),
            borrowed => Input::View(borrowed.view()),
        }
    }
}

/// Runs a graph, and owns the state of its kernels and variables. Threads may share it, and the
/// graph may go on growing.
#[derive(Debug)]
pub struct Session {
    graph: Graph,
    plans: Mutex<HashMap<Request, Arc<Plan>>>,
    residents: Mutex<Residents>,
}

impl Session {
    /// A session in which no kernel exists yet, and no variable has a value.
    pub fn new(graph: &Graph) -> Self {
        Self { graph: graph.clone(), plans: Mutex::default(), residents: Mutex::default() }
    }

    /// Runs the nodes that `fetches` need, but not those that only make fed tensors.
    ///
    /// Nodes that use the same variable run in the order in which they were added. A variable that
    /// is fetched gives its value at the end of the run.
    pub fn run<F: Fetch>(&self, fetches: F, feeds: &[Feed<'_>]) -> Result<F::Value> {
        let fed = feeds.iter().map(|feed| feed.output).collect();
        let mut request = Request { feeds: fed, ..Request::default() };
        fetches.list(&mut request.fetches, &mut request.targets);
        let plan = self.plan(request)?;
        for (feed, (name, shape)) in feeds.iter().zip(&plan.feeds) {
            check(feed, name, shape)?;
        }
        let mut slots = plan.schedule.run(feeds)?;
        let values = plan.fetches.iter().map(|source| match source {
            Source::Feed(feed) => owned(&feeds[*feed].value),
            Source::Slot(slot) => Ok(slots.take(*slot)),
            Source::Constant(value) => Ok(value.clone()),
            Source::Variable(variable) => variable.copy(),
        });
        Ok(fetches.assemble(&mut values.collect::<Result<Vec<Tensor>>>()?.into_iter()))
    }

    /// Where each node runs or would run, or an error if one cannot be placed.
    pub fn placement(&self) -> Result<Placement> {
        let _using = UsingState::enter();
        // A copy, since looking must not settle a choice that nodes added later would change.
        let mut placer = lock(&self.residents).placer.clone();
        let nodes = self.graph.read();
        let devices = nodes.iter().map(|it| Ok((it.name.clone(), placer.place(&nodes, it.node)?)));
        devices.collect::<Result<_>>().map(Placement)
    }

    fn plan(&self, request: Request) -> Result<Arc<Plan>> {
        let _using = UsingState::enter();
        if let Some(plan) = lock(&self.plans).get(&request) {
            return Ok(plan.clone());
        }
        // Kernels can take long to build, and runs that have their plans go on meanwhile.
        let mut residents = lock(&self.residents);
        let plan = Arc::new(Plan::new(&self.graph, &mut residents, &request)?);
        let mut plans = lock(&self.plans);
        if plans.len() >= MAX_PLANS {
            plans.clear();
        }
        plans.insert(request, plan.clone());
        Ok(plan)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn check(feed: &Feed<'_>, name: &str, shape: &Shape) -> Result<()> {
    let (due, (found, sizes, _)) = (feed.output.dtype(), feed.value.describe());
    if due != found {
        return Err(Error::wrong_type(format!(
            "tensor `{name}` is {due}, but its feed is {found}"
        )));
    }
    let found = || Shape::from(sizes);
    ensure!(shape.admits(sizes), "tensor `{name}` has shape {shape}, but its feed has {}", found());
    Ok(())
}
