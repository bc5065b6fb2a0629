//! Tests that an op's spec writes for it.
//!
//! From the attrs' bounds, the `Require`s, the shapes and the domains, a seeded generator makes valid
//! calls, and puts each through every [`Check`]. A call that fails is shrunk, and printed as a [`Call`]
//! that can be pasted into a test.
//!
//! [`python_module!`](crate::python_module) and [`test_ops!`](crate::test_ops) do that for all of a
//! crate's ops, and [`test_with!`](crate::test_with) adds what no spec can state.
//!
//! ```
//! use opwright::testing::{Check, check};
//!
//! opwright::register_op! {
//!     REGISTER_OP("First").Input("x: float[n]").Output("y: float[]");
//! }
//!
//! impl first::Run for First {
//!     fn run(&self, _: &mut (), it: first::Inputs, mut out: first::Buffers) -> opwright::Result<()> {
//!         out.y[()] = it.x[0];
//!         Ok(())
//!     }
//! }
//! opwright::register_kernel!(First);
//!
//! # fn main() {
//! let failure = check::<First>(0).unwrap_err();
//! assert_eq!((failure.check, failure.call.reals("x").len()), (Check::Panics, 0));
//! # }
//! ```

mod call;
mod cases;
mod checks;
mod file;
mod findings;
mod gradient;
mod harness;
mod literal;
mod numbers;
mod outside;
mod recipe;
mod run;
mod shrink;
mod slope;
mod source;
mod suite;
mod values;

pub use self::call::Call;
pub use self::cases::{Cases, Hints};
pub use self::findings::{Check, Failure, Report};
pub use self::harness::{Gaps, check_crate, check_op};
pub use self::literal::Literal;
#[cfg(feature = "native")]
pub(crate) use self::{findings::Fault, gradient::Backward, suite::Suite};
use crate::Op;

/// Runs the generated tests of one op, on one seed.
pub fn check<O: Op>(seed: u64) -> Result<Report, Failure> {
    check_op(O::INFO, seed)
}

/// Adds a test, `generated_tests`, that [tests each of the crate's ops](crate::testing) from its spec.
///
/// It also fails for an op of which it finds no valid call. [`python_module!`](crate::python_module)
/// brings the same test, where such an op is only a warning.
///
/// `OPWRIGHT_SEED` may hold another seed than 0, or a range of them such as `0..200`. `OPWRIGHT_OP`
/// may name the one op to test.
#[macro_export]
macro_rules! test_ops {
    () => {
        $crate::test_ops!(@as generated_tests, Fail);
    };
    (@as $name:ident, $gaps:ident) => {
        #[cfg(test)]
        #[test]
        fn $name() -> $crate::Result<()> {
            $crate::testing::check_crate(::core::module_path!(), $crate::testing::Gaps::$gaps)
        }
    };
}

/// Tells the generated tests of an op what its spec cannot. See [`Cases`](crate::testing::Cases).
///
/// Write it beside the kernel, and outside `#[cfg(test)]`, so that it also serves the tests in Python.
///
/// ```
/// # opwright::register_op! {
/// #     REGISTER_OP("Lookup").Input("ids: int64[n]").Attr("vocab_file: string");
/// # }
/// opwright::test_with!(Lookup, |cases| {
///     cases.example(|call| call.file("vocab_file", "cat\ndog\n"))
/// });
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! test_with {
    ($op:ty, $add:expr $(,)?) => {
        $crate::__private::submit! {
            $crate::testing::Hints { op: <$op as $crate::Op>::INFO, add: $add }
        }
    };
}
