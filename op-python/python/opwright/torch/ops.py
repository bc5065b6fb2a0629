# fmt: off
"""The ops, for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

Skipgram is left out, since it takes or makes strings.

TextBatch is left out, since it takes or makes strings.

WpmDecode is left out, since it takes or makes strings.

WpmEncode is left out, since it takes or makes strings.
"""

from collections import namedtuple

from .. import _native
from . import _convert, _library, _modules
from ._eager import is_dynamo_compiling

_SPECS = _native.specs("edbeb0895b62874e")

__all__ = [
    "Add",
    "AddV2",
    "AllCandidateSampler",
    "AllCandidateSamplerOutputs",
    "Cast",
    "ComputeAccidentalHits",
    "ComputeAccidentalHitsOutputs",
    "FixedUnigramCandidateSampler",
    "FixedUnigramCandidateSamplerOutputs",
    "LearnedUnigramCandidateSampler",
    "LearnedUnigramCandidateSamplerOutputs",
    "LogUniformCandidateSampler",
    "LogUniformCandidateSamplerOutputs",
    "Maximum",
    "Mul",
    "NegTrain",
    "RealDiv",
    "Sub",
    "ThreadUnsafeUnigramCandidateSampler",
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    "UniformCandidateSampler",
    "UniformCandidateSamplerOutputs",
    "Word2vecStep",
    "Word2vecStepOutputs",
    "WpmPad",
    "WpmPadOutputs",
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
    "sub",
    "thread_unsafe_unigram_candidate_sampler",
    "uniform_candidate_sampler",
    "word2vec_step",
    "wpm_pad",
]


_add = _library.Op(
    _SPECS["Add"],
    "add",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _add.traced if is_dynamo_compiling() else _add.eager
    return _run(x, y)


class Add(_modules.Module):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined."""

    _op = _add

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _add.traced if is_dynamo_compiling() else _add.eager
        return _run(x, y, *self._attrs)


_add_v2 = _library.Op(
    _SPECS["AddV2"],
    "add_v2",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _add_v2.traced if is_dynamo_compiling() else _add_v2.eager
    return _run(x, y)


class AddV2(_modules.Module):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap."""

    _op = _add_v2

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _add_v2.traced if is_dynamo_compiling() else _add_v2.eager
        return _run(x, y, *self._attrs)


AllCandidateSamplerOutputs = namedtuple(
    "AllCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_all_candidate_sampler = _library.Op(
    _SPECS["AllCandidateSampler"],
    "all_candidate_sampler",
    inputs=1,
    attrs=5,
    random=True,
    seeds=[3, 4],
)


def all_candidate_sampler(
    true_classes,
    num_true,
    num_sampled,
    unique,
    seed=0,
    seed2=0,
    name=None,
    *,
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return AllCandidateSamplerOutputs(*_all_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class AllCandidateSampler(_modules.KernelModule):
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

    _op = _all_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, num_sampled, unique, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, num_true, num_sampled, unique, seed, seed2)

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..num_sampled`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return AllCandidateSamplerOutputs(*_all_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


_cast = _library.Op(
    _SPECS["Cast"],
    "cast",
    inputs=1,
    attrs=2,
    differentiable=True,
    batched=[0],
    promotions=[([0], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _cast.traced if is_dynamo_compiling() else _cast.eager
    return _run(x, DstT, False if Truncate is None else Truncate)


class Cast(_modules.Module):
    """Converts each element to another dtype.

    Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    as 0. A complex number gives its real part, and whatever is not 0 is true.

    Args:
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
    """

    _op = _cast
    DstT = _modules.attr("DstT")
    Truncate = _modules.attr("Truncate")

    def __init__(self, DstT, Truncate=False):
        _modules.Module.__init__(self, DstT, False if Truncate is None else Truncate)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `SrcT[..batch]`.
                Gives `SrcT`: `type`.

        Returns:
            y: `DstT[..batch]`.
        """
        _run = _cast.traced if is_dynamo_compiling() else _cast.eager
        return _run(x, *self._attrs)


ComputeAccidentalHitsOutputs = namedtuple(
    "ComputeAccidentalHitsOutputs",
    ["indices", "ids", "weights"],
)


_compute_accidental_hits = _library.Op(
    _SPECS["ComputeAccidentalHits"],
    "compute_accidental_hits",
    inputs=2,
    attrs=3,
)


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
    _run = _compute_accidental_hits.traced if is_dynamo_compiling() else _compute_accidental_hits.eager
    return ComputeAccidentalHitsOutputs(*_run(
        true_classes,
        sampled_candidates,
        num_true,
        0 if seed is None else seed,
        0 if seed2 is None else seed2,
    ))


class ComputeAccidentalHits(_modules.Module):
    """Finds the sampled candidates that are true classes, so that a loss can leave them out.

    There is one hit for each true class and each position that holds it, in that order.

    Requires `batch <= 2147483647 && num_sampled <= 2147483647`.

    Args:
        num_true: `int`. True classes an example.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
    """

    _op = _compute_accidental_hits
    num_true = _modules.attr("num_true")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, seed=0, seed2=0):
        _modules.Module.__init__(
            self,
            num_true,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        )

    def forward(self, true_classes, sampled_candidates):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            sampled_candidates: `int64[num_sampled]`. The classes that a sampler drew.

        Returns:
            indices: `int32[?hits]`. Each hit's row in `true_classes`.
            ids: `int64[?hits]`. Each hit's position in `sampled_candidates`.
            weights: `float[?hits]`. The lowest finite float, to add to each hit's logit.
        """
        _run = _compute_accidental_hits.traced if is_dynamo_compiling() else _compute_accidental_hits.eager
        return ComputeAccidentalHitsOutputs(*_run(true_classes, sampled_candidates, *self._attrs))


FixedUnigramCandidateSamplerOutputs = namedtuple(
    "FixedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_fixed_unigram_candidate_sampler = _library.Op(
    _SPECS["FixedUnigramCandidateSampler"],
    "fixed_unigram_candidate_sampler",
    inputs=1,
    attrs=12,
    random=True,
    seeds=[10, 11],
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return FixedUnigramCandidateSamplerOutputs(*_fixed_unigram_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            range_max,
            _convert.as_text("" if vocab_file is None else vocab_file),
            1.0 if distortion is None else distortion,
            0 if num_reserved_ids is None else num_reserved_ids,
            1 if num_shards is None else num_shards,
            0 if shard is None else shard,
            _convert.as_list([] if unigrams is None else unigrams),
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class FixedUnigramCandidateSampler(_modules.KernelModule):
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

    _op = _fixed_unigram_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    range_max = _modules.attr("range_max")
    vocab_file = _modules.attr("vocab_file")
    distortion = _modules.attr("distortion")
    num_reserved_ids = _modules.attr("num_reserved_ids")
    num_shards = _modules.attr("num_shards")
    shard = _modules.attr("shard")
    unigrams = _modules.attr("unigrams")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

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
        _modules.KernelModule.__init__(
            self,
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

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return FixedUnigramCandidateSamplerOutputs(*_fixed_unigram_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


LearnedUnigramCandidateSamplerOutputs = namedtuple(
    "LearnedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_learned_unigram_candidate_sampler = _library.Op(
    _SPECS["LearnedUnigramCandidateSampler"],
    "learned_unigram_candidate_sampler",
    inputs=1,
    attrs=6,
    stateful=True,
    random=True,
    seeds=[4, 5],
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return LearnedUnigramCandidateSamplerOutputs(*_learned_unigram_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            range_max,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class LearnedUnigramCandidateSampler(_modules.KernelModule):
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

    _op = _learned_unigram_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    range_max = _modules.attr("range_max")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, num_true, num_sampled, unique, range_max, seed, seed2)

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return LearnedUnigramCandidateSamplerOutputs(*_learned_unigram_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


LogUniformCandidateSamplerOutputs = namedtuple(
    "LogUniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_log_uniform_candidate_sampler = _library.Op(
    _SPECS["LogUniformCandidateSampler"],
    "log_uniform_candidate_sampler",
    inputs=1,
    attrs=6,
    random=True,
    seeds=[4, 5],
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return LogUniformCandidateSamplerOutputs(*_log_uniform_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            range_max,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class LogUniformCandidateSampler(_modules.KernelModule):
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

    _op = _log_uniform_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    range_max = _modules.attr("range_max")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, num_true, num_sampled, unique, range_max, seed, seed2)

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return LogUniformCandidateSamplerOutputs(*_log_uniform_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


_maximum = _library.Op(
    _SPECS["Maximum"],
    "maximum",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _maximum.traced if is_dynamo_compiling() else _maximum.eager
    return _run(x, y)


class Maximum(_modules.Module):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN."""

    _op = _maximum

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _maximum.traced if is_dynamo_compiling() else _maximum.eager
        return _run(x, y, *self._attrs)


_mul = _library.Op(
    _SPECS["Mul"],
    "mul",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _mul.traced if is_dynamo_compiling() else _mul.eager
    return _run(x, y)


class Mul(_modules.Module):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap."""

    _op = _mul

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _mul.traced if is_dynamo_compiling() else _mul.eager
        return _run(x, y, *self._attrs)


_neg_train = _library.Op(
    _SPECS["NegTrain"],
    "neg_train",
    inputs=5,
    attrs=4,
    random=True,
    seeds=[2, 3],
    differentiable=True,
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.
    """
    return _neg_train.call(
        [w_in, w_out, examples, labels, _convert.as_tensor(lr, "float32")],
        [
            _convert.as_list(vocab_count),
            num_negative_samples,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    )


class NegTrain(_modules.KernelModule):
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

    _op = _neg_train
    vocab_count = _modules.attr("vocab_count")
    num_negative_samples = _modules.attr("num_negative_samples")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, vocab_count, num_negative_samples, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, vocab_count, num_negative_samples, seed, seed2)

    def forward(self, w_in, w_out, examples, labels, lr, *, generator=None):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch] in 0..len(vocab_count)`. The centre word of each pair.
            labels: `int32[batch] in 0..len(vocab_count)`. Its neighbour.
            lr: `float[]`. The learning rate.
            generator: The generator to draw from, in place of PyTorch's own.
        """
        return _neg_train.call_module(
            self,
            [w_in, w_out, examples, labels, _convert.as_tensor(lr, "float32")],
            generator,
        )


_real_div = _library.Op(
    _SPECS["RealDiv"],
    "real_div",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _real_div.traced if is_dynamo_compiling() else _real_div.eager
    return _run(x, y)


class RealDiv(_modules.Module):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.
    """

    _op = _real_div

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _real_div.traced if is_dynamo_compiling() else _real_div.eager
        return _run(x, y, *self._attrs)


_sub = _library.Op(
    _SPECS["Sub"],
    "sub",
    inputs=2,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _sub.traced if is_dynamo_compiling() else _sub.eager
    return _run(x, y)


class Sub(_modules.Module):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap."""

    _op = _sub

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, y):
        """Runs the op.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T[..b]`.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        _run = _sub.traced if is_dynamo_compiling() else _sub.eager
        return _run(x, y, *self._attrs)


ThreadUnsafeUnigramCandidateSamplerOutputs = namedtuple(
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_thread_unsafe_unigram_candidate_sampler = _library.Op(
    _SPECS["ThreadUnsafeUnigramCandidateSampler"],
    "thread_unsafe_unigram_candidate_sampler",
    inputs=1,
    attrs=6,
    stateful=True,
    random=True,
    seeds=[4, 5],
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return ThreadUnsafeUnigramCandidateSamplerOutputs(*_thread_unsafe_unigram_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            range_max,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class ThreadUnsafeUnigramCandidateSampler(_modules.KernelModule):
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

    _op = _thread_unsafe_unigram_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    range_max = _modules.attr("range_max")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, num_true, num_sampled, unique, range_max, seed, seed2)

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return ThreadUnsafeUnigramCandidateSamplerOutputs(*_thread_unsafe_unigram_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


UniformCandidateSamplerOutputs = namedtuple(
    "UniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


_uniform_candidate_sampler = _library.Op(
    _SPECS["UniformCandidateSampler"],
    "uniform_candidate_sampler",
    inputs=1,
    attrs=6,
    random=True,
    seeds=[4, 5],
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """
    return UniformCandidateSamplerOutputs(*_uniform_candidate_sampler.call(
        [true_classes],
        [
            num_true,
            num_sampled,
            unique,
            range_max,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class UniformCandidateSampler(_modules.KernelModule):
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

    _op = _uniform_candidate_sampler
    num_true = _modules.attr("num_true")
    num_sampled = _modules.attr("num_sampled")
    unique = _modules.attr("unique")
    range_max = _modules.attr("range_max")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, num_true, num_sampled, unique, range_max, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, num_true, num_sampled, unique, range_max, seed, seed2)

    def forward(self, true_classes, *, generator=None):
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return UniformCandidateSamplerOutputs(*_uniform_candidate_sampler.call_module(
            self,
            [true_classes],
            generator,
        ))


Word2vecStepOutputs = namedtuple("Word2vecStepOutputs", ["loss", "terms", "words_seen"])


_word2vec_step = _library.Op(
    _SPECS["Word2vecStep"],
    "word2vec_step",
    inputs=4,
    attrs=9,
    random=True,
    seeds=[7, 8],
    differentiable=True,
)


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
    generator=None,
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        loss: `double[]`. The sum of the logistic loss over all terms.
        terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
        words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
    """
    return Word2vecStepOutputs(*_word2vec_step.call(
        [w_in, w_out, words, lr],
        [
            _convert.as_list(vocab_count),
            "skipgram" if model is None else model,
            5 if window is None else window,
            5 if negative is None else negative,
            0.001 if subsample is None else subsample,
            0.75 if exponent is None else exponent,
            0 if threads is None else threads,
            0 if seed is None else seed,
            0 if seed2 is None else seed2,
        ],
        name,
        generator,
    ))


class Word2vecStep(_modules.KernelModule):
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

    _op = _word2vec_step
    vocab_count = _modules.attr("vocab_count")
    model = _modules.attr("model")
    window = _modules.attr("window")
    negative = _modules.attr("negative")
    subsample = _modules.attr("subsample")
    exponent = _modules.attr("exponent")
    threads = _modules.attr("threads")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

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
        _modules.KernelModule.__init__(
            self,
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

    def forward(self, w_in, w_out, words, lr, *, generator=None):
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n] in -1..len(vocab_count)`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """
        return Word2vecStepOutputs(*_word2vec_step.call_module(
            self,
            [w_in, w_out, words, lr],
            generator,
        ))


WpmPadOutputs = namedtuple("WpmPadOutputs", ["padded_ids", "labels", "paddings"])


_wpm_pad = _library.Op(_SPECS["WpmPad"], "wpm_pad", inputs=2, attrs=4)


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
    _run = _wpm_pad.traced if is_dynamo_compiling() else _wpm_pad.eager
    return WpmPadOutputs(*_run(
        ids,
        row_splits,
        max_length,
        1 if bos_id is None else bos_id,
        2 if eos_id is None else eos_id,
        True if append_eos is None else append_eos,
    ))


class WpmPad(_modules.Module):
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

    _op = _wpm_pad
    max_length = _modules.attr("max_length")
    bos_id = _modules.attr("bos_id")
    eos_id = _modules.attr("eos_id")
    append_eos = _modules.attr("append_eos")

    def __init__(self, max_length, bos_id=1, eos_id=2, append_eos=True):
        _modules.Module.__init__(
            self,
            max_length,
            1 if bos_id is None else bos_id,
            2 if eos_id is None else eos_id,
            True if append_eos is None else append_eos,
        )

    def forward(self, ids, row_splits):
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            padded_ids: `int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
            labels: `int32[rows, max_length]`. The pieces, padded with `eos_id`.
            paddings: `float[rows, max_length]`. 0 over the labels, and 1 after them.
        """
        _run = _wpm_pad.traced if is_dynamo_compiling() else _wpm_pad.eager
        return WpmPadOutputs(*_run(ids, row_splits, *self._attrs))
