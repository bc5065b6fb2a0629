//! Each planted fault is found by the check that is meant for it, with a small call.

#[path = "../src/ops/mod.rs"]
mod ops;

use opwright::Op;
use opwright::testing::{Check, Failure, check};

use self::ops::gradients::*;
use self::ops::panics::*;
use self::ops::repeats::*;
use self::ops::states::*;

const IS_FAULTY: bool = true;

fn failure<O: Op>(seed: u64) -> Failure {
    check::<O>(seed).expect_err("the fault is found")
}

fn assert_found<O: Op>(check: Check, most_elements: usize, words: &str) {
    for seed in 0..3 {
        let failure = failure::<O>(seed);
        let inputs = O::INFO.def.inputs.iter().flat_map(|it| failure.call.tensors(&it.name));
        let elements: usize = inputs.map(|it| opwright::element_count(it.shape())).sum();
        assert!(failure.check == check && failure.problem.contains(words), "{failure}");
        assert!(elements <= most_elements, "{failure}");
        // A hash set has the same order twice by chance.
        let shows_it = || failure.call.clone().check().is_err_and(|it| it.check == check);
        assert!(check == Check::Hangs || (0..40).any(|_| shows_it()), "{failure}");
    }
}

/// Each line has the check, the most elements that the call's inputs may have, and words of the problem.
macro_rules! planted {
    ($($(#[$attribute:meta])* $test:ident: $op:ident, $check:ident, $most:literal, $words:literal;)*) => {$(
        $(#[$attribute])*
        #[test]
        fn $test() {
            assert_found::<$op>(Check::$check, $most, $words);
        }
    )*};
}

planted! {
    an_empty_row: Largest, Panics, 0, "out of bounds";
    a_tail_after_a_vector: Tail, Panics, 17, "panics.rs:";
    a_negative_id: Gather, Panics, 2, "out of bounds";
    an_absent_input: Bias, Panics, 0, "there is a bias";
    an_attr_at_its_bound: Bucket, Panics, 1, "divisor of zero";
    the_end_of_a_domain: Pick, Panics, 2, "out of bounds";
    a_wide_character: Initial, Panics, 1, "char boundary";
    a_short_list: Second, Panics, 1, "out of bounds";
    one_dtype: Bits, Panics, 0, "no case for bfloat16";
    behind_a_strict_requirement: Heads, Panics, 72, "out of bounds";
    behind_an_adjustment: Cholesky, Panics, 9, "out of bounds";
    behind_a_file: LineLength, Panics, 1, "out of bounds";
    an_endless_loop: Steps, Hangs, 0, "has not returned";

    an_output_outside_its_domain: Squash, Outputs, 1, "`y` must lie in [0, 1]";
    an_output_past_its_bound: Breaks, Outputs, 2, "at most";
    an_unsorted_output: Ends, Outputs, 2, "must be sorted";
    a_guessing_shape_function: Twice, Outputs, 0, "`infer_shapes`";

    the_order_of_a_hash_set: Unique, Repeats, 8, "in a second call";
    a_stale_buffer: Columns, Repeats, 1, "in a second call";
    randomness_beside_the_key: Noise, Repeats, 1, "with the same key";
    randomness_by_thread: Draws, Threads, 0, "on three threads";
    a_remainder_that_no_thread_has: Count, Threads, 420, "on three threads";
    a_sum_by_thread: Total, Threads, 20, "on three threads";
    #[cfg_attr(not(target_arch = "x86_64"), ignore = "there is only one level")]
    a_width_of_vectors: Squares, Vectors, 8, "no wider than";

    a_half_done_update: Bump, Refusals, 6, "afterwards input `counts`";
    a_refusal_that_counts: Budget, Refusals, 1, "its state has changed";
    a_field_that_is_not_saved: Delay, SavedState, 1, "has loaded a saved state";
    a_state_among_the_tables: Ticket, SavedState, 0, "loaded";

    a_forgotten_branch: Leaky, Gradient, 1, "finite differences";
    an_error_of_one_per_cent: Tanh, Gradient, 1, "finite differences";
    a_row_taken_twice: Take, Gradient, 3, "finite differences";
    the_wrong_rows: Embed, Gradient, 4, "finite differences";
    another_mask: Mask, Gradient, 2, "finite differences";
    a_gradient_without_its_tail: Stairs, Gradient, 9, "element 8 of `x`";
    the_sign_of_an_optional_input: Peak, Gradient, 2, "of `shift`";
    a_stricter_gradient: Scale, Gradient, 0, "cannot be negative";
    a_missing_conjugate: Square, Gradient, 1, "finite differences";
    a_second_derivative: Norm, Gradient, 1, "op NormGradGrad gives";
}

/// Holds the printed call to these very tokens, and runs them.
macro_rules! assert_pastes {
    ($op:ident, $($call:tt)*) => {
        let (failure, squeezed) = (failure::<$op>(0), |text: &str| text.replace([' ', '\n'], ""));
        assert!(squeezed(&failure.to_string()).ends_with(&squeezed(stringify!($($call)*))), "{failure}");
        let pasted = || -> opwright::Result<()> {
            $($call)*
            Ok(())
        };
        assert_eq!(pasted().unwrap_err().to_string(), failure.to_string());
    };
}

#[test]
fn a_failure_can_be_pasted_into_a_test() {
    assert_pastes!(Leaky,
        opwright::testing::Call::of::<Leaky>()
            .attr("slope", 1.0)
            .input("x", opwright::DType::Float, &[1], [-1.0])
            .check()?;
    );
    assert_pastes!(Initial,
        opwright::testing::Call::of::<Initial>().strings("words", &[1], ["Ünï ✓"]).check()?;
    );
    assert_pastes!(LineLength,
        opwright::testing::Call::of::<LineLength>()
            .file("path", "a\nbb\nccc\n")
            .input("line", opwright::DType::Int32, &[], [0])
            .check()?;
    );
}
