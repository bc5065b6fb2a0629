# fmt: off
"""Types of the ops for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

Skipgram is left out, since it takes or makes strings.

TextBatch is left out, since it takes or makes strings.

WpmDecode is left out, since it takes or makes strings.

WpmEncode is left out, since it takes or makes strings.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray

from . import _modules

_Text: TypeAlias = str | bytes | PathLike[str]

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


class Add(_modules.Module):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def add(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class AddV2(_modules.Module):
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def add_v2(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class AllCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> AllCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def all_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> AllCandidateSamplerOutputs:
    """Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.

    With it a sampled loss becomes the full loss, which is useful in tests.

    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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


class Cast(_modules.Module):
    """Converts each element to another dtype.

    Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    as 0. A complex number gives its real part, and whatever is not 0 is true.

    Args:
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
    """

    def __init__(self, DstT: torch.dtype, Truncate: bool | None = False) -> None: ...

    @property
    def DstT(self) -> torch.dtype: ...

    @property
    def Truncate(self) -> bool: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `SrcT[..shape]`.
                Gives `SrcT`: `type`.

        Returns:
            y: `DstT[..shape]`.
        """

    __call__ = forward


def cast(
    x: torch.Tensor,
    DstT: torch.dtype,
    Truncate: bool | None = False,
    name: str | None = None,
) -> torch.Tensor:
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


class ComputeAccidentalHitsOutputs(NamedTuple):
    indices: torch.Tensor
    """`int32[?hits]`. Each hit's row in `true_classes`."""
    ids: torch.Tensor
    """`int64[?hits]`. Each hit's position in `sampled_candidates`."""
    weights: torch.Tensor
    """`float[?hits]`. The lowest finite float, to add to each hit's logit."""


class ComputeAccidentalHits(_modules.Module):
    """Finds the sampled candidates that are true classes, so that a loss can leave them out.

    There is one hit for each true class and each position that holds it, in that order.

    Requires `batch <= 2147483647 && num_sampled <= 2147483647`.

    Args:
        num_true: `int`. True classes an example.
        seed: `int`, default `0`. Has no effect.
        seed2: `int`, default `0`. Has no effect.
    """

    def __init__(self, num_true: int, seed: int | None = 0, seed2: int | None = 0) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        sampled_candidates: torch.Tensor,
    ) -> ComputeAccidentalHitsOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            sampled_candidates: `int64[num_sampled]`. The classes that a sampler drew.

        Returns:
            indices: `int32[?hits]`. Each hit's row in `true_classes`.
            ids: `int64[?hits]`. Each hit's position in `sampled_candidates`.
            weights: `float[?hits]`. The lowest finite float, to add to each hit's logit.
        """

    __call__ = forward


def compute_accidental_hits(
    true_classes: torch.Tensor,
    sampled_candidates: torch.Tensor,
    num_true: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
) -> ComputeAccidentalHitsOutputs:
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


class FixedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        vocab_file: _Text | None = "",
        distortion: float | None = 1.0,
        num_reserved_ids: int | None = 0,
        num_shards: int | None = 1,
        shard: int | None = 0,
        unigrams: torch.Tensor | Sequence[float] | NDArray[np.floating | np.integer] | None = [],
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def range_max(self) -> int: ...

    @property
    def vocab_file(self) -> str: ...

    @property
    def distortion(self) -> float: ...

    @property
    def num_reserved_ids(self) -> int: ...

    @property
    def num_shards(self) -> int: ...

    @property
    def shard(self) -> int: ...

    @property
    def unigrams(self) -> list[float]: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> FixedUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def fixed_unigram_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: _Text | None = "",
    distortion: float | None = 1.0,
    num_reserved_ids: int | None = 0,
    num_shards: int | None = 1,
    shard: int | None = 0,
    unigrams: torch.Tensor | Sequence[float] | NDArray[np.floating | np.integer] | None = [],
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> FixedUnigramCandidateSamplerOutputs:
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
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class LearnedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def range_max(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> LearnedUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def learned_unigram_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> LearnedUnigramCandidateSamplerOutputs:
    """Draws classes as often as they have been true so far.

    Every count starts at 1. Each call draws first and counts its true classes after, until the
    counts add up to 2^31 - 1.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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


class LogUniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def range_max(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> LogUniformCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def log_uniform_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> LogUniformCandidateSamplerOutputs:
    """Draws classes by Zipf's law, for ids that are sorted by falling frequency.

    Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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


class Maximum(_modules.Module):
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def maximum(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class Mul(_modules.Module):
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def mul(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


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

    def __init__(
        self,
        vocab_count: torch.Tensor | Sequence[int] | NDArray[np.integer],
        num_negative_samples: int,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def vocab_count(self) -> list[int]: ...

    @property
    def num_negative_samples(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        w_in: torch.Tensor,
        w_out: torch.Tensor,
        examples: torch.Tensor,
        labels: torch.Tensor,
        lr: torch.Tensor | float,
        *,
        generator: torch.Generator | None = None,
    ) -> None:
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch]`. The centre word of each pair.
            labels: `int32[batch]`. Its neighbour.
            lr: `float[]`. The learning rate.
            generator: The generator to draw from, in place of PyTorch's own.
        """

    __call__ = forward


def neg_train(
    w_in: torch.Tensor,
    w_out: torch.Tensor,
    examples: torch.Tensor,
    labels: torch.Tensor,
    lr: torch.Tensor | float,
    vocab_count: torch.Tensor | Sequence[int] | NDArray[np.integer],
    num_negative_samples: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> None:
    """Takes one step of skip-gram training with negative sampling for each pair, in order.

    Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

    Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
    Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
        w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
        examples: `int32[batch]`. The centre word of each pair.
        labels: `int32[batch]`. Its neighbour.
        lr: `float[]`. The learning rate.
        vocab_count: `list(int)`. How often each word occurs.
        num_negative_samples: `int`. Negatives a pair.
        seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
        seed2: `int`, default `0`. The second half of the seed.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        generator: The generator to draw from, in place of PyTorch's own.
    """


class RealDiv(_modules.Module):
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.
    """

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def real_div(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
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


class Sub(_modules.Module):
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    __call__ = forward


def sub(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class ThreadUnsafeUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def range_max(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> ThreadUnsafeUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def thread_unsafe_unigram_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> ThreadUnsafeUnigramCandidateSamplerOutputs:
    """The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.

    Here it is as safe to share between threads as any op.

    Requires `!unique || num_sampled <= range_max`.
    Requires `range_max <= 1073741824`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Stateful: equal calls may give different results.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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


class UniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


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

    def __init__(
        self,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def num_true(self) -> int: ...

    @property
    def num_sampled(self) -> int: ...

    @property
    def unique(self) -> bool: ...

    @property
    def range_max(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        true_classes: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> UniformCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    __call__ = forward


def uniform_candidate_sampler(
    true_classes: torch.Tensor,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> UniformCandidateSamplerOutputs:
    """Draws classes that are all equally likely.

    Requires `!unique || num_sampled <= range_max`.
    Random: each call draws anew, or takes the next draws of its seeds.

    Args:
        true_classes: `int64[batch, num_true]`. The right classes of each example.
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


class Word2vecStepOutputs(NamedTuple):
    loss: torch.Tensor
    """`double[]`. The sum of the logistic loss over all terms."""
    terms: torch.Tensor
    """`int64[]`. How many (input, label) and (input, negative) pairs were trained."""
    words_seen: torch.Tensor
    """`int64[]`. How many words were read, whether or not subsampling kept them."""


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

    def __init__(
        self,
        vocab_count: torch.Tensor | Sequence[int] | NDArray[np.integer],
        model: Literal["skipgram", "cbow"] | None = "skipgram",
        window: int | None = 5,
        negative: int | None = 5,
        subsample: float | None = 0.001,
        exponent: float | None = 0.75,
        threads: int | None = 0,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def vocab_count(self) -> list[int]: ...

    @property
    def model(self) -> Literal["skipgram", "cbow"]: ...

    @property
    def window(self) -> int: ...

    @property
    def negative(self) -> int: ...

    @property
    def subsample(self) -> float: ...

    @property
    def exponent(self) -> float: ...

    @property
    def threads(self) -> int: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        w_in: torch.Tensor,
        w_out: torch.Tensor,
        words: torch.Tensor,
        lr: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> Word2vecStepOutputs:
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n]`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """

    __call__ = forward


def word2vec_step(
    w_in: torch.Tensor,
    w_out: torch.Tensor,
    words: torch.Tensor,
    lr: torch.Tensor,
    vocab_count: torch.Tensor | Sequence[int] | NDArray[np.integer],
    model: Literal["skipgram", "cbow"] | None = "skipgram",
    window: int | None = 5,
    negative: int | None = 5,
    subsample: float | None = 0.001,
    exponent: float | None = 0.75,
    threads: int | None = 0,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> Word2vecStepOutputs:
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
        words: `int32[n]`. Word ids, with -1 between lines.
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


class WpmPadOutputs(NamedTuple):
    padded_ids: torch.Tensor
    """`int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: torch.Tensor
    """`int32[splits - 1, max_length]`. The pieces, padded with `eos_id`."""
    paddings: torch.Tensor
    """`float[splits - 1, max_length]`. 0 over the labels, and 1 after them."""


class WpmPad(_modules.Module):
    """Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.

    Rows are cut to `max_length` last of all, so a long sentence loses its end mark.

    Requires `max_length <= 1048576`.
    Requires `bos_id <= 2147483647 && eos_id <= 2147483647`.
    Requires `splits >= 1`.

    Args:
        max_length: `int >= 1`. The width of the rows.
        bos_id: `int >= 0`, default `1`. The id of `<s>`.
        eos_id: `int >= 0`, default `2`. The id of `</s>`.
        append_eos: `bool`, default `true`. Whether `eos_id` counts as each sentence's last label.
    """

    def __init__(
        self,
        max_length: int,
        bos_id: int | None = 1,
        eos_id: int | None = 2,
        append_eos: bool | None = True,
    ) -> None: ...

    @property
    def max_length(self) -> int: ...

    @property
    def bos_id(self) -> int: ...

    @property
    def eos_id(self) -> int: ...

    @property
    def append_eos(self) -> bool: ...

    def forward(self, ids: torch.Tensor, row_splits: torch.Tensor) -> WpmPadOutputs:
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[splits]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            padded_ids: `int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
            labels: `int32[splits - 1, max_length]`. The pieces, padded with `eos_id`.
            paddings: `float[splits - 1, max_length]`. 0 over the labels, and 1 after them.
        """

    __call__ = forward


def wpm_pad(
    ids: torch.Tensor,
    row_splits: torch.Tensor,
    max_length: int,
    bos_id: int | None = 1,
    eos_id: int | None = 2,
    append_eos: bool | None = True,
    name: str | None = None,
) -> WpmPadOutputs:
    """Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.

    Rows are cut to `max_length` last of all, so a long sentence loses its end mark.

    Requires `max_length <= 1048576`.
    Requires `bos_id <= 2147483647 && eos_id <= 2147483647`.
    Requires `splits >= 1`.

    Args:
        ids: `int32[?]`. The pieces of all sentences, end to end.
        row_splits: `int64[splits]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        max_length: `int >= 1`. The width of the rows.
        bos_id: `int >= 0`, default `1`. The id of `<s>`.
        eos_id: `int >= 0`, default `2`. The id of `</s>`.
        append_eos: `bool`, default `true`. Whether `eos_id` counts as each sentence's last label.
        name: Has no effect on an op without state.

    Returns:
        padded_ids: `int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
        labels: `int32[splits - 1, max_length]`. The pieces, padded with `eos_id`.
        paddings: `float[splits - 1, max_length]`. 0 over the labels, and 1 after them.
    """
