//! Casts and elementwise arithmetic, for the small sums around other ops in a graph.

mod arithmetic;
mod broadcast;
mod convert;
mod spec;
mod spread;

pub use spec::*;

use opwright::{Element, Kernel, Op, Result, Unwritten, Writer, element_count};

/// The kernel of each of these ops.
#[derive(Debug)]
pub struct Elementwise<O>(O);

impl<O: Op> Kernel<O> for Elementwise<O> {
    type State = ();
    const IS_QUICK: bool = true;

    fn new(op: &O) -> Result<(Self, ())> {
        Ok((Self(op.clone()), ()))
    }
}

/// Fewer elements than this are not worth a second thread.
const SHARED_FROM: usize = 1 << 18;

/// Calls `write` on parts of an output, each with its offset, on all cores if there are many.
#[inline(never)]
fn write_in_parts<T: Element>(
    output: Unwritten<'_, T>,
    write: &(dyn Fn(usize, &mut Writer<'_, T>) + Sync),
) -> Result<()> {
    const PART: usize = SHARED_FROM / 4;
    const LONGEST_PART: usize = 1 << 20;
    let len = element_count(output.sizes()?);
    // Threads that fault in the same huge page would wait for each other.
    output.write_in_parts(
        if len < SHARED_FROM { len } else { (len / 16).clamp(PART, LONGEST_PART) },
        write,
    )
}
