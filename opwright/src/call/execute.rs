//! One call of a kernel.

use op_model::ArgDef;

use super::glue::Call;
use super::outputs::Outputs;
use super::{Delivery, Host, Plan, RawTensor};
use crate::process::Services;
use crate::random::{Key, Philox, Stream};
use crate::{Attrs, DType, Group, Result, Tensor, ensure, process};

/// A kernel with its state. A reference to a [`DynInstance`](crate::registry::DynInstance) is one.
pub trait Runner {
    #[doc(hidden)]
    fn attrs(&self) -> &Attrs;

    /// Calls [`Job::run`] with the kernel's glue.
    #[doc(hidden)]
    fn run(&mut self, job: Job<'_, '_>) -> Result<()>;
}

/// Runs a kernel on inputs that `plan` fits, and leaves the outputs with `host`.
///
/// Inputs that are not in standard layout are copied first, unless they are `Ref`s, which must be
/// mutable and in that layout. Nothing is locked but the state of an op that has one.
#[inline]
pub fn execute(
    plan: &Plan,
    mut kernel: impl Runner,
    inputs: &mut [Group<RawTensor<'_>>],
    host: &mut dyn Host,
) -> Result<()> {
    checked(plan, &mut kernel, inputs, host).map_err(|error| plan.attrs().info().blame(error))
}

fn checked(
    plan: &Plan,
    kernel: &mut dyn Runner,
    inputs: &mut [Group<RawTensor<'_>>],
    host: &mut dyn Host,
) -> Result<()> {
    ensure!(plan.attrs() == kernel.attrs(), "the plan was made for other attrs than the kernel");
    if plan.fits_where(inputs, RawTensor::is_ready) {
        return ready(plan, kernel, inputs, host);
    }
    ensure!(plan.fits(inputs), "the plan was made for inputs of other dtypes or shapes");
    let copies = copies(&plan.attrs().info().def.inputs, inputs)?;
    ready(plan, kernel, &mut with_copies(inputs, &copies), host)
}

#[inline(always)]
fn ready(
    plan: &Plan,
    kernel: &mut dyn Runner,
    inputs: &mut [Group<RawTensor<'_>>],
    host: &mut dyn Host,
) -> Result<()> {
    let (key, services) = (host.key(), host.services());
    if !plan.domains.is_empty() {
        with_any(services, || check_domains(plan, inputs))?;
    }
    let exact;
    let plan = match plan.reads_values {
        false => plan,
        true => {
            exact = Plan::for_values(plan.attrs(), plan.generics(), inputs)?;
            &exact
        }
    };
    let mut outputs = Outputs::new(plan, host);
    if plan.args.iter().any(|(delivery, _)| *delivery == Delivery::Zeroed) {
        outputs.allocate_zeroed()?;
    }
    let job = Job { inputs, outputs: &outputs, key };
    with_any(services, || kernel.run(job))
}

#[inline(always)]
fn with_any(
    services: Option<&'static dyn Services>,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    match services {
        Some(services) => process::with_services(services, work),
        None => work(),
    }
}

fn check_domains(plan: &Plan, inputs: &[Group<RawTensor<'_>>]) -> Result<()> {
    plan.domains.iter().try_for_each(|(input, limits)| {
        inputs[*input].iter().try_for_each(|tensor| limits.check(tensor.shared()))
    })
}

/// For each input tensor, a copy if a kernel cannot take it as it lies.
#[cold]
fn copies(args: &[ArgDef], inputs: &[Group<RawTensor<'_>>]) -> Result<Vec<Option<Tensor>>> {
    let mut copies = Vec::new();
    for (ArgDef { name, is_ref, .. }, group) in args.iter().zip(inputs) {
        for input in group.iter() {
            let is_ready = input.is_ready(*is_ref);
            ensure!(
                is_ready || !is_ref,
                "input `{name}` is updated in place, so it must be writable and C-contiguous"
            );
            let copy = (!is_ready).then(|| input.to_tensor()).transpose();
            copies.push(copy.map_err(|error| error.context(format_args!("input `{name}`")))?);
        }
    }
    Ok(copies)
}

fn with_copies<'a>(
    inputs: &'a mut [Group<RawTensor<'_>>],
    copies: &'a [Option<Tensor>],
) -> Vec<Group<RawTensor<'a>>> {
    let mut copies = copies.iter();
    let mut choose =
        |input: RawTensor<'a>| copies.next().and_then(Option::as_ref).map_or(input, Tensor::raw);
    inputs.iter_mut().map(|group| group.map_mut(|input| choose(input.reborrow()))).collect()
}

/// A call that has passed its checks, and lacks only the kernel.
#[doc(hidden)]
pub struct Job<'a, 'b> {
    inputs: &'a mut [Group<RawTensor<'b>>],
    outputs: &'a Outputs<'a>,
    key: Option<Key>,
}

impl Job<'_, '_> {
    #[inline]
    pub(crate) fn generics(&self) -> &[DType] {
        self.outputs.plan.generics()
    }

    /// Whether the op is random, and the host has given no key.
    #[inline]
    pub(crate) fn needs_stream(&self) -> bool {
        self.key.is_none() && self.outputs.plan.attrs().is_random()
    }

    /// Without a `stream`, a key that is needed comes from the system.
    #[inline]
    pub(crate) fn run(
        self,
        stream: Option<&mut Stream>,
        glue: &mut dyn FnMut(&mut Call<'_, '_>) -> Result<()>,
    ) -> Result<()> {
        let (needs_stream, Self { inputs, outputs, key }) = (self.needs_stream(), self);
        let mut run = |rng: Option<&mut Philox>| {
            glue(&mut Call::new(inputs, outputs, rng))?;
            #[expect(unsafe_code)]
            // SAFETY: the glue can keep nothing of its `Call`, whose lifetimes it does not know.
            unsafe {
                outputs.check_after_kernel()
            }
        };
        match key {
            Some(key) => run(Some(&mut key.rng())),
            None if needs_stream => {
                let op = outputs.plan.attrs().info().def;
                stream.unwrap_or(&mut Stream::default()).draw(op, |rng| run(Some(rng)))
            }
            None => run(None),
        }
    }
}
