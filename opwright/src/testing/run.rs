//! Runs a call in one of several ways, and catches its panic.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};
use std::thread;

use super::findings::Fault;
use super::numbers::{backwards, difference};
use super::{Call, Check};
use crate::call::BROKEN;
use crate::process::{Services, with_services};
use crate::random::Key;
use crate::registry::{CPU, DynInstance};
use crate::tools::Level;
use crate::{Group, Input, Result, Tensor};

/// How a call is made. The default is on one thread, with the widest vectors and the call's own key.
#[derive(Clone, Copy, Default)]
pub(super) struct Way {
    pub is_threaded: bool,
    pub level: Option<Level>,
    pub is_strided: bool,
    /// Whether an op with seeds takes the next key of its stream.
    pub follows_seeds: bool,
}

/// What a call has done.
pub(super) struct Outcome {
    pub outputs: Result<Vec<Group<Tensor>>>,
    /// The inputs afterwards, of which only `Ref`s can have changed.
    pub inputs: Vec<Group<Tensor>>,
}

/// The kernel for a call's attrs, unless they are refused.
pub(super) fn instance(call: &Call) -> Result<Result<DynInstance>, Fault> {
    caught(|| DynInstance::new(call.checked_attrs()?, CPU))
}

/// The outputs of a call on a new kernel, unless it is refused.
pub(super) fn results(call: &Call) -> Result<Result<Vec<Group<Tensor>>>, Fault> {
    match instance(call)? {
        Ok(kernel) => Ok(run(&kernel, call, Way::default())?.outputs),
        Err(error) => Ok(Err(error)),
    }
}

pub(super) fn run(kernel: &DynInstance, call: &Call, way: Way) -> Result<Outcome, Fault> {
    let (op, mut inputs) = (call.op.def, call.inputs.clone());
    let mut lent: Vec<_> = (op.inputs.iter().zip(&mut inputs))
        .map(|(arg, group)| group.map_mut(|tensor| lend(tensor, arg.is_ref, way)))
        .collect();
    let has_seeds = crate::random::Stream::of(op, kernel.attrs().values()).is_some();
    let mut work = || match op.is_random() && !(way.follows_seeds && has_seeds) {
        true => kernel.run_with_key(Key::new(call.key, 0), &mut lent),
        false => kernel.run(&mut lent),
    };
    let services: &'static dyn Services = if way.is_threaded { &Threads(3) } else { &Threads(1) };
    let outputs = caught(|| {
        with_services(services, || match way.level {
            Some(level) => level.limit(work),
            None => work(),
        })
    })?;
    if let Some((_, breach)) = outputs
        .as_ref()
        .err()
        .map(ToString::to_string)
        .as_deref()
        .and_then(|it| it.split_once(BROKEN))
    {
        return Err(Check::Outputs.fault(format_args!("{BROKEN}{breach}")));
    }
    drop(lent);
    let in_order = |group: &Group<Tensor>| group.try_map(|it| it.raw().to_tensor());
    let outputs = outputs.and_then(|all| all.iter().map(in_order).collect());
    Ok(Outcome { outputs, inputs })
}

fn lend(tensor: &mut Tensor, is_ref: bool, way: Way) -> Input<'_> {
    let copy = match way.is_strided && !is_ref {
        true => backwards(tensor).unwrap_or_else(|_| tensor.clone()),
        false if is_ref && tensor.dtype().is_element() => {
            return Input::Mutable(tensor.view_mut().expect("it holds numbers"));
        }
        false => tensor.clone(),
    };
    Input::Owned(copy)
}

impl Outcome {
    /// Says how it differs from what is `due`, if it does.
    pub fn difference(&self, due: &Self, call: &Call, tolerance: f64) -> Option<String> {
        let op = call.op.def;
        let compare = |role,
                       args: &[op_model::ArgDef],
                       found: &[Group<Tensor>],
                       due: &[Group<Tensor>]| {
            let changeable =
                args.iter().zip(found.iter().zip(due)).filter(|it| role == "output" || it.0.is_ref);
            changeable.into_iter().find_map(|(arg, (found, due))| {
                let found = found
                    .iter()
                    .zip(due.iter())
                    .find_map(|it| difference(it.0, it.1, tolerance))?;
                Some(format!("{role} `{}` {found}", arg.name))
            })
        };
        match (&self.outputs, &due.outputs) {
            (Ok(found), Ok(due)) => compare("output", &op.outputs, found, due),
            (Err(error), Ok(_)) => Some(format!("the call is refused ({error})")),
            (Ok(_), Err(error)) => Some(format!("the call is not refused, as it was ({error})")),
            (Err(_), Err(_)) => None,
        }
        .or_else(|| compare("input", &op.inputs, &self.inputs, &due.inputs))
    }
}

/// So many real threads, however small the work and however few the cores.
struct Threads(usize);

impl Services for Threads {
    fn thread_count(&self) -> usize {
        self.0
    }

    fn least_work(&self) -> usize {
        1
    }

    fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        thread::scope(|scope| {
            let start = |thread| scope.spawn(move || quietly(|| work(thread)));
            let helpers: Vec<_> = (0..threads).map(start).collect();
            let ends: Vec<_> = helpers.into_iter().map(|it| it.join().and_then(|it| it)).collect();
            ends.into_iter().for_each(|end| end.unwrap_or_else(|it| panic::resume_unwind(it)));
        });
    }
}

thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });

/// The messages of the latest panics that were kept quiet, each with its place in the source.
static PLACES: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// Runs an author's code. Its panic is not printed, since shrinking repeats it hundreds of times.
pub(super) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    quietly(work).map_err(|panic| {
        let message = crate::error::panic_message(&*panic);
        let places = PLACES.lock().unwrap_or_else(PoisonError::into_inner);
        let place = places.iter().rfind(|it| it.0 == message).map_or("", |it| &it.1);
        Check::Panics.fault(format_args!("it panicked{place}: {message}"))
    })
}

fn quietly<T>(work: impl FnOnce() -> T) -> thread::Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                return earlier(panic);
            }
            let place = panic.location().map_or(String::new(), |it| format!(" at {it}"));
            let mut places = PLACES.lock().unwrap_or_else(PoisonError::into_inner);
            let stale = places.len().saturating_sub(64);
            places.drain(..stale);
            places.push((crate::error::panic_message(panic.payload()).into(), place));
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(was_quiet);
    outcome
}
