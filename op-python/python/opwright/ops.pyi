# fmt: off
"""Types of the ops. Opwright writes this file from their specs."""

from abc import ABCMeta
from collections.abc import Sequence
from os import PathLike
from typing import Generic, Literal, NamedTuple, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

@type_check_only
class _BFloat16(np.generic, metaclass=ABCMeta): ...
_T = TypeVar(
    "_T",
    _BFloat16,
    np.float16,
    np.float32,
    np.float64,
    np.uint8,
    np.int8,
    np.int16,
    np.int32,
    np.int64,
    np.complex64,
    np.complex128,
    np.object_,
    default=np.float64,
)
_Shape: TypeAlias = tuple[int | None, ...] | None
_NumbersOrStrings: TypeAlias = complex | str | bytes | Sequence[_NumbersOrStrings]
_ShapeLike: TypeAlias = Sequence[int | None] | None
_ShapeOrValue: TypeAlias = _ShapeLike | NDArray[np.generic]
_T_2 = TypeVar(
    "_T_2",
    _BFloat16,
    np.float16,
    np.float32,
    np.float64,
    np.uint8,
    np.uint16,
    np.uint32,
    np.uint64,
    np.int8,
    np.int16,
    np.int32,
    np.int64,
    np.complex64,
    np.complex128,
    default=np.float64,
)
_Numbers: TypeAlias = complex | Sequence[_Numbers]
_Ints: TypeAlias = int | Sequence[_Ints]
_Int64Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.int64 | np.uint16 | np.uint32] | np.int64 | _Ints
_DstT = TypeVar("_DstT", bound=np.generic, default=np.generic)
_SrcT = TypeVar("_SrcT", bound=np.generic, default=np.generic)
_Text: TypeAlias = str | bytes | PathLike[str]
_T_3 = TypeVar(
    "_T_3",
    _BFloat16,
    np.float16,
    np.float32,
    np.float64,
    np.int8,
    np.uint8,
    np.int16,
    np.uint16,
    np.int32,
    np.uint32,
    np.int64,
    np.uint64,
    default=np.float64,
)
_Floats: TypeAlias = float | Sequence[_Floats]
_T_4 = TypeVar(
    "_T_4",
    _BFloat16,
    np.float16,
    np.float32,
    np.float64,
    np.uint8,
    np.int8,
    np.uint16,
    np.int16,
    np.int32,
    np.uint32,
    np.uint64,
    np.int64,
    np.complex64,
    np.complex128,
    default=np.float64,
)
_Int32Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16] | np.int32 | _Ints
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
_T_5 = TypeVar(
    "_T_5",
    _BFloat16,
    np.float16,
    np.float32,
    np.float64,
    np.uint8,
    np.int8,
    np.uint16,
    np.int16,
    np.int32,
    np.int64,
    np.complex64,
    np.complex128,
    np.uint32,
    np.uint64,
    default=np.float64,
)
_Strings: TypeAlias = str | bytes | Sequence[_Strings]
_StringLike: TypeAlias = NDArray[np.object_ | np.str_ | np.bytes_] | _Strings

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


class Add:
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T] | _NumbersOrStrings,
        y: NDArray[_T] | _NumbersOrStrings,
    ) -> NDArray[_T]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def add(
    x: NDArray[_T] | _NumbersOrStrings,
    y: NDArray[_T] | _NumbersOrStrings,
    name: str | None = None,
) -> NDArray[_T]:
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class AddV2:
    """Computes `x + y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_2] | _Numbers,
        y: NDArray[_T_2] | _Numbers,
    ) -> NDArray[_T_2]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def add_v2(
    x: NDArray[_T_2] | _Numbers,
    y: NDArray[_T_2] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_2]:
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
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class AllCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class AllCandidateSampler:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> AllCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(self, true_classes: _ShapeOrValue = None) -> AllCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def all_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class Cast(Generic[_DstT]):
    """Converts each element to another dtype.

    Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    as 0. A complex number gives its real part, and whatever is not 0 is true.

    Args:
        DstT: `type`.
        Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
    """

    def __init__(
        self,
        DstT: type[_DstT] | np.dtype[_DstT],
        Truncate: bool | None = False,
    ) -> None: ...

    @property
    def DstT(self) -> np.dtype[np.generic] | str: ...

    @property
    def Truncate(self) -> bool: ...

    def __call__(self, x: NDArray[_SrcT] | _NumbersOrStrings) -> NDArray[_DstT]:
        """Runs the op.

        Args:
            x: `SrcT[..shape]`.
                Gives `SrcT`: `type`.

        Returns:
            y: `DstT[..shape]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def cast(
    x: NDArray[_SrcT] | _NumbersOrStrings,
    DstT: type[_DstT] | np.dtype[_DstT],
    Truncate: bool | None = False,
    name: str | None = None,
) -> NDArray[_DstT]:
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
    indices: NDArray[np.int32]
    """`int32[?hits]`. Each hit's row in `true_classes`."""
    ids: NDArray[np.int64]
    """`int64[?hits]`. Each hit's position in `sampled_candidates`."""
    weights: NDArray[np.float32]
    """`float[?hits]`. The lowest finite float, to add to each hit's logit."""


class ComputeAccidentalHitsShapes(NamedTuple):
    indices: _Shape
    """`int32[?hits]`. Each hit's row in `true_classes`."""
    ids: _Shape
    """`int64[?hits]`. Each hit's position in `sampled_candidates`."""
    weights: _Shape
    """`float[?hits]`. The lowest finite float, to add to each hit's logit."""


class ComputeAccidentalHits:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        sampled_candidates: _Int64Like,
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

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
        sampled_candidates: _ShapeOrValue = None,
    ) -> ComputeAccidentalHitsShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def compute_accidental_hits(
    true_classes: _Int64Like,
    sampled_candidates: _Int64Like,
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
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class FixedUnigramCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class FixedUnigramCandidateSampler:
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
        unigrams: Sequence[float] | NDArray[np.floating | np.integer] | None = [],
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> FixedUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> FixedUnigramCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def fixed_unigram_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: _Text | None = "",
    distortion: float | None = 1.0,
    num_reserved_ids: int | None = 0,
    num_shards: int | None = 1,
    shard: int | None = 0,
    unigrams: Sequence[float] | NDArray[np.floating | np.integer] | None = [],
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class LearnedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LearnedUnigramCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LearnedUnigramCandidateSampler:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> LearnedUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> LearnedUnigramCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def learned_unigram_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class LogUniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LogUniformCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LogUniformCandidateSampler:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> LogUniformCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> LogUniformCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def log_uniform_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class Maximum:
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN."""

    def __init__(self) -> None: ...

    def __call__(self, x: NDArray[_T_3] | _Floats, y: NDArray[_T_3] | _Floats) -> NDArray[_T_3]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def maximum(
    x: NDArray[_T_3] | _Floats,
    y: NDArray[_T_3] | _Floats,
    name: str | None = None,
) -> NDArray[_T_3]:
    """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class Mul:
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_4] | _Numbers,
        y: NDArray[_T_4] | _Numbers,
    ) -> NDArray[_T_4]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def mul(
    x: NDArray[_T_4] | _Numbers,
    y: NDArray[_T_4] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_4]:
    """Computes `x * y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class NegTrain:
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
        vocab_count: Sequence[int] | NDArray[np.integer],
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

    def __call__(
        self,
        w_in: NDArray[np.float32],
        w_out: NDArray[np.float32],
        examples: _Int32Like,
        labels: _Int32Like,
        lr: _FloatLike,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> None:
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch]`. The centre word of each pair.
            labels: `int32[batch]`. Its neighbour.
            lr: `float[]`. The learning rate.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.
        """

    def infer_shapes(
        self,
        w_in: _ShapeOrValue = None,
        w_out: _ShapeOrValue = None,
        examples: _ShapeOrValue = None,
        labels: _ShapeOrValue = None,
        lr: _ShapeOrValue = None,
    ) -> None:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def neg_train(
    w_in: NDArray[np.float32],
    w_out: NDArray[np.float32],
    examples: _Int32Like,
    labels: _Int32Like,
    lr: _FloatLike,
    vocab_count: Sequence[int] | NDArray[np.integer],
    num_negative_samples: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.
    """


class RealDiv:
    """Computes `x / y`, broadcasting as NumPy does.

    As in TensorFlow, the spec allows integers, but there is no kernel for them.
    """

    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_4] | _Numbers,
        y: NDArray[_T_4] | _Numbers,
    ) -> NDArray[_T_4]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def real_div(
    x: NDArray[_T_4] | _Numbers,
    y: NDArray[_T_4] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_4]:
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


class SkipgramOutputs(NamedTuple):
    vocab_word: NDArray[np.object_]
    """`string[?vocab]`. Each id's word."""
    vocab_freq: NDArray[np.int32]
    """`int32[?vocab]`. How often each id occurs in the corpus."""
    words_per_epoch: NDArray[np.int64]
    """`int64[]`. The length of the corpus, in words."""
    current_epoch: NDArray[np.int32]
    """`int32[]`. How many times the corpus has been read to its end."""
    total_words_processed: NDArray[np.int64]
    """`int64[]`. Words that have been the centre of a window. Those that
    subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
    """
    examples: NDArray[np.int32]
    """`int32[batch_size]`. The centre word of each pair."""
    labels: NDArray[np.int32]
    """`int32[batch_size]`. Its neighbour."""


class SkipgramShapes(NamedTuple):
    vocab_word: _Shape
    """`string[?vocab]`. Each id's word."""
    vocab_freq: _Shape
    """`int32[?vocab]`. How often each id occurs in the corpus."""
    words_per_epoch: _Shape
    """`int64[]`. The length of the corpus, in words."""
    current_epoch: _Shape
    """`int32[]`. How many times the corpus has been read to its end."""
    total_words_processed: _Shape
    """`int64[]`. Words that have been the centre of a window. Those that
    subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
    """
    examples: _Shape
    """`int32[batch_size]`. The centre word of each pair."""
    labels: _Shape
    """`int32[batch_size]`. Its neighbour."""


class Skipgram:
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

    def __init__(
        self,
        filename: _Text,
        batch_size: int,
        window_size: int | None = 5,
        min_count: int | None = 5,
        subsample: float | None = 0.001,
        seed: int | None = 0,
        seed2: int | None = 0,
    ) -> None: ...

    @property
    def filename(self) -> str: ...

    @property
    def batch_size(self) -> int: ...

    @property
    def window_size(self) -> int: ...

    @property
    def min_count(self) -> int: ...

    @property
    def subsample(self) -> float: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def __call__(self) -> SkipgramOutputs:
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

    def infer_shapes(self) -> SkipgramShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def skipgram(
    filename: _Text,
    batch_size: int,
    window_size: int | None = 5,
    min_count: int | None = 5,
    subsample: float | None = 0.001,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
) -> SkipgramOutputs:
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


class Sub:
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_5] | _Numbers,
        y: NDArray[_T_5] | _Numbers,
    ) -> NDArray[_T_5]:
        """Runs the op.

        Args:
            x: `T`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T`.

        Returns:
            z: `T`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def sub(
    x: NDArray[_T_5] | _Numbers,
    y: NDArray[_T_5] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_5]:
    """Computes `x - y`, broadcasting as NumPy does. Integers wrap.

    Args:
        x: `T`.
            Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
        y: `T`.
        name: Has no effect on an op without state.

    Returns:
        z: `T`.
    """


class TextBatchOutputs(NamedTuple):
    x: NDArray[np.int32]
    """`int32[?batch, ?]`. The source and `</s>`."""
    x_seqlens: NDArray[np.int32]
    """`int32[?batch]`. The length of each row of `x` before its padding."""
    sents1: NDArray[np.object_]
    """`string[?batch]`. The source sentences, trimmed."""
    decoder_input: NDArray[np.int32]
    """`int32[?batch, ?width]`. `<s>` and the target."""
    y: NDArray[np.int32]
    """`int32[?batch, ?width]`. The target and `</s>`."""
    y_seqlens: NDArray[np.int32]
    """`int32[?batch]`. The length of each row of `y` before its padding."""
    sents2: NDArray[np.object_]
    """`string[?batch]`. The target sentences, trimmed."""
    rows: NDArray[np.int64]
    """`int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own."""
    labels: NDArray[np.int64]
    """`int64[?, ?batch]`. The `label` fields, which hold an integer a row."""
    scores: NDArray[np.float32]
    """`float[?, ?batch]`. The `score` fields, which hold a number a row."""
    id_lists: NDArray[np.int32]
    """`int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0."""
    id_list_lens: NDArray[np.int32]
    """`int32[?lists, ?batch]`. Their lengths."""
    texts: NDArray[np.object_]
    """`string[?, ?batch]`. The `text` fields, trimmed."""
    counts: NDArray[np.int64]
    """`int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
    are dropped as too long, and those that are kept with a blank sentence.
    """


class TextBatchShapes(NamedTuple):
    x: _Shape
    """`int32[?batch, ?]`. The source and `</s>`."""
    x_seqlens: _Shape
    """`int32[?batch]`. The length of each row of `x` before its padding."""
    sents1: _Shape
    """`string[?batch]`. The source sentences, trimmed."""
    decoder_input: _Shape
    """`int32[?batch, ?width]`. `<s>` and the target."""
    y: _Shape
    """`int32[?batch, ?width]`. The target and `</s>`."""
    y_seqlens: _Shape
    """`int32[?batch]`. The length of each row of `y` before its padding."""
    sents2: _Shape
    """`string[?batch]`. The target sentences, trimmed."""
    rows: _Shape
    """`int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own."""
    labels: _Shape
    """`int64[?, ?batch]`. The `label` fields, which hold an integer a row."""
    scores: _Shape
    """`float[?, ?batch]`. The `score` fields, which hold a number a row."""
    id_lists: _Shape
    """`int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0."""
    id_list_lens: _Shape
    """`int32[?lists, ?batch]`. Their lengths."""
    texts: _Shape
    """`string[?, ?batch]`. The `text` fields, trimmed."""
    counts: _Shape
    """`int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
    are dropped as too long, and those that are kept with a blank sentence.
    """


class TextBatch:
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

    def __init__(
        self,
        batch_size: int,
        files: Sequence[_Text] | None = [],
        vocab_file: _Text | None = "",
        maxlen1: int | None = 2147483647,
        maxlen2: int | None = 2147483647,
        shuffle: bool | None = False,
        repeat: bool | None = False,
        seed: int | None = 0,
        fields: Sequence[Literal["source", "target", "label", "score", "ids", "text"]] | None = ["source", "target"],
        columns: Sequence[_Text] | None = [],
        lines: Sequence[_Text] | None = [],
        line_counts: Sequence[int] | NDArray[np.integer] | None = [],
        num_rows: int | None = -1,
        vocab: Sequence[_Text] | None = [],
        tokens1: Literal["words", "chars", "pieces"] | None = "words",
        tokens2: Literal["words", "chars", "pieces"] | None = "words",
        markers: bool | None = True,
        pad_id: int | None = -1,
        pad_to_maxlen: bool | None = False,
        drop_remainder: bool | None = False,
        num_shards: int | None = 1,
        shard_id: int | None = 0,
        encoding: _Text | None = "utf-8",
        separator: _Text | None = "",
        header: Literal["auto", "yes", "no"] | None = "auto",
        decimal: _Text | None = "",
        pieces1: Sequence[_Text] | None = [],
        pieces2: Sequence[_Text] | None = [],
        merge_prob1: float | None = 1.0,
        merge_prob2: float | None = 1.0,
        bucket_by_length: bool | None = False,
    ) -> None: ...

    @property
    def batch_size(self) -> int: ...

    @property
    def files(self) -> list[str]: ...

    @property
    def vocab_file(self) -> str: ...

    @property
    def maxlen1(self) -> int: ...

    @property
    def maxlen2(self) -> int: ...

    @property
    def shuffle(self) -> bool: ...

    @property
    def repeat(self) -> bool: ...

    @property
    def seed(self) -> int: ...

    @property
    def fields(self) -> list[Literal["source", "target", "label", "score", "ids", "text"]]: ...

    @property
    def columns(self) -> list[str]: ...

    @property
    def lines(self) -> list[str]: ...

    @property
    def line_counts(self) -> list[int]: ...

    @property
    def num_rows(self) -> int: ...

    @property
    def vocab(self) -> list[str]: ...

    @property
    def tokens1(self) -> Literal["words", "chars", "pieces"]: ...

    @property
    def tokens2(self) -> Literal["words", "chars", "pieces"]: ...

    @property
    def markers(self) -> bool: ...

    @property
    def pad_id(self) -> int: ...

    @property
    def pad_to_maxlen(self) -> bool: ...

    @property
    def drop_remainder(self) -> bool: ...

    @property
    def num_shards(self) -> int: ...

    @property
    def shard_id(self) -> int: ...

    @property
    def encoding(self) -> str: ...

    @property
    def separator(self) -> str: ...

    @property
    def header(self) -> Literal["auto", "yes", "no"]: ...

    @property
    def decimal(self) -> str: ...

    @property
    def pieces1(self) -> list[str]: ...

    @property
    def pieces2(self) -> list[str]: ...

    @property
    def merge_prob1(self) -> float: ...

    @property
    def merge_prob2(self) -> float: ...

    @property
    def bucket_by_length(self) -> bool: ...

    def __call__(self, seek: _Int64Like) -> TextBatchOutputs:
        """Runs the op.

        Args:
            seek: `int64[seek_len]`. Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.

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

    def infer_shapes(self, seek: _ShapeOrValue = None) -> TextBatchShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def text_batch(
    seek: _Int64Like,
    batch_size: int,
    files: Sequence[_Text] | None = [],
    vocab_file: _Text | None = "",
    maxlen1: int | None = 2147483647,
    maxlen2: int | None = 2147483647,
    shuffle: bool | None = False,
    repeat: bool | None = False,
    seed: int | None = 0,
    fields: Sequence[Literal["source", "target", "label", "score", "ids", "text"]] | None = ["source", "target"],
    columns: Sequence[_Text] | None = [],
    lines: Sequence[_Text] | None = [],
    line_counts: Sequence[int] | NDArray[np.integer] | None = [],
    num_rows: int | None = -1,
    vocab: Sequence[_Text] | None = [],
    tokens1: Literal["words", "chars", "pieces"] | None = "words",
    tokens2: Literal["words", "chars", "pieces"] | None = "words",
    markers: bool | None = True,
    pad_id: int | None = -1,
    pad_to_maxlen: bool | None = False,
    drop_remainder: bool | None = False,
    num_shards: int | None = 1,
    shard_id: int | None = 0,
    encoding: _Text | None = "utf-8",
    separator: _Text | None = "",
    header: Literal["auto", "yes", "no"] | None = "auto",
    decimal: _Text | None = "",
    pieces1: Sequence[_Text] | None = [],
    pieces2: Sequence[_Text] | None = [],
    merge_prob1: float | None = 1.0,
    merge_prob2: float | None = 1.0,
    bucket_by_length: bool | None = False,
    name: str | None = None,
) -> TextBatchOutputs:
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
        seek: `int64[seek_len]`. Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.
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


class ThreadUnsafeUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class ThreadUnsafeUnigramCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class ThreadUnsafeUnigramCandidateSampler:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> ThreadUnsafeUnigramCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> ThreadUnsafeUnigramCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def thread_unsafe_unigram_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class UniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: NDArray[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: NDArray[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: NDArray[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class UniformCandidateSamplerShapes(NamedTuple):
    sampled_candidates: _Shape
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: _Shape
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: _Shape
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class UniformCandidateSampler:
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

    def __call__(
        self,
        true_classes: _Int64Like,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> UniformCandidateSamplerOutputs:
        """Runs the op.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """

    def infer_shapes(self, true_classes: _ShapeOrValue = None) -> UniformCandidateSamplerShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def uniform_candidate_sampler(
    true_classes: _Int64Like,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
        true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
        sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
    """


class Word2vecStepOutputs(NamedTuple):
    loss: NDArray[np.float64]
    """`double[]`. The sum of the logistic loss over all terms."""
    terms: NDArray[np.int64]
    """`int64[]`. How many (input, label) and (input, negative) pairs were trained."""
    words_seen: NDArray[np.int64]
    """`int64[]`. How many words were read, whether or not subsampling kept them."""


class Word2vecStepShapes(NamedTuple):
    loss: _Shape
    """`double[]`. The sum of the logistic loss over all terms."""
    terms: _Shape
    """`int64[]`. How many (input, label) and (input, negative) pairs were trained."""
    words_seen: _Shape
    """`int64[]`. How many words were read, whether or not subsampling kept them."""


class Word2vecStep:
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
        vocab_count: Sequence[int] | NDArray[np.integer],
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

    def __call__(
        self,
        w_in: NDArray[np.float32],
        w_out: NDArray[np.float32],
        words: _Int32Like,
        lr: _FloatLike,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> Word2vecStepOutputs:
        """Runs the op.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n]`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """

    def infer_shapes(
        self,
        w_in: _ShapeOrValue = None,
        w_out: _ShapeOrValue = None,
        words: _ShapeOrValue = None,
        lr: _ShapeOrValue = None,
    ) -> Word2vecStepShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def word2vec_step(
    w_in: NDArray[np.float32],
    w_out: NDArray[np.float32],
    words: _Int32Like,
    lr: _FloatLike,
    vocab_count: Sequence[int] | NDArray[np.integer],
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
    rng: np.random.Generator | int | None = None,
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
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        loss: `double[]`. The sum of the logistic loss over all terms.
        terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
        words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
    """


class WpmDecode:
    """Joins word pieces into sentences.

    Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
    spelled, and an id out of range as `<unk>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.
    Requires `splits >= 1`.

    Args:
        vocab_file: `string`, default `''`. As for `WpmEncode`.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
    """

    def __init__(
        self,
        vocab_file: _Text | None = "",
        vocab: Sequence[_Text] | None = [],
        threads: int | None = 0,
    ) -> None: ...

    @property
    def vocab_file(self) -> str: ...

    @property
    def vocab(self) -> list[str]: ...

    @property
    def threads(self) -> int: ...

    def __call__(self, ids: _Int32Like, row_splits: _Int64Like) -> NDArray[np.object_]:
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[splits]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            text: `string[splits - 1]`. The sentences.
        """

    def infer_shapes(
        self,
        ids: _ShapeOrValue = None,
        row_splits: _ShapeOrValue = None,
    ) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def wpm_decode(
    ids: _Int32Like,
    row_splits: _Int64Like,
    vocab_file: _Text | None = "",
    vocab: Sequence[_Text] | None = [],
    threads: int | None = 0,
    name: str | None = None,
) -> NDArray[np.object_]:
    """Joins word pieces into sentences.

    Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
    spelled, and an id out of range as `<unk>`.

    Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.
    Requires `splits >= 1`.

    Args:
        ids: `int32[?]`. The pieces of all sentences, end to end.
        row_splits: `int64[splits]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        vocab_file: `string`, default `''`. As for `WpmEncode`.
        vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
        threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
        name: Has no effect on an op without state.

    Returns:
        text: `string[splits - 1]`. The sentences.
    """


class WpmEncodeOutputs(NamedTuple):
    ids: NDArray[np.int32]
    """`int32[?]`. The pieces of all sentences, end to end."""
    row_splits: NDArray[np.int64]
    """`int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`."""


class WpmEncodeShapes(NamedTuple):
    ids: _Shape
    """`int32[?]`. The pieces of all sentences, end to end."""
    row_splits: _Shape
    """`int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`."""


class WpmEncode:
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

    def __init__(
        self,
        vocab_file: _Text | None = "",
        merge_prob: float | None = 1.0,
        seed: int | None = 0,
        seed2: int | None = 0,
        vocab: Sequence[_Text] | None = [],
        threads: int | None = 0,
    ) -> None: ...

    @property
    def vocab_file(self) -> str: ...

    @property
    def merge_prob(self) -> float: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    @property
    def vocab(self) -> list[str]: ...

    @property
    def threads(self) -> int: ...

    def __call__(
        self,
        text: _StringLike,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> WpmEncodeOutputs:
        """Runs the op.

        Args:
            text: `string[n]`. The sentences, in UTF-8.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        """

    def infer_shapes(self, text: _ShapeOrValue = None) -> WpmEncodeShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def wpm_encode(
    text: _StringLike,
    vocab_file: _Text | None = "",
    merge_prob: float | None = 1.0,
    seed: int | None = 0,
    seed2: int | None = 0,
    vocab: Sequence[_Text] | None = [],
    threads: int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
) -> WpmEncodeOutputs:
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


class WpmPadOutputs(NamedTuple):
    padded_ids: NDArray[np.int32]
    """`int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: NDArray[np.int32]
    """`int32[splits - 1, max_length]`. The pieces, padded with `eos_id`."""
    paddings: NDArray[np.float32]
    """`float[splits - 1, max_length]`. 0 over the labels, and 1 after them."""


class WpmPadShapes(NamedTuple):
    padded_ids: _Shape
    """`int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: _Shape
    """`int32[splits - 1, max_length]`. The pieces, padded with `eos_id`."""
    paddings: _Shape
    """`float[splits - 1, max_length]`. 0 over the labels, and 1 after them."""


class WpmPad:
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

    def __call__(self, ids: _Int32Like, row_splits: _Int64Like) -> WpmPadOutputs:
        """Runs the op.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[splits]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.

        Returns:
            padded_ids: `int32[splits - 1, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
            labels: `int32[splits - 1, max_length]`. The pieces, padded with `eos_id`.
            paddings: `float[splits - 1, max_length]`. 0 over the labels, and 1 after them.
        """

    def infer_shapes(
        self,
        ids: _ShapeOrValue = None,
        row_splits: _ShapeOrValue = None,
    ) -> WpmPadShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def wpm_pad(
    ids: _Int32Like,
    row_splits: _Int64Like,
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
