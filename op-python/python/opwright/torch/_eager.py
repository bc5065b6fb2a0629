# fmt: off
# mypy: allow-untyped-calls
"""Tells the calls that the dispatcher has nothing to do for. Opwright writes this file.

Such a call goes straight to its kernel. Through the dispatcher, it would come back to Python twice,
which takes longer than a small kernel does.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

_Key = torch._C.DispatchKey
_keys_of = torch._C._dispatch_keys
_included = torch._C._dispatch_tls_local_include_set
_is_autocasting = torch._C._is_any_autocast_enabled
_is_profiling = torch._C._autograd._profiler_enabled
_has_torch_function = torch._C._has_torch_function
_is_compiling = torch.compiler.is_dynamo_compiling


def _key_set(*keys: Any) -> int:
    found = torch._C.DispatchKeySet(keys[0])
    for key in keys[1:]:
        found = found.add(key)
    return int(found.raw_repr())


# The second of each pair is that of inference mode.
_PLAIN_THREADS = _key_set(_Key.BackendSelect, _Key.ADInplaceOrView), _key_set(_Key.BackendSelect)
_PLAIN_TENSORS = (
    _key_set(_Key.CPU, _Key.AutocastCPU, _Key.ADInplaceOrView, _Key.AutogradCPU),
    _key_set(_Key.CPU, _Key.AutocastCPU),
)
_TENSOR_TYPES = torch.Tensor, torch.nn.Parameter
_ATTR_TYPES = {"int": int, "SymInt": int, "float": float, "bool": bool, "str": str}


def detector(schema: Sequence[str]) -> Callable[[tuple[Any, ...]], bool]:
    """The test of a call with these args: nothing traces, transforms or times it, its tensors are
    ordinary ones, and no arg needs converting."""
    kinds = [it.split()[0] for it in schema]
    tensors = [(at, it[-1] == "?") for at, it in enumerate(kinds) if it in ("Tensor", "Tensor?")]
    others = [(at, _test(it)) for at, it in enumerate(kinds) if it not in ("Tensor", "Tensor?")]

    def is_plain(args: tuple[Any, ...]) -> bool:
        if (
            _is_compiling()
            or _included().raw_repr() not in _PLAIN_THREADS
            or _has_torch_function(args)
            or _is_autocasting()
            or _is_profiling()
            or forward_ad._current_level >= 0
        ):
            return False
        for at, is_optional in tensors:
            if type(tensor := args[at]) in _TENSOR_TYPES:
                if _keys_of(tensor).raw_repr() not in _PLAIN_TENSORS:
                    return False
            elif tensor is not None or not is_optional:
                return False
        for at, fits in others:
            if not fits(args[at]):
                return False
        return True

    return is_plain


def _test(kind: str) -> Callable[[Any], bool]:
    """Whether an arg is already what the dispatcher would make of it."""
    due = _ATTR_TYPES.get(kind.rstrip("[]?"))
    if "[]" in kind:
        return lambda it: type(it) is list and 0 < len(it) < 16 and all(type(x) is due for x in it)
    return lambda it: type(it) is due or (it is None and kind == "str?")
