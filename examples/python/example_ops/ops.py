# fmt: off
"""The ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from . import _native

_SPECS = _native.specs("1c43b9454ee50985")

__all__ = [
    "BagSum",
    "BagSumGrad",
    "BagSumGradOutputs",
    "BagSumGradShapes",
    "Dropout",
    "DropoutGrad",
    "MaxPool2d",
    "MaxPool2dGrad",
    "Nms",
    "Resize",
    "ResizeGrad",
    "RmsNorm",
    "RmsNormGrad",
    "RmsNormGradGrad",
    "RmsNormGradGradOutputs",
    "RmsNormGradGradShapes",
    "RmsNormGradOutputs",
    "RmsNormGradShapes",
    "bag_sum",
    "bag_sum_grad",
    "dropout",
    "dropout_grad",
    "max_pool2d",
    "max_pool2d_grad",
    "nms",
    "resize",
    "resize_grad",
    "rms_norm",
    "rms_norm_grad",
    "rms_norm_grad_grad",
]


# Quicker than a named tuple's own `_make`.
_new = tuple.__new__


class _Op:
    def __repr__(self):
        return self._kernel.describe()


def _attr(name):
    return property(lambda self: self._kernel.attr(name))


class BagSum(_Op):
    """Sums the rows of a table over each bag of ids.

    Its gradient is `BagSumGrad`.
    """

    def __init__(self):
        self._kernel = _SPECS["BagSum"].kernel()

    def __call__(self, table, ids, offsets, weights=None):
        """Runs the op.

        Args:
            table: `T[rows, d]`.
                Gives `T`: `{float, double}`.
            ids: `int64[n] in 0..rows`.
            offsets: `int64[bags + 1] in 0..=n sorted`. Where each bag starts among the ids, and then where the last one ends.
            weights: `optional T[n]`. A factor for each id.

        Returns:
            y: `T[bags, d]`.
        """
        return self._kernel.run(table, ids, offsets, weights)

    def infer_shapes(self, table=None, ids=None, offsets=None, weights=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(table, ids, offsets, weights)


@_SPECS["BagSum"].function
def bag_sum(table, ids, offsets, weights=None, name=None):
    """Sums the rows of a table over each bag of ids.

    Its gradient is `BagSumGrad`.

    Args:
        table: `T[rows, d]`.
            Gives `T`: `{float, double}`.
        ids: `int64[n] in 0..rows`.
        offsets: `int64[bags + 1] in 0..=n sorted`. Where each bag starts among the ids, and then where the last one ends.
        weights: `optional T[n]`. A factor for each id.
        name: Has no effect on an op without state.

    Returns:
        y: `T[bags, d]`.
    """
    return _SPECS["BagSum"].run(name, table, ids, offsets, weights)


BagSumGradOutputs = namedtuple(
    "BagSumGradOutputs",
    ["grad_table", "grad_table_rows", "grad_weights"],
)


BagSumGradShapes = namedtuple(
    "BagSumGradShapes",
    ["grad_table", "grad_table_rows", "grad_weights"],
)


class BagSumGrad(_Op):
    """The gradient of `BagSum`."""

    def __init__(self):
        self._kernel = _SPECS["BagSumGrad"].kernel()

    def __call__(self, table, ids, offsets, grad_y, weights=None):
        """Runs the op.

        Args:
            table: `T[rows, d]`.
                Gives `T`: `{float, double}`.
            ids: `int64[n] in 0..rows`.
            offsets: `int64[bags + 1] in 0..=n sorted`.
            grad_y: `T[bags, d]`.
            weights: `optional T[n]`.

        Returns:
            grad_table: `T[n, d]`. The rows of the table's gradient that `grad_table_rows` names.
            grad_table_rows: `int64[n]`.
            grad_weights: `optional T[n]`.
        """
        return _new(BagSumGradOutputs, self._kernel.run(table, ids, offsets, weights, grad_y))

    def infer_shapes(self, table=None, ids=None, offsets=None, grad_y=None, weights=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(BagSumGradShapes, self._kernel.infer_shapes(
            table,
            ids,
            offsets,
            weights,
            grad_y,
        ))


def bag_sum_grad(table, ids, offsets, grad_y, weights=None, name=None):
    """The gradient of `BagSum`.

    Args:
        table: `T[rows, d]`.
            Gives `T`: `{float, double}`.
        ids: `int64[n] in 0..rows`.
        offsets: `int64[bags + 1] in 0..=n sorted`.
        grad_y: `T[bags, d]`.
        weights: `optional T[n]`.
        name: Has no effect on an op without state.

    Returns:
        grad_table: `T[n, d]`. The rows of the table's gradient that `grad_table_rows` names.
        grad_table_rows: `int64[n]`.
        grad_weights: `optional T[n]`.
    """
    return _new(BagSumGradOutputs, _SPECS["BagSumGrad"].run(
        name,
        table,
        ids,
        offsets,
        weights,
        grad_y,
    ))


class Dropout(_Op):
    """Sets elements to 0 at random, and scales the others so that the mean stays the same.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.
    Its gradient is `DropoutGrad`.

    Args:
        rate: `double`. The chance of each element to be dropped.
    """

    rate = _attr("rate")

    def __init__(self, rate):
        self._kernel = _SPECS["Dropout"].kernel(rate)

    def __call__(self, x, *, rng=None):
        """Runs the op.

        Args:
            x: `T[..all]`.
                Gives `T`: `{float, double}`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            y: `T[..all]`.
        """
        return self._kernel.run_random(rng, x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def dropout(x, rate, name=None, *, rng=None):
    """Sets elements to 0 at random, and scales the others so that the mean stays the same.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.
    Its gradient is `DropoutGrad`.

    Args:
        x: `T[..all]`.
            Gives `T`: `{float, double}`.
        rate: `double`. The chance of each element to be dropped.
        name: Has no effect on an op without state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        y: `T[..all]`.
    """
    return _SPECS["Dropout"].run_random(rng, name, x, rate)


class DropoutGrad(_Op):
    """The gradient of `Dropout`. It gets that call's key, so no mask is kept.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.

    Args:
        rate: `double`.
    """

    rate = _attr("rate")

    def __init__(self, rate):
        self._kernel = _SPECS["DropoutGrad"].kernel(rate)

    def __call__(self, grad_y, *, rng=None):
        """Runs the op.

        Args:
            grad_y: `T[..all]`.
                Gives `T`: `{float, double}`.
            rng: A NumPy generator to draw from, or a seed for one. By default, the system.

        Returns:
            grad_x: `T[..all]`.
        """
        return self._kernel.run_random(rng, grad_y)

    def infer_shapes(self, grad_y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(grad_y)


def dropout_grad(grad_y, rate, name=None, *, rng=None):
    """The gradient of `Dropout`. It gets that call's key, so no mask is kept.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.

    Args:
        grad_y: `T[..all]`.
            Gives `T`: `{float, double}`.
        rate: `double`.
        name: Has no effect on an op without state.
        rng: A NumPy generator to draw from, or a seed for one. By default, the system.

    Returns:
        grad_x: `T[..all]`.
    """
    return _SPECS["DropoutGrad"].run_random(rng, name, grad_y, rate)


class MaxPool2d(_Op):
    """Takes the largest value of each window of some images. A NaN is larger than any number.

    Requires `len(ksize) == 2 && min(ksize[0], ksize[1]) >= 1`.
    Requires `len(strides) == 2 && min(strides[0], strides[1]) >= 1`.
    Requires `padding == 'SAME' || h >= ksize[0] && w >= ksize[1]`.
    Requires `h * w <= 2147483647`.
    Its gradient is `MaxPool2dGrad`.
    It saves `argmax` for that op.

    Args:
        ksize: `list(int)`. The height and the width of a window.
        strides: `list(int)`. How far apart the windows are, down and across.
        padding: `{'SAME', 'VALID'}`. `SAME` centres windows on the whole image, and `VALID` keeps them inside it.
    """

    ksize = _attr("ksize")
    strides = _attr("strides")
    padding = _attr("padding")

    def __init__(self, ksize, strides, padding):
        self._kernel = _SPECS["MaxPool2d"].kernel(ksize, strides, padding)

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `T[n, h, w, c]`.
                Gives `T`: `{float, double}`.

        Returns:
            y: `T[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]), ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def max_pool2d(x, ksize, strides, padding, name=None):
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
        name: Has no effect on an op without state.

    Returns:
        y: `T[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]), ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]`.
    """
    return _SPECS["MaxPool2d"].run(name, x, ksize, strides, padding)


class MaxPool2dGrad(_Op):
    """The gradient of `MaxPool2d`.

    Args:
        h: `int >= 0`. The height of its input.
        w: `int >= 0`. The width of its input.
    """

    h = _attr("h")
    w = _attr("w")

    def __init__(self, h, w):
        self._kernel = _SPECS["MaxPool2dGrad"].kernel(h, w)

    def __call__(self, argmax, grad_y):
        """Runs the op.

        Args:
            argmax: `int32[n, rows, columns, c] in 0..h * w`.
            grad_y: `T[n, rows, columns, c]`.
                Gives `T`: `{float, double}`.

        Returns:
            grad_x: `T[n, h, w, c]`.
        """
        return self._kernel.run(argmax, grad_y)

    def infer_shapes(self, argmax=None, grad_y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(argmax, grad_y)


def max_pool2d_grad(argmax, grad_y, h, w, name=None):
    """The gradient of `MaxPool2d`.

    Args:
        argmax: `int32[n, rows, columns, c] in 0..h * w`.
        grad_y: `T[n, rows, columns, c]`.
            Gives `T`: `{float, double}`.
        h: `int >= 0`. The height of its input.
        w: `int >= 0`. The width of its input.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `T[n, h, w, c]`.
    """
    return _SPECS["MaxPool2dGrad"].run(name, argmax, grad_y, h, w)


class Nms(_Op):
    """Non-maximum suppression: drops each box that overlaps a kept one with a higher score."""

    def __init__(self):
        self._kernel = _SPECS["Nms"].kernel()

    def __call__(self, boxes, scores, threshold):
        """Runs the op.

        Args:
            boxes: `float[n, 4]`. The corners `x1, y1, x2, y2` of each box.
            scores: `float[n]`.
            threshold: `float[] in 0..=1`. The most that two kept boxes may overlap, as their intersection over their union.

        Returns:
            keep: `int64[?k <= n] in 0..n`. The boxes that are kept, by falling score.
        """
        return self._kernel.run(boxes, scores, threshold)

    def infer_shapes(self, boxes=None, scores=None, threshold=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(boxes, scores, threshold)


@_SPECS["Nms"].function
def nms(boxes, scores, threshold, name=None):
    """Non-maximum suppression: drops each box that overlaps a kept one with a higher score.

    Args:
        boxes: `float[n, 4]`. The corners `x1, y1, x2, y2` of each box.
        scores: `float[n]`.
        threshold: `float[] in 0..=1`. The most that two kept boxes may overlap, as their intersection over their union.
        name: Has no effect on an op without state.

    Returns:
        keep: `int64[?k <= n] in 0..n`. The boxes that are kept, by falling score.
    """
    return _SPECS["Nms"].run(name, boxes, scores, threshold)


class Resize(_Op):
    """Stretches or shrinks each row, by linear interpolation between the centres of its elements.

    Requires `n >= 1`.
    Its gradient is `ResizeGrad`.

    Args:
        size: `int >= 1`. The new length of a row.
    """

    size = _attr("size")

    def __init__(self, size):
        self._kernel = _SPECS["Resize"].kernel(size)

    def __call__(self, x):
        """Runs the op.

        Args:
            x: `T[..batch, n]`.
                Gives `T`: `{float, double}`.

        Returns:
            y: `T[..batch, size]`.
        """
        return self._kernel.run(x)

    def infer_shapes(self, x=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x)


def resize(x, size, name=None):
    """Stretches or shrinks each row, by linear interpolation between the centres of its elements.

    Requires `n >= 1`.
    Its gradient is `ResizeGrad`.

    Args:
        x: `T[..batch, n]`.
            Gives `T`: `{float, double}`.
        size: `int >= 1`. The new length of a row.
        name: Has no effect on an op without state.

    Returns:
        y: `T[..batch, size]`.
    """
    return _SPECS["Resize"].run(name, x, size)


class ResizeGrad(_Op):
    """The gradient of `Resize`.

    Args:
        n: `int >= 1`. The length of its input's rows.
    """

    n = _attr("n")

    def __init__(self, n):
        self._kernel = _SPECS["ResizeGrad"].kernel(n)

    def __call__(self, grad_y):
        """Runs the op.

        Args:
            grad_y: `T[..batch, size]`.
                Gives `T`: `{float, double}`.

        Returns:
            grad_x: `T[..batch, n]`.
        """
        return self._kernel.run(grad_y)

    def infer_shapes(self, grad_y=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(grad_y)


def resize_grad(grad_y, n, name=None):
    """The gradient of `Resize`.

    Args:
        grad_y: `T[..batch, size]`.
            Gives `T`: `{float, double}`.
        n: `int >= 1`. The length of its input's rows.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `T[..batch, n]`.
    """
    return _SPECS["ResizeGrad"].run(name, grad_y, n)


class RmsNorm(_Op):
    """Divides each row by its root mean square.

    Requires `eps >= 0`.
    Its gradient is `RmsNormGrad`.
    It saves `rstd` for that op.

    Args:
        eps: `double`, default `1e-6`. Added to each mean square.
    """

    eps = _attr("eps")

    def __init__(self, eps=1e-6):
        self._kernel = _SPECS["RmsNorm"].kernel(eps)

    def __call__(self, x, weight=None):
        """Runs the op.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            weight: `optional T[d]`. A factor for each column.

        Returns:
            y: `T[..batch, d]`.
        """
        return self._kernel.run(x, weight)

    def infer_shapes(self, x=None, weight=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return self._kernel.infer_shapes(x, weight)


def rms_norm(x, weight=None, eps=1e-6, name=None):
    """Divides each row by its root mean square.

    Requires `eps >= 0`.
    Its gradient is `RmsNormGrad`.
    It saves `rstd` for that op.

    Args:
        x: `T[..batch, d]`.
            Gives `T`: `{half, bfloat16, float, double}`.
        weight: `optional T[d]`. A factor for each column.
        eps: `double`, default `1e-6`. Added to each mean square.
        name: Has no effect on an op without state.

    Returns:
        y: `T[..batch, d]`.
    """
    return _SPECS["RmsNorm"].run(name, x, weight, eps)


RmsNormGradOutputs = namedtuple("RmsNormGradOutputs", ["grad_x", "grad_weight"])


RmsNormGradShapes = namedtuple("RmsNormGradShapes", ["grad_x", "grad_weight"])


class RmsNormGrad(_Op):
    """The gradient of `RmsNorm`.

    Its gradient is `RmsNormGradGrad`.
    """

    def __init__(self):
        self._kernel = _SPECS["RmsNormGrad"].kernel()

    def __call__(self, x, rstd, grad_y, weight=None):
        """Runs the op.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            rstd: `acc(T)[..batch]`.
            grad_y: `T[..batch, d]`.
            weight: `optional T[d]`.

        Returns:
            grad_x: `T[..batch, d]`.
            grad_weight: `optional T[d]`.
        """
        return _new(RmsNormGradOutputs, self._kernel.run(x, weight, rstd, grad_y))

    def infer_shapes(self, x=None, rstd=None, grad_y=None, weight=None):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(RmsNormGradShapes, self._kernel.infer_shapes(x, weight, rstd, grad_y))


def rms_norm_grad(x, rstd, grad_y, weight=None, name=None):
    """The gradient of `RmsNorm`.

    Its gradient is `RmsNormGradGrad`.

    Args:
        x: `T[..batch, d]`.
            Gives `T`: `{half, bfloat16, float, double}`.
        rstd: `acc(T)[..batch]`.
        grad_y: `T[..batch, d]`.
        weight: `optional T[d]`.
        name: Has no effect on an op without state.

    Returns:
        grad_x: `T[..batch, d]`.
        grad_weight: `optional T[d]`.
    """
    return _new(RmsNormGradOutputs, _SPECS["RmsNormGrad"].run(name, x, weight, rstd, grad_y))


RmsNormGradGradOutputs = namedtuple(
    "RmsNormGradGradOutputs",
    ["grad_x", "grad_weight", "grad_grad_y"],
)


RmsNormGradGradShapes = namedtuple(
    "RmsNormGradGradShapes",
    ["grad_x", "grad_weight", "grad_grad_y"],
)


class RmsNormGradGrad(_Op):
    """The gradient of `RmsNormGrad`. That for `x` includes what reaches it through `rstd`."""

    def __init__(self):
        self._kernel = _SPECS["RmsNormGradGrad"].kernel()

    def __call__(self, x, rstd, grad_y, grad_grad_x, weight=None, grad_grad_weight=None):
        """Runs the op.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            rstd: `acc(T)[..batch]`.
            grad_y: `T[..batch, d]`.
            grad_grad_x: `T[..batch, d]`.
            weight: `optional T[d]`.
            grad_grad_weight: `optional T[d]`.

        Returns:
            grad_x: `T[..batch, d]`.
            grad_weight: `optional T[d]`.
            grad_grad_y: `T[..batch, d]`.
        """
        return _new(RmsNormGradGradOutputs, self._kernel.run(
            x,
            weight,
            rstd,
            grad_y,
            grad_grad_x,
            grad_grad_weight,
        ))

    def infer_shapes(
        self,
        x=None,
        rstd=None,
        grad_y=None,
        grad_grad_x=None,
        weight=None,
        grad_grad_weight=None,
    ):
        """The shapes of the outputs. `None` is an unknown size or rank."""
        return _new(RmsNormGradGradShapes, self._kernel.infer_shapes(
            x,
            weight,
            rstd,
            grad_y,
            grad_grad_x,
            grad_grad_weight,
        ))


def rms_norm_grad_grad(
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
        name: Has no effect on an op without state.

    Returns:
        grad_x: `T[..batch, d]`.
        grad_weight: `optional T[d]`.
        grad_grad_y: `T[..batch, d]`.
    """
    return _new(RmsNormGradGradOutputs, _SPECS["RmsNormGradGrad"].run(
        name,
        x,
        weight,
        rstd,
        grad_y,
        grad_grad_x,
        grad_grad_weight,
    ))
