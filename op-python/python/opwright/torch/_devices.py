# fmt: off
# mypy: allow-untyped-calls
"""Serves the kernels that others register for other devices. Opwright writes this file."""

from collections.abc import Sequence
from typing import Any

import torch

from ._convert import each, present

_CPU = torch.device("cpu")


def common_device(op: str, inputs: Sequence[Any]) -> torch.device:
    """The device of a call. As for any op, a scalar on the CPU goes with it."""
    devices: dict[torch.device, None] = {
        it.device: None for it in present(inputs) if it.ndim or not it.is_cpu
    }
    first, *others = sorted(devices, key=_CPU.__eq__) or [_CPU]
    if others:
        raise ValueError(
            f"op {op}: it runs on the CPU, or on one other device, but was given a tensor on"
            f" {first} and one on {others[0]}"
        )
    return first


def has_kernel(overload: Any, key: Any) -> bool:
    """Whether somebody has registered a kernel under a dispatch key. The fake one does not count."""
    is_meta = key == torch._C.DispatchKey.Meta
    return not is_meta and torch._C._dispatch_has_kernel_for_dispatch_key(overload.name(), key)


def key_of(device: torch.device) -> Any:
    return getattr(torch._C.DispatchKey, torch._C._dispatch_key_for_device(device.type))


def checked(check: Any, inputs: Sequence[Any], attrs: Sequence[Any]) -> list[Any]:
    """The inputs of a call that passes the spec's checks, each contiguous and of its due dtype."""
    with torch._C._AutoDispatchBelowAutograd():
        tensors = iter(check(*inputs, *attrs))
    return list(each(list(inputs), lambda _: next(tensors).contiguous()))
