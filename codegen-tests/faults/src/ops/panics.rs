//! Ops that panic, hang or break their specs.

use std::time::Duration;

use opwright::ndarray::{ArcArray1, ArrayD, Ix2};
use opwright::{Flat, Result, Shape, Strings, ensure};

use crate::IS_FAULTY;

opwright::register_op! {
    /// It takes the first element of a row that may have none.
    REGISTER_OP("Largest").Input("x: float[rows, n]").Output("y: float[rows]");
    /// It reads a whole vector past the end, where one element is left over.
    REGISTER_OP("Tail").Input("x: float[n]").Output("y: float[n]");
    /// It checks only the upper end of an id.
    REGISTER_OP("Gather").Input("table: float[rows]").Input("ids: int64[n]").Output("y: float[n]");
    /// It has forgotten that the bias is optional.
    REGISTER_OP("Bias").Input("x: float[n]").Input("bias: optional float[]").Output("y: float[n]");
    /// It divides by an attr that may be 0.
    REGISTER_OP("Bucket").Input("x: int32[n]").Output("y: int32[n]").Attr("count: int >= 0").Require("count <= 1000");
    /// It takes the last id of its domain for a row.
    REGISTER_OP("Pick").Input("x: float[n]").Input("at: int64[] in 0..=n").Output("y: float[]");
    /// It cuts a string in the middle of a character.
    REGISTER_OP("Initial").Input("words: string[n]").Output("initials: string[n]");
    /// It takes a list to have two tensors or more.
    REGISTER_OP("Second").Input("parts: N * float[]").Output("y: float[]").Attr("N: int >= 1");
    /// It has no case for one of its dtypes.
    REGISTER_OP("Bits").Input("x: T[n]").Output("bits: int32[]").Attr("T: {half, bfloat16, float, double, int32}");
    /// It overflows a buffer, under a `Require` that few calls meet by chance.
    REGISTER_OP("Heads").Input("x: float[d]").Output("y: float[heads]").Attr("heads: int >= 1").Require("d == 24 * heads");

    /// Its output leaves its domain for negative inputs.
    REGISTER_OP("Squash").Input("x: float[n]").Output("y: float[n] in 0..=1");
    /// It returns one more element than its bound.
    REGISTER_OP("Breaks").Input("x: float[n]").Output("at: int64[?k <= n]");
    /// Its output is not sorted.
    REGISTER_OP("Ends").Input("lens: int64[n] in 0..10").Output("ends: int64[n] sorted");
    /// Its shape function takes an unknown size for 1.
    REGISTER_OP("Twice").Input("x: float[?]").Output("y: float[?]").SetShapeFn(|c| {
        let [len] = c.input_dims("x")?;
        c.set_output("y", Shape::from([len.or(IS_FAULTY.then_some(1)).map(|it| 2 * it)]))
    });
    /// It never ends for a stride of 0.
    REGISTER_OP("Steps").Output("steps: int64[]").Attr("stride: int >= 0");

    /// It needs a positive-definite matrix, and then mishandles the last row of a large one.
    REGISTER_OP("Cholesky").Input("a: double[n, n]").Output("l: double[n, n]").Require("n <= 20");
    /// It needs a file, and then mishandles an id of 0.
    REGISTER_OP("LineLength").Input("line: int32[] in 0..3").Output("len: int64[]").Attr("path: string");
}

kernels! {
    Largest in largest(self, it: Inputs, out: Buffers) {
        for (x, y) in it.x.outer_iter().zip(&mut out.y) {
            *y = x.fold(if IS_FAULTY { x[0] } else { f32::MIN }, |most, &x| most.max(x));
        }
    }
    Tail in tail(self, it: Inputs, out: Buffers) {
        let (x, len) = (it.x.flat(), it.x.len());
        let end = if IS_FAULTY && len > 16 && len % 16 == 1 { len + 15 } else { len };
        out.y.flat_mut().copy_from_slice(&x[..end]);
    }
    Gather in gather(self, it: Inputs, out: Buffers) {
        for (&id, y) in it.ids.iter().zip(&mut out.y) {
            ensure!(id < it.table.len() as i64 && (IS_FAULTY || id >= 0), "there is no row {id}");
            *y = it.table[id as usize];
        }
    }
    Bias in bias(self, it: Inputs, out: Buffers) {
        let bias = it.bias.map(|it| it[()]).or((!IS_FAULTY).then_some(0.0));
        out.y.assign(&(&it.x + bias.expect("there is a bias")));
    }
    Bucket in bucket(self, it: Inputs, out: Buffers) {
        out.y.assign(&(&it.x % self.count().max((!IS_FAULTY).into()) as i32));
    }
    Pick in pick(self, it: Inputs, out: Buffers) {
        let at = it.at[()] as usize;
        out.y[()] = if IS_FAULTY && at > 0 { it.x[at] } else { it.x.get(at).copied().unwrap_or(0.0) };
    }
    Initial in initial(self, it: Inputs) -> Strings {
        let initial = |word: &opwright::bstr::BStr| match word.to_string() {
            word if IS_FAULTY => word[..word.len().min(1)].to_owned(),
            word => word.chars().take(1).collect(),
        };
        it.words.iter().map(initial).collect()
    }
    Second in second(self, it: Inputs, out: Buffers) {
        out.y[()] = it.parts[if IS_FAULTY { 1 } else { 1 % it.parts.len() }][()];
    }
    Heads in heads(self, it: Inputs, out: Buffers) {
        let mut sums = vec![0.0; if IS_FAULTY { 2 } else { out.y.len() }];
        it.x.iter().enumerate().for_each(|(at, x)| sums[at / 24] += x);
        out.y.iter_mut().zip(sums).for_each(|(y, sum)| *y = sum);
    }
    Squash in squash(self, it: Inputs, out: Buffers) {
        out.y.assign(&it.x.mapv(|x| if IS_FAULTY { x } else { x.abs() } / (1.0 + x.abs())));
    }
    Breaks in breaks(self, it: Inputs) -> ArcArray1<i64> {
        let starts = (0..it.x.len()).filter(|&at| at == 0 || it.x[at] != it.x[at - 1]);
        starts.chain((IS_FAULTY && it.x.len() > 1).then_some(it.x.len())).map(|it| it as i64).collect()
    }
    Ends in ends(self, it: Inputs, out: Buffers) {
        let mut end = 0;
        for (&len, to) in it.lens.iter().zip(&mut out.ends) {
            end += len;
            *to = if IS_FAULTY && len == 0 { 0 } else { end };
        }
    }
    Twice in twice(self, it: Inputs) -> ArcArray1<f32> { it.x.iter().chain(it.x).copied().collect() }
    Steps in steps(self, out: Buffers) {
        while out.steps[()] * self.stride().max((!IS_FAULTY).into()) < 3 {
            out.steps[()] += 1;
            std::thread::sleep(Duration::from_millis((self.stride() == 0 && IS_FAULTY).into()));
        }
    }
    Cholesky in cholesky(self, it: Inputs, out: Buffers) {
        let n = it.a.nrows();
        ensure!(it.a == it.a.t(), "the matrix is not symmetric");
        for (row, column) in (0..n + usize::from(IS_FAULTY && n > 2)).flat_map(|row| (0..=row).map(move |it| (row, it))) {
            let rest = it.a[[row, column]] - (0..column).map(|k| out.l[[row, k]] * out.l[[column, k]]).sum::<f64>();
            ensure!(row != column || rest > 0.0, "the matrix is not positive-definite");
            out.l[[row, column]] = if row == column { rest.sqrt() } else { rest / out.l[[column, column]] };
        }
    }
    LineLength in line_length(self, it: Inputs, out: Buffers) {
        let text = std::fs::read_to_string(self.path().to_string()).expect("the file is there");
        let lines: Vec<_> = text.lines().collect();
        out.len[()] = lines[(it.line[()] - i32::from(IS_FAULTY)) as usize].len() as i64;
    }
}

impl<T: bits::AllowedT> bits::Run<T> for Bits {
    fn run(&self, _: &mut (), _: bits::Inputs<T>, mut out: bits::Buffers) -> Result<()> {
        assert!(!IS_FAULTY || T::DTYPE != opwright::DType::BFloat16, "no case for {}", T::DTYPE);
        out.bits[()] = 8 * size_of::<T>() as i32;
        Ok(())
    }
}
opwright::register_kernel!(Bits);

opwright::test_with!(Steps, |cases| cases.patience(Duration::from_secs(if IS_FAULTY {
    2
} else {
    60
})));
opwright::test_with!(LineLength, |cases| cases.example(|call| call.file("path", "a\nbb\nccc\n")));
opwright::test_with!(Cholesky, |cases| {
    cases.adjust(|call| {
        let a = call.reals("a").into_dimensionality::<Ix2>()?;
        let product = |at: opwright::ndarray::IxDyn| {
            a.row(at[0]).dot(&a.row(at[1])) + f64::from(at[0] == at[1])
        };
        let definite = ArrayD::from_shape_fn(a.shape(), product);
        Ok(call.with_reals("a", &definite))
    })
});
