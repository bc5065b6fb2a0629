//! Where an op's keys come from when its caller gives none.

use op_model::{AttrValue, OpDef};
use serde::{Deserialize, Serialize};

use super::key::STRIDE;
use super::{Key, Philox};
use crate::{Attrs, Result};

/// The keys of an op's calls: each from the system, or one after another from a given start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    pub(crate) next: Key,
    is_seeded: bool,
}

impl Stream {
    /// The stream whose next call gets this key.
    pub fn at(next: Key) -> Self {
        Self { next, is_seeded: true }
    }

    /// The stream of an op's first call.
    pub fn new(attrs: &Attrs) -> Self {
        Self::of(attrs.info().def, attrs.values()).unwrap_or_default()
    }

    /// The stream that an op's seeds name. As in TensorFlow, two zeros name none.
    pub(crate) fn of(op: &OpDef, attrs: &[Option<AttrValue>]) -> Option<Self> {
        let seed = |attr: usize| attrs[attr].as_ref().and_then(AttrValue::as_int).unwrap_or(0);
        let [seed, seed2] = op.seed_attrs()?.map(|attr| seed(attr) as u64);
        ((seed, seed2) != (0, 0)).then(|| Self::at(Key::new(seed, seed2)))
    }

    /// Runs one call of `op` on the next key. A call that fails leaves the stream where it was.
    pub fn draw<T>(
        &mut self,
        op: &OpDef,
        call: impl FnOnce(&mut Philox) -> Result<T>,
    ) -> Result<T> {
        if !self.is_seeded {
            return call(&mut Key::from_system()?.rng());
        }
        let mut rng = self.next.rng();
        let result = call(&mut rng)?;
        // PyTorch takes such an op's key in a step of its own, before the kernel has had its say.
        let reserved = rng.reserved.filter(|_| op.gradient.is_none());
        self.next = self.next.skip(reserved.unwrap_or(STRIDE));
        Ok(result)
    }
}

/// All that the calls of a random op change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RandomState<S> {
    /// Where its keys come from.
    pub stream: Stream,
    /// Its kernel's own state.
    #[serde(alias = "tally")]
    pub kernel: S,
}

impl<S> RandomState<S> {
    /// The state before the first call.
    pub fn new(attrs: &Attrs, kernel: S) -> Self {
        Self { stream: Stream::new(attrs), kernel }
    }
}
