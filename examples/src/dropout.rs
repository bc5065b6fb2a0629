//! A random op, whose gradient draws the same numbers again.

use opwright::rand::RngExt;
use opwright::random::Philox;
use opwright::tools::blocks;
use opwright::{Flat, Float, Result, Unwritten, vectorized};

opwright::register_op! {
    /// Sets elements to 0 at random, and scales the others so that the mean stays the same.
    ///
    /// rate: The chance of each element to be dropped.
    REGISTER_OP("Dropout")
        .Input("x: T[..all]")
        .Output("y: T[..all]")
        .Attr("T: {float, double}")
        .Attr("rate: double")
        .Require("rate >= 0 && rate < 1")
        .SetIsRandom()
        .SetWritesOutputs()
        .Gradient("DropoutGrad");

    /// The gradient of `Dropout`. It gets that call's key, so no mask is kept.
    REGISTER_OP("DropoutGrad")
        .Input("grad_y: T[..all]")
        .Output("grad_x: T[..all]")
        .Attr("T: {float, double}")
        .Attr("rate: double")
        .Require("rate >= 0 && rate < 1")
        .SetIsRandom()
        .SetWritesOutputs();
}

impl<T: dropout::AllowedT> dropout::Run<T> for Dropout {
    fn run(&self, _: &mut (), it: dropout::Inputs<T>, out: dropout::Buffers<T>) -> Result<()> {
        drop_out(it.x.flat(), out.y, self.rate(), it.rng)
    }
}
opwright::register_kernel!(Dropout);

impl<T: dropout_grad::AllowedT> dropout_grad::Run<T> for DropoutGrad {
    fn run(
        &self,
        _: &mut (),
        it: dropout_grad::Inputs<T>,
        out: dropout_grad::Buffers<T>,
    ) -> Result<()> {
        drop_out(it.grad_y.flat(), out.grad_x, self.rate(), it.rng)
    }
}
opwright::register_kernel!(DropoutGrad);

fn drop_out<T: Float>(x: &[T], y: Unwritten<T>, rate: f64, rng: &Philox) -> Result<()> {
    const BLOCK: usize = 4096;
    let scale = T::from_attr(1.0 / (1.0 - rate));
    blocks(x.len(), BLOCK).for_each((x, y), |block, (x, mut y)| {
        // Each block has numbers of its own, so the threads do not matter.
        let (mut rng, mut draws) = (rng.split(block), [0_u16; BLOCK]);
        // Rounding at random makes the chance exact, although an element gets only 16 bits.
        let least_kept = (rate * 65536.0 + rng.random::<f64>()) as u32;
        rng.fill(&mut draws[..x.len()]);
        let factor = move |draw: u16| if u32::from(draw) < least_kept { T::zero() } else { scale };
        vectorized!(y.extend(x.iter().zip(&draws).map(move |(&x, &draw)| x * factor(draw))));
    })
}
