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
import importlib
from collections.abc import Callable, Sequence
from typing import Any

import torch

from . import _abi, _autocast, _devices, _eager, _vmap
from ._autograd import Gradient, Rule, needs_no_autograd, refuse_recomputation
from ._convert import dtype_name, each, flat, present
from ._tracing import Tracer

_CPU = torch.device("cpu")
_TRACER = Tracer()
_LAST_KEY = torch._C.DispatchKey.BackendSelect

OPS: dict[str, "Op"] = {}


def _token(number: int) -> torch.Tensor:
    """Stands for a kernel in a schema. As a tensor, it lets equal modules share compiled code."""
    with torch.inference_mode(False):
        return torch.tensor(number, device="cpu")


SHARED = _token(0)
"""The token of the states that functions keep."""


class _State:
    """The kernel of one module. Its token finds it, and its digest finds its attrs."""

    def __init__(self, kernel: Any) -> None:
        self.kernel, self.digest = kernel, kernel.digest()
        self.token = _token(_abi.HOST.Op.enrol(kernel))

    def __reduce__(self) -> tuple[Any, ...]:
        return _State, (self.kernel,)


class Op:
    """One op, with so many `inputs` and `attrs`. `seeds` are the positions of `seed` and `seed2`
    among the attrs. An op that `has_rows` in its gradient takes `sparse` after its attrs."""

    def __init__(
        self,
        spec: Any,
        name: str,
        inputs: int,
        attrs: int,
        *,
        stateful: bool = False,
        random: bool = False,
        seeds: Sequence[int] = (),
        differentiable: bool = False,
        has_gradient: bool = False,
        has_rows: bool = False,
        batched: Sequence[int] = (),
        promotions: Sequence[_autocast.Promotion] = (),
    ) -> None:
        self.spec, self.name, self.host = spec, name, _abi.HOST.Op(spec)
        self.is_stateful, self.is_random, self.has_gradient = stateful, random, has_gradient
        self.seeds, self._has_rows = seeds, has_rows
        self.batched, self.promotions = batched, promotions
        schema = getattr(_abi.OPERATORS, name).default._schema
        self.inputs, self.attrs = schema.arguments[:inputs], schema.arguments[inputs:][:attrs]
        self.outputs = schema.returns
        self.refs = [index for index, it in enumerate(self.inputs) if it.is_write]
        self.has_dtypes = any("ScalarType" in str(it.real_type) for it in self.attrs)
        self.rule = (
            Rule(spec.name, self.inputs, self.outputs, self.refs) if differentiable else None
        )

        self.backward = ""
        self.library = _abi.new_library(name)
        self.forms = {it[0]: Form(self, *it) for it in self.host.forms if it[0] != "__check"}
        functions = {name: _eager.either(it.traced, it.eager) for name, it in self.forms.items()}
        # Generated functions choose between these two themselves, which spares a call.
        self.traced, self.eager = self.forms[""].traced, self.forms[""].eager
        self.function: Any = functions[""]
        self._seeded: Any = functions.get("__seeded")
        self._module: Any = functions.get("__module")
        self._tables: Any = functions.get("__tables")
        OPS[spec.name] = self

    def set_gradient(self, backward: str, **parts: Any) -> None:
        assert self.rule
        self.backward = backward
        self.rule.set_gradient(Gradient(**parts))

    def call(
        self,
        inputs: list[Any],
        attrs: list[Any],
        name: str | None = None,
        generator: torch.Generator | None = None,
    ) -> Any:
        """The function of an op that is random or stateful."""
        is_seeded = bool(self.seeds) and any(attrs[index] != 0 for index in self.seeds)
        key = self._key(is_seeded, generator)
        if (self.is_stateful or is_seeded) and _is_onnx_export():
            return self._for_onnx(inputs, attrs[: len(self.attrs)], key, "", name, SHARED)
        if self.is_stateful:
            return self.function(*inputs, *attrs, *key, name, self._lend(SHARED))
        if key[0] is not None:
            return self.function(*inputs, *attrs, *key)
        if self.has_gradient:
            seeded_key = self._seeded(*attrs[: len(self.attrs)], name, SHARED)
            return self.function(*inputs, *attrs, seeded_key)
        return self._seeded(*inputs, *attrs, name, self._lend(SHARED))

    def call_module(self, module: Any, inputs: list[Any], generator: torch.Generator | None) -> Any:
        """The call of such an op's module."""
        key, state = self._key(module._is_seeded, generator), module._state
        if (self.is_stateful or module._is_seeded) and _is_onnx_export():
            saved = module._kernel.save_state().hex()
            return self._for_onnx(inputs, module._read_attrs(), key, saved, None, state.token)
        if self.is_stateful:
            return self._module(*inputs, state.digest, *key, self._lend(state.token))
        if self.has_gradient:
            key = [self._module(state.digest, state.token)] if module._is_seeded else key
            sparse = [module.sparse] if self._has_rows else []
            return self.function(*inputs, *module._attrs, *sparse, *key)
        if module._is_seeded:
            return self._module(*inputs, state.digest, self._lend(state.token))
        attrs = module._portable_attrs()
        if attrs is None:
            return self._tables(*inputs, state.digest, *key, state.token)
        return self.function(*inputs, *attrs, *key)

    def _for_onnx(self, inputs: list[Any], attrs: Any, key: list[Any], *state: Any) -> Any:
        with_state = importlib.import_module("._export", __package__).with_state
        return with_state(self)(*inputs, *attrs, *(key or [None]), *state)

    def native(self, attrs: Sequence[Any]) -> Any:
        """Attrs as the extension takes them."""
        return each(list(attrs), dtype_name, torch.dtype) if self.has_dtypes else attrs

    def _key(self, is_seeded: bool, generator: torch.Generator | None) -> list[torch.Tensor | None]:
        """The key among a call's args: none, `None` for the next of its seeds, or a new one."""
        if generator is not None and is_seeded:
            raise ValueError(f"op {self.spec.name}: `generator` cannot be given with seeds")
        if is_seeded or not self.is_random:
            return [None] if is_seeded else []
        if generator is not None and generator is not torch.default_generator:
            refuse_recomputation(self.spec.name, "it does not restore a `generator`")
        # Naming the generator, even as `None`, keeps Inductor from drawing in its own way.
        return [torch.randint(2**63 - 1, (3,), generator=generator, device=_CPU)]

    def _lend(self, token: torch.Tensor) -> torch.Tensor:
        """An exported program may not update a constant."""
        return token.clone() if self.refs and torch.compiler.is_exporting() else token

    def fake(self, infer: Callable[..., Any], inputs: Sequence[Any], device: torch.device) -> Any:
        known = each(list(inputs), lambda it: (dtype_name(it.dtype), list(it.shape)))
        made = infer(tuple(known), _TRACER)

        def empty(output: Any) -> Any:
            if isinstance(output, list):
                return [empty(it) for it in output]
            if output is None:
                return None
            return torch.empty(output[1], dtype=getattr(torch, output[0]), device=device)

        if len(self.outputs) > 1:
            return tuple(empty(output) for output in made)
        return empty(made) if self.outputs else None


class Form:
    """One form of an op. One that `gives_key` has no inputs, and only takes a stream's next key."""

    def __init__(self, op: Op, suffix: str, gives_key: bool) -> None:
        self.op, self.gives_key, self._name = op, gives_key, op.name + suffix
        self.overload = getattr(_abi.OPERATORS, self._name).default
        self.names = [it.name for it in self.overload._schema.arguments]
        self.count = 0 if gives_key else len(op.inputs)
        self.is_owned = "_digest" in self.names
        self.changes_state = "_state" in self.names and suffix != "__tables"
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
        with torch._C.DisableTorchFunction():
            for tensor in flat(args[: self.count]):
                if isinstance(tensor, torch.Tensor) and not tensor.is_cpu:
                    self._meet(tensor.device)
        if self.op.rule and needs_no_autograd(args):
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
        return op.fake(infer, args[: self.count], device)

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


def _is_onnx_export() -> bool:
    is_traced = torch.compiler.is_exporting() and not torch.compiler.is_dynamo_compiling()
    return is_traced and torch.onnx.is_in_onnx_export()


def _showing_updates(overload: Any, refs: list[int]) -> Callable[..., Any]:
    """Inductor 2.16 lets a later update reach a `clone()` of what a custom op has updated. It is
    right after its own in-place ops, so one follows here, which writes no element."""

    def call(*args: Any) -> Any:
        results = overload(*args)
        if torch.compiler.is_compiling():
            for ref in present([args[index] for index in refs]):
                nowhere = ref.new_empty(0, dtype=torch.int64)
                torch.atleast_1d(ref.detach()).index_put_((nowhere,), ref.new_zeros(()))
        return results

    return call
