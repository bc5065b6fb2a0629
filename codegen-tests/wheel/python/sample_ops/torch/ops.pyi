# fmt: off
"""Types of the ops for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

If is left out, since a schema cannot hold one of its attrs.

Shout is left out, since it takes or makes strings.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import torch

from . import _library

__all__ = [
    "Address",
    "BagPool",
    "BagPoolGrad",
    "ConcatV2",
    "Drift",
    "Echo",
    "ExpSum",
    "ExpSumGrad",
    "Idle",
    "Join",
    "Nothing",
    "Panic",
    "ParallelSum",
    "Positives",
    "PositivesOutputs",
    "RowSums",
    "SlowBump",
    "Widths",
    "address",
    "bag_pool",
    "bag_pool_grad",
    "concat_v2",
    "drift",
    "echo",
    "exp_sum",
    "exp_sum_grad",
    "idle",
    "join",
    "nothing",
    "panic",
    "parallel_sum",
    "positives",
    "row_sums",
    "slow_bump",
    "widths",
]


class Address(_library.Module):
    """The `Address` op."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `float`.

        Returns:
            address: `uint64[]`.
        """

    __call__ = forward


def address(x: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """The `Address` op.

    Args:
        x: `float`.
        name: Has no effect on an op without state.

    Returns:
        address: `uint64[]`.
    """


class BagPool(_library.Module):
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
        max_bag: int | None = 1024,
        scale: float | None = 1.0,
    ) -> None: ...

    @property
    def mode(self) -> Literal["sum", "mean"]: ...

    @property
    def max_bag(self) -> int: ...

    @property
    def scale(self) -> float: ...

    def forward(self, table: torch.Tensor, ids: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`. Row numbers, one bag a row.

        Returns:
            pooled: `T[batch, dim]`.
        """

    __call__ = forward


def bag_pool(
    table: torch.Tensor,
    ids: torch.Tensor,
    mode: Literal["sum", "mean"] | None = "sum",
    max_bag: int | None = 1024,
    scale: float | None = 1.0,
    name: str | None = None,
) -> torch.Tensor:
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


class BagPoolGrad(_library.Module):
    """The gradient of `BagPool` with respect to its table.

    Args:
        mode: `{'sum', 'mean'}`.
        scale: `float`.
    """

    def __init__(self, mode: Literal["sum", "mean"], scale: float) -> None: ...

    @property
    def mode(self) -> Literal["sum", "mean"]: ...

    @property
    def scale(self) -> float: ...

    def forward(
        self,
        table: torch.Tensor,
        ids: torch.Tensor,
        grad_pooled: torch.Tensor,
    ) -> torch.Tensor:
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`.
            grad_pooled: `T[batch, dim]`.

        Returns:
            grad_table: `T[rows, dim]`.
        """

    __call__ = forward


def bag_pool_grad(
    table: torch.Tensor,
    ids: torch.Tensor,
    grad_pooled: torch.Tensor,
    mode: Literal["sum", "mean"],
    scale: float,
    name: str | None = None,
) -> torch.Tensor:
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


class ConcatV2(_library.Module):
    """One of TensorFlow's, with no kernel here."""

    def __init__(self) -> None: ...

    def forward(self, values: Sequence[torch.Tensor], axis: torch.Tensor) -> torch.Tensor:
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

    __call__ = forward


def concat_v2(
    values: Sequence[torch.Tensor],
    axis: torch.Tensor,
    name: str | None = None,
) -> torch.Tensor:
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


class Drift(_library.StatefulModule):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.
    """

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `float[..shape]`.

        Returns:
            y: `float[..shape]`.
        """

    __call__ = forward


def drift(x: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.

    Args:
        x: `float[..shape]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        y: `float[..shape]`.
    """


class Echo(_library.Module):
    """The `Echo` op."""

    def __init__(self) -> None: ...

    def forward(self, anything: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        """Runs the op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.

        Returns:
            same: `Ts`.
        """

    __call__ = forward


def echo(anything: Sequence[torch.Tensor], name: str | None = None) -> list[torch.Tensor]:
    """The `Echo` op.

    Args:
        anything: `Ts`.
            Gives `Ts`: `list(type) >= 1`.
        name: Has no effect on an op without state.

    Returns:
        same: `Ts`.
    """


class ExpSum(_library.Module):
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.
    """

    def __init__(self) -> None: ...

    def forward(self, parts: Sequence[torch.Tensor], bias: torch.Tensor | float) -> torch.Tensor:
        """Runs the op.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.

        Returns:
            y: `double[..shape]`.
        """

    __call__ = forward


def exp_sum(
    parts: Sequence[torch.Tensor],
    bias: torch.Tensor | float,
    name: str | None = None,
) -> torch.Tensor:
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


class ExpSumGrad(_library.Module):
    """The `ExpSumGrad` op.

    Args:
        N: `int >= 1`.
    """

    def __init__(self, N: int) -> None: ...

    @property
    def N(self) -> int: ...

    def forward(self, y: torch.Tensor, grad_y: torch.Tensor) -> list[torch.Tensor]:
        """Runs the op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.

        Returns:
            grad_parts: `N * double[..shape]`.
        """

    __call__ = forward


def exp_sum_grad(
    y: torch.Tensor,
    grad_y: torch.Tensor,
    N: int,
    name: str | None = None,
) -> list[torch.Tensor]:
    """The `ExpSumGrad` op.

    Args:
        y: `double[..shape]`.
        grad_y: `double[..shape]`.
        N: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        grad_parts: `N * double[..shape]`.
    """


class Idle(_library.Module):
    """Does nothing either, but has an array to take and one to allocate."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            y: `float[n]`.
        """

    __call__ = forward


def idle(x: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """Does nothing either, but has an array to take and one to allocate.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[n]`.
    """


class Join(_library.Module):
    """The `Join` op."""

    def __init__(self) -> None: ...

    def forward(self, parts: Sequence[torch.Tensor]) -> torch.Tensor:
        """Runs the op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.

        Returns:
            whole: `float[?]`.
        """

    __call__ = forward


def join(parts: Sequence[torch.Tensor], name: str | None = None) -> torch.Tensor:
    """The `Join` op.

    Args:
        parts: `N * float[?]`.
            Gives `N`: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        whole: `float[?]`.
    """


class Nothing(_library.Module):
    """Does nothing, which leaves the cost of a call."""

    def __init__(self) -> None: ...

    def forward(self) -> None:
        """Runs the op."""

    __call__ = forward


def nothing(name: str | None = None) -> None:
    """Does nothing, which leaves the cost of a call.

    Args:
        name: Has no effect on an op without state.
    """


class Panic(_library.Module):
    """The `Panic` op."""

    def __init__(self) -> None: ...

    def forward(self, really: torch.Tensor | bool) -> None:
        """Runs the op.

        Args:
            really: `bool[]`.
        """

    __call__ = forward


def panic(really: torch.Tensor | bool, name: str | None = None) -> None:
    """The `Panic` op.

    Args:
        really: `bool[]`.
        name: Has no effect on an op without state.
    """


class ParallelSum(_library.Module):
    """The `ParallelSum` op."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `int64[n]`.

        Returns:
            sum: `int64[]`.
        """

    __call__ = forward


def parallel_sum(x: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """The `ParallelSum` op.

    Args:
        x: `int64[n]`.
        name: Has no effect on an op without state.

    Returns:
        sum: `int64[]`.
    """


class PositivesOutputs(NamedTuple):
    at: torch.Tensor
    """`int64[?count]`."""
    values: torch.Tensor
    """`float[?count]`."""
    half: torch.Tensor
    """`float[(n + 1) / 2]`."""


class Positives(_library.Module):
    """Returns where `x` is positive, its elements there, and half of all its elements."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> PositivesOutputs:
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """

    __call__ = forward


def positives(x: torch.Tensor, name: str | None = None) -> PositivesOutputs:
    """Returns where `x` is positive, its elements there, and half of all its elements.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        at: `int64[?count]`.
        values: `float[?count]`.
        half: `float[(n + 1) / 2]`.
    """


class RowSums(_library.Module):
    """The `RowSums` op."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.

        Returns:
            sums: `T[rows]`.
        """

    __call__ = forward


def row_sums(x: torch.Tensor, name: str | None = None) -> torch.Tensor:
    """The `RowSums` op.

    Args:
        x: `T[rows, ?]`.
            Gives `T`: `{half, float, double, int32, int64}`.
        name: Has no effect on an op without state.

    Returns:
        sums: `T[rows]`.
    """


class SlowBump(_library.Module):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        millis: `int >= 0`.
    """

    def __init__(self, millis: int) -> None: ...

    @property
    def millis(self) -> int: ...

    def forward(self, counter: torch.Tensor) -> None:
        """Runs the op.

        Args:
            counter: `Ref(int64[])`.
        """

    __call__ = forward


def slow_bump(counter: torch.Tensor, millis: int, name: str | None = None) -> None:
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        counter: `Ref(int64[])`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """


class Widths(_library.Module):
    """The `Widths` op."""

    def __init__(self) -> None: ...

    def forward(
        self,
        narrow: torch.Tensor,
        wide: torch.Tensor,
        real: torch.Tensor,
    ) -> torch.Tensor:
        """Runs the op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.

        Returns:
            total: `double[]`.
        """

    __call__ = forward


def widths(
    narrow: torch.Tensor,
    wide: torch.Tensor,
    real: torch.Tensor,
    name: str | None = None,
) -> torch.Tensor:
    """The `Widths` op.

    Args:
        narrow: `int32`.
        wide: `int64`.
        real: `float`.
        name: Has no effect on an op without state.

    Returns:
        total: `double[]`.
    """
