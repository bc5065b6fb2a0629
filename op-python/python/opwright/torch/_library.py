# fmt: off
# mypy: allow-untyped-calls
"""Registers ops with `torch.library`. Opwright writes this file.

An op has up to four forms. Its kernel is found by its attrs or by a module's token, and a form
that changes a state is an effect, which PyTorch's compilers neither drop, merge nor repeat.

| Form | Its args after the inputs | For |
|---|---|---|
| `name` | attrs, key, name and token | Any op. The key if it is random, the rest if it is stateful |
| `name__seeded` | attrs, name, token | A function's call with seeds |
| `name__module` | digest, key, token | A module with a state. The key if it is also random |
| `name__tables` | digest, key, token | A random module with no state, but with tables to keep |
"""

import functools
import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch

from . import _autocast, _eager, _vmap
from ._autograd import Gradient, Rule, refuse_recomputation
from ._convert import dtype_name, each, for_torch, present, wrong_device
from ._tracing import Tracer

_NAMESPACE = __name__.split(".")[-3]
_LIBRARY = torch.library.Library(_NAMESPACE, "FRAGMENT")
_CPU = torch.device("cpu")
_TRACER = Tracer()


def _token(number: int) -> torch.Tensor:
    """Stands for a kernel in a schema. As a tensor, it lets equal modules share compiled code."""
    with torch.inference_mode(False):
        return torch.tensor(number, device="cpu")


SHARED = _token(0)
"""The token of the states that functions keep."""


class _State:
    """The kernel of one module. Its token finds it, and its digest finds its attrs."""

    def __init__(self, kernel: Any) -> None:
        number = next(_NUMBERS)
        self.kernel, self.digest, self.token = kernel, kernel.digest(), _token(number)
        _STATES[number] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _State, (self.kernel,)


_STATES: weakref.WeakValueDictionary[int, _State] = weakref.WeakValueDictionary()
_NUMBERS = itertools.count(1)


class Op:
    """One op. `inputs`, `attrs` and `outputs` are the parts of its schema, and `seeds` are the
    positions of `seed` and `seed2` among the attrs. An op that `has_rows` in its gradient takes
    `sparse` after its attrs."""

    def __init__(
        self,
        spec: Any,
        name: str,
        inputs: list[str],
        attrs: list[str],
        outputs: list[str],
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
        self.spec, self.name, self.inputs, self.outputs = spec, name, inputs, outputs
        self.is_stateful, self.is_random, self.has_gradient = stateful, random, has_gradient
        self.attrs, self._seeds, self._has_rows = attrs, seeds, has_rows
        self._batched, self._promotions = batched, promotions
        self._refs = [index for index, it in enumerate(inputs) if "!" in it]
        self._has_dtypes = any(it.startswith("ScalarType") for it in attrs)
        self._rule = Rule(spec.name, inputs, outputs, self._refs) if differentiable else None

        # PyTorch takes no op that updates an input as an effect, so that one updates its token too.
        token = "Tensor(state!) _state" if self._refs else "Tensor _state"
        key = ["Tensor? _key" if stateful else "Tensor _key"] if random else []
        named, owned = ["str? name", token], ["str _digest", *key, token]
        if stateful:
            self.function = self._define("", [*attrs, *key, *named], is_effect=True)
            self._module = self._define("__module", owned, is_effect=True)
            return
        # No arg without a default may follow one that has one.
        option = ["bool sparse" if random else "bool sparse=False"] if has_rows else []
        self.function = self._define("", [*attrs, *option, *key])
        if seeds:
            define = self._define_key if has_gradient else self._define_effect
            self._seeded = define("__seeded", [*attrs, *named])
            self._module = define("__module", ["str _digest", token])
        if random and not has_gradient:
            self._tables = self._define("__tables", ["str _digest", *key, "Tensor _state"])

    def set_gradient(self, **parts: Any) -> None:
        assert self._rule
        self._rule.set_gradient(Gradient(**parts))

    def call(
        self,
        inputs: list[Any],
        attrs: list[Any],
        name: str | None = None,
        generator: torch.Generator | None = None,
    ) -> Any:
        """The function of an op that is random or stateful."""
        is_seeded = bool(self._seeds) and any(attrs[index] != 0 for index in self._seeds)
        key = self._key(is_seeded, generator)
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

    def native(self, attrs: Sequence[Any]) -> Any:
        """Attrs as the extension takes them."""
        return each(list(attrs), dtype_name, torch.dtype) if self._has_dtypes else attrs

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
        return token.clone() if self._refs and torch.compiler.is_exporting() else token

    def _define(self, suffix: str, further: list[str], is_effect: bool = False) -> Any:
        """Registers a form, whose `further` args follow the inputs."""
        count, find = len(self.inputs), self._finder(further, is_effect)
        key = next((count + at for at, it in enumerate(further) if it.endswith(" _key")), None)
        call = for_torch(self.spec, find, key)

        def update(*args: Any) -> Any:
            refs = present(args[index] for index in self._refs)
            if any(it.is_neg() or it.is_conj() for it in refs):
                raise ValueError(
                    f"op {self.spec.name}: it cannot update a negated or conjugate view"
                )
            torch.autograd.graph.increment_version(refs)
            return call(*args)

        def fake(*args: Any) -> Any:
            if further[:1] == ["str _digest"]:
                states = (it for it in _STATES.values() if it.digest == args[count])
                infer = self._live(next(states, None)).symbolic
            else:
                attrs = self.native(args[count : count + len(self.attrs)])
                infer = functools.partial(self.spec.symbolic, tuple(attrs))
            return self._fake(infer, args[:count])

        results = self.outputs[0] if len(self.outputs) == 1 else f"({', '.join(self.outputs)})"
        name, schema = self.name + suffix, f"({', '.join(self.inputs + further)}) -> {results}"
        is_pure = not (is_effect or self._refs)
        is_effect = is_effect and not self._refs
        overload = _register(name, schema, update if self._refs else call, fake, is_effect)
        for lazy_view in ["Conjugate", "Negative"] if self._refs else []:
            # PyTorch's own handling of these would take the op's result for the updated input.
            _LIBRARY.impl(name, torch.library.fallthrough_kernel, lazy_view)
        if self._rule:
            _LIBRARY.impl(name, self._rule.kernel(overload), "Autograd", with_keyset=True)
        if self._promotions:
            _LIBRARY.impl(name, _autocast.kernel(overload, self._promotions), _autocast.KEY)
        if is_pure and self.outputs:
            # The calls of a random op must each draw from the start of their key.
            mapped = _vmap.rule(self.spec.name, overload, () if self.is_random else self._batched)
            torch.library.register_vmap(overload, mapped, lib=_LIBRARY)
        updated = [at for at, it in enumerate(self.inputs + further) if "!" in it]
        if updated:
            return _showing_updates(overload, updated)
        track = functools.partial(self._rule.track, overload) if self._rule else None
        return _eager.shortcut(call, overload, track)

    def _define_effect(self, suffix: str, further: list[str]) -> Any:
        return self._define(suffix, further, is_effect=True)

    def _define_key(self, suffix: str, args: list[str]) -> Any:
        """Registers a form that only takes the next key, which the gradient op will need too."""
        find: Any = self._finder(args, is_effect=True)
        return _register(
            self.name + suffix,
            f"({', '.join(args)}) -> Tensor",
            lambda *args: torch.tensor(find(*args).next_key(), device="cpu"),
            lambda *_: torch.empty(3, dtype=torch.int64, device="cpu"),
            is_effect=True,
        )

    def _finder(self, further: list[str], is_effect: bool) -> Callable[..., Any] | None:
        """The function that finds a form's kernel from its `further` args, unless they are attrs."""
        spec, is_owned = self.spec, further[:1] == ["str _digest"]
        if not (is_owned or is_effect or self._has_dtypes):
            return None
        cause = "it has a state" if self.is_stateful else "its seeds give each draw only once"

        def find(*args: Any) -> Any:
            if is_effect:
                refuse_recomputation(spec.name, cause)
            if is_owned:
                state = _STATES.get(int(args[-1]))
                return self._live(state if state and state.digest == args[0] else None)
            name = args[-2] if is_effect else None
            return spec.shared(name, *self.native(args[: len(self.attrs)]))

        return find

    def _live(self, state: _State | None) -> Any:
        if state is None:
            problem = "the module that held its state is gone, or is in another process"
            raise RuntimeError(f"op {self.spec.name}: {problem}")
        return state.kernel

    def _fake(self, infer: Callable[..., Any], inputs: tuple[Any, ...]) -> Any:
        # As for any op, meta tensors give meta tensors, and a scalar on the CPU goes with them.
        tensors = [it for it in present(inputs) if it.ndim or not it.is_cpu]
        device = "meta" if tensors and all(it.is_meta for it in tensors) else "cpu"
        for tensor in tensors:
            if tensor.device.type != device:
                raise wrong_device(self.spec, tensor)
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


def _register(
    name: str, schema: str, kernel: Callable[..., Any], fake: Callable[..., Any], is_effect: bool
) -> Any:
    qualified = f"{_NAMESPACE}::{name}"
    _LIBRARY.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
    _LIBRARY.impl(name, kernel, "CompositeExplicitAutograd")
    torch.library.register_fake(qualified, fake, lib=_LIBRARY)
    if is_effect:
        _LIBRARY._register_effectful_op(qualified, torch._library.effects.EffectType.ORDERED)
    return getattr(getattr(torch.ops, _NAMESPACE), name).default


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
