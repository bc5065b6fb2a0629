//! The plans that a session keeps, within a bound on their size.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::plan::{Request, RunPlan};

/// The sizes of the plans may add up to this, which is some tens of megabytes...
const BUDGET: usize = 1 << 16;
/// ...or to so many times the largest, so that the few requests of a large graph all stay.
const LARGE_PLANS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Plans {
    /// Each with the time of its last use.
    by_request: HashMap<Arc<Request>, (Arc<RunPlan>, u64)>,
    by_last_use: BTreeMap<u64, Arc<Request>>,
    clock: u64,
    size: usize,
    largest: usize,
}

impl Plans {
    pub fn get(&mut self, request: &Request) -> Option<Arc<RunPlan>> {
        let (plan, last_use) = self.by_request.get_mut(request)?;
        if *last_use != self.clock {
            self.clock += 1;
            let request = self.by_last_use.remove(&std::mem::replace(last_use, self.clock))?;
            self.by_last_use.insert(self.clock, request);
        }
        Some(plan.clone())
    }

    /// Keeps a new plan, and drops those that have gone unused the longest to make room for it.
    pub fn insert(&mut self, request: Request, plan: Arc<RunPlan>) {
        self.largest = self.largest.max(plan.size());
        self.size += plan.size();
        while self.size > BUDGET.max(LARGE_PLANS * self.largest)
            && let Some((_, oldest)) = self.by_last_use.pop_first()
        {
            self.size -= self.by_request.remove(&oldest).map_or(0, |(plan, _)| plan.size());
        }
        let request = Arc::new(request);
        self.clock += 1;
        self.by_last_use.insert(self.clock, request.clone());
        self.by_request.insert(request, (plan, self.clock));
    }
}
