"""Converts args between their Python, PyTorch and NumPy forms. Opwright writes this file."""

import importlib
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


def to_array(tensor: torch.Tensor) -> Any:
    """An array over a tensor on the CPU."""
    if tensor.dtype is not torch.bfloat16:
        return tensor.numpy(force=True)
    # Only this dtype needs the package, which is slow to load.
    dtype = importlib.import_module("ml_dtypes").bfloat16
    return tensor.resolve_neg().view(torch.int16).numpy(force=True).view(dtype)


def to_tensor(array: Any) -> torch.Tensor:
    if array.dtype.kind == "V":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    if array.dtype.kind == "O":
        raise TypeError("PyTorch has no tensors of object")
    return torch.from_numpy(array)


def for_torch(spec: Any, find_kernel: Any = None, key: int | None = None) -> Any:
    """The function that runs an op on tensors. `find_kernel` gets the args after the inputs, which
    are by default the attrs, and `key` is the position of a random op's key."""

    def to_arrays(tensor: Any) -> Any:
        if type(tensor) is list:
            return [to_arrays(it) for it in tensor]
        if not tensor.is_cpu:
            raise wrong_device(spec, tensor)
        return to_array(tensor)

    converters = (torch.Tensor.numpy, to_arrays), (torch.from_numpy, to_tensor)
    return spec.for_torch(find_kernel, key, (torch.Tensor, torch.nn.Parameter), *converters)


def wrong_device(spec: Any, tensor: torch.Tensor) -> ValueError:
    problem = f"it runs on the CPU, but was given a tensor on {tensor.device}: call .cpu()"
    return ValueError(f"op {spec.name}: {problem}")
