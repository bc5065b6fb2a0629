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
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def add(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class AddV2(_modules.Module):
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def add_v2(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class AllCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class AllCandidateSampler(_modules.KernelModule):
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
    ) -> AllCandidateSamplerOutputs: ...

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
) -> AllCandidateSamplerOutputs: ...


class Cast(_modules.Module):
    def __init__(self, DstT: torch.dtype, Truncate: bool | None = False) -> None: ...

    @property
    def DstT(self) -> torch.dtype: ...

    @property
    def Truncate(self) -> bool: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def cast(
    x: torch.Tensor,
    DstT: torch.dtype,
    Truncate: bool | None = False,
    name: str | None = None,
) -> torch.Tensor: ...


class ComputeAccidentalHitsOutputs(NamedTuple):
    indices: torch.Tensor
    """`int32[?hits]`. Each hit's row in `true_classes`."""
    ids: torch.Tensor
    """`int64[?hits]`. Each hit's position in `sampled_candidates`."""
    weights: torch.Tensor
    """`float[?hits]`. The lowest finite float, to add to each hit's logit."""


class ComputeAccidentalHits(_modules.Module):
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
    ) -> ComputeAccidentalHitsOutputs: ...

    __call__ = forward


def compute_accidental_hits(
    true_classes: torch.Tensor,
    sampled_candidates: torch.Tensor,
    num_true: int,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
) -> ComputeAccidentalHitsOutputs: ...


class FixedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class FixedUnigramCandidateSampler(_modules.KernelModule):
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
    ) -> FixedUnigramCandidateSamplerOutputs: ...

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
) -> FixedUnigramCandidateSamplerOutputs: ...


class LearnedUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LearnedUnigramCandidateSampler(_modules.KernelModule):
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
    ) -> LearnedUnigramCandidateSamplerOutputs: ...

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
) -> LearnedUnigramCandidateSamplerOutputs: ...


class LogUniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class LogUniformCandidateSampler(_modules.KernelModule):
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
    ) -> LogUniformCandidateSamplerOutputs: ...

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
) -> LogUniformCandidateSamplerOutputs: ...


class Maximum(_modules.Module):
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def maximum(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class Mul(_modules.Module):
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def mul(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class NegTrain(_modules.KernelModule):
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
    ) -> None: ...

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
) -> None: ...


class RealDiv(_modules.Module):
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def real_div(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class Sub(_modules.Module):
    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def sub(x: torch.Tensor, y: torch.Tensor, name: str | None = None) -> torch.Tensor: ...


class ThreadUnsafeUnigramCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class ThreadUnsafeUnigramCandidateSampler(_modules.KernelModule):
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
    ) -> ThreadUnsafeUnigramCandidateSamplerOutputs: ...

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
) -> ThreadUnsafeUnigramCandidateSamplerOutputs: ...


class UniformCandidateSamplerOutputs(NamedTuple):
    sampled_candidates: torch.Tensor
    """`int64[num_sampled]`. The classes drawn, which the whole batch shares."""
    true_expected_count: torch.Tensor
    """`float[batch, num_true]`. How often each true class is expected to occur in a sample."""
    sampled_expected_count: torch.Tensor
    """`float[num_sampled]`. How often each drawn class is expected to occur in a sample."""


class UniformCandidateSampler(_modules.KernelModule):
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
    ) -> UniformCandidateSamplerOutputs: ...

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
) -> UniformCandidateSamplerOutputs: ...


class Word2vecStepOutputs(NamedTuple):
    loss: torch.Tensor
    """`double[]`. The sum of the logistic loss over all terms."""
    terms: torch.Tensor
    """`int64[]`. How many (input, label) and (input, negative) pairs were trained."""
    words_seen: torch.Tensor
    """`int64[]`. How many words were read, whether or not subsampling kept them."""


class Word2vecStep(_modules.KernelModule):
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
    ) -> Word2vecStepOutputs: ...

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
) -> Word2vecStepOutputs: ...


class WpmPadOutputs(NamedTuple):
    padded_ids: torch.Tensor
    """`int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`."""
    labels: torch.Tensor
    """`int32[rows, max_length]`. The pieces, padded with `eos_id`."""
    paddings: torch.Tensor
    """`float[rows, max_length]`. 0 over the labels, and 1 after them."""


class WpmPad(_modules.Module):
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

    def forward(self, ids: torch.Tensor, row_splits: torch.Tensor) -> WpmPadOutputs: ...

    __call__ = forward


def wpm_pad(
    ids: torch.Tensor,
    row_splits: torch.Tensor,
    max_length: int,
    bos_id: int | None = 1,
    eos_id: int | None = 2,
    append_eos: bool | None = True,
    name: str | None = None,
) -> WpmPadOutputs: ...
