# fmt: off
"""Types of the ops for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from . import _modules

__all__ = [
    "BagSum",
    "BagSumGrad",
    "BagSumGradOutputs",
    "Dropout",
    "DropoutGrad",
    "MaxPool2d",
    "MaxPool2dGrad",
    "Nms",
    "Resize",
    "ResizeGrad",
    "RmsNorm",
    "RmsNormGrad",
    "RmsNormGradGrad",
    "RmsNormGradGradOutputs",
    "RmsNormGradOutputs",
    "bag_sum",
    "bag_sum_grad",
    "dropout",
    "dropout_grad",
    "max_pool2d",
    "max_pool2d_grad",
    "nms",
    "resize",
    "resize_grad",
    "rms_norm",
    "rms_norm_grad",
    "rms_norm_grad_grad",
]


class BagSum(_modules.Module):
    def __init__(self, *, sparse: bool = False) -> None: ...

    sparse: bool

    def forward(
        self,
        table: torch.Tensor,
        ids: torch.Tensor,
        offsets: torch.Tensor,
        weights: torch.Tensor | None = None,
    ) -> torch.Tensor: ...

    __call__ = forward


def bag_sum(
    table: torch.Tensor,
    ids: torch.Tensor,
    offsets: torch.Tensor,
    weights: torch.Tensor | None = None,
    name: str | None = None,
    *,
    sparse: bool = False,
) -> torch.Tensor: ...


class BagSumGradOutputs(NamedTuple):
    grad_table: torch.Tensor
    """`T[n, d]`. The rows of the table's gradient that `grad_table_rows` names."""
    grad_table_rows: torch.Tensor
    """`int64[n]`."""
    grad_weights: torch.Tensor | None
    """`optional T[n]`."""


class BagSumGrad(_modules.Module):
    def __init__(self) -> None: ...

    def forward(
        self,
        table: torch.Tensor,
        ids: torch.Tensor,
        offsets: torch.Tensor,
        grad_y: torch.Tensor,
        weights: torch.Tensor | None = None,
    ) -> BagSumGradOutputs: ...

    __call__ = forward


def bag_sum_grad(
    table: torch.Tensor,
    ids: torch.Tensor,
    offsets: torch.Tensor,
    grad_y: torch.Tensor,
    weights: torch.Tensor | None = None,
    name: str | None = None,
) -> BagSumGradOutputs: ...


class Dropout(_modules.KernelModule):
    def __init__(self, rate: float) -> None: ...

    @property
    def rate(self) -> float: ...

    def forward(
        self,
        x: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> torch.Tensor: ...

    __call__ = forward


def dropout(
    x: torch.Tensor,
    rate: float,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> torch.Tensor: ...


class DropoutGrad(_modules.KernelModule):
    def __init__(self, rate: float) -> None: ...

    @property
    def rate(self) -> float: ...

    def forward(
        self,
        grad_y: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> torch.Tensor: ...

    __call__ = forward


def dropout_grad(
    grad_y: torch.Tensor,
    rate: float,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> torch.Tensor: ...


class MaxPool2d(_modules.Module):
    def __init__(
        self,
        ksize: torch.Tensor | Sequence[int] | NDArray[np.integer],
        strides: torch.Tensor | Sequence[int] | NDArray[np.integer],
        padding: Literal["SAME", "VALID"],
    ) -> None: ...

    @property
    def ksize(self) -> list[int]: ...

    @property
    def strides(self) -> list[int]: ...

    @property
    def padding(self) -> Literal["SAME", "VALID"]: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def max_pool2d(
    x: torch.Tensor,
    ksize: torch.Tensor | Sequence[int] | NDArray[np.integer],
    strides: torch.Tensor | Sequence[int] | NDArray[np.integer],
    padding: Literal["SAME", "VALID"],
    name: str | None = None,
) -> torch.Tensor: ...


class MaxPool2dGrad(_modules.Module):
    def __init__(self, h: int, w: int) -> None: ...

    @property
    def h(self) -> int: ...

    @property
    def w(self) -> int: ...

    def forward(self, argmax: torch.Tensor, grad_y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def max_pool2d_grad(
    argmax: torch.Tensor,
    grad_y: torch.Tensor,
    h: int,
    w: int,
    name: str | None = None,
) -> torch.Tensor: ...


class Nms(_modules.Module):
    def __init__(self) -> None: ...

    def forward(
        self,
        boxes: torch.Tensor,
        scores: torch.Tensor,
        threshold: torch.Tensor | float,
    ) -> torch.Tensor: ...

    __call__ = forward


def nms(
    boxes: torch.Tensor,
    scores: torch.Tensor,
    threshold: torch.Tensor | float,
    name: str | None = None,
) -> torch.Tensor: ...


class Resize(_modules.Module):
    def __init__(self, size: int) -> None: ...

    @property
    def size(self) -> int: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def resize(x: torch.Tensor, size: int, name: str | None = None) -> torch.Tensor: ...


class ResizeGrad(_modules.Module):
    def __init__(self, n: int) -> None: ...

    @property
    def n(self) -> int: ...

    def forward(self, grad_y: torch.Tensor) -> torch.Tensor: ...

    __call__ = forward


def resize_grad(grad_y: torch.Tensor, n: int, name: str | None = None) -> torch.Tensor: ...


class RmsNorm(_modules.Module):
    def __init__(self, eps: float | None = 1e-6) -> None: ...

    @property
    def eps(self) -> float: ...

    def forward(self, x: torch.Tensor, weight: torch.Tensor | None = None) -> torch.Tensor: ...

    __call__ = forward


def rms_norm(
    x: torch.Tensor,
    weight: torch.Tensor | None = None,
    eps: float | None = 1e-6,
    name: str | None = None,
) -> torch.Tensor: ...


class RmsNormGradOutputs(NamedTuple):
    grad_x: torch.Tensor
    """`T[..batch, d]`."""
    grad_weight: torch.Tensor | None
    """`optional T[d]`."""


class RmsNormGrad(_modules.Module):
    def __init__(self) -> None: ...

    def forward(
        self,
        x: torch.Tensor,
        rstd: torch.Tensor,
        grad_y: torch.Tensor,
        weight: torch.Tensor | None = None,
    ) -> RmsNormGradOutputs: ...

    __call__ = forward


def rms_norm_grad(
    x: torch.Tensor,
    rstd: torch.Tensor,
    grad_y: torch.Tensor,
    weight: torch.Tensor | None = None,
    name: str | None = None,
) -> RmsNormGradOutputs: ...


class RmsNormGradGradOutputs(NamedTuple):
    grad_x: torch.Tensor
    """`T[..batch, d]`."""
    grad_weight: torch.Tensor | None
    """`optional T[d]`."""
    grad_grad_y: torch.Tensor
    """`T[..batch, d]`."""


class RmsNormGradGrad(_modules.Module):
    def __init__(self) -> None: ...

    def forward(
        self,
        x: torch.Tensor,
        rstd: torch.Tensor,
        grad_y: torch.Tensor,
        grad_grad_x: torch.Tensor,
        weight: torch.Tensor | None = None,
        grad_grad_weight: torch.Tensor | None = None,
    ) -> RmsNormGradGradOutputs: ...

    __call__ = forward


def rms_norm_grad_grad(
    x: torch.Tensor,
    rstd: torch.Tensor,
    grad_y: torch.Tensor,
    grad_grad_x: torch.Tensor,
    weight: torch.Tensor | None = None,
    grad_grad_weight: torch.Tensor | None = None,
    name: str | None = None,
) -> RmsNormGradGradOutputs: ...
