"""Every op passes the tests that its spec generates, in NumPy, PyTorch and ONNX Runtime."""

import numpy as np
import pytest
import torch
from conftest import run_page

import opwright.onnx
import opwright.torch
import sample_ops.torch
from opwright.testing import check

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def hits(true_classes, sampled_candidates, **_attrs):
    """Each pair of a true class and a candidate that is the same, row by row."""
    rows, _, places = np.nonzero(true_classes[:, :, None] == sampled_candidates)
    return rows, places, np.full(len(rows), np.finfo(np.float32).min)


REFERENCES = {
    "Add": lambda x, y: x + y,
    "AddV2": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "RealDiv": lambda x, y: x / y,
    "Maximum": np.maximum,
    "ComputeAccidentalHits": hits,
}
WITHOUT_TORCH = {"Skipgram", "TextBatch", "WpmDecode", "WpmEncode"}
WITHOUT_ONNX = {"NegTrain", "Word2vecStep"}


def has_plain_complex_numbers(x, y):
    """What an infinite part makes of a complex result differs from library to library."""
    return x.dtype.kind != "c" or (np.isfinite(x).all() and np.isfinite(y).all() and y.all())


@pytest.mark.parametrize("name", opwright.testing.names())
def test_our_ops(name):
    is_product = name in ("Mul", "RealDiv")
    options = {"filter": has_plain_complex_numbers} if is_product else {}
    report = check(name, REFERENCES.get(name), calls=60, **options)
    due = {"reference"} if name in REFERENCES else set()
    lacking = {"torch": WITHOUT_TORCH, "onnx": WITHOUT_ONNX}
    assert set(report.compared) == due | {host for host in lacking if name not in lacking[host]}
    assert min([report.passed, *report.compared.values()]) >= 20


@pytest.mark.parametrize("name", ["BagPool", "Dropout", "ExpSum", "Positives"])
def test_an_authors_ops(name):
    report = sample_ops.testing.check(name, calls=60)
    assert min(report.compared["torch"], report.compared["onnx"]) >= 20
    assert (report.slopes > 0) == (name != "Positives")


@pytest.mark.parametrize(
    "name",
    ["Blank", "Drift", "ExpSumGrad", "FirstHalf", "Growth", "Join", "Normal", "Shift", "Sums"],
)
def test_each_kind_of_arg_and_attr(name):
    assert min((compared := sample_ops.testing.check(name, calls=30).compared).values()) >= 10
    assert set(compared) == {"torch", "onnx"}


def test_a_reference_may_be_pytorchs():
    def is_common(x, y):
        return x.dtype in (np.float32, np.int64)

    assert (
        check("Maximum", torch.maximum, host="torch", filter=is_common).compared["reference"] > 20
    )
    (timing,) = opwright.testing.bench("Maximum", torch.maximum, host="torch", sizes=[100])
    assert timing.inputs.startswith("float32") and timing.reference_seconds > 0


def test_a_host_that_differs_is_found(monkeypatch):
    monkeypatch.setattr(opwright.torch.Sub, "forward", lambda _, x, y: opwright.torch.sub(y, x))
    with pytest.raises(AssertionError, match="op Sub: in PyTorch, output `z` has .* as in NumPy"):
        check("Sub")


def test_a_node_that_differs_is_found(monkeypatch):
    def swapped(op, inputs, outputs, make_node=opwright.onnx.make_node):
        return make_node(op, inputs[::-1], outputs)

    monkeypatch.setattr(opwright.onnx, "make_node", swapped)
    with pytest.raises(AssertionError, match="op Sub: in ONNX Runtime, output `z` has"):
        check("Sub")


def test_a_gradient_that_differs_is_found(monkeypatch):
    def forward(_, parts, bias):
        y = sample_ops.torch.exp_sum(parts, bias)
        return y.detach() + (y - y.detach()) * 2

    monkeypatch.setattr(sample_ops.torch.ExpSum, "forward", forward)
    with pytest.raises(AssertionError, match="in PyTorch, the gradient of `parts` has"):
        sample_ops.testing.check("ExpSum")


def test_a_wrong_registration_is_found(monkeypatch):
    form = opwright.torch.Mul._op.forms[""]
    monkeypatch.setattr(form, "fake", lambda *_: torch.empty(3, 1, 4, 1, 5))
    with pytest.raises(AssertionError, match="op Mul: in `torch.library.opcheck`"):
        check("Mul")


def test_the_manuals_page_runs():
    run_page("docs/testing.md")
