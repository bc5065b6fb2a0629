"""Kernels that others register. The CPU stands in for a device where a call must run."""

import pytest
import torch
from conftest import run_python
from torch._subclasses import FakeTensorMode

import sample_ops.torch as sample


def test_the_fake_kernel_serves_any_device():
    with FakeTensorMode():
        table, ids = torch.empty(5, 3, device="cuda"), torch.empty(4, 2, dtype=int, device="cuda")
        pooled = sample.bag_pool(table, ids)
        assert (pooled.device, pooled.shape) == (table.device, (4, 3))
        assert sample.rank_of(table, 1.0).device == table.device
        with pytest.raises(ValueError, match=r"input `table` must have shape \[rows, dim\]"):
            sample.bag_pool(torch.empty(5, device="cuda"), ids)
        with pytest.raises(ValueError, match="a tensor on cuda:0 and one on cpu"):
            sample.bag_pool(table, torch.empty(4, 2, dtype=int))


def test_the_spec_serves_a_registered_kernel():
    program = """
        import pytest, torch, sample_ops, sample_ops.torch as sample
        from torch._subclasses import FakeTensorMode

        offset = 0.0

        @torch.library.register_kernel("sample_ops::bag_pool", "cpu")
        def pool(table, ids, mode, max_bag, scale):
            assert table.is_contiguous() and ids.dtype is torch.int64
            return table[ids].sum(1) * scale / (max(1, ids.shape[1]) if mode == "mean" else 1) + offset

        table, ids = torch.ones(3, 4).T.requires_grad_(), torch.tensor([[0, 3]], dtype=torch.int32)
        compiled = torch.compile(sample.bag_pool, backend="aot_eager", fullgraph=True)
        compiled(table, ids).sum().backward()
        print(table.grad[:, 0].tolist())
        with torch.inference_mode(), pytest.raises(RuntimeError, match="`scale > 0` must hold"):
            torch.ops.sample_ops.bag_pool(table, ids, "sum", 8, -1.0)

        torch.library.register_kernel("sample_ops::in_range", "cpu", lambda x: print("reached"))
        with FakeTensorMode():
            sample.in_range(torch.empty(1))
        torch.ops.sample_ops.in_range(torch.tensor([1, 0]))
        with pytest.raises(RuntimeError, match="op InRange: input `x`"):
            torch.ops.sample_ops.in_range(torch.tensor([2, 0]))

        assert sample_ops.testing.check("BagPool", calls=20).compared["torch"] >= 10
        offset = 0.5
        with pytest.raises(AssertionError, match="op BagPool: in PyTorch, output"):
            sample_ops.testing.check("BagPool", calls=20)
    """
    assert run_python(program) == ["[1.0, 0.0, 0.0, 1.0]", "reached"]
