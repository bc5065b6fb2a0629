//! Sums over rows, in an order that vectors can follow.

use crate::Number;

/// The sum of `term` over the columns of some rows, as in `sum([x, y], |[x, y]| x * y)`.
///
/// The compiler may not reorder a sum of floats, so it cannot vectorise `Iterator::sum`.
///
/// # Panics
///
/// If any row is shorter than the first.
#[inline(always)]
pub fn sum<T: Copy, A: Number, const N: usize>(rows: [&[T]; N], term: impl Fn([T; N]) -> A) -> A {
    reduce(rows, A::zero(), term, |a, b| a + b)
}

/// The same for any way to `join` terms whose order does not matter, such as `f32::max`. Joining
/// with `neutral` must change nothing.
#[inline(always)]
pub fn reduce<T: Copy, A: Copy, const N: usize>(
    mut rows: [&[T]; N],
    neutral: A,
    term: impl Fn([T; N]) -> A,
    join: impl Fn(A, A) -> A,
) -> A {
    // Short rows skip the wide lanes, which take longer to join than those do.
    let mut sixteen = [neutral; 16];
    if rows[0].len() >= 64 {
        sixteen =
            fold(fold::<_, 64, 32>(lanes(&mut rows, [neutral; 64], &term, &join), &join), &join);
    }
    let eight: [A; 8] = fold(lanes(&mut rows, sixteen, &term, &join), &join);
    let two: [A; 2] = fold(lanes::<_, _, N, 4>(&mut rows, fold(eight, &join), &term, &join), &join);
    let [all] = lanes(&mut rows, fold(two, &join), &term, &join);
    all
}

/// Joins as many columns as fill all `LANES` lanes, and takes them off the rows.
#[inline(always)]
fn lanes<T: Copy, A: Copy, const N: usize, const LANES: usize>(
    rows: &mut [&[T]; N],
    mut lanes: [A; LANES],
    term: &impl Fn([T; N]) -> A,
    join: &impl Fn(A, A) -> A,
) -> [A; LANES] {
    let (len, mut blocks) = (rows[0].len(), [&[][..]; N]);
    for (blocks, row) in blocks.iter_mut().zip(rows) {
        (*blocks, *row) = row[..len].as_chunks::<LANES>();
    }
    for index in 0..len / LANES {
        // A check of bounds among the lanes would keep them from being vectorised.
        let mut block: [&[T; LANES]; N] = [&blocks[0][index]; N];
        for (block, blocks) in block.iter_mut().zip(&blocks) {
            *block = &blocks[index];
        }
        for (lane, so_far) in lanes.iter_mut().enumerate() {
            let mut column = [block[0][lane]; N];
            for (element, block) in column.iter_mut().zip(block) {
                *element = block[lane];
            }
            *so_far = join(*so_far, term(column));
        }
    }
    lanes
}

/// Joins the second half of some lanes to the first.
#[inline(always)]
fn fold<A: Copy, const LANES: usize, const HALF: usize>(
    lanes: [A; LANES],
    join: &impl Fn(A, A) -> A,
) -> [A; HALF] {
    let mut half = [lanes[0]; HALF];
    for (lane, joined) in half.iter_mut().enumerate() {
        *joined = join(lanes[lane], lanes[lane + HALF]);
    }
    half
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_counts_once() {
        let row: Vec<i64> = (1..=100).collect();
        for len in 0..=100 {
            let squares = len * (len + 1) * (2 * len + 1) / 6;
            assert_eq!(sum([&row[..len], &row], |[a, b]| a * b), squares as i64);
            assert_eq!(reduce([&row[..len]], 0, |[it]| it, i64::max), len as i64);
        }
    }
}
