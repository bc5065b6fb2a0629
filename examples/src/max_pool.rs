//! Sizes that depend on list attrs, and a gradient that needs only the shape of an input.

use std::hint::select_unpredictable;
use std::ops::Range;

use opwright::tools::rows;
use opwright::{Flat, Float, Result, vectorized};

opwright::register_op! {
    /// Takes the largest value of each window of some images. A NaN is larger than any number.
    ///
    /// argmax: Where in its image each value is, as `row * w + column`.
    /// ksize: The height and the width of a window.
    /// strides: How far apart the windows are, down and across.
    /// padding: `SAME` centres windows on the whole image, and `VALID` keeps them inside it.
    REGISTER_OP("MaxPool2d")
        .Input("x: T[n, h, w, c]")
        .Output("y: T[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]),"
                       " ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]")
        .Saved("argmax: int32[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]),"
                               " ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]")
        .Attr("T: {float, double}")
        .Attr("ksize: list(int)")
        .Attr("strides: list(int)")
        .Attr("padding: {'SAME', 'VALID'}")
        .Require("len(ksize) == 2 && min(ksize[0], ksize[1]) >= 1")
        .Require("len(strides) == 2 && min(strides[0], strides[1]) >= 1")
        .Require("padding == 'SAME' || h >= ksize[0] && w >= ksize[1]")
        .Require("h * w <= 2147483647")
        .Gradient("MaxPool2dGrad");

    /// The gradient of `MaxPool2d`.
    ///
    /// h: The height of its input.
    /// w: The width of its input.
    REGISTER_OP("MaxPool2dGrad")
        .Input("argmax: int32[n, rows, columns, c] in 0..h * w")
        .Input("grad_y: T[n, rows, columns, c]")
        .Output("grad_x: T[n, h, w, c]")
        .Attr("T: {float, double}")
        .Attr("h: int >= 0")
        .Attr("w: int >= 0");
}

impl MaxPool2d {
    /// The part of an axis of this `len` that window `index` of `count` covers.
    fn window(&self, axis: usize, len: usize, count: usize, index: usize) -> Range<usize> {
        let (size, stride) = (self.ksize()[axis] as usize, self.strides()[axis] as usize);
        // Windows that are `VALID` reach no further than the image, and so have no margin.
        let margin = ((count - 1) * stride + size).saturating_sub(len) / 2;
        (index * stride).saturating_sub(margin)..(index * stride + size - margin).min(len)
    }
}

impl<T: max_pool2d::AllowedT> max_pool2d::Run<T> for MaxPool2d {
    fn run(
        &self,
        _: &mut (),
        it: max_pool2d::Inputs<T>,
        out: max_pool2d::Buffers<T>,
    ) -> Result<()> {
        let ((n, h, w, c), (_, high, wide, _), x) = (it.x.dim(), out.y.dim(), it.x.flat());
        let across: Vec<_> = (0..wide).map(|column| self.window(1, w, wide, column)).collect();
        rows(n * high).with_work(x.len()).for_each((out.y, out.argmax), |line, (y, argmax)| {
            let (image, down) =
                (&x[line / high * h * w * c..], self.window(0, h, high, line % high));
            let pixels = y.chunks_mut(c).zip(argmax.chunks_mut(c)).zip(&across);
            vectorized!(for ((y, argmax), across) in pixels {
                y.fill(T::neg_infinity());
                argmax.fill((down.start * w + across.start) as i32);
                for row in down.clone() {
                    for at in across.clone().map(|column| row * w + column) {
                        keep_larger(y, argmax, &image[at * c..][..c], at as i32);
                    }
                }
            })
        })
    }
}
opwright::register_kernel!(MaxPool2d);

impl<T: max_pool2d_grad::AllowedT> max_pool2d_grad::Run<T> for MaxPool2dGrad {
    fn run(
        &self,
        _: &mut (),
        it: max_pool2d_grad::Inputs<T>,
        out: max_pool2d_grad::Buffers<T>,
    ) -> Result<()> {
        let (n, _, _, c) = it.grad_y.dim();
        rows(n).for_each((it.argmax, it.grad_y, out.grad_x), |_, (argmax, grad_y, grad_x)| {
            for (argmax, grad_y) in argmax.chunks(c).zip(grad_y.chunks(c)) {
                for (channel, (&at, &grad_y)) in argmax.iter().zip(grad_y).enumerate() {
                    grad_x[at as usize * c + channel] += grad_y;
                }
            }
        })
    }
}
opwright::register_kernel!(MaxPool2dGrad);

/// A branch for each channel would keep this from being vectorised.
#[inline(always)]
fn keep_larger<T: Float>(largest: &mut [T], places: &mut [i32], pixel: &[T], at: i32) {
    for ((largest, place), &value) in largest.iter_mut().zip(places).zip(pixel) {
        // Choosing between a new value and the old one would become a masked store, which some
        // processors are slow at. Places only grow, and adding -0 changes nothing.
        *place = (at * i32::from((value > *largest) | value.is_nan())).max(*place);
        let nan = select_unpredictable(value.is_nan(), value, -T::zero());
        *largest = select_unpredictable(value > *largest, value, *largest) + nan;
    }
}
