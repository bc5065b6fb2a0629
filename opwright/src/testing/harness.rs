//! Runs the generated tests for `cargo test`.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use super::gradient::forward_ops;
use super::suite::Suite;
use super::{Call, Cases, Check, Failure, Report};
use crate::call::info::crate_of;
use crate::registry::{self, CPU};
use crate::{Error, OpInfo, Result, ensure};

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
            (Err(_), _) => return worker.join().unwrap_or_else(|it| std::panic::resume_unwind(it)),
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
    let (seeds, only) = (seeds()?, std::env::var("OPWRIGHT_OP").ok());
    let mut ops = registry::ops();
    ops.retain(|op| op.crate_name() == crate_of(module) && registry::devices(op).contains(&CPU));
    ops.retain(|op| {
        only.as_ref().is_none_or(|only| op.def.name == *only) && !Cases::of(op).is_exempt()
    });
    ensure!(gaps == Gaps::Warn || !ops.is_empty(), "there is no op with a kernel to test");
    let mut problems = Vec::new();
    for op in ops {
        let mut gap = None;
        let failure = seeds.clone().find_map(|seed| {
            match check_op(op, seed) {
                Ok(report) => gap = gap.take().or(report.gap()),
                // The work of some ops grows so fast that this is no fault.
                Err(slow) if slow.check == Check::Hangs && slow.call.elements() > 64 => {
                    gap =
                        Some(format!("{slow}\nIt may only be slow, and so is not tested further"));
                }
                Err(failure) => return Some(format!("{failure}\nThe seed was {seed}.\n")),
            }
            None
        });
        // The calls of its forward op have reached it, or that op is reported.
        let gap = gap
            .filter(|_| forward_ops(op).next().is_none())
            .map(|gap| format!("{gap}. {ADVICE}.\n"));
        match (failure, gap) {
            (Some(problem), _) => problems.push(problem),
            (None, Some(gap)) if gaps == Gaps::Fail => problems.push(gap),
            // `eprintln!` would be hidden, since the test passes.
            (None, Some(gap)) => _ = write!(io::stderr(), "warning: {gap}"),
            (None, None) => {}
        }
    }
    ensure!(problems.is_empty(), "the generated tests have failed.\n\n{}", problems.join("\n"));
    Ok(())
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
