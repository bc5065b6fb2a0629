//! Right ops of the kinds that people write, whose numbers are hard on finite differences.

use opwright::ndarray::{Array1, ArrayView1, Axis, Ix2, Zip};
use opwright::{Flat, Shape, ensure};

macro_rules! elementwise {
    ($($op:ident $module:ident $name:literal, $grad:ident $grad_module:ident $grad_name:literal: $f:expr, $slope:expr;)*) => {$(
        opwright::register_op! {
            REGISTER_OP($name).Input("x: float[..all]").Output("y: float[..all]").Gradient($grad_name);
            REGISTER_OP($grad_name).Input("x: float[..all]").Input("grad_y: float[..all]").Output("grad_x: float[..all]");
        }
        kernels! {
            $op in $module(self, it: Inputs, out: Buffers) { out.y.assign(&it.x.mapv($f)) }
            $grad in $grad_module(self, it: Inputs, out: Buffers) { out.grad_x.assign(&(it.x.mapv($slope) * it.grad_y)) }
        }
    )*};
}
elementwise! {
    Exp exp "Exp", ExpGrad exp_grad "ExpGrad": f32::exp, f32::exp;
    Log log "Log", LogGrad log_grad "LogGrad": f32::ln, f32::recip;
    Tan tan "Tan", TanGrad tan_grad "TanGrad": f32::tan, |x| x.cos().powi(-2);
    Recip recip "Recip", RecipGrad recip_grad "RecipGrad": f32::recip, |x| -1.0 / (x * x);
    Wave wave "Wave", WaveGrad wave_grad "WaveGrad": |x| (200.0 * x).sin(), |x| 200.0 * (200.0 * x).cos();
    Gate gate "Gate", GateGrad gate_grad "GateGrad": |x| (50.0 * x).tanh(), |x| 50.0 * (1.0 - (50.0 * x).tanh().powi(2));
    Clamp clamp "Clamp", ClampGrad clamp_grad "ClampGrad": |x| x.clamp(-1.0, 1.0), |x| f32::from(x.abs() < 1.0);
    Round round "Round", RoundGrad round_grad "RoundGrad": |x| (127.0 * x).round() / 127.0, |_| 0.0;
    Offset offset "Offset", OffsetGrad offset_grad "OffsetGrad": |x| x + 1000.0 - 1000.0, |_| 1.0;
}

opwright::register_op! {
    REGISTER_OP("LayerNorm").Input("x: float[n]").Output("y: float[n]").Gradient("LayerNormGrad");
    REGISTER_OP("LayerNormGrad").Input("x: float[n]").Input("y: float[n]").Input("grad_y: float[n]").Output("grad_x: float[n]");
    REGISTER_OP("LogSumExp").Input("x: float[n]").Output("y: float[]").Gradient("LogSumExpGrad");
    REGISTER_OP("LogSumExpGrad").Input("x: float[n]").Input("y: float[]").Input("grad_y: float[]").Output("grad_x: float[n]");
    REGISTER_OP("Sort").Input("x: float[n]").Output("y: float[n] sorted").Gradient("SortGrad");
    REGISTER_OP("SortGrad").Input("x: float[n]").Input("grad_y: float[n]").Output("grad_x: float[n]");
    REGISTER_OP("CumSum").Input("x: float[n]").Output("y: float[n]").Gradient("CumSumGrad");
    REGISTER_OP("CumSumGrad").Input("grad_y: float[n]").Output("grad_x: float[n]");
    /// Only its shape function says what its inputs must be like.
    REGISTER_OP("MatMul").Input("a: float").Input("b: float").Output("c: float").SetShapeFn(|c| {
        let ([rows, inner], [other, columns]) = (c.input_dims("a")?, c.input_dims("b")?);
        ensure!(inner.zip(other).is_none_or(|(a, b)| a == b), "the inner sizes differ");
        c.set_output("c", Shape::from([rows, columns]))
    });
}

fn centred(x: ArrayView1<'_, f32>) -> (Array1<f32>, f32) {
    let centred = &x - x.mean().unwrap_or(0.0);
    let scale = (centred.powi(2).mean().unwrap_or(0.0) + 1e-5).sqrt().recip();
    (centred, scale)
}

fn order(x: &[f32]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..x.len());
    order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    order
}

kernels! {
    LayerNorm in layer_norm(self, it: Inputs, out: Buffers) {
        let (centred, scale) = centred(it.x);
        out.y.assign(&(centred * scale));
    }
    LayerNormGrad in layer_norm_grad(self, it: Inputs, out: Buffers) {
        let along = (&it.grad_y * &it.y).mean().unwrap_or(0.0);
        out.grad_x.assign(&((centred(it.grad_y).0 - &it.y * along) * centred(it.x).1));
    }
    LogSumExp in log_sum_exp(self, it: Inputs, out: Buffers) { out.y[()] = it.x.exp().sum().ln() }
    LogSumExpGrad in log_sum_exp_grad(self, it: Inputs, out: Buffers) {
        out.grad_x.assign(&((&it.x - it.y[()]).exp() * it.grad_y[()]));
    }
    Sort in sort(self, it: Inputs, out: Buffers) {
        Zip::from(out.y).and(&order(it.x.flat())).for_each(|y, &at| *y = it.x[at]);
    }
    SortGrad in sort_grad(self, it: Inputs, out: Buffers) {
        order(it.x.flat()).into_iter().zip(it.grad_y).for_each(|(at, &grad)| out.grad_x[at] = grad);
    }
    CumSum in cum_sum(self, it: Inputs, out: Buffers) {
        out.y.assign(&it.x);
        out.y.accumulate_axis_inplace(Axis(0), |&before, y| *y += before);
    }
    CumSumGrad in cum_sum_grad(self, it: Inputs, out: Buffers) {
        out.grad_x.assign(&it.grad_y);
        out.grad_x.invert_axis(Axis(0));
        out.grad_x.accumulate_axis_inplace(Axis(0), |&before, grad| *grad += before);
    }
    MatMul in mat_mul(self, it: Inputs) -> opwright::ndarray::ArcArray<f32, opwright::ndarray::IxDyn> {
        it.a.into_dimensionality::<Ix2>()?.dot(&it.b.into_dimensionality::<Ix2>()?).into_dyn().into_shared()
    }
}
