//! Ragged input, domains, and a gradient in rows.

use std::ops::Range;

use opwright::tools::{blocks, prefetch, rows, scratch, sum};
use opwright::{Flat, Float, Result, Writer, vectorized};

opwright::register_op! {
    /// Sums the rows of a table over each bag of ids.
    ///
    /// offsets: Where each bag starts among the ids, and then where the last one ends.
    /// weights: A factor for each id.
    REGISTER_OP("BagSum")
        .Input("table: T[rows, d]")
        .Input("ids: int64[n] in 0..rows")
        .Input("offsets: int64[bags + 1] in 0..=n sorted")
        .Input("weights: optional T[n]")
        .Output("y: T[bags, d]")
        .Attr("T: {float, double}")
        .SetWritesOutputs()
        .Gradient("BagSumGrad");

    /// The gradient of `BagSum`.
    ///
    /// grad_table: The rows of the table's gradient that `grad_table_rows` names.
    REGISTER_OP("BagSumGrad")
        .Input("table: T[rows, d]")
        .Input("ids: int64[n] in 0..rows")
        .Input("offsets: int64[bags + 1] in 0..=n sorted")
        .Input("weights: optional T[n]")
        .Input("grad_y: T[bags, d]")
        .Output("grad_table: T[n, d]")
        .Output("grad_table_rows: int64[n]")
        .Output("grad_weights: optional T[n]")
        .Attr("T: {float, double}")
        .SetWritesOutputs();
}

/// How many ids ahead a row is asked for, so that it has come from memory when it is due.
const AHEAD: usize = 16;

impl<T: bag_sum::AllowedT> bag_sum::Run<T> for BagSum {
    fn run(&self, _: &mut (), it: bag_sum::Inputs<T>, out: bag_sum::Buffers<T>) -> Result<()> {
        let (offsets, (n, d)) = (it.offsets.flat(), (it.ids.len(), it.table.ncols()));
        let lookup = (it.table.flat(), d, it.ids.flat(), it.weights.as_ref().map(|it| it.flat()));
        rows(offsets.len() - 1).with_work(n * d).for_each(out.y, |bag, mut y| {
            let (start, end) = (offsets[bag] as usize, offsets[bag + 1] as usize);
            vectorized!({
                add_columns::<T, 64>(&mut y, start..end, lookup);
                add_columns::<T, 16>(&mut y, start..end, lookup);
                add_columns::<T, 4>(&mut y, start..end, lookup);
                add_columns::<T, 1>(&mut y, start..end, lookup);
            })
        })
    }
}
opwright::register_kernel!(BagSum);

/// Writes a bag's sums `N` at a time, while so many are left. They stay in registers meanwhile.
#[inline(always)]
fn add_columns<T: Float, const N: usize>(
    y: &mut Writer<T>,
    members: Range<usize>,
    (table, d, ids, weights): (&[T], usize, &[i64], Option<&[T]>),
) {
    while y.remaining() >= N {
        let (table, mut sums) = (&table[table.len().min(d - y.remaining())..], [T::zero(); N]);
        let row = |id: i64| &table[id as usize * d..][..N];
        for at in members.clone() {
            ids.get(at + AHEAD).inspect(|&&id| prefetch(row(id)));
            let (values, weight) = (row(ids[at]), weights.map_or(T::one(), |weights| weights[at]));
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += value * weight);
        }
        y.extend_chunks([sums]);
    }
}

impl<T: bag_sum_grad::AllowedT> bag_sum_grad::Run<T> for BagSumGrad {
    fn run(
        &self,
        _: &mut (),
        it: bag_sum_grad::Inputs<T>,
        out: bag_sum_grad::Buffers<T>,
    ) -> Result<()> {
        const BLOCK: usize = 128;
        let (table, offsets, d) = (it.table.flat(), it.offsets.flat(), it.table.ncols());
        let (grad_y, zeros) = (it.grad_y.flat(), scratch(d)?);
        let row = |id: i64| &table[id as usize * d..][..d];
        let arrays = (it.ids, it.weights, out.grad_table, out.grad_table_rows, out.grad_weights);
        blocks(it.ids.len(), BLOCK).for_each(arrays, |block, arrays| {
            let (ids, weights, mut grad_table, mut grad_table_rows, mut grad_weights) = arrays;
            let first = (block * BLOCK) as i64;
            let mut passed = offsets.partition_point(|&offset| offset <= first);
            grad_table_rows.extend(ids.iter().copied());
            vectorized!(for (at, &id) in ids.iter().enumerate() {
                passed +=
                    offsets[passed..].iter().take_while(|&&it| it <= first + at as i64).count();
                let is_in_bag = 0 < passed && passed < offsets.len();
                let grad = if is_in_bag { &grad_y[(passed - 1) * d..][..d] } else { &zeros };
                let weight = weights.map_or(T::one(), |weights| weights[at]);
                grad_table.extend(grad.iter().map(|&grad| grad * weight));
                if let Some(grad_weights) = &mut grad_weights {
                    ids.get(at + AHEAD).inspect(|&&id| prefetch(row(id)));
                    grad_weights.extend([sum([row(id), grad], |[value, grad]| value * grad)]);
                }
            })
        })
    }
}
opwright::register_kernel!(BagSumGrad);
