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
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T] | _NumbersOrStrings,
        y: NDArray[_T] | _NumbersOrStrings,
    ) -> NDArray[_T]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def add(
    x: NDArray[_T] | _NumbersOrStrings,
    y: NDArray[_T] | _NumbersOrStrings,
    name: str | None = None,
) -> NDArray[_T]: ...


class AddV2:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_2] | _Numbers,
        y: NDArray[_T_2] | _Numbers,
    ) -> NDArray[_T_2]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def add_v2(
    x: NDArray[_T_2] | _Numbers,
    y: NDArray[_T_2] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_2]: ...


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
    ) -> AllCandidateSamplerOutputs: ...

    def infer_shapes(self, true_classes: _ShapeOrValue = None) -> AllCandidateSamplerShapes: ...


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
) -> AllCandidateSamplerOutputs: ...


class Cast(Generic[_DstT]):
    def __init__(
        self,
        DstT: type[_DstT] | np.dtype[_DstT],
        Truncate: bool | None = False,
    ) -> None: ...

    @property
    def DstT(self) -> np.dtype[np.generic] | str: ...

    @property
    def Truncate(self) -> bool: ...

    def __call__(self, x: NDArray[_SrcT] | _NumbersOrStrings) -> NDArray[_DstT]: ...

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape: ...


def cast(
    x: NDArray[_SrcT] | _NumbersOrStrings,
    DstT: type[_DstT] | np.dtype[_DstT],
    Truncate: bool | None = False,
    name: str | None = None,
) -> NDArray[_DstT]: ...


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
    ) -> ComputeAccidentalHitsOutputs: ...

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
        sampled_candidates: _ShapeOrValue = None,
    ) -> ComputeAccidentalHitsShapes: ...


def compute_accidental_hits(
    true_classes: _Int64Like,
    sampled_candidates: _Int64Like,
    num_true: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
) -> ComputeAccidentalHitsOutputs: ...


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
    ) -> FixedUnigramCandidateSamplerOutputs: ...

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> FixedUnigramCandidateSamplerShapes: ...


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
) -> FixedUnigramCandidateSamplerOutputs: ...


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
    ) -> LearnedUnigramCandidateSamplerOutputs: ...

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> LearnedUnigramCandidateSamplerShapes: ...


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
) -> LearnedUnigramCandidateSamplerOutputs: ...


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
    ) -> LogUniformCandidateSamplerOutputs: ...

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> LogUniformCandidateSamplerShapes: ...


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
) -> LogUniformCandidateSamplerOutputs: ...


class Maximum:
    def __init__(self) -> None: ...

    def __call__(self, x: NDArray[_T_3] | _Floats, y: NDArray[_T_3] | _Floats) -> NDArray[_T_3]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def maximum(
    x: NDArray[_T_3] | _Floats,
    y: NDArray[_T_3] | _Floats,
    name: str | None = None,
) -> NDArray[_T_3]: ...


class Mul:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_4] | _Numbers,
        y: NDArray[_T_4] | _Numbers,
    ) -> NDArray[_T_4]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def mul(
    x: NDArray[_T_4] | _Numbers,
    y: NDArray[_T_4] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_4]: ...


class NegTrain:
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
    ) -> None: ...

    def infer_shapes(
        self,
        w_in: _ShapeOrValue = None,
        w_out: _ShapeOrValue = None,
        examples: _ShapeOrValue = None,
        labels: _ShapeOrValue = None,
        lr: _ShapeOrValue = None,
    ) -> None: ...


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
) -> None: ...


class RealDiv:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_4] | _Numbers,
        y: NDArray[_T_4] | _Numbers,
    ) -> NDArray[_T_4]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def real_div(
    x: NDArray[_T_4] | _Numbers,
    y: NDArray[_T_4] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_4]: ...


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

    def __call__(self) -> SkipgramOutputs: ...

    def infer_shapes(self) -> SkipgramShapes: ...


def skipgram(
    filename: _Text,
    batch_size: int,
    window_size: int | None = 5,
    min_count: int | None = 5,
    subsample: float | None = 0.001,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
) -> SkipgramOutputs: ...


class Sub:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_5] | _Numbers,
        y: NDArray[_T_5] | _Numbers,
    ) -> NDArray[_T_5]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, y: _ShapeOrValue = None) -> _Shape: ...


def sub(
    x: NDArray[_T_5] | _Numbers,
    y: NDArray[_T_5] | _Numbers,
    name: str | None = None,
) -> NDArray[_T_5]: ...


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

    def __call__(self, seek: _Int64Like) -> TextBatchOutputs: ...

    def infer_shapes(self, seek: _ShapeOrValue = None) -> TextBatchShapes: ...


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
) -> TextBatchOutputs: ...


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
    ) -> ThreadUnsafeUnigramCandidateSamplerOutputs: ...

    def infer_shapes(
        self,
        true_classes: _ShapeOrValue = None,
    ) -> ThreadUnsafeUnigramCandidateSamplerShapes: ...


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
) -> ThreadUnsafeUnigramCandidateSamplerOutputs: ...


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
    ) -> UniformCandidateSamplerOutputs: ...

    def infer_shapes(self, true_classes: _ShapeOrValue = None) -> UniformCandidateSamplerShapes: ...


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
) -> UniformCandidateSamplerOutputs: ...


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
    ) -> Word2vecStepOutputs: ...

    def infer_shapes(
        self,
        w_in: _ShapeOrValue = None,
        w_out: _ShapeOrValue = None,
        words: _ShapeOrValue = None,
        lr: _ShapeOrValue = None,
    ) -> Word2vecStepShapes: ...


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
) -> Word2vecStepOutputs: ...


class WpmDecode:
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

    def __call__(self, ids: _Int32Like, row_splits: _Int64Like) -> NDArray[np.object_]: ...

    def infer_shapes(
        self,
        ids: _ShapeOrValue = None,
        row_splits: _ShapeOrValue = None,
    ) -> _Shape: ...


def wpm_decode(
    ids: _Int32Like,
    row_splits: _Int64Like,
    vocab_file: _Text | None = "",
    vocab: Sequence[_Text] | None = [],
    threads: int | None = 0,
    name: str | None = None,
) -> NDArray[np.object_]: ...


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
    ) -> WpmEncodeOutputs: ...

    def infer_shapes(self, text: _ShapeOrValue = None) -> WpmEncodeShapes: ...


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
) -> WpmEncodeOutputs: ...


class WpmPadOutputs(NamedTuple):
    padded_ids: NDArray[np.int32]
    """`int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: NDArray[np.int32]
    """`int32[rows, max_length]`. The pieces, padded with `eos_id`."""
    paddings: NDArray[np.float32]
    """`float[rows, max_length]`. 0 over the labels, and 1 after them."""


class WpmPadShapes(NamedTuple):
    padded_ids: _Shape
    """`int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: _Shape
    """`int32[rows, max_length]`. The pieces, padded with `eos_id`."""
    paddings: _Shape
    """`float[rows, max_length]`. 0 over the labels, and 1 after them."""


class WpmPad:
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

    def __call__(self, ids: _Int32Like, row_splits: _Int64Like) -> WpmPadOutputs: ...

    def infer_shapes(
        self,
        ids: _ShapeOrValue = None,
        row_splits: _ShapeOrValue = None,
    ) -> WpmPadShapes: ...


def wpm_pad(
    ids: _Int32Like,
    row_splits: _Int64Like,
    max_length: int,
    bos_id: int | None = 1,
    eos_id: int | None = 2,
    append_eos: bool | None = True,
    name: str | None = None,
) -> WpmPadOutputs: ...
