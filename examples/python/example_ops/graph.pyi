# fmt: off
"""Types of graphs. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from abc import ABCMeta
from collections.abc import Sequence
from os import PathLike
from typing import Generic, Literal, NamedTuple, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from ._graph import GraphBase, Node, Output, Session

_T = TypeVar("_T", bound=np.generic, default=np.generic)
_NumbersOrStrings: TypeAlias = complex | str | bytes | Sequence[_NumbersOrStrings]
_Dtype = TypeVar("_Dtype", bound=np.generic, default=np.generic)
_ShapeLike: TypeAlias = Sequence[int | None] | None
_Text: TypeAlias = str | bytes | PathLike[str]
_T_2 = TypeVar("_T_2", np.float32, np.float64, default=np.float64)
_Floats: TypeAlias = float | Sequence[_Floats]
_Ints: TypeAlias = int | Sequence[_Ints]
_Int64Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.int64 | np.uint16 | np.uint32] | np.int64 | _Ints
_Int32Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16] | np.int32 | _Ints
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
@type_check_only
class _BFloat16(np.generic, metaclass=ABCMeta): ...
_T_3 = TypeVar("_T_3", np.float16, _BFloat16, np.float32, np.float64, default=np.float64)

__all__ = [
    "BagSumGradOutputs",
    "Graph",
    "Node",
    "Output",
    "RmsNormGradGradOutputs",
    "RmsNormGradOutputs",
    "Session",
]


class BagSumGradOutputs(NamedTuple, Generic[_T_2]):
    grad_table: Output[_T_2]
    """`T[n, d]`. The rows of the table's gradient that `grad_table_rows` names."""
    grad_table_rows: Output[np.int64]
    """`int64[n]`."""
    grad_weights: Output[_T_2] | None
    """`optional T[n]`."""


class RmsNormGradOutputs(NamedTuple, Generic[_T_3]):
    grad_x: Output[_T_3]
    """`T[..batch, d]`."""
    grad_weight: Output[_T_3] | None
    """`optional T[d]`."""


class RmsNormGradGradOutputs(NamedTuple, Generic[_T_3]):
    grad_x: Output[_T_3]
    """`T[..batch, d]`."""
    grad_weight: Output[_T_3] | None
    """`optional T[d]`."""
    grad_grad_y: Output[_T_3]
    """`T[..batch, d]`."""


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

    def bag_sum(
        self,
        table: Output[_T_2] | NDArray[_T_2] | _Floats,
        ids: Output[np.int64] | _Int64Like,
        offsets: Output[np.int64] | _Int64Like,
        weights: Output[_T_2] | NDArray[_T_2] | _Floats | None = None,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def bag_sum_grad(
        self,
        table: Output[_T_2] | NDArray[_T_2] | _Floats,
        ids: Output[np.int64] | _Int64Like,
        offsets: Output[np.int64] | _Int64Like,
        grad_y: Output[_T_2] | NDArray[_T_2] | _Floats,
        weights: Output[_T_2] | NDArray[_T_2] | _Floats | None = None,
        name: str | None = None,
    ) -> BagSumGradOutputs[_T_2]: ...

    def dropout(
        self,
        x: Output[_T_2] | NDArray[_T_2] | _Floats,
        rate: float,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def dropout_grad(
        self,
        grad_y: Output[_T_2] | NDArray[_T_2] | _Floats,
        rate: float,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def max_pool2d(
        self,
        x: Output[_T_2] | NDArray[_T_2] | _Floats,
        ksize: Sequence[int] | NDArray[np.integer],
        strides: Sequence[int] | NDArray[np.integer],
        padding: Literal["SAME", "VALID"],
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def max_pool2d_grad(
        self,
        argmax: Output[np.int32] | _Int32Like,
        grad_y: Output[_T_2] | NDArray[_T_2] | _Floats,
        h: int,
        w: int,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def nms(
        self,
        boxes: Output[np.float32] | _FloatLike,
        scores: Output[np.float32] | _FloatLike,
        threshold: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> Output[np.int64]: ...

    def resize(
        self,
        x: Output[_T_2] | NDArray[_T_2] | _Floats,
        size: int,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def resize_grad(
        self,
        grad_y: Output[_T_2] | NDArray[_T_2] | _Floats,
        n: int,
        name: str | None = None,
    ) -> Output[_T_2]: ...

    def rms_norm(
        self,
        x: Output[_T_3] | NDArray[_T_3] | _Floats,
        weight: Output[_T_3] | NDArray[_T_3] | _Floats | None = None,
        eps: float | None = 1e-6,
        name: str | None = None,
    ) -> Output[_T_3]: ...

    def rms_norm_grad(
        self,
        x: Output[_T_3] | NDArray[_T_3] | _Floats,
        rstd: Output[np.float32 | np.float64] | NDArray[np.float32 | np.float64] | _Floats,
        grad_y: Output[_T_3] | NDArray[_T_3] | _Floats,
        weight: Output[_T_3] | NDArray[_T_3] | _Floats | None = None,
        name: str | None = None,
    ) -> RmsNormGradOutputs[_T_3]: ...

    def rms_norm_grad_grad(
        self,
        x: Output[_T_3] | NDArray[_T_3] | _Floats,
        rstd: Output[np.float32 | np.float64] | NDArray[np.float32 | np.float64] | _Floats,
        grad_y: Output[_T_3] | NDArray[_T_3] | _Floats,
        grad_grad_x: Output[_T_3] | NDArray[_T_3] | _Floats,
        weight: Output[_T_3] | NDArray[_T_3] | _Floats | None = None,
        grad_grad_weight: Output[_T_3] | NDArray[_T_3] | _Floats | None = None,
        name: str | None = None,
    ) -> RmsNormGradGradOutputs[_T_3]: ...
