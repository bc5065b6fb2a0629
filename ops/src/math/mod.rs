//! Casts and elementwise arithmetic, for the small sums around other ops in a graph.

mod arithmetic;
mod broadcast;
mod convert;
mod spec;
mod spread;

pub use spec::*;

use opwright::{Element, Result, Unwritten, Writer};

/// Calls `write` on parts of an output, each with its offset, on all cores if there are many.
#[inline(never)]
fn write_in_parts<T: Element>(
    output: Unwritten<'_, T>,
    write: &(dyn Fn(usize, &mut Writer<'_, T>) + Sync),
) -> Result<()> {
    const PART: usize = 1 << 16;
    const LONGEST_PART: usize = 1 << 20;
    let len = output.sizes()?.iter().fold(1, |len: usize, &size| len.saturating_mul(size));
    // Threads that fault in the same huge page would wait for each other.
    output.write_in_parts(
        if len < 4 * PART { len } else { (len / 16).clamp(PART, LONGEST_PART) },
        write,
    )
}
