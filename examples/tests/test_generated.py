"""Each op passes the tests that its spec generates, beside PyTorch's own."""

import pytest
import references

from example_ops import testing

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")

REFERENCES = {
    "BagSum": references.bag_sum,
    "MaxPool2d": references.max_pool2d,
    "Nms": references.nms,
    "Resize": references.resize,
    "RmsNorm": references.rms_norm,
}
FILTERS = {
    # The reference compares every pair of boxes.
    "Nms": lambda boxes, scores, threshold: len(boxes) < 1000,
}


@pytest.mark.parametrize("name", testing.names())
def test_op(name):
    report = testing.check(name, REFERENCES.get(name), host="torch", filter=FILTERS.get(name))
    assert min(report.compared.values()) >= 100 and {"torch", "onnx"} <= set(report.compared)
