//! Runs one node.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::record::Record;
use super::{Feed, primitives};
use crate::call::heap::{Heap, Owned};
use crate::call::{self, Plan, RawTensor};
use crate::process::UsingState;
use crate::registry::DynInstance;
use crate::{DType, Error, Group, Input, Result, Shape, Tensor, TensorViewMut};

/// The value of a `VariableV2` in one session.
#[derive(Debug)]
pub(super) struct Variable {
    pub name: String,
    pub dtype: DType,
    pub shape: Shape,
    pub value: RwLock<Option<Tensor>>,
}

impl Variable {
    /// A copy, so that the caller may keep it while the variable is updated in place.
    pub fn copy(&self) -> Result<Tensor> {
        let _using = UsingState::enter();
        let value = self.value.read().unwrap_or_else(PoisonError::into_inner);
        value.as_ref().ok_or_else(|| self.unassigned())?.raw().to_tensor()
    }

    fn unassigned(&self) -> Error {
        Error::value(format!("variable `{}` has no value yet: run an Assign to it", self.name))
    }
}

/// Where a run finds a tensor.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// The feed at this position.
    Feed(usize),
    /// The slot that an earlier step has filled.
    Slot(usize),
    Constant(Arc<Owned>),
    Variable(Arc<Variable>),
}

#[derive(Debug)]
pub(super) enum Action {
    Kernel(Arc<DynInstance>),
    Identity,
    Assign {
        validate_shape: bool,
    },
    /// Only passes its control dependencies on.
    Nothing,
}

#[derive(Debug)]
pub(super) struct Step {
    pub record: Arc<Record>,
    pub action: Action,
    pub inputs: Vec<Group<Source>>,
    /// The variables among the inputs, and whether each is written. They are sorted by address,
    /// and every step locks in that order, so that runs on several threads cannot deadlock.
    pub variables: Vec<(Arc<Variable>, bool)>,
    /// Where its outputs go, one after the other.
    pub first_slot: usize,
    /// The earlier steps that it waits for.
    pub waits_for: Vec<usize>,
}

/// The values of a step's [`Source::Slot`] inputs, or of its outputs, in order.
pub(super) type Values = SmallVec<[Arc<Owned>; 2]>;

/// The feeds of one run.
pub(super) struct Feeds<'a>(SmallVec<[(&'a Input<'a>, RawTensor<'a>); 2]>);

impl<'a> Feeds<'a> {
    pub fn new(feeds: &'a [Feed<'a>]) -> Self {
        Self(feeds.iter().map(|feed| (&feed.value, feed.value.raw())).collect())
    }

    /// A feed's value, to keep beyond the run.
    pub fn owned(&self, feed: usize) -> Result<Owned> {
        match &self.0[feed] {
            (Input::Owned(tensor), _) => Ok(tensor.clone().into()),
            (_, borrowed) => borrowed.to_tensor().map(Owned::from),
        }
    }
}

enum Guard<'a> {
    Read(RwLockReadGuard<'a, Option<Tensor>>),
    Write(RwLockWriteGuard<'a, Option<Tensor>>),
}

impl Step {
    #[inline]
    pub fn slots_read(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().flat_map(|group| group.iter()).filter_map(|source| match source {
            Source::Slot(slot) => Some(*slot),
            _ => None,
        })
    }

    /// Turns the values of its slots into its outputs. `plan` is that of its last call, if any.
    pub fn run(
        &self,
        values: &mut Values,
        feeds: &Feeds<'_>,
        plan: &mut Option<Box<Plan>>,
        heap: &mut Heap,
    ) -> Result<()> {
        let has_state = matches!(&self.action, Action::Kernel(kernel) if kernel.has_state());
        let _using = (has_state || !self.variables.is_empty()).then(UsingState::enter);
        let mut guards: Vec<Guard<'_>> = self.variables.iter().map(lock).collect();
        let mut outputs = Values::new();
        let outcome = match &self.action {
            Action::Nothing => Ok(()),
            Action::Identity => self.value(0, values, feeds, &guards).map(|it| outputs.push(it)),
            Action::Assign { validate_shape } => {
                self.value(1, values, feeds, &guards).and_then(|value| {
                    let variable = self.inputs[0][0].variable();
                    let cell = guards[self.position(variable)].cell().expect(REFS);
                    assign(variable, cell, unshared(value)?.into_tensor(), *validate_shape)
                })
            }
            Action::Kernel(kernel) => self.with_inputs(values, feeds, &mut guards, |inputs| {
                let plan = match plan {
                    Some(plan) if plan.fits(inputs) => plan,
                    _ => plan.insert(call::plan(kernel.attrs(), inputs)?.into()),
                };
                heap.execute(plan, &**kernel, inputs)?.for_each(|it| outputs.push(Arc::new(it)));
                Ok(())
            }),
        };
        while let Some(input) = values.pop() {
            Arc::into_inner(input).into_iter().for_each(|it| heap.recycle(it));
        }
        *values = outputs;
        outcome.map_err(|error| self.record.blame(error))
    }

    /// The one input that a primitive reads, to keep.
    fn value(
        &self,
        input: usize,
        values: &mut Values,
        feeds: &Feeds<'_>,
        guards: &[Guard<'_>],
    ) -> Result<Arc<Owned>> {
        Ok(match &self.inputs[input][0] {
            Source::Feed(feed) => feeds.owned(*feed)?.into(),
            Source::Slot(_) => values.pop().expect(TAKEN),
            Source::Constant(value) => value.clone(),
            Source::Variable(variable) => Arc::new(self.snapshot(variable, guards)?.into()),
        })
    }

    /// A clone, which shares its elements until the variable is written to.
    fn snapshot(&self, variable: &Arc<Variable>, guards: &[Guard<'_>]) -> Result<Tensor> {
        guards[self.position(variable)].value().ok_or_else(|| variable.unassigned())
    }

    #[inline]
    fn with_inputs(
        &self,
        values: &Values,
        feeds: &Feeds<'_>,
        guards: &mut [Guard<'_>],
        call: impl FnOnce(&mut [Group<RawTensor<'_>>]) -> Result<()>,
    ) -> Result<()> {
        let (mut snapshots, mut updated) = (Vec::new(), Vec::new());
        if !guards.is_empty() {
            (snapshots, updated) = self.variable_inputs(guards)?;
        }
        let (mut values, mut snapshots, mut updated) =
            (values.iter(), snapshots.iter(), updated.iter_mut());
        let mut inputs = SmallVec::<[_; 4]>::new();
        for (arg, group) in self.record.attrs.info().def.inputs.iter().zip(&self.inputs) {
            inputs.push(group.map_ref(|source| match source {
                Source::Feed(feed) => feeds.0[*feed].1.shared(),
                Source::Slot(_) => values.next().expect(TAKEN).raw(),
                Source::Constant(value) => value.raw(),
                Source::Variable(_) if arg.is_ref => updated.next().expect(REFS).raw_mut(),
                Source::Variable(_) => snapshots.next().expect(TAKEN).raw(),
            }));
        }
        call(&mut inputs)
    }

    /// The variables that a kernel reads, and those that it updates, each in the order of its inputs.
    fn variable_inputs<'a>(
        &self,
        guards: &'a mut [Guard<'_>],
    ) -> Result<(Vec<Tensor>, Vec<TensorViewMut<'a>>)> {
        let variables = |is_ref| {
            let args = self.record.attrs.info().def.inputs.iter().zip(&self.inputs);
            let sources =
                args.filter(move |(arg, _)| arg.is_ref == is_ref).flat_map(|(_, it)| it.iter());
            sources.filter_map(|it| if let Source::Variable(it) = it { Some(it) } else { None })
        };
        let snapshots =
            variables(false).map(|it| self.snapshot(it, guards)).collect::<Result<_>>()?;
        let mut cells: Vec<_> = guards.iter_mut().map(Guard::cell).collect();
        let updated = variables(true).map(|variable| {
            let value = cells[self.position(variable)].take().expect(REFS).as_mut();
            let view = value.ok_or_else(|| variable.unassigned())?.view_mut();
            view.ok_or_else(|| Error::wrong_type("a kernel cannot update strings"))
        });
        Ok((snapshots, updated.collect::<Result<_>>()?))
    }

    fn position(&self, variable: &Arc<Variable>) -> usize {
        let address = |(variable, _): &(Arc<Variable>, bool)| Arc::as_ptr(variable);
        let found = self.variables.binary_search_by_key(&Arc::as_ptr(variable), address);
        found.expect("the plan lists each variable")
    }
}

impl Source {
    fn variable(&self) -> &Arc<Variable> {
        let Self::Variable(variable) = self else { unreachable!("{REFS}") };
        variable
    }
}

const TAKEN: &str = "each input has been taken";
const REFS: &str = "the plan gives each `Ref` input a variable of its own, locked for writing";

fn lock((variable, is_written): &(Arc<Variable>, bool)) -> Guard<'_> {
    match is_written {
        true => Guard::Write(variable.value.write().unwrap_or_else(PoisonError::into_inner)),
        false => Guard::Read(variable.value.read().unwrap_or_else(PoisonError::into_inner)),
    }
}

impl Guard<'_> {
    fn value(&self) -> Option<Tensor> {
        match self {
            Self::Read(guard) => (**guard).clone(),
            Self::Write(guard) => (**guard).clone(),
        }
    }

    fn cell(&mut self) -> Option<&mut Option<Tensor>> {
        if let Self::Write(guard) = self { Some(guard) } else { None }
    }
}

/// The value itself if nothing else has it, or else a tensor like it.
pub(super) fn unshared(value: Arc<Owned>) -> Result<Owned> {
    Arc::try_unwrap(value).or_else(|shared| shared.to_tensor().map(Owned::from))
}

fn assign(
    variable: &Variable,
    cell: &mut Option<Tensor>,
    value: Tensor,
    validate: bool,
) -> Result<()> {
    if validate {
        let shape = cell.as_ref().map_or_else(|| variable.shape.clone(), |it| it.shape().into());
        primitives::fit(&shape, &value.shape().into())?;
    }
    // With elements of its own, the variable is updated without a copy from then on.
    *cell = Some(value.into_unshared()?);
    Ok(())
}
