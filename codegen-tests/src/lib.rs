//! An op with a gradient, as an outside author would write it.

#![forbid(unsafe_code)]

use opwright::ndarray::ArrayView2;
use opwright::{Float, Result, ensure};

opwright::register_op! {
    /// Pools the table rows that each bag names.
    ///
    /// ids: Row numbers, one bag a row.
    REGISTER_OP("BagPool")
        .Input("table: T[rows, dim]")
        .Input("ids: int64[batch, bag]")
        .Output("pooled: T[batch, dim]")
        .Attr("T: {float, double}")
        .Attr("mode: {'sum', 'mean'} = 'sum'")
        .Attr("max_bag: int >= 1 = 1024")
        .Attr("scale: float = 1.0")
        .Require("scale > 0")
        .Require("bag <= max_bag")
        .Gradient("BagPoolGrad");

    /// The gradient of `BagPool` with respect to its table.
    REGISTER_OP("BagPoolGrad")
        .Input("table: T[rows, dim]")
        .Input("ids: int64[batch, bag]")
        .Input("grad_pooled: T[batch, dim]")
        .Output("grad_table: T[rows, dim]")
        .Attr("T: {float, double}")
        .Attr("mode: {'sum', 'mean'}")
        .Attr("scale: float");
}

impl<T: bag_pool::AllowedT> bag_pool::Run<T> for BagPool {
    fn run(
        &self,
        _: &mut (),
        inputs: bag_pool::Inputs<T>,
        mut outputs: bag_pool::Buffers<T>,
    ) -> Result<()> {
        let bag_pool::Inputs { table, ids } = inputs;
        let weight = weight(ids, table.nrows(), self.scale(), self.mode() == bag_pool::Mode::Mean)?;
        for ((bag, _), &id) in ids.indexed_iter() {
            outputs.pooled.row_mut(bag).scaled_add(weight, &table.row(id as usize));
        }
        Ok(())
    }
}
opwright::register_kernel!(BagPool);

impl<T: bag_pool_grad::AllowedT> bag_pool_grad::Run<T> for BagPoolGrad {
    fn run(
        &self,
        _: &mut (),
        inputs: bag_pool_grad::Inputs<T>,
        mut outputs: bag_pool_grad::Buffers<T>,
    ) -> Result<()> {
        let bag_pool_grad::Inputs { table, ids, grad_pooled } = inputs;
        let weight =
            weight(ids, table.nrows(), self.scale(), self.mode() == bag_pool_grad::Mode::Mean)?;
        for ((bag, _), &id) in ids.indexed_iter() {
            outputs.grad_table.row_mut(id as usize).scaled_add(weight, &grad_pooled.row(bag));
        }
        Ok(())
    }
}
opwright::register_kernel!(BagPoolGrad);

/// Checks the ids, which no spec can do, and returns what each row is multiplied by.
fn weight<T: Float>(ids: ArrayView2<i64>, rows: usize, scale: f32, is_mean: bool) -> Result<T> {
    for &id in ids {
        ensure!(
            (0..rows as i64).contains(&id),
            "input `ids` holds {id}, but `table` has {rows} rows"
        );
    }
    Ok(T::from_attr(scale) / T::from_count(if is_mean { ids.ncols() } else { 1 }))
}
