//! What makes a kernel fast, with no `unsafe` of its own.
//!
//! [`rows`] shares a loop among the host's threads, and [`vectorized!`](crate::vectorized) compiles
//! its body for each width of vector. All else here is plain arithmetic that the compiler turns into
//! vector code there, and that gives the same bits on every processor.
//!
//! ```
//! use opwright::ndarray::array;
//! use opwright::tools::{exp, reduce, rows_of, sum};
//! use opwright::{Result, vectorized};
//!
//! opwright::register_op! {
//!     REGISTER_OP("Softmax").Input("x: float[..batch, d]").Output("y: float[..batch, d]")
//!         .SetWritesOutputs();
//! }
//!
//! impl softmax::Run for Softmax {
//!     fn run(&self, _: &mut (), it: softmax::Inputs, out: softmax::Buffers) -> Result<()> {
//!         rows_of(&it.x).for_each((it.x, out.y), |_, (x, y)| {
//!             vectorized!({
//!                 let most = reduce([x], f32::MIN, |[x]| x, f32::max);
//!                 let y = y.fill(x.iter().map(|x| exp(x - most)));
//!                 let scale = sum([y], |[y]| y).recip();
//!                 y.iter_mut().for_each(|y| *y *= scale);
//!             })
//!         })
//!     }
//! }
//! opwright::register_kernel!(Softmax);
//!
//! # fn main() -> Result<()> {
//! let y = opwright::op!(Softmax)?.kernel()?.run(&array![[3.0, 3.0]])?;
//! assert_eq!(y, array![[0.5, 0.5]].into_dyn());
//! # Ok(())
//! # }
//! ```

mod arrays;
mod math;
mod prefetch;
mod reduce;
mod rows;
mod scratch;
mod total;
pub(crate) mod vectors;
mod wide;

/// Explicit vectors, for `vectorized!(simd => ...)`.
#[cfg(feature = "simd")]
pub use fearless_simd as simd;

pub use self::arrays::Arrays;
pub use self::math::{Elementary, exp, exp_m1, ln, ln_1p};
pub use self::prefetch::prefetch;
pub use self::reduce::{reduce, sum};
pub use self::rows::{Rows, blocks, rows, rows_of};
pub use self::scratch::{Scratch, scratch};
pub use self::total::Total;
pub use self::vectors::{Level, on_every_level};
pub use self::wide::Wide;
