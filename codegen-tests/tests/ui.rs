//! What the compiler says about each kind of mistake.
//!
//! Every case must fail: with a passing one among them, trybuild would run `cargo build`, and the
//! point is that `cargo check` is enough. `TRYBUILD=overwrite` rewrites the expected messages.

#[test]
fn mistakes_are_reported_at_their_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
