//! A size that an int attr gives, and that may change from call to call.

use opwright::{Flat, Float, Result};

use crate::rows::{fill_rows, row_len};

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
    fn run(&self, _: &mut (), it: resize::Inputs<T>, mut out: resize::Buffers<T>) -> Result<()> {
        let (n, size) = (row_len(&it.x), row_len(&out.y));
        let taps = taps::<T>(n, size.min(out.y.len()));
        fill_rows(out.y.flat_mut(), size, |row, y| {
            let x = &it.x.flat()[row * n..][..n];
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
        mut out: resize_grad::Buffers<T>,
    ) -> Result<()> {
        let (n, size) = (row_len(&out.grad_x), row_len(&it.grad_y).min(it.grad_y.len()));
        let taps = taps::<T>(n, size);
        fill_rows(out.grad_x.flat_mut(), n, |row, grad_x| {
            for (&grad_y, &(left, right, share)) in it.grad_y.flat()[row * size..].iter().zip(&taps)
            {
                grad_x[left] += grad_y * (T::one() - share);
                grad_x[right] += grad_y * share;
            }
        })
    }
}
opwright::register_kernel!(ResizeGrad);

/// For each of `size` new elements, the two of `n` old ones around it, and the share of the second.
fn taps<T: Float>(n: usize, size: usize) -> Vec<(usize, usize, T)> {
    let tap = |index: usize| {
        let centre = ((index as f64 + 0.5) * n as f64 / size as f64 - 0.5).max(0.0);
        let left = (centre as usize).min(n - 1);
        (left, (left + 1).min(n - 1), T::from_attr(centre - left as f64))
    };
    (0..size).map(tap).collect()
}
