//! What the kernels share: loops over rows.

use opwright::ndarray::ArrayRefD;
use opwright::{Float, Result, process};

/// Fewer elements than this are not worth a thread.
const PART: usize = 1 << 15;

/// The length of an array's rows, or 1 if they are empty, since `chunks` takes no 0.
pub fn row_len<T>(array: &ArrayRefD<T>) -> usize {
    array.shape().last().map_or(1, |&len| len.max(1))
}

/// How many rows of this length make one thread's job.
pub fn rows_per_job(len: usize) -> usize {
    PART.div_ceil(len.max(1))
}

/// Calls `fill` with the number and the elements of each row, on all cores.
pub fn fill_rows<T: Send>(
    elements: &mut [T],
    len: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Result<()> {
    let (len, rows) = (len.max(1), rows_per_job(len));
    process::for_each(elements.chunks_mut(rows * len).enumerate(), |(job, part)| {
        (job * rows..).zip(part.chunks_mut(len)).for_each(|(index, row)| fill(index, row));
        Ok(())
    })
}

/// The sum of `term` over the columns of some rows of one length.
#[inline(always)]
pub fn sum<T: Copy, A: Float, const N: usize>(rows: [&[T]; N], term: impl Fn([T; N]) -> A) -> A {
    // Floats are added in the order that is written, so it takes several sums to fill a vector.
    const LANES: usize = 16;
    let (blocks, tails) =
        (rows.map(|it| it.as_chunks::<LANES>().0), rows.map(|it| it.as_chunks::<LANES>().1));
    let mut sums = [A::zero(); LANES];
    for index in 0..blocks[0].len() {
        let block = blocks.map(|it| &it[index]);
        sums.iter_mut().enumerate().for_each(|(lane, sum)| *sum += term(block.map(|it| it[lane])));
    }
    sums.into_iter().chain((0..tails[0].len()).map(|index| term(tails.map(|it| it[index])))).sum()
}
