//! Casts and elementwise arithmetic, for the small sums around other ops in a graph.

mod arithmetic;
mod broadcast;
mod convert;
mod spec;

pub use spec::*;

use opwright::process;
use opwright::rayon::prelude::*;

/// Calls `fill` on parts of `elements`, each with its offset, on all cores if there are many.
fn fill_in_parts<T: Send>(elements: &mut [T], fill: &(dyn Fn(usize, &mut [T]) + Sync)) {
    const PART: usize = 1 << 16;
    if elements.len() < 4 * PART {
        return fill(0, elements);
    }
    let parts = elements.par_chunks_mut(PART).enumerate();
    process::pool().install(|| parts.for_each(|(index, part)| fill(index * PART, part)));
}
