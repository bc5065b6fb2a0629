//! Checks of ids, which no shape rule can state.

use opwright::{Error, Result};

use crate::vector::vectorized;

/// Refuses the input `name` unless all its ids lie in `[0, end)`.
pub(crate) fn check<I: Copy + Into<i64>>(name: &str, ids: &[I], end: i64) -> Result<()> {
    check_from(name, ids, 0, end)
}

/// Refuses the input `name` unless all its ids lie in `[start, end)`.
pub(crate) fn check_from<I: Copy + Into<i64>>(
    name: &str,
    ids: &[I],
    start: i64,
    end: i64,
) -> Result<()> {
    let is_outside = |id: I| id.into() < start || id.into() >= end;
    // A fold has no early exit, so it vectorises.
    if !vectorized!(_simd => ids.iter().fold(false, |any, &id| any | is_outside(id))) {
        return Ok(());
    }
    let position = ids.iter().position(|&id| is_outside(id)).unwrap_or_default();
    let id: i64 = ids[position].into();
    Err(Error::value(format!(
        "input `{name}` must lie in [{start}, {end}), but element {position} is {id}"
    )))
}
