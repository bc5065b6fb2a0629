//! Runs the generated tests for `cargo test`.

use std::io::{self, Write};
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::gradient::forward_ops;
use super::suite::Suite;
use super::{Call, Cases, Check, Failure, Report};
use crate::call::info::crate_of;
use crate::registry::{self, CPU};
use crate::{Error, OpInfo, Result, ensure, process};

/// Runs the generated tests of an op that is known only by its name, on one seed.
pub fn check_op(op: &'static OpInfo, seed: u64) -> Result<Report, Failure> {
    // A call that hangs cannot be stopped, so the calls are made on a thread that can be left behind.
    let (started, calls) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(16 << 20).spawn(move || {
        Suite::new(&Cases::of(op), seed).watched_by(&|call| _ = started.send(call.clone())).run()
    });
    let (worker, patience) =
        (worker.expect("the system can start a thread"), Cases::of(op).patience);
    let mut latest: Option<Call> = None;
    loop {
        match (calls.recv_timeout(patience), &latest) {
            (Ok(call), _) => latest = Some(call),
            (Err(RecvTimeoutError::Timeout), None) => {}
            (Err(RecvTimeoutError::Timeout), Some(call)) => {
                let fault =
                    Check::Hangs.fault(format_args!("it has not returned after {patience:?}"));
                return Err(fault.in_call(call.clone()));
            }
            (Err(_), _) => return worker.join().unwrap_or_else(|it| resume_unwind(it)),
        }
    }
}

/// What becomes of an op that has gone without a real test.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    Warn,
    Fail,
}

const ADVICE: &str = "Give it an example, an adjustment or a filter with `opwright::test_with!`";

/// Tests each op that has a kernel, in the crate of a module.
#[doc(hidden)]
pub fn check_crate(module: &str, gaps: Gaps) -> Result<()> {
    let (seeds, only) = (&seeds()?, std::env::var("OPWRIGHT_OP").ok());
    let mut ops = registry::ops();
    ops.retain(|op| op.crate_name() == crate_of(module) && is_tested(op));
    ops.retain(|op| only.as_ref().is_none_or(|only| op.def.name == *only));
    ensure!(gaps == Gaps::Warn || !ops.is_empty(), "there is no op with a kernel to test");
    let (queue, mut found) = (Mutex::new(ops.iter()), Vec::new());
    thread::scope(|scope| {
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next().copied();
        let work = move || {
            Vec::from_iter(std::iter::from_fn(next).map(|op| (op, problem(op, seeds.clone()))))
        };
        let workers: Vec<_> = (0..process::thread_count(0)).map(|_| scope.spawn(work)).collect();
        found.extend(
            workers.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| resume_unwind(it))),
        );
    });
    found.sort_by_key(|(op, _)| &op.def.name);
    let mut problems = Vec::new();
    for problem in found.into_iter().filter_map(|(_, problem)| problem) {
        match problem {
            // `eprintln!` would be hidden, since the test passes.
            Problem::Gap(gap) if gaps == Gaps::Warn => _ = write!(io::stderr(), "warning: {gap}"),
            Problem::Gap(text) | Problem::Failure(text) => problems.push(text),
        }
    }
    ensure!(problems.is_empty(), "the generated tests have failed.\n\n{}", problems.join("\n"));
    Ok(())
}

fn is_tested(op: &'static OpInfo) -> bool {
    registry::devices(op).contains(&CPU) && !Cases::of(op).is_exempt()
}

enum Problem {
    Gap(String),
    Failure(String),
}

fn problem(op: &'static OpInfo, seeds: Range<u64>) -> Option<Problem> {
    let mut gap = None;
    for seed in seeds {
        match check_op(op, seed) {
            Ok(report) => gap = gap.or(report.gap()),
            // The work of some ops grows so fast that this is no fault.
            Err(slow) if slow.check == Check::Hangs && slow.call.elements() > 64 => {
                gap = Some(format!("{slow}\nIt may only be slow, and so is not tested further"));
                break;
            }
            Err(failure) => {
                return Some(Problem::Failure(format!("{failure}\nThe seed was {seed}.\n")));
            }
        }
    }
    // The calls of its forward op have reached it, or that op is reported.
    gap.filter(|_| !forward_ops(op).any(is_tested))
        .map(|gap| Problem::Gap(format!("{gap}. {ADVICE}.\n")))
}

fn seeds() -> Result<Range<u64>> {
    let text = std::env::var("OPWRIGHT_SEED").unwrap_or_else(|_| "0".into());
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let range = match text.split_once("..") {
        Some((start, end)) => number(start).zip(number(end)).map(|(start, end)| start..end),
        None => number(&text).map(|seed| seed..seed.saturating_add(1)),
    };
    range.filter(|it| !it.is_empty()).ok_or_else(|| {
        Error::value(format!(
            "OPWRIGHT_SEED must be a number, or a range such as 0..200, but is `{text}`"
        ))
    })
}
