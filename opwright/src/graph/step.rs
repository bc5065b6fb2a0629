//! Runs one node.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::record::Record;
use super::{Output, primitives};
use crate::call::heap::{Heap, Owned};
use crate::call::{self, Plan, RawTensor};
use crate::process::UsingState;
use crate::registry::DynInstance;
use crate::{DType, Error, Group, Result, Shape, Tensor};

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
    Constant(Owned),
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

/// What one thread of a run takes from step to step.
pub(super) struct Workspace<'a> {
    pub feeds: &'a [RawFeed<'a>],
    pub heap: &'a mut Heap,
    /// The values of a step's [`Source::Slot`] inputs, in order.
    pub inputs: Vec<Owned>,
    pub outputs: Vec<Owned>,
    /// The last plan that was made for each kernel, by its address. Other steps may have use for it.
    new_plans: HashMap<usize, Arc<Plan>, BuildHasherDefault<DefaultHasher>>,
}

impl<'a> Workspace<'a> {
    pub fn new(feeds: &'a [RawFeed<'a>], heap: &'a mut Heap) -> Self {
        Self { feeds, heap, inputs: Vec::new(), outputs: Vec::new(), new_plans: HashMap::default() }
    }
}

/// A feed of one run.
pub(crate) struct RawFeed<'a> {
    pub output: Output,
    pub value: RawTensor<'a>,
    /// The tensor that has the value, if the run may share it.
    pub owner: Option<&'a Tensor>,
}

impl RawFeed<'_> {
    /// Its value, to keep beyond the run.
    pub(super) fn owned(&self) -> Result<Owned> {
        self.owner.map_or_else(|| self.value.to_tensor(), |it| Ok(it.clone())).map(Owned::from)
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

    /// Takes the values of its slots from `work`, and leaves its outputs there. `plan` is that of
    /// its last call, if any.
    #[inline]
    pub fn run(&self, work: &mut Workspace<'_>, plan: &mut Option<Arc<Plan>>) -> Result<()> {
        let has_state = matches!(&self.action, Action::Kernel(kernel) if kernel.has_state());
        let outcome = if has_state || !self.variables.is_empty() {
            let _using = UsingState::enter();
            self.act(work, plan, &mut self.variables.iter().map(lock).collect::<Vec<_>>())
        } else {
            self.act(work, plan, &mut [])
        };
        while let Some(input) = work.inputs.pop() {
            work.heap.recycle(input);
        }
        outcome.map_err(|error| self.record.blame(error))
    }

    fn act(
        &self,
        work: &mut Workspace<'_>,
        plan: &mut Option<Arc<Plan>>,
        guards: &mut [Guard<'_>],
    ) -> Result<()> {
        let Workspace { feeds, heap, inputs, outputs, new_plans } = work;
        match &self.action {
            Action::Nothing => Ok(()),
            Action::Identity => self.value(0, inputs, feeds, guards).map(|it| outputs.push(it)),
            Action::Assign { validate_shape } => {
                let value = self.value(1, inputs, feeds, guards)?.unshared()?.into_tensor();
                let variable = self.inputs[0][0].variable();
                assign(
                    variable,
                    guards[self.position(variable)].cell().expect(REFS),
                    value,
                    *validate_shape,
                )
            }
            Action::Kernel(kernel) => self.with_inputs(kernel, inputs, feeds, guards, |inputs| {
                let plan = match plan {
                    Some(plan) if plan.fits(inputs) => plan,
                    _ => {
                        let address = Arc::as_ptr(kernel).addr();
                        let known = new_plans.get(&address).filter(|it| it.fits(inputs)).cloned();
                        let new = known
                            .map_or_else(|| call::plan(kernel.attrs(), inputs).map(Arc::new), Ok)?;
                        new_plans.insert(address, new.clone());
                        plan.insert(new)
                    }
                };
                for output in heap.execute(plan, &**kernel, inputs)? {
                    outputs.push(output);
                }
                Ok(())
            }),
        }
    }

    /// The one input that a primitive reads, to keep.
    fn value(
        &self,
        input: usize,
        values: &mut Vec<Owned>,
        feeds: &[RawFeed<'_>],
        guards: &[Guard<'_>],
    ) -> Result<Owned> {
        Ok(match &self.inputs[input][0] {
            Source::Feed(feed) => feeds[*feed].owned()?,
            Source::Slot(_) => values.pop().expect(TAKEN),
            Source::Constant(value) => value.clone(),
            Source::Variable(variable) => self.snapshot(variable, guards)?.into(),
        })
    }

    /// A clone, which shares its elements until the variable is written to.
    fn snapshot(&self, variable: &Arc<Variable>, guards: &[Guard<'_>]) -> Result<Tensor> {
        guards[self.position(variable)].value().ok_or_else(|| variable.unassigned())
    }

    #[inline]
    fn with_inputs(
        &self,
        kernel: &DynInstance,
        values: &[Owned],
        feeds: &[RawFeed<'_>],
        guards: &mut [Guard<'_>],
        call: impl FnOnce(&mut [Group<RawTensor<'_>>]) -> Result<()>,
    ) -> Result<()> {
        let (mut snapshots, mut updated) = (Vec::new(), Vec::new());
        if !guards.is_empty() {
            (snapshots, updated) = self.variable_inputs(guards)?;
        }
        let (mut values, mut snapshots, mut updated) =
            (values.iter(), snapshots.iter(), updated.iter_mut());
        let mut inputs = SmallVec::<_, 4>::new();
        for (arg, group) in kernel.attrs().info().def.inputs.iter().zip(&self.inputs) {
            inputs.push(group.map_ref(
                #[inline(always)]
                |source| match source {
                    Source::Feed(feed) => feeds[*feed].value.shared(),
                    Source::Slot(_) => values.next().expect(TAKEN).raw(),
                    Source::Constant(value) => value.raw(),
                    Source::Variable(_) if arg.is_ref => updated.next().expect(REFS).reborrow(),
                    Source::Variable(_) => snapshots.next().expect(TAKEN).raw(),
                },
            ));
        }
        call(&mut inputs)
    }

    /// The variables that a kernel reads, and those that it updates, each in the order of its inputs.
    fn variable_inputs<'a>(
        &self,
        guards: &'a mut [Guard<'_>],
    ) -> Result<(Vec<Tensor>, Vec<RawTensor<'a>>)> {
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
            value.ok_or_else(|| variable.unassigned())?.raw_mut()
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
