//! Makes up the elements of an input.

use op_model::sample::{Dice, WORDS, names_a_place};
use op_model::{ArgDef, Domain, Expr, Solver, Value};

use super::numbers::from_reals;
use crate::{DType, Error, Result, Strings, Tensor, element_count, ensure};

/// A long tensor repeats after so many elements, so that it is quick to make and to print. It is a
/// prime, so that rows still differ.
const PERIOD: usize = 509;

/// What the elements of a tensor are like. None is so large that ordinary arithmetic overflows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Mixed,
    Positive,
    Negative,
    /// Few values, so that there are ties and zeros.
    Coarse,
    /// Numbers that would do as positions in a short axis.
    Indices,
    Wide,
    Zeros,
    NonFinite,
}

impl Style {
    pub fn draw(dice: &mut Dice, has_non_finite: bool) -> Self {
        use Style::*;
        let rare = if has_non_finite { NonFinite } else { Mixed };
        dice.pick(&[
            Mixed, Mixed, Mixed, Mixed, Mixed, Positive, Positive, Positive, Negative, Coarse,
            Coarse, Indices, Indices, Wide, Zeros, rare,
        ])
    }

    fn value(self, dice: &mut Dice, is_whole: bool) -> f64 {
        let size = if is_whole {
            1.0 + dice.below(6) as f64
        } else {
            (1 + dice.below(300)) as f64 / 100.0
        };
        let signed = if dice.one_in(2) { size } else { -size };
        match self {
            Self::Positive => size,
            Self::Negative => -size,
            Self::Coarse => dice.below(5) as f64 - 2.0,
            Self::Indices if is_whole => dice.below(3) as f64,
            Self::Indices => dice.below(101) as f64 / 100.0,
            Self::Wide if !is_whole => signed * dice.pick(&[8.0, 1.0, 0.0625]),
            Self::Zeros => 0.0,
            Self::NonFinite if !is_whole && dice.one_in(4) => {
                dice.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0])
            }
            _ if is_whole && dice.one_in(8) => 0.0,
            _ => signed,
        }
    }
}

/// The ends of a domain, as far as the solver knows them. They may be infinite.
pub(super) fn ends(domain: &Domain, solver: &Solver<'_>) -> [f64; 2] {
    let number = |end: &Option<Expr>| match solver.value(end.as_ref()?).ok()? {
        Value::Int(int) => Some(int as f64),
        Value::Float(float) => Some(float.into()),
        Value::Double(double) => Some(double),
        _ => None,
    };
    [
        number(&domain.start).unwrap_or(f64::NEG_INFINITY),
        number(&domain.end).unwrap_or(f64::INFINITY),
    ]
}

/// A tensor for an input, within its domain.
pub(super) fn draw(
    input: &ArgDef,
    (dtype, sizes): (DType, &[usize]),
    solver: &Solver<'_>,
    style: Style,
    dice: &mut Dice,
) -> Result<Tensor> {
    let count = element_count(sizes) << u8::from(dtype.is_complex());
    if dtype == DType::String {
        ensure!(count == 0 || !names_a_place(&input.name), "no `{}` can be made up", input.name);
        let word = |_| if dice.one_in(40) { b"\xff" } else { dice.pick(&WORDS).as_bytes() };
        return (0..count).map(word).collect::<Strings>().reshape(sizes).map(Tensor::from);
    }
    let is_whole = !dtype.is_float() && !dtype.is_complex();
    let is_sorted = input.domain.as_ref().is_some_and(|it| it.is_sorted);
    let len = if is_sorted { count } else { count.min(PERIOD) };
    let style =
        if input.domain.is_some() && style == Style::NonFinite { Style::Mixed } else { style };
    let mut values: Vec<_> = (0..len).map(|_| style.value(dice, is_whole)).collect();
    match dtype {
        DType::Bool => values.iter_mut().for_each(|it| *it = (*it > 0.0).into()),
        _ if is_whole && !dtype.is_signed() => values.iter_mut().for_each(|it| *it = it.abs()),
        _ => {}
    }
    if let Some(domain) = input.domain.as_ref().filter(|_| count > 0) {
        let [start, end] = ends(domain, solver);
        let step = if is_whole { 1.0 } else { ((end - start) / 100.0).min(0.01) };
        let last = if domain.includes_end { end } else { end - step };
        if start > last || start == end && !domain.includes_end {
            return Err(Error::value(format!("the domain of `{}` is empty", input.name)));
        }
        values.iter_mut().for_each(|it| *it = within([start, last], *it, is_whole, dice));
        if is_sorted {
            let is_spanning = dice.one_in(2);
            for row in values.chunks_mut(sizes.last().copied().unwrap_or(1)) {
                row.sort_by(f64::total_cmp);
                // Offsets commonly run from one end to the other.
                for (at, end) in [(row.len() - 1, last), (0, start)] {
                    row[at] = if is_spanning && end.is_finite() { end } else { row[at] };
                }
            }
        }
    }
    from_reals(dtype, sizes, &values)
}

/// Moves a value between two ends, and now and then onto one.
fn within([first, last]: [f64; 2], value: f64, is_whole: bool, dice: &mut Dice) -> f64 {
    let (end, span) = (dice.pick(&[first, last]), last - first);
    match () {
        // An end such as that of `int32` is there to keep values out, not to invite them.
        () if span.is_finite() && span > 1e6 => value.clamp(first, last),
        () if end.is_finite() && dice.one_in(6) => end,
        () if span.is_finite() && is_whole => first + dice.below(span as usize + 1) as f64,
        () if span.is_finite() => (first + span * dice.below(101) as f64 / 100.0).min(last),
        () if first.is_finite() => first + value.abs(),
        () if last.is_finite() => last - value.abs(),
        () => value,
    }
}
