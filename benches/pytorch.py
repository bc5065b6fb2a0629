"""The sampled losses and the custom ops, beside PyTorch's and TensorFlow's own."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import tensorflow as tf
import torch
from common import Targets, compared, headline, print_machine, print_table, seconds_per_call
from torch import Tensor

import example_ops.torch as examples
import opwright
import opwright.torch as ours
import sample_ops.torch as sample
from example_ops import ops as examples_numpy
from sample_ops import ops as sample_numpy

CLASSES, BATCH, DIM = 1_000_000, 512, 128
Call = Callable[[], object]
targets = Targets()


def problem(classes: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    torch.manual_seed(1)
    weights, inputs = torch.randn(classes, DIM) / DIM, torch.randn(BATCH, DIM)
    labels = (classes ** torch.rand(BATCH, 1)).long() - 1
    biases = torch.zeros(classes, requires_grad=True)
    return weights.requires_grad_(), biases, labels, inputs.requires_grad_()


def step(loss: Callable[[], Tensor], tensors: tuple[Tensor, ...]) -> Call:
    """A forward and a backward pass."""
    return lambda: torch.autograd.grad(loss().mean(), [it for it in tensors if it.requires_grad])


def our_step(name: str, tensors: tuple[Tensor, ...], sampled: int, sparse: bool = True) -> Call:
    loss = partial(getattr(ours, name), *tensors, sampled, len(tensors[0]), sparse=sparse)
    return step(loss, tensors)


def tensorflow_steps(name: str, tensors: tuple[Tensor, ...], sampled: int) -> list[Call]:
    """Eagerly, and as a `tf.function`. The gradients of its table are sparse too."""
    weights, biases, inputs = (tf.Variable(tensors[it].detach().numpy()) for it in (0, 1, 3))
    labels = tf.constant(tensors[2].numpy())

    def run() -> object:
        with tf.GradientTape() as tape:
            loss = getattr(tf.nn, name)(weights, biases, labels, inputs, sampled, len(tensors[0]))
            mean = tf.reduce_mean(loss)
        return tape.gradient(mean, [weights, biases, inputs])

    return [run, tf.function(run)]


def against_cross_entropy() -> Iterator[list[str]]:
    weights, biases, labels, inputs = tensors = problem(CLASSES)

    def full() -> Tensor:
        logits = torch.nn.functional.linear(inputs, weights, biases)
        return torch.nn.functional.cross_entropy(logits, labels[:, 0], reduction="none")

    cases = [(1024, True), (8192, True), (1024, False)]
    steps = [our_step("sampled_softmax_loss", tensors, *case) for case in cases]
    *times, theirs = seconds_per_call([*steps, step(full, tensors)], rounds=3)
    for (sampled, sparse), time in zip(cases, times, strict=True):
        name = f"{sampled:,} sampled, {'sparse' if sparse else 'dense'} gradients"
        if sparse:
            targets.at_least(name, theirs / time, 100)
        yield [name, *compared(time, theirs)]
    headline("Sampled softmax, 8,192 of a million classes", "cross-entropy", theirs / times[1])
    fewer = our_step("sampled_softmax_loss", problem(CLASSES // 10), 1024)
    small, large = seconds_per_call([fewer, steps[0]])
    targets.at_most("A sparse step with ten times the classes", large / small, 1.5)


def against_tensorflow() -> Iterator[list[str]]:
    tensors = problem(CLASSES)
    for name in ("sampled_softmax_loss", "nce_loss"):
        for sampled in (64, 1024, 8192):
            steps = [our_step(name, tensors, sampled), *tensorflow_steps(name, tensors, sampled)]
            time, eager, function = seconds_per_call(steps)
            ratios = [*compared(time, eager), *compared(time, function)[1:]]
            yield [f"`{name}`, {sampled:,} sampled", *ratios]


def untracked() -> Iterator[list[str]]:
    """Small calls that need no gradient, beside `torch.mul` and a `custom_op` of the same kernel."""
    x, idle, norm, mul = (
        torch.ones(8),
        sample_numpy.Idle(),
        examples_numpy.RmsNorm(),
        opwright.ops.Mul(),
    )

    @torch.library.custom_op("by_hand::untracked_idle", mutates_args=())
    def idle_by_hand(x: Tensor) -> Tensor:
        return torch.from_numpy(idle(x.numpy()))

    @torch.library.custom_op("by_hand::mul", mutates_args=())
    def mul_by_hand(x: Tensor, y: Tensor) -> Tensor:
        return torch.from_numpy(mul(x.numpy(), y.numpy()))

    @torch.library.custom_op("by_hand::rms_norm", mutates_args=())
    def norm_by_hand(x: Tensor, weight: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(norm(x.numpy(), weight.numpy()))

    cases: dict[str, list[Call]] = {
        "An idle op": [partial(sample.idle, x), partial(idle_by_hand, x)],
        "`mul`": [partial(ours.mul, x, x), partial(mul_by_hand, x, x)],
        "`rms_norm`": [partial(examples.rms_norm, x, x), partial(norm_by_hand, x, x, 1e-6)],
    }
    for name, calls in cases.items():
        time, by_hand, built_in = seconds_per_call([*calls, partial(torch.mul, x, x)], rounds=21)
        targets.at_most(f"{name} over `torch.mul`", time / built_in, 2)
        targets.at_least(f"{name} beside `custom_op`", by_hand / time, 3)
        yield [name, *compared(time, by_hand), f"{time / built_in:.2f}×"]


def pool_by_hand() -> Callable[..., object]:
    @torch.library.custom_op("by_hand::bag_pool", mutates_args=())
    def pool(table: Tensor, ids: Tensor, mode: str, max_bag: int, scale: float) -> Tensor:
        attrs: Any = (mode, max_bag, scale)
        return torch.from_numpy(sample_numpy.bag_pool(table.numpy(), ids.numpy(), *attrs))

    def save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.save_for_backward(*inputs[:2])
        ctx.mode, _, ctx.scale = inputs[2:]

    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        table, ids = ctx.saved_tensors
        return sample.bag_pool_grad(table, ids, grad, ctx.mode, ctx.scale), None, None, None, None

    pool.register_autograd(backward, setup_context=save)
    return pool


def overhead() -> Iterator[list[str]]:
    """The peer wraps the very same kernel, so only the binding differs."""
    idle, drift = sample_numpy.Idle(), sample_numpy.Drift()
    sampler = opwright.ops.UniformCandidateSampler(1, 4, False, 100)

    @torch.library.custom_op("by_hand::idle", mutates_args=())
    def idle_by_hand(x: Tensor) -> Tensor:
        return torch.from_numpy(idle(x.numpy(force=True)))

    @torch.library.custom_op("by_hand::drift", mutates_args=["token"])
    def drift_by_hand(x: Tensor, token: Tensor) -> Tensor:
        return torch.from_numpy(drift(x.numpy(force=True)))

    @torch.library.custom_op("by_hand::sample", mutates_args=())
    def sample_with_key(labels: Tensor, key: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        ids, true, sampled = sampler(labels.numpy())
        return torch.from_numpy(ids), torch.from_numpy(true), torch.from_numpy(sampled)

    # It draws a key, as it must to follow PyTorch's generator, but is spared reading it.
    def sample_by_hand(labels: Tensor) -> object:
        return sample_with_key(labels, torch.randint(2**62, (3,)))

    x, labels = torch.ones(8), torch.ones(1, 1, dtype=torch.int64)
    tracked, module = (
        torch.ones(8, requires_grad=True),
        ours.UniformCandidateSampler(1, 4, False, 100),
    )
    function = partial(ours.uniform_candidate_sampler, labels, 1, 4, False, 100)
    table, ids = torch.ones(2, 2, requires_grad=True), labels
    cases: dict[str, list[Call]] = {
        "With a gradient": [
            partial(it, table, ids, "sum", 8, 1.0) for it in (sample.bag_pool, pool_by_hand())
        ],
        "Tracked by autograd": [partial(sample.idle, tracked), partial(idle_by_hand, tracked)],
        "Stateful, with floats in and out": [
            partial(sample.drift, x),
            partial(drift_by_hand, x, labels),
        ],
        "A sampler's module": [partial(module, labels), partial(sample_by_hand, labels)],
        "A sampler's function": [function, partial(sample_by_hand, labels)],
    }
    for name, calls in cases.items():
        times = seconds_per_call(calls, rounds=21)
        targets.at_least(name, times[1] / times[0], 1)
        yield [name, *compared(*times)]


if __name__ == "__main__":
    print_machine()
    header = ["Call", "Opwright, µs", "Hand-written `custom_op`, µs", "Speed-up"]
    print_table([*header, "Time over `torch.mul`'s"], untracked())
    print_table(header, overhead())
    header = ["Step", "Opwright, µs", "TensorFlow, µs", "Speed-up", "`tf.function`, µs", "Speed-up"]
    print_table(header, against_tensorflow())
    print_table(["Step", "Opwright, µs", "Cross-entropy, µs", "Speed-up"], against_cross_entropy())
    targets.finish()
