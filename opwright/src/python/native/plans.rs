//! The arrays that fit one of a kernel's last plans as they lie.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arrays::Layout;
use super::gil::GilCell;
use crate::Group;
use crate::call::{Described, Plan};
use crate::hosts::prepared::{KEPT_PLANS, Prepared};

/// An op with more inputs is seldom so quick that their conversion counts.
pub(super) const MAX_LAYOUTS: usize = 8;

/// The latest comes first.
#[derive(Default)]
pub(super) struct KeptPlans(GilCell<Vec<Arc<KeptPlan>>>);

pub(super) struct KeptPlan {
    pub plan: Arc<Plan>,
    /// That of each input, if each is one array of numbers to read, or is absent.
    pub layouts: Option<Vec<Option<Layout>>>,
}

impl KeptPlans {
    /// The plan for these inputs, which is made if none fits.
    pub fn get(
        &self,
        py: Python<'_>,
        kernel: &Prepared,
        inputs: &[Group<impl Described>],
    ) -> PyResult<Arc<KeptPlan>> {
        if let Some(kept) = self.0.get(py).iter().find(|kept| kept.plan.fits(inputs)) {
            return Ok(kept.clone());
        }
        let op = kernel.attrs.info();
        let plan = op.guarded(|| kernel.plan(inputs))?.into_owned();
        let layouts = op.def.inputs.iter().zip(inputs).map(|(arg, group)| match group {
            _ if inputs.len() > MAX_LAYOUTS => None,
            Group::One(input) if !arg.is_ref => {
                let (dtype, sizes) = input.describe();
                Layout::new(py, dtype, sizes).map(Some)
            }
            Group::Absent => Some(None),
            _ => None,
        });
        let kept = Arc::new(KeptPlan { plan, layouts: layouts.collect() });
        let mut plans = self.0.get(py);
        plans.truncate(KEPT_PLANS - 1);
        plans.insert(0, kept.clone());
        Ok(kept)
    }

    /// A plan for which the first of `args` need no conversion, as in most calls. `found` gets their
    /// elements.
    #[inline]
    pub fn for_arrays(
        &self,
        args: &Bound<'_, PyTuple>,
        found: &mut [*mut u8; MAX_LAYOUTS],
    ) -> Option<Arc<KeptPlan>> {
        'plans: for kept in self.0.get(args.py()).iter() {
            let Some(layouts) = &kept.layouts else { continue };
            for (position, (layout, found)) in layouts.iter().zip(&mut *found).enumerate() {
                let object = args.get_borrowed_item(position).ok()?;
                match layout {
                    Some(layout) if let Some(data) = layout.find(&object) => *found = data,
                    None if object.is_none() => {}
                    _ => continue 'plans,
                }
            }
            return Some(kept.clone());
        }
        None
    }
}
