# fmt: off
# mypy: allow-untyped-calls
"""Adds to each native op what only Python can. Opwright writes this file.

That is its fake kernel, autograd, autocast and `vmap`. An op has up to five forms. Its kernel is
found by its attrs or by a module's token, and a form that changes a state is an effect, which
PyTorch's compilers neither drop, merge nor repeat.

| Form | Its args after the inputs | For |
|---|---|---|
| `name` | attrs, key, name and token | Any op. The key if it is random, the rest if it is stateful |
| `name__seeded` | attrs, name, token | A function's call with seeds |
| `name__module` | digest, key, token | A module with a state. The key if it is also random |
| `name__tables` | digest, key, token | A random module with no state, but with tables to keep |
| `name__check` | attrs | The spec's checks, before a kernel for another device |
"""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch

from . import _abi, _autocast, _devices, _eager, _vmap
from ._autograd import needs_no_autograd, refuse_recomputation
from ._convert import dtype_name, each, flat, present
from ._tracing import Tracer

if TYPE_CHECKING:
    from ._library import Op

_TRACER = Tracer()
_LAST_KEY = torch._C.DispatchKey.BackendSelect


class Form:
    """One form of an op. One that `gives_key` has no inputs, and only takes a stream's next key."""

    def __init__(self, op: "Op", suffix: str, gives_key: bool) -> None:
        self.op, self.gives_key, self._name = op, gives_key, op.name + suffix
        self.overload = getattr(_abi.OPERATORS, self._name).default
        names = [it.name for it in self.overload._schema.arguments]
        self.count = 0 if gives_key else len(op.inputs)
        self.is_owned = "_digest" in names
        self.changes_state = "_state" in names and suffix != "__tables"
        self._is_guarded = False
        self._register()

        updated = [at for at, it in enumerate(self.overload._schema.arguments) if it.is_write]
        self.traced = _showing_updates(self.overload, updated) if updated else self.overload
        self.eager = _eager.straight(
            op.host,
            suffix,
            self._dispatch,
            convert_attrs=op.native if op.has_dtypes else None,
            before=self._refuse_recomputation if self.changes_state else None,
            track=functools.partial(op.rule.track, self.overload) if op.rule else None,
        )

    def attrs(self, args: Sequence[Any]) -> Sequence[Any]:
        return args[self.count : self.count + len(self.op.attrs)]

    def _register(self) -> None:
        op, name, overload, library = self.op, self._name, self.overload, self.op.library
        torch.library.register_fake(overload, self._fake_unless_for_onnx, lib=library)
        if self.changes_state:
            self._guard()
        if self.changes_state and not op.refs:
            ordered = torch._library.effects.EffectType.ORDERED
            library._register_effectful_op(overload.name(), ordered)
        if self.gives_key:
            return
        for lazy_view in ["Conjugate", "Negative"] if op.refs else []:
            # PyTorch's own handling of these would take the op's result for the updated input.
            library.impl(name, self._resolve_views, lazy_view)
        if op.rule:
            library.impl(name, op.rule.kernel(overload), "Autograd", with_keyset=True)
        for key in _autocast.KEYS if op.promotions else []:
            library.impl(name, _autocast.kernel(overload, op.promotions, key), key)
        if op.outputs and not (self.changes_state or op.refs):
            # The calls of a random op must each draw from the start of their key.
            mapped = _vmap.rule(op.spec.name, overload, () if op.is_random else op.batched)
            torch.library.register_vmap(overload, mapped, lib=library)

    def _dispatch(self, *args: Any) -> Any:
        inputs = [list(it) if isinstance(it, tuple) else it for it in args[: self.count]]
        with torch._C.DisableTorchFunction():
            for tensor in flat(inputs):
                if isinstance(tensor, torch.Tensor) and not tensor.is_cpu:
                    self._meet(tensor.device)
        if self.op.rule and needs_no_autograd(inputs):
            with torch._C._AutoDispatchBelowAutograd():
                return self.traced(*args)
        return self.traced(*args)

    def _fake_unless_for_onnx(self, *args: Any) -> Any:
        """The exporter would fail on an effect or an update, and not say why."""
        if (self.changes_state or self.op.refs) and torch.onnx.is_in_onnx_export():
            self.op.spec.onnx()
            problem = "to export a call with a state, give the exporter the model, not a program"
            raise ValueError(f"op {self.op.spec.name}: {problem}")
        return self.fake(*args)

    def fake(self, *args: Any) -> Any:
        op = self.op
        if self.gives_key:
            return torch.empty(3, dtype=torch.int64, device="cpu")
        if self.is_owned:
            infer = op.host.module(args[self.count]).symbolic
        else:
            infer = functools.partial(op.spec.symbolic, tuple(op.native(self.attrs(args))))
        device = _devices.common_device(op.spec.name, args[: self.count])
        self._meet(device)
        return self._outputs(infer, args[: self.count], device)

    def _outputs(
        self, infer: Callable[..., Any], inputs: Sequence[Any], device: torch.device
    ) -> Any:
        known = each(list(inputs), lambda it: (dtype_name(it.dtype), list(it.shape)))
        made = infer(tuple(known), _TRACER)

        def empty(output: Any) -> Any:
            if isinstance(output, list):
                return [empty(it) for it in output]
            if output is None:
                return None
            return torch.empty(output[1], dtype=getattr(torch, output[0]), device=device)

        if len(self.op.outputs) > 1:
            return tuple(empty(output) for output in made)
        return empty(made) if self.op.outputs else None

    def _meet(self, device: torch.device) -> None:
        """A guard takes longer than a small kernel, so it waits until a call needs it."""
        if not self._is_guarded and _devices.has_kernel(self.overload, _devices.key_of(device)):
            self._guard()

    def _guard(self) -> None:
        """Puts a last step before every kernel, in eager and in compiled code."""
        self._is_guarded, check = True, getattr(_abi.OPERATORS, f"{self.op.name}__check").default

        def guard(keys: Any, *args: Any) -> Any:
            keys = keys.remove(_LAST_KEY)
            if self.changes_state:
                self._refuse_recomputation()
            is_foreign = _devices.has_kernel(self.overload, keys.highestPriorityTypeId())
            if is_foreign and not (self.is_owned or self.gives_key):
                inputs = _devices.checked(check, args[: self.count], self.attrs(args))
                args = (*inputs, *args[self.count :])
            return self.overload.redispatch(keys, *args)

        self.op.library.impl(self._name, guard, _LAST_KEY.name, with_keyset=True)

    def _refuse_recomputation(self) -> None:
        cause = "it has a state" if self.op.is_stateful else "its seeds give each draw only once"
        refuse_recomputation(self.op.spec.name, cause)

    def _resolve_views(self, *args: Any) -> Any:
        if any(it.is_neg() or it.is_conj() for it in present(args[at] for at in self.op.refs)):
            raise ValueError(
                f"op {self.op.spec.name}: it cannot update a negated or conjugate view"
            )
        return self.overload(*each(list(args), lambda it: it.resolve_conj().resolve_neg()))


def _showing_updates(overload: Any, refs: list[int]) -> Callable[..., Any]:
    """Inductor lets a later update reach a `clone()` of what a custom op has updated. It is right
    after its own in-place ops, so one follows here, which changes no element."""
    needs_whole_pass = bool(torch.__version__ < "2.16")

    def call(*args: Any) -> Any:
        results = overload(*args)
        if torch.compiler.is_compiling():
            for ref in present([args[index] for index in refs]):
                nowhere = ref.new_empty(0, dtype=torch.int64)
                torch.atleast_1d(ref.detach()).index_put_((nowhere,), ref.new_zeros(()))
                if needs_whole_pass:
                    ref.detach().masked_fill_(ref.new_zeros((), dtype=torch.bool), 0)
        return results

    return call
