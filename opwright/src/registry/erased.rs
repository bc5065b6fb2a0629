//! A kernel and its state, without their types.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::saved::{Reader, Writer};
use crate::call::glue::Call;
use crate::call::kernel::Variant;
use crate::{DType, Kernel, Op, Result};

pub(super) trait Erased: Send + Sync {
    /// Which of its variants is for these dtypes, if any.
    fn variant(&self, dtypes: &[DType]) -> Option<usize>;

    fn run(&self, variant: usize, call: &mut Call<'_, '_>) -> Result<()>;

    fn save(&self, writer: &mut Writer) -> Result<()>;

    /// Reads and checks a state, and returns the function that puts it in place.
    fn read(&self, reader: &mut Reader<'_>) -> Result<Box<dyn FnOnce() + '_>>;
}

pub(super) struct Loaded<O, K: Kernel<O>> {
    pub kernel: K,
    pub state: Mutex<K::State>,
    pub is_stateful: bool,
    pub variants: Vec<Variant<K, K::State>>,
}

impl<O, K: Kernel<O>> Loaded<O, K> {
    fn state(&self) -> MutexGuard<'_, K::State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<O: Op, K: Kernel<O>> Erased for Loaded<O, K> {
    fn variant(&self, dtypes: &[DType]) -> Option<usize> {
        self.variants.iter().position(|(ours, _)| ours.iter().zip(dtypes).all(|(a, b)| a == b))
    }

    fn run(&self, variant: usize, call: &mut Call<'_, '_>) -> Result<()> {
        let (_, invoke) = self.variants[variant];
        // The `Run` trait of an op that is not stateful admits only `()`, which needs no lock.
        let nothing: &mut dyn Any = &mut ();
        match nothing.downcast_mut().filter(|_| !self.is_stateful) {
            Some(nothing) => invoke(&self.kernel, nothing, call),
            None => invoke(&self.kernel, &mut self.state(), call),
        }
    }

    fn save(&self, writer: &mut Writer) -> Result<()> {
        let state = self.is_stateful.then(|| self.state());
        writer.kernel(&self.kernel, state.as_deref())
    }

    fn read(&self, reader: &mut Reader<'_>) -> Result<Box<dyn FnOnce() + '_>> {
        let state = reader.kernel(&self.kernel)?;
        self.kernel.check_state(&state)?;
        Ok(Box::new(move || {
            if self.is_stateful {
                *self.state() = state;
            }
        }))
    }
}
