//! What a session keeps for its nodes.

use std::collections::HashMap;
use std::sync::Arc;

use super::placement::Placer;
use super::primitives::downcast;
use super::record::Record;
use super::step::{Action, Source, Variable};
use super::{Assign, Const, Identity, NoOp, Node, Placeholder, VariableV2};
use crate::call::heap::Owned;
use crate::registry::{self, DynInstance};
use crate::{Attrs, Group, Op, Result, ensure};

/// The devices, kernels, constants and variables that all plans of a session share.
#[derive(Debug, Default)]
pub(super) struct SessionState {
    pub placer: Placer,
    kernels: HashMap<Node, Arc<DynInstance>>,
    /// Nodes with equal attrs share a kernel if it has no state and reads no files.
    stateless: HashMap<(Attrs, &'static str), Arc<DynInstance>>,
    constants: HashMap<Node, Owned>,
    /// By container and shared name.
    variables: HashMap<(Vec<u8>, Vec<u8>), Arc<Variable>>,
}

impl SessionState {
    /// What a node does when it runs, and where its output is if that needs no slot.
    pub fn action(
        &mut self,
        record: &Record,
        device: &'static str,
        inputs: &[Group<Source>],
    ) -> Result<(Action, Option<Source>)> {
        let Record { node, attrs, .. } = record;
        Ok(if let Some(constant) = downcast::<Const>(attrs) {
            let value =
                get_or_try(&mut self.constants, *node, || constant.value().map(Owned::from))?;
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
            (Action::Kernel(self.kernel(record, device)?), None)
        })
    }

    fn kernel(
        &mut self,
        Record { node, attrs, .. }: &Record,
        device: &'static str,
    ) -> Result<Arc<DynInstance>> {
        get_or_try(&mut self.kernels, *node, || {
            let key = (attrs.clone(), device);
            if let Some(kernel) = self.stateless.get(&key) {
                return Ok(kernel.clone());
            }
            let kernel = Arc::new(DynInstance::new(attrs.clone(), device)?);
            if !kernel.has_state() && registry::files(attrs).is_empty() {
                self.stateless.insert(key, kernel.clone());
            }
            Ok(kernel)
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
