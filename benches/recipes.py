"""The example crate's ops beside PyTorch's own, and the checks of domains beside NumPy's."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from common import Targets, compared, print_machine, print_table, seconds_per_call
from numpy.typing import NDArray
from torch import Tensor

import example_ops.torch as ours
from sample_ops import ops as probes

Call = Callable[[], Tensor]
targets = Targets()


@dataclass
class Problem:
    name: str
    shape: str
    tracked: list[Tensor]
    ours: Call
    peer: Call


def reals(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.randn(shape, dtype=dtype, requires_grad=True)


MATRICES = [(16, 256), (256, 1024), (8192, 2048)]


def rms_norms(dtype: torch.dtype) -> Iterator[Problem]:
    for rows, d in MATRICES:
        x, w = reals(rows, d, dtype=dtype), reals(d, dtype=dtype)
        name = f"RmsNorm, {str(dtype).removeprefix('torch.')}"
        calls = partial(ours.rms_norm, x, w), partial(F.rms_norm, x, [d], w, 1e-6)
        yield Problem(name, f"{rows} × {d}", [x, w], *calls)


def bag_sums(sparse: bool) -> Iterator[Problem]:
    peer = partial(F.embedding_bag, mode="sum", sparse=sparse, include_last_offset=True)
    for rows, d, bags, size in [
        (1000, 32, 16, 10),
        (10_000, 64, 256, 20),
        (200_000, 128, 4096, 32),
    ]:
        table, ids = reals(rows, d), torch.randint(rows, (bags * size,))
        offsets = torch.arange(0, bags * size + 1, size)
        yield Problem(
            f"BagSum, {'sparse' if sparse else 'dense'}",
            f"{bags} × {size} of {rows} × {d}",
            [table],
            partial(ours.bag_sum, table, ids, offsets, sparse=sparse),
            partial(peer, ids, table, offsets),
        )


def dropouts() -> Iterator[Problem]:
    for rows, d in MATRICES:
        x = reals(rows, d)
        calls = partial(ours.dropout, x, 0.1), partial(F.dropout, x, 0.1)
        yield Problem("Dropout", f"{rows} × {d}", [x], *calls)


def plain_ones() -> Iterator[Problem]:
    for count in (1, 16):
        x = reals(count, 28, 28, 64)
        pool = partial(ours.max_pool2d, x, [3, 3], [2, 2], "VALID")
        peer = partial(lambda x: F.max_pool2d(x.permute(0, 3, 1, 2), 3, 2), x)
        yield Problem("MaxPool2d", f"{count} × 28 × 28 × 64", [x], pool, peer)
    for count in (8, 2048):
        x = reals(1, count, 500)
        calls = partial(ours.resize, x, 777), partial(F.interpolate, x, 777, mode="linear")
        yield Problem("Resize", f"{count} × 500", [x], *calls)


def with_backward(call: Call, tracked: list[Tensor]) -> Callable[[], object]:
    seed = torch.randn_like(call())
    return lambda: torch.autograd.grad(call(), tracked, seed)


def measure(problem: Problem) -> tuple[list[str], float]:
    """A row of the table, and the speed-up of both passes together."""
    calls = problem.ours, problem.peer
    with torch.no_grad():
        forward = seconds_per_call(calls)
    both = seconds_per_call([with_backward(call, problem.tracked) for call in calls])
    return [problem.name, problem.shape, *compared(*forward), *compared(*both)], both[1] / both[0]


def recipes() -> Iterator[list[str]]:
    norms = map(rms_norms, [torch.float32, torch.bfloat16, torch.float16])
    for problems in [*norms, bag_sums(sparse=False), bag_sums(sparse=True), dropouts()]:
        rows, speed_ups = zip(*map(measure, problems), strict=True)
        name, mean = rows[0][0], statistics.geometric_mean(speed_ups)
        targets.at_least(f"{name}, geometric mean", mean, 2)
        targets.at_least(f"{name}, at worst", min(speed_ups), 1)
        yield from rows
        yield [name, "geometric mean", *[""] * 5, f"**{mean:.1f}×**"]
    yield from (measure(problem)[0] for problem in plain_ones())


def domains() -> Iterator[list[str]]:
    for size in (30_000, 10_000_000):
        for dtype in (np.int32, np.int64, np.float32):
            x: NDArray[Any] = np.arange(size).astype(dtype)
            for name, check, peer in [
                ("in 0..n", probes.in_range, lambda x: x.min() >= 0 and x.max() < len(x)),
                ("sorted", probes.in_order, lambda x: (x[:-1] <= x[1:]).all()),
            ]:
                times = seconds_per_call([partial(check, x), partial(peer, x)])
                targets.at_least(f"{name} of {size} {x.dtype}", times[1] / times[0], 1)
                yield [f"`{name}`", str(x.dtype), f"{size:,}", *compared(*times)]


if __name__ == "__main__":
    print_machine()
    times = ["Ours, µs", "PyTorch, µs", "Speed-up"]
    print_table(["Op", "Input", *times, "With backward, µs", *times[1:]], recipes())
    print_table(["Domain", "Dtype", "Elements", "Ours, µs", "NumPy, µs", "Speed-up"], domains())
    targets.finish()
