# fmt: off
# mypy: allow-untyped-calls
"""Registers ops with `torch.library`. Opwright writes this file."""

import functools
import importlib
import itertools
import os
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch

_NAMESPACE = __name__.split(".")[-3]
_LIBRARY = torch.library.Library(_NAMESPACE, "FRAGMENT")


def _token(number: int) -> torch.Tensor:
    """Stands for a state. An op declares that it writes it, so `torch.compile` keeps each call."""
    with torch.inference_mode(False):
        return torch.tensor(number, device="cpu")


SHARED = _token(0)
"""The token of the states that functions keep."""


class _State:
    """The kernel of one stateful module. Its token finds it, and its key finds its attrs."""

    def __init__(self, kernel: Any) -> None:
        number = next(_NUMBERS)
        self.kernel, self.key, self.token = kernel, kernel.digest(), _token(number)
        _STATES[number] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _State, (self.kernel,)


_STATES: weakref.WeakValueDictionary[int, _State] = weakref.WeakValueDictionary()
_NUMBERS = itertools.count(1)


class Op:
    """One op. `inputs`, `attrs` and `outputs` are the parts of its schema."""

    def __init__(
        self,
        spec: Any,
        name: str,
        inputs: list[str],
        attrs: list[str],
        outputs: list[str],
        stateful: bool = False,
        differentiable: bool = False,
    ) -> None:
        self.spec, self.name, self.inputs, self.outputs = spec, name, inputs, outputs
        self._refs = [index for index, it in enumerate(inputs) if "!" in it]
        self._has_dtypes = any(it.startswith("ScalarType") for it in attrs)
        # Only `custom_op` can make a mutating op refuse a backward pass, but its calls cost more.
        self._guards_backward = differentiable and (stateful or bool(self._refs))
        count, end = len(inputs), len(inputs) + len(attrs)

        def shared(*args: Any) -> Any:
            return spec.shared(args[-2] if stateful else None, *self.native(args[: len(attrs)]))

        def owned(key: str, token: torch.Tensor) -> Any:
            state = _STATES.get(int(token))
            if state is None or state.key != key:
                raise RuntimeError(f"op {spec.name}: the module that held its state is gone")
            return state.kernel

        def fake(*args: Any) -> Any:
            attrs = self.native(args[count:end])
            return self._fake(lambda *known: spec.symbolic(attrs, *known), args[:count])

        def fake_module(*args: Any) -> Any:
            state = next(it for it in _STATES.values() if it.key == args[-2])
            return self._fake(state.kernel.symbolic, args[:count])

        token = "Tensor(state!) _state"
        extras = ["str? name", token] if stateful else []
        find = shared if stateful or self._has_dtypes else functools.partial(spec.shared, None)
        self.function = self._define(name, [*inputs, *attrs, *extras], find, fake)
        if stateful:
            parameters = [*inputs, "str _key", token]
            self.module = self._define(f"{name}__module", parameters, owned, fake_module)
        elif differentiable and not self._refs:
            self.set_gradient([], None, None)

    def _define(
        self, name: str, parameters: list[str], find: Callable[..., Any], fake: Callable[..., Any]
    ) -> Any:
        """`find` takes the args after the inputs, and returns the kernel."""
        converters = (torch.Tensor.numpy, self._arrays), (torch.from_numpy, _from_bfloat16)
        call = self.spec.foreign(find, *converters)

        def checked(*args: Any) -> Any:
            if self._refs:
                self._note_update(_flat(args[index] for index in self._refs))
            return call(*args)

        results = self.outputs[0] if len(self.outputs) == 1 else f"({', '.join(self.outputs)})"
        schema, qualified = f"({', '.join(parameters)}) -> {results}", f"{_NAMESPACE}::{name}"
        if self._guards_backward:
            mutated = [it.split()[-1] for it in parameters if "!" in it]
            torch.library.custom_op(qualified, checked, mutates_args=mutated, schema=schema)
        else:
            _LIBRARY.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
            _LIBRARY.impl(name, checked if self._refs else call, "CompositeExplicitAutograd")
        torch.library.register_fake(qualified, fake, lib=_LIBRARY)
        return getattr(getattr(torch.ops, _NAMESPACE), name).default

    def set_gradient(self, covers: list[int], keep: Any, gradient: Any) -> None:
        """Wires autograd. Of the forward args and outputs, `keep` picks those that `gradient` takes
        after the outputs' gradients: tensors, lists of them, and other values. `gradient` returns
        those of the inputs that it `covers`."""

        def save(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
            tensors, lists, ctx.values = keep(inputs, output)
            ctx.save_for_backward(*tensors, *itertools.chain(*lists))
            ctx.lengths = len(tensors), [*map(len, lists)]

        def backward(ctx: Any, *grads: Any) -> tuple[Any, ...]:
            needs = ctx.needs_input_grad
            for index, need in enumerate(needs):
                if index not in covers and (any(need) if type(need) is list else need):
                    name = self.inputs[index].split()[-1]
                    raise RuntimeError(f"op {self.spec.name} has no gradient for input `{name}`")
            saved = iter(ctx.saved_tensors)
            tensors, *lists = (list(itertools.islice(saved, it)) for it in _flat(ctx.lengths))
            made = gradient(grads, tensors, lists, ctx.values)
            found = dict(zip(covers, [made] if len(covers) == 1 else made, strict=True))
            absent = _map(list(needs), lambda _: None, bool)
            return tuple(found.get(index, none) for index, none in enumerate(absent))

        setup = save if covers else None
        torch.library.register_autograd(self.function, backward, setup_context=setup, lib=_LIBRARY)

    def native(self, attrs: tuple[Any, ...]) -> tuple[Any, ...]:
        """Attrs as the extension takes them."""
        return tuple(_map(list(attrs), _dtype_name, torch.dtype)) if self._has_dtypes else attrs

    def _note_update(self, refs: list[torch.Tensor]) -> None:
        if torch.is_grad_enabled() and any(it.grad_fn is not None for it in refs):
            problem = "it has no gradient, so it cannot update a result that autograd tracks"
            raise RuntimeError(f"op {self.spec.name}: {problem}")
        torch.autograd.graph.increment_version(refs)

    def _arrays(self, tensor: Any) -> Any:
        if type(tensor) is list:
            return [self._arrays(it) for it in tensor]
        if not tensor.is_cpu:
            raise self._wrong_device(tensor)
        if tensor.dtype is torch.bfloat16:
            # Only this dtype needs the package, which is slow to load.
            dtype = importlib.import_module("ml_dtypes").bfloat16
            return tensor.view(torch.int16).numpy(force=True).view(dtype)
        return tensor.numpy(force=True)

    def _wrong_device(self, tensor: torch.Tensor) -> ValueError:
        problem = f"it runs on the CPU, but was given a tensor on {tensor.device}: call .cpu()"
        return ValueError(f"op {self.spec.name}: {problem}")

    def _fake(self, infer: Callable[..., Any], inputs: tuple[Any, ...]) -> Any:
        tensors = _flat(inputs)
        # Meta tensors have no values to run on, and give meta tensors, as for any op.
        device = "meta" if tensors and all(it.is_meta for it in tensors) else "cpu"
        for tensor in tensors:
            if tensor.device.type != device:
                raise self._wrong_device(tensor)
        known = _map(list(inputs), lambda it: (_dtype_name(it.dtype), list(it.shape)))
        made = infer(tuple(known), lambda: torch.library.get_ctx().new_dynamic_size())

        def empty(output: Any) -> Any:
            if isinstance(output, list):
                return [empty(it) for it in output]
            return torch.empty(output[1], dtype=getattr(torch, output[0]), device=device)

        if len(self.outputs) > 1:
            return tuple(empty(output) for output in made)
        return empty(made) if self.outputs else None


class _Base(torch.nn.Module):
    _kernel: Any

    def __repr__(self) -> str:
        return str(self._kernel.describe())


class Module(_Base):
    """An op with its attrs."""

    def __init__(self, op: Op, *attrs: Any) -> None:
        super().__init__()
        self._kernel, self._attrs = op.spec.shared(None, *op.native(attrs)), attrs


class StatefulModule(_Base):
    """An op with its attrs and a state of its own, which `state_dict` holds."""

    def __init__(self, op: Op, *attrs: Any) -> None:
        super().__init__()
        arrays = [it.numpy(force=True) if isinstance(it, torch.Tensor) else it for it in attrs]
        self._kernel = op.spec.kernel(*op.native(tuple(arrays)))
        self._state = _State(self._kernel)

    def get_extra_state(self) -> torch.Tensor:
        return torch.from_numpy(np.frombuffer(self._kernel.save_state(), np.uint8).copy())

    def set_extra_state(self, state: torch.Tensor) -> None:
        self._kernel.load_state(state.numpy(force=True).tobytes())


def attr(name: str) -> property:
    """A module's getter for an attr."""

    def get(module: _Base) -> Any:
        return _map(module._kernel.attr(name), lambda it: getattr(torch, it.name), np.dtype)

    return property(get)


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
    return torch.tensor(value, dtype=kind, device="cpu")


def _map(value: Any, convert: Callable[[Any], Any], kind: type = torch.Tensor) -> Any:
    if isinstance(value, list):
        return [_map(item, convert, kind) for item in value]
    return convert(value) if isinstance(value, kind) else value


def _flat(inputs: Iterable[Any]) -> list[Any]:
    return [tensor for it in inputs for tensor in (it if isinstance(it, list) else [it])]


def _dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def _from_bfloat16(array: Any) -> torch.Tensor:
    if array.dtype.name != "bfloat16":
        raise TypeError(f"PyTorch has no tensors of {array.dtype}")
    return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
