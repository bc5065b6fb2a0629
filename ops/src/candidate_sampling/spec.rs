//! The specs of the candidate samplers.

opwright::register_op! {
    /// Draws classes that are all equally likely.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Whether to draw until all classes differ. Expected counts are then estimates.
    /// range_max: Classes lie in `[0, range_max)`.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("UniformCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..range_max")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("range_max: int >= 1")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("!unique || num_sampled <= range_max")
        .SetIsRandom();

    /// Draws classes by Zipf's law, for ids that are sorted by falling frequency.
    ///
    /// Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Whether to draw until all classes differ. Expected counts are then estimates.
    /// range_max: Classes lie in `[0, range_max)`.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("LogUniformCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..range_max")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("range_max: int >= 1")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("!unique || num_sampled <= range_max")
        .SetIsRandom();

    /// Draws classes as often as they have been true so far.
    ///
    /// Every count starts at 1. Each call draws first and counts its true classes after, until the
    /// counts add up to 2^31 - 1.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Whether to draw until all classes differ. Expected counts are then estimates.
    /// range_max: Classes lie in `[0, range_max)`.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("LearnedUnigramCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..range_max")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("range_max: int >= 1")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("!unique || num_sampled <= range_max")
        .Require("range_max <= 1073741824")
        .SetIsStateful()
        .SetIsRandom();

    /// The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.
    ///
    /// Here it is as safe to share between threads as any op.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Whether to draw until all classes differ. Expected counts are then estimates.
    /// range_max: Classes lie in `[0, range_max)`.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("ThreadUnsafeUnigramCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..range_max")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("range_max: int >= 1")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("!unique || num_sampled <= range_max")
        .Require("range_max <= 1073741824")
        .SetIsStateful()
        .SetIsRandom();

    /// Draws classes by weights that are given in a list or in a file.
    ///
    /// The reserved ids come first and the weights follow. A shard takes every `num_shards`th of
    /// those, and its classes are positions within the shard, so `range_max` is the shard's size.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Whether to draw until all classes differ. Expected counts are then estimates.
    /// range_max: Classes lie in `[0, range_max)`.
    /// vocab_file: A file with a class a line, whose last field is the weight. Blank lines and a
    ///   header take no id.
    /// distortion: The power that weights are raised to. At 0 all are equal, zero weights included.
    /// num_reserved_ids: Ids before the first weight, which have weight 0.
    /// num_shards: Parts that the classes are dealt into.
    /// shard: The part that this sampler draws from.
    /// unigrams: The weights, in place of `vocab_file`.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("FixedUnigramCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..range_max")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("range_max: int >= 1")
        .Attr("vocab_file: string = ''")
        .Attr("distortion: float = 1.0")
        .Attr("num_reserved_ids: int = 0")
        .Attr("num_shards: int >= 1 = 1")
        .Attr("shard: int >= 0 = 0")
        .Attr("unigrams: list(float) = []")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("!unique || num_sampled <= range_max")
        .Require("(len(vocab_file) > 0) != (len(unigrams) > 0)")
        .Require("range_max <= 2147483647")
        .Require("distortion > -inf && distortion < inf")
        .Require("num_reserved_ids >= 0")
        .Require("shard < num_shards")
        .SetIsRandom();

    /// Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.
    ///
    /// With it a sampled loss becomes the full loss, which is useful in tests.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes drawn, which the whole batch shares.
    /// true_expected_count: How often each true class is expected to occur in a sample.
    /// sampled_expected_count: How often each drawn class is expected to occur in a sample.
    /// num_true: True classes an example.
    /// num_sampled: Classes to draw.
    /// unique: Has no effect, since the classes always differ.
    /// seed: Has no effect.
    /// seed2: Has no effect.
    REGISTER_OP("AllCandidateSampler")
        .Input("true_classes: int64[batch, num_true] in 0..num_sampled")
        .Output("sampled_candidates: int64[num_sampled]")
        .Output("true_expected_count: float[batch, num_true]")
        .Output("sampled_expected_count: float[num_sampled]")
        .Attr("num_true: int >= 1")
        .Attr("num_sampled: int >= 1")
        .Attr("unique: bool")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .SetIsRandom();

    /// Finds the sampled candidates that are true classes, so that a loss can leave them out.
    ///
    /// There is one hit for each true class and each position that holds it, in that order.
    ///
    /// true_classes: The right classes of each example.
    /// sampled_candidates: The classes that a sampler drew.
    /// indices: Each hit's row in `true_classes`.
    /// ids: Each hit's position in `sampled_candidates`.
    /// weights: The lowest finite float, to add to each hit's logit.
    /// num_true: True classes an example.
    /// seed: Has no effect.
    /// seed2: Has no effect.
    REGISTER_OP("ComputeAccidentalHits")
        .Input("true_classes: int64[batch, num_true]")
        .Input("sampled_candidates: int64[num_sampled]")
        .Output("indices: int32[?hits]")
        .Output("ids: int64[?hits]")
        .Output("weights: float[?hits]")
        .Attr("num_true: int")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("batch <= 2147483647 && num_sampled <= 2147483647");
}
