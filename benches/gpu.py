"""The example's CUDA kernel beside PyTorch's own. It needs a GPU, so `scripts/bench` leaves it out."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from common import compared, print_table, seconds_per_call

import example_ops.torch as ours

CALLS = 100


def awaited(call: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        for _ in range(CALLS):
            call()
        torch.cuda.synchronize()

    return run


def rms_norm() -> Iterator[list[str]]:
    for dtype in (torch.float32, torch.bfloat16):
        for rows, d in [(1, 8), (4096, 768), (16384, 4096)]:
            x, weight = (torch.randn(it, dtype=dtype, device="cuda") for it in [(rows, d), (d,)])
            calls = [
                partial(ours.rms_norm, x, weight),
                partial(torch.rms_norm, x, [d], weight, 1e-6),
            ]
            times = seconds_per_call([awaited(it) for it in calls])
            name = f"`{str(dtype).removeprefix('torch.')}`, {rows:,} × {d:,}"
            yield [name, *compared(*(it / CALLS for it in times))]


if __name__ == "__main__":
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print_table(["Input", "Opwright, µs", "PyTorch, µs", "Speed-up"], rms_norm())
