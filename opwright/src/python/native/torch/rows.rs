//! Two ops for hosts that have a gradient in rows. PyTorch's own would take longer than most kernels.

#![expect(unsafe_code, reason = "`register_op!` names a section for the linker")]

use crate::tools::{blocks, prefetch};
use crate::{Element, Flat, Number, Op, OpInfo, Result, element_count, process, vectorized};

crate::register_op! {
    /// Refuses a row that is outside its table.
    REGISTER_OP("CheckRows").Input("rows: int64[n] in 0..count").Attr("count: int >= 0");

    /// Adds some rows to a table of zeros.
    REGISTER_OP("DenseFromRows")
        .Input("values: T[n, ..row]")
        .Input("rows: int64[n] in 0..count")
        .Output("table: T[count, ..row]")
        .Attr("T: {half, bfloat16, float, double, complex64, complex128}")
        .Attr("count: int >= 0")
        .SetWritesOutputs();
}

pub const OPS: [&OpInfo; 2] = [CheckRows::INFO, DenseFromRows::INFO];

impl check_rows::Run for CheckRows {
    fn run(&self, _: &mut (), _: check_rows::Inputs) -> Result<()> {
        Ok(())
    }
}
crate::register_kernel!(CheckRows);

impl<T: dense_from_rows::AllowedT + Element<Acc: Number>> dense_from_rows::Run<T>
    for DenseFromRows
{
    fn run(
        &self,
        _: &mut (),
        it: dense_from_rows::Inputs<T>,
        out: dense_from_rows::Buffers<T>,
    ) -> Result<()> {
        const BATCH: usize = 512;
        const AHEAD: usize = 8;
        let (values, rows, count) = (it.values.flat(), it.rows.flat(), out.table.sizes()?[0]);
        let d = element_count(&out.table.sizes()?[1..]);
        // Each thread has a stretch of the table, and picks its own from all the rows.
        let stretch = count.div_ceil(process::threads_for(values.len().max(count * d)));
        blocks(count, stretch).with_work(values.len()).try_for_each(out.table, |index, table| {
            let table = table.fill([]);
            let place = |at: usize| (rows[at] as usize).wrapping_sub(index * stretch);
            for first in (0..rows.len()).step_by(BATCH) {
                let (mut own, mut len) = ([0; BATCH], 0);
                for at in first..rows.len().min(first + BATCH) {
                    own[len] = at;
                    len += usize::from(place(at) < stretch);
                }
                vectorized!(for (turn, &at) in own[..len].iter().enumerate() {
                    own[..len].get(turn + AHEAD).inspect(|&&at| {
                        prefetch(&table[place(at) * d..][..d]);
                        prefetch(&values[at * d..][..d]);
                    });
                    let pairs = table[place(at) * d..][..d].iter_mut().zip(&values[at * d..]);
                    pairs.for_each(|(sum, it)| *sum = T::from_acc(sum.to_acc() + it.to_acc()));
                });
                process::check_interrupt()?;
            }
            Ok(())
        })
    }
}
crate::register_kernel!(DenseFromRows);
