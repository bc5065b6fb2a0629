//! Arithmetic on rows of any length.

use opwright::tools::simd::prelude::*;

/// Runs a block over the columns `0..len`: a full vector at a time, then four, then one.
///
/// In the block, `load(row)` reads the current columns of a slice and `store(row, value)` writes
/// them. Values have `+`, and `*` with each other or with an `f32`.
macro_rules! for_columns {
    ($simd:expr, $len:expr, |$load:ident, $store:ident| $body:block) => {{
        let mut column = 0;
        for_columns!(@vectors $simd, $len, column, S::f32s, $load, $store, $body);
        for_columns!(@vectors $simd, $len, column, opwright::tools::simd::f32x4<S>, $load, $store, $body);
        for column in column..$len {
            let $load = |row: &[f32]| row[column];
            let $store = |row: &mut [f32], value: f32| row[column] = value;
            $body
        }
    }};
    (@vectors $simd:expr, $len:expr, $column:ident, $vector:ty, $load:ident, $store:ident, $body:block) => {
        while $column + <$vector>::LEN <= $len {
            let columns = $column..$column + <$vector>::LEN;
            let $load = |row: &[f32]| <$vector>::from_slice($simd, &row[columns.clone()]);
            let $store = |row: &mut [f32], value: $vector| value.store_slice(&mut row[columns.clone()]);
            $body
            $column = columns.end;
        }
    };
}
pub(super) use for_columns;

/// The dot product of two rows of equal length.
#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let (a, b) = (a.chunks_exact(S::f32s::LEN), b[..a.len()].chunks_exact(S::f32s::LEN));
    let mut tail = 0.0;
    for (a, b) in a.remainder().iter().zip(b.remainder()) {
        tail += a * b;
    }
    // Two sums, taken in turn, halve the chain of dependent additions.
    let mut sums = [S::f32s::splat(simd, 0.0); 2];
    for (a, b) in a.zip(b) {
        sums =
            [sums[1], S::f32s::from_slice(simd, a).mul_add(S::f32s::from_slice(simd, b), sums[0])];
    }
    (sums[0] + sums[1]).reduce_sum() + tail
}
