//! Ops that probe randomness, gradients and long calls.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use opwright::ndarray::{ArrayViewD, ArrayViewMutD, aview1};
use opwright::rand::RngExt;
use opwright::random::Philox;
use opwright::{Flat, Kernel, Result, process};
use rand_distr::StandardNormal;

opwright::register_op! {
    REGISTER_OP("Dropout").Input("x: double[..all]").Output("y: double[..all]")
        .Attr("rate: float").Attr("seed: int = 0").Attr("seed2: int = 0")
        .Require("rate >= 0 && rate < 1").SetIsRandom().Gradient("DropoutGrad");
    /// Draws the mask again.
    REGISTER_OP("DropoutGrad").Input("grad_y: double[..all]").Output("grad_x: double[..all]")
        .Attr("rate: float").Require("rate >= 0 && rate < 1").SetIsRandom();
    /// It has no input and no seeds, and fills its rows on all cores.
    REGISTER_OP("Normal").Output("draws: float[rows, 64]").Attr("rows: int >= 0").SetIsRandom();
    /// No gradient flows through `cube`.
    REGISTER_OP("Powers").Input("x: double[n]").Output("square: double[n]").Output("cube: double[n]").Gradient("PowersGrad");
    REGISTER_OP("PowersGrad").Input("x: double[n]").Input("grad_square: double[n]").Output("grad_x: double[n]");
    REGISTER_OP("Shift").Input("x: float[len(amounts)]").Output("y: float[len(amounts)]").Attr("amounts: list(float)");
    /// Sets `y` to 0 and sleeps, and then sets it to 1.
    REGISTER_OP("Flicker").Input("y: Ref(T)").Attr("T: {bool, int32}").Attr("millis: int >= 0");
    /// Sleeps, but heeds Ctrl-C.
    REGISTER_OP("Nap").Input("millis: int64[]").Output("slept: int64[]");
    /// How many threads the host allows, how many a pool has, and whether the second thread is one of ours.
    REGISTER_OP("Threads").Input("panics: bool[]").Output("counts: int64[3]");
    /// Counts its calls twice, with a nap between the two.
    REGISTER_OP("SlowCount").Input("millis: int64[]").Output("counts: int64[2]").SetIsStateful();
}

fn drop_out(x: ArrayViewD<f64>, mut y: ArrayViewMutD<f64>, rate: f32, rng: &mut Philox) {
    let rate = f64::from(rate);
    y.zip_mut_with(&x, |y, x| *y = if rng.random_bool(rate) { 0.0 } else { x / (1.0 - rate) });
}

impl dropout::Run for Dropout {
    fn run(&self, (): &mut (), it: dropout::Inputs, out: dropout::Buffers) -> Result<()> {
        drop_out(it.x, out.y, self.rate(), it.rng);
        Ok(())
    }
}
opwright::register_kernel!(Dropout);

impl dropout_grad::Run for DropoutGrad {
    fn run(&self, (): &mut (), it: dropout_grad::Inputs, out: dropout_grad::Buffers) -> Result<()> {
        drop_out(it.grad_y, out.grad_x, self.rate(), it.rng);
        Ok(())
    }
}
opwright::register_kernel!(DropoutGrad);

impl normal::Run for Normal {
    fn run(&self, (): &mut (), it: normal::Inputs, mut out: normal::Buffers) -> Result<()> {
        process::for_each(out.draws.flat_mut().chunks_mut(64).enumerate(), |(index, row)| {
            let mut rng = it.rng.split(index);
            row.fill_with(|| rng.sample(StandardNormal));
            Ok(())
        })
    }
}
opwright::register_kernel!(Normal);

impl powers::Run for Powers {
    fn run(&self, (): &mut (), it: powers::Inputs, mut out: powers::Buffers) -> Result<()> {
        out.square.assign(&it.x.powi(2));
        out.cube.assign(&it.x.powi(3));
        Ok(())
    }
}
opwright::register_kernel!(Powers);

impl powers_grad::Run for PowersGrad {
    fn run(
        &self,
        (): &mut (),
        it: powers_grad::Inputs,
        mut out: powers_grad::Buffers,
    ) -> Result<()> {
        out.grad_x.assign(&(&it.x * &it.grad_square * 2.0));
        Ok(())
    }
}
opwright::register_kernel!(PowersGrad);

impl shift::Run for Shift {
    fn run(&self, (): &mut (), it: shift::Inputs, mut out: shift::Buffers) -> Result<()> {
        out.y.assign(&(&it.x + &aview1(self.amounts())));
        Ok(())
    }
}
opwright::register_kernel!(Shift);

impl<T: flicker::AllowedT + From<bool>> flicker::Run<T> for Flicker {
    fn run(&self, (): &mut (), mut it: flicker::Inputs<T>) -> Result<()> {
        it.y.fill(false.into());
        std::thread::sleep(Duration::from_millis(self.millis() as u64));
        it.y.fill(true.into());
        Ok(())
    }
}
opwright::register_kernel!(Flicker);

fn sleep(millis: i64) -> Result<()> {
    let end = Instant::now() + Duration::from_millis(millis as u64);
    while Instant::now() < end {
        process::check_interrupt()?;
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

impl nap::Run for Nap {
    fn run(&self, (): &mut (), it: nap::Inputs, mut out: nap::Buffers) -> Result<()> {
        out.slept[()] = it.millis[()];
        sleep(it.millis[()])
    }
}
opwright::register_kernel!(Nap);

pub struct Tallies;

impl Kernel<SlowCount> for Tallies {
    type State = [i64; 2];

    fn new(_: &SlowCount) -> Result<(Self, [i64; 2])> {
        Ok((Self, [0; 2]))
    }
}

impl slow_count::Run for Tallies {
    fn run(
        &self,
        counts: &mut [i64; 2],
        it: slow_count::Inputs,
        mut out: slow_count::Buffers,
    ) -> Result<()> {
        counts[0] += 1;
        let slept = sleep(it.millis[()]);
        counts[1] += 1;
        out.counts.flat_mut().copy_from_slice(counts);
        slept
    }
}
opwright::register_kernel!(SlowCount => Tallies);

impl threads::Run for Threads {
    fn run(&self, (): &mut (), it: threads::Inputs, mut out: threads::Buffers) -> Result<()> {
        let (count, is_ours) = (process::thread_count(0), AtomicBool::new(false));
        process::on_threads(count, &|index| {
            let thread = std::thread::current();
            is_ours.fetch_or(thread.name().is_some_and(|it| it.starts_with("opwright")), Relaxed);
            assert!(index == 0 || !it.panics[()], "as asked");
        });
        let counts = [count, process::pool().current_num_threads(), is_ours.into_inner().into()];
        out.counts.assign(&aview1(&counts.map(|it| it as i64)));
        Ok(())
    }
}
opwright::register_kernel!(Threads);
