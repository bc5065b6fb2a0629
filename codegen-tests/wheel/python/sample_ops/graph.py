# fmt: off
"""Graphs of the ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple
from math import inf

import numpy as np

from . import _native
from ._graph import GraphBase, Node, Output, Session

_SPECS = _native.specs("347323873f3526e6")
_PRIMITIVES = _native._graphs.PRIMITIVES

__all__ = [
    "Graph",
    "IfOutputs",
    "Node",
    "Output",
    "PositivesOutputs",
    "PowersOutputs",
    "Session",
]


IfOutputs = namedtuple("IfOutputs", ["count_", "index_", "list"])


PositivesOutputs = namedtuple("PositivesOutputs", ["at", "values", "half"])


PowersOutputs = namedtuple("PowersOutputs", ["square", "cube"])


class Graph(GraphBase):
    """A graph, with a method that adds a node for each op.

    `Graph(graph_def)` reads a GraphDef: binary as `bytes`, or its text as `str`.
    """

    def assign(self, ref, value, validate_shape=True, use_locking=True, name=None):
        """Gives a variable a value.

        Args:
            ref: `Ref(T)`.
                Gives `T`: `type`.
            value: `T`.
            validate_shape: `bool`, default `true`. Whether the value must have the variable's shape.
            use_locking: `bool`, default `true`. Has no effect here, since an update always holds the variable's lock.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output_ref: `Ref(T)`. The same variable, for nodes that must run afterwards.
        """
        return self._add(_PRIMITIVES["Assign"], name, ref, value, validate_shape, use_locking)

    def const(self, value, dtype, name=None):
        """A constant. `Graph.constant` is the convenient way to one.

        Args:
            value: `tensor`.
            dtype: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """
        return self._add(_PRIMITIVES["Const"], name, value, dtype)

    def identity(self, input, name=None):
        """Passes a tensor on. Of a variable, it takes the value at that moment.

        Args:
            input: `T[..shape]`.
                Gives `T`: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `T[..shape]`.
        """
        return self._add(_PRIMITIVES["Identity"], name, input)

    def no_op(self, name=None):
        """Does nothing. With control dependencies, it gives several nodes one name.

        Args:
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_PRIMITIVES["NoOp"], name)

    def placeholder(self, dtype, shape=None, name=None):
        """A tensor that each run must be given.

        Args:
            dtype: `type`.
            shape: `shape`, default `{ unknown_rank: true }`. What is known of the shape of the values that it will be fed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """
        return self._add(_PRIMITIVES["Placeholder"], name, dtype, shape)

    def variable_v2(self, shape, dtype, container="", shared_name="", name=None):
        """A tensor that a session keeps from run to run. It has no value until `Assign` gives it one.

        Stateful: equal calls may give different results.

        Args:
            shape: `shape`.
            dtype: `type`.
            container: `string`, default `''`. Sets variables with the same `shared_name` apart.
            shared_name: `string`, default `''`. Variables with the same one share their value. By default, the node's name.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            ref: `Ref(dtype)`.
        """
        return self._add(_PRIMITIVES["VariableV2"], name, shape, dtype, container, shared_name)

    def address(self, x, name=None):
        """The `Address` op.

        Args:
            x: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            address: `uint64[]`.
        """
        return self._add(_SPECS["Address"], name, x)

    def bag_pool(self, table, ids, mode="sum", max_bag=1024, scale=1.0, name=None):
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
            name: The node's name. One that is taken gets a suffix.

        Returns:
            pooled: `T[batch, dim]`.
        """
        return self._add(_SPECS["BagPool"], name, table, ids, mode, max_bag, scale)

    def bag_pool_grad(self, table, ids, grad_pooled, mode, scale, name=None):
        """The gradient of `BagPool` with respect to its table.

        Args:
            table: `T[rows, dim]`.
                Gives `T`: `{float, double}`.
            ids: `int64[batch, bag]`.
            grad_pooled: `T[batch, dim]`.
            mode: `{'sum', 'mean'}`.
            scale: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_table: `T[rows, dim]`.
        """
        return self._add(_SPECS["BagPoolGrad"], name, table, ids, grad_pooled, mode, scale)

    def concat_v2(self, values, axis, name=None):
        """One of TensorFlow's, with no kernel here.

        Args:
            values: `N * T`.
                Gives `N`: `int >= 2`.
                Gives `T`: `type`.
            axis: `Tidx`.
                Gives `Tidx`: `{int32, int64}`, default `DT_INT32`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `T`.
        """
        return self._add(_SPECS["ConcatV2"], name, values, axis)

    def drift(self, x, name=None):
        """Adds the number of its earlier calls.

        Stateful: equal calls may give different results.

        Args:
            x: `float[..shape]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[..shape]`.
        """
        return self._add(_SPECS["Drift"], name, x)

    def dropout(self, x, rate, seed=0, seed2=0, name=None):
        """The `Dropout` op.

        Requires `rate >= 0 && rate < 1`.
        Random: each call draws anew, or takes the next draws of its seeds.
        Its gradient is `DropoutGrad`.

        Args:
            x: `double[..all]`.
            rate: `float`.
            seed: `int`, default `0`.
            seed2: `int`, default `0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `double[..all]`.
        """
        return self._add(_SPECS["Dropout"], name, x, rate, seed, seed2)

    def dropout_grad(self, grad_y, rate, name=None):
        """Draws the mask again.

        Random: each call draws anew.

        Args:
            grad_y: `double[..all]`.
            rate: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `double[..all]`.
        """
        return self._add(_SPECS["DropoutGrad"], name, grad_y, rate)

    def echo(self, anything, name=None):
        """The `Echo` op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            same: `Ts`.
        """
        return self._add(_SPECS["Echo"], name, anything)

    def exp_sum(self, parts, bias, name=None):
        """The exponential of `bias` plus all its parts. Its gradient takes a list, an output and an inferred attr.

        Its gradient is `ExpSumGrad`.

        Args:
            parts: `N * double[..shape]`.
                Gives `N`: `int >= 1`.
            bias: `double[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `double[..shape]`.
        """
        return self._add(_SPECS["ExpSum"], name, parts, bias)

    def exp_sum_grad(self, y, grad_y, N, name=None):
        """The `ExpSumGrad` op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.
            N: `int >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_parts: `N * double[..shape]`.
        """
        return self._add(_SPECS["ExpSumGrad"], name, y, grad_y, N)

    def flicker(self, y, millis, name=None):
        """Sets `y` to 0 and sleeps, and then sets it to 1.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
            millis: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_SPECS["Flicker"], name, y, millis)

    def idle(self, x, name=None):
        """Does nothing either, but has an array to take and one to allocate.

        Args:
            x: `float[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[n]`.
        """
        return self._add(_SPECS["Idle"], name, x)

    def if_(
        self,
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
            name: The node's name. One that is taken gets a suffix.

        Returns:
            count_: `T`.
            index_: `out`.
            list: `int32[2]`.
        """
        return IfOutputs._make(self._add(
            _SPECS["If"],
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

    def join(self, parts, name=None):
        """The `Join` op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            whole: `float[?]`.
        """
        return self._add(_SPECS["Join"], name, parts)

    def nap(self, millis, name=None):
        """Sleeps, but heeds Ctrl-C.

        Args:
            millis: `int64[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            slept: `int64[]`.
        """
        return self._add(_SPECS["Nap"], name, millis)

    def normal(self, rows, name=None):
        """It has no input and no seeds, and fills its rows on all cores.

        Random: each call draws anew.

        Args:
            rows: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            draws: `float[rows, 64]`.
        """
        return self._add(_SPECS["Normal"], name, rows)

    def nothing(self, name=None):
        """Does nothing, which leaves the cost of a call.

        Args:
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_SPECS["Nothing"], name)

    def panic(self, really, name=None):
        """The `Panic` op.

        Args:
            really: `bool[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_SPECS["Panic"], name, really)

    def parallel_sum(self, x, name=None):
        """The `ParallelSum` op.

        Args:
            x: `int64[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sum: `int64[]`.
        """
        return self._add(_SPECS["ParallelSum"], name, x)

    def positives(self, x, name=None):
        """Returns where `x` is positive, its elements there, and half of all its elements.

        Args:
            x: `float[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """
        return PositivesOutputs._make(self._add(_SPECS["Positives"], name, x))

    def powers(self, x, name=None):
        """No gradient flows through `cube`.

        Its gradient is `PowersGrad`.

        Args:
            x: `double[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """
        return PowersOutputs._make(self._add(_SPECS["Powers"], name, x))

    def powers_grad(self, x, grad_square, name=None):
        """The `PowersGrad` op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `double[n]`.
        """
        return self._add(_SPECS["PowersGrad"], name, x, grad_square)

    def row_sums(self, x, name=None):
        """The `RowSums` op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sums: `T[rows]`.
        """
        return self._add(_SPECS["RowSums"], name, x)

    def shift(self, x, amounts, name=None):
        """The `Shift` op.

        Args:
            x: `float[len(amounts)]`.
            amounts: `list(float)`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[len(amounts)]`.
        """
        return self._add(_SPECS["Shift"], name, x, amounts)

    def shout(self, words, name=None):
        """The `Shout` op.

        Args:
            words: `string[..shape]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            loud: `string[..shape]`.
        """
        return self._add(_SPECS["Shout"], name, words)

    def slow_bump(self, counter, millis, name=None):
        """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

        Args:
            counter: `Ref(int64[])`.
            millis: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_SPECS["SlowBump"], name, counter, millis)

    def slow_count(self, millis, name=None):
        """Counts its calls twice, with a nap between the two.

        Stateful: equal calls may give different results.

        Args:
            millis: `int64[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            counts: `int64[2]`.
        """
        return self._add(_SPECS["SlowCount"], name, millis)

    def widths(self, narrow, wide, real, name=None):
        """The `Widths` op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            total: `double[]`.
        """
        return self._add(_SPECS["Widths"], name, narrow, wide, real)
