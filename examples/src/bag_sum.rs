//! Ragged input, domains, and a gradient in rows.

use std::ops::Range;

use opwright::ndarray::ArrayView1;
use opwright::{Flat, Float, Result};

use crate::rows::{fill_rows, sum};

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
        .Attr("T: {float, double}");
}

impl<T: bag_sum::AllowedT> bag_sum::Run<T> for BagSum {
    fn run(&self, _: &mut (), it: bag_sum::Inputs<T>, mut out: bag_sum::Buffers<T>) -> Result<()> {
        let (table, ids, d) = (it.table.flat(), it.ids.flat(), it.table.ncols());
        fill_rows(out.y.flat_mut(), d, |bag, y| {
            for member in members(it.offsets, bag) {
                let (row, weight) =
                    (&table[ids[member] as usize * d..], weight(it.weights, member));
                y.iter_mut().zip(row).for_each(|(y, &value)| *y += value * weight);
            }
        })
    }
}
opwright::register_kernel!(BagSum);

impl<T: bag_sum_grad::AllowedT> bag_sum_grad::Run<T> for BagSumGrad {
    fn run(
        &self,
        _: &mut (),
        it: bag_sum_grad::Inputs<T>,
        mut out: bag_sum_grad::Buffers<T>,
    ) -> Result<()> {
        let (table, rows, d) = (it.table.flat(), out.grad_table.flat_mut(), it.table.ncols());
        for (bag, grad_y) in it.grad_y.flat().chunks(d.max(1)).enumerate() {
            for member in members(it.offsets, bag) {
                let weight = weight(it.weights, member);
                rows[member * d..].iter_mut().zip(grad_y).for_each(|(to, &g)| *to = g * weight);
                if let Some(grad_weights) = &mut out.grad_weights {
                    let row = &table[it.ids[member] as usize * d..][..d];
                    grad_weights[member] = sum([row, grad_y], |[value, g]| value * g);
                }
            }
        }
        out.grad_table_rows.assign(&it.ids);
        Ok(())
    }
}
opwright::register_kernel!(BagSumGrad);

/// The positions of a bag's ids.
fn members(offsets: ArrayView1<i64>, bag: usize) -> Range<usize> {
    offsets[bag] as usize..offsets[bag + 1] as usize
}

fn weight<T: Float>(weights: Option<ArrayView1<T>>, member: usize) -> T {
    weights.map_or(T::one(), |weights| weights[member])
}
