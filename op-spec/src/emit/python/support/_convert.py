"""Converts args between their Python and PyTorch forms. Opwright writes this file."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import torch

Layout: TypeAlias = list[int | None] | None
"""The length of each arg that is a list. `None` as a whole if none is."""


def as_list(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray | torch.Tensor) else values


def as_text(text: Any) -> Any:
    return text if isinstance(text, str | bytes) else os.fspath(text)


def as_sizes(shape: Sequence[int | None] | None) -> list[int] | None:
    return None if shape is None else [-1 if size is None else size for size in shape]


def as_tensor(value: Any, dtype: str) -> torch.Tensor:
    if isinstance(value, torch.Tensor):
        return value
    # An int input refuses a float, which a conversion here would cut.
    kind = getattr(torch, dtype) if "float" in dtype else None
    if isinstance(value, float) and torch.compiler.is_compiling():
        # Only arithmetic keeps the compiler from making the number a constant.
        return (torch.ones((), dtype=torch.float64, device="cpu") * value).to(dtype=kind)
    return torch.tensor(value, dtype=kind, device="cpu")


def each(value: Any, convert: Callable[[Any], Any], kind: type = torch.Tensor) -> Any:
    """Converts whatever is of `kind`, within any lists."""
    if isinstance(value, list):
        return [each(item, convert, kind) for item in value]
    return convert(value) if isinstance(value, kind) else value


def flat(groups: Iterable[Any]) -> list[Any]:
    """The tensors of some args, each of which is a tensor or a list of them."""
    return [tensor for it in groups for tensor in (it if type(it) is list else [it])]


def present(groups: Iterable[Any]) -> list[Any]:
    """The same, without the optional ones that are absent."""
    return [tensor for tensor in flat(groups) if tensor is not None]


def layout(groups: Iterable[Any]) -> Layout:
    return [len(it) if type(it) is list else None for it in groups]


def grouped(items: Iterable[Any], layout: Layout) -> list[Any]:
    """Undoes `flat`."""
    if layout is None:
        return list(items)
    rest = iter(items)
    return [next(rest) if it is None else [next(rest) for _ in range(it)] for it in layout]


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")
