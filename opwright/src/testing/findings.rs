//! What the tests of an op come to.

use std::fmt;

use super::Call;
use crate::{Error, OpInfo};

/// What an op is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// No call panics.
    Panics,
    /// Each call ends.
    Hangs,
    /// The outputs fit the shape rule and their domains, and are what `infer_shapes` has said.
    Outputs,
    /// An op without state gives the same bits again, whatever calls came between. A random one does
    /// so for one key.
    Repeats,
    /// It gives the same bits on one thread and on several.
    Threads,
    /// It gives the same results at every level of vectors, but for rounding.
    Vectors,
    /// It gives the same bits for inputs that are not in standard layout.
    Strides,
    /// A refused call changes no state and no `Ref`.
    Refusals,
    /// A saved state goes on as the original does.
    SavedState,
    /// The gradient agrees with finite differences.
    Gradient,
    /// A call just outside any bound of the spec is refused.
    Bounds,
    /// An example from the author is not refused.
    Examples,
    /// In Python, the results are those of the reference, and of each other host.
    Peers,
}

/// What is wrong with one call.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub check: Check,
    /// A sentence about "it", the op.
    pub problem: String,
    /// Where in the call it is, if a call can have several.
    pub site: String,
}

impl Check {
    pub(crate) fn fault(self, problem: impl fmt::Display) -> Fault {
        Fault { check: self, problem: problem.to_string(), site: String::new() }
    }
}

/// A check that an op has failed, with the smallest call that was found to show it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Failure {
    /// Which check.
    pub check: Check,
    /// What went wrong.
    pub problem: String,
    /// The call. It prints as Rust.
    pub call: Box<Call>,
}

impl Fault {
    pub(super) fn in_call(self, call: Call) -> Failure {
        Failure { check: self.check, problem: self.problem, call: call.into() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (op, call) = (&self.call.op.def.name, format!("{}\n    .check()?;", self.call));
        let call = op_model::print::indent(&call, "    ");
        write!(f, "op {op}: {}\n\nThis call shows it:\n\n    {}\n", self.problem, call.trim())
    }
}

/// The same text, since this is what `unwrap` and a failing test print.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::value(failure.to_string())
    }
}

/// How far the tests of an op have got, when none has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "an op may have passed only because no valid call was found: see `gap`"]
pub struct Report {
    op: &'static OpInfo,
    /// The calls that ran, and passed every check.
    pub passed: usize,
    /// The calls that fit the spec, and that the kernel refused.
    pub refused: usize,
    /// The calls outside the spec, each of which was refused.
    pub outside: usize,
    /// The finite differences that were clear enough to confirm the gradient.
    pub slopes: usize,
    /// Whether a call with several elements has passed, or the op has no such calls.
    pub(super) has_substance: bool,
    pub(super) needs_slopes: bool,
    /// Why the last call that came to nothing did so.
    pub(super) obstacle: Option<String>,
}

impl Report {
    pub(super) fn new(op: &'static OpInfo) -> Self {
        let has_substance = op.def.inputs.iter().all(|input| input.rank() == Some(0));
        let [passed, refused, outside, slopes] = [0; 4];
        Self {
            op,
            passed,
            refused,
            outside,
            slopes,
            has_substance,
            needs_slopes: false,
            obstacle: None,
        }
    }

    /// Says so if the op, or its gradient, has gone without a real test.
    pub fn gap(&self) -> Option<String> {
        let lack = match self.passed {
            0 => "is not tested, since no valid call was found",
            _ if !self.has_substance => "is hardly tested, since only trivial calls were valid",
            _ if self.needs_slopes && self.slopes == 0 => {
                let op = &self.op.def.name;
                return Some(format!(
                    "op {op} has a gradient that no finite difference could judge"
                ));
            }
            _ => return None,
        };
        let obstacle = self.obstacle.as_ref().map_or(String::new(), |it| format!(" ({it})"));
        Some(format!("op {} {lack}{obstacle}", self.op.def.name))
    }
}
