# mypy: allow-untyped-calls
"""Lends PyTorch's symbolic sizes to the shape rule. Opwright writes this file."""

import operator
from collections.abc import Callable
from typing import Any

import torch

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "min": torch.sym_min,
    "max": torch.sym_max,
    "broadcast": lambda a, b: torch.broadcast_shapes((a,), (b,))[0],
}


class Tracer:
    """What the extension asks of a host that has symbols."""

    def apply(self, name: str, a: Any, b: Any) -> Any:
        return _OPERATORS[name](a, b)

    def new_symbol(self, bound: Any) -> Any:
        size = torch.library.get_ctx().new_dynamic_size()
        if bound is not None:
            torch._check(size <= bound)
        return size

    def example(self, symbol: Any) -> int | None:
        hint: int | None = symbol.node.hint
        return hint

    def fix(self, symbol: torch.SymInt) -> None:
        int(symbol)
