//! The random numbers of ops that are marked `.SetIsRandom()`.
//!
//! Such an op is a function of its inputs and of one [`Key`]. Whoever calls it supplies the key, so
//! that seeding, recomputation and worker processes are the caller's to control. The kernel draws
//! from `inputs.rng`, a [`Philox`] that starts at that key.
//!
//! ```
//! use opwright::ndarray::{Array1, Zip};
//! use opwright::rand::RngExt;
//! use opwright::random::{Key, Stream};
//!
//! opwright::register_op! {
//!     REGISTER_OP("Jitter").Input("x: float[n]").Output("y: float[n]").SetIsRandom();
//! }
//!
//! impl jitter::Run for Jitter {
//!     fn run(&self, _: &mut (), it: jitter::Inputs, out: jitter::Buffers) -> opwright::Result<()> {
//!         Zip::from(out.y).and(it.x).for_each(|y, x| *y = x + it.rng.random_range(-0.5..0.5));
//!         Ok(())
//!     }
//! }
//! opwright::register_kernel!(Jitter);
//!
//! # fn main() -> opwright::Result<()> {
//! let (mut jitter, x) = (opwright::op!(Jitter)?.kernel()?, Array1::zeros(8));
//! assert_ne!(jitter.run(&x)?, jitter.run(&x)?);
//!
//! let mut with_key = |key| {
//!     jitter.state.stream = Stream::at(key);
//!     jitter.run(&x)
//! };
//! assert_eq!(with_key(Key::new(1, 2))?, with_key(Key::new(1, 2))?);
//! # Ok(())
//! # }
//! ```

mod blocks;
mod key;
mod philox;
mod stream;

pub use self::key::Key;
pub use self::philox::Philox;
pub use self::stream::{RandomState, Stream};
