//! Works out what one kind of run has to do.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::nodes::Nodes;
use super::primitives::downcast;
use super::record::Record;
use super::schedule::Schedule;
use super::state::SessionState;
use super::step::{Action, Source, Step, Variable};
use super::{Graph, Node, Output, Placeholder};
use crate::{Error, Group, Result, Shape, ensure};

/// What a run is asked for and given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub fetches: Vec<Output>,
    pub targets: Vec<Node>,
    pub feeds: Vec<Output>,
}

/// The steps of one request, and where its results will be.
#[derive(Debug)]
pub(super) struct RunPlan {
    /// The name and the known shape of each fed tensor.
    pub feeds: Vec<(String, Shape)>,
    pub fetches: Vec<Source>,
    pub schedule: Schedule,
}

impl RunPlan {
    /// A number that grows with the memory that it takes.
    pub fn size(&self) -> usize {
        1 + self.feeds.len() + self.fetches.len() + self.schedule.size()
    }

    pub fn new(graph: &Graph, state: &mut SessionState, request: &Request) -> Result<Self> {
        let nodes = graph.read();
        let Request { fetches, targets, feeds: fed } = request;
        let outputs = fetches.iter().chain(fed).map(|output| output.node());
        outputs.chain(targets.iter().copied()).try_for_each(|node| nodes.get(node).map(drop))?;
        let mut planner = Planner::default();
        let mut feeds = Vec::new();
        for (position, &output) in fed.iter().enumerate() {
            let name = nodes[output.node()].output_name(output.index());
            let is_new = planner.sources.insert(output, Source::Feed(position)).is_none();
            ensure!(is_new, "tensor `{name}` is fed twice");
            feeds.push((name, nodes.made(output).info.shape.clone()));
        }

        let mut placed = Vec::new();
        // Cheap errors come before any kernel is built.
        for record in planner.needed(&nodes, request).into_iter().map(|node| &nodes[node]) {
            if let Some(placeholder) = downcast::<Placeholder>(&record.attrs)
                && !planner.is_fed(record.outputs[0][0])
            {
                let (dtype, shape) = (placeholder.dtype(), placeholder.shape());
                let problem = format!("it must be fed a tensor of {dtype}, of shape {shape}");
                return Err(record.blame(Error::value(problem)));
            }
            placed.push((record.clone(), state.placer.place(&nodes, record.node)?));
        }
        // Kernels can take long to build, and other threads go on adding nodes meanwhile.
        drop(nodes);
        for (record, device) in &placed {
            planner.add(state, record, device).map_err(|error| record.blame(error))?;
        }
        let fetches: Vec<Source> = fetches.iter().map(|it| planner.sources[it].clone()).collect();
        let schedule = Schedule::new(planner.steps, planner.slots, &fetches);
        Ok(Self { feeds, fetches, schedule })
    }
}

#[derive(Default)]
struct Planner {
    steps: Vec<Step>,
    slots: usize,
    sources: HashMap<Output, Source>,
    step_of: HashMap<Node, usize>,
    /// For each variable, the last step that wrote it and those that have read it since.
    accesses: HashMap<*const Variable, (Option<usize>, Vec<usize>)>,
}

impl Planner {
    fn is_fed(&self, output: Output) -> bool {
        matches!(self.sources.get(&output), Some(Source::Feed(_)))
    }

    /// The nodes that must run, in the order in which they were added.
    fn needed(&self, nodes: &Nodes, request: &Request) -> BTreeSet<Node> {
        let maker = |output: Output| (!self.is_fed(output)).then(|| output.node());
        let mut pending = request.targets.clone();
        pending.extend(request.fetches.iter().copied().filter_map(maker));
        let mut needed = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if needed.insert(node) {
                pending.extend(nodes[node].sources().filter_map(maker));
                pending.extend(&nodes[node].after);
            }
        }
        needed
    }

    fn add(
        &mut self,
        state: &mut SessionState,
        record: &Arc<Record>,
        device: &'static str,
    ) -> Result<()> {
        let inputs: Vec<_> = record
            .inputs
            .iter()
            .map(|group| group.map_ref(|it| self.sources[it].clone()))
            .collect();
        let variables = variables(record, &inputs)?;
        let (action, output) = state.action(record, device, &inputs)?;
        let first_slot = self.slots;
        for &tensor in record.outputs.iter().flat_map(|group| group.iter()) {
            let source = output.clone().unwrap_or(Source::Slot(self.slots));
            self.slots += usize::from(output.is_none());
            self.sources.entry(tensor).or_insert(source);
        }

        let makers = record.sources().filter(|&it| !self.is_fed(it)).map(Output::node);
        let earlier = makers.chain(record.after.iter().copied());
        let mut waits_for: Vec<_> =
            earlier.filter_map(|it| self.step_of.get(&it).copied()).collect();
        if matches!(action, Action::Nothing) && waits_for.is_empty() {
            return Ok(());
        }
        // Steps that share a variable keep their order, so that threads never change a result.
        let step = self.steps.len();
        for (variable, is_written) in &variables {
            let (writer, readers) = self.accesses.entry(Arc::as_ptr(variable)).or_default();
            waits_for.extend(*writer);
            if *is_written {
                waits_for.append(readers);
                *writer = Some(step);
            } else {
                readers.push(step);
            }
        }
        self.step_of.insert(record.node, step);
        let record = record.clone();
        self.steps.push(Step { record, action, inputs, variables, first_slot, waits_for });
        Ok(())
    }
}

/// What [`Step::variables`] holds.
fn variables(record: &Record, inputs: &[Group<Source>]) -> Result<Vec<(Arc<Variable>, bool)>> {
    let mut found = BTreeMap::new();
    for (arg, group) in record.attrs.info().def.inputs.iter().zip(inputs) {
        for source in group.iter() {
            let Source::Variable(variable) = source else {
                ensure!(
                    !arg.is_ref,
                    "input `{}` is updated in place, so it cannot be fed",
                    arg.name
                );
                continue;
            };
            let entry = found.entry(Arc::as_ptr(variable)).or_insert((variable.clone(), false));
            ensure!(!(entry.1 && arg.is_ref), "it would update variable `{}` twice", variable.name);
            entry.1 |= arg.is_ref;
        }
    }
    Ok(found.into_values().collect())
}
