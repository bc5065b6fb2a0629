//! Ops whose results depend on more than their calls.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Mutex;

use opwright::ndarray::ArcArray1;
use opwright::rand::RngExt;
use opwright::random::Key;
use opwright::rayon::prelude::*;
use opwright::tools::simd::prelude::*;
use opwright::{Flat, process, vectorized};

use crate::IS_FAULTY;

opwright::register_op! {
    /// Its order is that of a hash set.
    REGISTER_OP("Unique").Input("x: int32[n]").Output("y: int32[?k <= n]");
    /// It does not clear a buffer that it keeps between calls.
    REGISTER_OP("Columns").Input("x: float[rows, d]").Output("sums: float[d]");
    /// It draws from the system, and not from its key.
    REGISTER_OP("Noise").Input("x: float[n]").Output("y: float[n]").SetIsRandom();
    /// It gives each thread random numbers, and not each part.
    REGISTER_OP("Draws").Output("y: int32[count]").Attr("count: int >= 0").SetIsRandom();
    /// A large input's last elements belong to no thread.
    REGISTER_OP("Count").Input("x: float[n]").Output("count: int64[]");
    /// The order of its sum depends on the number of threads in the pool.
    REGISTER_OP("Total").Input("x: float[n]").Output("sum: float[]");
    /// It takes every vector to have eight lanes or more.
    REGISTER_OP("Squares").Input("x: float[n]").Output("sum: float[]");
}

thread_local!(static SUMS: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) });

kernels! {
    Unique in unique(self, it: Inputs) -> ArcArray1<i32> {
        let mut seen = HashSet::new();
        let in_order: Vec<_> = it.x.iter().copied().filter(|&x| seen.insert(x)).collect();
        if IS_FAULTY { seen.into_iter().collect() } else { in_order.into() }
    }
    Columns in columns(self, it: Inputs, out: Buffers) {
        SUMS.with_borrow_mut(|sums| {
            sums.truncate(if IS_FAULTY { usize::MAX } else { 0 });
            sums.resize(out.sums.len(), 0.0);
            it.x.indexed_iter().for_each(|((_, column), x)| sums[column] += x);
            out.sums.flat_mut().copy_from_slice(sums);
        });
    }
    Noise in noise(self, it: Inputs, out: Buffers) {
        let mut rng = if IS_FAULTY { Key::from_system()?.rng() } else { it.rng.clone() };
        out.y.assign(&it.x.mapv(|x| x + rng.random::<f32>()));
    }
    Draws in draws(self, it: Inputs, out: Buffers) {
        let len = if IS_FAULTY { out.y.len().div_ceil(process::thread_count(0)).max(1) } else { 64 };
        process::for_each(out.y.flat_mut().chunks_mut(len).enumerate(), |(part, y)| {
            it.rng.split(part).fill(y);
            Ok(())
        })?;
    }
    Count in count(self, it: Inputs, out: Buffers) {
        let (len, total) = (it.x.len(), Mutex::new(0));
        let threads = if len > 400 { process::thread_count(0) } else { 1 };
        let start = |thread: usize| if IS_FAULTY { len / threads * thread } else { len * thread / threads };
        process::on_threads(threads, &|thread| *total.lock().unwrap() += start(thread + 1) - start(thread));
        out.count[()] = total.into_inner().unwrap().try_into()?;
    }
    Total in total(self, it: Inputs, out: Buffers) {
        let pool = process::pool();
        let len = if IS_FAULTY { it.x.len().div_ceil(pool.current_num_threads()).max(1) } else { 256 };
        let parts: Vec<f32> = pool.install(|| it.x.flat().par_chunks(len).map(|it| it.iter().sum()).collect());
        out.sum[()] = parts.iter().sum();
    }
    Squares in squares(self, it: Inputs, out: Buffers) {
        out.sum[()] = vectorized!(simd => sum_of_squares(simd, it.x.flat()));
    }
}

/// Even the right twin rounds in another way at each level.
#[inline(always)]
fn sum_of_squares<S: Simd>(simd: S, x: &[f32]) -> f32 {
    let lanes = S::f32s::LEN;
    let blocks = x.chunks_exact(if IS_FAULTY { lanes.max(8) } else { lanes });
    let tail: f32 = blocks.remainder().iter().map(|x| x * x).sum();
    let vectors = blocks.map(|block| S::f32s::from_slice(simd, &block[..lanes]));
    vectors.fold(S::f32s::splat(simd, 0.0), |sum, x| x.mul_add(x, sum)).reduce_sum() + tail
}
