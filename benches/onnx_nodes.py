"""A node in ONNX Runtime, beside a Python op of onnxruntime-extensions and the runtime's own."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
from common import Targets, compared, print_machine, print_table, seconds_per_call
from onnx import TensorProto, helper
from onnxruntime_extensions import PyCustomOpDef, get_library_path, onnx_op

import example_ops.onnx
import example_ops.ops
import opwright.onnx
import opwright.ops

PYTHON_DOMAIN = "ai.onnx.contrib"
MakeNode = Callable[[list[str], list[str]], Any]
targets = Targets()


def chain(make_node: MakeNode, length: int, shape: tuple[int, ...]) -> Callable[[], object]:
    """A run of so many nodes, each of which takes the last one's result and a row of ones."""
    nodes = [make_node([f"x{it}", "row"], [f"x{it + 1}"]) for it in range(length)]
    names = ["x0", "row", f"x{length}"]
    *inputs, output = (helper.make_tensor_value_info(it, TensorProto.FLOAT, None) for it in names)
    domains = {"": 23, PYTHON_DOMAIN: 1, "example_ops": 1, "opwright": 1}
    opsets = [helper.make_opsetid(*it) for it in domains.items()]
    graph = helper.make_graph(nodes, "chain", inputs, [output])
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Or else the threads of each session would spin while the next one is timed.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    for path in get_library_path(), example_ops.onnx.library_path(), opwright.onnx.library_path():
        options.register_custom_ops_library(path)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feeds = {"x0": np.ones(shape, np.float32), "row": np.ones(shape[-1], np.float32)}
    return partial(session.run, None, feeds)


def nodes() -> Iterator[list[str]]:
    """The Python op calls the very same kernel."""
    cases: list[tuple[Any, str, Any, str]] = [
        (opwright.onnx, "Mul", opwright.ops.Mul(), "Mul"),
        (example_ops.onnx, "RmsNorm", example_ops.ops.RmsNorm(), "RMSNormalization"),
    ]
    # Declaring a Python op while a session has another ends the process.
    for _, op, kernel, _ in cases:
        floats = [PyCustomOpDef.dt_float]
        onnx_op(op_type=f"Py{op}", inputs=floats * 2, outputs=floats)(kernel)
    for face, op, _, built_in in cases:
        makers: list[MakeNode] = [
            partial(face.make_node, op),
            partial(helper.make_node, f"Py{op}", domain=PYTHON_DOMAIN),
            partial(helper.make_node, built_in),
        ]
        for length, shape in [(200, (8,)), (20, (100, 300)), (4, (500, 1024))]:
            runs = [chain(it, length, shape) for it in makers]
            ours, python, own = (it / length for it in seconds_per_call(runs, rounds=21))
            name = f"`{op}`, {' × '.join(f'{it:,}' for it in shape)}"
            if shape == (8,):
                targets.at_least(name, python / ours, 5)
            yield [name, *compared(ours, python), *compared(ours, own)[1:]]


if __name__ == "__main__":
    print_machine()
    peers = ["Python op, µs", "Speed-up", "The runtime's own, µs", "Speed-up"]
    print_table(["Node", "Opwright, µs", *peers], nodes())
    targets.finish()
