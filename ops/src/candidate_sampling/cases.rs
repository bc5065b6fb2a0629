//! What the generated tests cannot tell from the specs.

use super::FixedUnigramCandidateSampler;

// The weights must come to the range.
opwright::test_with!(FixedUnigramCandidateSampler, |cases| {
    let weights = || (1..=70).map(|rank| 1.0 / f64::from(rank)).collect::<Vec<_>>();
    cases
        .example(|call| {
            call.attr("unigrams", weights()).attr("range_max", 70).attr("num_reserved_ids", 0)
        })
        .example(|call| {
            call.attr("unigrams", [3.0, 0.0, 1.0]).attr("range_max", 5).attr("num_reserved_ids", 2)
        })
        .example(|call| {
            call.file("vocab_file", "a,5\nb,1\nc,2\n")
                .attr("range_max", 3)
                .attr("num_reserved_ids", 0)
        })
        .example(|call| call)
});
