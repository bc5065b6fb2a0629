# fmt: off
"""Types of graphs. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from abc import ABCMeta
from collections.abc import Sequence
from os import PathLike
from typing import Literal, NamedTuple, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from ._graph import GraphBase, Node, Output, Session

_T = TypeVar("_T", bound=np.generic, default=np.generic)
_NumbersOrStrings: TypeAlias = complex | str | bytes | Sequence[_NumbersOrStrings]
_Dtype = TypeVar("_Dtype", bound=np.generic, default=np.generic)
_ShapeLike: TypeAlias = Sequence[int | None] | None
_Text: TypeAlias = str | bytes | PathLike[str]
@type_check_only
class _BFloat16(np.generic, metaclass=ABCMeta): ...
_T_2 = TypeVar(
    "_T_2",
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
_T_3 = TypeVar(
    "_T_3",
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
_T_4 = TypeVar(
    "_T_4",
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
    np.uint32,
    np.uint64,
    np.int64,
    np.complex64,
    np.complex128,
    default=np.float64,
)
_Int32Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16] | np.int32 | _Ints
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
_T_6 = TypeVar(
    "_T_6",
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
    "AllCandidateSamplerOutputs",
    "ComputeAccidentalHitsOutputs",
    "FixedUnigramCandidateSamplerOutputs",
    "Graph",
    "LearnedUnigramCandidateSamplerOutputs",
    "LogUniformCandidateSamplerOutputs",
    "Node",
    "Output",
    "Session",
    "SkipgramOutputs",
    "TextBatchOutputs",
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    "UniformCandidateSamplerOutputs",
    "Word2vecStepOutputs",
    "WpmEncodeOutputs",
    "WpmPadOutputs",
]


class AllCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class ComputeAccidentalHitsOutputs(NamedTuple):
    indices: Output[np.int32]
    """`int32[?hits]`. Each hit's row in `true_classes`."""
    ids: Output[np.int64]
    """`int64[?hits]`. Each hit's position in `sampled_candidates`."""
    weights: Output[np.float32]
    """`float[?hits]`. The lowest finite float, to add to each hit's logit."""


class FixedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LearnedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LogUniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class SkipgramOutputs(NamedTuple):
    vocab_word: Output[np.object_]
    """`string[?vocab]`. Each id's word."""
    vocab_freq: Output[np.int32]
    """`int32[?vocab]`. How often each id occurs in the corpus."""
    words_per_epoch: Output[np.int64]
    """`int64[]`. The length of the corpus, in words."""
    current_epoch: Output[np.int32]
    """`int32[]`. How many times the corpus has been read to its end."""
    total_words_processed: Output[np.int64]
    """`int64[]`. Words that have been the centre of a window. Those that
    subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
    """
    examples: Output[np.int32]
    """`int32[batch_size]`. The centre word of each pair."""
    labels: Output[np.int32]
    """`int32[batch_size]`. Its neighbour."""


class TextBatchOutputs(NamedTuple):
    x: Output[np.int32]
    """`int32[?batch, ?]`. The source and `</s>`."""
    x_seqlens: Output[np.int32]
    """`int32[?batch]`. The length of each row of `x` before its padding."""
    sents1: Output[np.object_]
    """`string[?batch]`. The source sentences, trimmed."""
    decoder_input: Output[np.int32]
    """`int32[?batch, ?width]`. `<s>` and the target."""
    y: Output[np.int32]
    """`int32[?batch, ?width]`. The target and `</s>`."""
    y_seqlens: Output[np.int32]
    """`int32[?batch]`. The length of each row of `y` before its padding."""
    sents2: Output[np.object_]
    """`string[?batch]`. The target sentences, trimmed."""
    rows: Output[np.int64]
    """`int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own."""
    labels: Output[np.int64]
    """`int64[?, ?batch]`. The `label` fields, which hold an integer a row."""
    scores: Output[np.float32]
    """`float[?, ?batch]`. The `score` fields, which hold a number a row."""
    id_lists: Output[np.int32]
    """`int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0."""
    id_list_lens: Output[np.int32]
    """`int32[?lists, ?batch]`. Their lengths."""
    texts: Output[np.object_]
    """`string[?, ?batch]`. The `text` fields, trimmed."""
    counts: Output[np.int64]
    """`int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
    are dropped as too long, and those that are kept with a blank sentence.
    """


class ThreadUnsafeUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class UniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: Output[np.int64]
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: Output[np.float32]
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: Output[np.float32]
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class Word2vecStepOutputs(NamedTuple):
    loss: Output[np.float64]
    """`double[]`. The sum of the logistic loss over all terms."""
    terms: Output[np.int64]
    """`int64[]`. How many (input, label) and (input, negative) pairs were trained."""
    words_seen: Output[np.int64]
    """`int64[]`. How many words were read, whether or not subsampling kept them."""


class WpmEncodeOutputs(NamedTuple):
    ids: Output[np.int32]
    """`int32[?]`. The pieces of all sentences, end to end."""
    row_splits: Output[np.int64]
    """`int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`."""


class WpmPadOutputs(NamedTuple):
    padded_ids: Output[np.int32]
    """`int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: Output[np.int32]
    """`int32[rows, max_length]`. The pieces, padded with `eos_id`."""
    paddings: Output[np.float32]
    """`float[rows, max_length]`. 0 over the labels, and 1 after them."""


class Graph(GraphBase):
    def assign(
        self,
        ref: Output[_T],
        value: Output[_T] | NDArray[_T] | _NumbersOrStrings,
        validate_shape: bool | None = True,
        use_locking: bool | None = True,
        name: str | None = None,
    ) -> Output[_T]: ...

    def const(
        self,
        value: NDArray[np.generic] | _NumbersOrStrings,
        dtype: type[_Dtype] | np.dtype[_Dtype],
        name: str | None = None,
    ) -> Output[_Dtype]: ...

    def identity(
        self,
        input: Output[_T] | NDArray[_T] | _NumbersOrStrings,
        name: str | None = None,
    ) -> Output[_T]: ...

    def no_op(self, name: str | None = None) -> Node: ...

    def placeholder(
        self,
        dtype: type[_Dtype] | np.dtype[_Dtype],
        shape: _ShapeLike = None,
        name: str | None = None,
    ) -> Output[_Dtype]: ...

    def variable_v2(
        self,
        shape: _ShapeLike,
        dtype: type[_Dtype] | np.dtype[_Dtype],
        container: _Text | None = "",
        shared_name: _Text | None = "",
        name: str | None = None,
    ) -> Output[_Dtype]: ...

    def add(
        self,
        x: Output[_T_2] | NDArray[_T_2] | _NumbersOrStrings,
        y: Output[_T_2] | NDArray[_T_2] | _NumbersOrStrings,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def add_v2(
        self,
        x: Output[_T_3] | NDArray[_T_3] | _Numbers,
        y: Output[_T_3] | NDArray[_T_3] | _Numbers,
        name: str | None = None,
    ) -> Output[_T_3]: ...

    def all_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        num_true: int,
        num_sampled: int,
        unique: bool,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> AllCandidateSamplerOutputs: ...

    def cast(
        self,
        x: Output[_SrcT] | NDArray[_SrcT] | _NumbersOrStrings,
        DstT: type[_DstT] | np.dtype[_DstT],
        Truncate: bool | None = False,
        name: str | None = None,
    ) -> Output[_DstT]: ...

    def compute_accidental_hits(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        sampled_candidates: Output[np.int64] | _Int64Like,
        num_true: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> ComputeAccidentalHitsOutputs: ...

    def fixed_unigram_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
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
    ) -> FixedUnigramCandidateSamplerOutputs: ...

    def learned_unigram_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> LearnedUnigramCandidateSamplerOutputs: ...

    def log_uniform_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> LogUniformCandidateSamplerOutputs: ...

    def maximum(
        self,
        x: Output[_T_4] | NDArray[_T_4] | _Floats,
        y: Output[_T_4] | NDArray[_T_4] | _Floats,
        name: str | None = None,
    ) -> Output[_T_4]: ...

    def mul(
        self,
        x: Output[_T_5] | NDArray[_T_5] | _Numbers,
        y: Output[_T_5] | NDArray[_T_5] | _Numbers,
        name: str | None = None,
    ) -> Output[_T_5]: ...

    def neg_train(
        self,
        w_in: Output[np.float32],
        w_out: Output[np.float32],
        examples: Output[np.int32] | _Int32Like,
        labels: Output[np.int32] | _Int32Like,
        lr: Output[np.float32] | _FloatLike,
        vocab_count: Sequence[int] | NDArray[np.integer],
        num_negative_samples: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> Node: ...

    def real_div(
        self,
        x: Output[_T_5] | NDArray[_T_5] | _Numbers,
        y: Output[_T_5] | NDArray[_T_5] | _Numbers,
        name: str | None = None,
    ) -> Output[_T_5]: ...

    def skipgram(
        self,
        filename: _Text,
        batch_size: int,
        window_size: int | None = 5,
        min_count: int | None = 5,
        subsample: float | None = 0.001,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> SkipgramOutputs: ...

    def sub(
        self,
        x: Output[_T_6] | NDArray[_T_6] | _Numbers,
        y: Output[_T_6] | NDArray[_T_6] | _Numbers,
        name: str | None = None,
    ) -> Output[_T_6]: ...

    def text_batch(
        self,
        seek: Output[np.int64] | _Int64Like,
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

    def thread_unsafe_unigram_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> ThreadUnsafeUnigramCandidateSamplerOutputs: ...

    def uniform_candidate_sampler(
        self,
        true_classes: Output[np.int64] | _Int64Like,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = 0,
        seed2: int | None = 0,
        name: str | None = None,
    ) -> UniformCandidateSamplerOutputs: ...

    def word2vec_step(
        self,
        w_in: Output[np.float32],
        w_out: Output[np.float32],
        words: Output[np.int32] | _Int32Like,
        lr: Output[np.float32] | _FloatLike,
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
    ) -> Word2vecStepOutputs: ...

    def wpm_decode(
        self,
        ids: Output[np.int32] | _Int32Like,
        row_splits: Output[np.int64] | _Int64Like,
        vocab_file: _Text | None = "",
        vocab: Sequence[_Text] | None = [],
        threads: int | None = 0,
        name: str | None = None,
    ) -> Output[np.object_]: ...

    def wpm_encode(
        self,
        text: Output[np.object_] | _StringLike,
        vocab_file: _Text | None = "",
        merge_prob: float | None = 1.0,
        seed: int | None = 0,
        seed2: int | None = 0,
        vocab: Sequence[_Text] | None = [],
        threads: int | None = 0,
        name: str | None = None,
    ) -> WpmEncodeOutputs: ...

    def wpm_pad(
        self,
        ids: Output[np.int32] | _Int32Like,
        row_splits: Output[np.int64] | _Int64Like,
        max_length: int,
        bos_id: int | None = 1,
        eos_id: int | None = 2,
        append_eos: bool | None = True,
        name: str | None = None,
    ) -> WpmPadOutputs: ...
