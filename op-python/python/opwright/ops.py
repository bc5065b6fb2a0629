# fmt: off
"""The ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from . import _native

_SPECS = _native.specs("26c07ab962862180")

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
    "ThreadUnsafeUnigramCandidateSampler",
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    "ThreadUnsafeUnigramCandidateSamplerShapes",
    "UniformCandidateSampler",
    "UniformCandidateSamplerOutputs",
    "UniformCandidateSamplerShapes",
    "Word2vecStep",
    "Word2vecStepOutputs",
    "Word2vecStepShapes",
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
    "thread_unsafe_unigram_candidate_sampler",
    "uniform_candidate_sampler",
    "word2vec_step",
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
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def add(x, y, name=None):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["Add"].shared(name)
    return _kernel.run(x, y)


class AddV2(_Op):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["AddV2"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def add_v2(x, y, name=None):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["AddV2"].shared(name)
    return _kernel.run(x, y)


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

    Stateful: equal calls may give different results.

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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(AllCandidateSamplerOutputs, self._kernel.run(true_classes))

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
):
    """Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.

    With it a sampled loss becomes the full loss, which is useful in tests.

    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Has no effect, since the classes always differ.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["AllCandidateSampler"].shared(
        name,
        num_true,
        num_sampled,
        unique,
        seed,
        seed2,
    )
    return _new(AllCandidateSamplerOutputs, _kernel.run(true_classes))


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
            x: `SrcT[..shape]`.
                Gives `SrcT`: `type`.

        Returns:
            y: `DstT[..shape]`.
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
        x: `SrcT[..shape]`.
            Gives `SrcT`: `type`.
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
        name: Has no effect on an op without state.

    Returns:
        y: `DstT[..shape]`.
    """
    _kernel = _SPECS["Cast"].shared(name, DstT, Truncate)
    return _kernel.run(x)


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
    _kernel = _SPECS["ComputeAccidentalHits"].shared(name, num_true, seed, seed2)
    return _new(ComputeAccidentalHitsOutputs, _kernel.run(true_classes, sampled_candidates))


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
    Stateful: equal calls may give different results.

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
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(FixedUnigramCandidateSamplerOutputs, self._kernel.run(true_classes))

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
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["FixedUnigramCandidateSampler"].shared(
        name,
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
    return _new(FixedUnigramCandidateSamplerOutputs, _kernel.run(true_classes))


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
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(LearnedUnigramCandidateSamplerOutputs, self._kernel.run(true_classes))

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
):
    """Draws classes as often as they have been true so far.

    Every count starts at 1. Each call draws first and counts its true classes after, until the
    counts add up to 2^31 - 1.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["LearnedUnigramCandidateSampler"].shared(
        name,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    )
    return _new(LearnedUnigramCandidateSamplerOutputs, _kernel.run(true_classes))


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
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(LogUniformCandidateSamplerOutputs, self._kernel.run(true_classes))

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
):
    """Draws classes by Zipf's law, for ids that are sorted by falling frequency.

    Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.

    Requires `!unique || num_sampled <= range_max`.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["LogUniformCandidateSampler"].shared(
        name,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    )
    return _new(LogUniformCandidateSamplerOutputs, _kernel.run(true_classes))


class Maximum(_Op):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN."""

    def __init__(self):
        self._kernel = _SPECS["Maximum"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def maximum(x, y, name=None):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["Maximum"].shared(name)
    return _kernel.run(x, y)


class Mul(_Op):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["Mul"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def mul(x, y, name=None):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["Mul"].shared(name)
    return _kernel.run(x, y)


class NegTrain(_Op):
    """Takes one step of skip-gram training with negative sampling for each pair, in order.

    Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

    Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
    Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
    Stateful: equal calls may give different results.

    Args:
        vocab_count: `list(int)`. How often each word occurs.
        num_negative_samples: `int`. Negatives a pair.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
    """

    vocab_count = _attr("vocab_count")
    num_negative_samples = _attr("num_negative_samples")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, vocab_count, num_negative_samples, seed=0, seed2=0):
        self._kernel = _SPECS["NegTrain"].kernel(vocab_count, num_negative_samples, seed, seed2)

    def __call__(self, w_in, w_out, examples, labels, lr):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch]`. The centre word of each pair.
            labels: `int32[batch]`. Its neighbour.
            lr: `float[]`. The learning rate.
        """
        return self._kernel.run(w_in, w_out, examples, labels, lr)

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
):
    """Takes one step of skip-gram training with negative sampling for each pair, in order.

    Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

    Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
    Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
    Stateful: equal calls may give different results.

    Args:
        w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
        w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
        examples: `int32[batch]`. The centre word of each pair.
        labels: `int32[batch]`. Its neighbour.
        lr: `float[]`. The learning rate.
        vocab_count: `list(int)`. How often each word occurs.
        num_negative_samples: `int`. Negatives a pair.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.
    """
    _kernel = _SPECS["NegTrain"].shared(name, vocab_count, num_negative_samples, seed, seed2)
    return _kernel.run(w_in, w_out, examples, labels, lr)


class RealDiv(_Op):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.
    """

    def __init__(self):
        self._kernel = _SPECS["RealDiv"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def real_div(x, y, name=None):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["RealDiv"].shared(name)
    return _kernel.run(x, y)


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
    _kernel = _SPECS["Skipgram"].shared(
        name,
        filename,
        batch_size,
        window_size,
        min_count,
        subsample,
        seed,
        seed2,
    )
    return _new(SkipgramOutputs, _kernel.run())


class Sub(_Op):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self):
        self._kernel = _SPECS["Sub"].kernel()

    def __call__(self, x, y):
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """
        return self._kernel.run(x, y)

    def infer_shapes(self, x=None, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, y)


def sub(x, y, name=None):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """
    _kernel = _SPECS["Sub"].shared(name)
    return _kernel.run(x, y)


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
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(ThreadUnsafeUnigramCandidateSamplerOutputs, self._kernel.run(true_classes))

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
):
    """The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.

    Here it is as safe to share between threads as any op.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["ThreadUnsafeUnigramCandidateSampler"].shared(
        name,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    )
    return _new(ThreadUnsafeUnigramCandidateSamplerOutputs, _kernel.run(true_classes))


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
    Stateful: equal calls may give different results.

    Args:
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, true_classes):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return _new(UniformCandidateSamplerOutputs, self._kernel.run(true_classes))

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
):
    """Draws classes that are all equally likely.

    Requires `!unique || num_sampled <= range_max`.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
        num_true: `int >= 1`. True classes an example.
        num_sampled: `int >= 1`. Classes to draw.
        unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
        range_max: `int >= 1`. Classes lie in `[0, range_max)`.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    _kernel = _SPECS["UniformCandidateSampler"].shared(
        name,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed,
        seed2,
    )
    return _new(UniformCandidateSamplerOutputs, _kernel.run(true_classes))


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
    Stateful: equal calls may give different results.

    Args:
        vocab_count: `list(int) >= 1`. How often each word occurs.
        model: `{'skipgram', 'cbow'}`, default `'skipgram'`. Whether each neighbour predicts the label, or their mean does.
        window: `int >= 1`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        negative: `int >= 0`, default `5`. Negatives a step. One that equals the label is skipped.
        subsample: `float`, default `0.001`. As for `Skipgram`.
        exponent: `float`, default `0.75`. Negatives are drawn in proportion to their counts to this power.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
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

    def __call__(self, w_in, w_out, words, lr):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n]`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """
        return _new(Word2vecStepOutputs, self._kernel.run(w_in, w_out, words, lr))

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
    Stateful: equal calls may give different results.

    Args:
        w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
        w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
        words: `int32[n]`. Word ids, with -1 between lines.
        lr: `float[2]`. The learning rate at the first word and at the last.
        vocab_count: `list(int) >= 1`. How often each word occurs.
        model: `{'skipgram', 'cbow'}`, default `'skipgram'`. Whether each neighbour predicts the label, or their mean does.
        window: `int >= 1`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
        negative: `int >= 0`, default `5`. Negatives a step. One that equals the label is skipped.
        subsample: `float`, default `0.001`. As for `Skipgram`.
        exponent: `float`, default `0.75`. Negatives are drawn in proportion to their counts to this power.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each kernel draws differently.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        loss: `double[]`. The sum of the logistic loss over all terms.
        terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
        words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
    """
    _kernel = _SPECS["Word2vecStep"].shared(
        name,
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
    return _new(Word2vecStepOutputs, _kernel.run(w_in, w_out, words, lr))
