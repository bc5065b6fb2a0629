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
]


def straight(op: Any, suffix: str, otherwise: Callable[..., Any], **parts: Any) -> Any:
    """The eager function of one form of an op. It gives the kernel ordinary tensors, if nothing traces,
    transforms or times the call, and calls `otherwise` in any other case."""
    usual = {
        "otherwise": otherwise,
        "watchers": _WATCHERS,
        "profiler": vars(torch.autograd.profiler),
        "forward_mode": vars(forward_ad),
        "is_autocast": torch._C._is_any_autocast_enabled,
        "classes": (torch.Tensor, torch.nn.Parameter),
        **dict.fromkeys(["convert_attrs", "before", "track"]),
    }
    return op.eager(suffix, usual | parts)


def either(traced: Callable[..., Any], eager: Callable[..., Any]) -> Callable[..., Any]:
    """Dynamo cannot follow a call into the extension."""

    def function(*args: Any) -> Any:
        return traced(*args) if is_dynamo_compiling() else eager(*args)

    return function
