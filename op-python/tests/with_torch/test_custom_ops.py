"""The generated PyTorch face."""

import copy
import io
import pickle

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend
from torch.utils._python_dispatch import TorchDispatchMode

import opwright.torch as ours
import sample_ops.torch as sample
from opwright import ops

SAMPLER = {"num_true": 1, "num_sampled": 8, "unique": True, "range_max": 1000, "seed": 1}
LABELS = torch.tensor([[1], [5], [7]])


def rand(*shape, dtype=torch.float64):
    generator = torch.Generator().manual_seed(sum(shape))
    return torch.randn(shape, dtype=dtype, generator=generator).requires_grad_()


def tables():
    return rand(4, 3, dtype=torch.float32).detach(), torch.full((4, 3), 0.25)


def pairs():
    return torch.tensor([0, 1], dtype=torch.int32), torch.tensor([2, 3], dtype=torch.int32)


def dispatched(call):
    """The custom op that a call reaches, and its args."""
    seen = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            seen.append((op, args))
            return op(*args, **(kwargs or {}))

    with Watch():
        call()
    return next(it for it in seen if it[0].namespace in ("opwright", "sample_ops"))


IDS = torch.tensor([[0, 2], [4, 4], [1, 0]])


def test_opcheck_of_the_form_that_only_a_function_with_seeds_has():
    checks = ("test_schema", "test_autograd_registration", "test_faketensor")
    for call in (
        lambda: ours.uniform_candidate_sampler(LABELS, **SAMPLER),
        lambda: ours.learned_unigram_candidate_sampler(LABELS, **SAMPLER),
        lambda: ours.neg_train(*tables(), *pairs(), 0.1, [1, 2, 3, 4], 2, seed=1),
    ):
        verdicts = torch.library.opcheck(*dispatched(call), test_utils=checks)
        assert verdicts == dict.fromkeys(checks, "SUCCESS")


def test_the_schema_comes_from_the_spec():
    assert str(torch.ops.sample_ops.bag_pool.default._schema) == (
        "sample_ops::bag_pool(Tensor table, Tensor ids, str mode, int max_bag, float scale) -> Tensor"
    )
    for form, state in [("neg_train", []), ("neg_train__seeded", ["_state"])]:
        arguments = getattr(torch.ops.opwright, form).default._schema.arguments
        assert [it.name for it in arguments if it.is_write] == ["w_in", "w_out", *state]
    assert not hasattr(ours, "skipgram")
    assert "Skipgram is left out, since it takes or makes strings" in ours.ops.__doc__


def test_gradients_are_right():
    assert torch.autograd.gradcheck(sample.BagPool(mode="mean", scale=2), (rand(5, 3), IDS))
    assert torch.autograd.gradcheck(lambda table: sample.bag_pool(table, IDS, None), (rand(5, 3),))
    assert torch.autograd.gradcheck(lambda *parts: sample.exp_sum(parts, 0.5), (rand(2), rand(2)))


@pytest.mark.parametrize(
    "pool", [sample.BagPool(scale=0.5), lambda *it: sample.bag_pool(*it, scale=0.5)]
)
def test_an_authors_op_compiles_once_forward_and_backward(pool):
    def loss(table, ids):
        return pool(table * 2, ids).square().sum()

    counter = CompileCounterWithBackend("inductor")
    compiled = torch.compile(loss, backend=counter, fullgraph=True, dynamic=True)
    for rows, batch in [(5, 4), (9, 6)]:
        table, ids = rand(rows, 3), torch.arange(2 * batch).view(batch, 2) % rows
        got, due = compiled(table, ids), loss(table, ids)
        torch.testing.assert_close(got, due)
        torch.testing.assert_close(*(torch.autograd.grad(it, table) for it in (got, due)))
    assert counter.frame_count == 1


def test_chosen_sizes_are_data_dependent_and_arithmetic_is_symbolic():
    def weigh(x):
        at, values, half = sample.positives(x)
        return at * values, half + 1

    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(weigh, backend=counter, fullgraph=True, dynamic=True)
    for x in (torch.arange(-2.0, 5.0), torch.arange(-8.0, 2.0)):
        torch.testing.assert_close(compiled(x), weigh(x))
    assert counter.frame_count == 1


def test_ops_run_in_code_that_the_compiler_gives_up_on():
    def loop(x):
        for _ in range(2):
            torch._dynamo.graph_break()
            x = sample.drift(x, name="loop") + ours.cast(x, torch.int32)
        return x

    assert torch.compile(loop, backend="aot_eager")(torch.ones(1)).tolist() == [5]


def test_a_shape_function_specialises():
    compiled = torch.compile(ours.add, backend="aot_eager", fullgraph=True, dynamic=True)
    for rows in (2, 3):
        assert compiled(torch.ones(rows, 1), torch.ones(4)).shape == (rows, 4)


@pytest.mark.parametrize("form", ["module", "function"])
def test_compiled_samplers_draw_as_in_eager_mode(form):
    module = ours.LogUniformCandidateSampler(**SAMPLER)

    def draw(labels):
        if form == "module":
            return module(labels)
        return ours.log_uniform_candidate_sampler(labels, **SAMPLER, name="compiled")

    def step(labels):
        draw(labels)
        first, second = draw(labels), draw(labels)
        return second.sampled_candidates, first.sampled_candidates, second.true_expected_count * 1

    counter, eager = (
        CompileCounterWithBackend("inductor"),
        ops.LogUniformCandidateSampler(**SAMPLER),
    )
    compiled, seen = torch.compile(step, backend=counter, fullgraph=True, dynamic=True), set()
    for batch in (3, 6, 11):
        labels = torch.arange(batch)[:, None]
        second, first, counts = compiled(labels)
        due = [eager(labels).sampled_candidates.tolist() for _ in range(3)]
        assert [first.tolist(), second.tolist()] == due[1:] and counts.shape == (batch, 1)
        seen |= {tuple(first.tolist()), tuple(second.tolist())}
    assert (len(seen), counter.frame_count) == (6, 1)


@pytest.mark.parametrize("look", [torch.clone, lambda it: it * 2], ids=["clone", "arithmetic"])
def test_compiled_steps_update_as_in_eager_mode(look):
    def twice(step, w_in, w_out):
        step(w_in, w_out, *pairs(), 0.5)
        between = look(w_in)
        step(w_in, w_out, *pairs(), 0.25)
        return between

    results = []
    for run in (twice, torch.compile(twice, fullgraph=True)):
        weights = tables()
        results.append((run(ours.NegTrain([1, 2, 3, 4], 2, seed=1), *weights), *weights))
    torch.testing.assert_close(*results, rtol=0, atol=0)
    assert not torch.equal(results[0][0], look(results[0][1]))


def test_a_compiled_clone_keeps_its_value_whatever_updates_the_original():
    def bump(counter):
        sample.slow_bump(counter, 0)
        before = counter.clone()
        counter += 10
        return before

    counter = torch.tensor(0)
    assert (torch.compile(bump, fullgraph=True)(counter), counter) == (1, 11)


@pytest.mark.parametrize(("op", "name"), [(sample.idle, "Idle"), (sample.drift, "drift")])
def test_backward_through_an_op_without_a_gradient_is_an_error(op, name):
    x = torch.ones(3, requires_grad=True)
    total = op(x).sum() + x.sum()
    with pytest.raises(RuntimeError, match=name):
        total.backward()


def test_autograd_is_never_silently_wrong():
    with pytest.raises(RuntimeError, match="ExpSum has no gradient for input `bias`"):
        sample.exp_sum([rand(2)], rand()).sum().backward()
    step, (w_in, w_out) = ours.NegTrain([1] * 4, 1), tables()
    with pytest.raises(RuntimeError, match="NegTrain: it has no gradient"):
        step(w_in.requires_grad_() * 1, w_out, *pairs(), 0.1)
    loss = w_in.square().sum()
    step(w_in, w_out, *pairs(), 0.1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_state_travels_in_state_dict_pickles_and_copies():
    def model():
        return torch.nn.Sequential(ours.LearnedUnigramCandidateSampler(**SAMPLER))

    original, loaded, file = model(), model(), io.BytesIO()
    original(LABELS)
    torch.save(original.state_dict(), file)
    loaded.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    copies = [loaded, copy.deepcopy(original), pickle.loads(pickle.dumps(original))]
    due = original.double()(LABELS)
    for it in copies:
        torch.testing.assert_close(it(LABELS), due)
    assert not torch.equal(model()(LABELS)[0], due[0])
    assert original[0].num_sampled == 8 and "range_max: 1000" in repr(original)
    with pytest.raises(ValueError, match="saved state"):
        loaded[0].set_extra_state(torch.tensor([1], dtype=torch.uint8))


def test_tensors_are_not_copied_and_strides_change_nothing():
    x = torch.arange(12.0).view(3, 4)
    assert sample.address(x).item() == x.data_ptr()
    assert sample.row_sums(x[:, :2]).tolist() == [1, 9, 17]
    assert ours.mul(x.bfloat16(), x.bfloat16()).equal(x.square().bfloat16())
    assert ours.Cast(torch.int8).DstT is torch.int8
    with torch.inference_mode():
        assert sample.Drift()(x).equal(x)


def test_a_lazily_negated_tensor_keeps_its_sign():
    negated = torch.tensor([1 + 2j]).conj().imag
    assert ops.mul(negated, 1.0).tolist() == ours.mul(negated, torch.ones(1)).tolist() == [-2]
    w_in, w_out = tables()
    with pytest.raises(
        ValueError, match="`w_in`: it is updated in place, so it cannot be a negated"
    ):
        ops.neg_train(torch._neg_view(w_in), w_out, *pairs(), 0.1, [1, 2, 3, 4], 2)
    with pytest.raises(ValueError, match="NegTrain: it cannot update a negated"):
        ours.neg_train(torch._neg_view(w_in), w_out, *pairs(), 0.1, [1, 2, 3, 4], 2)


def test_a_module_keeps_its_own_copy_of_a_list():
    amounts = [1.0, 2.0]
    shift = sample.Shift(amounts)
    amounts[0] = 5.0
    assert shift(torch.zeros(2)).tolist() == [1, 2]


def test_other_devices_and_bad_input_are_named():
    with pytest.raises(ValueError, match="BagPool: it runs on the CPU, .* a tensor on meta"):
        sample.bag_pool(torch.ones(5, 3, device="meta"), IDS)
    assert sample.bag_pool(torch.ones(5, 3, device="meta"), IDS.to("meta")).shape == (3, 3)
    assert sample.exp_sum([rand(2).to("meta")], 0.5).is_meta
    assert ours.mul(torch.ones(2, device="meta"), torch.tensor(2.0)).is_meta
    with pytest.raises(ValueError, match=r"input `table` must have shape \[rows, dim\]"):
        sample.bag_pool(torch.ones(5), IDS)
    with pytest.raises(ValueError, match="`scale > 0` must hold"):
        sample.BagPool(scale=-1)


def test_the_face_is_typed(check_calls, stubtest):
    stubtest("opwright.torch", "sample_ops.torch")
    check_calls("""
from typing import assert_type
import torch
import opwright.torch as ours
from sample_ops.torch import BagPool, bag_pool
x = torch.ones(2, 2)
assert_type(BagPool(mode="mean")(x, x), torch.Tensor)
assert_type(ours.UniformCandidateSampler(1, 1, True, 9)(x).sampled_candidates, torch.Tensor)
assert_type(ours.nce_loss(x, None, x, ours.cast(x, torch.half), 1, 2), torch.Tensor)
ours.NegTrain(x, 1)(x, x, x, x, 0.1)
bag_pool(x, x, mode="max")  # wrong
BagPool()(x)  # wrong
bag_pool(x.numpy(), x)  # wrong
""")
