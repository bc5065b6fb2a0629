//! Judges a derivative by finite differences.
//!
//! A step that is too long meets curves and kinks, and one that is too short meets rounding. So each
//! length of step gives a range in which the derivative lies, from the slopes on either side. A
//! derivative is wrong only if the ranges agree with each other, and not with it.

/// What a step has made of a weighted sum of the outputs.
pub(super) struct Rise {
    pub slope: f64,
    /// How much of that rounding may have caused.
    pub noise: f64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Finding {
    Agrees,
    Unclear,
    /// With the slope that was found.
    Differs(f64),
}

#[derive(Clone, Copy)]
struct Range {
    middle: f64,
    radius: f64,
    /// The part of that which is for rounding.
    noise: f64,
}

/// `rise` takes a step forwards or backwards, if it can. The numbers have this `epsilon`, and
/// derivatives of about this `scale` are summed with it.
pub(super) fn judge<E>(
    claimed: f64,
    (epsilon, scale): (f64, f64),
    mut rise: impl FnMut(f64) -> Result<Option<Rise>, E>,
) -> Result<Finding, E> {
    let share = (8.0 * epsilon.sqrt()).max(1e-3);
    let slack = |slope: f64| share * (slope.abs() + scale / 10.0);
    let mut range = |step: f64| {
        let (Some(left), Some(right)) = (rise(-step)?, rise(step)?) else { return Ok(None) };
        let noise = left.noise + right.noise;
        let radius = 1.5 * (left.slope - right.slope).abs() + noise;
        Ok(radius.is_finite().then_some(Range {
            middle: left.slope.midpoint(right.slope),
            radius,
            noise,
        }))
    };
    let admits =
        |range: &Range| (claimed - range.middle).abs() <= range.radius + slack(range.middle);

    // Most derivatives are right, and the best step for a smooth function shows it.
    if range(epsilon.cbrt() / 4.0)?
        .is_some_and(|it| (claimed - it.middle).abs() <= slack(it.middle))
    {
        return Ok(Finding::Agrees);
    }
    let steps = [4, 7, 10, 13, 17, 21].map(|bits| 0.5_f64.powi(bits));
    let mut ranges = Vec::new();
    for step in steps.into_iter().filter(|&step| step >= 8.0 * epsilon) {
        ranges.extend(range(step)?);
    }
    let Some(best) =
        (0..ranges.len()).min_by(|&a, &b| ranges[a].radius.total_cmp(&ranges[b].radius))
    else {
        return Ok(Finding::Unclear);
    };
    let Range { middle, radius, .. } = ranges[best];
    let overlaps = |it: &Range| (it.middle - middle).abs() <= it.radius + radius + slack(middle);
    // Only rounding widens the range of a smooth function as the step gets shorter.
    let is_smooth =
        ranges[best..].iter().all(|it| it.radius <= radius + 8.0 * it.noise + slack(middle));
    let is_clear = ranges.len() > 2 && is_smooth && ranges.iter().all(overlaps);
    Ok(match ranges[best..].iter().take(2).position(admits) {
        Some(0) if is_clear && radius < middle.abs() / 10.0 => Finding::Agrees,
        // A range may be narrow by chance, so the next finer one must also leave the claim out.
        None if is_clear => Finding::Differs(middle),
        _ => Finding::Unclear,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(function: fn(f32) -> f32, x: f32, claimed: f64) -> Finding {
        let epsilon = f32::EPSILON.into();
        let rise = |step: f64| {
            let moved = x + step as f32;
            let step = f64::from(moved - x);
            let slope = f64::from(function(moved) - function(x)) / step;
            Ok::<_, ()>(Some(Rise { slope, noise: 2.0 * epsilon / step.abs() }))
        };
        judge(claimed, (epsilon, 1.0), rise).unwrap()
    }

    #[test]
    fn a_small_error_is_found() {
        assert_eq!(finding(f32::sin, 1.0, 1_f64.cos()), Finding::Agrees);
        assert!(matches!(finding(f32::sin, 1.0, 1_f64.cos() * 1.05), Finding::Differs(_)));
        assert!(matches!(finding(f32::sin, 1.0, f64::NAN), Finding::Differs(_)));
    }

    #[test]
    fn kinks_jumps_stairs_and_poles_raise_no_alarm() {
        for near in (0..24).map(|bits| 0.5_f32.powi(bits)) {
            let findings = [
                finding(f32::abs, near, 1.0),
                finding(f32::floor, near, 0.0),
                finding(|x| (x * 256.0).round() / 256.0, near, 0.0),
                finding(|x| x * x * x, near, 3.0 * f64::from(near).powi(2)),
                finding(f32::sqrt, near, 0.5 / f64::from(near).sqrt()),
                finding(|x| (300.0 * x).sin(), near, 300.0 * (300.0 * f64::from(near)).cos()),
            ];
            assert!(
                !findings.iter().any(|it| matches!(it, Finding::Differs(_))),
                "{near}: {findings:?}"
            );
        }
    }
}
