//! Ops and kernels for callers that know an op only by name.
//!
//! Every op and kernel that is linked into the program is here. Rust links a dependency only if
//! the source names it, so write `use some_ops as _;` for one that is reached only this way.

use crate::call::{Call, Verdict};
use crate::kernel::{Combinations, Variant};
use crate::{Attrs, DType, Error, Group, Input, Kernel, Op, OpInfo, Result, Tensor, ensure};

/// The device of kernels that name none.
pub const CPU: &str = "CPU";

/// The ops of one `register_op!` block.
#[doc(hidden)]
#[derive(Debug)]
pub struct Block(pub &'static [&'static OpInfo]);
inventory::collect!(Block);

/// One `register_kernel!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Registration {
    op: &'static OpInfo,
    device: &'static str,
    /// Each choice of dtypes for the op's generics that the kernel covers.
    dtypes: fn() -> Vec<Vec<DType>>,
    create: fn(&Attrs) -> Result<Box<dyn Erased>>,
}
inventory::collect!(Registration);

impl Registration {
    pub const fn new<O: Op, K: Kernel<O>, Choices: Combinations<O, K, ()>>(
        device: &'static str,
    ) -> Self {
        Self {
            op: O::INFO,
            device,
            dtypes: || Choices::variants().into_iter().map(|(dtypes, _)| dtypes).collect(),
            create: |attrs| {
                let (kernel, state) = K::new(&O::from_attrs(attrs.clone()))?;
                Ok(Box::new(Loaded::<O, K> { kernel, state, variants: Choices::variants() }))
            },
        }
    }
}

/// Every op, sorted by crate and name.
pub fn ops() -> Vec<&'static OpInfo> {
    let mut ops: Vec<_> = inventory::iter::<Block>().flat_map(|block| block.0).copied().collect();
    ops.sort_by_key(|op| (op.crate_name(), &op.def.name));
    ops
}

/// The op called `name` that the crate `crate_name` declares.
pub fn find(crate_name: &str, name: &str) -> Result<&'static OpInfo> {
    let all = inventory::iter::<Block>().flat_map(|block| block.0);
    match all.filter(|op| op.def.name == name && op.crate_name() == crate_name).collect::<Vec<_>>()
        [..]
    {
        [op] => Ok(op),
        [] => Err(Error::value(format!("crate {crate_name} declares no op {name}"))),
        _ => Err(Error::value(format!("crate {crate_name} declares op {name} more than once"))),
    }
}

/// The devices that have a kernel for an op, sorted.
pub fn devices(op: &OpInfo) -> Vec<&'static str> {
    devices_of(registrations(op))
}

/// Those that have one for this dtype of each of the op's generics.
pub fn devices_for(op: &OpInfo, dtypes: &[DType]) -> Vec<&'static str> {
    devices_of(registrations(op).filter(|kernel| (kernel.dtypes)().iter().any(|it| it == dtypes)))
}

fn devices_of(kernels: impl Iterator<Item = &'static Registration>) -> Vec<&'static str> {
    let mut devices: Vec<_> = kernels.map(|kernel| kernel.device).collect();
    devices.sort_unstable();
    devices.dedup();
    devices
}

fn registrations(op: &OpInfo) -> impl Iterator<Item = &'static Registration> {
    inventory::iter::<Registration>().filter(move |kernel| kernel.op == op)
}

/// An op that can run, with its types checked at run time: its kernels on one device, and their
/// states.
pub struct DynInstance {
    attrs: Attrs,
    /// Nearly always one. There are more if different types implement different dtypes.
    kernels: Vec<Box<dyn Erased>>,
    verdict: Verdict,
}

impl DynInstance {
    /// Creates the kernel for these attrs on `device`.
    pub fn new(attrs: Attrs, device: &str) -> Result<Self> {
        let op = attrs.info();
        let mut registered: Vec<_> = registrations(op).filter(|it| it.device == device).collect();
        ensure!(!registered.is_empty(), "op {} has no kernel for device {device}", op.def.name);
        // The linker decides the order of registrations, and saved states must not depend on it.
        registered.sort_by_cached_key(|kernel| (kernel.dtypes)());
        let kernels: Result<_> = registered.iter().map(|kernel| (kernel.create)(&attrs)).collect();
        let kernels = kernels.map_err(|error| op.blame(error))?;
        Ok(Self { attrs, kernels, verdict: Verdict::default() })
    }

    /// Its attrs.
    pub fn attrs(&self) -> &Attrs {
        &self.attrs
    }

    /// Checks the inputs, one group for each in the spec, and runs the kernel for their dtypes.
    pub fn run(&mut self, inputs: &mut [Group<Input<'_>>]) -> Result<Vec<Group<Tensor>>> {
        let Self { attrs, kernels, verdict } = self;
        verdict.execute(attrs, &[], inputs, &mut |dtypes, call| {
            kernels.iter_mut().find_map(|kernel| kernel.run(dtypes, call)).unwrap_or_else(|| {
                Err(Error::wrong_type(format!("it has no kernel for {}", attrs.describe(dtypes))))
            })
        })
    }

    /// The state, as bytes that [`load_state`](Self::load_state) reads.
    pub fn save_state(&self) -> Result<Vec<u8>> {
        let saved = self.kernels.iter().try_fold(Vec::new(), |bytes, kernel| kernel.save(bytes));
        saved.map_err(|error| self.attrs.info().blame(error))
    }

    /// Resumes from a state that an instance with the same attrs has saved.
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<()> {
        let rest = self.kernels.iter_mut().try_fold(bytes, |bytes, kernel| kernel.load(bytes));
        let rest = rest.map_err(|error| self.attrs.info().blame(error))?;
        ensure!(rest.is_empty(), "op {}: the saved state is too long", self.attrs.info().def.name);
        Ok(())
    }
}

impl std::fmt::Debug for DynInstance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", self.attrs.info().def.name, self.attrs)
    }
}

trait Erased: Send {
    /// `None` if this kernel is not for these dtypes.
    fn run(&mut self, dtypes: &[DType], call: &mut Call<'_, '_>) -> Option<Result<()>>;
    fn save(&self, bytes: Vec<u8>) -> Result<Vec<u8>>;
    /// Reads a state from the front of `bytes`, and returns the rest.
    fn load<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]>;
}

struct Loaded<O, K: Kernel<O>> {
    kernel: K,
    state: K::State,
    variants: Vec<Variant<K, K::State>>,
}

impl<O, K: Kernel<O>> Erased for Loaded<O, K> {
    fn run(&mut self, dtypes: &[DType], call: &mut Call<'_, '_>) -> Option<Result<()>> {
        let (_, invoke) = self.variants.iter().find(|(ours, _)| ours == dtypes)?;
        Some(invoke(&self.kernel, &mut self.state, call))
    }

    fn save(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        postcard::to_extend(&(K::STATE_VERSION, &self.state), bytes)
            .map_err(|error| Error::value(format!("its state cannot be saved: {error}")))
    }

    fn load<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let damaged = |error| Error::value(format!("the saved state is damaged: {error}"));
        let (version, bytes): (u32, _) = postcard::take_from_bytes(bytes).map_err(damaged)?;
        let ours = K::STATE_VERSION;
        ensure!(
            version == ours,
            "the saved state has version {version}, and this kernel reads {ours}"
        );
        let (state, rest) = postcard::take_from_bytes(bytes).map_err(damaged)?;
        self.kernel.check_state(&state)?;
        self.state = state;
        Ok(rest)
    }
}
