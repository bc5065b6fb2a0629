//! Puts one call through the checks.

use super::findings::Fault;
use super::gradient::{self, Backward};
use super::numbers::{epsilon, reals};
use super::run::{Outcome, Way, caught, instance, run};
use super::{Call, Cases, Check};
use crate::registry::DynInstance;
use crate::tools::Level;
use crate::{Error, Group, Shape, Tensor, TensorInfo};

/// A call with more elements than this is there for the threads, and is spared the slower checks.
pub(super) const ORDINARY_ELEMENTS: usize = 1 << 12;

pub(super) enum Verdict {
    Passed { slopes: usize },
    Refused(Error),
}

/// A further check of each call that has passed, which also gets its backward pass.
pub(super) type Judge<'a> = &'a dyn Fn(&Call, Option<Backward>) -> Result<(), Fault>;

pub(super) struct Examiner<'a> {
    pub cases: &'a Cases,
    pub judge: Option<Judge<'a>>,
    /// Is shown each call before it runs.
    pub watch: Option<&'a dyn Fn(&Call)>,
}

impl<'a> Examiner<'a> {
    pub fn new(cases: &'a Cases) -> Self {
        Self { cases, judge: None, watch: None }
    }

    pub fn examine(&self, call: &Call) -> Result<Verdict, Fault> {
        self.watch.inspect(|watch| watch(call));
        match self.all_checks(call) {
            // These end a call, and so cannot be left out in advance.
            Err(fault) if !self.cases.has(fault.check) => {
                Ok(Verdict::Refused(Error::value(fault.problem)))
            }
            verdict => verdict,
        }
    }

    fn all_checks(&self, call: &Call) -> Result<Verdict, Fault> {
        let kernel = match instance(call)? {
            Ok(kernel) => kernel,
            Err(error) => return Ok(Verdict::Refused(error)),
        };
        let start = state(&kernel)?;
        let first = run(&kernel, call, Way::default())?;
        let outputs = match &first.outputs {
            Ok(outputs) => outputs,
            Err(error) => {
                self.check_refusal(&kernel, call, &start, &first)?;
                return Ok(Verdict::Refused(error.clone()));
            }
        };
        let is_ordinary = call.elements() <= ORDINARY_ELEMENTS;
        self.check_ways(&kernel, call, &start, &first, is_ordinary)?;
        if kernel.has_state() && self.cases.has(Check::SavedState) {
            check_saved_state(&kernel, call)?;
        }
        let (mut slopes, mut backward) = (0, None);
        if is_ordinary {
            check_inferred_shapes(&kernel, call, outputs)?;
            (slopes, backward) = gradient::check(self.cases, call, outputs)?;
        }
        self.judge.map_or(Ok(()), |judge| judge(call, backward))?;
        Ok(Verdict::Passed { slopes })
    }

    fn check_refusal(
        &self,
        kernel: &DynInstance,
        call: &Call,
        start: &[u8],
        outcome: &Outcome,
    ) -> Result<(), Fault> {
        let (Err(error), true) = (&outcome.outputs, self.cases.has(Check::Refusals)) else {
            return Ok(());
        };
        let untouched = Outcome { outputs: Err(error.clone()), inputs: call.inputs.clone() };
        let change = match outcome.difference(&untouched, call, 0.0) {
            Some(change) => format!("afterwards {change}"),
            None if state(kernel)? != start => "its state has changed".into(),
            None => return Ok(()),
        };
        Err(Check::Refusals.fault(format_args!("it refuses the call ({error}), but {change}")))
    }

    /// Makes the call again in each other way, from the state that the first had.
    fn check_ways(
        &self,
        kernel: &DynInstance,
        call: &Call,
        start: &[u8],
        first: &Outcome,
        is_ordinary: bool,
    ) -> Result<(), Fault> {
        let is_stateful = call.op.def.is_stateful();
        let again = |call: &Call, way| {
            if is_stateful {
                load(kernel, start)?;
            }
            run(kernel, call, way)
        };
        if is_ordinary && !is_stateful {
            // A kernel that keeps something of one call for the next shows it now.
            _ = Some(decoy(call))
                .filter(|it| self.cases.admits(it))
                .map(|it| run(kernel, &it, Way::default()));
        }
        let repeat = || again(call, Way::default()).map(|it| it.difference(first, call, 0.0));
        let unrepeatable = |change: String| {
            let (check, when) = match call.op.def.is_random() {
                _ if is_stateful => (Check::SavedState, "after its state is loaded again"),
                true => (Check::Repeats, "in a second call with the same key"),
                false => (Check::Repeats, "in a second call"),
            };
            // If results do not repeat, no others can be compared with them.
            if self.cases.has(check) {
                Err(check.fault(format_args!("{when}, {change}")))
            } else {
                Ok(())
            }
        };
        if let Some(change) = repeat()? {
            return unrepeatable(change);
        }
        for (check, way, when) in other_ways(is_ordinary) {
            let outcome = again(call, way)
                .map_err(|it| it.check.fault(format_args!("{when}, {}", it.problem)))?;
            let epsilon = if check == Check::Vectors { coarsest_epsilon(call, first) } else { 0.0 };
            let differs = |outcome: Outcome| outcome.difference(first, call, epsilon.sqrt() / 2.0);
            // A call that makes much of the last bits of its inputs does the same with other rounding.
            let is_touchy = || {
                let nudged = call.nudged(|value, by| value * (1.0 + 64.0 * epsilon * by));
                epsilon > 0.0
                    && again(&nudged, Way::default()).is_ok_and(|it| differs(it).is_some())
            };
            if let Some(change) = differs(outcome).filter(|_| self.cases.has(check) && !is_touchy())
            {
                // A small result may have repeated by chance, and then this way is not to blame.
                const REPEATS_BEYOND_CHANCE: usize = 24;
                for _ in 0..if is_ordinary { REPEATS_BEYOND_CHANCE } else { 0 } {
                    if let Some(change) = repeat()? {
                        return unrepeatable(change);
                    }
                }
                return Err(check.fault(format_args!("{when}, {change}")));
            }
        }
        Ok(())
    }
}

/// The ways in which a call must give the same results, each with its check and its description.
fn other_ways(is_ordinary: bool) -> Vec<(Check, Way, String)> {
    let threaded = Way { is_threaded: true, ..Way::default() };
    let mut ways = vec![(Check::Threads, threaded, "on three threads".to_owned())];
    if is_ordinary {
        let strided = Way { is_strided: true, ..Way::default() };
        ways.push((Check::Strides, strided, "with strided inputs".into()));
        ways.extend(Level::available().skip(1).map(|level| {
            let way = Way { level: Some(level), ..Way::default() };
            (Check::Vectors, way, format!("with vectors no wider than {level:?}"))
        }));
    }
    ways
}

/// That of the floats of a call, or 0 if it has none.
fn coarsest_epsilon(call: &Call, outcome: &Outcome) -> f64 {
    let outputs = outcome.outputs.iter().flatten().flat_map(|group| group.iter());
    call.all_tensors().chain(outputs).filter_map(|it| epsilon(it.dtype())).fold(0.0, f64::max)
}

/// Another call of the same shapes. Halving floats and reversing integers keeps most calls valid.
fn decoy(call: &Call) -> Call {
    let change = |decoy: Call, place: (usize, usize)| {
        let tensor = &call.inputs[place.0][place.1];
        match (reals(tensor), epsilon(tensor.dtype())) {
            (values, _) if values.is_empty() => decoy,
            (values, Some(_)) => {
                decoy.changed(place, &Vec::from_iter(values.iter().map(|it| it / 2.0)))
            }
            (_, None)
                if call.op.def.inputs[place.0].domain.as_ref().is_some_and(|it| it.is_sorted) =>
            {
                decoy
            }
            (values, None) => decoy.changed(place, &Vec::from_iter(values.into_iter().rev())),
        }
    };
    call.places().into_iter().fold(call.clone().key(call.key + 1), change)
}

fn state(kernel: &DynInstance) -> Result<Vec<u8>, Fault> {
    let saved = caught(|| if kernel.has_state() { kernel.save_state() } else { Ok(Vec::new()) })?;
    saved.map_err(|error| Check::SavedState.fault(format_args!("its state is not saved ({error})")))
}

fn load(kernel: &DynInstance, state: &[u8]) -> Result<(), Fault> {
    let refused =
        |error| Check::SavedState.fault(format_args!("it refuses its own state ({error})"));
    caught(|| kernel.load_state(state))?.map_err(refused)
}

/// A kernel that has made some calls is saved, and a new one that loads the state must keep step with it.
fn check_saved_state(kernel: &DynInstance, call: &Call) -> Result<(), Fault> {
    let way = Way { follows_seeds: true, ..Way::default() };
    run(kernel, call, way)?;
    let unmade =
        |error| Check::SavedState.fault(format_args!("a second kernel is refused ({error})"));
    let twin = instance(call)?.map_err(unmade)?;
    load(&twin, &state(kernel)?)?;
    for turn in ["next", "second", "third"] {
        let due = run(kernel, call, way)?;
        if let Some(change) = run(&twin, call, way)?.difference(&due, call, 0.0) {
            let when = format!("in the {turn} call of a kernel that has loaded a saved state");
            return Err(Check::SavedState.fault(format_args!("{when}, {change}")));
        }
    }
    Ok(())
}

/// A shape function must cope with unknown sizes, and claim nothing that the call then contradicts.
fn check_inferred_shapes(
    kernel: &DynInstance,
    call: &Call,
    outputs: &[Group<Tensor>],
) -> Result<(), Fault> {
    let blurs: [fn(&[usize]) -> Shape; 3] = [
        |_| Shape::unknown(),
        |sizes| Shape::of_rank(sizes.len()),
        |sizes| sizes.iter().enumerate().map(|(axis, &size)| (axis > 0).then_some(size)).collect(),
    ];
    for blur in blurs.into_iter().filter(|_| call.op.shape_fn.is_some()) {
        let info = |it: &Tensor| TensorInfo {
            dtype: Some(it.dtype()),
            shape: blur(it.shape()),
            value: None,
        };
        let known: Vec<_> = call.inputs.iter().map(|group| group.map_ref(info)).collect();
        let shapes =
            op_model::print::join(known.iter().flat_map(|it| it.iter()).map(|it| &it.shape));
        let when = format!("in `infer_shapes` of {shapes}");
        let inferred = caught(|| kernel.attrs().infer(&known));
        let inferred =
            inferred.map_err(|it| it.check.fault(format_args!("{when}, {}", it.problem)))?;
        for ((arg, inferred), made) in
            call.op.def.outputs.iter().zip(inferred.iter().flatten()).zip(outputs)
        {
            if let Some((info, made)) = inferred
                .iter()
                .zip(made.iter())
                .find(|(info, made)| !info.shape.admits(made.shape()))
            {
                let (name, due, made) = (&arg.name, &info.shape, made.shape());
                return Err(Check::Outputs.fault(format_args!(
                    "{when}, output `{name}` has shape {due}, but the call makes it {made:?}"
                )));
            }
        }
    }
    Ok(())
}
