//! Ops that probe the rarer forms of args, shapes and gradients.

use opwright::ndarray::{ArcArray, Axis, IxDyn, Slice};
use opwright::{InferenceContext, Result, Shape};

opwright::register_op! {
    /// `exp(scale * x + bias)`. Its optional input comes first, and its gradient sees only what is saved.
    REGISTER_OP("Growth").Input("bias: optional T[d]").Input("x: T[..batch, d]").Output("y: T[..batch, d]")
        .Saved("copy: T[..batch, d]").Attr("T: {float, double}").Attr("scale: double").Attr("steps: list(double) = [0.1]")
        .Gradient("GrowthGrad");
    REGISTER_OP("GrowthGrad").Input("copy: T[..batch, d]").Input("grad_y: T[..batch, d]")
        .Output("grad_x: T[..batch, d]").Output("grad_bias: T[d]").Attr("T: {float, double}").Attr("scale: double");
    /// The sum of each row, and the same for `other`. Its gradient takes a group and a dim as attrs.
    REGISTER_OP("Sums").Input("x: double[..batch, n]").Input("other: optional double[m]")
        .Output("y: double[..batch]").Output("z: optional double[]").Gradient("SumsGrad");
    REGISTER_OP("SumsGrad").Input("other: optional double[m]").Input("grad_y: double[..batch]").Input("grad_z: optional double[]")
        .Output("grad_x: double[..batch, n]").Output("grad_other: optional double[m]").Attr("batch: list(int)").Attr("n: int");
    /// These two do nothing, which leaves the cost of checking a domain.
    REGISTER_OP("InRange").Input("x: T[n] in 0..n").Attr("T: {int32, int64, float}");
    REGISTER_OP("InOrder").Input("x: T[n] sorted").Attr("T: {int32, int64, float}");
    /// Zeros.
    REGISTER_OP("Blank").Input("x: float[n]").Attr("sizes: list(int)")
        .Output("y: float[..sizes, if(n > 5 && n != 7, 5, n + 1), min(n, sizes[0]), max(n, 4), ceil_div(n, sizes[-1])]");
    /// The first half of each row.
    REGISTER_OP("FirstHalf").Input("x: float[..batch, n]").Output("y: float[..batch, ?]").SetShapeFn(halve);
    /// `shift` plus the rank that the kernel sees, which shows how `vmap` has called it.
    REGISTER_OP("RankOf").Input("x: float[..batch]").Input("shift: float[]").Output("y: float[..batch]");
}

fn halve(context: &mut InferenceContext<'_>) -> Result<()> {
    let Some((n, batch)) = context.input("x")?.dims().and_then(<[_]>::split_last) else {
        return Ok(());
    };
    context.set_output("y", batch.iter().copied().chain([n.map(|n| n / 2)]).collect::<Shape>())
}

impl<T: growth::AllowedT> growth::Run<T> for Growth {
    fn run(&self, _: &mut (), it: growth::Inputs<T>, mut out: growth::Buffers<T>) -> Result<()> {
        out.y.assign(&(&it.x * T::from_attr(self.scale())));
        it.bias.into_iter().for_each(|bias| out.y += &bias);
        out.y.mapv_inplace(T::exp);
        out.copy.assign(&out.y);
        Ok(())
    }
}
opwright::register_kernel!(Growth);

impl<T: growth_grad::AllowedT> growth_grad::Run<T> for GrowthGrad {
    fn run(
        &self,
        _: &mut (),
        it: growth_grad::Inputs<T>,
        mut out: growth_grad::Buffers<T>,
    ) -> Result<()> {
        let inner = &it.copy * &it.grad_y;
        inner.rows().into_iter().for_each(|row| out.grad_bias += &row);
        out.grad_x.assign(&(inner * T::from_attr(self.scale())));
        Ok(())
    }
}
opwright::register_kernel!(GrowthGrad);

impl<T: in_range::AllowedT> in_range::Run<T> for InRange {
    fn run(&self, _: &mut (), _: in_range::Inputs<T>) -> Result<()> {
        Ok(())
    }
}
opwright::register_kernel!(InRange);

impl<T: in_order::AllowedT> in_order::Run<T> for InOrder {
    fn run(&self, _: &mut (), _: in_order::Inputs<T>) -> Result<()> {
        Ok(())
    }
}
opwright::register_kernel!(InOrder);

kernels! {
    Sums in sums(self, it: Inputs, out: Buffers) -> () {
        out.y.assign(&it.x.sum_axis(Axis(it.x.ndim() - 1)));
        out.z.zip(it.other).into_iter().for_each(|(mut z, other)| z.fill(other.sum()));
    }
    SumsGrad in sums_grad(self, it: Inputs, out: Buffers) -> () {
        out.grad_x.assign(&it.grad_y.view().insert_axis(Axis(it.grad_y.ndim())));
        out.grad_other.zip(it.grad_z).into_iter().for_each(|(mut to, from)| to.fill(from[()]));
    }
    Blank in blank(self, _inputs: Inputs, _outputs: Buffers) -> () {}
    FirstHalf in first_half(self, it: Inputs) -> ArcArray<f32, IxDyn> {
        let last = Axis(it.x.ndim() - 1);
        it.x.slice_axis(last, Slice::from(..it.x.len_of(last) / 2)).to_shared()
    }
    RankOf in rank_of(self, it: Inputs, out: Buffers) -> () { out.y.fill(it.x.ndim() as f32 + it.shift[()]) }
}
