# fmt: off
"""The calls of the generated tests, in Python's terms. Opwright writes this file."""

import importlib
import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

PACKAGE = __name__.split(".")[-2]

_TOLERANCES = {"float16": 2e-2, "bfloat16": 1e-1, "float32": 1e-4, "complex64": 1e-4}
"""The share of the largest element by which floats may differ. A `float` attr has 7 digits."""
_WIDE_TOLERANCE = 1e-6


class Lazy:
    """A module that need not be installed until it is used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(importlib.import_module(self._name), name)


@dataclass(frozen=True)
class Op:
    """One op, with the Python names of its function and of its args."""

    spec: Any
    function: Callable[..., Any]
    inputs: Sequence[str]
    attrs: Sequence[str]
    results: Sequence[str]
    refs: Sequence[str] = ()
    has_state: bool = False

    def call(self, inputs: Sequence[Any], attrs: Sequence[Any]) -> "Call":
        args = dict(zip([*self.inputs, *self.attrs], [*inputs, *attrs], strict=True))
        order = inspect.signature(self.function).parameters
        return Call(self, {name: args[name] for name in order if name in args})

    def native(self, args: Mapping[str, Any]) -> tuple[list[Any], list[Any]]:
        """Args by name, as the extension takes them."""
        if unknown := [it for it in args if it not in [*self.inputs, *self.attrs]]:
            raise TypeError(f"op {self.spec.name} has no input or attr `{unknown[0]}`")
        return [args.get(it) for it in self.inputs], [args.get(it) for it in self.attrs]


@dataclass(frozen=True)
class Call:
    """The args of a call, in the order of the op's function."""

    op: Op
    args: dict[str, Any]

    @property
    def inputs(self) -> list[Any]:
        return [self.args[it] for it in self.op.inputs]

    @property
    def attrs(self) -> list[Any]:
        return [self.args[it] for it in self.op.attrs]

    def converted(self, convert: Callable[[Any], Any]) -> "Call":
        """The same call, with each input tensor converted."""
        inputs = {name: each(self.args[name], convert) for name in self.op.inputs}
        return replace(self, args=self.args | inputs)

    def effects(self, returned: Any) -> dict[str, Any]:
        """What a function has `returned` for this call, and what has become of the `Ref`s."""
        names = self.op.results
        if len(names) > 1 and (not isinstance(returned, Sequence) or len(returned) != len(names)):
            raise TypeError(f"it must return {len(names)} outputs: {', '.join(names)}")
        outputs = zip(names, returned if len(names) > 1 else [returned], strict=False)
        refs = {f"input `{name}`": self.args[name] for name in self.op.refs}
        return {f"output `{name}`": output for name, output in outputs} | refs

    def run(self, key: int) -> dict[str, Any]:
        """Its effects with NumPy as the host, on a new kernel."""
        call = self.converted(np.copy)
        return call.effects(self.op.spec.kernel(*call.attrs).run_on_key(key, *call.inputs))

    def bound(self, function: Callable[..., Any]) -> Callable[[], Any]:
        """Binds the args to somebody's function: by name where it has the names, or else in order."""
        parameters = inspect.signature(self.op.function).parameters
        required = [it for it in self.op.inputs if parameters[it].default is not None]
        inputs = [it for it in self.args if it in self.op.inputs]
        try:
            signature = inspect.signature(function)
        except ValueError:
            return lambda: function(*self.args.values())
        for first in (required, inputs, list(self.args)):
            args = [self.args[it] for it in first]
            named = {name: it for name, it in self.args.items() if name not in first}
            try:
                signature.bind(*args, **named)
            except TypeError:
                continue
            return lambda: function(*args, **named)
        name, due = getattr(function, "__name__", function), ", ".join(self.args)
        raise TypeError(f"`{name}` must take the args of op {self.op.spec.name}: {due}")

    def __str__(self) -> str:
        """Python that makes the call, given `np` and the package."""
        parameters = inspect.signature(self.op.function).parameters
        lines = [
            f"    {name}={_source(value)},\n"
            for name, value in self.args.items()
            if _source(value) != _source(parameters[name].default)
        ]
        return f"{PACKAGE}.ops.{self.op.function.__name__}(\n{''.join(lines)})"


def named(ops: Mapping[str, Op], name: str) -> Op:
    if name not in ops:
        raise ValueError(f"{PACKAGE} has no op {name!r}. It has {', '.join(ops)}")
    return ops[name]


def each(value: Any, convert: Callable[[Any], Any]) -> Any:
    """Converts an arg's tensor, or each of its tensors."""
    if isinstance(value, list):
        return [convert(it) for it in value]
    return None if value is None else convert(value)


def tensors(args: Iterable[Any]) -> list[Any]:
    groups = (it if isinstance(it, list) else [it] for it in args if it is not None)
    return [tensor for group in groups for tensor in group]


def is_inexact(array: Any) -> bool:
    return array.dtype.kind in "fc" or array.dtype.name == "bfloat16"


def widened(array: Any) -> Any:
    wide = np.complex128 if array.dtype.kind == "c" else np.float64
    return array.astype(wide) if is_inexact(array) else array


def _source(value: Any) -> str:
    if isinstance(value, np.dtype):
        is_plain = value.kind in "iufc" or value.name == "bool"
        return f"np.{value.name}" if is_plain else repr(value.name)
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, float | complex) and not math.isfinite(abs(value)):
        return f"{type(value).__name__}({str(value)!r})"
    if not isinstance(value, np.ndarray):
        return repr(value)
    dtype, flat = _source(value.dtype), value.ravel()
    if value.size == 0:
        return f"np.zeros({value.shape}, {dtype})"
    # The shortest digits that give the same float.
    plain = (
        np.vectorize(lambda it: float(str(it)), [object]) if value.dtype.kind == "f" else widened
    )
    for period in range(1, 1020 if value.size > 16 else 0):
        if 2 * period <= value.size and (flat[period:] == flat[:-period]).all():
            return f"np.resize({_source(flat[:period])}, {value.shape})"
    return f"np.array({_source(np.asarray(plain(value)).tolist())}, {dtype})"


def difference(
    found: Mapping[str, Any], due: Mapping[str, Any], tolerance: float | None, terms: int = 0
) -> str | None:
    """Says how the effects of a call differ from those that are due, if they do. Without a
    `tolerance`, each dtype has its own, which grows with the `terms` that a sum may have."""
    for name in found:
        ours, theirs = found[name], due[name]
        pairs = [(ours, theirs)]
        if isinstance(ours, list):
            if len(ours) != len(theirs):
                return f"{name} has {len(ours)} tensors, not {len(theirs)}"
            pairs = list(zip(ours, theirs, strict=True))
        for ours, theirs in pairs:
            if ours is None:
                continue
            usual = _TOLERANCES.get(ours.dtype.name, _WIDE_TOLERANCE) * max(1, terms / 1024) ** 0.5
            share = usual if tolerance is None else tolerance
            if problem := _mismatch(ours, np.asarray(theirs), share):
                return f"{name} {problem}"
    return None


def _mismatch(found: Any, due: Any, tolerance: float) -> str | None:
    if found.shape != due.shape:
        return f"has shape {found.shape}, not {due.shape}"
    if tolerance == math.inf:
        return None
    with np.errstate(all="ignore"):
        if is_inexact(found):
            # A wider result may be too large for the op's dtype.
            ours, theirs, rounded = widened(found), widened(due), widened(due.astype(found.dtype))
            scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=1)
            agrees = (np.abs(ours - theirs) <= tolerance * scale) | (ours == rounded)
            agrees |= np.isnan(ours) & np.isnan(theirs)
        else:
            agrees = found == (
                np.vectorize(_text, [object])(due) if due.dtype.kind in "SO" else due
            )
    if np.all(agrees):
        return None
    at = np.unravel_index(np.argmin(agrees), found.shape)
    return f"has {found[at]!s} at {[int(it) for it in at]}, not {due[at]!s}"


def _text(value: Any) -> Any:
    return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
