//! Casts and elementwise arithmetic, for the small sums around other ops in a graph.

mod arithmetic;
mod broadcast;
mod cases;
mod convert;
mod spec;
mod spread;

pub use spec::*;

use opwright::tools::blocks;
use opwright::{Element, Kernel, Op, Result, Unwritten, Writer};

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

/// The elements of one part of an output.
const PART: usize = 1 << 15;

/// Calls `write` on parts of an output, each with its offset, on all cores if there are many.
#[inline(never)]
fn write_in_parts<T: Element>(
    output: Unwritten<'_, T>,
    write: &(dyn Fn(usize, &mut Writer<'_, T>) + Sync),
) -> Result<()> {
    let len = output.element_count()?;
    blocks(len, PART)
        .with_work(len)
        .for_each(output, |index, mut part| write(index * PART, &mut part))
}
