//! An op as a host keeps it from call to call.

use std::borrow::Cow;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::claims::Claim;
use crate::call::{Described, Plan, plan};
use crate::process::ShortMutex;
use crate::registry::{self, CPU, DynInstance, SharedStream};
use crate::{Attrs, Error, Group, Result};

/// A function such as `mul` meets a few shapes in turn.
pub(crate) const KEPT_PLANS: usize = 8;

/// An op with its attrs, its kernel, its state and its last plans.
pub(crate) struct Prepared {
    pub attrs: Attrs,
    /// An op may be declared without a kernel, and still infers shapes.
    pub instance: Option<DynInstance>,
    plans: Arc<Plans>,
}

#[derive(Default)]
struct Plans {
    /// Many ops meet only one shape, and then their threads share no lock.
    first: OnceBox<Arc<Plan>>,
    /// The latest comes first.
    others: ShortMutex<Vec<Arc<Plan>>>,
}

impl Prepared {
    pub fn new(attrs: Attrs) -> Result<Self> {
        let has_kernel = registry::devices(attrs.info()).contains(&CPU);
        let instance = has_kernel.then(|| DynInstance::new(attrs.clone(), CPU)).transpose()?;
        Ok(Self { attrs, instance, plans: Arc::default() })
    }

    /// The same tables, drawing from another stream.
    pub fn with_stream(&self, stream: SharedStream) -> Self {
        let instance = self.instance.as_ref().map(|instance| instance.with_stream(stream));
        Self { attrs: self.attrs.clone(), instance, plans: self.plans.clone() }
    }

    #[inline]
    pub fn instance(&self) -> Result<&DynInstance> {
        let missing =
            || Error::value("it has no kernel: its crate lacks a `register_kernel!` for it");
        self.instance.as_ref().ok_or_else(|| self.attrs.info().blame(missing()))
    }

    /// Calls that share a state wait for this claim, since that wait heeds Ctrl-C and a lock's does
    /// not.
    #[inline]
    pub fn state_claim(&self) -> Option<Claim> {
        self.instance.as_ref()?.state_address().map(Claim::on_state)
    }

    /// The plan for these inputs, which is made if none fits.
    #[inline]
    pub fn plan(&self, inputs: &[Group<impl Described>]) -> Result<Cow<'_, Arc<Plan>>> {
        match self.plans.first.get().filter(|first| first.fits(inputs)) {
            Some(first) => Ok(Cow::Borrowed(first)),
            None => self.other_plan(inputs).map(Cow::Owned),
        }
    }

    fn other_plan(&self, inputs: &[Group<impl Described>]) -> Result<Arc<Plan>> {
        let Plans { first, others } = &*self.plans;
        if let Some(kept) = others.with(|all| all.iter().find(|it| it.fits(inputs)).cloned()) {
            return Ok(kept);
        }
        let made = Arc::new(plan(&self.attrs, inputs)?);
        if first.set(made.clone().into()).is_err() {
            others.with(|all| {
                all.truncate(KEPT_PLANS - 1);
                all.insert(0, made.clone());
            });
        }
        Ok(made)
    }
}
