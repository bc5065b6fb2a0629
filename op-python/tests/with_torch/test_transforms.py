"""Symbolic sizes, `vmap` and autocast."""

import pytest
import torch
from torch import func
from torch._dynamo.testing import CompileCounterWithBackend
from torch.testing import assert_close

import opwright.torch as ours
import sample_ops.torch as sample

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def compilations(f, calls, backend="aot_eager"):
    torch.compiler.reset()
    counter = CompileCounterWithBackend(backend)
    compiled = torch.compile(f, backend=counter, dynamic=True, fullgraph=True)
    for args in calls:
        assert_close(compiled(*args), f(*args))
    return counter.frame_count


def test_every_kind_of_expression_stays_symbolic():
    # PyTorch compiles anew for a size of 1, so there is none.
    calls = [(torch.ones(n), n % 3 + 7, n % 2 + 2) for n in range(4, 12)]
    assert compilations(lambda x, a, b: sample.blank(x, [a, b]) + 1, calls, "inductor") == 1


def test_an_absent_output_is_none_when_compiled():
    assert compilations(sample.sums, [(torch.rand(2, 3, dtype=torch.double),)], "inductor") == 1


def test_a_broadcast_stays_symbolic():
    calls = [(torch.rand(n, 1, n + 9), torch.rand(n + 20, n + 9)) for n in range(2, 7)]
    assert compilations(lambda x, y: ours.mul(x, y) + 1, calls) == 1


def test_a_shape_function_fixes_only_the_dims_that_it_needs():
    def f(x):
        return sample.first_half(x) + 1

    assert compilations(f, [(torch.rand(n, n + 9, 40),) for n in range(2, 7)]) == 1
    assert compilations(f, [(torch.rand(3, n),) for n in (4, 6, 6, 8)]) == 3


def test_vmap_makes_one_call_only_where_the_spec_has_a_leading_batch():
    x, shifts = torch.ones(2, 3), torch.tensor([10.0, 20.0])
    assert func.vmap(sample.rank_of, (1, None))(x, shifts[0]).tolist() == [[12, 12]] * 3
    assert func.vmap(func.vmap(sample.rank_of, (0, None)), (0, None))(x, shifts[0]).unique() == 12
    assert func.vmap(sample.rank_of)(x, shifts).tolist() == [[11] * 3, [21] * 3]


def test_vmap_loops_over_lists_absent_outputs_and_nothing():
    x = torch.rand(4, 3, dtype=torch.double)
    assert_close(func.vmap(lambda it: sample.exp_sum([it, x[0]], 0.0))(x), (x + x[0]).exp())
    assert_close(func.vmap(lambda it: sample.sums(it).y, 1)(x), x.sum(0))
    assert_close(func.vmap(sample.sums, (None, 0))(x, x).z, x.sum(1))
    assert func.vmap(ours.mul)(x[:0], x[:0]).shape == (0, 3)
    with pytest.raises(ValueError, match="op Positives: `vmap` needs one shape"):
        func.vmap(sample.positives)(torch.tensor([[1.0, 1.0], [1.0, -1.0]]))


@pytest.mark.parametrize(
    ("given", "due"),
    [
        ((torch.bfloat16, torch.float), torch.float),
        ((torch.bfloat16, torch.half), torch.float),
        ((torch.bfloat16, torch.bfloat16), torch.bfloat16),
        ((torch.double, torch.half), torch.double),
        ((torch.int32, torch.int32), torch.int32),
    ],
)
def test_autocast_promotes_the_floats_of_one_type_attr(given, due):
    with torch.autocast("cpu"):
        assert ours.mul(*(torch.ones(2, dtype=it) for it in given)).dtype is due


def test_autocast_widens_to_what_the_op_allows_and_leaves_integers_alone():
    with torch.autocast("cpu"):
        assert sample.growth(torch.ones(2, dtype=torch.bfloat16), 1.0).dtype is torch.float
        with pytest.raises(TypeError, match="shares `T`"):
            ours.mul(torch.ones(2), torch.ones(2, dtype=torch.int32))
