"""In each of PyTorch's modes, a derivative is right or is an error."""

import weakref

import pytest
import torch
from torch import func
from torch.autograd import forward_ad

import opwright.torch as ours
import sample_ops.torch as sample

X = torch.tensor([1.0, 2.0], dtype=torch.double)
ONES = torch.ones_like(X)
# PyTorch's own forward-mode rules are scripted when first used.
pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


def tracked():
    return X.clone().requires_grad_()


def with_duals(f):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(f(forward_ad.make_dual(X.clone(), ONES))).tangent


def compiled_jvp(f):
    torch.compiler.reset()
    return torch.compile(lambda x: func.jvp(f, (x,), (ONES,))[1], backend="aot_eager")(X)


def outer_jvp(f):
    def inner(x):
        return func.jvp(lambda y: f(x) * y, (ONES,), (ONES,))[1]

    return func.jvp(inner, (X,), (ONES,))[1]


FORWARD = {
    "jvp": lambda f: func.jvp(f, (X,), (ONES,))[1],
    "jacfwd": lambda f: func.jacfwd(f)(X).diagonal(),
    "duals": with_duals,
    "no_grad": lambda f: torch.no_grad()(with_duals)(f),
    "over vmap": lambda f: func.jvp(func.vmap(f), (X[None],), (ONES[None],))[1][0],
    "outer of two": outer_jvp,
    "linearize": lambda f: func.linearize(f, X)[1](ONES),
    "compiled": compiled_jvp,
}


def in_place(x):
    table = x.float()[:, None].clone()
    ids = torch.zeros(1, dtype=torch.int32)
    ours.neg_train(table, torch.ones(2, 1), ids, ids, 0.5, [1, 1], 0)
    return table[:, 0]


OPS = {
    "no gradient": lambda x: ours.mul(x, x),
    "a gradient": lambda x: sample.powers(x).square,
    "a list": lambda x: sample.exp_sum([ONES, x], 0.0),
    "stateful": lambda x: sample.drift(x.float()),
    "in place": in_place,
    "the dispatcher's": lambda x: torch.ops.opwright.mul(x, x),
}


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("mode", FORWARD)
def test_forward_mode_is_an_error(mode, op):
    # `vmap` itself refuses to update in place, and a random op unless it is told how to draw.
    words = "has no forward-mode derivative|Batching rule not implemented|vmap: called random"
    with pytest.raises(RuntimeError, match=words):
        FORWARD[mode](lambda x: OPS[op](x) + x)


@pytest.mark.filterwarnings("ignore:Attempted to insert a get_attr")
@pytest.mark.parametrize("mode", FORWARD)
def test_an_op_that_no_tangent_reaches_is_a_constant(mode):
    assert FORWARD[mode](lambda x: ours.mul(X, X) * x).tolist() == [1, 4]


def test_an_output_whose_gradient_is_not_taken_does_not_require_one():
    for powers in (sample.powers, torch.compile(sample.powers, backend="aot_eager")):
        x = tracked()
        square, cube = powers(x)
        assert (square.requires_grad, cube.requires_grad) == (True, False)
        assert torch.autograd.grad(square.sum(), x)[0].tolist() == [2, 4]
        with pytest.raises(RuntimeError, match="does not require grad"):
            cube.sum().backward()


def test_a_second_derivative_without_its_own_gradient_op_is_an_error():
    x = tracked()
    (slope,) = torch.autograd.grad(
        sample.powers(x).square.sum() + x.pow(3).sum(), x, None, True, True
    )
    with pytest.raises(RuntimeError, match="op PowersGrad has no gradient for input `x`"):
        slope.sum().backward()
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="op PowersGrad"):
        torch.autograd.grad(sample.powers(x).square, x, forward_ad.make_dual(ONES, ONES))


@pytest.mark.parametrize(
    "derive",
    [
        lambda f: func.grad(lambda x: f(x).sum())(X),
        lambda f: func.jacrev(f)(X).diagonal(),
        lambda f: func.vmap(func.grad(lambda x: f(x).sum()))(X[None])[0],
        lambda f: func.vjp(f, X)[1](ONES)[0],
        lambda f: torch.compile(func.grad(lambda x: f(x).sum()), backend="aot_eager")(X),
    ],
    ids=["grad", "jacrev", "per sample", "vjp", "compiled"],
)
def test_functional_reverse_mode_is_right_or_names_the_op(derive):
    assert derive(lambda x: sample.powers(x).square + x).tolist() == [3, 5]
    with pytest.raises(RuntimeError, match="op Mul has no gradient"):
        derive(lambda x: ours.mul(x, x) + x)


def test_functional_second_derivatives_that_are_missing_are_errors():
    def loss(x):
        return sample.powers(x).square.sum() + x.pow(3).sum()

    with pytest.raises(NotImplementedError, match="op Powers has no forward-mode"):
        func.hessian(loss)(X)
    with pytest.raises(RuntimeError, match="op PowersGrad has no gradient"):
        func.jacrev(func.grad(loss))(X)


def test_no_second_derivative_is_lost_in_what_is_saved():
    x = tracked()
    (slope,) = torch.autograd.grad(
        sample.growth(x, 2.0).sum() + x.pow(3).sum(), x, None, True, True
    )
    torch.testing.assert_close(slope, 2 * (2 * X).exp() + 3 * X**2)
    with pytest.raises(RuntimeError, match="op GrowthGrad has no gradient for input `copy`"):
        torch.autograd.grad(slope.sum(), x)
    with pytest.raises(RuntimeError, match="op GrowthGrad has no gradient for input `copy`"):
        func.jacrev(func.grad(lambda x: sample.growth(x, 2.0).sum() + x.pow(3).sum()))(X)
    with pytest.raises(RuntimeError, match="op GrowthGrad has no gradient for input `copy`"):
        func.grad(lambda x: sample.growth(x, 2.0).sum() + x.pow(3).sum())(x).sum().backward()
    y, copy = torch.ops.sample_ops.growth(None, x, 2.0, [])
    assert (y.requires_grad, copy.requires_grad) == (True, False)


@pytest.mark.filterwarnings("ignore:The .grad attribute")
def test_optional_args_and_forward_dims_reach_the_gradient_op():
    x = torch.randn(2, 3, 2, dtype=torch.double, requires_grad=True)
    for other in (tracked(), None):
        assert torch.autograd.gradcheck(sample.growth, (x, 0.5, other))
        assert torch.autograd.gradcheck(
            lambda *it: sample.sums(*it)[: 1 + (it[1] is not None)], (x, other)
        )
        torch.library.opcheck(torch.ops.sample_ops.sums.default, (x, other))
        torch.library.opcheck(torch.ops.sample_ops.growth.default, (other, x, 0.5, [0.1]))
    assert sample.sums(x).z is None

    def loss(x):
        return sample.growth(x, 0.5).sum()

    torch.compiler.reset()
    (compiled,) = torch.autograd.grad(torch.compile(loss, fullgraph=True)(x), x)
    for slope in (compiled, func.grad(loss)(x), func.vmap(func.grad(loss))(x)):
        torch.testing.assert_close(slope, (x / 2).exp() / 2)


@pytest.mark.filterwarnings("ignore:There is a performance drop")
def test_batched_reverse_mode_is_right():
    def square(x):
        return sample.powers(x).square

    assert torch.autograd.functional.jacobian(square, X, vectorize=True).tolist() == [
        [2, 0],
        [0, 4],
    ]
    x = tracked()
    func.vmap(square)(torch.stack([x, 2 * x])).sum().backward()
    assert x.grad.tolist() == [10, 20]


def test_no_history_is_lost_in_a_table_that_is_updated_in_place():
    ids, rate = torch.zeros(1, dtype=torch.int32), torch.tensor(0.5, requires_grad=True)
    args = torch.ones(2, 1), torch.ones(2, 1), ids, ids, rate, [1, 1], 0
    with pytest.raises(RuntimeError, match="autograd must not track input `lr`"):
        ours.neg_train(*args)
    with pytest.raises(RuntimeError, match="autograd must not track input `w_in`"):
        in_place(tracked())
    with torch.no_grad():
        ours.neg_train(*args)
    assert args[0][0] > 1


def test_only_what_the_gradient_op_takes_is_kept_and_a_change_to_it_is_noticed():
    x = tracked() * 1
    y, memory = sample.dropout(x, 0.5), weakref.ref(x)
    del x
    assert memory() is None and y.requires_grad
    x = tracked() * 1
    square = sample.powers(x).square
    x += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        square.sum().backward()


@pytest.mark.parametrize("loss", [ours.sampled_softmax_loss, ours.nce_loss])
def test_the_losses_are_right_in_every_mode(loss):
    def f(weights, biases, inputs):
        torch.manual_seed(0)
        labels = torch.tensor([[0, 3], [5, 1]])
        return loss(weights, biases, labels, inputs, 4, 6, 2, remove_accidental_hits=True)

    torch.manual_seed(1)
    args = [torch.randn(it, dtype=torch.double, requires_grad=True) for it in [(6, 3), 6, (2, 3)]]
    assert torch.autograd.gradcheck(f, args, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(f, args, check_fwd_over_rev=True)
    due = torch.autograd.grad(f(*args).sum(), args)
    torch.testing.assert_close(func.grad(lambda *it: f(*it).sum(), (0, 1, 2))(*args), due)
