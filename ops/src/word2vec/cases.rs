//! What the generated tests cannot tell from the specs.

use opwright::Result;
use opwright::testing::Call;

use super::spec::*;

opwright::test_with!(Skipgram, |cases| {
    let corpus = "the cat sat on the mat, and the dog sat on the cat\n".repeat(12);
    cases.example(|call| call.file("filename", corpus))
});
opwright::test_with!(NegTrain, |cases| cases.adjust(with_small_rate));
// Its threads update the weights without locks, and so in no fixed order.
opwright::test_with!(Word2vecStep, |cases| cases
    .adjust(with_small_rate)
    .example(|call| call.attr("threads", 1)));

/// At a large one, training diverges, and makes anything of a difference in rounding.
fn with_small_rate(call: Call) -> Result<Call> {
    let rate = call.reals("lr") / 100.0;
    Ok(call.with_reals("lr", &rate))
}
