# fmt: off
"""The ops, for ONNX Runtime. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native  # type: ignore[attr-defined, unused-ignore]
from ._calls import PACKAGE, Lazy, named
from ._signatures import OPS

if TYPE_CHECKING:
    from onnx import NodeProto as _NodeProto  # type: ignore[import-not-found, unused-ignore]

__all__ = ["DOMAIN", "VERSION", "library_path", "make_node", "translations"]

DOMAIN: str = PACKAGE
"""The domain of the nodes."""
VERSION = 1
"""Its version, for a model's `opset_imports`."""


def library_path() -> str:
    """The file to give to `SessionOptions.register_custom_ops_library`.

    It loads in any Python process. A program without Python needs the crate's plain library, which
    `cargo build --release` makes.
    """
    return str(_native.__file__)


def translations() -> dict[Callable[..., Any], Callable[..., Any]]:
    """The `custom_translation_table` for `torch.onnx.export`. Join those of two packages with `|`."""
    importlib.import_module(".torch.ops", __package__)
    return dict(importlib.import_module(".torch._export", __package__).translations())


def make_node(
    op: str, inputs: Sequence[str], outputs: Sequence[str], /, **attrs: object
) -> "_NodeProto":
    """A node for a graph that is built with `onnx.helper`.

    Args:
        op: The op's name, such as `"RmsNorm"`.
        inputs: The names of its tensors, in the spec's order, with `""` for one that is absent.
            A random op's optional key follows them, and a list comes last of all.
        outputs: Those of its outputs, in order. Any that are `Saved` may be left off.
        attrs: As the op's NumPy function takes them. They are checked here.
    """
    signature = named(OPS, op)
    if unknown := [name for name in attrs if name not in signature.attrs]:
        raise TypeError(f"op {op} has no attr `{unknown[0]}`")
    node = _node(signature.spec, [attrs.get(name) for name in signature.attrs])
    node.input.extend(inputs)
    node.output.extend(outputs)
    return node


def _node(spec: Any, attrs: Sequence[object]) -> "_NodeProto":
    onnx, (op_type, encoded) = Lazy("onnx"), spec.onnx().node(*attrs)
    node: _NodeProto = onnx.helper.make_node(op_type, [], [], domain=DOMAIN)
    for name, kind, value in encoded:
        code = getattr(onnx.AttributeProto, kind)
        node.attribute.append(onnx.helper.make_attribute(name, value, attr_type=code))
    return node
