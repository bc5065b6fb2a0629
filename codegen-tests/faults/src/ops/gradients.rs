//! Ops with wrong gradients. Their right twins are full of kinks, ties, jumps and poles.

use opwright::ndarray::{ArrayView1, Axis, Zip};
use opwright::rand::RngExt;

use crate::IS_FAULTY;

opwright::register_op! {
    /// Its gradient forgets the slope below 0.
    REGISTER_OP("Leaky").Input("x: float[n]").Output("y: float[n]").Attr("slope: float").Gradient("LeakyGrad");
    REGISTER_OP("LeakyGrad").Input("x: float[n]").Input("grad_y: float[n]").Output("grad_x: float[n]").Attr("slope: float");
    /// Its gradient is one per cent off.
    REGISTER_OP("Tanh").Input("x: double[n]").Output("y: double[n]").Gradient("TanhGrad");
    REGISTER_OP("TanhGrad").Input("y: double[n]").Input("grad_y: double[n]").Output("grad_x: double[n]");
    /// Its gradient overwrites that of a row which is taken twice.
    REGISTER_OP("Take").Input("x: float[rows]").Input("ids: int64[n] in 0..rows").Output("y: float[n]").Gradient("TakeGrad");
    REGISTER_OP("TakeGrad").Input("ids: int64[n] in 0..rows").Input("grad_y: float[n]").Output("grad_x: float[rows]").Attr("rows: int >= 0");
    /// Its gradient names the wrong rows.
    REGISTER_OP("Embed").Input("x: float[rows, d]").Input("ids: int64[n] in 0..rows").Output("y: float[n, d]").Gradient("EmbedGrad");
    REGISTER_OP("EmbedGrad").Input("ids: int64[n]").Input("grad_y: float[n, d]").Output("grad_x: float[n, d]").Output("grad_x_rows: int64[n]");
    /// Its gradient draws another mask.
    REGISTER_OP("Mask").Input("x: float[n]").Output("y: float[n]").SetIsRandom().Gradient("MaskGrad");
    REGISTER_OP("MaskGrad").Input("grad_y: float[n]").Output("grad_x: float[n]").SetIsRandom();
    /// Its gradient leaves out the elements after the last whole vector.
    REGISTER_OP("Stairs").Input("x: float[n]").Output("y: float[n]").Gradient("StairsGrad");
    REGISTER_OP("StairsGrad").Input("x: float[n]").Input("grad_y: float[n]").Output("grad_x: float[n]");
    /// The gradient of its optional input has the wrong sign.
    REGISTER_OP("Peak").Input("x: float[n]").Input("shift: optional float[]").Output("y: float[]").Require("n >= 1").Gradient("PeakGrad");
    REGISTER_OP("PeakGrad").Input("x: float[n]").Input("shift: optional float[]").Input("grad_y: float[]")
        .Output("grad_x: float[n]").Output("grad_shift: optional float[]").Require("n >= 1");
    /// Its gradient refuses an attr that it takes.
    REGISTER_OP("Scale").Input("x: float[n]").Output("y: float[n]").Attr("by: float").Gradient("ScaleGrad");
    REGISTER_OP("ScaleGrad").Input("grad_y: float[n]").Output("grad_x: float[n]").Attr("by: float");
    /// Its complex gradient lacks the conjugate.
    REGISTER_OP("Square").Input("x: complex128[n]").Output("y: complex128[n]").Gradient("SquareGrad");
    REGISTER_OP("SquareGrad").Input("x: complex128[n]").Input("grad_y: complex128[n]").Output("grad_x: complex128[n]");
    /// Its second derivative takes what is saved for a constant.
    REGISTER_OP("Norm").Input("x: float[n]").Output("y: float[]").Saved("norm: float[]").Gradient("NormGrad");
    REGISTER_OP("NormGrad").Input("x: float[n]").Input("norm: float[]").Input("grad_y: float[]").Output("grad_x: float[n]").Gradient("NormGradGrad");
    REGISTER_OP("NormGradGrad").Input("x: float[n]").Input("norm: float[]").Input("grad_y: float[]").Input("grad_grad_x: float[n]").Output("grad_x: float[n]");
}

fn argmax(x: ArrayView1<'_, f32>) -> usize {
    (0..x.len()).fold(0, |best, at| if x[at] > x[best] { at } else { best })
}

kernels! {
    Leaky in leaky(self, it: Inputs, out: Buffers) {
        // At 0 itself, each half has the slope 0, and the gradient below says so.
        out.y.assign(&it.x.mapv(|x| x.max(0.0) - self.slope() * (-x).max(0.0)));
    }
    LeakyGrad in leaky_grad(self, it: Inputs, out: Buffers) {
        let below = if IS_FAULTY { 0.0 } else { self.slope() };
        out.grad_x.assign(&(it.x.mapv(|x| f32::from(x > 0.0) + below * f32::from(x < 0.0)) * it.grad_y));
    }
    Tanh in tanh(self, it: Inputs, out: Buffers) { out.y.assign(&it.x.mapv(f64::tanh)) }
    TanhGrad in tanh_grad(self, it: Inputs, out: Buffers) {
        out.grad_x.assign(&(it.y.mapv(|y| 1.0 - y * y) * it.grad_y * if IS_FAULTY { 1.01 } else { 1.0 }));
    }
    Take in take(self, it: Inputs, out: Buffers) { out.y.assign(&it.ids.mapv(|id| it.x[id as usize])) }
    TakeGrad in take_grad(self, it: Inputs, out: Buffers) {
        for (&id, grad) in it.ids.iter().zip(it.grad_y) {
            out.grad_x[id as usize] = grad + if IS_FAULTY { 0.0 } else { out.grad_x[id as usize] };
        }
    }
    Embed in embed(self, it: Inputs, out: Buffers) {
        Zip::from(out.y.rows_mut()).and(it.ids).for_each(|mut y, &id| y.assign(&it.x.row(id as usize)));
    }
    EmbedGrad in embed_grad(self, it: Inputs, out: Buffers) {
        out.grad_x.assign(&it.grad_y);
        if IS_FAULTY {
            it.ids.invert_axis(Axis(0));
        }
        out.grad_x_rows.assign(&it.ids);
    }
    Mask in mask(self, it: Inputs, out: Buffers) { out.y.assign(&it.x.mapv(|x| x * f32::from(it.rng.random::<bool>()))) }
    MaskGrad in mask_grad(self, it: Inputs, out: Buffers) {
        let mut rng = if IS_FAULTY { it.rng.split(0) } else { it.rng.clone() };
        out.grad_x.assign(&it.grad_y.mapv(|grad| grad * f32::from(rng.random::<bool>())));
    }
    Stairs in stairs(self, it: Inputs, out: Buffers) { out.y.assign(&it.x.mapv(|x| (4.0 * x).floor() + x.abs().sqrt())) }
    StairsGrad in stairs_grad(self, it: Inputs, out: Buffers) {
        let len = it.x.len();
        for at in 0..if IS_FAULTY && len > 8 { len / 8 * 8 } else { len } {
            out.grad_x[at] = it.grad_y[at] * 0.5 * it.x[at].signum() / it.x[at].abs().sqrt();
        }
    }
    Peak in peak(self, it: Inputs, out: Buffers) { out.y[()] = it.x[argmax(it.x)] - it.shift.map_or(0.0, |it| it[()]) }
    PeakGrad in peak_grad(self, it: Inputs, out: Buffers) {
        out.grad_x[argmax(it.x)] = it.grad_y[()];
        out.grad_shift.iter_mut().for_each(|grad| grad[()] = it.grad_y[()] * if IS_FAULTY { 1.0 } else { -1.0 });
    }
    Scale in scale(self, it: Inputs, out: Buffers) { out.y.assign(&(&it.x * self.by())) }
    ScaleGrad in scale_grad(self, it: Inputs, out: Buffers) {
        opwright::ensure!(!IS_FAULTY || self.by() >= 0.0, "`by` cannot be negative");
        out.grad_x.assign(&(&it.grad_y * self.by()));
    }
    Square in square(self, it: Inputs, out: Buffers) { out.y.assign(&it.x.mapv(|x| x * x)) }
    SquareGrad in square_grad(self, it: Inputs, out: Buffers) {
        out.grad_x.assign(&(it.x.mapv(|x| 2.0 * if IS_FAULTY { x } else { x.conj() }) * it.grad_y));
    }
    Norm in norm(self, it: Inputs, out: Buffers) {
        out.norm[()] = it.x.dot(&it.x).sqrt();
        out.y[()] = out.norm[()];
    }
    NormGrad in norm_grad(self, it: Inputs, out: Buffers) { out.grad_x.assign(&(&it.x * (it.grad_y[()] / it.norm[()]))) }
    NormGradGrad in norm_grad_grad(self, it: Inputs, out: Buffers) {
        let (norm, along) = (it.norm[()], if IS_FAULTY { 0.0 } else { it.x.dot(&it.grad_grad_x) });
        out.grad_x.assign(&((&it.grad_grad_x - &it.x * (along / (norm * norm))) * (it.grad_y[()] / norm)));
    }
}
