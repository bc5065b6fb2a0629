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
    // An id before the start wraps around to a huge offset, so one maximum tells all.
    let (offset, len) = (|id: I| id.into().wrapping_sub(start) as u64, (end - start) as u64);
    if ids.is_empty()
        || vectorized!(_simd => ids.iter().fold(0, |most, &id| offset(id).max(most))) < len
    {
        return Ok(());
    }
    let position = ids.iter().position(|&id| offset(id) >= len).unwrap_or_default();
    let id: i64 = ids[position].into();
    Err(Error::value(format!(
        "input `{name}` must lie in [{start}, {end}), but element {position} is {id}"
    )))
}
