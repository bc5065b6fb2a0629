# fmt: off
# mypy: allow-untyped-calls
"""Gives the float inputs of one type attr one dtype under autocast. Opwright writes this file."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch

from ._convert import each, present

Promotion: TypeAlias = tuple[list[int], list[int], list[str]]
"""The inputs of a type attr, those of its `acc`, and the floats that it allows, narrowest first."""

KEYS = ["AutocastCPU", "AutocastCUDA", "AutocastMPS", "AutocastXPU"]


def kernel(overload: Any, promotions: Sequence[Promotion], key: str) -> Callable[..., Any]:
    """The kernel of a form of an op, for one of the dispatcher's autocast keys."""
    keys = torch._C.DispatchKeySet(getattr(torch._C.DispatchKey, key))

    def promote(*given: Any) -> Any:
        args = list(given)
        for shared, sums, allowed in promotions:
            if dtype := _common_dtype(present(args[index] for index in shared), allowed):
                _cast(args, shared, dtype)
                _cast(args, sums, torch.promote_types(dtype, torch.float32))
        with torch._C._ExcludeDispatchKeyGuard(keys):
            return overload(*args)

    return promote


def _common_dtype(tensors: list[Any], allowed: list[str]) -> torch.dtype | None:
    """The narrowest allowed float that holds all of these, unless any is no float."""
    dtypes = [it.dtype for it in tensors]
    if not dtypes or not all(it.is_floating_point for it in dtypes):
        return None
    widest = functools.reduce(torch.promote_types, dtypes)
    candidates = (getattr(torch, name) for name in allowed)
    return next((it for it in candidates if torch.promote_types(widest, it) == it), None)


def _cast(args: list[Any], positions: list[int], dtype: torch.dtype) -> None:
    for index in positions:
        args[index] = each(args[index], lambda it: it.to(dtype) if it.is_floating_point() else it)
