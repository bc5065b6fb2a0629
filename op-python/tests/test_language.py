"""Optional args, saved outputs and `double` attrs, from NumPy and in graphs."""

import inspect
import pickle

import numpy as np
import pytest

from sample_ops import Graph, Session, ops

X, BIAS = np.array([[0.0, 1.0]]), np.array([2.0, 3.0])


def test_an_optional_input_comes_after_the_required_attrs():
    assert list(inspect.signature(ops.growth).parameters) == ["x", "scale", "bias", "steps", "name"]
    for _ in range(2):
        assert np.allclose(ops.growth(X, 0.5), np.exp(X / 2))
        assert np.allclose(ops.growth(X, 0.5, BIAS), np.exp(X / 2 + BIAS))
        assert np.allclose(ops.Growth(0.5)(X, bias=[2, 3]), np.exp(X / 2 + BIAS))
    with pytest.raises(TypeError, match="input `x`"):
        ops.growth(None, 0.5)
    with pytest.raises(
        TypeError, match="input `x` has dtype float, but shares `T` with input `bias`"
    ):
        ops.growth(X.astype(np.float32), 0.5, BIAS)


def test_an_absent_output_is_none_and_a_saved_one_is_not_there():
    assert ops.sums(X).z is None and ops.sums(X, BIAS).z == 5
    assert ops.Growth(1.0).infer_shapes((3, None), (2,)) == (3, 2)
    assert ops.Sums().infer_shapes((3, 2)) == ((3,), None)


def test_a_double_attr_is_exact_through_a_pickle():
    growth = pickle.loads(pickle.dumps(ops.Growth(1e-300, steps=np.array([0.1, 1e300]))))
    assert (growth.scale, growth.steps, ops.Growth(1).steps) == (1e-300, [0.1, 1e300], [0.1])


def test_a_graph_has_them_all_and_gives_what_is_saved_by_name():
    graph = Graph()
    y = graph.growth(X, 0.1, name="alone")
    graph.growth(y, 0.1, bias=[2, 3], name="biased")
    assert graph.sums(y).z is None
    graph = pickle.loads(pickle.dumps(graph))
    found = Session(graph).run([graph.output("biased"), graph.output("alone:copy")])
    assert np.allclose(found, [np.exp(0.1 * np.exp(0.1 * X) + BIAS), np.exp(0.1 * X)], 1e-15, 0)


def test_more_dims_than_numpy_has_are_an_error():
    with pytest.raises(ValueError, match="dim"):
        ops.blank([1.0], [1] * 100)


def test_the_stubs_know_what_is_optional(check_calls):
    check_calls("""
import numpy as np
from sample_ops import ops
x = np.ones(2)
ops.growth(x, 0.5, None).sum()
ops.growth(x, 0.5, bias=x, steps=[1e-60]).sum()
ops.growth(None, 0.5)  # wrong
ops.sums(x).y.sum()
ops.sums(x).z.sum()  # wrong
""")
