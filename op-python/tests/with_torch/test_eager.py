"""Eager calls: whose threads they use, and when they pass the dispatcher by."""

import multiprocessing

import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

import opwright.torch as ours
import sample_ops.torch as sample

X = torch.tensor([1.0, 2.0])


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_a_kernel_has_pytorchs_threads(three_threads):
    assert sample.threads(False).tolist() == [3, 3, 0]
    with pytest.raises(RuntimeError, match="op Threads panicked: as asked"):
        sample.threads(True)
    torch.set_num_threads(1)
    assert sample.threads(False).tolist() == [1, 1, 0]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_has_their_count_and_does_not_hang(three_threads):
    def call():
        assert sample.threads(False).tolist() == [3, 3, 1]

    sample.threads(False)
    child = multiprocessing.get_context("fork").Process(target=call, daemon=True)
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0


def test_whatever_watches_calls_sees_them():
    seen = []

    class Dispatches(TorchDispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            seen.append(str(op))
            return op(*args, **kwargs or {})

    class Functions(TorchFunctionMode):
        def __torch_function__(self, op, types, args=(), kwargs=None):
            seen.append(str(op))
            return op(*args, **kwargs or {})

    for mode in (Dispatches(), Functions()):
        seen.clear()
        with mode:
            ours.mul(X, X)
        assert seen[0] == "opwright.mul.default"
    with torch.profiler.profile(acc_events=True) as profile:
        ours.mul(X, X)
    assert "opwright::mul" in {it.name for it in profile.events()}
    assert "opwright.mul" in torch.fx.symbolic_trace(lambda x: ours.mul(x, x)).code


def test_tensors_that_are_not_ordinary_keep_their_meaning():
    class Marked(torch.Tensor):
        pass

    assert type(ours.mul(X.as_subclass(Marked), X)) is Marked
    assert ours.mul(torch._neg_view(X), X).tolist() == [-1, -4]
    assert ours.mul(X.to("meta"), X.to("meta")).is_meta
    with torch.inference_mode():
        assert ours.mul(X, X + 0).is_inference()
    with pytest.raises(RuntimeError, match="Expected a value of type 'Tensor'"):
        ours.mul(X.numpy(), X)


def test_a_tensor_without_memory_is_not_read():
    assert ours.mul(torch._efficientzerotensor(3)[1:], X).tolist() == [0, 0]
    assert torch.func.functionalize(lambda x: ours.mul(x[1:], x[1:]))(X).tolist() == [4]
    wrapped = ours.mul(torch._to_functional_tensor(X)[1:], X[1:])
    assert torch._from_functional_tensor(wrapped).tolist() == [4]


def test_a_transform_may_update_the_result_for_constants():
    assert torch.func.grad(lambda x: ours.mul(X, X).mul_(x).sum())(X).tolist() == [1, 4]


def test_views_are_read_as_they_lie_and_a_result_is_pytorchs_own():
    table = torch.arange(12.0).reshape(3, 4)
    for view in (table.T, table[1:, ::2], table[2].expand(5, 4), table.bfloat16()[:, 1]):
        assert ours.mul(view, view).equal(view * view)
    assert ours.mul(X, X).resize_(100)[:2].tolist() == [1, 4]
