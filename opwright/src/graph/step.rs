//! Runs one node.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::record::Record;
use super::{Feed, primitives};
use crate::process::UsingState;
use crate::registry::DynInstance;
use crate::{DType, Error, Group, Input, Result, Shape, Tensor};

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
        value.as_ref().ok_or_else(|| self.unassigned())?.view().to_tensor()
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
    Constant(Tensor),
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

/// The values of a step's [`Source::Slot`] inputs, in order.
pub(super) type Taken = SmallVec<[Tensor; 2]>;

enum Guard<'a> {
    Read(RwLockReadGuard<'a, Option<Tensor>>),
    Write(RwLockWriteGuard<'a, Option<Tensor>>),
}

impl Step {
    pub fn slots_read(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().flat_map(|group| group.iter()).filter_map(|source| match source {
            Source::Slot(slot) => Some(*slot),
            _ => None,
        })
    }

    pub fn run(&self, taken: Taken, feeds: &[Feed<'_>]) -> Result<Vec<Group<Tensor>>> {
        self.run_unblamed(taken, feeds).map_err(|error| self.record.blame(error))
    }

    fn run_unblamed(&self, taken: Taken, feeds: &[Feed<'_>]) -> Result<Vec<Group<Tensor>>> {
        let has_state = matches!(&self.action, Action::Kernel(kernel) if kernel.has_state());
        let _using = (has_state || !self.variables.is_empty()).then(UsingState::enter);
        let mut guards: Vec<Guard<'_>> = self.variables.iter().map(lock).collect();
        let args = || self.record.attrs.info().def.inputs.iter().zip(&self.inputs);
        let mut taken = taken.into_iter();
        let mut reads = SmallVec::<[Input<'_>; 2]>::new();
        for source in args().filter(|(arg, _)| !arg.is_ref).flat_map(|(_, group)| group.iter()) {
            reads.push(match source {
                Source::Feed(feed) => feeds[*feed].input(),
                Source::Slot(_) => Input::Owned(taken.next().expect("each slot was taken")),
                Source::Constant(value) => Input::View(value.view()),
                // The clone shares its elements, and is gone before the lock is.
                Source::Variable(variable) => {
                    let value = guards[self.position(variable)].value();
                    Input::Owned(value.ok_or_else(|| variable.unassigned())?)
                }
            });
        }
        let mut reads = reads.into_iter();
        let mut read = move || reads.next().expect("each input was read");

        match &self.action {
            Action::Nothing => Ok(Vec::new()),
            Action::Identity => Ok(vec![Group::One(owned(&read())?)]),
            Action::Assign { validate_shape } => {
                let (variable, value) = (self.inputs[0][0].variable(), owned(&read())?);
                let cell = guards[self.position(variable)].cell().expect(REFS);
                assign(variable, cell, value, *validate_shape).map(|()| Vec::new())
            }
            Action::Kernel(kernel) => {
                let mut cells: Vec<_> = guards.iter_mut().map(Guard::cell).collect();
                let mut write = |variable: &Arc<Variable>| {
                    let value = cells[self.position(variable)].take().expect(REFS).as_mut();
                    let view = value.ok_or_else(|| variable.unassigned())?.view_mut();
                    let refusal = || Error::wrong_type("a kernel cannot update strings");
                    view.map(Input::Mutable).ok_or_else(refusal)
                };
                let inputs = args().map(|(arg, group)| match arg.is_ref {
                    true => group.try_map(|source| write(source.variable())),
                    false => Ok(group.map_ref(|_| read())),
                });
                let mut inputs = inputs.collect::<Result<Vec<_>>>()?;
                kernel.run(&mut inputs)
            }
        }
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

pub(super) fn owned(input: &Input<'_>) -> Result<Tensor> {
    if let Input::Owned(tensor) = input { Ok(tensor.clone()) } else { input.view().to_tensor() }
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
