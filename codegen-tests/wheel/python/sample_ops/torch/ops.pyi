# fmt: off
"""Types of the ops for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

If is left out, since a schema cannot hold one of its attrs.

Shout is left out, since it takes or makes strings.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from . import _modules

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
    "Join",
    "Nap",
    "Normal",
    "Nothing",
    "Panic",
    "ParallelSum",
    "Positives",
    "PositivesOutputs",
    "Powers",
    "PowersGrad",
    "PowersOutputs",
    "RowSums",
    "Shift",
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
    "slow_bump",
    "slow_count",
    "widths",
]


class Address(_modules.Module):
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


class BagPool(_modules.Module):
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


class BagPoolGrad(_modules.Module):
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


class ConcatV2(_modules.Module):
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


class Drift(_modules.KernelModule):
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


class Dropout(_modules.KernelModule):
    """The `Dropout` op.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Its gradient is `DropoutGrad`.

    Args:
        rate: `float`.
        seed: `int`, default `0`.
        seed2: `int`, default `0`.
    """

    def __init__(self, rate: float, seed: int | None = 0, seed2: int | None = 0) -> None: ...

    @property
    def rate(self) -> float: ...

    @property
    def seed(self) -> int: ...

    @property
    def seed2(self) -> int: ...

    def forward(
        self,
        x: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `double[..all]`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            y: `double[..all]`.
        """

    __call__ = forward


def dropout(
    x: torch.Tensor,
    rate: float,
    seed: int | None = 0,
    seed2: int | None = 0,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> torch.Tensor:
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
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        y: `double[..all]`.
    """


class DropoutGrad(_modules.KernelModule):
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        rate: `float`.
    """

    def __init__(self, rate: float) -> None: ...

    @property
    def rate(self) -> float: ...

    def forward(
        self,
        grad_y: torch.Tensor,
        *,
        generator: torch.Generator | None = None,
    ) -> torch.Tensor:
        """Runs the op.

        Args:
            grad_y: `double[..all]`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            grad_x: `double[..all]`.
        """

    __call__ = forward


def dropout_grad(
    grad_y: torch.Tensor,
    rate: float,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> torch.Tensor:
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        grad_y: `double[..all]`.
        rate: `float`.
        name: Has no effect on an op without state.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        grad_x: `double[..all]`.
    """


class Echo(_modules.Module):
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


class ExpSum(_modules.Module):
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


class ExpSumGrad(_modules.Module):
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


class Flicker(_modules.Module):
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        millis: `int >= 0`.
    """

    def __init__(self, millis: int) -> None: ...

    @property
    def millis(self) -> int: ...

    def forward(self, y: torch.Tensor) -> None:
        """Runs the op.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
        """

    __call__ = forward


def flicker(y: torch.Tensor, millis: int, name: str | None = None) -> None:
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        y: `Ref(T)`.
            Gives `T`: `{bool, int32}`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """


class Idle(_modules.Module):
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


class Join(_modules.Module):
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


class Nap(_modules.Module):
    """Sleeps, but heeds Ctrl-C."""

    def __init__(self) -> None: ...

    def forward(self, millis: torch.Tensor | int) -> torch.Tensor:
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            slept: `int64[]`.
        """

    __call__ = forward


def nap(millis: torch.Tensor | int, name: str | None = None) -> torch.Tensor:
    """Sleeps, but heeds Ctrl-C.

    Args:
        millis: `int64[]`.
        name: Has no effect on an op without state.

    Returns:
        slept: `int64[]`.
    """


class Normal(_modules.KernelModule):
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
    """

    def __init__(self, rows: int) -> None: ...

    @property
    def rows(self) -> int: ...

    def forward(self, *, generator: torch.Generator | None = None) -> torch.Tensor:
        """Runs the op.

        Args:
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            draws: `float[rows, 64]`.
        """

    __call__ = forward


def normal(
    rows: int,
    name: str | None = None,
    *,
    generator: torch.Generator | None = None,
) -> torch.Tensor:
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
        name: Has no effect on an op without state.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        draws: `float[rows, 64]`.
    """


class Nothing(_modules.Module):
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


class Panic(_modules.Module):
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


class ParallelSum(_modules.Module):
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


class Positives(_modules.Module):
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


class PowersOutputs(NamedTuple):
    square: torch.Tensor
    """`double[n]`."""
    cube: torch.Tensor
    """`double[n]`."""


class Powers(_modules.Module):
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.
    """

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor) -> PowersOutputs:
        """Runs the op.

        Args:
            x: `double[n]`.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """

    __call__ = forward


def powers(x: torch.Tensor, name: str | None = None) -> PowersOutputs:
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.

    Args:
        x: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        square: `double[n]`.
        cube: `double[n]`.
    """


class PowersGrad(_modules.Module):
    """The `PowersGrad` op."""

    def __init__(self) -> None: ...

    def forward(self, x: torch.Tensor, grad_square: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.

        Returns:
            grad_x: `double[n]`.
        """

    __call__ = forward


def powers_grad(
    x: torch.Tensor,
    grad_square: torch.Tensor,
    name: str | None = None,
) -> torch.Tensor:
    """The `PowersGrad` op.

    Args:
        x: `double[n]`.
        grad_square: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `double[n]`.
    """


class RowSums(_modules.Module):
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


class Shift(_modules.Module):
    """The `Shift` op.

    Args:
        amounts: `list(float)`.
    """

    def __init__(
        self,
        amounts: torch.Tensor | Sequence[float] | NDArray[np.floating | np.integer],
    ) -> None: ...

    @property
    def amounts(self) -> list[float]: ...

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Runs the op.

        Args:
            x: `float[len(amounts)]`.

        Returns:
            y: `float[len(amounts)]`.
        """

    __call__ = forward


def shift(
    x: torch.Tensor,
    amounts: torch.Tensor | Sequence[float] | NDArray[np.floating | np.integer],
    name: str | None = None,
) -> torch.Tensor:
    """The `Shift` op.

    Args:
        x: `float[len(amounts)]`.
        amounts: `list(float)`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[len(amounts)]`.
    """


class SlowBump(_modules.Module):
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


class SlowCount(_modules.KernelModule):
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.
    """

    def __init__(self) -> None: ...

    def forward(self, millis: torch.Tensor | int) -> torch.Tensor:
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            counts: `int64[2]`.
        """

    __call__ = forward


def slow_count(millis: torch.Tensor | int, name: str | None = None) -> torch.Tensor:
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.

    Args:
        millis: `int64[]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        counts: `int64[2]`.
    """


class Widths(_modules.Module):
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
