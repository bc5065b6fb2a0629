//! A size that an int attr gives, and that may change from call to call.

use opwright::ndarray::ArrayRefD;
use opwright::tools::rows_of;
use opwright::{Float, Result};

opwright::register_op! {
    /// Stretches or shrinks each row, by linear interpolation between the centres of its elements.
    ///
    /// size: The new length of a row.
    REGISTER_OP("Resize")
        .Input("x: T[..batch, n]")
        .Output("y: T[..batch, size]")
        .Attr("T: {float, double}")
        .Attr("size: int >= 1")
        .Require("n >= 1")
        .Gradient("ResizeGrad");

    /// The gradient of `Resize`.
    ///
    /// n: The length of its input's rows.
    REGISTER_OP("ResizeGrad")
        .Input("grad_y: T[..batch, size]")
        .Output("grad_x: T[..batch, n]")
        .Attr("T: {float, double}")
        .Attr("n: int >= 1");
}

impl<T: resize::AllowedT> resize::Run<T> for Resize {
    fn run(&self, _: &mut (), it: resize::Inputs<T>, out: resize::Buffers<T>) -> Result<()> {
        let taps = taps(&it.x, &out.y);
        rows_of(&it.x).for_each((it.x, out.y), |_, (x, y)| {
            for (y, &(left, right, share)) in y.iter_mut().zip(&taps) {
                *y = x[left] * (T::one() - share) + x[right] * share;
            }
        })
    }
}
opwright::register_kernel!(Resize);

impl<T: resize_grad::AllowedT> resize_grad::Run<T> for ResizeGrad {
    fn run(
        &self,
        _: &mut (),
        it: resize_grad::Inputs<T>,
        out: resize_grad::Buffers<T>,
    ) -> Result<()> {
        let taps = taps(&out.grad_x, &it.grad_y);
        rows_of(&it.grad_y).for_each((it.grad_y, out.grad_x), |_, (grad_y, grad_x)| {
            for (&grad_y, &(left, right, share)) in grad_y.iter().zip(&taps) {
                grad_x[left] += grad_y * (T::one() - share);
                grad_x[right] += grad_y * share;
            }
        })
    }
}
opwright::register_kernel!(ResizeGrad);

/// For each element of a new row, the two of an old one around it, and the share of the second.
fn taps<T: Float>(old: &ArrayRefD<T>, new: &ArrayRefD<T>) -> Vec<(usize, usize, T)> {
    let [n, size] = [old, new].map(|rows| rows.shape()[rows.ndim() - 1]);
    let tap = |index: usize| {
        let centre = ((index as f64 + 0.5) * n as f64 / size as f64 - 0.5).max(0.0);
        let left = (centre as usize).min(n - 1);
        (left, (left + 1).min(n - 1), T::from_attr(centre - left as f64))
    };
    // Without any rows, the size may be huge.
    (0..size.min(new.len())).map(tap).collect()
}
