//! What an author adds to an op's generated tests.

use std::time::Duration;

use super::{Call, Check};
use crate::{OpInfo, Result};

/// One `test_with!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Hints {
    pub op: &'static OpInfo,
    pub add: fn(Cases) -> Cases,
}
inventory::collect!(Hints);

type Filter = Box<dyn Fn(&Call) -> bool>;
type Adjustment = Box<dyn Fn(Call) -> Result<Call>>;

/// What no spec can state about an op's valid calls. [`test_with!`](crate::test_with) lends one.
#[must_use]
pub struct Cases {
    pub(super) op: &'static OpInfo,
    pub(super) examples: Vec<Call>,
    pub(super) filters: Vec<Filter>,
    pub(super) adjustments: Vec<Adjustment>,
    skipped: Vec<Check>,
    pub(super) calls: usize,
    pub(super) has_non_finite: bool,
    pub(super) patience: Duration,
}

impl Cases {
    /// What the program's `test_with!`s say of an op.
    pub(crate) fn of(op: &'static OpInfo) -> Self {
        let (examples, filters, adjustments, skipped) = Default::default();
        let (calls, has_non_finite, patience) = (200, false, Duration::from_secs(60));
        let blank =
            Self { op, examples, filters, adjustments, skipped, calls, has_non_finite, patience };
        inventory::iter::<Hints>().filter(|it| it.op == op).fold(blank, |cases, it| (it.add)(cases))
    }

    /// Adds an example, which `make` builds from an empty call.
    ///
    /// One that has inputs is checked as it is, and must not be refused. One that has none fixes some
    /// attrs of the generated calls, which then take turns among all such examples.
    pub fn example(mut self, make: impl FnOnce(Call) -> Call) -> Self {
        self.examples.push(make(Call::new(self.op)));
        self
    }

    /// Leaves out each generated call that `is_valid` turns down.
    pub fn filter(mut self, is_valid: impl Fn(&Call) -> bool + 'static) -> Self {
        self.filters.push(Box::new(is_valid));
        self
    }

    /// Makes a valid call of each generated one, as by turning `a` into `a aᵀ + 1`. An error leaves the
    /// call out.
    pub fn adjust(mut self, adjust: impl Fn(Call) -> Result<Call> + 'static) -> Self {
        self.adjustments.push(Box::new(adjust));
        self
    }

    /// Leaves out a check that the op is not meant to pass, such as that of a straight-through gradient.
    pub fn skip(mut self, check: Check) -> Self {
        self.skipped.push(check);
        self
    }

    /// Sets the number of generated calls, which is 200. With 0 only the examples run, and an op that
    /// has none is not tested at all.
    pub fn calls(self, calls: usize) -> Self {
        Self { calls, ..self }
    }

    /// Also puts NaNs and infinities into float inputs that have no domain.
    pub fn non_finite(self) -> Self {
        Self { has_non_finite: true, ..self }
    }

    /// Sets how long the checks of one call may take before it counts as hung, which is a minute. After
    /// so long in all, no more small calls are made either.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub(super) fn has(&self, check: Check) -> bool {
        !self.skipped.contains(&check)
    }

    pub(super) fn admits(&self, call: &Call) -> bool {
        self.filters.iter().all(|is_valid| is_valid(call))
    }

    pub(super) fn is_exempt(&self) -> bool {
        self.calls == 0 && self.examples.is_empty()
    }
}

impl std::fmt::Debug for Cases {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cases").field("op", &self.op.def.name).finish_non_exhaustive()
    }
}
