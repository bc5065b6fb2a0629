# fmt: off
"""The ops, for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

If is left out, since a schema cannot hold one of its attrs.

Shout is left out, since it takes or makes strings.
"""

from collections import namedtuple

from .. import _native
from . import _library

_SPECS = _native.specs("f57f84c7542688cd")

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


_address = _library.Op(
    _SPECS["Address"],
    "address",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor"],
)


def address(x, name=None):
    """The `Address` op.

    Args:
        x: `float`.
        name: Has no effect on an op without state.

    Returns:
        address: `uint64[]`.
    """
    return _address.function(x)


class Address(_library.Module):
    """The `Address` op."""

    def __init__(self):
        _library.Module.__init__(self, _address)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float`.

        Returns:
            address: `uint64[]`.
        """
        return _address.function(x, *self._attrs)


_bag_pool = _library.Op(
    _SPECS["BagPool"],
    "bag_pool",
    inputs=["Tensor table", "Tensor ids"],
    attrs=["str mode", "int max_bag", "float scale"],
    outputs=["Tensor"],
    differentiable=True,
)


def bag_pool(table, ids, mode="sum", max_bag=1024, scale=1.0, name=None):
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
    return _bag_pool.function(
        table,
        ids,
        "sum" if mode is None else mode,
        1024 if max_bag is None else max_bag,
        1.0 if scale is None else scale,
    )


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

    mode = _library.attr("mode")
    max_bag = _library.attr("max_bag")
    scale = _library.attr("scale")

    def __init__(self, mode="sum", max_bag=1024, scale=1.0):
        _library.Module.__init__(
            self,
            _bag_pool,
            "sum" if mode is None else mode,
            1024 if max_bag is None else max_bag,
            1.0 if scale is None else scale,
        )

    def forward(self, table, ids):
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`. Row numbers, one bag a row.

        Returns:
            pooled: `T[batch, dim]`.
        """
        return _bag_pool.function(table, ids, *self._attrs)


_bag_pool.set_gradient(
    covers=[0],
    keep=lambda _args, _output: ([_args[0], _args[1]], [], [_args[2], _args[4]]),
    gradient=lambda _grads, _tensors, _lists, _values: bag_pool_grad(
        _tensors[0],
        _tensors[1],
        _grads[0],
        _values[0],
        _values[1],
    ),
)


_bag_pool_grad = _library.Op(
    _SPECS["BagPoolGrad"],
    "bag_pool_grad",
    inputs=["Tensor table", "Tensor ids", "Tensor grad_pooled"],
    attrs=["str mode", "float scale"],
    outputs=["Tensor"],
    differentiable=True,
)


def bag_pool_grad(table, ids, grad_pooled, mode, scale, name=None):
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
    return _bag_pool_grad.function(table, ids, grad_pooled, mode, scale)


class BagPoolGrad(_library.Module):
    """The gradient of `BagPool` with respect to its table.

    Args:
        mode: `{'sum', 'mean'}`.
        scale: `float`.
    """

    mode = _library.attr("mode")
    scale = _library.attr("scale")

    def __init__(self, mode, scale):
        _library.Module.__init__(self, _bag_pool_grad, mode, scale)

    def forward(self, table, ids, grad_pooled):
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`.
            grad_pooled: `T[batch, dim]`.

        Returns:
            grad_table: `T[rows, dim]`.
        """
        return _bag_pool_grad.function(table, ids, grad_pooled, *self._attrs)


_concat_v2 = _library.Op(
    _SPECS["ConcatV2"],
    "concat_v2",
    inputs=["Tensor[] values", "Tensor axis"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def concat_v2(values, axis, name=None):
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
    return _concat_v2.function(values, axis)


class ConcatV2(_library.Module):
    """One of TensorFlow's, with no kernel here."""

    def __init__(self):
        _library.Module.__init__(self, _concat_v2)

    def forward(self, values, axis):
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
        return _concat_v2.function(values, axis, *self._attrs)


_drift = _library.Op(
    _SPECS["Drift"],
    "drift",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor"],
    stateful=True,
    differentiable=True,
)


def drift(x, name=None):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.

    Args:
        x: `float[..shape]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        y: `float[..shape]`.
    """
    return _drift.function(x, name, _library.SHARED)


class Drift(_library.StatefulModule):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.
    """

    def __init__(self):
        _library.StatefulModule.__init__(self, _drift)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float[..shape]`.

        Returns:
            y: `float[..shape]`.
        """
        return _drift.module(x, self._state.key, self._state.token)


_echo = _library.Op(
    _SPECS["Echo"],
    "echo",
    inputs=["Tensor[] anything"],
    attrs=[],
    outputs=["Tensor[]"],
    differentiable=True,
)


def echo(anything, name=None):
    """The `Echo` op.

    Args:
        anything: `Ts`.
            Gives `Ts`: `list(type) >= 1`.
        name: Has no effect on an op without state.

    Returns:
        same: `Ts`.
    """
    return _echo.function(anything)


class Echo(_library.Module):
    """The `Echo` op."""

    def __init__(self):
        _library.Module.__init__(self, _echo)

    def forward(self, anything):
        """Runs the op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.

        Returns:
            same: `Ts`.
        """
        return _echo.function(anything, *self._attrs)


_exp_sum = _library.Op(
    _SPECS["ExpSum"],
    "exp_sum",
    inputs=["Tensor[] parts", "Tensor bias"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def exp_sum(parts, bias, name=None):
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
    return _exp_sum.function(parts, _library.as_tensor(bias, "float64"))


class ExpSum(_library.Module):
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.
    """

    def __init__(self):
        _library.Module.__init__(self, _exp_sum)

    def forward(self, parts, bias):
        """Runs the op.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.

        Returns:
            y: `double[..shape]`.
        """
        return _exp_sum.function(parts, _library.as_tensor(bias, "float64"), *self._attrs)


_exp_sum.set_gradient(
    covers=[0],
    keep=lambda _args, _output: ([_output], [], [len(_args[0])]),
    gradient=lambda _grads, _tensors, _lists, _values: exp_sum_grad(
        _tensors[0],
        _grads[0],
        _values[0],
    ),
)


_exp_sum_grad = _library.Op(
    _SPECS["ExpSumGrad"],
    "exp_sum_grad",
    inputs=["Tensor y", "Tensor grad_y"],
    attrs=["int N"],
    outputs=["Tensor[]"],
    differentiable=True,
)


def exp_sum_grad(y, grad_y, N, name=None):
    """The `ExpSumGrad` op.

    Args:
        y: `double[..shape]`.
        grad_y: `double[..shape]`.
        N: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        grad_parts: `N * double[..shape]`.
    """
    return _exp_sum_grad.function(y, grad_y, N)


class ExpSumGrad(_library.Module):
    """The `ExpSumGrad` op.

    Args:
        N: `int >= 1`.
    """

    N = _library.attr("N")

    def __init__(self, N):
        _library.Module.__init__(self, _exp_sum_grad, N)

    def forward(self, y, grad_y):
        """Runs the op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.

        Returns:
            grad_parts: `N * double[..shape]`.
        """
        return _exp_sum_grad.function(y, grad_y, *self._attrs)


_idle = _library.Op(
    _SPECS["Idle"],
    "idle",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def idle(x, name=None):
    """Does nothing either, but has an array to take and one to allocate.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[n]`.
    """
    return _idle.function(x)


class Idle(_library.Module):
    """Does nothing either, but has an array to take and one to allocate."""

    def __init__(self):
        _library.Module.__init__(self, _idle)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            y: `float[n]`.
        """
        return _idle.function(x, *self._attrs)


_join = _library.Op(
    _SPECS["Join"],
    "join",
    inputs=["Tensor[] parts"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def join(parts, name=None):
    """The `Join` op.

    Args:
        parts: `N * float[?]`.
            Gives `N`: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        whole: `float[?]`.
    """
    return _join.function(parts)


class Join(_library.Module):
    """The `Join` op."""

    def __init__(self):
        _library.Module.__init__(self, _join)

    def forward(self, parts):
        """Runs the op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.

        Returns:
            whole: `float[?]`.
        """
        return _join.function(parts, *self._attrs)


_nothing = _library.Op(_SPECS["Nothing"], "nothing", inputs=[], attrs=[], outputs=[])


def nothing(name=None):
    """Does nothing, which leaves the cost of a call.

    Args:
        name: Has no effect on an op without state.
    """
    return _nothing.function()


class Nothing(_library.Module):
    """Does nothing, which leaves the cost of a call."""

    def __init__(self):
        _library.Module.__init__(self, _nothing)

    def forward(self):
        """Runs the op."""
        return _nothing.function(*self._attrs)


_panic = _library.Op(
    _SPECS["Panic"],
    "panic",
    inputs=["Tensor really"],
    attrs=[],
    outputs=[],
)


def panic(really, name=None):
    """The `Panic` op.

    Args:
        really: `bool[]`.
        name: Has no effect on an op without state.
    """
    return _panic.function(_library.as_tensor(really, "bool"))


class Panic(_library.Module):
    """The `Panic` op."""

    def __init__(self):
        _library.Module.__init__(self, _panic)

    def forward(self, really):
        """Runs the op.

        Args:
            really: `bool[]`.
        """
        return _panic.function(_library.as_tensor(really, "bool"), *self._attrs)


_parallel_sum = _library.Op(
    _SPECS["ParallelSum"],
    "parallel_sum",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor"],
)


def parallel_sum(x, name=None):
    """The `ParallelSum` op.

    Args:
        x: `int64[n]`.
        name: Has no effect on an op without state.

    Returns:
        sum: `int64[]`.
    """
    return _parallel_sum.function(x)


class ParallelSum(_library.Module):
    """The `ParallelSum` op."""

    def __init__(self):
        _library.Module.__init__(self, _parallel_sum)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `int64[n]`.

        Returns:
            sum: `int64[]`.
        """
        return _parallel_sum.function(x, *self._attrs)


PositivesOutputs = namedtuple("PositivesOutputs", ["at", "values", "half"])


_positives = _library.Op(
    _SPECS["Positives"],
    "positives",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor", "Tensor", "Tensor"],
    differentiable=True,
)


def positives(x, name=None):
    """Returns where `x` is positive, its elements there, and half of all its elements.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        at: `int64[?count]`.
        values: `float[?count]`.
        half: `float[(n + 1) / 2]`.
    """
    return PositivesOutputs(*_positives.function(x))


class Positives(_library.Module):
    """Returns where `x` is positive, its elements there, and half of all its elements."""

    def __init__(self):
        _library.Module.__init__(self, _positives)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """
        return PositivesOutputs(*_positives.function(x, *self._attrs))


_row_sums = _library.Op(
    _SPECS["RowSums"],
    "row_sums",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def row_sums(x, name=None):
    """The `RowSums` op.

    Args:
        x: `T[rows, ?]`.
            Gives `T`: `{half, float, double, int32, int64}`.
        name: Has no effect on an op without state.

    Returns:
        sums: `T[rows]`.
    """
    return _row_sums.function(x)


class RowSums(_library.Module):
    """The `RowSums` op."""

    def __init__(self):
        _library.Module.__init__(self, _row_sums)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.

        Returns:
            sums: `T[rows]`.
        """
        return _row_sums.function(x, *self._attrs)


_slow_bump = _library.Op(
    _SPECS["SlowBump"],
    "slow_bump",
    inputs=["Tensor(a0!) counter"],
    attrs=["int millis"],
    outputs=[],
)


def slow_bump(counter, millis, name=None):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        counter: `Ref(int64[])`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """
    return _slow_bump.function(counter, millis)


class SlowBump(_library.Module):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        millis: `int >= 0`.
    """

    millis = _library.attr("millis")

    def __init__(self, millis):
        _library.Module.__init__(self, _slow_bump, millis)

    def forward(self, counter):
        """Runs the op.

        Args:
            counter: `Ref(int64[])`.
        """
        return _slow_bump.function(counter, *self._attrs)


_widths = _library.Op(
    _SPECS["Widths"],
    "widths",
    inputs=["Tensor narrow", "Tensor wide", "Tensor real"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def widths(narrow, wide, real, name=None):
    """The `Widths` op.

    Args:
        narrow: `int32`.
        wide: `int64`.
        real: `float`.
        name: Has no effect on an op without state.

    Returns:
        total: `double[]`.
    """
    return _widths.function(narrow, wide, real)


class Widths(_library.Module):
    """The `Widths` op."""

    def __init__(self):
        _library.Module.__init__(self, _widths)

    def forward(self, narrow, wide, real):
        """Runs the op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.

        Returns:
            total: `double[]`.
        """
        return _widths.function(narrow, wide, real, *self._attrs)
