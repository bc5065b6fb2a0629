"""`RmsNorm` has a CUDA kernel in the crate, and gets others here. These tests need a GPU."""

import re
import runpy
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

import example_ops.torch as ops
from example_ops import testing

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"),
    pytest.mark.filterwarnings("ignore:.*torch.jit.script"),
]


@pytest.fixture
def library():
    with torch.library._scoped_library("example_ops", "FRAGMENT") as library:
        yield library


def rms_norm_grad(x, weight, rstd, grad_y):
    dtype, r = x.dtype, rstd[..., None]
    x, grad_y = x.to(rstd.dtype), grad_y.to(rstd.dtype)
    g = grad_y if weight is None else grad_y * weight
    grad_x = r * (g - x * (x * g).mean(-1, keepdim=True) * r * r)
    rows = (x * grad_y * r).reshape(rstd.numel(), x.shape[-1])
    return grad_x.to(dtype), None if weight is None else rows.sum(0).to(dtype)


def test_the_crates_kernel_passes_the_generated_tests():
    assert testing.check("RmsNorm").compared["cuda"] >= 100


def test_it_works_on_the_current_stream_and_in_a_graph():
    x, stream = torch.zeros(64, 512, device="cuda"), torch.cuda.Stream()
    ops.rms_norm(x)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(10**8)
        y = ops.rms_norm(x.fill_(3))
    stream.synchronize()
    assert_close(y, torch.ones_like(y))
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = ops.rms_norm(x)
    x.fill_(-3)
    graph.replay()
    assert_close(y, -torch.ones_like(y))


def test_the_spec_wires_a_registered_gradient(library):
    torch.library.register_kernel("example_ops::rms_norm_grad", "cuda", rms_norm_grad, lib=library)
    x, weight = torch.randn(5, 33).T, torch.randn(5)
    results = []
    for device, function in [
        ("cpu", ops.rms_norm),
        ("cuda", ops.rms_norm),
        ("cuda", torch.compile(ops.rms_norm)),
    ]:
        args = [it.to(device).requires_grad_() for it in (x, weight)]
        y = function(*args)
        results.append([it.cpu() for it in (y, *torch.autograd.grad(y.sin().sum(), args))])
    assert_close(results[1:], results[:1] * 2, rtol=1e-4, atol=1e-4)
    with torch.autocast("cuda"):
        assert ops.rms_norm(x.cuda().half(), weight.cuda()).dtype is torch.float


def test_bad_calls_are_refused_before_any_kernel(library):
    table, ids = torch.ones(3, 2, device="cuda"), torch.tensor([0, 2], device="cuda")
    with pytest.raises(ValueError, match="op BagSum: it runs on the CPU, .* cuda:0: call .cpu"):
        ops.bag_sum(table, ids, ids)
    with pytest.raises(ValueError, match="a tensor on cuda:0 and one on cpu"):
        ops.rms_norm(table, torch.ones(2))
    with pytest.raises(ValueError, match=r"op RmsNorm: input `weight` must have shape \[d\]"):
        ops.rms_norm(table, table[:, 0])

    @torch.library.register_kernel("example_ops::bag_sum", "cuda", lib=library)
    def bag_sum(table, ids, offsets, weights, sparse=False):
        return torch.embedding_bag(table, ids, offsets, include_last_offset=True)[0]

    assert ops.bag_sum(table, ids.int(), ids).tolist() == [[2, 2]]
    with torch.inference_mode(), pytest.raises(ValueError, match="op BagSum: input `ids`"):
        ops.bag_sum(table, ids + 1, ids)
    with pytest.raises(RuntimeError, match="op BagSum: input `ids`"):
        torch.compile(ops.bag_sum, fullgraph=True)(table, ids + 1, ids)


def test_the_manuals_triton_kernel_is_compared_with_the_cpus(library, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "devices.md").read_text("utf-8")
    (source,) = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    # Triton reads a kernel's source from its file.
    (tmp_path / "page.py").write_text(source)
    assert runpy.run_path(str(tmp_path / "page.py"))["report"].compared["cuda"] >= 100

    @torch.library.register_kernel("example_ops::resize_grad", "cuda", lib=library)
    def wrong(grad_y, n):
        return grad_y.new_zeros(*grad_y.shape[:-1], n)

    with pytest.raises(AssertionError, match="op Resize: in PyTorch on cuda, the gradient of `x`"):
        testing.check("Resize")
    with pytest.raises(AssertionError, match="op ResizeGrad: in PyTorch on cuda, output `grad_x`"):
        testing.check("ResizeGrad")
