"""Kernels that others register, for a device of the tests' own."""

from pathlib import Path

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


def test_autocast_serves_a_gpu_too():
    with FakeTensorMode():
        x = torch.empty(2, 3, dtype=torch.half, device="cuda")
        torch.set_autocast_enabled("cuda", True)
        try:
            assert sample.growth(x, 1.0).dtype is torch.float
        finally:
            torch.set_autocast_enabled("cuda", False)


def run_with_toy_device(program):
    start = """
        import pytest, torch, sample_ops, sample_ops.torch as sample
        from toy_device import kernel, values_of

        def register(op, function):
            torch.library.register_kernel(f"sample_ops::{op}", "toy", kernel(function))

        def pool(table, ids, mode, max_bag, scale):
            assert ids.dtype is torch.int64
            return table[ids].sum(1) * scale / (max(1, ids.shape[1]) if mode == "mean" else 1)

        table, ids = torch.ones(4, 3).to("toy"), torch.tensor([[0, 3]], dtype=torch.int32).to("toy")
    """
    return run_python(start + program, cwd=Path(__file__).parent)


def test_the_spec_checks_a_call_before_a_registered_kernel():
    program = """
        with pytest.raises(ValueError, match="op BagPool: it runs on the CPU, .* register a kernel"):
            sample.bag_pool(table, ids)
        register("bag_pool", pool)
        print(sample.bag_pool(table, ids).cpu().tolist())
        with torch.inference_mode(), pytest.raises(ValueError, match="`scale > 0` must hold"):
            sample.bag_pool(table, ids, scale=-1)
        with pytest.raises(RuntimeError, match="op BagPool: in input `table`, attr `T` must be"):
            torch.ops.sample_ops.bag_pool(ids, ids, "sum", 8, 1.0)
        with pytest.raises(ValueError, match="a tensor on another device and one on cpu"):
            sample.bag_pool(table, ids.cpu())

        register("in_range", lambda x: print(x.tolist()))
        sample.in_range(torch.tensor([1, 0]).to("toy"))
        with pytest.raises(ValueError, match="op InRange: input `x` must lie in"):
            sample.in_range(torch.tensor([2, 0]).to("toy"))

        register("slow_bump", lambda counter, millis: counter.add_(1) and None)
        sample.slow_bump(counter := torch.tensor(5).to("toy"), 0)
        print(values_of(counter).item(), counter._version)
    """
    assert run_with_toy_device(program) == ["[[2.0, 2.0, 2.0]]", "[1, 0]", "6 1"]


def test_the_generated_tests_compare_it_and_its_gradient_with_the_cpus():
    program = """
        def check():
            return sample_ops.testing.check("BagPool", calls=20).compared

        errors = [0, 0]
        assert "toy" not in check()
        register("bag_pool", lambda *args: pool(*args) + errors[0])
        assert check()["toy"] >= 10
        register("bag_pool_grad", lambda *args: sample.bag_pool_grad(*args) + errors[1])
        assert check()["toy"] >= 10
        errors = [0.5, 0]
        with pytest.raises(AssertionError, match="op BagPool: in PyTorch on toy, output `pooled`"):
            check()
        errors = [0, 0.5]
        with pytest.raises(AssertionError, match="on toy, the gradient of `table` has"):
            check()
    """
    assert run_with_toy_device(program) == []
