# mypy: allow-untyped-calls
"""Holds PyTorch to NumPy's results, for the generated tests. Opwright writes this file."""

import importlib
import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from .._calls import Call, Op, difference, each, is_inexact, tensors
from . import _devices, ops
from ._library import OPS

_OPCHECKS = 2
"""Each takes about a second."""
_COMMON_DTYPES = torch.float32, torch.float64, torch.int32, torch.int64, torch.bool


class _Watch(TorchFunctionMode):
    """Gives a random op the key that NumPy's call had, and notes the call of the custom op."""

    def __init__(self, key: int) -> None:
        super().__init__()
        self.key, self.calls = key, list[Any]()

    def __torch_function__(
        self, function: Any, _types: Any, args: Any = (), named: Any = None
    ) -> Any:
        if function is torch.randint:
            return torch.tensor([self.key, 0, 0])
        if isinstance(function, torch._ops.OpOverload):
            self.calls.append((function, args))
        return function(*args, **named or {})


class Peer:
    """One op in PyTorch, on one device. It has no `module` if PyTorch cannot hold it."""

    def __init__(self, op: Op, device: str = "cpu") -> None:
        members = vars(ops)
        modules = (it for it in members.values() if isinstance(it, type) and hasattr(it, "_op"))
        self.module: Any = next((it for it in modules if it._op.spec.name == op.spec.name), None)
        self._op, self._device, self._opchecks = op, torch.device(device), 0
        self._latest: Any = None
        """The module of the latest watched call, whose state lives only as long as it does."""

    @property
    def function(self) -> Callable[..., Any]:
        if not self.module:
            raise ValueError(f"op {self._op.spec.name} is left out of PyTorch")
        function: Callable[..., Any] = getattr(ops, self.module._op.name)
        return function

    def devices(self) -> dict[str, "Peer"]:
        """The op on this machine's accelerator, if it has a kernel for that."""
        device = torch.accelerator.current_accelerator(check_available=True)
        is_served = device and _has_kernel(self.module._op, device)
        return {device.type: Peer(self._op, device.type)} if device and is_served else {}

    def holds(self, call: Call) -> bool:
        dtypes = [it.dtype for it in tensors(call.inputs)]
        dtypes += [it for it in tensors(call.attrs) if isinstance(it, np.dtype)]
        # The state of a call is on the CPU.
        is_here = self._is_on_cpu or not (call.op.has_state or self._kernel(call).is_seeded())
        return is_here and not any(it.kind in "OSUT" for it in dtypes)

    @property
    def _is_on_cpu(self) -> bool:
        return self._device.type == "cpu"

    def _kernel(self, call: Call) -> Any:
        return call.op.spec.kernel(*call.attrs)

    def converted(self, call: Call) -> Call:
        def dtype(value: Any) -> Any:
            return getattr(torch, value.name) if isinstance(value, np.dtype) else value

        attrs = {name: each(call.args[name], dtype) for name in call.op.attrs}
        return replace(call, args=call.args | attrs).converted(self._tensor)

    def _tensor(self, array: Any) -> torch.Tensor:
        return to_tensor(array.copy()).to(self._device)

    def arrays(self, effects: Mapping[str, Any]) -> dict[str, Any]:
        def array(it: Any) -> Any:
            return to_array(it.detach().to_dense()) if isinstance(it, torch.Tensor) else it

        return {name: each(it, array) for name, it in effects.items()}

    def compare(self, call: Call, key: int, effects: Any, backward: Any) -> str | None:
        """Says how PyTorch's results differ from NumPy's `effects` and from the `backward` pass."""
        stage = place = "in PyTorch" if self._is_on_cpu else f"in PyTorch on {self._device}"
        try:
            with torch.enable_grad():
                watch = _Watch(key)
                # A mode sends a call through the dispatcher, where it would otherwise go straight.
                for mode in [watch] if self.module._op.is_random else [watch, None]:
                    if problem := self._compare(call, mode, effects, backward):
                        return f"{place}, {problem} as in NumPy"
                stage = "in `torch.library.opcheck`"
                self._opcheck(call, watch, effects)
        except Exception as error:  # noqa: BLE001
            return f"{stage}, it raises {type(error).__name__}: {error}"
        return None

    def _compare(self, call: Call, mode: Any, effects: Any, backward: Any) -> str | None:
        call = self.converted(call)
        module = self.module(*call.attrs)
        self._latest = module if mode else self._latest
        # The backward pass that is due has the tests' key, and not that of any seeds.
        given, due = backward if backward and not getattr(module, "_is_seeded", 0) else ([], [])
        pairs = zip(call.op.inputs, due, strict=False)
        due = {name: it for name, it in pairs if any(map(is_inexact, tensors([it])))}
        op = self.module._op
        # Another kernel rounds in its own way, and may be there without one for the gradient.
        is_ours = self._is_on_cpu and not _has_kernel(op, self._device)
        due = (
            due if due and (self._is_on_cpu or _has_kernel(OPS[op.backward], self._device)) else {}
        )
        for tensor in tensors(call.args[name] for name in due):
            tensor.requires_grad_()
        inputs = {name: call.args[name] for name in call.op.inputs}
        with mode or torch.enable_grad():
            found = call.effects(module(**inputs))
        for name, group in found.items():
            if not all(it.is_contiguous() for it in tensors([group])):
                return f"{name} is not contiguous"
        arrays = self.arrays(found)
        terms = 0 if is_ours else max((it.numel() for it in tensors(call.inputs)), default=0)
        # It may also draw other numbers from a key, and then only its shapes and dtypes count.
        tolerance = 0 if is_ours else math.inf if op.is_random else None
        if problem := difference(arrays, effects, tolerance, terms):
            return problem
        dtypes = [[str(it.dtype) for it in tensors(all.values())] for all in (arrays, effects)]
        if dtypes[0] != dtypes[1]:
            return f"the outputs are {dtypes[0]}, not {dtypes[1]}"
        flowing = [it for it in zip(found.values(), given, strict=False) if it[1] is not None]
        outputs, grads = tensors(it[0] for it in flowing), tensors(it[1] for it in flowing)
        if not (due and outputs) or tolerance == math.inf:
            return None
        torch.autograd.backward(outputs, [self._tensor(it) for it in grads])
        label = "the gradient of `{}`".format
        ours = self.arrays({label(name): each(inputs[name], lambda it: it.grad) for name in due})
        return difference(ours, {label(name): it for name, it in due.items()}, None, terms)

    def _opcheck(self, call: Call, watch: _Watch, effects: Any) -> None:
        """Checks the registration, on the first calls that `opcheck`'s own comparisons can take."""
        (overload, args), arrays = watch.calls[-1], tensors([*call.inputs, *effects.values()])
        is_plain = all(it.dtype in _COMMON_DTYPES for it in tensors(args) if torch.is_tensor(it))
        is_full = all(it.size and np.isfinite(it).all() for it in arrays)
        if self._opchecks >= _OPCHECKS or not (is_plain and is_full and self._is_on_cpu):
            return
        checks = ["test_schema", "test_autograd_registration"]
        shapes = self._kernel(call).infer_shapes(*call.converted(np.shape).inputs)
        # An output of unknown rank cannot be traced, and the calls of a state differ.
        count = len(call.op.results)
        if None not in (shapes if count > 1 else [shapes][:count]):
            has_state = call.op.has_state or getattr(self._latest, "_is_seeded", False)
            checks += ["test_faketensor", *([] if has_state else ["test_aot_dispatch_dynamic"])]
        with warnings.catch_warnings(action="ignore"):
            torch.library.opcheck(overload, args, test_utils=checks)
        self._opchecks += 1


def _has_kernel(op: Any, device: torch.device) -> bool:
    """Whether an op has a kernel for a device, beside the crate's own for the CPU."""
    return _devices.has_kernel(op.forms[""].overload, _devices.key_of(device))


def to_array(tensor: torch.Tensor) -> Any:
    if tensor.dtype is not torch.bfloat16:
        return tensor.numpy(force=True)
    dtype = importlib.import_module("ml_dtypes").bfloat16
    return tensor.resolve_neg().view(torch.int16).numpy(force=True).view(dtype)


def to_tensor(array: Any) -> torch.Tensor:
    if array.dtype.kind == "V":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)
