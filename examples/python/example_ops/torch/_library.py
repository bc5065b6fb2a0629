# fmt: off
# mypy: allow-untyped-calls
"""What an op's function and its module call. Opwright writes this file."""

import importlib
from collections.abc import Sequence
from typing import Any

import torch

from . import _abi, _autocast, _eager
from ._autograd import Gradient, Rule, refuse_recomputation
from ._convert import dtype_name, each
from ._forms import Form

_CPU = torch.device("cpu")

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


def _is_onnx_export() -> bool:
    is_traced = torch.compiler.is_exporting() and not torch.compiler.is_dynamo_compiling()
    return is_traced and torch.onnx.is_in_onnx_export()
