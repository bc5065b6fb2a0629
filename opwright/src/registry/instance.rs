//! An op that can run, with its types checked at run time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::erased::Erased;
use super::saved::{Reader, Writer};
use super::{Registration, registrations};
use crate::call::heap::{Heap, Owned};
use crate::call::{Job, Plan, Runner, plan};
use crate::random::{Key, Stream};
use crate::{Attrs, Error, Group, Input, Result, Tensor, ensure};

/// An op's kernels on one device, and their states.
///
/// Any number of threads may run it at once. Their calls take turns only if the op is stateful or
/// has seeds.
pub struct DynInstance {
    kernels: Arc<Kernels>,
    /// Only an op with seeds has one. It is locked before any kernel's state.
    stream: Option<SharedStream>,
}

pub(crate) type SharedStream = Arc<Mutex<Stream>>;

struct Kernels {
    attrs: Attrs,
    /// Nearly always one. There are more if different types implement different dtypes.
    list: Vec<Box<dyn Erased>>,
    are_quick: bool,
}

impl DynInstance {
    /// Creates the kernel for these attrs on `device`.
    pub fn new(attrs: Attrs, device: &str) -> Result<Self> {
        let op = attrs.info();
        let mut registered: Vec<_> = registrations(op).filter(|it| it.device == device).collect();
        ensure!(!registered.is_empty(), "op {} has no kernel for device {device}", op.def.name);
        // The linker decides the order of registrations, and saved states must not depend on it.
        registered.sort_unstable_by_key(|kernel| (kernel.dtypes)());
        let create = |kernel: &&Registration| (kernel.create)(&attrs);
        let list = registered.iter().map(create).collect::<Result<_>>();
        let list = list.map_err(|error| op.blame(error))?;
        let are_quick = registered.iter().all(|kernel| kernel.is_quick);
        let stream = Stream::of(op.def, attrs.values()).map(|stream| Arc::new(stream.into()));
        Ok(Self { kernels: Arc::new(Kernels { attrs, list, are_quick }), stream })
    }

    /// Its attrs.
    pub fn attrs(&self) -> &Attrs {
        &self.kernels.attrs
    }

    /// Whether calls change it, because the op is stateful or has seeds.
    #[inline]
    pub fn has_state(&self) -> bool {
        self.stream.is_some() || self.attrs().is_stateful()
    }

    /// Whether a call with this plan is known to end within a fraction of a millisecond.
    #[inline]
    pub fn is_brief(&self, plan: &Plan) -> bool {
        const BRIEF_ELEMENTS: usize = 1 << 17;
        self.kernels.are_quick && !self.has_state() && plan.elements() <= BRIEF_ELEMENTS
    }

    /// Checks the inputs, one group for each in the spec, and runs the kernel for their dtypes.
    ///
    /// It plans each call anew. For many small calls, keep a plan and use [`execute`](crate::call::execute).
    pub fn run(&self, inputs: &mut [Group<Input<'_>>]) -> Result<Vec<Group<Tensor>>> {
        self.call(None, inputs)
    }

    /// Runs a random op on this key, whatever its seeds.
    pub fn run_with_key(
        &self,
        key: Key,
        inputs: &mut [Group<Input<'_>>],
    ) -> Result<Vec<Group<Tensor>>> {
        self.call(Some(key), inputs)
    }

    fn call(
        &self,
        key: Option<Key>,
        inputs: &mut [Group<Input<'_>>],
    ) -> Result<Vec<Group<Tensor>>> {
        let mut inputs: Vec<_> =
            inputs.iter_mut().map(|group| group.map_mut(Input::raw_mut)).collect();
        let (plan, mut heap) = (plan(self.attrs(), &inputs)?, Heap::default());
        heap.key = key;
        Ok(plan.group(heap.execute(&plan, self, &mut inputs)?.map(Owned::into_tensor)).collect())
    }

    /// Takes the key that the next call would have had.
    pub fn next_key(&self) -> Result<Key> {
        let op = self.attrs().info().def;
        self.stream().as_deref_mut().unwrap_or(&mut Stream::default()).draw(op, |rng| Ok(rng.key()))
    }

    /// The state, as bytes that [`load_state`](Self::load_state) reads. Their number changes only
    /// if a kernel's state grows or shrinks.
    pub fn save_state(&self) -> Result<Vec<u8>> {
        let stream = self.stream();
        let save = || {
            let mut writer = Writer::new(stream.as_ref().map(|stream| stream.next))?;
            self.kernels.list.iter().try_for_each(|kernel| kernel.save(&mut writer))?;
            Ok(writer.finish())
        };
        save().map_err(|error| self.attrs().info().blame(error))
    }

    /// Resumes from a state that an instance with the same attrs has saved, or else stays as it is.
    ///
    /// An op without seeds takes no stream from it, and goes on drawing anew.
    pub fn load_state(&self, bytes: &[u8]) -> Result<()> {
        let (op, mut stream) = (self.attrs().info(), self.stream());
        let mut load = || {
            let mut reader = Reader::new(bytes, op.def)?;
            let loads = self.kernels.list.iter().map(|kernel| kernel.read(&mut reader));
            let loads = loads.collect::<Result<Vec<_>>>()?;
            if let (Some(next), Some(stream)) = (reader.finish()?, &mut stream) {
                **stream = Stream::at(next);
            }
            loads.into_iter().for_each(|load| load());
            Ok(())
        };
        load().map_err(|error| op.blame(error))
    }

    /// The same kernels, drawing from another stream.
    #[cfg(feature = "hosts")]
    pub(crate) fn with_stream(&self, stream: SharedStream) -> Self {
        Self { kernels: self.kernels.clone(), stream: Some(stream) }
    }

    /// An address that instances have in common if they share a state.
    #[cfg(feature = "hosts")]
    pub(crate) fn state_address(&self) -> Option<usize> {
        let stream = self.stream.as_ref().map(|stream| Arc::as_ptr(stream).addr());
        self.has_state().then(|| stream.unwrap_or(Arc::as_ptr(&self.kernels).addr()))
    }

    fn stream(&self) -> Option<MutexGuard<'_, Stream>> {
        self.stream.as_ref().map(|stream| stream.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Runner for &DynInstance {
    #[inline]
    fn attrs(&self) -> &Attrs {
        &self.kernels.attrs
    }

    fn run(&mut self, job: Job<'_, '_>) -> Result<()> {
        let Kernels { attrs, list, .. } = &*self.kernels;
        let dtypes = job.generics();
        let Some((kernel, variant)) = list.iter().find_map(|it| Some((it, it.variant(dtypes)?)))
        else {
            return Err(Error::wrong_type(format!(
                "it has no kernel for {}",
                attrs.describe(dtypes)
            )));
        };
        let mut stream = if job.needs_stream() { self.stream() } else { None };
        job.run(stream.as_deref_mut(), &mut |call| kernel.run(variant, call))
    }
}

impl std::fmt::Debug for DynInstance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", self.attrs().info().def.name, self.attrs())
    }
}
