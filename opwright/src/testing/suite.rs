//! All the generated calls of one op.

use std::time::{Duration, Instant};

use op_model::digest::mix;

use super::checks::{Examiner, Judge, ORDINARY_ELEMENTS, Verdict};
use super::gradient::has_own_gradient;
use super::outside::breaches;
use super::recipe::{Focus, Recipe};
use super::run::results;
use super::shrink::Shrinker;
use super::{Call, Cases, Check, Failure, Report};
use crate::element_count;

/// How many recipes are drawn in search of one valid call.
const ATTEMPTS: usize = 64;
/// A few calls grow until a kernel would use threads, or until it has become slow.
const LARGE_SIZES: [usize; 5] =
    [(1 << 9) + 1, (1 << 11) - 1, (1 << 13) + 3, (1 << 15) + 1, (1 << 17) + 5];
const SLOW: Duration = Duration::from_millis(50);

pub(crate) struct Suite<'a> {
    examiner: Examiner<'a>,
    /// The examples whose attrs the generated calls take in turn.
    templates: Vec<Call>,
    seed: u64,
    report: Report,
}

impl<'a> Suite<'a> {
    pub fn new(cases: &'a Cases, seed: u64) -> Self {
        let mut templates = cases.examples.clone();
        if templates.iter().all(|it| it.all_tensors().next().is_some()) {
            templates.push(Call::new(cases.op));
        }
        Self { examiner: Examiner::new(cases), templates, seed, report: Report::new(cases.op) }
    }

    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub fn judged_by(mut self, judge: Judge<'a>) -> Self {
        self.examiner.judge = Some(judge);
        self
    }

    pub fn watched_by(mut self, watch: &'a dyn Fn(&Call)) -> Self {
        self.examiner.watch = Some(watch);
        self
    }

    pub fn run(mut self) -> Result<Report, Failure> {
        let cases = self.examiner.cases;
        self.report.needs_slopes = has_own_gradient(cases);
        self.check_examples()?;
        let start = Instant::now();
        for turn in 0..cases.calls {
            let is_hopeless = turn >= 40 && self.report.passed + self.report.refused == 0;
            if is_hopeless || start.elapsed() > cases.patience {
                break;
            }
            // A kernel may refuse what its spec admits, so a turn has a few tries.
            for attempt in 0..4 {
                if self.try_one(turn, attempt, Focus::Edge(turn), ORDINARY_ELEMENTS / 2)?
                    != Some(false)
                {
                    break;
                }
            }
        }
        for turn in (cases.calls..).take(cases.calls.min(4)) {
            for size in LARGE_SIZES {
                let focus = if turn % 3 == 0 {
                    Focus::Large(3, size.isqrt())
                } else {
                    Focus::Large(1, size)
                };
                let start = Instant::now();
                if self.try_one(turn, 0, focus, 8 * size)?.is_none() || start.elapsed() > SLOW {
                    break;
                }
            }
        }
        Ok(self.report)
    }

    /// A valid call with about so many elements, for a benchmark.
    #[cfg(feature = "native")]
    pub fn sized_call(mut self, elements: usize) -> Option<Call> {
        // The best is near that size, of `float`, and has no short axis.
        let merit = |call: &Call| {
            let shortest = call.all_tensors().flat_map(|it| it.shape()).min().copied().unwrap_or(0);
            let miss = (call.elements().max(1) as f64 / elements as f64).ln().abs() as i64;
            let floats = call.all_tensors().filter(|it| it.dtype() == crate::DType::Float).count();
            (-miss, floats > 0, shortest, floats)
        };
        let mut best: Option<Call> = None;
        for turn in 0..64 {
            let focus =
                [Focus::Large(1, elements / 4), Focus::Large(4, elements.isqrt())][turn % 2];
            let found = self.find(turn / 2, 0, focus, 4 * elements).map(|(_, call)| call);
            let better =
                found.filter(|it| best.as_ref().is_none_or(|best| merit(it) > merit(best)));
            best = better.filter(|it| matches!(results(it), Ok(Ok(_)))).or(best);
        }
        best
    }

    fn check_examples(&mut self) -> Result<(), Failure> {
        let cases = self.examiner.cases;
        let is_whole = |it: &&Call| {
            it.all_tensors().next().is_some()
                || cases.op.def.inputs.is_empty() && it.checked_attrs().is_ok()
        };
        for example in cases.examples.iter().filter(is_whole) {
            match self.examiner.examine(example).map_err(|it| it.in_call(example.clone()))? {
                Verdict::Refused(error) => {
                    let fault =
                        Check::Examples.fault(format_args!("it refuses an example: {error}"));
                    return Err(fault.in_call(example.clone()));
                }
                verdict => _ = self.count(example, verdict),
            }
        }
        Ok(())
    }

    /// Whether the kernel has taken a new call, if a valid one is found.
    fn try_one(
        &mut self,
        turn: usize,
        attempt: usize,
        focus: Focus,
        elements: usize,
    ) -> Result<Option<bool>, Failure> {
        let Some((recipe, call)) = self.find(turn, attempt, focus, elements) else {
            return Ok(None);
        };
        let verdict = match self.examiner.examine(&call) {
            Ok(verdict) => verdict,
            Err(fault) => {
                return Err(Shrinker::shrink(&self.examiner, fault.in_call(call), recipe));
            }
        };
        let has_passed = self.count(&call, verdict);
        if has_passed && self.report.passed % 8 == 1 && call.elements() <= ORDINARY_ELEMENTS {
            self.check_bounds(&recipe, &call)?;
        }
        Ok(Some(has_passed))
    }

    fn find(
        &mut self,
        turn: usize,
        attempt: usize,
        focus: Focus,
        elements: usize,
    ) -> Option<(Recipe, Call)> {
        let (template, round) =
            (&self.templates[turn % self.templates.len()], turn / self.templates.len());
        (0..ATTEMPTS).find_map(|draw| {
            let seed =
                [turn, attempt, draw].into_iter().fold(self.seed, |seed, it| mix(seed) ^ it as u64);
            // A spec may rule out this turn's dtype or size, or need tensors that are large.
            let relaxed = draw.saturating_sub(ATTEMPTS / 2);
            let (focus, elements) = match focus {
                Focus::Edge(turn) => (Focus::Edge(turn + relaxed), elements << (relaxed / 3)),
                large => (large, elements),
            };
            let Some(recipe) = Recipe::draw(template, round + relaxed + attempt / 2, focus, seed)
            else {
                self.report
                    .obstacle
                    .get_or_insert_with(|| "no way was found to meet each `Require`".into());
                return None;
            };
            match recipe.valid_call(self.examiner.cases, elements) {
                Ok(call) => Some((recipe, call)),
                Err(error) => {
                    self.report.obstacle.get_or_insert_with(|| error.to_string());
                    None
                }
            }
        })
    }

    /// Says whether the call has passed.
    fn count(&mut self, call: &Call, verdict: Verdict) -> bool {
        let report = &mut self.report;
        match verdict {
            Verdict::Passed { slopes } => {
                (report.passed, report.slopes) = (report.passed + 1, report.slopes + slopes);
                report.has_substance |= call.all_tensors().any(|it| element_count(it.shape()) > 1);
                true
            }
            Verdict::Refused(error) => {
                (report.refused, report.obstacle) = (report.refused + 1, Some(error.to_string()));
                false
            }
        }
    }

    fn check_bounds(&mut self, recipe: &Recipe, valid: &Call) -> Result<(), Failure> {
        // After an adjustment, the recipe no longer says where the bounds are.
        let call = if self.examiner.cases.adjustments.is_empty() {
            Ok(valid.clone())
        } else {
            recipe.any_call()
        };
        for (call, breach) in call.iter().flat_map(|call| breaches(recipe, call)) {
            match results(&call).map(|it| it.is_err()) {
                Ok(true) => self.report.outside += 1,
                _ if !self.examiner.cases.has(Check::Bounds) => {}
                Ok(false) => {
                    return Err(Check::Bounds
                        .fault(format_args!("it takes a call in which {breach}"))
                        .in_call(call));
                }
                Err(fault) => return Err(fault.in_call(call)),
            }
        }
        Ok(())
    }
}
