# fmt: off
"""Maps a pure op over an axis, for `torch.vmap`. Opwright writes this file."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.utils._pytree import tree_map

from ._convert import each, flat


def rule(op: str, overload: Any, batched: Sequence[int]) -> Callable[..., Any]:
    """`batched` are the inputs that start with the spec's `..batch`. Where only those are mapped,
    one call does it all."""

    def mapped(info: Any, axes: tuple[Any, ...], *args: Any) -> tuple[Any, Any]:
        others = (axis for index, axis in enumerate(axes) if index not in batched)
        if all(axis is None for axis in flat(others)):
            made = _at_once(overload, info.batch_size, axes, args, batched)
        else:
            made = _one_by_one(op, overload, info.batch_size, axes, args)
        return made, tree_map(lambda it: None if it is None else 0, made)

    return mapped


def _zip(convert: Callable[[Any, Any], Any], arg: Any, axis: Any) -> Any:
    """Converts each tensor of an arg, given the axis over which it is mapped, if any."""
    if type(arg) is list:
        axes = [None] * len(arg) if axis is None else axis
        return [_zip(convert, *pair) for pair in zip(arg, axes, strict=True)]
    return convert(arg, axis) if isinstance(arg, torch.Tensor) else arg


def _at_once(
    overload: Any, size: int, axes: Sequence[Any], args: Sequence[Any], batched: Sequence[int]
) -> Any:
    def lead(tensor: torch.Tensor, axis: int | None) -> torch.Tensor:
        return tensor.expand(size, *tensor.shape) if axis is None else tensor.movedim(axis, 0)

    pairs = enumerate(zip(args, axes, strict=True))
    return overload(*(_zip(lead, *pair) if index in batched else pair[0] for index, pair in pairs))


def _one_by_one(op: str, overload: Any, size: int, axes: Sequence[Any], args: Sequence[Any]) -> Any:
    def call(index: int, args: Sequence[Any]) -> Any:
        def part(tensor: torch.Tensor, axis: int | None) -> torch.Tensor:
            if axis is None:
                return tensor
            return tensor.select(axis, index) if size else tensor.sum(axis, dtype=tensor.dtype)

        return overload(*(_zip(part, *pair) for pair in zip(args, axes, strict=True)))

    def stack(*parts: Any) -> torch.Tensor | None:
        if parts[0] is not None and any(it.shape != parts[0].shape for it in parts):
            problem = "`vmap` needs one shape for all its results, and its kernel chose several"
            raise ValueError(f"op {op}: {problem}")
        return None if parts[0] is None else torch.stack(parts)

    if size:
        return tree_map(stack, *(call(index, args) for index in range(size)))
    # With nothing to map over, only the shapes are needed.
    made = call(0, each(list(args), lambda it: it.to("meta")))
    device = next(it.device for it in flat(args) if isinstance(it, torch.Tensor) and not it.numel())
    return tree_map(
        lambda it: it if it is None else it.new_empty(0, *it.shape, device=device), made
    )
