# fmt: off
"""The Python names of each op. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from . import _native, ops  # type: ignore[attr-defined, unused-ignore]
from ._calls import Op

_SPECS = _native.specs("1c43b9454ee50985")

OPS: dict[str, Op] = {
    "BagSum": Op(
        _SPECS["BagSum"],
        ops.bag_sum,
        inputs=["table", "ids", "offsets", "weights"],
        attrs=[],
        results=["y"],
    ),
    "BagSumGrad": Op(
        _SPECS["BagSumGrad"],
        ops.bag_sum_grad,
        inputs=["table", "ids", "offsets", "weights", "grad_y"],
        attrs=[],
        results=["grad_table", "grad_table_rows", "grad_weights"],
    ),
    "Dropout": Op(_SPECS["Dropout"], ops.dropout, inputs=["x"], attrs=["rate"], results=["y"]),
    "DropoutGrad": Op(
        _SPECS["DropoutGrad"],
        ops.dropout_grad,
        inputs=["grad_y"],
        attrs=["rate"],
        results=["grad_x"],
    ),
    "MaxPool2d": Op(
        _SPECS["MaxPool2d"],
        ops.max_pool2d,
        inputs=["x"],
        attrs=["ksize", "strides", "padding"],
        results=["y"],
    ),
    "MaxPool2dGrad": Op(
        _SPECS["MaxPool2dGrad"],
        ops.max_pool2d_grad,
        inputs=["argmax", "grad_y"],
        attrs=["h", "w"],
        results=["grad_x"],
    ),
    "Nms": Op(
        _SPECS["Nms"],
        ops.nms,
        inputs=["boxes", "scores", "threshold"],
        attrs=[],
        results=["keep"],
    ),
    "Resize": Op(_SPECS["Resize"], ops.resize, inputs=["x"], attrs=["size"], results=["y"]),
    "ResizeGrad": Op(
        _SPECS["ResizeGrad"],
        ops.resize_grad,
        inputs=["grad_y"],
        attrs=["n"],
        results=["grad_x"],
    ),
    "RmsNorm": Op(
        _SPECS["RmsNorm"],
        ops.rms_norm,
        inputs=["x", "weight"],
        attrs=["eps"],
        results=["y"],
    ),
    "RmsNormGrad": Op(
        _SPECS["RmsNormGrad"],
        ops.rms_norm_grad,
        inputs=["x", "weight", "rstd", "grad_y"],
        attrs=[],
        results=["grad_x", "grad_weight"],
    ),
    "RmsNormGradGrad": Op(
        _SPECS["RmsNormGradGrad"],
        ops.rms_norm_grad_grad,
        inputs=["x", "weight", "rstd", "grad_y", "grad_grad_x", "grad_grad_weight"],
        attrs=[],
        results=["grad_x", "grad_weight", "grad_grad_y"],
    ),
}
