# fmt: off
"""The ops, for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files

If is left out, since a schema cannot hold one of its attrs.

Shout is left out, since it takes or makes strings.
"""

from collections import namedtuple

from .. import _native
from . import _convert, _library, _modules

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


class Address(_modules.Module):
    """The `Address` op."""

    _op = _address

    def __init__(self):
        _modules.Module.__init__(self)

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
    has_gradient=True,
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

    _op = _bag_pool
    mode = _modules.attr("mode")
    max_bag = _modules.attr("max_bag")
    scale = _modules.attr("scale")

    def __init__(self, mode="sum", max_bag=1024, scale=1.0):
        _modules.Module.__init__(
            self,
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
    flows=[0],
    keep=lambda _args, _outputs: ([_args[0], _args[1]], [_args[2], _args[4]]),
    call=lambda _grads, _tensors, _values: _bag_pool_grad.function(
        _tensors[0], _tensors[1], _grads[0],
        _values[0], _values[1],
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


class BagPoolGrad(_modules.Module):
    """The gradient of `BagPool` with respect to its table.

    Args:
        mode: `{'sum', 'mean'}`.
        scale: `float`.
    """

    _op = _bag_pool_grad
    mode = _modules.attr("mode")
    scale = _modules.attr("scale")

    def __init__(self, mode, scale):
        _modules.Module.__init__(self, mode, scale)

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


class ConcatV2(_modules.Module):
    """One of TensorFlow's, with no kernel here."""

    _op = _concat_v2

    def __init__(self):
        _modules.Module.__init__(self)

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
    return _drift.call([x], [], name)


class Drift(_modules.KernelModule):
    """Adds the number of its earlier calls.

    Stateful: equal calls may give different results.
    """

    _op = _drift

    def __init__(self):
        _modules.KernelModule.__init__(self)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float[..shape]`.

        Returns:
            y: `float[..shape]`.
        """
        return _drift.call_module(self, [x], None)


_dropout = _library.Op(
    _SPECS["Dropout"],
    "dropout",
    inputs=["Tensor x"],
    attrs=["float rate", "int seed", "int seed2"],
    outputs=["Tensor"],
    random=True,
    seeds=[1, 2],
    differentiable=True,
    has_gradient=True,
)


def dropout(x, rate, seed=0, seed2=0, name=None, *, generator=None):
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
    return _dropout.call(
        [x],
        [rate, 0 if seed is None else seed, 0 if seed2 is None else seed2],
        name,
        generator,
    )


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

    _op = _dropout
    rate = _modules.attr("rate")
    seed = _modules.attr("seed")
    seed2 = _modules.attr("seed2")

    def __init__(self, rate, seed=0, seed2=0):
        _modules.KernelModule.__init__(self, rate, seed, seed2)

    def forward(self, x, *, generator=None):
        """Runs the op.

        Args:
            x: `double[..all]`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            y: `double[..all]`.
        """
        return _dropout.call_module(self, [x], generator)


_dropout.set_gradient(
    covers=[0],
    flows=[0],
    keep=lambda _args, _outputs: ([_args[4]], [_args[1]]),
    call=lambda _grads, _tensors, _values: _dropout_grad.call_with_key(
        [_grads[0]],
        [_values[0]],
        _tensors[0],
    ),
)


_dropout_grad = _library.Op(
    _SPECS["DropoutGrad"],
    "dropout_grad",
    inputs=["Tensor grad_y"],
    attrs=["float rate"],
    outputs=["Tensor"],
    random=True,
    differentiable=True,
)


def dropout_grad(grad_y, rate, name=None, *, generator=None):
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
    return _dropout_grad.call([grad_y], [rate], name, generator)


class DropoutGrad(_modules.KernelModule):
    """Draws the mask again.

    Random: each call draws anew.

    Args:
        rate: `float`.
    """

    _op = _dropout_grad
    rate = _modules.attr("rate")

    def __init__(self, rate):
        _modules.KernelModule.__init__(self, rate)

    def forward(self, grad_y, *, generator=None):
        """Runs the op.

        Args:
            grad_y: `double[..all]`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            grad_x: `double[..all]`.
        """
        return _dropout_grad.call_module(self, [grad_y], generator)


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


class Echo(_modules.Module):
    """The `Echo` op."""

    _op = _echo

    def __init__(self):
        _modules.Module.__init__(self)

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
    has_gradient=True,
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
    return _exp_sum.function(parts, _convert.as_tensor(bias, "float64"))


class ExpSum(_modules.Module):
    """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

    Its gradient is `ExpSumGrad`.
    """

    _op = _exp_sum

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, parts, bias):
        """Runs the op.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.

        Returns:
            y: `double[..shape]`.
        """
        return _exp_sum.function(parts, _convert.as_tensor(bias, "float64"), *self._attrs)


_exp_sum.set_gradient(
    covers=[0],
    flows=[0],
    keep=lambda _args, _outputs: ([_outputs[0]], [len(_args[0])]),
    call=lambda _grads, _tensors, _values: _exp_sum_grad.function(
        _tensors[0], _grads[0],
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


class ExpSumGrad(_modules.Module):
    """The `ExpSumGrad` op.

    Args:
        N: `int >= 1`.
    """

    _op = _exp_sum_grad
    N = _modules.attr("N")

    def __init__(self, N):
        _modules.Module.__init__(self, N)

    def forward(self, y, grad_y):
        """Runs the op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.

        Returns:
            grad_parts: `N * double[..shape]`.
        """
        return _exp_sum_grad.function(y, grad_y, *self._attrs)


_flicker = _library.Op(
    _SPECS["Flicker"],
    "flicker",
    inputs=["Tensor(a0!) y"],
    attrs=["int millis"],
    outputs=[],
)


def flicker(y, millis, name=None):
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        y: `Ref(T)`.
            Gives `T`: `{bool, int32}`.
        millis: `int >= 0`.
        name: Has no effect on an op without state.
    """
    return _flicker.function(y, millis)


class Flicker(_modules.Module):
    """Sets `y` to 0 and sleeps, and then sets it to 1.

    Args:
        millis: `int >= 0`.
    """

    _op = _flicker
    millis = _modules.attr("millis")

    def __init__(self, millis):
        _modules.Module.__init__(self, millis)

    def forward(self, y):
        """Runs the op.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
        """
        return _flicker.function(y, *self._attrs)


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


class Idle(_modules.Module):
    """Does nothing either, but has an array to take and one to allocate."""

    _op = _idle

    def __init__(self):
        _modules.Module.__init__(self)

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


class Join(_modules.Module):
    """The `Join` op."""

    _op = _join

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, parts):
        """Runs the op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.

        Returns:
            whole: `float[?]`.
        """
        return _join.function(parts, *self._attrs)


_nap = _library.Op(
    _SPECS["Nap"],
    "nap",
    inputs=["Tensor millis"],
    attrs=[],
    outputs=["Tensor"],
)


def nap(millis, name=None):
    """Sleeps, but heeds Ctrl-C.

    Args:
        millis: `int64[]`.
        name: Has no effect on an op without state.

    Returns:
        slept: `int64[]`.
    """
    return _nap.function(_convert.as_tensor(millis, "int64"))


class Nap(_modules.Module):
    """Sleeps, but heeds Ctrl-C."""

    _op = _nap

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, millis):
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            slept: `int64[]`.
        """
        return _nap.function(_convert.as_tensor(millis, "int64"), *self._attrs)


_normal = _library.Op(
    _SPECS["Normal"],
    "normal",
    inputs=[],
    attrs=["int rows"],
    outputs=["Tensor"],
    random=True,
)


def normal(rows, name=None, *, generator=None):
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
        name: Has no effect on an op without state.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        draws: `float[rows, 64]`.
    """
    return _normal.call([], [rows], name, generator)


class Normal(_modules.KernelModule):
    """It has no input and no seeds, and fills its rows on all cores.

    Random: each call draws anew.

    Args:
        rows: `int >= 0`.
    """

    _op = _normal
    rows = _modules.attr("rows")

    def __init__(self, rows):
        _modules.KernelModule.__init__(self, rows)

    def forward(self, *, generator=None):
        """Runs the op.

        Args:
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            draws: `float[rows, 64]`.
        """
        return _normal.call_module(self, [], generator)


_nothing = _library.Op(_SPECS["Nothing"], "nothing", inputs=[], attrs=[], outputs=[])


def nothing(name=None):
    """Does nothing, which leaves the cost of a call.

    Args:
        name: Has no effect on an op without state.
    """
    return _nothing.function()


class Nothing(_modules.Module):
    """Does nothing, which leaves the cost of a call."""

    _op = _nothing

    def __init__(self):
        _modules.Module.__init__(self)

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
    return _panic.function(_convert.as_tensor(really, "bool"))


class Panic(_modules.Module):
    """The `Panic` op."""

    _op = _panic

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, really):
        """Runs the op.

        Args:
            really: `bool[]`.
        """
        return _panic.function(_convert.as_tensor(really, "bool"), *self._attrs)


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


class ParallelSum(_modules.Module):
    """The `ParallelSum` op."""

    _op = _parallel_sum

    def __init__(self):
        _modules.Module.__init__(self)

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


class Positives(_modules.Module):
    """Returns where `x` is positive, its elements there, and half of all its elements."""

    _op = _positives

    def __init__(self):
        _modules.Module.__init__(self)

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


PowersOutputs = namedtuple("PowersOutputs", ["square", "cube"])


_powers = _library.Op(
    _SPECS["Powers"],
    "powers",
    inputs=["Tensor x"],
    attrs=[],
    outputs=["Tensor", "Tensor"],
    differentiable=True,
    has_gradient=True,
)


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
    return PowersOutputs(*_powers.function(x))


class Powers(_modules.Module):
    """No gradient flows through `cube`.

    Its gradient is `PowersGrad`.
    """

    _op = _powers

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `double[n]`.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """
        return PowersOutputs(*_powers.function(x, *self._attrs))


_powers.set_gradient(
    covers=[0],
    flows=[0],
    keep=lambda _args, _outputs: ([_args[0]], []),
    call=lambda _grads, _tensors, _values: _powers_grad.function(_tensors[0], _grads[0]),
)


_powers_grad = _library.Op(
    _SPECS["PowersGrad"],
    "powers_grad",
    inputs=["Tensor x", "Tensor grad_square"],
    attrs=[],
    outputs=["Tensor"],
    differentiable=True,
)


def powers_grad(x, grad_square, name=None):
    """The `PowersGrad` op.

    Args:
        x: `double[n]`.
        grad_square: `double[n]`.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `double[n]`.
    """
    return _powers_grad.function(x, grad_square)


class PowersGrad(_modules.Module):
    """The `PowersGrad` op."""

    _op = _powers_grad

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, grad_square):
        """Runs the op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.

        Returns:
            grad_x: `double[n]`.
        """
        return _powers_grad.function(x, grad_square, *self._attrs)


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


class RowSums(_modules.Module):
    """The `RowSums` op."""

    _op = _row_sums

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.

        Returns:
            sums: `T[rows]`.
        """
        return _row_sums.function(x, *self._attrs)


_shift = _library.Op(
    _SPECS["Shift"],
    "shift",
    inputs=["Tensor x"],
    attrs=["float[] amounts"],
    outputs=["Tensor"],
    differentiable=True,
)


def shift(x, amounts, name=None):
    """The `Shift` op.

    Args:
        x: `float[len(amounts)]`.
        amounts: `list(float)`.
        name: Has no effect on an op without state.

    Returns:
        y: `float[len(amounts)]`.
    """
    return _shift.function(x, _convert.as_list(amounts))


class Shift(_modules.Module):
    """The `Shift` op.

    Args:
        amounts: `list(float)`.
    """

    _op = _shift
    amounts = _modules.attr("amounts")

    def __init__(self, amounts):
        _modules.Module.__init__(self, _convert.as_list(amounts))

    def forward(self, x):
        """Runs the op.

        Args:
            x: `float[len(amounts)]`.

        Returns:
            y: `float[len(amounts)]`.
        """
        return _shift.function(x, *self._attrs)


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


class SlowBump(_modules.Module):
    """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

    Args:
        millis: `int >= 0`.
    """

    _op = _slow_bump
    millis = _modules.attr("millis")

    def __init__(self, millis):
        _modules.Module.__init__(self, millis)

    def forward(self, counter):
        """Runs the op.

        Args:
            counter: `Ref(int64[])`.
        """
        return _slow_bump.function(counter, *self._attrs)


_slow_count = _library.Op(
    _SPECS["SlowCount"],
    "slow_count",
    inputs=["Tensor millis"],
    attrs=[],
    outputs=["Tensor"],
    stateful=True,
)


def slow_count(millis, name=None):
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.

    Args:
        millis: `int64[]`.
        name: Calls with equal attrs and an equal name share one state.

    Returns:
        counts: `int64[2]`.
    """
    return _slow_count.call([_convert.as_tensor(millis, "int64")], [], name)


class SlowCount(_modules.KernelModule):
    """Counts its calls twice, with a nap between the two.

    Stateful: equal calls may give different results.
    """

    _op = _slow_count

    def __init__(self):
        _modules.KernelModule.__init__(self)

    def forward(self, millis):
        """Runs the op.

        Args:
            millis: `int64[]`.

        Returns:
            counts: `int64[2]`.
        """
        return _slow_count.call_module(self, [_convert.as_tensor(millis, "int64")], None)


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


class Widths(_modules.Module):
    """The `Widths` op."""

    _op = _widths

    def __init__(self):
        _modules.Module.__init__(self)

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
