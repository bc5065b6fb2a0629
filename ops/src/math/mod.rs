//! Casts and elementwise arithmetic, for the small sums around other ops in a graph.

mod arithmetic;
mod broadcast;
mod convert;
mod spec;

pub use spec::*;

use opwright::{Result, process};

/// Calls `fill` on parts of `elements`, each with its offset, on all cores if there are many.
fn fill_in_parts<T: Send>(
    elements: &mut [T],
    fill: &(dyn Fn(usize, &mut [T]) + Sync),
) -> Result<()> {
    const PART: usize = 1 << 16;
    const LONGEST_PART: usize = 1 << 20;
    if elements.len() < 4 * PART {
        fill(0, elements);
        return Ok(());
    }
    // Threads that fault in the same huge page would wait for each other.
    let len = (elements.len() / 16).clamp(PART, LONGEST_PART);
    process::for_each(elements.chunks_mut(len).enumerate(), |(index, part)| {
        fill(index * len, part);
        Ok(())
    })
}
