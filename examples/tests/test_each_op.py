"""What is particular to each op."""

import weakref

import numpy as np
import pytest
import references
import torch
from torch import func
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import example_ops
import example_ops.torch as ops

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def reals(*shape, dtype=torch.double):
    return torch.randn(shape, dtype=dtype, requires_grad=True)


@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16, torch.float, torch.double])
def test_rms_norm_sums_in_a_wider_type(dtype):
    # The squares of these would overflow a half.
    x, weight, seed = (
        reals(300, 512, dtype=dtype) * 300,
        reals(512, dtype=dtype),
        torch.randn(300, 512).to(dtype),
    )
    y = ops.rms_norm(x, weight=weight)
    due = references.rms_norm(x.double(), weight.double()).to(dtype)
    assert_close(y, due)
    options = {"atol": 1e-4, "rtol": 1e-4} if dtype is torch.float else {}
    assert_close(*(torch.autograd.grad(it, [x, weight], seed) for it in (y, due)), **options)
    rstd = torch.ops.example_ops.rms_norm(x, None, 1e-6)[1]
    assert (rstd.dtype, rstd.shape) == (torch.promote_types(dtype, torch.float), (300,))


def test_rms_norm_has_its_eps_exactly():
    x = torch.full((1, 4), 1e-7, dtype=torch.double)
    due = references.rms_norm(x, eps=1e-12)
    assert_close(ops.rms_norm(x, eps=1e-12), due, rtol=1e-15, atol=0)
    assert_close(example_ops.ops.rms_norm(x.numpy(), eps=1e-12), due.numpy(), rtol=1e-15, atol=0)
    assert ops.RmsNorm(eps=1e-12).eps == 1e-12


@pytest.mark.parametrize("backend", [None, "aot_eager"])
def test_rms_norm_under_autocast(backend):
    linear, weight, x = torch.nn.Linear(8, 8), reals(8, dtype=torch.float), torch.randn(4, 8)

    def block(x):
        return ops.rms_norm(linear(x), weight)

    with torch.autocast("cpu", torch.bfloat16):
        y = (torch.compile(block, backend=backend, fullgraph=True) if backend else block)(x)
        due = references.rms_norm(linear(x).float(), weight)
        assert ops.rms_norm(linear(x)).dtype is torch.bfloat16
    assert_close(y, due)
    assert_close(
        *(torch.autograd.grad(it.sin().sum(), [weight, linear.weight]) for it in (y, due)),
        rtol=2e-2,
        atol=2e-2,
    )
    with pytest.raises(TypeError, match="shares `T` with input `x`"):
        ops.rms_norm(x.bfloat16(), weight)


@pytest.mark.parametrize("axes", [(0, None), (1, None), (0, 0), (None, 1)])
def test_rms_norm_under_vmap(axes):
    x, weight = reals(5, 5, 5), reals(5) if axes[1] is None else reals(5, 5)
    ours, due = (func.vmap(f, axes)(x, weight) for f in (ops.rms_norm, references.rms_norm))
    assert_close(ours, due)
    assert_close(*(torch.autograd.grad(it.sin().sum(), [x, weight]) for it in (ours, due)))


@pytest.mark.parametrize("has_weight", [True, False])
def test_rms_norm_has_a_second_derivative(has_weight):
    args = (reals(2, 3, 19), reals(19))[: 1 + has_weight]
    assert torch.autograd.gradgradcheck(ops.rms_norm, args)

    def derivatives(f):
        def loss(*args):
            return f(*args).sin().sum()

        slope = func.grad(loss, tuple(range(len(args))))
        per_sample = func.vmap(slope, (0, None)[: len(args)])
        return slope(*args), per_sample(*args), func.jacrev(func.grad(loss))(*args)

    assert_close(derivatives(ops.rms_norm), derivatives(references.rms_norm))


IDS, OFFSETS = torch.tensor([4, 1, 4, 0, 2]), torch.tensor([0, 3, 3, 5])


@pytest.mark.parametrize("sparse", [False, True])
def test_rows_become_one_gradient_on_every_way(sparse):
    table, ids = reals(3001, 40), torch.randint(3001, (20_000,))
    offsets, seed = torch.arange(0, 20_001, 10), reals(2000, 40)
    (due,) = torch.autograd.grad(references.bag_sum(table, ids, offsets), table, seed)
    for create_graph in (False, True):
        y = ops.bag_sum(table, ids, offsets, sparse=sparse)
        (found,) = torch.autograd.grad(y, table, seed, create_graph=create_graph)
        assert (found.is_sparse, found.requires_grad) == (sparse, create_graph)
        assert_close(found.to_dense(), due)


def test_a_batched_gradient_is_right():
    x = reals(1, 3, 4, 5)
    for function in (
        ops.rms_norm,
        lambda x: ops.bag_sum(x[0, 0].T, IDS, OFFSETS),
        lambda x: ops.max_pool2d(x, [2, 2], [1, 2], "SAME"),
        lambda x: ops.resize(x, 7),
        lambda x: [torch.manual_seed(1), ops.dropout(x, 0.3)][1],
    ):
        assert torch.autograd.gradcheck(function, [x], check_batched_grad=True)


def test_bag_sum_has_a_sparse_gradient_on_request():
    table, weights = reals(100, 3), reals(5)
    due = torch.autograd.grad(
        references.bag_sum(table, IDS, OFFSETS, weights).sin().sum(), [table, weights]
    )
    for y in (
        ops.bag_sum(table, IDS, OFFSETS, weights, sparse=True),
        ops.BagSum(sparse=True)(table, IDS, OFFSETS, weights),
        torch.compile(ops.bag_sum, fullgraph=True)(table, IDS, OFFSETS, weights, sparse=True),
    ):
        rows, slopes = torch.autograd.grad(y.sin().sum(), [table, weights])
        assert rows.is_sparse and rows.coalesce().indices().tolist() == [[0, 1, 2, 4]]
        assert_close((rows.to_dense(), slopes), due)

    before = table.detach().clone()
    ops.bag_sum(table, IDS, OFFSETS, sparse=True).sum().backward()
    torch.optim.SparseAdam([table]).step()
    assert (table != before).any(1).nonzero().flatten().tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize(
    ("ids", "offsets", "words"),
    [
        ([0, 5], [0, 2], r"`ids` must lie in \[0, 5\), but element 1 is 5"),
        ([0, 1], [0, 3], r"`offsets` must lie in \[0, 2\], but element 1 is 3"),
        ([0, 1], [0, 2, 1], "`offsets` must be sorted, but element 2 is 1, after 2"),
        ([0, 1], [], r"`offsets` must have shape \[bags \+ 1\], but has \[0\]"),
    ],
)
def test_bag_sum_refuses_what_its_spec_does(ids, offsets, words):
    with pytest.raises(ValueError, match=words):
        example_ops.ops.bag_sum(np.ones((5, 2)), ids, offsets)


def test_nms_tells_the_compiler_its_bound():
    def padded(boxes, scores):
        keep = ops.nms(boxes, scores, 0.5)
        return (
            keep.new_zeros(scores.shape[0] - keep.shape[0])
            if keep.shape[0] <= scores.shape[0]
            else None
        )

    boxes, scores = torch.tensor([[0.0, 0, 1, 1]] * 3), torch.ones(3)
    assert torch.compile(padded, backend="aot_eager", dynamic=True, fullgraph=True)(
        boxes, scores
    ).shape == (2,)
    assert (
        ops.nms(boxes, scores, 0.5).tolist() == [0]
        and ops.nms(boxes[:0], scores[:0], 0.5).tolist() == []
    )


def test_max_pool_does_not_keep_its_input():
    x = reals(1, 4, 4, 2) * 1
    y, memory = ops.max_pool2d(x, [2, 2], [2, 2], "VALID"), weakref.ref(x.untyped_storage())
    del x
    assert memory() is None and [it.dtype for it in y.grad_fn.saved_tensors] == [torch.int32]


def test_max_pool_passes_on_nan_and_takes_windows_larger_than_the_image():
    x = torch.tensor([[-torch.inf, -torch.inf, 1, torch.nan], [-torch.inf, -torch.inf, 2, 3]])[
        None, :, :, None
    ]
    for ksize, padding in [([2, 2], "VALID"), ([5, 3], "SAME")]:
        args = x, ksize, [2, 2], padding
        assert_close(ops.max_pool2d(*args), references.max_pool2d(*args), equal_nan=True)


def test_dropout_follows_the_seed():
    def draw(seed):
        torch.manual_seed(seed)
        return torch.stack([ops.dropout(torch.ones(100_000), 0.25) for _ in range(2)])

    y = draw(1)
    assert y.equal(draw(1)) and not y.equal(draw(2)) and not y[0].equal(y[1])
    assert y.unique().tolist() == pytest.approx([0, 4 / 3])
    assert (y == 0).float().mean().item() == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize("reentrant", [False, True])
def test_dropout_keeps_no_mask_and_is_right_under_checkpointing(reentrant):
    x = reals(1000)
    dropped = ops.dropout(x, 0.5)
    assert [it.numel() for it in dropped.grad_fn.saved_tensors] == [3]
    y = checkpoint(lambda x: ops.dropout(x, 0.5).square(), x, use_reentrant=reentrant)
    y.sum().backward()
    assert_close(x.grad, 2 * y / x)


def test_dropout_draws_as_vmap_is_told_to():
    def mapped(randomness):
        return func.vmap(lambda x: ops.dropout(x, 0.5), randomness=randomness)(torch.ones(2, 64))

    assert torch.equal(*mapped("same")) and not torch.equal(*mapped("different"))


def test_resize_takes_its_size_from_another_tensor_or_from_data():
    def like(x, other, mask):
        count = mask.sum().item()
        torch._check(count >= 1)
        return ops.resize(x, other.shape[0]).sin().sum() + ops.resize(x, count).sin().sum()

    compiled = torch.compile(like, backend="aot_eager", dynamic=True, fullgraph=True)
    for size in (4, 9):
        args = reals(2, 7), torch.empty(size), torch.arange(size + 20) % 2
        with torch.compiler.set_stance("default" if size == 4 else "fail_on_recompile"):
            assert_close(*(torch.autograd.grad(f(*args), args[0]) for f in (compiled, like)))


def test_no_rows_need_no_memory():
    ops.resize(reals(0, 3), 10**12).sum().backward()
