# fmt: off
"""Graphs of the ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from . import _native
from ._graph import GraphBase, Node, Output, Session

_SPECS = _native.specs("1c43b9454ee50985")
_PRIMITIVES = _native._graphs.PRIMITIVES

__all__ = [
    "BagSumGradOutputs",
    "Graph",
    "Node",
    "Output",
    "RmsNormGradGradOutputs",
    "RmsNormGradOutputs",
    "Session",
]


BagSumGradOutputs = namedtuple(
    "BagSumGradOutputs",
    ["grad_table", "grad_table_rows", "grad_weights"],
)


RmsNormGradOutputs = namedtuple("RmsNormGradOutputs", ["grad_x", "grad_weight"])


RmsNormGradGradOutputs = namedtuple(
    "RmsNormGradGradOutputs",
    ["grad_x", "grad_weight", "grad_grad_y"],
)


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

    def bag_sum(self, table, ids, offsets, weights=None, name=None):
        """Sums the rows of a table over each bag of ids.

        Its gradient is `BagSumGrad`.

        Args:
            table: `T[rows, d]`.
                Gives `T`: `{float, double}`.
            ids: `int64[n] in 0..rows`.
            offsets: `int64[bags + 1] in 0..=n sorted`. Where each bag starts among the ids, and then where the last one ends.
            weights: `optional T[n]`. A factor for each id.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `T[bags, d]`.
        """
        return self._add(_SPECS["BagSum"], name, table, ids, offsets, weights)

    def bag_sum_grad(self, table, ids, offsets, grad_y, weights=None, name=None):
        """The gradient of `BagSum`.

        Args:
            table: `T[rows, d]`.
                Gives `T`: `{float, double}`.
            ids: `int64[n] in 0..rows`.
            offsets: `int64[bags + 1] in 0..=n sorted`.
            grad_y: `T[bags, d]`.
            weights: `optional T[n]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_table: `T[n, d]`. The rows of the table's gradient that `grad_table_rows` names.
            grad_table_rows: `int64[n]`.
            grad_weights: `optional T[n]`.
        """
        return BagSumGradOutputs._make(self._add(
            _SPECS["BagSumGrad"],
            name,
            table,
            ids,
            offsets,
            weights,
            grad_y,
        ))

    def dropout(self, x, rate, name=None):
        """Sets elements to 0 at random, and scales the others so that the mean stays the same.

        Requires `rate >= 0 && rate < 1`.
        Random: each call draws anew.
        Its gradient is `DropoutGrad`.

        Args:
            x: `T[..all]`.
                Gives `T`: `{float, double}`.
            rate: `double`. The chance of each element to be dropped.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `T[..all]`.
        """
        return self._add(_SPECS["Dropout"], name, x, rate)

    def dropout_grad(self, grad_y, rate, name=None):
        """The gradient of `Dropout`. It gets that call's key, so no mask is kept.

        Requires `rate >= 0 && rate < 1`.
        Random: each call draws anew.

        Args:
            grad_y: `T[..all]`.
                Gives `T`: `{float, double}`.
            rate: `double`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `T[..all]`.
        """
        return self._add(_SPECS["DropoutGrad"], name, grad_y, rate)

    def max_pool2d(self, x, ksize, strides, padding, name=None):
        """Takes the largest value of each window of some images. A NaN is larger than any number.

        Requires `len(ksize) == 2 && min(ksize[0], ksize[1]) >= 1`.
        Requires `len(strides) == 2 && min(strides[0], strides[1]) >= 1`.
        Requires `padding == 'SAME' || h >= ksize[0] && w >= ksize[1]`.
        Requires `h * w <= 2147483647`.
        Its gradient is `MaxPool2dGrad`.
        It saves `argmax` for that op.

        Args:
            x: `T[n, h, w, c]`.
                Gives `T`: `{float, double}`.
            ksize: `list(int)`. The height and the width of a window.
            strides: `list(int)`. How far apart the windows are, down and across.
            padding: `{'SAME', 'VALID'}`. `SAME` centres windows on the whole image, and `VALID` keeps them inside it.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `T[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]), ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]`.
        """
        return self._add(_SPECS["MaxPool2d"], name, x, ksize, strides, padding)

    def max_pool2d_grad(self, argmax, grad_y, h, w, name=None):
        """The gradient of `MaxPool2d`.

        Args:
            argmax: `int32[n, rows, columns, c] in 0..h * w`.
            grad_y: `T[n, rows, columns, c]`.
                Gives `T`: `{float, double}`.
            h: `int >= 0`. The height of its input.
            w: `int >= 0`. The width of its input.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `T[n, h, w, c]`.
        """
        return self._add(_SPECS["MaxPool2dGrad"], name, argmax, grad_y, h, w)

    def nms(self, boxes, scores, threshold, name=None):
        """Non-maximum suppression: drops each box that overlaps a kept one with a higher score.

        Args:
            boxes: `float[n, 4]`. The corners `x1, y1, x2, y2` of each box.
            scores: `float[n]`.
            threshold: `float[] in 0..=1`. The most that two kept boxes may overlap, as their intersection over their union.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            keep: `int64[?k <= n] in 0..n`. The boxes that are kept, by falling score.
        """
        return self._add(_SPECS["Nms"], name, boxes, scores, threshold)

    def resize(self, x, size, name=None):
        """Stretches or shrinks each row, by linear interpolation between the centres of its elements.

        Requires `n >= 1`.
        Its gradient is `ResizeGrad`.

        Args:
            x: `T[..batch, n]`.
                Gives `T`: `{float, double}`.
            size: `int >= 1`. The new length of a row.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `T[..batch, size]`.
        """
        return self._add(_SPECS["Resize"], name, x, size)

    def resize_grad(self, grad_y, n, name=None):
        """The gradient of `Resize`.

        Args:
            grad_y: `T[..batch, size]`.
                Gives `T`: `{float, double}`.
            n: `int >= 1`. The length of its input's rows.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `T[..batch, n]`.
        """
        return self._add(_SPECS["ResizeGrad"], name, grad_y, n)

    def rms_norm(self, x, weight=None, eps=1e-6, name=None):
        """Divides each row by its root mean square.

        Requires `eps >= 0`.
        Its gradient is `RmsNormGrad`.
        It saves `rstd` for that op.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            weight: `optional T[d]`. A factor for each column.
            eps: `double`, default `1e-6`. Added to each mean square.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `T[..batch, d]`.
        """
        return self._add(_SPECS["RmsNorm"], name, x, weight, eps)

    def rms_norm_grad(self, x, rstd, grad_y, weight=None, name=None):
        """The gradient of `RmsNorm`.

        Its gradient is `RmsNormGradGrad`.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            rstd: `acc(T)[..batch]`.
            grad_y: `T[..batch, d]`.
            weight: `optional T[d]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `T[..batch, d]`.
            grad_weight: `optional T[d]`.
        """
        return RmsNormGradOutputs._make(self._add(
            _SPECS["RmsNormGrad"],
            name,
            x,
            weight,
            rstd,
            grad_y,
        ))

    def rms_norm_grad_grad(
        self,
        x,
        rstd,
        grad_y,
        grad_grad_x,
        weight=None,
        grad_grad_weight=None,
        name=None,
    ):
        """The gradient of `RmsNormGrad`. That for `x` includes what reaches it through `rstd`.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            rstd: `acc(T)[..batch]`.
            grad_y: `T[..batch, d]`.
            grad_grad_x: `T[..batch, d]`.
            weight: `optional T[d]`.
            grad_grad_weight: `optional T[d]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            grad_x: `T[..batch, d]`.
            grad_weight: `optional T[d]`.
            grad_grad_y: `T[..batch, d]`.
        """
        return RmsNormGradGradOutputs._make(self._add(
            _SPECS["RmsNormGradGrad"],
            name,
            x,
            weight,
            rstd,
            grad_y,
            grad_grad_x,
            grad_grad_weight,
        ))
