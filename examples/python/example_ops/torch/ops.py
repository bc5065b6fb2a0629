# fmt: off
"""The ops, for PyTorch. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from .. import _native
from . import _convert, _library, _modules
from ._eager import is_dynamo_compiling

_SPECS = _native.specs("1c43b9454ee50985")

__all__ = [
    "BagSum",
    "BagSumGrad",
    "BagSumGradOutputs",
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
    "RmsNormGradOutputs",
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


_bag_sum = _library.Op(
    _SPECS["BagSum"],
    "bag_sum",
    inputs=4,
    attrs=0,
    differentiable=True,
    has_gradient=True,
    has_rows=True,
    promotions=[([0, 3], [], ["float32", "float64"])],
)


def bag_sum(table, ids, offsets, weights=None, name=None, *, sparse=False):
    """Sums the rows of a table over each bag of ids.

    Its gradient is `BagSumGrad`.

    Args:
        table: `T[rows, d]`.
            Gives `T`: `{float, double}`.
        ids: `int64[n] in 0..rows`.
        offsets: `int64[bags + 1] in 0..=n sorted`. Where each bag starts among the ids, and then where the last one ends.
        weights: `optional T[n]`. A factor for each id.
        name: Has no effect on an op without state.
        sparse: Whether a gradient that comes in rows is a sparse tensor.

    Returns:
        y: `T[bags, d]`.
    """
    _run = _bag_sum.traced if is_dynamo_compiling() else _bag_sum.eager
    return _run(table, ids, offsets, weights, sparse)


class BagSum(_modules.Module):
    """Sums the rows of a table over each bag of ids.

    Its gradient is `BagSumGrad`.

    Args:
        sparse: Whether a gradient that comes in rows is a sparse tensor.
    """

    _op = _bag_sum

    def __init__(self, *, sparse=False):
        _modules.Module.__init__(self)
        self.sparse = sparse

    def forward(self, table, ids, offsets, weights=None):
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
        _run = _bag_sum.traced if is_dynamo_compiling() else _bag_sum.eager
        return _run(table, ids, offsets, weights, *self._attrs, self.sparse)


_bag_sum.set_gradient(
    "BagSumGrad",
    covers={0: 0, 3: 2},
    flows=[0],
    keep=lambda _args, _outputs: ([_args[0], _args[1], _args[2], _args[3]], []),
    call=lambda _grads, _tensors, _values: _bag_sum_grad.function(
        _tensors[0], _tensors[1], _tensors[2], _tensors[3], _grads[0],
    ),
    rows={0: 1},
    sparse=4,
)


BagSumGradOutputs = namedtuple(
    "BagSumGradOutputs",
    ["grad_table", "grad_table_rows", "grad_weights"],
)


_bag_sum_grad = _library.Op(
    _SPECS["BagSumGrad"],
    "bag_sum_grad",
    inputs=5,
    attrs=0,
    differentiable=True,
    promotions=[([0, 3, 4], [], ["float32", "float64"])],
)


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
    _run = _bag_sum_grad.traced if is_dynamo_compiling() else _bag_sum_grad.eager
    return BagSumGradOutputs(*_run(table, ids, offsets, weights, grad_y))


class BagSumGrad(_modules.Module):
    """The gradient of `BagSum`."""

    _op = _bag_sum_grad

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, table, ids, offsets, grad_y, weights=None):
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
        _run = _bag_sum_grad.traced if is_dynamo_compiling() else _bag_sum_grad.eager
        return BagSumGradOutputs(*_run(table, ids, offsets, weights, grad_y, *self._attrs))


_dropout = _library.Op(
    _SPECS["Dropout"],
    "dropout",
    inputs=1,
    attrs=1,
    random=True,
    differentiable=True,
    has_gradient=True,
    promotions=[([0], [], ["float32", "float64"])],
)


def dropout(x, rate, name=None, *, generator=None):
    """Sets elements to 0 at random, and scales the others so that the mean stays the same.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.
    Its gradient is `DropoutGrad`.

    Args:
        x: `T[..all]`.
            Gives `T`: `{float, double}`.
        rate: `double`. The chance of each element to be dropped.
        name: Has no effect on an op without state.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        y: `T[..all]`.
    """
    return _dropout.call([x], [rate], name, generator)


class Dropout(_modules.KernelModule):
    """Sets elements to 0 at random, and scales the others so that the mean stays the same.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.
    Its gradient is `DropoutGrad`.

    Args:
        rate: `double`. The chance of each element to be dropped.
    """

    _op = _dropout
    rate = _modules.attr("rate")

    def __init__(self, rate):
        _modules.KernelModule.__init__(self, rate)

    def forward(self, x, *, generator=None):
        """Runs the op.

        Args:
            x: `T[..all]`.
                Gives `T`: `{float, double}`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            y: `T[..all]`.
        """
        return _dropout.call_module(self, [x], generator)


_dropout.set_gradient(
    "DropoutGrad",
    covers={0: 0},
    flows=[0],
    keep=lambda _args, _outputs: ([_args[2]], [_args[1]]),
    call=lambda _grads, _tensors, _values: _dropout_grad.function(
        _grads[0],
        _values[0],
        _tensors[0],
    ),
)


_dropout_grad = _library.Op(
    _SPECS["DropoutGrad"],
    "dropout_grad",
    inputs=1,
    attrs=1,
    random=True,
    differentiable=True,
    promotions=[([0], [], ["float32", "float64"])],
)


def dropout_grad(grad_y, rate, name=None, *, generator=None):
    """The gradient of `Dropout`. It gets that call's key, so no mask is kept.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.

    Args:
        grad_y: `T[..all]`.
            Gives `T`: `{float, double}`.
        rate: `double`.
        name: Has no effect on an op without state.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        grad_x: `T[..all]`.
    """
    return _dropout_grad.call([grad_y], [rate], name, generator)


class DropoutGrad(_modules.KernelModule):
    """The gradient of `Dropout`. It gets that call's key, so no mask is kept.

    Requires `rate >= 0 && rate < 1`.
    Random: each call draws anew.

    Args:
        rate: `double`.
    """

    _op = _dropout_grad
    rate = _modules.attr("rate")

    def __init__(self, rate):
        _modules.KernelModule.__init__(self, rate)

    def forward(self, grad_y, *, generator=None):
        """Runs the op.

        Args:
            grad_y: `T[..all]`.
                Gives `T`: `{float, double}`.
            generator: The generator to draw from, in place of PyTorch's own.

        Returns:
            grad_x: `T[..all]`.
        """
        return _dropout_grad.call_module(self, [grad_y], generator)


_max_pool2d = _library.Op(
    _SPECS["MaxPool2d"],
    "max_pool2d",
    inputs=1,
    attrs=3,
    differentiable=True,
    has_gradient=True,
    promotions=[([0], [], ["float32", "float64"])],
)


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
    _run = _max_pool2d.traced if is_dynamo_compiling() else _max_pool2d.eager
    return _run(x, _convert.as_list(ksize), _convert.as_list(strides), padding)[0]


class MaxPool2d(_modules.Module):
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

    _op = _max_pool2d
    ksize = _modules.attr("ksize")
    strides = _modules.attr("strides")
    padding = _modules.attr("padding")

    def __init__(self, ksize, strides, padding):
        _modules.Module.__init__(self, _convert.as_list(ksize), _convert.as_list(strides), padding)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `T[n, h, w, c]`.
                Gives `T`: `{float, double}`.

        Returns:
            y: `T[n, ceil_div(if(padding == 'SAME', h, h - ksize[0] + 1), strides[0]), ceil_div(if(padding == 'SAME', w, w - ksize[1] + 1), strides[1]), c]`.
        """
        _run = _max_pool2d.traced if is_dynamo_compiling() else _max_pool2d.eager
        return _run(x, *self._attrs)[0]


_max_pool2d.set_gradient(
    "MaxPool2dGrad",
    covers={0: 0},
    flows=[0],
    keep=lambda _args, _outputs: ([_outputs[1]], [_args[0].shape[1], _args[0].shape[2]]),
    call=lambda _grads, _tensors, _values: _max_pool2d_grad.function(
        _tensors[0], _grads[0],
        _values[0], _values[1],
    ),
    constants=[1],
)


_max_pool2d_grad = _library.Op(
    _SPECS["MaxPool2dGrad"],
    "max_pool2d_grad",
    inputs=2,
    attrs=2,
    differentiable=True,
    promotions=[([1], [], ["float32", "float64"])],
)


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
    _run = _max_pool2d_grad.traced if is_dynamo_compiling() else _max_pool2d_grad.eager
    return _run(argmax, grad_y, h, w)


class MaxPool2dGrad(_modules.Module):
    """The gradient of `MaxPool2d`.

    Args:
        h: `int >= 0`. The height of its input.
        w: `int >= 0`. The width of its input.
    """

    _op = _max_pool2d_grad
    h = _modules.attr("h")
    w = _modules.attr("w")

    def __init__(self, h, w):
        _modules.Module.__init__(self, h, w)

    def forward(self, argmax, grad_y):
        """Runs the op.

        Args:
            argmax: `int32[n, rows, columns, c] in 0..h * w`.
            grad_y: `T[n, rows, columns, c]`.
                Gives `T`: `{float, double}`.

        Returns:
            grad_x: `T[n, h, w, c]`.
        """
        _run = _max_pool2d_grad.traced if is_dynamo_compiling() else _max_pool2d_grad.eager
        return _run(argmax, grad_y, *self._attrs)


_nms = _library.Op(_SPECS["Nms"], "nms", inputs=3, attrs=0)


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
    _run = _nms.traced if is_dynamo_compiling() else _nms.eager
    return _run(boxes, scores, _convert.as_tensor(threshold, "float32"))


class Nms(_modules.Module):
    """Non-maximum suppression: drops each box that overlaps a kept one with a higher score."""

    _op = _nms

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, boxes, scores, threshold):
        """Runs the op.

        Args:
            boxes: `float[n, 4]`. The corners `x1, y1, x2, y2` of each box.
            scores: `float[n]`.
            threshold: `float[] in 0..=1`. The most that two kept boxes may overlap, as their intersection over their union.

        Returns:
            keep: `int64[?k <= n] in 0..n`. The boxes that are kept, by falling score.
        """
        _run = _nms.traced if is_dynamo_compiling() else _nms.eager
        return _run(boxes, scores, _convert.as_tensor(threshold, "float32"), *self._attrs)


_resize = _library.Op(
    _SPECS["Resize"],
    "resize",
    inputs=1,
    attrs=1,
    differentiable=True,
    has_gradient=True,
    batched=[0],
    promotions=[([0], [], ["float32", "float64"])],
)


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
    _run = _resize.traced if is_dynamo_compiling() else _resize.eager
    return _run(x, size)


class Resize(_modules.Module):
    """Stretches or shrinks each row, by linear interpolation between the centres of its elements.

    Requires `n >= 1`.
    Its gradient is `ResizeGrad`.

    Args:
        size: `int >= 1`. The new length of a row.
    """

    _op = _resize
    size = _modules.attr("size")

    def __init__(self, size):
        _modules.Module.__init__(self, size)

    def forward(self, x):
        """Runs the op.

        Args:
            x: `T[..batch, n]`.
                Gives `T`: `{float, double}`.

        Returns:
            y: `T[..batch, size]`.
        """
        _run = _resize.traced if is_dynamo_compiling() else _resize.eager
        return _run(x, *self._attrs)


_resize.set_gradient(
    "ResizeGrad",
    covers={0: 0},
    flows=[0],
    keep=lambda _args, _outputs: ([], [_args[0].shape[-1]]),
    call=lambda _grads, _tensors, _values: _resize_grad.function(_grads[0], _values[0]),
)


_resize_grad = _library.Op(
    _SPECS["ResizeGrad"],
    "resize_grad",
    inputs=1,
    attrs=1,
    differentiable=True,
    batched=[0],
    promotions=[([0], [], ["float32", "float64"])],
)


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
    _run = _resize_grad.traced if is_dynamo_compiling() else _resize_grad.eager
    return _run(grad_y, n)


class ResizeGrad(_modules.Module):
    """The gradient of `Resize`.

    Args:
        n: `int >= 1`. The length of its input's rows.
    """

    _op = _resize_grad
    n = _modules.attr("n")

    def __init__(self, n):
        _modules.Module.__init__(self, n)

    def forward(self, grad_y):
        """Runs the op.

        Args:
            grad_y: `T[..batch, size]`.
                Gives `T`: `{float, double}`.

        Returns:
            grad_x: `T[..batch, n]`.
        """
        _run = _resize_grad.traced if is_dynamo_compiling() else _resize_grad.eager
        return _run(grad_y, *self._attrs)


_rms_norm = _library.Op(
    _SPECS["RmsNorm"],
    "rms_norm",
    inputs=2,
    attrs=1,
    differentiable=True,
    has_gradient=True,
    batched=[0],
    promotions=[([0, 1], [], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _rms_norm.traced if is_dynamo_compiling() else _rms_norm.eager
    return _run(x, weight, 1e-6 if eps is None else eps)[0]


class RmsNorm(_modules.Module):
    """Divides each row by its root mean square.

    Requires `eps >= 0`.
    Its gradient is `RmsNormGrad`.
    It saves `rstd` for that op.

    Args:
        eps: `double`, default `1e-6`. Added to each mean square.
    """

    _op = _rms_norm
    eps = _modules.attr("eps")

    def __init__(self, eps=1e-6):
        _modules.Module.__init__(self, 1e-6 if eps is None else eps)

    def forward(self, x, weight=None):
        """Runs the op.

        Args:
            x: `T[..batch, d]`.
                Gives `T`: `{half, bfloat16, float, double}`.
            weight: `optional T[d]`. A factor for each column.

        Returns:
            y: `T[..batch, d]`.
        """
        _run = _rms_norm.traced if is_dynamo_compiling() else _rms_norm.eager
        return _run(x, weight, *self._attrs)[0]


_rms_norm.set_gradient(
    "RmsNormGrad",
    covers={0: 0, 1: 1},
    flows=[0],
    keep=lambda _args, _outputs: ([_args[0], _args[1], _outputs[1]], []),
    call=lambda _grads, _tensors, _values: _rms_norm_grad.function(
        _tensors[0], _tensors[1], _tensors[2], _grads[0],
    ),
    constants=[1],
)


RmsNormGradOutputs = namedtuple("RmsNormGradOutputs", ["grad_x", "grad_weight"])


_rms_norm_grad = _library.Op(
    _SPECS["RmsNormGrad"],
    "rms_norm_grad",
    inputs=4,
    attrs=0,
    differentiable=True,
    has_gradient=True,
    promotions=[([0, 1, 3], [2], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _rms_norm_grad.traced if is_dynamo_compiling() else _rms_norm_grad.eager
    return RmsNormGradOutputs(*_run(x, weight, rstd, grad_y))


class RmsNormGrad(_modules.Module):
    """The gradient of `RmsNorm`.

    Its gradient is `RmsNormGradGrad`.
    """

    _op = _rms_norm_grad

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, rstd, grad_y, weight=None):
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
        _run = _rms_norm_grad.traced if is_dynamo_compiling() else _rms_norm_grad.eager
        return RmsNormGradOutputs(*_run(x, weight, rstd, grad_y, *self._attrs))


_rms_norm_grad.set_gradient(
    "RmsNormGradGrad",
    covers={0: 0, 1: 1, 3: 2},
    flows=[0, 1],
    keep=lambda _args, _outputs: ([_args[0], _args[1], _args[2], _args[3]], []),
    call=lambda _grads, _tensors, _values: _rms_norm_grad_grad.function(
        _tensors[0], _tensors[1], _tensors[2], _tensors[3], _grads[0], _grads[1],
    ),
)


RmsNormGradGradOutputs = namedtuple(
    "RmsNormGradGradOutputs",
    ["grad_x", "grad_weight", "grad_grad_y"],
)


_rms_norm_grad_grad = _library.Op(
    _SPECS["RmsNormGradGrad"],
    "rms_norm_grad_grad",
    inputs=6,
    attrs=0,
    differentiable=True,
    promotions=[([0, 1, 3, 4, 5], [2], ["float16", "bfloat16", "float32", "float64"])],
)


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
    _run = _rms_norm_grad_grad.traced if is_dynamo_compiling() else _rms_norm_grad_grad.eager
    return RmsNormGradGradOutputs(*_run(x, weight, rstd, grad_y, grad_grad_x, grad_grad_weight))


class RmsNormGradGrad(_modules.Module):
    """The gradient of `RmsNormGrad`. That for `x` includes what reaches it through `rstd`."""

    _op = _rms_norm_grad_grad

    def __init__(self):
        _modules.Module.__init__(self)

    def forward(self, x, rstd, grad_y, grad_grad_x, weight=None, grad_grad_weight=None):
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
        _run = _rms_norm_grad_grad.traced if is_dynamo_compiling() else _rms_norm_grad_grad.eager
        return RmsNormGradGradOutputs(*_run(
            x,
            weight,
            rstd,
            grad_y,
            grad_grad_x,
            grad_grad_weight,
            *self._attrs,
        ))
