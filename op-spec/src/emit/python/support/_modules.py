# mypy: allow-untyped-calls
"""The base classes of the ops' modules. Opwright writes this file."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch

from ._convert import as_sizes, each
from ._library import Op, _State


class _Base(torch.nn.Module):
    _op: ClassVar[Op]
    _kernel: Any

    def __repr__(self) -> str:
        return str(self._kernel.describe())


class Module(_Base):
    """An op with its attrs."""

    def __init__(self, *attrs: Any) -> None:
        super().__init__()
        self._kernel = self._op.host.shared(*self._op.native(attrs))
        # The caller may go on to change a list.
        self._attrs = tuple(map(copy.copy, attrs))


class KernelModule(_Base):
    """A random or stateful op, with a kernel of its own. `state_dict` holds its state, if any."""

    def __init__(self, *attrs: Any) -> None:
        super().__init__()
        arrays = [_copied(it) if isinstance(it, torch.Tensor) else it for it in attrs]
        self._kernel = self._op.spec.kernel(*self._op.native(arrays))
        self._state = _State(self._kernel)
        self._derive()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._derive()

    def _derive(self) -> None:
        self._is_seeded: bool = self._kernel.is_seeded()
        # A long list is slow to pass with each call, and a file may have changed by then.
        passes_attrs = self._op.has_gradient or self._kernel.has_plain_attrs()
        self._attrs = self._read_attrs() if passes_attrs else None
        if self._is_seeded or self._op.is_stateful:
            mix_in(self, _HasState)

    def _read_attrs(self) -> Sequence[Any]:
        parts = zip(self._op.attrs, self._kernel.parameters(), strict=True)
        return [as_sizes(it) if _is_shape(part) else _dtypes(it) for part, it in parts]

    def _portable_attrs(self) -> Sequence[Any] | None:
        """The attrs, if a call should pass them. An exported program cannot refer to the module."""
        is_needed = torch.compiler.is_exporting() and not torch.compiler.is_dynamo_compiling()
        return self._read_attrs() if self._attrs is None and is_needed else self._attrs

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        # A stream counts only where the saved module and this one both have seeds.
        key = prefix + "_extra_state"
        if not self._op.is_stateful and self._is_seeded:
            state_dict.setdefault(key, self.get_extra_state())
        elif not self._op.is_stateful:
            state_dict.pop(key, None)
        super()._load_from_state_dict(state_dict, prefix, *rest)


class _HasState(_Base):
    def get_extra_state(self) -> torch.Tensor:
        return torch.tensor(np.frombuffer(self._kernel.save_state(), np.uint8), device="cpu")

    def set_extra_state(self, state: torch.Tensor) -> None:
        # A checkpoint that is cast or averaged has floats here. The bytes carry a checksum.
        self._kernel.load_state(_copied(state.to(torch.uint8)).tobytes())


def mix_in(module: torch.nn.Module, base: type) -> None:
    """Gives one module a further base class, for the parts of PyTorch that look only at classes.

    It is pickled and copied as its plain class, whose `__setstate__` must call this again.
    """
    plain = type(module)
    if issubclass(plain, base):
        return

    def reduce(module: torch.nn.Module, _protocol: int) -> tuple[Any, ...]:
        return object.__new__, (plain,), module.__getstate__()

    members = {"__module__": plain.__module__, "__doc__": plain.__doc__, "__reduce_ex__": reduce}
    module.__class__ = _MIXED.setdefault(
        (plain, base), type(plain.__name__, (plain, base), members)
    )


_MIXED: dict[tuple[type, type], type] = {}


def attr(name: str) -> property:
    """A module's getter for an attr."""
    return property(lambda module: _dtypes(module._kernel.attr(name)))


def _dtypes(value: Any) -> Any:
    return each(value, lambda it: getattr(torch, it.name), np.dtype)


def _is_shape(attr: Any) -> bool:
    return isinstance(attr.type, torch.OptionalType)


def _copied(tensor: torch.Tensor) -> Any:
    """An array over the tensor itself would keep that from ever being resized."""
    return tensor.detach().clone().numpy(force=True)
