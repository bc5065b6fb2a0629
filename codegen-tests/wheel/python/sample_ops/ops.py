# fmt: off
"""The ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from builtins import property as _property
from collections import namedtuple
from math import inf

import numpy as np

from . import _native

_SPECS = _native.specs("347323873f3526e6")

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


# Quicker than a named tuple's own `_make`.
_new = tuple.__new__


class _Op:
    def __repr__(self):
        return self._kernel.describe()


def _attr(name):
    return _property(lambda self: self._kernel.attr(name))


class Address(_Op):
    """The `Address` op."""

    def __init__(self):
        self._kernel = _SPECS["Address"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `float`.

        Returns:
            address: `uint64[]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


@_SPECS["Address"].function
def address(x, name=None):
    """The `Address` op.

    Args:
        x: `float`.
        name: Has no effect on an op without state.

    Returns:
        address: `uint64[]`.
    """
    return _SPECS["Address"].run(name, x)


class BagPool(_Op):
    """Pools the table rows that each bag names.

    Requires `scale > 0`.
    Requires `bag <= max_bag`.
    Its gradient is `BagPoolGrad`.

    Args:
        mode: `{'sum', 'mean'}`, default `'sum'`.
        max_bag: `int >= 1`, default `1024`.
        scale: `float`, default `1.0`.
    """

    mode = _attr("mode")
    max_bag = _attr("max_bag")
    scale = _attr("scale")

    def __init__(self, mode="sum", max_bag=1024, scale=1.0):
        self._kernel = _SPECS["BagPool"].kernel(mode, max_bag, scale)

    def __call__(self, table, ids):
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`. Row numbers, one bag a row.

        Returns:
            pooled: `T[batch, dim]`.
        """
        return self._kernel.run(table, ids)

    def infer_shapes(self, table=None, ids=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(table, ids)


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
    return _SPECS["BagPool"].run(name, table, ids, mode, max_bag, scale)


class BagPoolGrad(_Op):
    """The gradient of `BagPool` with respect to its table.

    Args:
        mode: `{'sum', 'mean'}`.
        scale: `float`.
    """

    mode = _attr("mode")
    scale = _attr("scale")

    def __init__(self, mode, scale):
        self._kernel = _SPECS["BagPoolGrad"].kernel(mode, scale)

    def __call__(self, table, ids, grad_pooled):
        """Runs the op.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`.
            grad_pooled: `T[batch, dim]`.

        Returns:
            grad_table: `T[rows, dim]`.
        """
        return self._kernel.run(table, ids, grad_pooled)

    def infer_shapes(self, table=None, ids=None, grad_pooled=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(table, ids, grad_pooled)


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
    return _SPECS["BagPoolGrad"].run(name, table, ids, grad_pooled, mode, scale)


class ConcatV2(_Op):
    """One of TensorFlow's, with no kernel here."""

    def __init__(self):
        self._kernel = _SPECS["ConcatV2"].kernel()

    def __call__(self, values, axis):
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
        return self._kernel.run(values, axis)

    def infer_shapes(self, values, axis=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(values, axis)


@_SPECS["ConcatV2"].function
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
    return _SPECS["ConcatV2"].run(name, values, axis)


class Drift(_Op):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.
    """

    def __init__(self):
        self._kernel = _SPECS["Drift"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `float[..shape]`.

        Returns:
            y: `float[..shape]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


@_SPECS["Drift"].function
def drift(x, name=None):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.

    Args:
        x: `float[..shape]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        y: `float[..shape]`.
    """
    return _SPECS["Drift"].run(name, x)


class Dropout(_Op):
    """The `Dropout` op.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew, or takes the next draws of its seeds.
    Its gradient is `DropoutGrad`.

    Args:
        rate: `float`.
        seed: `int`, default `0`.
        seed2: `int`, default `0`.
    """

    rate = _attr("rate")
    seed = _attr("seed")
    seed2 = _attr("seed2")

    def __init__(self, rate, seed=0, seed2=0):
        self._kernel = _SPECS["Dropout"].kernel(rate, seed, seed2)

    def __call__(self, x, *, rng=None):
        """Runs the op.

        Args:
            x: `double[..all]`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            y: `double[..all]`.
        """
        return self._kernel.run_random(rng, x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def dropout(x, rate, seed=0, seed2=0, name=None, *, rng=None):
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
    return _SPECS["Dropout"].run_random(rng, name, x, rate, seed, seed2)


class DropoutGrad(_Op):
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        rate: `float`.
    """

    rate = _attr("rate")

    def __init__(self, rate):
        self._kernel = _SPECS["DropoutGrad"].kernel(rate)

    def __call__(self, grad_y, *, rng=None):
        """Runs the op.

        Args:
            grad_y: `double[..all]`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            grad_x: `double[..all]`.
        """
        return self._kernel.run_random(rng, grad_y)

    def infer_shapes(self, grad_y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(grad_y)


def dropout_grad(grad_y, rate, name=None, *, rng=None):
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
    return _SPECS["DropoutGrad"].run_random(rng, name, grad_y, rate)


class Echo(_Op):
    """The `Echo` op."""

    def __init__(self):
        self._kernel = _SPECS["Echo"].kernel()

    def __call__(self, anything):
        """Runs the op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.

        Returns:
            same: `Ts`.
        """
        return self._kernel.run(anything)

    def infer_shapes(self, anything):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(anything)


@_SPECS["Echo"].function
def echo(anything, name=None):
    """The `Echo` op.

    Args:
        anything: `Ts`.
            Gives `Ts`: `list(type) >= 1`.
        name: Has no effect on an op without state.

    Returns:
        same: `Ts`.
    """
    return _SPECS["Echo"].run(name, anything)


class ExpSum(_Op):
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.
    """

    def __init__(self):
        self._kernel = _SPECS["ExpSum"].kernel()

    def __call__(self, parts, bias):
        """Runs the op.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.

        Returns:
            y: `double[..shape]`.
        """
        return self._kernel.run(parts, bias)

    def infer_shapes(self, parts, bias=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(parts, bias)


@_SPECS["ExpSum"].function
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
    return _SPECS["ExpSum"].run(name, parts, bias)


class ExpSumGrad(_Op):
    """The `ExpSumGrad` op.

    Args:
        N: `int >= 1`.
    """

    N = _attr("N")

    def __init__(self, N):
        self._kernel = _SPECS["ExpSumGrad"].kernel(N)

    def __call__(self, y, grad_y):
        """Runs the op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.

        Returns:
            grad_parts: `N * double[..shape]`.
        """
        return self._kernel.run(y, grad_y)

    def infer_shapes(self, y=None, grad_y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(y, grad_y)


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
    return _SPECS["ExpSumGrad"].run(name, y, grad_y, N)


class Flicker(_Op):
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        millis: `int >= 0`.
    """

    millis = _attr("millis")

    def __init__(self, millis):
        self._kernel = _SPECS["Flicker"].kernel(millis)

    def __call__(self, y):
        """Runs the op.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
        """
        return self._kernel.run(y)

    def infer_shapes(self, y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(y)


def flicker(y, millis, name=None):
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        y: `Ref(T)`.
            Gives `T`: `{bool, int32}`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """
    return _SPECS["Flicker"].run(name, y, millis)


class Idle(_Op):
    """Does nothing either, but has an array to take and one to allocate."""

    def __init__(self):
        self._kernel = _SPECS["Idle"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            y: `float[n]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


@_SPECS["Idle"].function
def idle(x, name=None):
    """Does nothing either, but has an array to take and one to allocate.

    Args:
        x: `float[n]`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[n]`.
    """
    return _SPECS["Idle"].run(name, x)


IfOutputs = namedtuple("IfOutputs", ["count_", "index_", "list"])


IfShapes = namedtuple("IfShapes", ["count_", "index_", "list"])


class If(_Op):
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

    lambda_ = _attr("lambda")
    type = _attr("type")
    self_ = _attr("self")
    name_ = _attr("name")
    int = _attr("int")
    out = _attr("out")
    shape = _attr("shape")
    tensor = _attr("tensor")
    property = _attr("property")

    def __init__(
        self,
        lambda_=0.001,
        type=-1,
        self_=[],  # noqa: B006
        name_=[inf],  # noqa: B006
        int="a\"'\\\n",
        out=np.int32,
        shape=[None, 2],  # noqa: B006
        tensor=None,
        property="a",
    ):
        self._kernel = _SPECS["If"].kernel(
            lambda_,
            type,
            self_,
            name_,
            int,
            out,
            shape,
            tensor,
            property,
        )

    def __call__(self, in_, t):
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
        return _new(IfOutputs, self._kernel.run(in_, t))

    def infer_shapes(self, in_=None, t=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(IfShapes, self._kernel.infer_shapes(in_, t))


def if_(
    in_,
    t,
    lambda_=0.001,
    type=-1,
    self_=[],  # noqa: B006
    name_=[inf],  # noqa: B006
    int="a\"'\\\n",
    out=np.int32,
    shape=[None, 2],  # noqa: B006
    tensor=None,
    property="a",
    name=None,
):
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
    return _new(IfOutputs, _SPECS["If"].run(
        name,
        in_,
        t,
        lambda_,
        type,
        self_,
        name_,
        int,
        out,
        shape,
        tensor,
        property,
    ))


class Join(_Op):
    """The `Join` op."""

    def __init__(self):
        self._kernel = _SPECS["Join"].kernel()

    def __call__(self, parts):
        """Runs the op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.

        Returns:
            whole: `float[?]`.
        """
        return self._kernel.run(parts)

    def infer_shapes(self, parts):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(parts)


@_SPECS["Join"].function
def join(parts, name=None):
    """The `Join` op.

    Args:
        parts: `N * float[?]`.
            Gives `N`: `int >= 1`.
        name: Has no effect on an op without state.

    Returns:
        whole: `float[?]`.
    """
    return _SPECS["Join"].run(name, parts)


class Nap(_Op):
    """Sleeps, but heeds Ctrl-C."""

    def __init__(self):
        self._kernel = _SPECS["Nap"].kernel()

    def __call__(self, millis):
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            slept: `int64[]`.
        """
        return self._kernel.run(millis)

    def infer_shapes(self, millis=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(millis)


@_SPECS["Nap"].function
def nap(millis, name=None):
    """Sleeps, but heeds Ctrl-C.

    Args:
        millis: `int64[]`.
        name: Has no effect on an op without state.

    Returns:
        slept: `int64[]`.
    """
    return _SPECS["Nap"].run(name, millis)


class Normal(_Op):
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
    """

    rows = _attr("rows")

    def __init__(self, rows):
        self._kernel = _SPECS["Normal"].kernel(rows)

    def __call__(self, *, rng=None):
        """Runs the op.

        Args:
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            draws: `float[rows, 64]`.
        """
        return self._kernel.run_random(rng)

    def infer_shapes(self):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes()


def normal(rows, name=None, *, rng=None):
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
        name: Has no effect on an op without state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        draws: `float[rows, 64]`.
    """
    return _SPECS["Normal"].run_random(rng, name, rows)


class Nothing(_Op):
    """Does nothing, which leaves the cost of a call."""

    def __init__(self):
        self._kernel = _SPECS["Nothing"].kernel()

    def __call__(self):
        """Runs the op."""
        return self._kernel.run()

    def infer_shapes(self):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes()


@_SPECS["Nothing"].function
def nothing(name=None):
    """Does nothing, which leaves the cost of a call.

    Args:
        name: Has no effect on an op without state.
    """
    return _SPECS["Nothing"].run(name)


class Panic(_Op):
    """The `Panic` op."""

    def __init__(self):
        self._kernel = _SPECS["Panic"].kernel()

    def __call__(self, really):
        """Runs the op.

        Args:
            really: `bool[]`.
        """
        return self._kernel.run(really)

    def infer_shapes(self, really=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(really)


@_SPECS["Panic"].function
def panic(really, name=None):
    """The `Panic` op.

    Args:
        really: `bool[]`.
        name: Has no effect on an op without state.
    """
    return _SPECS["Panic"].run(name, really)


class ParallelSum(_Op):
    """The `ParallelSum` op."""

    def __init__(self):
        self._kernel = _SPECS["ParallelSum"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `int64[n]`.

        Returns:
            sum: `int64[]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


@_SPECS["ParallelSum"].function
def parallel_sum(x, name=None):
    """The `ParallelSum` op.

    Args:
        x: `int64[n]`.
        name: Has no effect on an op without state.

    Returns:
        sum: `int64[]`.
    """
    return _SPECS["ParallelSum"].run(name, x)


PositivesOutputs = namedtuple("PositivesOutputs", ["at", "values", "half"])


PositivesShapes = namedtuple("PositivesShapes", ["at", "values", "half"])


class Positives(_Op):
    """Returns where `x` is positive, its elements there, and half of all its elements."""

    def __init__(self):
        self._kernel = _SPECS["Positives"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `float[n]`.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """
        return _new(PositivesOutputs, self._kernel.run(x))

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(PositivesShapes, self._kernel.infer_shapes(x))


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
    return _new(PositivesOutputs, _SPECS["Positives"].run(name, x))


PowersOutputs = namedtuple("PowersOutputs", ["square", "cube"])


PowersShapes = namedtuple("PowersShapes", ["square", "cube"])


class Powers(_Op):
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.
    """

    def __init__(self):
        self._kernel = _SPECS["Powers"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `double[n]`.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """
        return _new(PowersOutputs, self._kernel.run(x))

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(PowersShapes, self._kernel.infer_shapes(x))


def powers(x, name=None):
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.

    Args:
        x: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        square: `double[n]`.
        cube: `double[n]`.
    """
    return _new(PowersOutputs, _SPECS["Powers"].run(name, x))


class PowersGrad(_Op):
    """The `PowersGrad` op."""

    def __init__(self):
        self._kernel = _SPECS["PowersGrad"].kernel()

    def __call__(self, x, grad_square):
        """Runs the op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.

        Returns:
            grad_x: `double[n]`.
        """
        return self._kernel.run(x, grad_square)

    def infer_shapes(self, x=None, grad_square=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, grad_square)


@_SPECS["PowersGrad"].function
def powers_grad(x, grad_square, name=None):
    """The `PowersGrad` op.

    Args:
        x: `double[n]`.
        grad_square: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `double[n]`.
    """
    return _SPECS["PowersGrad"].run(name, x, grad_square)


class RowSums(_Op):
    """The `RowSums` op."""

    def __init__(self):
        self._kernel = _SPECS["RowSums"].kernel()

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.

        Returns:
            sums: `T[rows]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


@_SPECS["RowSums"].function
def row_sums(x, name=None):
    """The `RowSums` op.

    Args:
        x: `T[rows, ?]`.
            Gives `T`: `{half, float, double, int32, int64}`.
        name: Has no effect on an op without state.

    Returns:
        sums: `T[rows]`.
    """
    return _SPECS["RowSums"].run(name, x)


class Shift(_Op):
    """The `Shift` op.

    Args:
        amounts: `list(float)`.
    """

    amounts = _attr("amounts")

    def __init__(self, amounts):
        self._kernel = _SPECS["Shift"].kernel(amounts)

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `float[len(amounts)]`.

        Returns:
            y: `float[len(amounts)]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def shift(x, amounts, name=None):
    """The `Shift` op.

    Args:
        x: `float[len(amounts)]`.
        amounts: `list(float)`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[len(amounts)]`.
    """
    return _SPECS["Shift"].run(name, x, amounts)


class Shout(_Op):
    """The `Shout` op."""

    def __init__(self):
        self._kernel = _SPECS["Shout"].kernel()

    def __call__(self, words):
        """Runs the op.

        Args:
            words: `string[..shape]`.

        Returns:
            loud: `string[..shape]`.
        """
        return self._kernel.run(words)

    def infer_shapes(self, words=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(words)


@_SPECS["Shout"].function
def shout(words, name=None):
    """The `Shout` op.

    Args:
        words: `string[..shape]`.
        name: Has no effect on an op without state.

    Returns:
        loud: `string[..shape]`.
    """
    return _SPECS["Shout"].run(name, words)


class SlowBump(_Op):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        millis: `int >= 0`.
    """

    millis = _attr("millis")

    def __init__(self, millis):
        self._kernel = _SPECS["SlowBump"].kernel(millis)

    def __call__(self, counter):
        """Runs the op.

        Args:
            counter: `Ref(int64[])`.
        """
        return self._kernel.run(counter)

    def infer_shapes(self, counter=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(counter)


def slow_bump(counter, millis, name=None):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        counter: `Ref(int64[])`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """
    return _SPECS["SlowBump"].run(name, counter, millis)


class SlowCount(_Op):
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.
    """

    def __init__(self):
        self._kernel = _SPECS["SlowCount"].kernel()

    def __call__(self, millis):
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            counts: `int64[2]`.
        """
        return self._kernel.run(millis)

    def infer_shapes(self, millis=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(millis)


@_SPECS["SlowCount"].function
def slow_count(millis, name=None):
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.

    Args:
        millis: `int64[]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        counts: `int64[2]`.
    """
    return _SPECS["SlowCount"].run(name, millis)


class Widths(_Op):
    """The `Widths` op."""

    def __init__(self):
        self._kernel = _SPECS["Widths"].kernel()

    def __call__(self, narrow, wide, real):
        """Runs the op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.

        Returns:
            total: `double[]`.
        """
        return self._kernel.run(narrow, wide, real)

    def infer_shapes(self, narrow=None, wide=None, real=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(narrow, wide, real)


@_SPECS["Widths"].function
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
    return _SPECS["Widths"].run(name, narrow, wide, real)
