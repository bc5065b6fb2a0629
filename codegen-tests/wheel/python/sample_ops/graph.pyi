# fmt: off
"""Types of graphs. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from builtins import int as _int
from builtins import list as _list
from builtins import type as _type
from collections.abc import Sequence
from math import inf
from os import PathLike
from typing import Generic, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from ._graph import GraphBase, Node, Output, Session

_T = TypeVar("_T", bound=np.generic, default=np.generic)
_NumbersOrStrings: TypeAlias = complex | str | bytes | Sequence[_NumbersOrStrings]
_Dtype = TypeVar("_Dtype", bound=np.generic, default=np.generic)
_ShapeLike: TypeAlias = Sequence[_int | None] | None
_Text: TypeAlias = str | bytes | PathLike[str]
_Floats: TypeAlias = float | Sequence[_Floats]
_FloatLike: TypeAlias = NDArray[np.float32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16] | np.float32 | _Floats
_T_2 = TypeVar("_T_2", np.float32, np.float64, default=np.float64)
_Ints: TypeAlias = _int | Sequence[_Ints]
_Int64Like: TypeAlias = NDArray[np.int32 | np.uint8 | np.int16 | np.int8 | np.int64 | np.uint16 | np.uint32] | np.int64 | _Ints
_Tidx = TypeVar("_Tidx", np.int32, np.int64, default=np.int32)
_DoubleLike: TypeAlias = NDArray[np.float32 | np.float64 | np.int32 | np.uint8 | np.int16 | np.int8 | np.uint16 | np.float16 | np.uint32] | np.float64 | _Floats
_T_3 = TypeVar("_T_3", np.bool, np.int32, default=np.bool)
_T_4 = TypeVar("_T_4", np.float32, np.int32, default=np.float32)
_Out = TypeVar("_Out", np.int32, np.int64, default=np.int32)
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
    "Graph",
    "IfOutputs",
    "Node",
    "Output",
    "PositivesOutputs",
    "PowersOutputs",
    "Session",
]


class IfOutputs(NamedTuple, Generic[_T_4, _Out]):
    count_: Output[_T_4]
    """`T`."""
    index_: Output[_Out]
    """`out`."""
    list: Output[np.int32]
    """`int32[2]`."""


class PositivesOutputs(NamedTuple):
    at: Output[np.int64]
    """`int64[?count]`."""
    values: Output[np.float32]
    """`float[?count]`."""
    half: Output[np.float32]
    """`float[(n + 1) / 2]`."""


class PowersOutputs(NamedTuple):
    square: Output[np.float64]
    """`double[n]`."""
    cube: Output[np.float64]
    """`double[n]`."""


class Graph(GraphBase):
    """A graph, with a method that adds a node for each op.

    `Graph(graph_def)` reads a GraphDef: binary as `bytes`, or its text as `str`.
    """

    def assign(
        self,
        ref: Output[_T],
        value: Output[_T] | NDArray[_T] | _NumbersOrStrings,
        validate_shape: bool | None = True,
        use_locking: bool | None = True,
        name: str | None = None,
    ) -> Output[_T]:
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

    def const(
        self,
        value: NDArray[np.generic] | _NumbersOrStrings,
        dtype: _type[_Dtype] | np.dtype[_Dtype],
        name: str | None = None,
    ) -> Output[_Dtype]:
        """A constant. `Graph.constant` is the convenient way to one.

        Args:
            value: `tensor`.
            dtype: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """

    def identity(
        self,
        input: Output[_T] | NDArray[_T] | _NumbersOrStrings,
        name: str | None = None,
    ) -> Output[_T]:
        """Passes a tensor on. Of a variable, it takes the value at that moment.

        Args:
            input: `T[..shape]`.
                Gives `T`: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `T[..shape]`.
        """

    def no_op(self, name: str | None = None) -> Node:
        """Does nothing. With control dependencies, it gives several nodes one name.

        Args:
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """

    def placeholder(
        self,
        dtype: _type[_Dtype] | np.dtype[_Dtype],
        shape: _ShapeLike = None,
        name: str | None = None,
    ) -> Output[_Dtype]:
        """A tensor that each run must be given.

        Args:
            dtype: `type`.
            shape: `shape`, default `{ unknown_rank: true }`. What is known of the shape of the values that it will be fed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """

    def variable_v2(
        self,
        shape: _ShapeLike,
        dtype: _type[_Dtype] | np.dtype[_Dtype],
        container: _Text | None = "",
        shared_name: _Text | None = "",
        name: str | None = None,
    ) -> Output[_Dtype]:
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

    def address(
        self,
        x: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> Output[np.uint64]:
        """The `Address` op.

        Args:
            x: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            address: `uint64[]`.
        """

    def bag_pool(
        self,
        table: Output[_T_2] | NDArray[_T_2] | _Floats,
        ids: Output[np.int64] | _Int64Like,
        mode: Literal["sum", "mean"] | None = "sum",
        max_bag: _int | None = 1024,
        scale: float | None = 1.0,
        name: str | None = None,
    ) -> Output[_T_2]:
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

    def bag_pool_grad(
        self,
        table: Output[_T_2] | NDArray[_T_2] | _Floats,
        ids: Output[np.int64] | _Int64Like,
        grad_pooled: Output[_T_2] | NDArray[_T_2] | _Floats,
        mode: Literal["sum", "mean"],
        scale: float,
        name: str | None = None,
    ) -> Output[_T_2]:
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

    def concat_v2(
        self,
        values: Sequence[Output[_T] | NDArray[_T] | _NumbersOrStrings],
        axis: Output[_Tidx] | NDArray[_Tidx] | _Ints,
        name: str | None = None,
    ) -> Output[_T]:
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

    def drift(
        self,
        x: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> Output[np.float32]:
        """Adds the number of its earlier calls.

        Stateful: equal calls may give different results.

        Args:
            x: `float[..shape]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[..shape]`.
        """

    def dropout(
        self,
        x: Output[np.float64] | _DoubleLike,
        rate: float,
        seed: _int | None = 0,
        seed2: _int | None = 0,
        name: str | None = None,
    ) -> Output[np.float64]:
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

    def dropout_grad(
        self,
        grad_y: Output[np.float64] | _DoubleLike,
        rate: float,
        name: str | None = None,
    ) -> Output[np.float64]:
        """Draws the mask again.

        Random: each call draws anew.

        Args:
            grad_y: `double[..all]`.
            rate: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `double[..all]`.
        """

    def echo(
        self,
        anything: Sequence[Output[np.generic] | NDArray[np.generic] | _NumbersOrStrings],
        name: str | None = None,
    ) -> _list[Output[np.generic]]:
        """The `Echo` op.

        Args:
            anything: `Ts`.
                Gives `Ts`: `list(type) >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            same: `Ts`.
        """

    def exp_sum(
        self,
        parts: Sequence[Output[np.float64] | _DoubleLike],
        bias: Output[np.float64] | _DoubleLike,
        name: str | None = None,
    ) -> Output[np.float64]:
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

    def exp_sum_grad(
        self,
        y: Output[np.float64] | _DoubleLike,
        grad_y: Output[np.float64] | _DoubleLike,
        N: _int,
        name: str | None = None,
    ) -> _list[Output[np.float64]]:
        """The `ExpSumGrad` op.

        Args:
            y: `double[..shape]`.
            grad_y: `double[..shape]`.
            N: `int >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_parts: `N * double[..shape]`.
        """

    def flicker(self, y: Output[_T_3], millis: _int, name: str | None = None) -> Node:
        """Sets `y` to 0 and sleeps, and then sets it to 1.

        Args:
            y: `Ref(T)`.
                Gives `T`: `{bool, int32}`.
            millis: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """

    def idle(
        self,
        x: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> Output[np.float32]:
        """Does nothing either, but has an array to take and one to allocate.

        Args:
            x: `float[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[n]`.
        """

    def if_(
        self,
        in_: Output[_T_4] | NDArray[_T_4] | _Floats,
        t: Output[_T_4] | NDArray[_T_4] | _Floats,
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
            name: The node's name. One that is taken gets a suffix.

        Returns:
            count_: `T`.
            index_: `out`.
            list: `int32[2]`.
        """

    def join(
        self,
        parts: Sequence[Output[np.float32] | _FloatLike],
        name: str | None = None,
    ) -> Output[np.float32]:
        """The `Join` op.

        Args:
            parts: `N * float[?]`.
                Gives `N`: `int >= 1`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            whole: `float[?]`.
        """

    def nap(
        self,
        millis: Output[np.int64] | _Int64Like,
        name: str | None = None,
    ) -> Output[np.int64]:
        """Sleeps, but heeds Ctrl-C.

        Args:
            millis: `int64[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            slept: `int64[]`.
        """

    def normal(self, rows: _int, name: str | None = None) -> Output[np.float32]:
        """It has no input and no seeds, and fills its rows on all cores.

        Random: each call draws anew.

        Args:
            rows: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            draws: `float[rows, 64]`.
        """

    def nothing(self, name: str | None = None) -> Node:
        """Does nothing, which leaves the cost of a call.

        Args:
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """

    def panic(self, really: Output[np.bool] | _BoolLike, name: str | None = None) -> Node:
        """The `Panic` op.

        Args:
            really: `bool[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """

    def parallel_sum(
        self,
        x: Output[np.int64] | _Int64Like,
        name: str | None = None,
    ) -> Output[np.int64]:
        """The `ParallelSum` op.

        Args:
            x: `int64[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sum: `int64[]`.
        """

    def positives(
        self,
        x: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> PositivesOutputs:
        """Returns where `x` is positive, its elements there, and half of all its elements.

        Args:
            x: `float[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            at: `int64[?count]`.
            values: `float[?count]`.
            half: `float[(n + 1) / 2]`.
        """

    def powers(
        self,
        x: Output[np.float64] | _DoubleLike,
        name: str | None = None,
    ) -> PowersOutputs:
        """No gradient flows through `cube`.

        Its gradient is `PowersGrad`.

        Args:
            x: `double[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            square: `double[n]`.
            cube: `double[n]`.
        """

    def powers_grad(
        self,
        x: Output[np.float64] | _DoubleLike,
        grad_square: Output[np.float64] | _DoubleLike,
        name: str | None = None,
    ) -> Output[np.float64]:
        """The `PowersGrad` op.

        Args:
            x: `double[n]`.
            grad_square: `double[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `double[n]`.
        """

    def row_sums(
        self,
        x: Output[_T_5] | NDArray[_T_5] | _Floats,
        name: str | None = None,
    ) -> Output[_T_5]:
        """The `RowSums` op.

        Args:
            x: `T[rows, ?]`.
                Gives `T`: `{half, float, double, int32, int64}`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sums: `T[rows]`.
        """

    def shift(
        self,
        x: Output[np.float32] | _FloatLike,
        amounts: Sequence[float] | NDArray[np.floating | np.integer],
        name: str | None = None,
    ) -> Output[np.float32]:
        """The `Shift` op.

        Args:
            x: `float[len(amounts)]`.
            amounts: `list(float)`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `float[len(amounts)]`.
        """

    def shout(
        self,
        words: Output[np.object_] | _StringLike,
        name: str | None = None,
    ) -> Output[np.object_]:
        """The `Shout` op.

        Args:
            words: `string[..shape]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            loud: `string[..shape]`.
        """

    def slow_bump(
        self,
        counter: Output[np.int64],
        millis: _int,
        name: str | None = None,
    ) -> Node:
        """Reads a counter, sleeps, and writes it back plus one: wrong unless the `Ref` is exclusive.

        Args:
            counter: `Ref(int64[])`.
            millis: `int >= 0`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """

    def slow_count(
        self,
        millis: Output[np.int64] | _Int64Like,
        name: str | None = None,
    ) -> Output[np.int64]:
        """Counts its calls twice, with a nap between the two.

        Stateful: equal calls may give different results.

        Args:
            millis: `int64[]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            counts: `int64[2]`.
        """

    def widths(
        self,
        narrow: Output[np.int32] | _Int32Like,
        wide: Output[np.int64] | _Int64Like,
        real: Output[np.float32] | _FloatLike,
        name: str | None = None,
    ) -> Output[np.float64]:
        """The `Widths` op.

        Args:
            narrow: `int32`.
            wide: `int64`.
            real: `float`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            total: `double[]`.
        """
