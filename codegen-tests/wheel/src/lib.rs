//! Ops that probe the Python boundary. `op-python/tests` calls them.

#![forbid(unsafe_code)]

/// Implements `Run` for ops that are their own kernels and have no type attr.
macro_rules! kernels {
    ($($op:ident in $module:ident($this:ident $(, $arg:ident: $ty:ident)*) -> $result:ty $body:block)*) => {$(
        impl $module::Run for $op {
            #[allow(unused_mut)]
            fn run(&$this, _: &mut () $(, mut $arg: $module::$ty)*) -> Result<$result> {
                Ok($body)
            }
        }
        opwright::register_kernel!($op);
    )*};
}

mod language;
mod probes;

use std::time::Duration;

use opwright::ndarray::{ArcArray1, Axis, Slice};
use opwright::rayon::prelude::*;
use opwright::{Flat, Kernel, Result, Strings, Tensor};

// Nothing here calls that crate, and its ops must be present all the same.
opwright::python_module!(sample_ops, crates = [codegen_tests], without_kernels = [ConcatV2, If]);

opwright::register_op! {
    /// Does nothing, which leaves the cost of a call.
    REGISTER_OP("Nothing");
    /// Does nothing either, but has an array to take and one to allocate.
    REGISTER_OP("Idle").Input("x: float[n]").Output("y: float[n]");
    REGISTER_OP("RowSums").Input("x: T[rows, ?]").Output("sums: T[rows]").Attr("T: {half, float, double, int32, int64}");
    REGISTER_OP("Widths").Input("narrow: int32").Input("wide: int64").Input("real: float").Output("total: double[]");
    REGISTER_OP("Join").Input("parts: N * float[?]").Output("whole: float[?]").Attr("N: int");
    REGISTER_OP("Echo").Input("anything: Ts").Output("same: Ts").Attr("Ts: list(type)");
    REGISTER_OP("Shout").Input("words: string[..shape]").Output("loud: string[..shape]");
    REGISTER_OP("Address").Input("x: float").Output("address: uint64[]");
    REGISTER_OP("ParallelSum").Input("x: int64[n]").Output("sum: int64[]");
    /// Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.
    REGISTER_OP("SlowBump").Input("counter: Ref(int64[])").Attr("millis: int >= 0");
    /// Returns where `x` is positive, its elements there, and half of all its elements.
    REGISTER_OP("Positives").Input("x: float[n]").Output("at: int64[?count]").Output("values: float[?count]").Output("half: float[(n + 1) / 2]");
    /// The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.
    REGISTER_OP("ExpSum").Input("parts: N * double[..shape]").Input("bias: double[]").Output("y: double[..shape]").Attr("N: int").Gradient("ExpSumGrad");
    REGISTER_OP("ExpSumGrad").Input("y: double[..shape]").Input("grad_y: double[..shape]").Output("grad_parts: N * double[..shape]").Attr("N: int");
    /// Adds the number of its earlier calls.
    REGISTER_OP("Drift").Input("x: float[..shape]").Output("y: float[..shape]").SetIsStateful();
    /// One of TensorFlow's, with no kernel here.
    REGISTER_OP("ConcatV2").Input("values: N * T").Input("axis: Tidx").Output("output: T").Attr("N: int >= 2").Attr("T: type").Attr("Tidx: {int32, int64} = DT_INT32");
    REGISTER_OP("Panic").Input("really: bool[]");

    /// Quotes ", """, a backslash \n and */ stay text"
    ///
    /// lambda: Ends in a backslash \
    REGISTER_OP("If")
        .Input("in: T").Input("t: T").Output("count: T").Output("index: out").Output("list: int32[2]")
        .Attr("T: {float, int32} = DT_FLOAT").Attr("lambda: float = 0.001").Attr("type: int = -1")
        .Attr("self: list(int) = []").Attr("name: list(float) = [inf]").Attr("int: string = 'a\"\\'\\\\\\n'")
        .Attr("out: {int32, int64} = DT_INT32").Attr("shape: shape = { dim { size: -1 } dim { size: 2 } }")
        .Attr("tensor: tensor = { dtype: DT_INT32 int_val: 5 }").Attr("property: {'a', '\\377'} = 'a'");
}

kernels! {
    Nothing in nothing(self) -> () {}
    Idle in idle(self, _inputs: Inputs, _outputs: Buffers) -> () {}
    Widths in widths(self, it: Inputs, out: Buffers) -> () {
        out.total[()] = f64::from(it.narrow.sum()) + it.wide.sum() as f64 + f64::from(it.real.sum());
    }
    Join in join(self, it: Inputs) -> ArcArray1<f32> { it.parts.iter().flatten().copied().collect() }
    Echo in echo(self, it: Inputs) -> Vec<Tensor> { it.anything.iter().map(|view| view.to_tensor()).collect::<Result<_>>()? }
    Shout in shout(self, it: Inputs) -> Strings {
        it.words.iter().map(|word| word.to_ascii_uppercase()).collect::<Strings>().reshape(it.words.shape())?
    }
    Address in address(self, it: Inputs, out: Buffers) -> () { out.address[()] = it.x.as_ptr().addr() as u64 }
    ParallelSum in parallel_sum(self, it: Inputs, out: Buffers) -> () {
        out.sum[()] = opwright::process::pool().install(|| it.x.flat().par_iter().sum());
    }
    SlowBump in slow_bump(self, it: Inputs) -> () {
        let before = it.counter[()];
        std::thread::sleep(Duration::from_millis(self.millis() as u64));
        it.counter[()] = before + 1;
    }
    Positives in positives(self, it: Inputs, out: Buffers) -> positives::Returned {
        out.half.assign(&it.x.slice_axis(Axis(0), Slice::new(0, None, 2)));
        let found = || (0..).zip(it.x).filter(|&(_, &x)| x > 0.0);
        positives::Returned { at: found().map(|it| it.0).collect(), values: found().map(|it| *it.1).collect() }
    }
    ExpSum in exp_sum(self, it: Inputs, out: Buffers) -> () {
        it.parts.iter().for_each(|part| out.y += part);
        out.y.mapv_inplace(|sum| (sum + it.bias[()]).exp());
    }
    ExpSumGrad in exp_sum_grad(self, it: Inputs, out: Buffers) -> () {
        out.grad_parts.iter_mut().for_each(|part| part.assign(&(&it.y * &it.grad_y)));
    }
    Panic in panic(self, it: Inputs) -> () { assert!(!it.really[()], "as asked") }
}

impl<T: row_sums::AllowedT> row_sums::Run<T> for RowSums {
    fn run(
        &self,
        _: &mut (),
        inputs: row_sums::Inputs<T>,
        mut outputs: row_sums::Buffers<T>,
    ) -> Result<()> {
        outputs.sums.assign(&inputs.x.sum_axis(Axis(1)));
        Ok(())
    }
}
opwright::register_kernel!(RowSums);

struct Counter;

impl Kernel<Drift> for Counter {
    type State = u16;

    fn new(_: &Drift) -> Result<(Self, u16)> {
        Ok((Self, 0))
    }
}

impl drift::Run for Counter {
    fn run(&self, calls: &mut u16, it: drift::Inputs, mut out: drift::Buffers) -> Result<()> {
        out.y.assign(&(&it.x + f32::from(*calls)));
        *calls = calls.wrapping_add(1);
        Ok(())
    }
}
opwright::register_kernel!(Drift => Counter);
