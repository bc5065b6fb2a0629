"""All six ops are traced, exported and compiled, with sizes that vary."""

from collections.abc import Callable
from dataclasses import dataclass

import pytest
import torch
from torch.export import Dim
from torch.testing import assert_close

import example_ops.torch as ops

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def reals(*shape):
    return torch.randn(shape, dtype=torch.double, requires_grad=True)


def bags(k):
    n = 3 * k + 5
    cuts = torch.randint(n, (k + 1,)).sort().values
    offsets = torch.cat([torch.tensor([0]), cuts, torch.tensor([n])])
    return reals(2 * k + 7, k + 2), torch.randint(2 * k + 7, (n,)), offsets, reals(n)


def boxes(k):
    corners = torch.rand(k + 20, 2)
    return torch.cat([corners, corners + 0.4], 1), torch.rand(k + 20), 0.1 + k / 25


@dataclass
class Case:
    function: Callable
    args: Callable
    """The args of a call. No two of their sizes agree by chance, and all grow with `k`."""
    fixed: tuple = ()

    def __call__(self, *args):
        return self.function(*args, *self.fixed)


CASES = {
    "rms_norm": Case(ops.rms_norm, lambda k: (reals(k + 2, k + 17), reals(k + 17))),
    "rms_norm alone": Case(ops.rms_norm, lambda k: (reals(k + 2, k + 3, k + 4),)),
    "bag_sum": Case(ops.bag_sum, bags),
    "bag_sum alone": Case(ops.bag_sum, lambda k: bags(k)[:3]),
    "nms": Case(ops.nms, boxes),
    **{
        f"max_pool2d {padding}": Case(
            ops.max_pool2d,
            lambda k: (reals(k + 2, k + 7, 2 * k + 9, k + 3),),
            ([3, 2], [2, 3], padding),
        )
        for padding in ["SAME", "VALID"]
    },
    "dropout": Case(ops.dropout, lambda k: (reals(k + 2, k + 30),), (0.3,)),
    "resize": Case(ops.resize, lambda k: (reals(k + 2, k + 9), 3 * k + 4)),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def outcome(function, args):
    """The result and its gradients, from one seed."""
    torch.manual_seed(1)
    y = function(*args)
    tracked = [it for it in args if isinstance(it, torch.Tensor) and it.requires_grad]
    return [y, *(torch.autograd.grad(y.sin().sum(), tracked) if tracked else [])]


@pytest.mark.parametrize("strict", [False, True])
def test_export_with_dynamic_dims(case, strict):
    class Model(torch.nn.Module):
        def forward(self, *args):
            return case(*args)

    def tensors(k):
        return tuple(torch.tensor(it) if type(it) is float else it for it in case.args(k))

    def dynamic(arg):
        if not torch.is_tensor(arg):
            return Dim.DYNAMIC
        return (
            [Dim.DYNAMIC] * arg.ndim
            if case.function is not ops.nms
            else [Dim.DYNAMIC, None][: arg.ndim]
        )

    first, other = tensors(3), tensors(8)
    shapes = (tuple(map(dynamic, first)),)
    program = torch.export.export(Model(), first, dynamic_shapes=shapes, strict=strict)
    assert_close(outcome(program.module(), other), outcome(case, other))


def test_it_compiles_once_for_twenty_shapes(case):
    compiled = torch.compile(lambda *args: case(*args), dynamic=True, fullgraph=True)
    for k in range(1, 21):
        args = case.args(k)
        with torch.compiler.set_stance("default" if k == 1 else "fail_on_recompile"):
            assert_close(outcome(compiled, args), outcome(case, args))
