# fmt: off
# mypy: allow-untyped-calls
"""Lets plain eager calls pass the dispatcher by. Opwright writes this file."""

from collections.abc import Callable
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling

_WATCHERS = [
    torch._C._is_torch_function_mode_enabled,
    torch._C._len_torch_dispatch_stack,
    torch._C._are_functorch_transforms_active,
    torch._C._is_any_autocast_enabled,
]


def shortcut(call: Any, otherwise: Callable[..., Any], track: Any = None) -> Callable[..., Any]:
    """A function that gives a kernel's `call` ordinary tensors, if nothing traces, transforms or
    times it, and that calls `otherwise` in any other case. `track` tells autograd of a call."""
    eager = call.eager(
        {
            "otherwise": otherwise,
            "watchers": _WATCHERS,
            "profiler": torch.autograd.profiler,
            "forward_mode": forward_ad,
            "track": track,
        }
    )

    def function(*args: Any) -> Any:
        return otherwise(*args) if is_dynamo_compiling() else eager(*args)

    return function
