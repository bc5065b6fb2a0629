//! An optional input, a saved output, sums in a wider type, and a second derivative.

use std::borrow::Cow;

use opwright::ndarray::{ArrayView1, ArrayViewMut1};
use opwright::num_traits::Float as _;
use opwright::{Element, Flat, Float, Result, process};

use crate::rows::{fill_rows, row_len, rows_per_job, sum};

opwright::register_op! {
    /// Divides each row by its root mean square.
    ///
    /// weight: A factor for each column.
    /// rstd: One over each row's root mean square.
    /// eps: Added to each mean square.
    REGISTER_OP("RmsNorm")
        .Input("x: T[..batch, d]")
        .Input("weight: optional T[d]")
        .Output("y: T[..batch, d]")
        .Saved("rstd: acc(T)[..batch]")
        .Attr("T: {half, bfloat16, float, double}")
        .Attr("eps: double = 1e-6")
        .Require("eps >= 0")
        .Gradient("RmsNormGrad");

    /// The gradient of `RmsNorm`.
    REGISTER_OP("RmsNormGrad")
        .Input("x: T[..batch, d]")
        .Input("weight: optional T[d]")
        .Input("rstd: acc(T)[..batch]")
        .Input("grad_y: T[..batch, d]")
        .Output("grad_x: T[..batch, d]")
        .Output("grad_weight: optional T[d]")
        .Attr("T: {half, bfloat16, float, double}")
        .Gradient("RmsNormGradGrad");

    /// The gradient of `RmsNormGrad`. That for `x` includes what reaches it through `rstd`.
    REGISTER_OP("RmsNormGradGrad")
        .Input("x: T[..batch, d]")
        .Input("weight: optional T[d]")
        .Input("rstd: acc(T)[..batch]")
        .Input("grad_y: T[..batch, d]")
        .Input("grad_grad_x: T[..batch, d]")
        .Input("grad_grad_weight: optional T[d]")
        .Output("grad_x: T[..batch, d]")
        .Output("grad_weight: optional T[d]")
        .Output("grad_grad_y: T[..batch, d]")
        .Attr("T: {half, bfloat16, float, double}");
}

impl<T: rms_norm::AllowedT> rms_norm::Run<T> for RmsNorm {
    fn run(
        &self,
        _: &mut (),
        it: rms_norm::Inputs<T>,
        mut out: rms_norm::Buffers<T>,
    ) -> Result<()> {
        let (d, eps) = (row_len(&it.x), T::Acc::from_attr(self.eps()));
        let (weight, rows) = (or_filled(it.weight, T::one(), d), rows_per_job(d));
        let outputs =
            out.y.flat_mut().chunks_mut(rows * d).zip(out.rstd.flat_mut().chunks_mut(rows));
        process::for_each(it.x.flat().chunks(rows * d).zip(outputs), |(x, (y, rstd))| {
            for ((x, y), rstd) in x.chunks(d).zip(y.chunks_mut(d)).zip(rstd) {
                let squares = sum([x], |[x]| x.to_acc() * x.to_acc());
                let r = (squares / T::Acc::from_count(d) + eps).sqrt().recip();
                for ((y, x), w) in y.iter_mut().zip(x).zip(&*weight) {
                    *y = T::from_acc(x.to_acc() * r * w.to_acc());
                }
                *rstd = r;
            }
            Ok(())
        })
    }
}
opwright::register_kernel!(RmsNorm);

impl<T: rms_norm_grad::AllowedT> rms_norm_grad::Run<T> for RmsNormGrad {
    fn run(
        &self,
        _: &mut (),
        it: rms_norm_grad::Inputs<T>,
        mut out: rms_norm_grad::Buffers<T>,
    ) -> Result<()> {
        let d = row_len(&it.x);
        let (weight, rstd) = (or_filled(it.weight, T::one(), d), it.rstd.flat());
        let row = |index: usize| [it.x.flat(), it.grad_y.flat()].map(|all| &all[index * d..][..d]);
        fill_rows(out.grad_x.flat_mut(), d, |index, grad_x| {
            let ([x, g], r) = (row(index), rstd[index]);
            let along_x = sum([x, g, &weight], product) * r * r / T::Acc::from_count(d);
            for (((grad_x, x), &g), &w) in grad_x.iter_mut().zip(x).zip(g).zip(&*weight) {
                *grad_x = T::from_acc(r * (product([g, w]) - x.to_acc() * along_x));
            }
        })?;
        if out.grad_weight.is_some() {
            let mut sums = vec![T::Acc::default(); d];
            for ((x, g), &r) in it.x.flat().chunks(d).zip(it.grad_y.flat().chunks(d)).zip(rstd) {
                sums.iter_mut()
                    .zip(x)
                    .zip(g)
                    .for_each(|((sum, &x), &g)| *sum += product([x, g]) * r);
            }
            store(out.grad_weight, sums);
        }
        Ok(())
    }
}
opwright::register_kernel!(RmsNormGrad);

impl<T: rms_norm_grad_grad::AllowedT> rms_norm_grad_grad::Run<T> for RmsNormGradGrad {
    fn run(
        &self,
        _: &mut (),
        it: rms_norm_grad_grad::Inputs<T>,
        mut out: rms_norm_grad_grad::Buffers<T>,
    ) -> Result<()> {
        let d = row_len(&it.x);
        let (w, b) =
            (or_filled(it.weight, T::one(), d), or_filled(it.grad_grad_weight, T::zero(), d));
        let (n, three) = (T::Acc::from_count(d), T::Acc::from_count(3));
        let mut grad_weight = vec![T::Acc::default(); d];
        let outputs =
            out.grad_x.flat_mut().chunks_mut(d).zip(out.grad_grad_y.flat_mut().chunks_mut(d));
        for (index, ((grad_x, grad_g), &r)) in outputs.zip(it.rstd.flat()).enumerate() {
            let [x, g, a] =
                [&it.x, &it.grad_y, &it.grad_grad_x].map(|all| &all.flat()[index * d..][..d]);
            // This differentiates `r * linear - r³ * ax * gwx / n`, where `r` moves by `-slope * x`.
            let linear = sum([a, g, &w], product) + sum([&b, g, x], product);
            let (ax, gwx, slope) = (sum([a, x], product), sum([g, &w, x], product), r * r * r / n);
            let by_r = linear - three * r * r * ax * gwx / n;
            for j in 0..d {
                let [x, g, a, w, b] = [x[j], g[j], a[j], w[j], b[j]].map(T::to_acc);
                let by_gw = r * a - slope * ax * x;
                grad_x[j] = T::from_acc(r * b * g - slope * (by_r * x + a * gwx + ax * g * w));
                grad_g[j] = T::from_acc(by_gw * w + r * b * x);
                grad_weight[j] += by_gw * g;
            }
        }
        store(out.grad_weight, grad_weight);
        Ok(())
    }
}
opwright::register_kernel!(RmsNormGradGrad);

fn or_filled<T: Element>(row: Option<ArrayView1<'_, T>>, value: T, len: usize) -> Cow<'_, [T]> {
    row.and_then(|it| it.to_slice()).map_or_else(|| vec![value; len].into(), Cow::from)
}

#[inline(always)]
fn product<T: Element<Acc: Float>, const N: usize>(factors: [T; N]) -> T::Acc {
    factors[1..].iter().fold(factors[0].to_acc(), |product, factor| product * factor.to_acc())
}

fn store<T: Element>(output: Option<ArrayViewMut1<'_, T>>, sums: Vec<T::Acc>) {
    output.into_iter().flatten().zip(sums).for_each(|(to, sum)| *to = T::from_acc(sum));
}
