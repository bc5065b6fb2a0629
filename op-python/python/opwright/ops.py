# fmt: off
"""The ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from . import _native

_SPECS = _native.specs("edbeb0895b62874e")

__all__ = [
    "Add",
    "AddV2",
    "AllCandidateSampler",
    "AllCandidateSamplerOutputs",
    "AllCandidateSamplerShapes",
    "Cast",
    "ComputeAccidentalHits",
    "ComputeAccidentalHitsOutputs",
    "ComputeAccidentalHitsShapes",
    "FixedUnigramCandidateSampler",
    "FixedUnigramCandidateSamplerOutputs",
    "FixedUnigramCandidateSamplerShapes",
    "LearnedUnigramCandidateSampler",
    "LearnedUnigramCandidateSamplerOutputs",
    "LearnedUnigramCandidateSamplerShapes",
    "LogUniformCandidateSampler",
    "LogUniformCandidateSamplerOutputs",
    "LogUniformCandidateSamplerShapes",
    "Maximum",
    "Mul",
    "NegTrain",
    "RealDiv",
    "Skipgram",
    "SkipgramOutputs",
    "SkipgramShapes",
    "Sub",
    "TextBatch",
    "TextBatchOutputs",
    "TextBatchShapes",
    "ThreadUnsafeUnigramCandidateSampler",
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    "ThreadUnsafeUnigramCandidateSamplerShapes",
    "UniformCandidateSampler",
    "UniformCandidateSamplerOutputs",
    "UniformCandidateSamplerShapes",
    "Word2vecStep",
    "Word2vecStepOutputs",
    "Word2vecStepShapes",
    "WpmDecode",
    "WpmEncode",
    "WpmEncodeOutputs",
    "WpmEncodeShapes",
    "WpmPad",
    "WpmPadOutputs",
    "WpmPadShapes",
    "add",
    "add_v2",
    "all_candidate_sampler",
    "cast",
    "compute_accidental_hits",
    "fixed_unigram_candidate_sampler",
    "learned_unigram_candidate_sampler",
    "log_uniform_candidate_sampler",
    "maximum",
    "mul",
    "neg_train",
    "real_div",
    "skipgram",
    "sub",
    "text_batch",
    "thread_unsafe_unigram_candidate_sampler",
    "uniform_candidate_sampler",
    "word2vec_step",
    "wpm_decode",
    "wpm_encode",
    "wpm_pad",
]


# Quicker than a named tuple's own `_make`.
_new = tuple.__new__


class _Op:
    def __repr__(self):
        return self._kernel.describe()


def _attr(name):
    return property(lambda self: self._kernel.attr(name))


class Add(_Op):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined."""

    def __init__(self):
        self._kernel = _SPECS["Add"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["Add"].function
def add(x, y, name=None):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["Add"].run(name, x, y)


class AddV2(_Op):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["AddV2"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["AddV2"].function
def add_v2(x, y, name=None):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["AddV2"].run(name, x, y)


AllCandidateSamplerOutputs = namedtuple(
    "AllCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


AllCandidateSamplerShapes = namedtuple(
    "AllCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class AllCandidateSampler(_Op):
    """Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.

    With it a sampled loss becomes the full loss, which is useful in tests.

    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Has no effect, since the classes always differ.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, num_sampled, unique, seed=0, seed2=0):
        self._kernel = _SPECS["AllCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..num_sampled`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(AllCandidateSamplerOutputs, self._kernel.run_random(rng, true_classes))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(AllCandidateSamplerShapes, self._kernel.infer_shapes(true_classes))


def all_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.

    With it a sampled loss becomes the full loss, which is useful in tests.

    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true] in 0..num_sampled`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Has no effect, since the classes always differ.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(AllCandidateSamplerOutputs, _SPECS["AllCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        seed,
        seed2,
    ))


class Cast(_Op):
    """Converts each element to another dtype.

    Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    as 0. A complex number gives its real part, and whatever is not 0 is true.

    Args:
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
    """

    DstT = _attr("DstT")
    Truncate = _attr("Truncate")

    def __init__(self, DstT, Truncate=False):
        self._kernel = _SPECS["Cast"].kernel(DstT, Truncate)

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `SrcT[..batch]`.
                Gives `SrcT`: `type`.

        Returns:
            y: `DstT[..batch]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def cast(x, DstT, Truncate=False, name=None):
    """Converts each element to another dtype.

    Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    as 0. A complex number gives its real part, and whatever is not 0 is true.

    Args:
        x: `SrcT[..batch]`.
            Gives `SrcT`: `type`.
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
        name: Has no effect on an op without state.

    Returns:
        y: `DstT[..batch]`.
    """
    return _SPECS["Cast"].run(name, x, DstT, Truncate)


ComputeAccidentalHitsOutputs = namedtuple(
    "ComputeAccidentalHitsOutputs",
    ["indices", "ids", "weights"],
)


ComputeAccidentalHitsShapes = namedtuple(
    "ComputeAccidentalHitsShapes",
    ["indices", "ids", "weights"],
)


class ComputeAccidentalHits(_Op):
    """Finds the sampled candidates that are true classes, so that a loss can leave them out.

    There is one hit for each true class and each position that holds it, in that order.

    Requires `batch <= 2147483647 && num_sampled <= 2147483647`.

    Args:
        num_true: `int`. True classes an example.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
    """

    num_true = _attr("num_true")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, seed=0, seed2=0):
        self._kernel = _SPECS["ComputeAccidentalHits"].kernel(num_true, seed, seed2)

    def __call__(self, true_classes, sampled_candidates):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            sampled_candidates: `int64[num_sampled]`. The classes that a sampler drew.

        Returns:
            indices: `int32[?hits]`. Each hit's row in `true_classes`.
            ids: `int64[?hits]`. Each hit's position in `sampled_candidates`.
            weights: `float[?hits]`. The lowest finite float, to add to each hit's logit.
        """
        return _new(ComputeAccidentalHitsOutputs, self._kernel.run(
            true_classes,
            sampled_candidates,
        ))

    def infer_shapes(self, true_classes=None, sampled_candidates=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(ComputeAccidentalHitsShapes, self._kernel.infer_shapes(
            true_classes,
            sampled_candidates,
        ))


def compute_accidental_hits(
    true_classes,
    sampled_candidates,
    num_true,
    seed=0,
    seed2=0,
    name=None,
):
    """Finds the sampled candidates that are true classes, so that a loss can leave them out.

    There is one hit for each true class and each position that holds it, in that order.

    Requires `batch <= 2147483647 && num_sampled <= 2147483647`.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        sampled_candidates: `int64[num_sampled]`. The classes that a sampler drew.
        num_true: `int`. True classes an example.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
        name: Has no effect on an op without state.

    Returns:
        indices: `int32[?hits]`. Each hit's row in `true_classes`.
        ids: `int64[?hits]`. Each hit's position in `sampled_candidates`.
        weights: `float[?hits]`. The lowest finite float, to add to each hit's logit.
    """
    return _new(ComputeAccidentalHitsOutputs, _SPECS["ComputeAccidentalHits"].run(
        name,
        true_classes,
        sampled_candidates,
        num_true,
        seed,
        seed2,
    ))


FixedUnigramCandidateSamplerOutputs = namedtuple(
    "FixedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


FixedUnigramCandidateSamplerShapes = namedtuple(
    "FixedUnigramCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class FixedUnigramCandidateSampler(_Op):
    """Draws classes by weights that are given in a list or in a file.

    The reserved ids come first and the weights follow. A shard takes every `num_shards`th of
    those, and its classes are positions within the shard, so `range_max` is the shard's size.

    Requires `!unique || num_sampled <= range_max`.
    Requires `(len(vocab_file) > 0) != (len(unigrams) > 0)`.
    Requires `range_max <= 2147483647`.
    Requires `distortion > -inf && distortion < inf`.
    Requires `num_reserved_ids >= 0`.
    Requires `shard < num_shards`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        vocab_file: `string`, default `''`. A file with a class a line, whose last field is the weight. Blank lines and a
            header take no id.
        distortion: `float`, default `1.0`. The power that weights are raised to. At 0 all are equal, zero weights included.
        num_reserved_ids: `int`, default `0`. Ids before the first weight, which have weight 0.
        num_shards: `int >= 1`, default `1`. Parts that the classes are dealt into.
        shard: `int >= 0`, default `0`. The part that this sampler draws from.
        unigrams: `list(float)`, default `[]`. The weights, in place of `vocab_file`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    range_max = _attr("range_max")
    vocab_file = _attr("vocab_file")
    distortion = _attr("distortion")
    num_reserved_ids = _attr("num_reserved_ids")
    num_shards = _attr("num_shards")
    shard = _attr("shard")
    unigrams = _attr("unigrams")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(
        self,
        num_true,
        num_sampled,
        unique,
        range_max,
        vocab_file="",
        distortion=1.0,
        num_reserved_ids=0,
        num_shards=1,
        shard=0,
        unigrams=[],  # noqa: B006
        seed=0,
        seed2=0,
    ):
        self._kernel = _SPECS["FixedUnigramCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            range_max,
            vocab_file,
            distortion,
            num_reserved_ids,
            num_shards,
            shard,
            unigrams,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(FixedUnigramCandidateSamplerOutputs, self._kernel.run_random(rng, true_classes))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(FixedUnigramCandidateSamplerShapes, self._kernel.infer_shapes(true_classes))


def fixed_unigram_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    range_max,
    vocab_file="",
    distortion=1.0,
    num_reserved_ids=0,
    num_shards=1,
    shard=0,
    unigrams=[],  # noqa: B006
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Draws classes by weights that are given in a list or in a file.

    The reserved ids come first and the weights follow. A shard takes every `num_shards`th of
    those, and its classes are positions within the shard, so `range_max` is the shard's size.

    Requires `!unique || num_sampled <= range_max`.
    Requires `(len(vocab_file) > 0) != (len(unigrams) > 0)`.
    Requires `range_max <= 2147483647`.
    Requires `distortion > -inf && distortion < inf`.
    Requires `num_reserved_ids >= 0`.
    Requires `shard < num_shards`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        vocab_file: `string`, default `''`. A file with a class a line, whose last field is the weight. Blank lines and a
            header take no id.
        distortion: `float`, default `1.0`. The power that weights are raised to. At 0 all are equal, zero weights included.
        num_reserved_ids: `int`, default `0`. Ids before the first weight, which have weight 0.
        num_shards: `int >= 1`, default `1`. Parts that the classes are dealt into.
        shard: `int >= 0`, default `0`. The part that this sampler draws from.
        unigrams: `list(float)`, default `[]`. The weights, in place of `vocab_file`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(FixedUnigramCandidateSamplerOutputs, _SPECS["FixedUnigramCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        vocab_file,
        distortion,
        num_reserved_ids,
        num_shards,
        shard,
        unigrams,
        seed,
        seed2,
    ))


LearnedUnigramCandidateSamplerOutputs = namedtuple(
    "LearnedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


LearnedUnigramCandidateSamplerShapes = namedtuple(
    "LearnedUnigramCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class LearnedUnigramCandidateSampler(_Op):
    """Draws classes as often as they have been true so far.

    Every count starts at 1. Each call draws first and counts its true classes after, until the
    counts add up to 2^31 - 1.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    range_max = _attr("range_max")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        self._kernel = _SPECS["LearnedUnigramCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(LearnedUnigramCandidateSamplerOutputs, self._kernel.run_random(
            rng,
            true_classes,
        ))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(LearnedUnigramCandidateSamplerShapes, self._kernel.infer_shapes(true_classes))


def learned_unigram_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    range_max,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Draws classes as often as they have been true so far.

    Every count starts at 1. Each call draws first and counts its true classes after, until the
    counts add up to 2^31 - 1.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(LearnedUnigramCandidateSamplerOutputs, _SPECS["LearnedUnigramCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    ))


LogUniformCandidateSamplerOutputs = namedtuple(
    "LogUniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


LogUniformCandidateSamplerShapes = namedtuple(
    "LogUniformCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class LogUniformCandidateSampler(_Op):
    """Draws classes by Zipf's law, for ids that are sorted by falling frequency.

    Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    range_max = _attr("range_max")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        self._kernel = _SPECS["LogUniformCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(LogUniformCandidateSamplerOutputs, self._kernel.run_random(rng, true_classes))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(LogUniformCandidateSamplerShapes, self._kernel.infer_shapes(true_classes))


def log_uniform_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    range_max,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Draws classes by Zipf's law, for ids that are sorted by falling frequency.

    Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(LogUniformCandidateSamplerOutputs, _SPECS["LogUniformCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    ))


class Maximum(_Op):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN."""

    def __init__(self):
        self._kernel = _SPECS["Maximum"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["Maximum"].function
def maximum(x, y, name=None):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["Maximum"].run(name, x, y)


class Mul(_Op):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["Mul"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["Mul"].function
def mul(x, y, name=None):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["Mul"].run(name, x, y)


class NegTrain(_Op):
    """Takes one step of skip-gram training with negative sampling for each pair, in order.

    Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

    Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
    Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        vocab_count: `list(int)`. How often each word occurs.
        num_negative_samples: `int`. Negatives a pair.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    vocab_count = _attr("vocab_count")
    num_negative_samples = _attr("num_negative_samples")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, vocab_count, num_negative_samples, seed=0, seed2=0):
        self._kernel = _SPECS["NegTrain"].kernel(vocab_count, num_negative_samples, seed, seed2)

    def __call__(self, w_in, w_out, examples, labels, lr, *, rng=None):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch] in 0..len(vocab_count)`. The centre word of each pair.
            labels: `int32[batch] in 0..len(vocab_count)`. Its neighbour.
            lr: `float[]`. The learning rate.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.
        """
        return self._kernel.run_random(rng, w_in, w_out, examples, labels, lr)

    def infer_shapes(self, w_in=None, w_out=None, examples=None, labels=None, lr=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(w_in, w_out, examples, labels, lr)


def neg_train(
    w_in,
    w_out,
    examples,
    labels,
    lr,
    vocab_count,
    num_negative_samples,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Takes one step of skip-gram training with negative sampling for each pair, in order.

    Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

    Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
    Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
        w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
        examples: `int32[batch] in 0..len(vocab_count)`. The centre word of each pair.
        labels: `int32[batch] in 0..len(vocab_count)`. Its neighbour.
        lr: `float[]`. The learning rate.
        vocab_count: `list(int)`. How often each word occurs.
        num_negative_samples: `int`. Negatives a pair.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.
    """
    return _SPECS["NegTrain"].run_random(
        rng,
        name,
        w_in,
        w_out,
        examples,
        labels,
        lr,
        vocab_count,
        num_negative_samples,
        seed,
        seed2,
    )


class RealDiv(_Op):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.
    """

    def __init__(self):
        self._kernel = _SPECS["RealDiv"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["RealDiv"].function
def real_div(x, y, name=None):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["RealDiv"].run(name, x, y)


SkipgramOutputs = namedtuple(
    "SkipgramOutputs",
    ["vocab_word", "vocab_freq", "words_per_epoch", "current_epoch", "total_words_processed", "examples", "labels"],
)


SkipgramShapes = namedtuple(
    "SkipgramShapes",
    ["vocab_word", "vocab_freq", "words_per_epoch", "current_epoch", "total_words_processed", "examples", "labels"],
)


class Skipgram(_Op):
    """Reads a corpus, and returns batches of (word, neighbour) pairs from it without end.

    Words are split at ASCII white space, and line ends are no different from spaces. Words are
    numbered by falling count, ties by first appearance. Id 0 is `UNK`, which stands for all
    words under `min_count`. Pairs are made 3000 ahead, and the two counters include those.

    Requires `batch_size >= 0`.
    Requires `window_size >= 1 && window_size <= 2147483647`.
    Requires `subsample >= 0`.
    Stateful: equal calls may give different results.

    Args:
        filename: `string`. The corpus: a text file of at least `10 * window_size` words, perhaps compressed.
        batch_size: `int`. Pairs a call.
        window_size: `int`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        min_count: `int`, default `5`. Words that occur less often become `UNK`.
        subsample: `float`, default `0.001`. A word whose share of the corpus is `f` is kept with probability
            `sqrt(subsample / f) + subsample / f`. At 0, all are kept.
        seed: `int`, default `0`. With `seed2`, picks the random stream. Two zeros give TensorFlow's, in every run.
        seed2: `int`, default `0`. The second half of the seed.
    """

    filename = _attr("filename")
    batch_size = _attr("batch_size")
    window_size = _attr("window_size")
    min_count = _attr("min_count")
    subsample = _attr("subsample")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(
        self,
        filename,
        batch_size,
        window_size=5,
        min_count=5,
        subsample=0.001,
        seed=0,
        seed2=0,
    ):
        self._kernel = _SPECS["Skipgram"].kernel(
            filename,
            batch_size,
            window_size,
            min_count,
            subsample,
            seed,
            seed2,
        )

    def __call__(self):
        """Runs the op.

        Returns:
            vocab_word: `string[?vocab]`. Each id's word.
            vocab_freq: `int32[?vocab]`. How often each id occurs in the corpus.
            words_per_epoch: `int64[]`. The length of the corpus, in words.
            current_epoch: `int32[]`. How many times the corpus has been read to its end.
            total_words_processed: `int64[]`. Words that have been the centre of a window. Those that
                subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
            examples: `int32[batch_size]`. The centre word of each pair.
            labels: `int32[batch_size]`. Its neighbour.
        """
        return _new(SkipgramOutputs, self._kernel.run())

    def infer_shapes(self):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(SkipgramShapes, self._kernel.infer_shapes())


def skipgram(
    filename,
    batch_size,
    window_size=5,
    min_count=5,
    subsample=0.001,
    seed=0,
    seed2=0,
    name=None,
):
    """Reads a corpus, and returns batches of (word, neighbour) pairs from it without end.

    Words are split at ASCII white space, and line ends are no different from spaces. Words are
    numbered by falling count, ties by first appearance. Id 0 is `UNK`, which stands for all
    words under `min_count`. Pairs are made 3000 ahead, and the two counters include those.

    Requires `batch_size >= 0`.
    Requires `window_size >= 1 && window_size <= 2147483647`.
    Requires `subsample >= 0`.
    Stateful: equal calls may give different results.

    Args:
        filename: `string`. The corpus: a text file of at least `10 * window_size` words, perhaps compressed.
        batch_size: `int`. Pairs a call.
        window_size: `int`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        min_count: `int`, default `5`. Words that occur less often become `UNK`.
        subsample: `float`, default `0.001`. A word whose share of the corpus is `f` is kept with probability
            `sqrt(subsample / f) + subsample / f`. At 0, all are kept.
        seed: `int`, default `0`. With `seed2`, picks the random stream. Two zeros give TensorFlow's, in every run.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        vocab_word: `string[?vocab]`. Each id's word.
        vocab_freq: `int32[?vocab]`. How often each id occurs in the corpus.
        words_per_epoch: `int64[]`. The length of the corpus, in words.
        current_epoch: `int32[]`. How many times the corpus has been read to its end.
        total_words_processed: `int64[]`. Words that have been the centre of a window. Those that
            subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
        examples: `int32[batch_size]`. The centre word of each pair.
        labels: `int32[batch_size]`. Its neighbour.
    """
    return _new(SkipgramOutputs, _SPECS["Skipgram"].run(
        name,
        filename,
        batch_size,
        window_size,
        min_count,
        subsample,
        seed,
        seed2,
    ))


class Sub(_Op):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["Sub"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


@_SPECS["Sub"].function
def sub(x, y, name=None):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T[..a]`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
        y: `T[..b]`.
        name: Has no effect on an op without state.

    Returns:
        z: `T[..broadcast(a, b)]`.
    """
    return _SPECS["Sub"].run(name, x, y)


TextBatchOutputs = namedtuple(
    "TextBatchOutputs",
    ["x", "x_seqlens", "sents1", "decoder_input", "y", "y_seqlens", "sents2", "rows", "labels", "scores", "id_lists", "id_list_lens", "texts", "counts"],
)


TextBatchShapes = namedtuple(
    "TextBatchShapes",
    ["x", "x_seqlens", "sents1", "decoder_input", "y", "y_seqlens", "sents2", "rows", "labels", "scores", "id_lists", "id_list_lens", "texts", "counts"],
)


class TextBatch(_Op):
    """Reads aligned sentences, and returns padded batches of their token ids, pass after pass.

    A sample is one row of every field. A field is the lines of a file, a column of a CSV or TSV
    file, or part of `lines`. Without a target, the source stands in for it. The outputs for
    the further fields have a leading dim over the fields of their kind.

    Requires `merge_prob1 >= 0 && merge_prob1 <= 1 && merge_prob2 >= 0 && merge_prob2 <= 1`.
    Requires `len(files) == len(fields) || len(files) == 0`.
    Requires `len(columns) == len(files) || len(columns) == 0`.
    Requires `len(vocab_file) == 0 || len(vocab) == 0`.
    Requires `!repeat || batch_size <= 1048576`.
    Requires `!pad_to_maxlen || maxlen1 <= 1048576 && maxlen2 <= 1048576`.
    Requires `num_rows <= 2147483647 && pad_id <= 2147483647`.
    Requires `shard_id < num_shards && num_shards <= 1048576`.
    Requires `seek_len == 0 || seek_len == 2`.
    Stateful: equal calls may give different results.

    Args:
        batch_size: `int >= 1`. Samples a batch, in each shard.
        files: `list(string)`, default `[]`. Each field's file, or `''` if it is part of `lines`.
        vocab_file: `string`, default `''`. A token a line, perhaps followed by a score. A token's id is its position. The
            tokens `<unk>`, `<s>` and `</s>` must be there.
        maxlen1: `int >= 0`, default `2147483647`. A sample is dropped if its row of `x` would be longer.
        maxlen2: `int >= 0`, default `2147483647`. A sample is dropped if its row of `y` would be longer.
        shuffle: `bool`, default `false`. Whether each pass takes the samples in a new random order.
        repeat: `bool`, default `false`. Whether the last batch of a pass is filled from the next pass, rather than short.
        seed: `int`, default `0`. Fixes the order of each pass. All shards need the same.
        fields: `list({'source', 'target', 'label', 'score', 'ids', 'text'})`, default `['source', 'target']`. What each field holds.
        columns: `list(string)`, default `[]`. Empty, or for each field `''` or its column: a name in the header, or `#0` for the
            first column of a table without a header.
        lines: `list(string)`, default `[]`. The rows of the fields without a file, one field after another.
        line_counts: `list(int)`, default `[]`. How many of `lines` each of those fields has.
        num_rows: `int >= -1`, default `-1`. How many rows there must be, or -1. Without fields, this many are batched.
        vocab: `list(string)`, default `[]`. The tokens, in place of `vocab_file`. If `<pad>`, `<unk>`, `<s>` and `</s>` are all
            missing, they are put first.
        tokens1: `{'words', 'chars', 'pieces'}`, default `'words'`. Whether the source is split at white space, into characters, or into word pieces.
        tokens2: `{'words', 'chars', 'pieces'}`, default `'words'`. The same for the target.
        markers: `bool`, default `true`. Whether `<s>` and `</s>` are added.
        pad_id: `int >= -1`, default `-1`. What rows are padded with. At -1 it is 0, and token 0 must be `<pad>`; but word
            pieces are padded with `<pad>` wherever it stands, or else with `</s>`.
        pad_to_maxlen: `bool`, default `false`. Whether rows are padded to `maxlen1` and `maxlen2`, not to the batch's longest.
        drop_remainder: `bool`, default `false`. Whether a pass ends before a step at which any shard's batch would be short.
        num_shards: `int >= 1`, default `1`. How many workers or devices share each pass.
        shard_id: `int >= 0`, default `0`. This one, which takes every `num_shards`th sample.
        encoding: `string`, default `'utf-8'`. The encoding of `files`.
        separator: `string`, default `''`. What stands between the cells of a table, or `''` to settle that from the file.
        header: `{'auto', 'yes', 'no'}`, default `'auto'`. Whether tables, and files of labels or scores, have a row of names.
        decimal: `string`, default `''`. The decimal mark, or `''` to settle that from each file.
        pieces1: `list(string)`, default `[]`. The source's word pieces, in place of the vocabulary.
        pieces2: `list(string)`, default `[]`. The same for the target.
        merge_prob1: `float`, default `1.0`. As for `WpmEncode`. Below 1, the source is cut anew for each batch, with draws
            that `seed` fixes. A row that would then be too long gets all its merges.
        merge_prob2: `float`, default `1.0`. The same for the target.
        bucket_by_length: `bool`, default `false`. Whether each batch takes samples of about one length.
    """

    batch_size = _attr("batch_size")
    files = _attr("files")
    vocab_file = _attr("vocab_file")
    maxlen1 = _attr("maxlen1")
    maxlen2 = _attr("maxlen2")
    shuffle = _attr("shuffle")
    repeat = _attr("repeat")
    seed = _attr("seed")
    fields = _attr("fields")
    columns = _attr("columns")
    lines = _attr("lines")
    line_counts = _attr("line_counts")
    num_rows = _attr("num_rows")
    vocab = _attr("vocab")
    tokens1 = _attr("tokens1")
    tokens2 = _attr("tokens2")
    markers = _attr("markers")
    pad_id = _attr("pad_id")
    pad_to_maxlen = _attr("pad_to_maxlen")
    drop_remainder = _attr("drop_remainder")
    num_shards = _attr("num_shards")
    shard_id = _attr("shard_id")
    encoding = _attr("encoding")
    separator = _attr("separator")
    header = _attr("header")
    decimal = _attr("decimal")
    pieces1 = _attr("pieces1")
    pieces2 = _attr("pieces2")
    merge_prob1 = _attr("merge_prob1")
    merge_prob2 = _attr("merge_prob2")
    bucket_by_length = _attr("bucket_by_length")

    def __init__(
        self,
        batch_size,
        files=[],  # noqa: B006
        vocab_file="",
        maxlen1=2147483647,
        maxlen2=2147483647,
        shuffle=False,
        repeat=False,
        seed=0,
        fields=["source", "target"],  # noqa: B006
        columns=[],  # noqa: B006
        lines=[],  # noqa: B006
        line_counts=[],  # noqa: B006
        num_rows=-1,
        vocab=[],  # noqa: B006
        tokens1="words",
        tokens2="words",
        markers=True,
        pad_id=-1,
        pad_to_maxlen=False,
        drop_remainder=False,
        num_shards=1,
        shard_id=0,
        encoding="utf-8",
        separator="",
        header="auto",
        decimal="",
        pieces1=[],  # noqa: B006
        pieces2=[],  # noqa: B006
        merge_prob1=1.0,
        merge_prob2=1.0,
        bucket_by_length=False,
    ):
        self._kernel = _SPECS["TextBatch"].kernel(
            batch_size,
            files,
            vocab_file,
            maxlen1,
            maxlen2,
            shuffle,
            repeat,
            seed,
            fields,
            columns,
            lines,
            line_counts,
            num_rows,
            vocab,
            tokens1,
            tokens2,
            markers,
            pad_id,
            pad_to_maxlen,
            drop_remainder,
            num_shards,
            shard_id,
            encoding,
            separator,
            header,
            decimal,
            pieces1,
            pieces2,
            merge_prob1,
            merge_prob2,
            bucket_by_length,
        )

    def __call__(self, seek):
        """Runs the op.

        Args:
            seek: `int64[seek_len] in 0..`. Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.

        Returns:
            x: `int32[?batch, ?]`. The source and `</s>`.
            x_seqlens: `int32[?batch]`. The length of each row of `x` before its padding.
            sents1: `string[?batch]`. The source sentences, trimmed.
            decoder_input: `int32[?batch, ?width]`. `<s>` and the target.
            y: `int32[?batch, ?width]`. The target and `</s>`.
            y_seqlens: `int32[?batch]`. The length of each row of `y` before its padding.
            sents2: `string[?batch]`. The target sentences, trimmed.
            rows: `int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own.
            labels: `int64[?, ?batch]`. The `label` fields, which hold an integer a row.
            scores: `float[?, ?batch]`. The `score` fields, which hold a number a row.
            id_lists: `int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0.
            id_list_lens: `int32[?lists, ?batch]`. Their lengths.
            texts: `string[?, ?batch]`. The `text` fields, trimmed.
            counts: `int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
                are dropped as too long, and those that are kept with a blank sentence.
        """
        return _new(TextBatchOutputs, self._kernel.run(seek))

    def infer_shapes(self, seek=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(TextBatchShapes, self._kernel.infer_shapes(seek))


def text_batch(
    seek,
    batch_size,
    files=[],  # noqa: B006
    vocab_file="",
    maxlen1=2147483647,
    maxlen2=2147483647,
    shuffle=False,
    repeat=False,
    seed=0,
    fields=["source", "target"],  # noqa: B006
    columns=[],  # noqa: B006
    lines=[],  # noqa: B006
    line_counts=[],  # noqa: B006
    num_rows=-1,
    vocab=[],  # noqa: B006
    tokens1="words",
    tokens2="words",
    markers=True,
    pad_id=-1,
    pad_to_maxlen=False,
    drop_remainder=False,
    num_shards=1,
    shard_id=0,
    encoding="utf-8",
    separator="",
    header="auto",
    decimal="",
    pieces1=[],  # noqa: B006
    pieces2=[],  # noqa: B006
    merge_prob1=1.0,
    merge_prob2=1.0,
    bucket_by_length=False,
    name=None,
):
    """Reads aligned sentences, and returns padded batches of their token ids, pass after pass.

    A sample is one row of every field. A field is the lines of a file, a column of a CSV or TSV
    file, or part of `lines`. Without a target, the source stands in for it. The outputs for
    the further fields have a leading dim over the fields of their kind.

    Requires `merge_prob1 >= 0 && merge_prob1 <= 1 && merge_prob2 >= 0 && merge_prob2 <= 1`.
    Requires `len(files) == len(fields) || len(files) == 0`.
    Requires `len(columns) == len(files) || len(columns) == 0`.
    Requires `len(vocab_file) == 0 || len(vocab) == 0`.
    Requires `!repeat || batch_size <= 1048576`.
    Requires `!pad_to_maxlen || maxlen1 <= 1048576 && maxlen2 <= 1048576`.
    Requires `num_rows <= 2147483647 && pad_id <= 2147483647`.
    Requires `shard_id < num_shards && num_shards <= 1048576`.
    Requires `seek_len == 0 || seek_len == 2`.
    Stateful: equal calls may give different results.

    Args:
        seek: `int64[seek_len] in 0..`. Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.
        batch_size: `int >= 1`. Samples a batch, in each shard.
        files: `list(string)`, default `[]`. Each field's file, or `''` if it is part of `lines`.
        vocab_file: `string`, default `''`. A token a line, perhaps followed by a score. A token's id is its position. The
            tokens `<unk>`, `<s>` and `</s>` must be there.
        maxlen1: `int >= 0`, default `2147483647`. A sample is dropped if its row of `x` would be longer.
        maxlen2: `int >= 0`, default `2147483647`. A sample is dropped if its row of `y` would be longer.
        shuffle: `bool`, default `false`. Whether each pass takes the samples in a new random order.
        repeat: `bool`, default `false`. Whether the last batch of a pass is filled from the next pass, rather than short.
        seed: `int`, default `0`. Fixes the order of each pass. All shards need the same.
        fields: `list({'source', 'target', 'label', 'score', 'ids', 'text'})`, default `['source', 'target']`. What each field holds.
        columns: `list(string)`, default `[]`. Empty, or for each field `''` or its column: a name in the header, or `#0` for the
            first column of a table without a header.
        lines: `list(string)`, default `[]`. The rows of the fields without a file, one field after another.
        line_counts: `list(int)`, default `[]`. How many of `lines` each of those fields has.
        num_rows: `int >= -1`, default `-1`. How many rows there must be, or -1. Without fields, this many are batched.
        vocab: `list(string)`, default `[]`. The tokens, in place of `vocab_file`. If `<pad>`, `<unk>`, `<s>` and `</s>` are all
            missing, they are put first.
        tokens1: `{'words', 'chars', 'pieces'}`, default `'words'`. Whether the source is split at white space, into characters, or into word pieces.
        tokens2: `{'words', 'chars', 'pieces'}`, default `'words'`. The same for the target.
        markers: `bool`, default `true`. Whether `<s>` and `</s>` are added.
        pad_id: `int >= -1`, default `-1`. What rows are padded with. At -1 it is 0, and token 0 must be `<pad>`; but word
            pieces are padded with `<pad>` wherever it stands, or else with `</s>`.
        pad_to_maxlen: `bool`, default `false`. Whether rows are padded to `maxlen1` and `maxlen2`, not to the batch's longest.
        drop_remainder: `bool`, default `false`. Whether a pass ends before a step at which any shard's batch would be short.
        num_shards: `int >= 1`, default `1`. How many workers or devices share each pass.
        shard_id: `int >= 0`, default `0`. This one, which takes every `num_shards`th sample.
        encoding: `string`, default `'utf-8'`. The encoding of `files`.
        separator: `string`, default `''`. What stands between the cells of a table, or `''` to settle that from the file.
        header: `{'auto', 'yes', 'no'}`, default `'auto'`. Whether tables, and files of labels or scores, have a row of names.
        decimal: `string`, default `''`. The decimal mark, or `''` to settle that from each file.
        pieces1: `list(string)`, default `[]`. The source's word pieces, in place of the vocabulary.
        pieces2: `list(string)`, default `[]`. The same for the target.
        merge_prob1: `float`, default `1.0`. As for `WpmEncode`. Below 1, the source is cut anew for each batch, with draws
            that `seed` fixes. A row that would then be too long gets all its merges.
        merge_prob2: `float`, default `1.0`. The same for the target.
        bucket_by_length: `bool`, default `false`. Whether each batch takes samples of about one length.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        x: `int32[?batch, ?]`. The source and `</s>`.
        x_seqlens: `int32[?batch]`. The length of each row of `x` before its padding.
        sents1: `string[?batch]`. The source sentences, trimmed.
        decoder_input: `int32[?batch, ?width]`. `<s>` and the target.
        y: `int32[?batch, ?width]`. The target and `</s>`.
        y_seqlens: `int32[?batch]`. The length of each row of `y` before its padding.
        sents2: `string[?batch]`. The target sentences, trimmed.
        rows: `int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own.
        labels: `int64[?, ?batch]`. The `label` fields, which hold an integer a row.
        scores: `float[?, ?batch]`. The `score` fields, which hold a number a row.
        id_lists: `int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0.
        id_list_lens: `int32[?lists, ?batch]`. Their lengths.
        texts: `string[?, ?batch]`. The `text` fields, trimmed.
        counts: `int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
            are dropped as too long, and those that are kept with a blank sentence.
    """
    return _new(TextBatchOutputs, _SPECS["TextBatch"].run(
        name,
        seek,
        batch_size,
        files,
        vocab_file,
        maxlen1,
        maxlen2,
        shuffle,
        repeat,
        seed,
        fields,
        columns,
        lines,
        line_counts,
        num_rows,
        vocab,
        tokens1,
        tokens2,
        markers,
        pad_id,
        pad_to_maxlen,
        drop_remainder,
        num_shards,
        shard_id,
        encoding,
        separator,
        header,
        decimal,
        pieces1,
        pieces2,
        merge_prob1,
        merge_prob2,
        bucket_by_length,
    ))


ThreadUnsafeUnigramCandidateSamplerOutputs = namedtuple(
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


ThreadUnsafeUnigramCandidateSamplerShapes = namedtuple(
    "ThreadUnsafeUnigramCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class ThreadUnsafeUnigramCandidateSampler(_Op):
    """The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.

    Here it is as safe to share between threads as any op.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    range_max = _attr("range_max")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        self._kernel = _SPECS["ThreadUnsafeUnigramCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(ThreadUnsafeUnigramCandidateSamplerOutputs, self._kernel.run_random(
            rng,
            true_classes,
        ))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(ThreadUnsafeUnigramCandidateSamplerShapes, self._kernel.infer_shapes(
            true_classes,
        ))


def thread_unsafe_unigram_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    range_max,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.

    Here it is as safe to share between threads as any op.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(ThreadUnsafeUnigramCandidateSamplerOutputs, _SPECS["ThreadUnsafeUnigramCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    ))


UniformCandidateSamplerOutputs = namedtuple(
    "UniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


UniformCandidateSamplerShapes = namedtuple(
    "UniformCandidateSamplerShapes",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


class UniformCandidateSampler(_Op):
    """Draws classes that are all equally likely.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    num_true = _attr("num_true")
    num_sampled = _attr("num_sampled")
    unique = _attr("unique")
    range_max = _attr("range_max")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        self._kernel = _SPECS["UniformCandidateSampler"].kernel(
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        )

    def __call__(self, true_classes, *, rng=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(UniformCandidateSamplerOutputs, self._kernel.run_random(rng, true_classes))

    def infer_shapes(self, true_classes=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(UniformCandidateSamplerShapes, self._kernel.infer_shapes(true_classes))


def uniform_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    range_max,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Draws classes that are all equally likely.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return _new(UniformCandidateSamplerOutputs, _SPECS["UniformCandidateSampler"].run_random(
        rng,
        name,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    ))


Word2vecStepOutputs = namedtuple("Word2vecStepOutputs", ["loss", "terms", "words_seen"])


Word2vecStepShapes = namedtuple("Word2vecStepShapes", ["loss", "terms", "words_seen"])


class Word2vecStep(_Op):
    """Trains word vectors on a run of text, by skip-gram or CBOW with negative sampling.

    Each word that subsampling keeps is the label of one step, and its neighbours on the same
    line are the inputs, which all share that step's negatives. A set of negatives serves
    up to four steps that have no input in common. Threads update the weights
    without locks, so only a single thread gives the same weights in every run. Tables whose
    rows start on multiples of 64 bytes are quickest, and columns of zeros stay zeros.

    Requires `len(vocab_count) <= 2147483647`.
    Requires `window <= 10000`.
    Requires `negative <= 1000`.
    Requires `subsample >= 0`.
    Requires `exponent > -inf && exponent < inf`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        vocab_count: `list(int) >= 1`. How often each word occurs.
        model: `{'skipgram', 'cbow'}`, default `'skipgram'`. Whether each neighbour predicts the label, or their mean does.
        window: `int >= 1`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        negative: `int >= 0`, default `5`. Negatives a step. One that equals the label is skipped.
        subsample: `float`, default `0.001`. As for `Skipgram`.
        exponent: `float`, default `0.75`. Negatives are drawn in proportion to their counts to this power.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
    """

    vocab_count = _attr("vocab_count")
    model = _attr("model")
    window = _attr("window")
    negative = _attr("negative")
    subsample = _attr("subsample")
    exponent = _attr("exponent")
    threads = _attr("threads")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(
        self,
        vocab_count,
        model="skipgram",
        window=5,
        negative=5,
        subsample=0.001,
        exponent=0.75,
        threads=0,
        seed=0,
        seed2=0,
    ):
        self._kernel = _SPECS["Word2vecStep"].kernel(
            vocab_count,
            model,
            window,
            negative,
            subsample,
            exponent,
            threads,
            seed,
            seed2,
        )

    def __call__(self, w_in, w_out, words, lr, *, rng=None):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n] in -1..len(vocab_count)`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """
        return _new(Word2vecStepOutputs, self._kernel.run_random(rng, w_in, w_out, words, lr))

    def infer_shapes(self, w_in=None, w_out=None, words=None, lr=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(Word2vecStepShapes, self._kernel.infer_shapes(w_in, w_out, words, lr))


def word2vec_step(
    w_in,
    w_out,
    words,
    lr,
    vocab_count,
    model="skipgram",
    window=5,
    negative=5,
    subsample=0.001,
    exponent=0.75,
    threads=0,
    seed=0,
    seed2=0,
    name=None,
    *,
    rng=None,
):
    """Trains word vectors on a run of text, by skip-gram or CBOW with negative sampling.

    Each word that subsampling keeps is the label of one step, and its neighbours on the same
    line are the inputs, which all share that step's negatives. A set of negatives serves
    up to four steps that have no input in common. Threads update the weights
    without locks, so only a single thread gives the same weights in every run. Tables whose
    rows start on multiples of 64 bytes are quickest, and columns of zeros stay zeros.

    Requires `len(vocab_count) <= 2147483647`.
    Requires `window <= 10000`.
    Requires `negative <= 1000`.
    Requires `subsample >= 0`.
    Requires `exponent > -inf && exponent < inf`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
        w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
        words: `int32[n] in -1..len(vocab_count)`. Word ids, with -1 between lines.
        lr: `float[2]`. The learning rate at the first word and at the last.
        vocab_count: `list(int) >= 1`. How often each word occurs.
        model: `{'skipgram', 'cbow'}`, default `'skipgram'`. Whether each neighbour predicts the label, or their mean does.
        window: `int >= 1`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        negative: `int >= 0`, default `5`. Negatives a step. One that equals the label is skipped.
        subsample: `float`, default `0.001`. As for `Skipgram`.
        exponent: `float`, default `0.75`. Negatives are drawn in proportion to their counts to this power.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        loss: `double[]`. The sum of the logistic loss over all terms.
        terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
        words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
    """
    return _new(Word2vecStepOutputs, _SPECS["Word2vecStep"].run_random(
        rng,
        name,
        w_in,
        w_out,
        words,
        lr,
        vocab_count,
        model,
        window,
        negative,
        subsample,
        exponent,
        threads,
        seed,
        seed2,
    ))


class WpmDecode(_Op):
    """Joins word pieces into sentences.

    Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
    spelled, and an id out of range as `<unk>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.

    Args:
        vocab_file: `string`, default `''`. As for `WpmEncode`.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
    """

    vocab_file = _attr("vocab_file")
    vocab = _attr("vocab")
    threads = _attr("threads")

    def __init__(
        self,
        vocab_file="",
        vocab=[],  # noqa: B006
        threads=0,
    ):
        self._kernel = _SPECS["WpmDecode"].kernel(vocab_file, vocab, threads)

    def __call__(self, ids, row_splits):
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            text: `string[rows]`. The sentences.
        """
        return self._kernel.run(ids, row_splits)

    def infer_shapes(self, ids=None, row_splits=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(ids, row_splits)


def wpm_decode(
    ids,
    row_splits,
    vocab_file="",
    vocab=[],  # noqa: B006
    threads=0,
    name=None,
):
    """Joins word pieces into sentences.

    Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
    spelled, and an id out of range as `<unk>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.

    Args:
        ids: `int32[?]`. The pieces of all sentences, end to end.
        row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        vocab_file: `string`, default `''`. As for `WpmEncode`.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        name: Has no effect on an op without state.

    Returns:
        text: `string[rows]`. The sentences.
    """
    return _SPECS["WpmDecode"].run(name, ids, row_splits, vocab_file, vocab, threads)


WpmEncodeOutputs = namedtuple("WpmEncodeOutputs", ["ids", "row_splits"])


WpmEncodeShapes = namedtuple("WpmEncodeShapes", ["ids", "row_splits"])


class WpmEncode(_Op):
    """Cuts sentences into word pieces, as Lingvo's word-piece model does.

    Text is split at ASCII white space. A word starts as `▁` and its characters. Then the two
    neighbours that join to the piece with the lowest id are merged, until no two join to a
    piece. No `<s>` or `</s>` is added. A character that is no piece becomes `<unk>`, or its
    bytes if the pieces include `<0x00>` to `<0xFF>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.
    Requires `merge_prob >= 0 && merge_prob <= 1`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        vocab_file: `string`, default `''`. A piece a line, perhaps followed by a score. A piece's id is its position. The
            pieces `<unk>`, `<s>`, `</s>` and `▁` must be there.
        merge_prob: `float`, default `1.0`. Before each merge, a word goes on with this probability, or else is finished.
        seed: `int`, default `0`. With `seed2`, fixes the draws, however the sentences are split among calls and
            threads. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
    """

    vocab_file = _attr("vocab_file")
    merge_prob = _attr("merge_prob")
    seed = _attr("seed")
    seed2 = _attr("seed2")
    vocab = _attr("vocab")
    threads = _attr("threads")

    def __init__(
        self,
        vocab_file="",
        merge_prob=1.0,
        seed=0,
        seed2=0,
        vocab=[],  # noqa: B006
        threads=0,
    ):
        self._kernel = _SPECS["WpmEncode"].kernel(
            vocab_file,
            merge_prob,
            seed,
            seed2,
            vocab,
            threads,
        )

    def __call__(self, text, *, rng=None):
        """Runs the op.

        Args:
            text: `string[n]`. The sentences, in UTF-8.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        """
        return _new(WpmEncodeOutputs, self._kernel.run_random(rng, text))

    def infer_shapes(self, text=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(WpmEncodeShapes, self._kernel.infer_shapes(text))


def wpm_encode(
    text,
    vocab_file="",
    merge_prob=1.0,
    seed=0,
    seed2=0,
    vocab=[],  # noqa: B006
    threads=0,
    name=None,
    *,
    rng=None,
):
    """Cuts sentences into word pieces, as Lingvo's word-piece model does.

    Text is split at ASCII white space. A word starts as `▁` and its characters. Then the two
    neighbours that join to the piece with the lowest id are merged, until no two join to a
    piece. No `<s>` or `</s>` is added. A character that is no piece becomes `<unk>`, or its
    bytes if the pieces include `<0x00>` to `<0xFF>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.
    Requires `merge_prob >= 0 && merge_prob <= 1`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        text: `string[n]`. The sentences, in UTF-8.
        vocab_file: `string`, default `''`. A piece a line, perhaps followed by a score. A piece's id is its position. The
            pieces `<unk>`, `<s>`, `</s>` and `▁` must be there.
        merge_prob: `float`, default `1.0`. Before each merge, a word goes on with this probability, or else is finished.
        seed: `int`, default `0`. With `seed2`, fixes the draws, however the sentences are split among calls and
            threads. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        ids: `int32[?]`. The pieces of all sentences, end to end.
        row_splits: `int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
    """
    return _new(WpmEncodeOutputs, _SPECS["WpmEncode"].run_random(
        rng,
        name,
        text,
        vocab_file,
        merge_prob,
        seed,
        seed2,
        vocab,
        threads,
    ))


WpmPadOutputs = namedtuple("WpmPadOutputs", ["padded_ids", "labels", "paddings"])


WpmPadShapes = namedtuple("WpmPadShapes", ["padded_ids", "labels", "paddings"])


class WpmPad(_Op):
    """Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.

    Rows are cut to `max_length` last of all, so a long sentence loses its end mark.

    Requires `max_length <= 1048576`.
    Requires `bos_id <= 2147483647 && eos_id <= 2147483647`.

    Args:
        max_length: `int >= 1`. The width of the rows.
        bos_id: `int >= 0`, default `1`. The id of `<s>`.
        eos_id: `int >= 0`, default `2`. The id of `</s>`.
        append_eos: `bool`, default `true`. Whether `eos_id` counts as each sentence's last label.
    """

    max_length = _attr("max_length")
    bos_id = _attr("bos_id")
    eos_id = _attr("eos_id")
    append_eos = _attr("append_eos")

    def __init__(self, max_length, bos_id=1, eos_id=2, append_eos=True):
        self._kernel = _SPECS["WpmPad"].kernel(max_length, bos_id, eos_id, append_eos)

    def __call__(self, ids, row_splits):
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            padded_ids: `int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
            labels: `int32[rows, max_length]`. The pieces, padded with `eos_id`.
            paddings: `float[rows, max_length]`. 0 over the labels, and 1 after them.
        """
        return _new(WpmPadOutputs, self._kernel.run(ids, row_splits))

    def infer_shapes(self, ids=None, row_splits=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(WpmPadShapes, self._kernel.infer_shapes(ids, row_splits))


def wpm_pad(ids, row_splits, max_length, bos_id=1, eos_id=2, append_eos=True, name=None):
    """Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.

    Rows are cut to `max_length` last of all, so a long sentence loses its end mark.

    Requires `max_length <= 1048576`.
    Requires `bos_id <= 2147483647 && eos_id <= 2147483647`.

    Args:
        ids: `int32[?]`. The pieces of all sentences, end to end.
        row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        max_length: `int >= 1`. The width of the rows.
        bos_id: `int >= 0`, default `1`. The id of `<s>`.
        eos_id: `int >= 0`, default `2`. The id of `</s>`.
        append_eos: `bool`, default `true`. Whether `eos_id` counts as each sentence's last label.
        name: Has no effect on an op without state.

    Returns:
        padded_ids: `int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
        labels: `int32[rows, max_length]`. The pieces, padded with `eos_id`.
        paddings: `float[rows, max_length]`. 0 over the labels, and 1 after them.
    """
    return _new(WpmPadOutputs, _SPECS["WpmPad"].run(
        name,
        ids,
        row_splits,
        max_length,
        bos_id,
        eos_id,
        append_eos,
    ))
