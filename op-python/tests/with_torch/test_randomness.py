"""Random ops follow PyTorch's generator as dropout does, and seeded ones keep their streams."""

import copy
import pickle
import subprocess
import sys
from functools import partial

import pytest
import torch
import torch.distributed.checkpoint as dcp
from torch.utils.checkpoint import checkpoint

import opwright.torch as ours
import sample_ops.torch as sample
from sample_ops import ops as sample_numpy

CLASSES = 1000
LABELS = torch.tensor([1, 5, 7, 900])
ATTRS = (1, 16, True, CLASSES)


def inputs():
    return torch.linspace(-1, 1, 32).view(4, 8).requires_grad_()


def fixed(**options):
    return ours.FixedUnigramCandidateSampler(*ATTRS, unigrams=range(1, CLASSES + 1), **options)


def head(layer=ours.SampledSoftmaxLoss, **options):
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return layer(8, CLASSES, 16, **options)


def as_module(layer, **options):
    """A loss of the inputs alone, and the parameters that it trains."""
    module = head(layer, **options)
    return lambda x: module(x, LABELS), list(module.parameters())


def as_function(function, **options):
    weight, bias = parameters = list(head().parameters())
    return lambda x: function(weight, bias, LABELS, x, 16, CLASSES, **options), parameters


def dropout(**options):
    module = sample.Dropout(0.5, **options)
    return lambda x: module(x.double()).sin(), []


LOSSES = {
    "sampled_softmax_loss": partial(as_function, ours.sampled_softmax_loss),
    "nce_loss": partial(as_function, ours.nce_loss),
    "SampledSoftmaxLoss": partial(as_module, ours.SampledSoftmaxLoss),
    "NCELoss": partial(as_module, ours.NCELoss),
}
UNSEEDED = LOSSES | {
    "sampler": lambda: as_module(ours.NCELoss, sampler=fixed()),
    "dropout": dropout,
}


def gradients(loss, parameters, seed=1):
    x = inputs()
    torch.manual_seed(seed)
    values = loss(x)
    values.sum().backward()
    return [values.detach(), x.grad, *(it.grad for it in parameters)]


def compile_anew(function, backend="inductor"):
    torch.compiler.reset()
    return torch.compile(function, backend=backend, fullgraph=True)


@pytest.mark.parametrize("name", UNSEEDED)
def test_the_manual_seed_decides_each_call_whenever_it_is_set(name):
    loss, _ = UNSEEDED[name]()

    def run(seed):
        torch.manual_seed(seed)
        return [loss(inputs()).tolist() for _ in range(2)]

    first, second = run(0)
    assert run(0) == [first, second] and first != second and run(1)[0] != first


def test_a_generator_takes_the_place_of_pytorchs_own():
    def run(call):
        generator = torch.Generator().manual_seed(1)
        return [call(generator=generator).tolist() for _ in range(2)]

    module, before = head(), torch.get_rng_state()
    function = partial(ours.sampled_softmax_loss, *module.parameters(), LABELS, inputs(), 16, 1000)
    first, second = run(partial(module, inputs(), LABELS))
    assert run(function) == [first, second] and first != second
    assert torch.get_rng_state().equal(before)
    with pytest.raises(ValueError, match="`generator` cannot be given with seeds"):
        function(seed=1, generator=torch.Generator())


@pytest.mark.parametrize("mode", ["eager", "compiled around", "compiled inside"])
@pytest.mark.parametrize("use_reentrant", [False, True])
@pytest.mark.parametrize("name", UNSEEDED)
def test_checkpointing_changes_no_gradient(name, use_reentrant, mode):
    loss, parameters = UNSEEDED[name]()
    inner = compile_anew(loss) if mode == "compiled inside" else loss

    def checkpointed(x):
        return checkpoint(inner, x, use_reentrant=use_reentrant)

    run = compile_anew(checkpointed) if mode == "compiled around" else checkpointed
    torch.testing.assert_close(gradients(run, parameters), gradients(*UNSEEDED[name]()))


WITH_STATE = {name: partial(make, seed=3) for name, make in LOSSES.items()} | {
    "learned": lambda: as_module(ours.NCELoss, sampler=ours.LearnedUnigramCandidateSampler(*ATTRS)),
    "dropout": partial(dropout, seed=3),
    "an author's state": lambda: (lambda x: x * sample.drift(x.detach()), []),
    "generator": lambda: as_function(ours.nce_loss, generator=torch.Generator()),
}


@pytest.mark.parametrize("use_reentrant", [False, True])
@pytest.mark.parametrize("name", WITH_STATE)
def test_what_checkpointing_cannot_repeat_is_an_error(name, use_reentrant):
    loss, parameters = WITH_STATE[name]()
    with pytest.raises(RuntimeError, match="activation checkpointing cannot repeat its call"):
        gradients(lambda x: checkpoint(loss, x, use_reentrant=use_reentrant), parameters)


def test_that_holds_for_a_compiled_function_and_without_gradients_inside():
    sampler = ours.UniformCandidateSampler(*ATTRS, seed=1)

    def loss(x):
        with torch.no_grad():
            scale = sampler(LABELS[:, None]).sampled_candidates.sum()
        return (x * scale).sin()

    for inner in (loss, compile_anew(loss, "aot_eager")):
        with pytest.raises(RuntimeError, match="activation checkpointing"):
            gradients(partial(checkpoint, inner, use_reentrant=False), [])


@pytest.mark.xfail(torch.__version__ < "2.12", reason="Inductor fails for any effect there")
@pytest.mark.parametrize("use_reentrant", [False, True])
@pytest.mark.parametrize("name", ["SampledSoftmaxLoss", "learned", "dropout"])
def test_the_compiler_keeps_such_a_call_out_of_the_recomputation(name, use_reentrant):
    loss, parameters = WITH_STATE[name]()
    run = compile_anew(lambda x: checkpoint(loss, x, use_reentrant=use_reentrant))
    torch.testing.assert_close(gradients(run, parameters), gradients(*WITH_STATE[name]()))


@pytest.mark.parametrize("use_reentrant", [False, True])
def test_a_hook_may_call_a_stateful_op_in_the_backward_pass(use_reentrant):
    drift = sample.Drift()

    def hooked(x):
        y = x * 2
        if y.requires_grad:
            y.register_hook(drift)
        return y.sin()

    gradients(partial(checkpoint, hooked, use_reentrant=use_reentrant), [])
    assert drift(torch.zeros(1)).item() == 1


@pytest.mark.parametrize("options", [{}, {"seed": 2}], ids=str)
def test_a_random_gradient_op_gets_the_key_of_its_forward_call(options):
    module = sample.Dropout(0.5, **options)
    for call in (module, partial(sample.dropout, rate=0.5, **options)):
        x = torch.ones(100, dtype=torch.double, requires_grad=True)
        first, second = call(x), call(x)
        assert not first.equal(second)
        assert [torch.autograd.grad(y.sum(), x)[0].equal(y) for y in (first, second)] == [True] * 2
        if options:
            twin = sample_numpy.Dropout(0.5, **options)
            assert [twin(x.detach()).tolist() for _ in range(2)] == [
                first.tolist(),
                second.tolist(),
            ]


def test_compiled_calls_are_not_merged_and_draw_as_eager_ones_do():
    def twice():
        return sample.normal(1), sample.normal(1)

    results = []
    for run in (twice, compile_anew(twice)):
        torch.manual_seed(0)
        results.append(torch.cat([*run(), *run()]))
    assert results[0].equal(results[1]) and len(results[0].unique(dim=0)) == 4


def test_default_heads_keep_no_stream_and_can_be_averaged():
    one, other = head(), head(ours.NCELoss, sampler=fixed())
    one(inputs(), LABELS)
    assert list(one.state_dict()) == list(other.state_dict()) == ["weight", "bias"]
    one.load_state_dict({key: (it + it * 3) / 2 for key, it in other.state_dict().items()})
    torch.testing.assert_close(one.weight, other.weight * 2)
    head(seed=1).load_state_dict(one.state_dict())


def test_a_state_that_is_cast_loads_and_one_that_is_averaged_is_refused():
    one, other = head(seed=1), head(seed=1)
    one(inputs(), LABELS)
    states = one.state_dict(), other.state_dict()
    with pytest.raises(ValueError, match="the saved state is damaged"):
        other.load_state_dict({key: sum(it[key] / 2 for it in states) for key in states[0]})
    other.load_state_dict({key: it.double() for key, it in states[0].items()})
    assert other(inputs(), LABELS).equal(one(inputs(), LABELS))


@pytest.mark.parametrize("options", [{}, {"seed": 1}, {"sparse": True}], ids=str)
def test_copies_and_pickles_are_of_the_public_classes(options):
    original = head(**options)
    saved = pickle.dumps(original)
    assert b"_modules\x94\x8c" not in saved and b"_SparseTable" not in saved
    for twin in (pickle.loads(saved), copy.deepcopy(original)):
        assert (type(twin), type(twin.sampler)) == (type(original), type(original.sampler))
        assert list(twin.state_dict()) == list(original.state_dict())


@pytest.mark.filterwarnings("ignore:torch.distributed is disabled")
@pytest.mark.parametrize("seed", [0, 1])
def test_a_distributed_checkpoint_resumes(seed, tmp_path):
    trained, resumed = (
        head(sampler=ours.LearnedUnigramCandidateSampler(*ATTRS, seed)) for _ in range(2)
    )
    for _ in range(300):
        trained(inputs(), LABELS)
    dcp.save(trained.state_dict(), checkpoint_id=tmp_path)
    dcp.load(state := resumed.state_dict(), checkpoint_id=tmp_path)
    resumed.load_state_dict(state)
    losses = [gradients(partial(it, labels=LABELS), []) for it in (trained, resumed)]
    torch.testing.assert_close(*losses, rtol=0, atol=0)


EXPORTED = {
    "default": head,
    "tables": lambda: head(sampler=fixed()),
    "seeded": lambda: head(seed=1),
    "learned": lambda: head(sampler=ours.LearnedUnigramCandidateSampler(*ATTRS)),
}
export_warnings = pytest.mark.filterwarnings("ignore:.*LeafSpec")


def two_steps(module):
    torch.manual_seed(4)
    return [module(inputs().detach(), LABELS).tolist() for _ in range(2)]


@export_warnings
@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("name", EXPORTED)
def test_an_exported_head_draws_as_the_head_does(name, strict):
    module = EXPORTED[name]()
    program = torch.export.export(module, (inputs(), LABELS), strict=strict).run_decompositions()
    due = torch.tensor(two_steps(EXPORTED[name]()))
    torch.testing.assert_close(torch.tensor(two_steps(program.module())), due)


@export_warnings
def test_an_exported_program_runs_in_another_process_or_says_that_it_needs_its_module(tmp_path):
    for name, make in EXPORTED.items():
        torch.export.save(torch.export.export(make(), (inputs(), LABELS)), tmp_path / f"{name}.pt2")
    script = f"""
import torch, opwright.torch
for name in {list(EXPORTED)}:
    module = torch.export.load(name + ".pt2").module()
    torch.manual_seed(4)
    try:
        print(module(torch.linspace(-1, 1, 32).view(4, 8), torch.tensor({LABELS.tolist()})).tolist())
    except RuntimeError as error:
        print(error)
"""
    args = [sys.executable, "-c", script]
    lines = subprocess.check_output(args, cwd=tmp_path, text=True).splitlines()
    assert lines[:2] == [str(two_steps(EXPORTED[name]())[0]) for name in ("default", "tables")]
    assert ["is gone, or is in another process" in line for line in lines[2:]] == [True, True]


@export_warnings
def test_a_seeded_step_in_place_is_exported():
    class Train(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.step = ours.NegTrain([1] * 9, 2, seed=1)

        def forward(self, w_in, w_out, ids):
            self.step(w_in, w_out, ids, ids, 0.5)

    def args():
        return torch.ones(9, 2), torch.ones(9, 2), torch.arange(9, dtype=torch.int32)

    module, found, due = Train(), args(), args()
    torch.export.export(module, args()).run_decompositions().module()(*found)
    Train()(*due)
    torch.testing.assert_close(found, due)
    assert not found[1].equal(args()[1])
