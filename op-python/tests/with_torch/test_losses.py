import copy
import math
import re
import subprocess
import sys

import pytest
import torch
from conftest import ROOT, cases

import opwright.torch as ours
from opwright import ops

LOSSES = [ours.sampled_softmax_loss, ours.nce_loss]
RESULTS = ["loss", "grad_weights", "grad_biases", "grad_inputs"]


def problem(classes=50, batch=6):
    generator = torch.Generator().manual_seed(batch)
    weights, biases, inputs = (
        torch.randn(shape, generator=generator).requires_grad_()
        for shape in [(classes, 4), (classes,), (batch, 4)]
    )
    return weights, biases, torch.randint(classes, (batch, 1), generator=generator), inputs


def run(case, sparse=False):
    weights, biases, inputs = (
        torch.tensor(case[name], requires_grad=True) for name in ("weights", "biases", "inputs")
    )
    names = ("sampled_candidates", "true_expected_count", "sampled_expected_count")
    sample = [torch.tensor(case[name]) for name in names]
    sample[0] = sample[0].long()
    tensors = weights, biases, torch.tensor(case["labels"]), inputs
    sizes = len(sample[0]), len(weights), case["num_true"]
    loss = getattr(ours, case["op"])(
        *tensors, *sizes, sample, case["remove_accidental_hits"], sparse=sparse
    )
    loss.backward(torch.tensor(case["upstream"]))
    assert (weights.grad.is_sparse, biases.grad.is_sparse) == (sparse, sparse)
    results = (loss, weights.grad, biases.grad, inputs.grad)
    return {name: it.to_dense() for name, it in zip(RESULTS, results, strict=True)}


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("case", cases("loss_cases.jsonl"), ids=lambda case: case["id"])
def test_values_and_gradients_are_tensorflows(case, sparse):
    due = {name: torch.tensor(case[name]) for name in RESULTS}
    if case.get("tf_quirk"):
        # TensorFlow removes a repeated hit only once. The right result is that without any of them.
        (labels,) = case["labels"]
        kept = [index for index, it in enumerate(case["sampled_candidates"]) if it not in labels]
        names = ("sampled_candidates", "sampled_expected_count")
        without = {name: [case[name][index] for index in kept] for name in names}
        due = run(case | without | {"remove_accidental_hits": False})
    torch.testing.assert_close(run(case, sparse), due, rtol=1e-5, atol=1e-5)


def two_classes(loss, true_count, candidates=(1,), **options):
    counts = torch.full((len(candidates),), 0.125)
    sample = torch.tensor(candidates), torch.tensor([[true_count]]), counts
    tensors = torch.zeros(2, 1), torch.zeros(2), torch.tensor([0]), torch.ones(1, 1)
    return loss(*tensors, len(candidates), 2, sampled_values=sample, **options)


def test_logits_are_corrected_by_expected_counts():
    assert two_classes(ours.sampled_softmax_loss, 0.5).item() == pytest.approx(math.log(5))


def test_every_position_of_a_hit_is_removed():
    assert two_classes(ours.sampled_softmax_loss, 0.5, candidates=(0, 0)).item() == 0


@pytest.mark.parametrize("loss", LOSSES)
def test_a_label_that_cannot_be_drawn_is_an_error(loss):
    for call in (two_classes, torch.compile(two_classes, backend="aot_eager", fullgraph=True)):
        with pytest.raises(ValueError, match="class 0 has an expected count of 0"):
            call(loss, 0.0)


@pytest.mark.parametrize(("loss", "seed"), [(LOSSES[0], 0), (LOSSES[1], 3)])
def test_a_seed_gives_tensorflows_stream_and_calls_advance_it(loss, seed):
    tensors, sampler = problem(), ops.LogUniformCandidateSampler(1, 9, True, 50, 87654321, seed)
    for _ in range(2):
        due = loss(*tensors, 9, 50, sampled_values=sampler(tensors[2]))
        assert torch.equal(loss(*tensors, 9, 50, seed=seed), due)


def test_wrong_arguments_are_named():
    weights, biases, labels, inputs = problem()
    for args, error, words in [
        ((weights, biases, labels, inputs, 5, 49), ValueError, r"`weights` .* \[49, 4\]"),
        ((weights, biases[1:], labels, inputs, 5, 50), ValueError, "`biases` must have shape"),
        ((weights, biases, labels, inputs, 5, 50, 2), ValueError, r"`labels` .* \[6, 2\]"),
        ((weights, biases, labels / 2, inputs, 5, 50), TypeError, "must be class ids"),
        ((weights, biases, labels + 50, inputs, 5, 50), ValueError, "true_classes"),
        ((weights, biases, labels, inputs, 51, 50), ValueError, "num_sampled <= range_max"),
    ]:
        with pytest.raises(error, match=words):
            ours.sampled_softmax_loss(*args)


@pytest.mark.parametrize("layer", [ours.SampledSoftmaxLoss, ours.NCELoss])
def test_a_module_learns_with_sparse_gradients(layer):
    torch.manual_seed(0)
    module, inputs, labels = layer(20, 20, 8, sparse=True), torch.eye(20), torch.randperm(20)
    optimizer = torch.optim.SparseAdam(module.parameters(), 0.2)
    for _ in range(200):
        optimizer.zero_grad()
        module(inputs, labels).mean().backward()
        optimizer.step()
    assert module.logits(inputs).argmax(1).equal(labels)


@pytest.mark.parametrize(
    ("seed", "due"),
    [
        (-1, [20, 0, 45, 6, 4, 30]),
        (2**31 + 5, [0, 5, 3, 19, 11, 40]),
        (-(2**40), [10, 0, 28, 3, 13, 4]),
    ],
)
def test_a_seed_is_reduced_as_in_tensorflow(seed, due):
    """`due` is from TensorFlow 2.22.1's `tf.random.log_uniform_candidate_sampler`."""
    weights, biases, _, inputs = problem(batch=1)
    head, labels = ours.NCELoss(4, 50, 6, seed=seed), torch.tensor([[1]])
    assert head.sampler(labels).sampled_candidates.tolist() == due
    ours.nce_loss(weights, biases, labels, inputs, 6, 50, seed=seed).backward()
    assert biases.grad.nonzero()[:, 0].tolist() == sorted({1, *due})


def test_a_module_with_a_seed_resumes_and_compiles():
    *_, labels, inputs = problem()
    first, resumed = (ours.SampledSoftmaxLoss(4, 50, 9, seed=1) for _ in range(2))
    first(inputs, labels)
    resumed.load_state_dict(first.state_dict())
    compiled = torch.compile(copy.deepcopy(first), fullgraph=True, dynamic=True)
    for batch in (6, 11):
        *_, labels, inputs = problem(batch=batch)
        losses = [it(inputs, labels) for it in (first, resumed, compiled)]
        grads = [torch.autograd.grad(loss.sum(), inputs) for loss in losses]
        for loss, grad in zip(losses, grads, strict=True):
            torch.testing.assert_close((loss, grad), (losses[0], grads[0]))


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("layer", [ours.SampledSoftmaxLoss, ours.NCELoss])
def test_other_dtypes_stay_finite(layer, dtype):
    module = layer(4, 5, 5, remove_accidental_hits=True, bias=False, dtype=dtype)
    loss = module(torch.ones(3, 4, dtype=dtype), torch.arange(3, dtype=torch.int32))
    loss.sum().backward()
    assert loss.dtype == dtype and loss.isfinite().all() and module.weight.grad.isfinite().all()


@pytest.mark.parametrize("options", [{}, {"seed": 1}, {"sparse": True}], ids=str)
def test_a_head_is_built_on_the_meta_device_and_filled_later(options):
    *_, labels, inputs = problem()
    with torch.device("meta"):
        head = ours.SampledSoftmaxLoss(4, 50, 9, **options)
    assert head(inputs.to("meta"), labels.to("meta")).shape == (6,)
    torch.manual_seed(0)
    head.to_empty(device="cpu").reset_parameters()
    loss = head(inputs, labels)
    torch.manual_seed(0)
    assert loss.equal(ours.SampledSoftmaxLoss(4, 50, 9, **options)(inputs, labels))


def test_the_example_learns_with_either_loss():
    args = [sys.executable, ROOT / "op-python/examples/next_word.py", ROOT / "docs/ops.md", "60"]
    report = subprocess.run(args, check=True, capture_output=True, text=True).stdout
    chance = math.log(int(re.search(r"(\d+) classes", report)[1]))
    losses = [float(it) for it in re.findall(r"validation loss ([\d.]+)", report)]
    assert len(losses) == 2 and max(losses) < chance, report
