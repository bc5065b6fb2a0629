//! An optional input, a saved output, sums in a wider type, and a second derivative.

use opwright::ndarray::{ArrayRefD, ArrayView1};
use opwright::num_traits::Float as _;
use opwright::tools::{Scratch, Total, Wide, rows_of, scratch, sum};
use opwright::{Element, Flat, Float, Result, vectorized};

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
        .SetWritesOutputs()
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
        .SetWritesOutputs()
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
        .Attr("T: {half, bfloat16, float, double}")
        .SetWritesOutputs();
}

impl<T: rms_norm::AllowedT> rms_norm::Run<T> for RmsNorm {
    fn run(&self, _: &mut (), it: rms_norm::Inputs<T>, out: rms_norm::Buffers<T>) -> Result<()> {
        let (weight, eps) = (row_or(it.weight, 1.0, &it.x)?, T::Acc::from_attr(self.eps()));
        let (rows, d) = (rows_of(&it.x), T::Acc::from_count(weight.len()));
        rows.for_each((Wide(it.x), Wide(out.y), out.rstd), |_, (x, mut y, mut rstd)| {
            vectorized!({
                let r = (sum([x], |[x]| x * x) / d + eps).sqrt().recip();
                y.extend(x.iter().zip(&*weight).map(|(&x, &w)| x * r * w));
                rstd.extend([r]);
            })
        })
    }
}
opwright::register_kernel!(RmsNorm);

impl<T: rms_norm_grad::AllowedT> rms_norm_grad::Run<T> for RmsNormGrad {
    fn run(
        &self,
        _: &mut (),
        it: rms_norm_grad::Inputs<T>,
        out: rms_norm_grad::Buffers<T>,
    ) -> Result<()> {
        let weight = row_or(it.weight, 1.0, &it.x)?;
        let (rows, d) = (rows_of(&it.x), T::Acc::from_count(weight.len()));
        let inputs = (Wide(it.x), Wide(it.grad_y), it.rstd);
        let outputs = (Wide(out.grad_x), out.grad_weight.map(Total));
        rows.for_each((inputs, outputs), |_, ((x, g, rstd), (mut grad_x, grad_weight))| {
            vectorized!({
                let (r, pairs) = (rstd[0], || x.iter().zip(g));
                let along_x = sum([x, g, &weight], |[x, g, w]| x * g * w) * r * r / d;
                grad_x
                    .extend(pairs().zip(&*weight).map(|((&x, &g), &w)| r * (g * w - x * along_x)));
                for (total, (&x, &g)) in grad_weight.unwrap_or_default().iter_mut().zip(pairs()) {
                    *total += x * g * r;
                }
            })
        })
    }
}
opwright::register_kernel!(RmsNormGrad);

impl<T: rms_norm_grad_grad::AllowedT> rms_norm_grad_grad::Run<T> for RmsNormGradGrad {
    fn run(
        &self,
        _: &mut (),
        it: rms_norm_grad_grad::Inputs<T>,
        out: rms_norm_grad_grad::Buffers<T>,
    ) -> Result<()> {
        let (w, b) = (row_or(it.weight, 1.0, &it.x)?, row_or(it.grad_grad_weight, 0.0, &it.x)?);
        let (rows, [d, three]) = (rows_of(&it.x), [w.len(), 3].map(T::Acc::from_count));
        let inputs = (Wide(it.x), Wide(it.grad_y), Wide(it.grad_grad_x), it.rstd);
        let outputs = (Wide(out.grad_x), Wide(out.grad_grad_y), out.grad_weight.map(Total));
        rows.for_each((inputs, outputs), |_, ((x, g, a, rstd), outputs)| {
            let ((mut grad_x, mut grad_g, mut grad_w), r) = (outputs, rstd[0]);
            // This differentiates `r * linear - r³ * ax * gwx / d`, where `r` moves by `-slope * x`.
            let linear = sum([a, g, &w, &b, x], |[a, g, w, b, x]| g * (a * w + b * x));
            let (ax, gwx) = (sum([a, x], |[a, x]| a * x), sum([g, &w, x], |[g, w, x]| g * w * x));
            let (slope, by_r) = (r * r * r / d, linear - three * r * r * ax * gwx / d);
            for j in 0..x.len() {
                let [x, g, a, w, b] = [x[j], g[j], a[j], w[j], b[j]];
                let by_gw = r * a - slope * ax * x;
                grad_x.extend([r * b * g - slope * (by_r * x + a * gwx + ax * g * w)]);
                grad_g.extend([by_gw * w + r * b * x]);
                grad_w.iter_mut().for_each(|total| total[j] += by_gw * g);
            }
        })
    }
}
opwright::register_kernel!(RmsNormGradGrad);

/// An optional row in the wider type, or else one as long as those of `x` that is all `value`.
fn row_or<T: Element<Acc: Float>>(
    row: Option<ArrayView1<T>>,
    value: f32,
    x: &ArrayRefD<T>,
) -> Result<Scratch<T::Acc>> {
    let mut wide = scratch(x.shape()[x.ndim() - 1])?;
    match row {
        Some(row) => T::widen(row.flat(), &mut wide),
        None => wide.fill(T::Acc::from_attr(value)),
    }
    Ok(wide)
}
