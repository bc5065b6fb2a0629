# fmt: off
"""Holds ONNX Runtime to NumPy's results, for the generated tests. Opwright writes this file."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import onnx as face
from ._calls import Call, Lazy, Op, difference, each, tensors

helper, onnxruntime = Lazy("onnx.helper"), Lazy("onnxruntime")


class Peer:
    """One op in ONNX Runtime."""

    def __init__(self, op: Op) -> None:
        self._op, self._options = op, onnxruntime.SessionOptions()
        self._options.register_custom_ops_library(face.library_path())
        self._options.log_severity_level = 4

    def holds(self, call: Call) -> bool:
        arrays = tensors(call.inputs)
        dtypes = [it.dtype for it in arrays] + tensors(call.attrs)
        strings = [text for it in arrays if it.dtype.kind == "O" for text in it.flat]
        strings += [it for it in tensors(call.attrs) if isinstance(it, str)]
        is_complex = any(isinstance(it, np.dtype) and it.kind == "c" for it in dtypes)
        return not is_complex and all(map(_is_text, strings))

    def compare(self, call: Call, key: int, effects: Any, _backward: Any) -> str | None:
        """Says how the results of a model of one node differ from NumPy's `effects`, or its shapes."""
        try:
            found, shapes = self._run(call, key, effects)
        except UnicodeDecodeError:
            # The runtime's Python takes every string for UTF-8.
            return None
        except Exception as error:  # noqa: BLE001
            return f"in ONNX Runtime, it raises {type(error).__name__}: {error}"
        for tensor, shape in zip(tensors(effects.values()), shapes, strict=True):
            if list(shape) != list(tensor.shape):
                return f"in ONNX Runtime, an output of shape {tensor.shape} is taken for {shape}"
        problem = difference(found, effects, 0)
        return problem and f"in ONNX Runtime, {problem} as in NumPy"

    def _run(self, call: Call, key: int, effects: Mapping[str, Any]) -> tuple[Any, list[Any]]:
        op, graph = self._op, _Graph()
        is_seeded = op.spec.kernel(*call.attrs).is_seeded()
        words = None if is_seeded else np.array([key, 0, 0], np.uint64).view(np.int64)
        inputs = [graph.feed(it) for it in _spread(op.spec.onnx().arrange(call.inputs, words))]
        outputs = [graph.fetch(it) for it in _spread(effects.values())]
        attrs = dict(zip(op.attrs, call.attrs, strict=True))
        graph.nodes.append(face.make_node(op.spec.name, inputs, outputs, **attrs))

        results = graph.run(self._options)
        arrays = iter(results[::2])
        found = {
            name: each(due, lambda it: next(arrays).astype(it.dtype))
            for name, due in effects.items()
        }
        return found, results[1::2]


class _Graph:
    """The runtime's Python has no `bfloat16`, so that goes in and comes out as `float`."""

    def __init__(self) -> None:
        self.nodes, self._inputs, self._outputs = list[Any](), list[Any](), list[Any]()
        self._feeds: dict[str, Any] = {}

    def feed(self, array: Any) -> str:
        if array is None:
            return ""
        name, carried = f"in{len(self._feeds)}", _carried(array)
        self._feeds[name] = carried
        # Every other size has a name in place of its value.
        shape = [it if axis % 2 else f"size{it}" for axis, it in enumerate(array.shape)]
        self._inputs.append(helper.make_tensor_value_info(name, _code(carried), shape))
        if carried is array:
            return name
        self.nodes.append(helper.make_node("Cast", [name], [f"{name}_"], to=_code(array)))
        return f"{name}_"

    def fetch(self, like: Any) -> str:
        """Asks for an output and for its shape, which the optimiser may take from our rule."""
        if like is None:
            return ""
        name, carried = f"out{len(self._outputs)}", _carried(like)
        result = name if carried is like else f"{name}_"
        if carried is not like:
            self.nodes.append(helper.make_node("Cast", [name], [result], to=_code(carried)))
        self.nodes.append(helper.make_node("Shape", [name], [f"{name}_shape"]))
        self._outputs.append(helper.make_tensor_value_info(result, _code(carried), None))
        sizes = _code(np.zeros(0, np.int64))
        self._outputs.append(helper.make_tensor_value_info(f"{name}_shape", sizes, None))
        return name

    def run(self, options: Any) -> Any:
        graph = helper.make_graph(self.nodes, "call", self._inputs, self._outputs)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(face.DOMAIN, face.VERSION)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        return session.run(None, self._feeds) if self._outputs else []


def _spread(args: Iterable[Any]) -> list[Any]:
    return [array for it in args for array in (it if isinstance(it, list) else [it])]


def _carried(array: Any) -> Any:
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _code(array: Any) -> int:
    return int(helper.np_dtype_to_tensor_dtype(array.dtype))


def _is_text(text: str) -> bool:
    """The runtime takes UTF-8 alone from Python, and ends some strings at a NUL."""
    return not any(it == "\0" or "\ud800" <= it <= "\udfff" for it in text)
