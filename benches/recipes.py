"""The example crate's ops beside PyTorch's own, and the checks of domains beside NumPy's."""

from collections.abc import Callable, Iterator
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


def problems(scale: int) -> Iterator[tuple[str, Tensor, Call, Call]]:
    """Each job, the input that is differentiated, our call and PyTorch's."""
    for dtype in (torch.float32, torch.bfloat16):
        x, w = (
            torch.randn(8 * scale, 768, dtype=dtype, requires_grad=True),
            torch.rand(768).to(dtype),
        )
        name = f"RmsNorm, {str(dtype).removeprefix('torch.')}"
        yield name, x, partial(ours.rms_norm, x, w), partial(F.rms_norm, x, [768], w, 1e-6)

    table = torch.randn(100_000, 64, requires_grad=True)
    ids, offsets = torch.randint(100_000, (320 * scale,)), torch.arange(0, 320 * scale + 1, 20)
    bags = partial(F.embedding_bag, mode="sum", sparse=True, include_last_offset=True)
    yield (
        "BagSum, sparse",
        table,
        partial(ours.bag_sum, table, ids, offsets, sparse=True),
        partial(bags, ids, table, offsets),
    )

    images = torch.randn(max(1, scale // 16), 28, 28, 64, requires_grad=True)
    yield (
        "MaxPool2d",
        images,
        partial(ours.max_pool2d, images, [3, 3], [2, 2], "VALID"),
        lambda: F.max_pool2d(images.permute(0, 3, 1, 2), 3, 2),
    )
    rows = torch.randn(1, 8 * scale, 500, requires_grad=True)
    yield "Dropout", rows, partial(ours.dropout, rows, 0.1), partial(F.dropout, rows, 0.1)
    yield (
        "Resize",
        rows,
        partial(ours.resize, rows, 777),
        partial(F.interpolate, rows, 777, mode="linear"),
    )


def with_backward(call: Call, x: Tensor) -> Callable[[], object]:
    seed = torch.randn_like(call())
    return lambda: torch.autograd.grad(call(), x, seed)


def recipes() -> Iterator[list[str]]:
    for scale in (1, 256):
        for name, x, *calls in problems(scale):
            with torch.no_grad():
                forward = seconds_per_call(calls)
            both = seconds_per_call([with_backward(call, x) for call in calls])
            yield [name, f"{calls[0]().numel():,}", *compared(*forward), *compared(*both)]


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
    print_table(["Op", "Results", *times, "With backward, µs", *times[1:]], recipes())
    print_table(["Domain", "Dtype", "Elements", "Ours, µs", "NumPy, µs", "Speed-up"], domains())
    targets.finish()
