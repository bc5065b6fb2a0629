# fmt: off
"""Types of the ops. Opwright writes this file from their specs."""

from abc import ABCMeta
from collections.abc import Sequence
from typing import Generic, Literal, NamedTuple, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

_T = TypeVar("_T", np.float32, np.float64, default=np.float64)
_Shape: TypeAlias = tuple[int | None, ...] | None
_Floats: TypeAlias = float | Sequence[_Floats]
_Ints: TypeAlias = int | Sequence[_Ints]
_Int64Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.int64 | np.uint16 | np.uint32] | np.int64 | _Ints
_ShapeLike: TypeAlias = Sequence[int | None] | None
_ShapeOrValue: TypeAlias = _ShapeLike | NDArray[np.generic]
_Int32Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16] | np.int32 | _Ints
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
@type_check_only
class _BFloat16(np.generic, metaclass=ABCMeta): ...
_T_2 = TypeVar("_T_2", np.float16, _BFloat16, np.float32, np.float64, default=np.float64)

__all__ = [
    "BagSum",
    "BagSumGrad",
    "BagSumGradOutputs",
    "BagSumGradShapes",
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
    "RmsNormGradGradShapes",
    "RmsNormGradOutputs",
    "RmsNormGradShapes",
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


class BagSum:
    def __init__(self) -> None: ...

    def __call__(
        self,
        table: NDArray[_T] | _Floats,
        ids: _Int64Like,
        offsets: _Int64Like,
        weights: NDArray[_T] | _Floats | None = None,
    ) -> NDArray[_T]: ...

    def infer_shapes(
        self,
        table: _ShapeOrValue = None,
        ids: _ShapeOrValue = None,
        offsets: _ShapeOrValue = None,
        weights: _ShapeOrValue = None,
    ) -> _Shape: ...


def bag_sum(
    table: NDArray[_T] | _Floats,
    ids: _Int64Like,
    offsets: _Int64Like,
    weights: NDArray[_T] | _Floats | None = None,
    name: str | None = None,
) -> NDArray[_T]: ...


class BagSumGradOutputs(NamedTuple, Generic[_T]):
    grad_table: NDArray[_T]
    """`T[n, d]`. The rows of the table's gradient that `grad_table_rows` names."""
    grad_table_rows: NDArray[np.int64]
    """`int64[n]`."""
    grad_weights: NDArray[_T] | None
    """`optional T[n]`."""


class BagSumGradShapes(NamedTuple):
    grad_table: _Shape
    """`T[n, d]`. The rows of the table's gradient that `grad_table_rows` names."""
    grad_table_rows: _Shape
    """`int64[n]`."""
    grad_weights: _Shape
    """`optional T[n]`."""


class BagSumGrad:
    def __init__(self) -> None: ...

    def __call__(
        self,
        table: NDArray[_T] | _Floats,
        ids: _Int64Like,
        offsets: _Int64Like,
        grad_y: NDArray[_T] | _Floats,
        weights: NDArray[_T] | _Floats | None = None,
    ) -> BagSumGradOutputs[_T]: ...

    def infer_shapes(
        self,
        table: _ShapeOrValue = None,
        ids: _ShapeOrValue = None,
        offsets: _ShapeOrValue = None,
        grad_y: _ShapeOrValue = None,
        weights: _ShapeOrValue = None,
    ) -> BagSumGradShapes: ...


def bag_sum_grad(
    table: NDArray[_T] | _Floats,
    ids: _Int64Like,
    offsets: _Int64Like,
    grad_y: NDArray[_T] | _Floats,
    weights: NDArray[_T] | _Floats | None = None,
    name: str | None = None,
) -> BagSumGradOutputs[_T]: ...


class Dropout:
    def __init__(self, rate: float) -> None: ...

    @property
    def rate(self) -> float: ...

    def __call__(
        self,
        x: NDArray[_T] | _Floats,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> NDArray[_T]: ...

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape: ...


def dropout(
    x: NDArray[_T] | _Floats,
    rate: float,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
) -> NDArray[_T]: ...


class DropoutGrad:
    def __init__(self, rate: float) -> None: ...

    @property
    def rate(self) -> float: ...

    def __call__(
        self,
        grad_y: NDArray[_T] | _Floats,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> NDArray[_T]: ...

    def infer_shapes(self, grad_y: _ShapeOrValue = None) -> _Shape: ...


def dropout_grad(
    grad_y: NDArray[_T] | _Floats,
    rate: float,
    name: str | None = None,
    *,
    rng: np.random.Generator | int | None = None,
) -> NDArray[_T]: ...


class MaxPool2d:
    def __init__(
        self,
        ksize: Sequence[int] | NDArray[np.integer],
        strides: Sequence[int] | NDArray[np.integer],
        padding: Literal["SAME", "VALID"],
    ) -> None: ...

    @property
    def ksize(self) -> list[int]: ...

    @property
    def strides(self) -> list[int]: ...

    @property
    def padding(self) -> Literal["SAME", "VALID"]: ...

    def __call__(self, x: NDArray[_T] | _Floats) -> NDArray[_T]: ...

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape: ...


def max_pool2d(
    x: NDArray[_T] | _Floats,
    ksize: Sequence[int] | NDArray[np.integer],
    strides: Sequence[int] | NDArray[np.integer],
    padding: Literal["SAME", "VALID"],
    name: str | None = None,
) -> NDArray[_T]: ...


class MaxPool2dGrad:
    def __init__(self, h: int, w: int) -> None: ...

    @property
    def h(self) -> int: ...

    @property
    def w(self) -> int: ...

    def __call__(self, argmax: _Int32Like, grad_y: NDArray[_T] | _Floats) -> NDArray[_T]: ...

    def infer_shapes(self, argmax: _ShapeOrValue = None, grad_y: _ShapeOrValue = None) -> _Shape: ...


def max_pool2d_grad(
    argmax: _Int32Like,
    grad_y: NDArray[_T] | _Floats,
    h: int,
    w: int,
    name: str | None = None,
) -> NDArray[_T]: ...


class Nms:
    def __init__(self) -> None: ...

    def __call__(
        self,
        boxes: _FloatLike,
        scores: _FloatLike,
        threshold: _FloatLike,
    ) -> NDArray[np.int64]: ...

    def infer_shapes(
        self,
        boxes: _ShapeOrValue = None,
        scores: _ShapeOrValue = None,
        threshold: _ShapeOrValue = None,
    ) -> _Shape: ...


def nms(
    boxes: _FloatLike,
    scores: _FloatLike,
    threshold: _FloatLike,
    name: str | None = None,
) -> NDArray[np.int64]: ...


class Resize:
    def __init__(self, size: int) -> None: ...

    @property
    def size(self) -> int: ...

    def __call__(self, x: NDArray[_T] | _Floats) -> NDArray[_T]: ...

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape: ...


def resize(x: NDArray[_T] | _Floats, size: int, name: str | None = None) -> NDArray[_T]: ...


class ResizeGrad:
    def __init__(self, n: int) -> None: ...

    @property
    def n(self) -> int: ...

    def __call__(self, grad_y: NDArray[_T] | _Floats) -> NDArray[_T]: ...

    def infer_shapes(self, grad_y: _ShapeOrValue = None) -> _Shape: ...


def resize_grad(
    grad_y: NDArray[_T] | _Floats,
    n: int,
    name: str | None = None,
) -> NDArray[_T]: ...


class RmsNorm:
    def __init__(self, eps: float | None = 1e-6) -> None: ...

    @property
    def eps(self) -> float: ...

    def __call__(
        self,
        x: NDArray[_T_2] | _Floats,
        weight: NDArray[_T_2] | _Floats | None = None,
    ) -> NDArray[_T_2]: ...

    def infer_shapes(self, x: _ShapeOrValue = None, weight: _ShapeOrValue = None) -> _Shape: ...


def rms_norm(
    x: NDArray[_T_2] | _Floats,
    weight: NDArray[_T_2] | _Floats | None = None,
    eps: float | None = 1e-6,
    name: str | None = None,
) -> NDArray[_T_2]: ...


class RmsNormGradOutputs(NamedTuple, Generic[_T_2]):
    grad_x: NDArray[_T_2]
    """`T[..batch, d]`."""
    grad_weight: NDArray[_T_2] | None
    """`optional T[d]`."""


class RmsNormGradShapes(NamedTuple):
    grad_x: _Shape
    """`T[..batch, d]`."""
    grad_weight: _Shape
    """`optional T[d]`."""


class RmsNormGrad:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_2] | _Floats,
        rstd: NDArray[np.float32 | np.float64] | _Floats,
        grad_y: NDArray[_T_2] | _Floats,
        weight: NDArray[_T_2] | _Floats | None = None,
    ) -> RmsNormGradOutputs[_T_2]: ...

    def infer_shapes(
        self,
        x: _ShapeOrValue = None,
        rstd: _ShapeOrValue = None,
        grad_y: _ShapeOrValue = None,
        weight: _ShapeOrValue = None,
    ) -> RmsNormGradShapes: ...


def rms_norm_grad(
    x: NDArray[_T_2] | _Floats,
    rstd: NDArray[np.float32 | np.float64] | _Floats,
    grad_y: NDArray[_T_2] | _Floats,
    weight: NDArray[_T_2] | _Floats | None = None,
    name: str | None = None,
) -> RmsNormGradOutputs[_T_2]: ...


class RmsNormGradGradOutputs(NamedTuple, Generic[_T_2]):
    grad_x: NDArray[_T_2]
    """`T[..batch, d]`."""
    grad_weight: NDArray[_T_2] | None
    """`optional T[d]`."""
    grad_grad_y: NDArray[_T_2]
    """`T[..batch, d]`."""


class RmsNormGradGradShapes(NamedTuple):
    grad_x: _Shape
    """`T[..batch, d]`."""
    grad_weight: _Shape
    """`optional T[d]`."""
    grad_grad_y: _Shape
    """`T[..batch, d]`."""


class RmsNormGradGrad:
    def __init__(self) -> None: ...

    def __call__(
        self,
        x: NDArray[_T_2] | _Floats,
        rstd: NDArray[np.float32 | np.float64] | _Floats,
        grad_y: NDArray[_T_2] | _Floats,
        grad_grad_x: NDArray[_T_2] | _Floats,
        weight: NDArray[_T_2] | _Floats | None = None,
        grad_grad_weight: NDArray[_T_2] | _Floats | None = None,
    ) -> RmsNormGradGradOutputs[_T_2]: ...

    def infer_shapes(
        self,
        x: _ShapeOrValue = None,
        rstd: _ShapeOrValue = None,
        grad_y: _ShapeOrValue = None,
        grad_grad_x: _ShapeOrValue = None,
        weight: _ShapeOrValue = None,
        grad_grad_weight: _ShapeOrValue = None,
    ) -> RmsNormGradGradShapes: ...


def rms_norm_grad_grad(
    x: NDArray[_T_2] | _Floats,
    rstd: NDArray[np.float32 | np.float64] | _Floats,
    grad_y: NDArray[_T_2] | _Floats,
    grad_grad_x: NDArray[_T_2] | _Floats,
    weight: NDArray[_T_2] | _Floats | None = None,
    grad_grad_weight: NDArray[_T_2] | _Floats | None = None,
    name: str | None = None,
) -> RmsNormGradGradOutputs[_T_2]: ...
