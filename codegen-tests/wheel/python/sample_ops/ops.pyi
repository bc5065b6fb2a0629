# fmt: off
"""Types of the ops. Opwright writes this file from their specs."""

from builtins import int as _int
from builtins import list as _list
from builtins import property as _property
from builtins import type as _type
from collections.abc import Sequence
from math import inf
from os import PathLike
from typing import Generic, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

_Shape: TypeAlias = tuple[_int | None, ...] | None
_Floats: TypeAlias = float | Sequence[_Floats]
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
_ShapeLike: TypeAlias = Sequence[_int | None] | None
_ShapeOrValue: TypeAlias = _ShapeLike | NDArray[np.generic]
_T = TypeVar("_T", np.float32, np.float64, default=np.float64)
_Ints: TypeAlias = _int | Sequence[_Ints]
_Int64Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.int64 | np.uint16 | np.uint32] | np.int64 | _Ints
_T_2 = TypeVar("_T_2", bound=np.generic, default=np.generic)
_NumbersOrStrings: TypeAlias = complex | str | bytes | Sequence[_NumbersOrStrings]
_Tidx = TypeVar("_Tidx", np.int32, np.int64, default=np.int32)
_DoubleLike: TypeAlias = NDArray[np.float32 | np.float64 | np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16 | np.uint32] | np.float64 | _Floats
_T_3 = TypeVar("_T_3", np.bool, np.int32, default=np.bool)
_T_4 = TypeVar("_T_4", np.float32, np.int32, default=np.float32)
_Out = TypeVar("_Out", np.int32, np.int64, default=np.int32)
_Text: TypeAlias = str | bytes | PathLike[str]
_Bools: TypeAlias = bool | Sequence[_Bools]
_BoolLike: TypeAlias = NDArray[np.bool] | np.bool | _Bools
_T_5 = TypeVar(
    "_T_5",
    np.float16,
    np.float32,
    np.float64,
    np.int32,
    np.int64,
    default=np.float64,
)
_Strings: TypeAlias = str | bytes | Sequence[_Strings]
_StringLike: TypeAlias = NDArray[np.object_ | np.str_ | np.bytes_] | _Strings
_Int32Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16] | np.int32 | _Ints

__all__ = [
    "Address",
    "BagPool",
    "BagPoolGrad",
    "ConcatV2",
    "Drift",
    "Dropout",
    "DropoutGrad",
    "Echo",
    "ExpSum",
    "ExpSumGrad",
    "Flicker",
    "Idle",
    "If",
    "IfOutputs",
    "IfShapes",
    "Join",
    "Nap",
    "Normal",
    "Nothing",
    "Panic",
    "ParallelSum",
    "Positives",
    "PositivesOutputs",
    "PositivesShapes",
    "Powers",
    "PowersGrad",
    "PowersOutputs",
    "PowersShapes",
    "RowSums",
    "Shift",
    "Shout",
    "SlowBump",
    "SlowCount",
    "Widths",
    "address",
    "bag_pool",
    "bag_pool_grad",
    "concat_v2",
    "drift",
    "dropout",
    "dropout_grad",
    "echo",
    "exp_sum",
    "exp_sum_grad",
    "flicker",
    "idle",
    "if_",
    "join",
    "nap",
    "normal",
    "nothing",
    "panic",
    "parallel_sum",
    "positives",
    "powers",
    "powers_grad",
    "row_sums",
    "shift",
    "shout",
    "slow_bump",
    "slow_count",
    "widths",
]


class Address:
    """The `Address` op."""

    def __init__(self) -> None: ...

    def __call__(self, x: _FloatLike) -> NDArray[np.uint64]:
        """Runs the op.

        Args:
            x: `float`.

        Returns:
            address: `uint64[]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def address(x: _FloatLike, name: str | None = None) -> NDArray[np.uint64]:
    """The `Address` op.

    Args:
        x: `float`.
        name: Has no effect on an op without state.

    Returns:
        address: `uint64[]`.
    """


class BagPool:
    """Pools the table rows that each bag names.

    Requires `scale > 0`.
    Requires `bag <= max_bag`.
    Its gradient is `BagPoolGrad`.

    Args:
        mode: `{'sum', 'mean'}`, default `'sum'`.
        max_bag: `int >= 1`, default `1024`.
        scale: `float`, default `1.0`.
    """

    def __init__(
        self,
        mode: Literal["sum", "mean"] | None = "sum",
        max_bag: _int | None = 1024,
        scale: float | None = 1.0,
    ) -> None: ...

    @_property
    def mode(self) -> Literal["sum", "mean"]: ...

    @_property
    def max_bag(self) -> _int: ...

    @_property
    def scale(self) -> float: ...

    def __call__(self, table: NDArray[_T] | _Floats, ids: _Int64Like) -> NDArray[_T]:
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`. Row numbers, one bag a row.

        Returns:
            pooled: `T[batch, dim]`.
        """

    def infer_shapes(self, table: _ShapeOrValue = None, ids: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def bag_pool(
    table: NDArray[_T] | _Floats,
    ids: _Int64Like,
    mode: Literal["sum", "mean"] | None = "sum",
    max_bag: _int | None = 1024,
    scale: float | None = 1.0,
    name: str | None = None,
) -> NDArray[_T]:
    """Pools the table rows that each bag names.

    Requires `scale > 0`.
    Requires `bag <= max_bag`.
    Its gradient is `BagPoolGrad`.

    Args:
        table: `T[rows, dim]`.
            Gives `T`: `{float, double}`.
        ids: `int64[batch, bag]`. Row numbers, one bag a row.
        mode: `{'sum', 'mean'}`, default `'sum'`.
        max_bag: `int >= 1`, default `1024`.
        scale: `float`, default `1.0`.
        name: Has no effect on an op without state.

    Returns:
        pooled: `T[batch, dim]`.
    """


class BagPoolGrad:
    """The gradient of `BagPool` with respect to its table.

    Args:
        mode: `{'sum', 'mean'}`.
        scale: `float`.
    """

    def __init__(self, mode: Literal["sum", "mean"], scale: float) -> None: ...

    @_property
    def mode(self) -> Literal["sum", "mean"]: ...

    @_property
    def scale(self) -> float: ...

    def __call__(
        self,
        table: NDArray[_T] | _Floats,
        ids: _Int64Like,
        grad_pooled: NDArray[_T] | _Floats,
    ) -> NDArray[_T]:
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`.
            grad_pooled: `T[batch, dim]`.

        Returns:
            grad_table: `T[rows, dim]`.
        """

    def infer_shapes(
        self,
        table: _ShapeOrValue = None,
        ids: _ShapeOrValue = None,
        grad_pooled: _ShapeOrValue = None,
    ) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def bag_pool_grad(
    table: NDArray[_T] | _Floats,
    ids: _Int64Like,
    grad_pooled: NDArray[_T] | _Floats,
    mode: Literal["sum", "mean"],
    scale: float,
    name: str | None = None,
) -> NDArray[_T]:
    """The gradient of `BagPool` with respect to its table.

    Args:
        table: `T[rows, dim]`.
            Gives `T`: `{float, double}`.
        ids: `int64[batch, bag]`.
        grad_pooled: `T[batch, dim]`.
        mode: `{'sum', 'mean'}`.
        scale: `float`.
        name: Has no effect on an op without state.

    Returns:
        grad_table: `T[rows, dim]`.
    """


class ConcatV2:
    """One of TensorFlow's, with no kernel here."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        values: Sequence[NDArray[_T_2] | _NumbersOrStrings],
        axis: NDArray[_Tidx] | _Ints,
    ) -> NDArray[_T_2]:
        """Runs the op.

        Args:
            values: `N * T`.
                Gives `N`: `int >= 2`.
                Gives `T`: `type`.
            axis: `Tidx`.
                Gives `Tidx`: `{int32, int64}`, default `DT_INT32`.

        Returns:
            output: `T`.
        """

    def infer_shapes(
        self,
        values: Sequence[_ShapeOrValue],
        axis: _ShapeOrValue = None,
    ) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def concat_v2(
    values: Sequence[NDArray[_T_2] | _NumbersOrStrings],
    axis: NDArray[_Tidx] | _Ints,
    name: str | None = None,
) -> NDArray[_T_2]:
    """One of TensorFlow's, with no kernel here.

    Args:
        values: `N * T`.
            Gives `N`: `int >= 2`.
            Gives `T`: `type`.
        axis: `Tidx`.
            Gives `Tidx`: `{int32, int64}`, default `DT_INT32`.
        name: Has no effect on an op without state.

    Returns:
        output: `T`.
    """


class Drift:
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.
    """

    def __init__(self) -> None: ...

    def __call__(self, x: _FloatLike) -> NDArray[np.float32]:
        """Runs the op.

        Args:
            x: `float[..shape]`.

        Returns:
            y: `float[..shape]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def drift(x: _FloatLike, name: str | None = None) -> NDArray[np.float32]:
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.

    Args:
        x: `float[..shape]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        y: `float[..shape]`.
    """


class Dropout:
    """The `Dropout` op.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Its gradient is `DropoutGrad`.

    Args:
        rate: `float`.
        seed: `int`, default `0`.
        seed2: `int`, default `0`.
    """

    def __init__(self, rate: float, seed: _int | None = 0, seed2: _int | None = 0) -> None: ...

    @_property
    def rate(self) -> float: ...

    @_property
    def seed(self) -> _int: ...

    @_property
    def seed2(self) -> _int: ...

    def __call__(
        self,
        x: _DoubleLike,
        *,
        rng: np.random.Generator | _int | None = None,
    ) -> NDArray[np.float64]:
        """Runs the op.

        Args:
            x: `double[..all]`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            y: `double[..all]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def dropout(
    x: _DoubleLike,
    rate: float,
    seed: _int | None = 0,
    seed2: _int | None = 0,
    name: str | None = None,
    *,
    rng: np.random.Generator | _int | None = None,
) -> NDArray[np.float64]:
    """The `Dropout` op.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Its gradient is `DropoutGrad`.

    Args:
        x: `double[..all]`.
        rate: `float`.
        seed: `int`, default `0`.
        seed2: `int`, default `0`.
        name: Calls with seeds, equal attrs and an equal name share one stream.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        y: `double[..all]`.
    """


class DropoutGrad:
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        rate: `float`.
    """

    def __init__(self, rate: float) -> None: ...

    @_property
    def rate(self) -> float: ...

    def __call__(
        self,
        grad_y: _DoubleLike,
        *,
        rng: np.random.Generator | _int | None = None,
    ) -> NDArray[np.float64]:
        """Runs the op.

        Args:
            grad_y: `double[..all]`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            grad_x: `double[..all]`.
        """

    def infer_shapes(self, grad_y: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def dropout_grad(
    grad_y: _DoubleLike,
    rate: float,
    name: str | None = None,
    *,
    rng: np.random.Generator | _int | None = None,
) -> NDArray[np.float64]:
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        grad_y: `double[..all]`.
        rate: `float`.
        name: Has no effect on an op without state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        grad_x: `double[..all]`.
    """


class Echo:
    """The `Echo` op."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        anything: Sequence[NDArray[np.generic] | _NumbersOrStrings],
    ) -> _list[NDArray[np.generic]]:
        """Runs the op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.

        Returns:
            same: `Ts`.
        """

    def infer_shapes(self, anything: Sequence[_ShapeOrValue]) -> _list[_Shape]:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def echo(
    anything: Sequence[NDArray[np.generic] | _NumbersOrStrings],
    name: str | None = None,
) -> _list[NDArray[np.generic]]:
    """The `Echo` op.

    Args:
        anything: `Ts`.
            Gives `Ts`: `list(type) >= 1`.
        name: Has no effect on an op without state.

    Returns:
        same: `Ts`.
    """


class ExpSum:
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.
    """

    def __init__(self) -> None: ...

    def __call__(self, parts: Sequence[_DoubleLike], bias: _DoubleLike) -> NDArray[np.float64]:
        """Runs the op.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.

        Returns:
            y: `double[..shape]`.
        """

    def infer_shapes(self, parts: Sequence[_ShapeOrValue], bias: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def exp_sum(
    parts: Sequence[_DoubleLike],
    bias: _DoubleLike,
    name: str | None = None,
) -> NDArray[np.float64]:
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.

    Args:
        parts: `N * double[..shape]`.
            Gives `N`: `int >= 1`.
        bias: `double[]`.
        name: Has no effect on an op without state.

    Returns:
        y: `double[..shape]`.
    """


class ExpSumGrad:
    """The `ExpSumGrad` op.

    Args:
        N: `int >= 1`.
    """

    def __init__(self, N: _int) -> None: ...

    @_property
    def N(self) -> _int: ...

    def __call__(self, y: _DoubleLike, grad_y: _DoubleLike) -> _list[NDArray[np.float64]]:
        """Runs the op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.

        Returns:
            grad_parts: `N * double[..shape]`.
        """

    def infer_shapes(
        self,
        y: _ShapeOrValue = None,
        grad_y: _ShapeOrValue = None,
    ) -> _list[_Shape]:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def exp_sum_grad(
    y: _DoubleLike,
    grad_y: _DoubleLike,
    N: _int,
    name: str | None = None,
) -> _list[NDArray[np.float64]]:
    """The `ExpSumGrad` op.

    Args:
        y: `double[..shape]`.
        grad_y: `double[..shape]`.
        N: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        grad_parts: `N * double[..shape]`.
    """


class Flicker:
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        millis: `int >= 0`.
    """

    def __init__(self, millis: _int) -> None: ...

    @_property
    def millis(self) -> _int: ...

    def __call__(self, y: NDArray[_T_3]) -> None:
        """Runs the op.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
        """

    def infer_shapes(self, y: _ShapeOrValue = None) -> None:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def flicker(y: NDArray[_T_3], millis: _int, name: str | None = None) -> None:
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        y: `Ref(T)`.
            Gives `T`: `{bool, int32}`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """


class Idle:
    """Does nothing either, but has an array to take and one to allocate."""

    def __init__(self) -> None: ...

    def __call__(self, x: _FloatLike) -> NDArray[np.float32]:
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            y: `float[n]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def idle(x: _FloatLike, name: str | None = None) -> NDArray[np.float32]:
    """Does nothing either, but has an array to take and one to allocate.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[n]`.
    """


class IfOutputs(NamedTuple, Generic[_T_4, _Out]):
    count_: NDArray[_T_4]
    """`T`."""
    index_: NDArray[_Out]
    """`out`."""
    list: NDArray[np.int32]
    """`int32[2]`."""


class IfShapes(NamedTuple):
    count_: _Shape
    """`T`."""
    index_: _Shape
    """`out`."""
    list: _Shape
    """`int32[2]`."""


class If(Generic[_Out]):
    """Quotes ", \"\"\", a backslash \\n and */ stay text"

    Args:
        lambda_: `float`, default `0.001`. Ends in a backslash \\
        type: `int`, default `-1`.
        self_: `list(int)`, default `[]`.
        name_: `list(float)`, default `[inf]`.
        int: `string`, default `'a"\\'\\\\\\n'`.
        out: `{int32, int64}`, default `DT_INT32`.
        shape: `shape`, default `{ dim { size: -1 } dim { size: 2 } }`.
        tensor: `tensor`, default `{ dtype: DT_INT32 int_val: 5 }`.
        property: `{'a', '\\377'}`, default `'a'`.
    """

    def __init__(
        self,
        lambda_: float | None = 0.001,
        type: _int | None = -1,
        self_: Sequence[_int] | NDArray[np.integer] | None = [],
        name_: Sequence[float] | NDArray[np.floating | np.integer] | None = [inf],
        int: _Text | None = "a\"'\\\n",
        out: _type[_Out] | np.dtype[_Out] | None = np.int32,  # type: ignore[assignment, unused-ignore]
        shape: _ShapeLike = [None, 2],
        tensor: NDArray[np.generic] | _NumbersOrStrings | None = None,
        property: Literal["a", b"\xff"] | None = "a",
    ) -> None: ...

    @_property
    def lambda_(self) -> float: ...

    @_property
    def type(self) -> _int: ...

    @_property
    def self_(self) -> _list[_int]: ...

    @_property
    def name_(self) -> _list[float]: ...

    @_property
    def int(self) -> str: ...

    @_property
    def out(self) -> np.dtype[np.generic] | str: ...

    @_property
    def shape(self) -> _Shape: ...

    @_property
    def tensor(self) -> NDArray[np.generic]: ...

    @_property
    def property(self) -> Literal["a", b"\xff"]: ...

    def __call__(
        self,
        in_: NDArray[_T_4] | _Floats,
        t: NDArray[_T_4] | _Floats,
    ) -> IfOutputs[_T_4, _Out]:
        """Runs the op.

        Args:
            in_: `T`.
                Gives `T`: `{float, int32}`, default `DT_FLOAT`.
            t: `T`.

        Returns:
            count_: `T`.
            index_: `out`.
            list: `int32[2]`.
        """

    def infer_shapes(self, in_: _ShapeOrValue = None, t: _ShapeOrValue = None) -> IfShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def if_(
    in_: NDArray[_T_4] | _Floats,
    t: NDArray[_T_4] | _Floats,
    lambda_: float | None = 0.001,
    type: _int | None = -1,
    self_: Sequence[_int] | NDArray[np.integer] | None = [],
    name_: Sequence[float] | NDArray[np.floating | np.integer] | None = [inf],
    int: _Text | None = "a\"'\\\n",
    out: _type[_Out] | np.dtype[_Out] | None = np.int32,  # type: ignore[assignment, unused-ignore]
    shape: _ShapeLike = [None, 2],
    tensor: NDArray[np.generic] | _NumbersOrStrings | None = None,
    property: Literal["a", b"\xff"] | None = "a",
    name: str | None = None,
) -> IfOutputs[_T_4, _Out]:
    """Quotes ", \"\"\", a backslash \\n and */ stay text"

    Args:
        in_: `T`.
            Gives `T`: `{float, int32}`, default `DT_FLOAT`.
        t: `T`.
        lambda_: `float`, default `0.001`. Ends in a backslash \\
        type: `int`, default `-1`.
        self_: `list(int)`, default `[]`.
        name_: `list(float)`, default `[inf]`.
        int: `string`, default `'a"\\'\\\\\\n'`.
        out: `{int32, int64}`, default `DT_INT32`.
        shape: `shape`, default `{ dim { size: -1 } dim { size: 2 } }`.
        tensor: `tensor`, default `{ dtype: DT_INT32 int_val: 5 }`.
        property: `{'a', '\\377'}`, default `'a'`.
        name: Has no effect on an op without state.

    Returns:
        count_: `T`.
        index_: `out`.
        list: `int32[2]`.
    """


class Join:
    """The `Join` op."""

    def __init__(self) -> None: ...

    def __call__(self, parts: Sequence[_FloatLike]) -> NDArray[np.float32]:
        """Runs the op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.

        Returns:
            whole: `float[?]`.
        """

    def infer_shapes(self, parts: Sequence[_ShapeOrValue]) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def join(parts: Sequence[_FloatLike], name: str | None = None) -> NDArray[np.float32]:
    """The `Join` op.

    Args:
        parts: `N * float[?]`.
            Gives `N`: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        whole: `float[?]`.
    """


class Nap:
    """Sleeps, but heeds Ctrl-C."""

    def __init__(self) -> None: ...

    def __call__(self, millis: _Int64Like) -> NDArray[np.int64]:
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            slept: `int64[]`.
        """

    def infer_shapes(self, millis: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def nap(millis: _Int64Like, name: str | None = None) -> NDArray[np.int64]:
    """Sleeps, but heeds Ctrl-C.

    Args:
        millis: `int64[]`.
        name: Has no effect on an op without state.

    Returns:
        slept: `int64[]`.
    """


class Normal:
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
    """

    def __init__(self, rows: _int) -> None: ...

    @_property
    def rows(self) -> _int: ...

    def __call__(self, *, rng: np.random.Generator | _int | None = None) -> NDArray[np.float32]:
        """Runs the op.

        Args:
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            draws: `float[rows, 64]`.
        """

    def infer_shapes(self) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def normal(
    rows: _int,
    name: str | None = None,
    *,
    rng: np.random.Generator | _int | None = None,
) -> NDArray[np.float32]:
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
        name: Has no effect on an op without state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        draws: `float[rows, 64]`.
    """


class Nothing:
    """Does nothing, which leaves the cost of a call."""

    def __init__(self) -> None: ...

    def __call__(self) -> None:
        """Runs the op."""

    def infer_shapes(self) -> None:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def nothing(name: str | None = None) -> None:
    """Does nothing, which leaves the cost of a call.

    Args:
        name: Has no effect on an op without state.
    """


class Panic:
    """The `Panic` op."""

    def __init__(self) -> None: ...

    def __call__(self, really: _BoolLike) -> None:
        """Runs the op.

        Args:
            really: `bool[]`.
        """

    def infer_shapes(self, really: _ShapeOrValue = None) -> None:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def panic(really: _BoolLike, name: str | None = None) -> None:
    """The `Panic` op.

    Args:
        really: `bool[]`.
        name: Has no effect on an op without state.
    """


class ParallelSum:
    """The `ParallelSum` op."""

    def __init__(self) -> None: ...

    def __call__(self, x: _Int64Like) -> NDArray[np.int64]:
        """Runs the op.

        Args:
            x: `int64[n]`.

        Returns:
            sum: `int64[]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def parallel_sum(x: _Int64Like, name: str | None = None) -> NDArray[np.int64]:
    """The `ParallelSum` op.

    Args:
        x: `int64[n]`.
        name: Has no effect on an op without state.

    Returns:
        sum: `int64[]`.
    """


class PositivesOutputs(NamedTuple):
    at: NDArray[np.int64]
    """`int64[?count]`."""
    values: NDArray[np.float32]
    """`float[?count]`."""
    half: NDArray[np.float32]
    """`float[(n + 1) / 2]`."""


class PositivesShapes(NamedTuple):
    at: _Shape
    """`int64[?count]`."""
    values: _Shape
    """`float[?count]`."""
    half: _Shape
    """`float[(n + 1) / 2]`."""


class Positives:
    """Returns where `x` is positive, its elements there, and half of all its elements."""

    def __init__(self) -> None: ...

    def __call__(self, x: _FloatLike) -> PositivesOutputs:
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> PositivesShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def positives(x: _FloatLike, name: str | None = None) -> PositivesOutputs:
    """Returns where `x` is positive, its elements there, and half of all its elements.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        at: `int64[?count]`.
        values: `float[?count]`.
        half: `float[(n + 1) / 2]`.
    """


class PowersOutputs(NamedTuple):
    square: NDArray[np.float64]
    """`double[n]`."""
    cube: NDArray[np.float64]
    """`double[n]`."""


class PowersShapes(NamedTuple):
    square: _Shape
    """`double[n]`."""
    cube: _Shape
    """`double[n]`."""


class Powers:
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.
    """

    def __init__(self) -> None: ...

    def __call__(self, x: _DoubleLike) -> PowersOutputs:
        """Runs the op.

        Args:
            x: `double[n]`.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> PowersShapes:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def powers(x: _DoubleLike, name: str | None = None) -> PowersOutputs:
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.

    Args:
        x: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        square: `double[n]`.
        cube: `double[n]`.
    """


class PowersGrad:
    """The `PowersGrad` op."""

    def __init__(self) -> None: ...

    def __call__(self, x: _DoubleLike, grad_square: _DoubleLike) -> NDArray[np.float64]:
        """Runs the op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.

        Returns:
            grad_x: `double[n]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None, grad_square: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def powers_grad(
    x: _DoubleLike,
    grad_square: _DoubleLike,
    name: str | None = None,
) -> NDArray[np.float64]:
    """The `PowersGrad` op.

    Args:
        x: `double[n]`.
        grad_square: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `double[n]`.
    """


class RowSums:
    """The `RowSums` op."""

    def __init__(self) -> None: ...

    def __call__(self, x: NDArray[_T_5] | _Floats) -> NDArray[_T_5]:
        """Runs the op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.

        Returns:
            sums: `T[rows]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def row_sums(x: NDArray[_T_5] | _Floats, name: str | None = None) -> NDArray[_T_5]:
    """The `RowSums` op.

    Args:
        x: `T[rows, ?]`.
            Gives `T`: `{half, float, double, int32, int64}`.
        name: Has no effect on an op without state.

    Returns:
        sums: `T[rows]`.
    """


class Shift:
    """The `Shift` op.

    Args:
        amounts: `list(float)`.
    """

    def __init__(self, amounts: Sequence[float] | NDArray[np.floating | np.integer]) -> None: ...

    @_property
    def amounts(self) -> _list[float]: ...

    def __call__(self, x: _FloatLike) -> NDArray[np.float32]:
        """Runs the op.

        Args:
            x: `float[len(amounts)]`.

        Returns:
            y: `float[len(amounts)]`.
        """

    def infer_shapes(self, x: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def shift(
    x: _FloatLike,
    amounts: Sequence[float] | NDArray[np.floating | np.integer],
    name: str | None = None,
) -> NDArray[np.float32]:
    """The `Shift` op.

    Args:
        x: `float[len(amounts)]`.
        amounts: `list(float)`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[len(amounts)]`.
    """


class Shout:
    """The `Shout` op."""

    def __init__(self) -> None: ...

    def __call__(self, words: _StringLike) -> NDArray[np.object_]:
        """Runs the op.

        Args:
            words: `string[..shape]`.

        Returns:
            loud: `string[..shape]`.
        """

    def infer_shapes(self, words: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def shout(words: _StringLike, name: str | None = None) -> NDArray[np.object_]:
    """The `Shout` op.

    Args:
        words: `string[..shape]`.
        name: Has no effect on an op without state.

    Returns:
        loud: `string[..shape]`.
    """


class SlowBump:
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        millis: `int >= 0`.
    """

    def __init__(self, millis: _int) -> None: ...

    @_property
    def millis(self) -> _int: ...

    def __call__(self, counter: NDArray[np.int64]) -> None:
        """Runs the op.

        Args:
            counter: `Ref(int64[])`.
        """

    def infer_shapes(self, counter: _ShapeOrValue = None) -> None:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def slow_bump(counter: NDArray[np.int64], millis: _int, name: str | None = None) -> None:
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        counter: `Ref(int64[])`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """


class SlowCount:
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.
    """

    def __init__(self) -> None: ...

    def __call__(self, millis: _Int64Like) -> NDArray[np.int64]:
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            counts: `int64[2]`.
        """

    def infer_shapes(self, millis: _ShapeOrValue = None) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def slow_count(millis: _Int64Like, name: str | None = None) -> NDArray[np.int64]:
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.

    Args:
        millis: `int64[]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        counts: `int64[2]`.
    """


class Widths:
    """The `Widths` op."""

    def __init__(self) -> None: ...

    def __call__(
        self,
        narrow: _Int32Like,
        wide: _Int64Like,
        real: _FloatLike,
    ) -> NDArray[np.float64]:
        """Runs the op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.

        Returns:
            total: `double[]`.
        """

    def infer_shapes(
        self,
        narrow: _ShapeOrValue = None,
        wide: _ShapeOrValue = None,
        real: _ShapeOrValue = None,
    ) -> _Shape:
        """The shapes of the outputs. `None` is an unknown size or rank."""


def widths(
    narrow: _Int32Like,
    wide: _Int64Like,
    real: _FloatLike,
    name: str | None = None,
) -> NDArray[np.float64]:
    """The `Widths` op.

    Args:
        narrow: `int32`.
        wide: `int64`.
        real: `float`.
        name: Has no effect on an op without state.

    Returns:
        total: `double[]`.
    """
