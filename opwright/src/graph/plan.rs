//! Works out what one kind of run has to do.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::nodes::Nodes;
use super::placement::Placer;
use super::primitives::downcast;
use super::record::Record;
use super::schedule::Schedule;
use super::step::{Action, Source, Step, Variable};
use super::{Assign, Const, Graph, Identity, NoOp, Node, Output, Placeholder, VariableV2};
use crate::registry::DynInstance;
use crate::{Error, Group, Op, Result, Shape, Tensor, ensure};

/// What a run is asked for and given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub fetches: Vec<Output>,
    pub targets: Vec<Node>,
    pub feeds: Vec<Output>,
}

#[derive(Debug)]
pub(super) struct Plan {
    /// The name and the known shape of each fed tensor.
    pub feeds: Vec<(String, Shape)>,
    pub fetches: Vec<Source>,
    pub schedule: Schedule,
}

/// What a session keeps for its nodes, and all its plans share.
#[derive(Debug, Default)]
pub(super) struct Residents {
    pub placer: Placer,
    kernels: HashMap<Node, Arc<DynInstance>>,
    constants: HashMap<Node, Tensor>,
    /// By container and shared name.
    variables: HashMap<(Vec<u8>, Vec<u8>), Arc<Variable>>,
}

impl Plan {
    pub fn new(graph: &Graph, residents: &mut Residents, request: &Request) -> Result<Self> {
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
            placed.push((record.clone(), residents.placer.place(&nodes, record.node)?));
        }
        // Kernels can take long to build, and other threads go on adding nodes meanwhile.
        drop(nodes);
        for (record, device) in &placed {
            planner.add(residents, record, device).map_err(|error| record.blame(error))?;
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

    fn add(&mut self, residents: &mut Residents, record: &Arc<Record>, device: &str) -> Result<()> {
        let inputs: Vec<_> = record
            .inputs
            .iter()
            .map(|group| group.map_ref(|it| self.sources[it].clone()))
            .collect();
        let variables = variables(record, &inputs)?;
        let (action, output) = residents.action(record, device, &inputs)?;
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

impl Residents {
    /// What a node does when it runs, and where its output is if that needs no slot.
    fn action(
        &mut self,
        record: &Record,
        device: &str,
        inputs: &[Group<Source>],
    ) -> Result<(Action, Option<Source>)> {
        let Record { node, attrs, .. } = record;
        Ok(if let Some(constant) = downcast::<Const>(attrs) {
            let value = get_or_try(&mut self.constants, *node, || constant.value())?;
            (Action::Nothing, Some(Source::Constant(value)))
        } else if let Some(op) = downcast::<VariableV2>(attrs) {
            (Action::Nothing, Some(Source::Variable(self.variable(&record.name, &op)?)))
        } else if let Some(assign) = downcast::<Assign>(attrs) {
            (Action::Assign { validate_shape: assign.validate_shape() }, Some(inputs[0][0].clone()))
        } else if attrs.info() == Identity::INFO {
            (Action::Identity, None)
        } else if [NoOp::INFO, Placeholder::INFO].contains(&attrs.info()) {
            (Action::Nothing, None)
        } else {
            let create = || DynInstance::new(attrs.clone(), device).map(Arc::new);
            (Action::Kernel(get_or_try(&mut self.kernels, *node, create)?), None)
        })
    }

    fn variable(&mut self, node: &str, op: &VariableV2) -> Result<Arc<Variable>> {
        let name = if op.shared_name().is_empty() { node.as_bytes() } else { op.shared_name() };
        let (dtype, shape) = (op.dtype(), op.shape());
        let create =
            || Ok(Arc::new(Variable { name: node.into(), dtype, shape, value: None.into() }));
        let key = (op.container().to_vec(), name.to_vec());
        let variable = get_or_try(&mut self.variables, key, create)?;
        let Variable { name, dtype: theirs, .. } = &*variable;
        ensure!(
            *theirs == dtype,
            "it is {dtype}, but shares its value with `{name}`, which is {theirs}"
        );
        Ok(variable)
    }
}

fn get_or_try<K: Eq + std::hash::Hash, V: Clone>(
    map: &mut HashMap<K, V>,
    key: K,
    create: impl FnOnce() -> Result<V>,
) -> Result<V> {
    if let Some(value) = map.get(&key) {
        return Ok(value.clone());
    }
    Ok(map.entry(key).or_insert(create()?).clone())
}
