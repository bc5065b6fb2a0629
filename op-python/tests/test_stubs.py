"""Generated stubs, as mypy sees them."""

import ast

import pytest
from conftest import OUTSIDE, RECORDED, command

CALLS = """
import numpy as np
from numpy.typing import NDArray
from typing import assert_type
from opwright import Graph, Session, ops
from opwright.graph import Node, Output
from sample_ops import ops as sample

table, ids = np.zeros((3, 2), np.float32), np.zeros((1, 2), np.int32)
assert_type(sample.bag_pool(table, ids, mode="mean"), NDArray[np.float32])
assert_type(sample.BagPool(scale=None)([[1.0]], [[0]]), NDArray[np.float64])
assert_type(sample.If(out=np.int64)(table, 1.0).index_, NDArray[np.int64])
assert_type(sample.if_(table, table).index_, NDArray[np.int32])
assert_type(ops.uniform_candidate_sampler(ids, 2, 1, True, 9).sampled_candidates, NDArray[np.int64])
ops.NegTrain(np.arange(3), 1)(table, table, [0], [0], 0.1)
g = Graph()
a = g.constant([1, 2, 3])
f = g.add(g.mul(a, g.placeholder(dtype=a.dtype)), 4)
assert_type(Session(g).run(f, feed_dict={a: 10}), NDArray[np.int64])
assert_type(g.cast(f, np.float32), Output[np.float32])
assert_type(g.skipgram("corpus.txt", 8).examples, Output[np.int32])
w = g.variable_v2([3, 2], np.float32)
assert_type(g.neg_train(w, w, [0], [0], 0.1, [1, 1, 1], 1), Node)
g.mul(a, w)  # wrong
g.neg_train(table, w, [0], [0], 0.1, [1, 1, 1], 1)  # wrong
g.uniform_candidate_sampler(w, 1, 1, True, 9)  # wrong
ops.uniform_candidate_sampler(a, 1, 1, True, 9)  # wrong
sample.bag_pool(table, ids, mode="max")  # wrong
sample.bag_pool(ids, ids)  # wrong
sample.bag_pool(table, table)  # wrong
sample.bag_pool(table, [[0.5]])  # wrong
sample.BagPoolGrad(mode="sum")  # wrong
ops.NegTrain([1], 1)([[0.0]], table, [0], [0], 0.1)  # wrong
"""


def test_right_calls_pass_and_wrong_ones_do_not(check_calls):
    check_calls(CALLS)


def test_stubs_match_the_built_modules(stubtest):
    # `with_torch` checks the rest.
    stubtest("opwright", "sample_ops", ignore=r".*\.torch(\..*)?")


@pytest.mark.parametrize(
    ("specs", "count"),
    [
        (RECORDED / "tf_ops.pbtxt", 1909),
        pytest.param(OUTSIDE / "candidate_sampling_ops.cc", 7, marks=pytest.mark.outside),
    ],
)
def test_tensorflows_ops_get_strict_stubs_without_any(specs, count, mypy, tmp_path):
    stub = tmp_path / "tensorflow_ops.pyi"
    command("gen", "stubs", specs, "-o", stub)
    assert mypy(stub) == []
    tree = ast.parse(stub.read_text("utf-8"))
    assert sum(isinstance(node, ast.FunctionDef) for node in tree.body) == count
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    assert "Any" not in {alias.name for node in imports for alias in node.names}
