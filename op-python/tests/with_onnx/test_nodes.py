"""Nodes in ONNX Runtime, in graphs that are built by hand."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper

import opwright.onnx as ours
import sample_ops.onnx as sample
from opwright import ops
from sample_ops import ops as sample_numpy

X = np.arange(8, dtype=np.float32)


def session(nodes, inputs, outputs, optimized=None, threads=0):
    """`inputs` has a dtype and a shape for each name."""
    inputs = [helper.make_tensor_value_info(name, *it) for name, it in inputs.items()]
    graph = helper.make_graph(
        nodes, "test", inputs, [onnx.ValueInfoProto(name=it) for it in outputs]
    )
    opsets = [helper.make_opsetid(it.DOMAIN, it.VERSION) for it in (ours, sample)]
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 21), *opsets], ir_version=10
    )
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, threads
    options.optimized_model_filepath = str(optimized or "")
    # Giving a library twice does no harm.
    for face in (ours, sample, ours):
        options.register_custom_ops_library(face.library_path())
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def runner(node, *arrays, **options):
    """A function that runs one node on these arrays."""
    feeds = dict(zip(filter(None, node.input), arrays, strict=True))
    inputs = {name: (helper.np_dtype_to_tensor_dtype(it.dtype), None) for name, it in feeds.items()}
    model = session([node], inputs, list(filter(None, node.output)), **options)
    return lambda: model.run(None, feeds)


def plain(op, inputs, outputs, **attrs):
    return helper.make_node(op, inputs, outputs, domain="sample_ops", **attrs)


@pytest.mark.parametrize("shape", [None, [None], ["n"], [8]], ids=str)
def test_a_shape_node_after_ours_is_right_and_is_folded_only_if_the_size_is_known(shape, tmp_path):
    nodes = [sample.make_node("Positives", ["x"], ["at", "values", "half"])]
    nodes += [helper.make_node("Shape", [it], [f"{it}_shape"]) for it in ("at", "half")]
    inputs, path = {"x": (TensorProto.FLOAT, shape)}, tmp_path / "optimized.onnx"
    model = session(nodes, inputs, ["at_shape", "half_shape"], path)
    assert [it.tolist() for it in model.run(None, {"x": X})] == [[7], [4]]
    left = [it.input[0] for it in onnx.load(path).graph.node if it.op_type == "Shape"]
    assert sorted(left) == (["at"] if shape == [8] else ["at", "half"])


def test_names_and_attrs_pass_through_the_shape_rule():
    nodes = [sample.make_node("Blank", ["x"], ["y"], sizes=[3, 2])]
    nodes += [
        sample.make_node("Idle", ["x"], ["z"]),
        sample.make_node("RankOf", ["any", "one"], ["r"]),
    ]
    inputs = {
        name: (TensorProto.FLOAT, it) for name, it in [("x", ["n"]), ("any", None), ("one", [])]
    }
    y, z, _ = session(nodes, inputs, ["y", "z", "r"]).get_outputs()
    assert (y.shape[:2], y.shape[3:5], z.shape) == ([3, 2], ["min(n, 3)", "max(n, 4)"], ["n"])


def test_a_double_stays_exact():
    x, scale, steps = np.ones((1, 2)), 1 / 3, [1e-300, 0.1 + 0.2]
    node = sample.make_node("Growth", ["", "x"], ["y"], scale=scale, steps=steps)
    assert runner(node, x)()[0].tolist() == sample_numpy.growth(x, scale, steps=steps).tolist()
    by_hand = plain("Growth", ["", "x"], ["y"], scale=0.1)
    assert runner(by_hand, x)()[0].tolist() == sample_numpy.growth(x, 0.1).tolist()


def test_an_optional_output_without_its_input_is_empty():
    y, z = runner(sample.make_node("Sums", ["x"], ["y", "z"]), np.ones((2, 3)))()
    assert (y.tolist(), z.shape) == ([3, 3], (0,))


def test_a_type_attr_that_is_passed_picks_the_node():
    node = ours.make_node("Cast", ["x"], ["y"], DstT=np.int16)
    assert (node.op_type, runner(node, X)()[0].dtype) == ("Cast_int16", np.int16)


def test_strings_go_in_and_come_out():
    vocab, text = ["<unk>", "<s>", "</s>", "▁", "a", "é", "▁a"], np.array(["a é", "", "aa"], object)
    nodes = [
        ours.make_node("WpmEncode", ["text"], ["ids", "splits"], vocab=vocab),
        ours.make_node("WpmDecode", ["ids", "splits"], ["back"], vocab=vocab),
    ]
    model = session(nodes, {"text": (TensorProto.STRING, ["n"])}, ["ids", "back"])
    ids, back = model.run(None, {"text": text})
    assert ids.tolist() == ops.wpm_encode(text, vocab=vocab).ids.tolist()
    assert back.tolist() == text.tolist()


def test_a_random_node_draws_anew_unless_it_has_a_key_or_seeds():
    draw = runner(sample.make_node("Normal", [], ["y"], rows=1))
    assert draw()[0].tolist() != draw()[0].tolist()
    draw = runner(sample.make_node("Normal", ["key"], ["y"], rows=1), np.array([1, 2, 3]))
    assert draw()[0].tolist() == draw()[0].tolist()
    attrs = {"num_true": 1, "num_sampled": 4, "unique": True, "range_max": 1000, "seed": 1}
    node = ours.make_node("UniformCandidateSampler", ["x"], ["ids", "true", "sampled"], **attrs)
    draw, twin = runner(node, np.array([[1]])), ops.UniformCandidateSampler(**attrs)
    assert [draw()[0].tolist() for _ in range(3)] == [twin([[1]])[0].tolist() for _ in range(3)]


def test_each_node_has_one_state_for_all_threads():
    node = sample.make_node("Drift", ["x"], ["y"])
    drift = runner(node, X[:1])
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: drift()[0].item(), range(200))) == list(range(200))
    assert runner(node, X[:1])()[0].item() == 0


@pytest.mark.parametrize("threads", [1, 2])
def test_a_panic_is_an_error_on_any_thread(threads):
    node = sample.make_node("Threads", ["panics"], ["counts"])
    with pytest.raises(Exception, match="op Threads panicked: as asked"):
        runner(node, np.array(True), threads=threads)()
    assert runner(node, np.array(False), threads=threads)()[0][2] == 0


TABLE, IDS = np.ones((2, 2), np.float32), np.array([[0, 1]])
TENSOR = helper.make_tensor("", TensorProto.FLOAT, [1], [1])


@pytest.mark.parametrize(
    ("attrs", "ids", "problem"),
    [
        ({}, IDS + 1, "op BagPool: input `ids`"),
        ({}, IDS[0], r"op BagPool: input `ids` must have shape"),
        ({"scale": -1.0}, IDS, "op BagPool: `scale > 0` must hold"),
        ({"mode": "max"}, IDS, "op BagPool: attr `mode`"),
        ({"max_bag": 2.5}, IDS, "attr `max_bag`: it must be of type int, but is 2.5"),
        ({"scale": [2.0]}, IDS, r"attr `scale`: it must be of type float, but is \[2.0\]"),
        ({"scale": ["2"]}, IDS, "attr `scale`: it must be of type float"),
        ({"scale": TENSOR}, IDS, "attr `scale`: it must be a number, a string or a list"),
        ({"_state": "xyz"}, IDS, "attr `_state` must be a saved state"),
    ],
)
def test_a_bad_node_is_an_error_with_our_message(attrs, ids, problem):
    with pytest.raises(Exception, match=problem):
        runner(plain("BagPool", ["table", "ids"], ["y"], **attrs), TABLE, ids)()


def test_a_missing_attr_and_a_wrong_count_of_outputs_are_named():
    with pytest.raises(Exception, match="op Normal: attr `rows` is not set"):
        runner(plain("Normal", [], ["y"]))
    node = plain("ExpSumGrad", ["y", "grad"], ["a", "b"], N=3)
    with pytest.raises(Exception, match="`grad_parts` has 3 tensors, but the node has 2"):
        runner(node, np.ones(1), np.ones(1))()


def test_an_op_that_no_node_can_hold_is_named_with_the_reason():
    assert "NegTrain is left out, since it has a `Ref`" in ours.__doc__
    assert "Nothing is left out, since it has no output" in sample.__doc__
    with pytest.raises(ValueError, match="op NegTrain is left out of ONNX, since it has a `Ref`"):
        ours.make_node("NegTrain", [], [])
    with pytest.raises(TypeError, match="op Normal has no attr `row`"):
        sample.make_node("Normal", [], ["y"], row=1)


def test_the_face_is_typed(check_calls):
    check_calls("""
from typing import assert_type
import onnx
from opwright.onnx import library_path, make_node
assert_type(library_path(), str)
assert_type(make_node("Add", ["x", "y"], ["z"]), onnx.NodeProto)
make_node("Add", [1], ["z"])  # wrong
""")
