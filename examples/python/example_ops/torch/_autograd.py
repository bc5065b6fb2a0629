# fmt: off
# mypy: allow-untyped-calls
"""Makes an op's derivatives right, or errors. Opwright writes this file.

`torch.library.register_autograd` would not do: it drops forward-mode tangents in silence, and takes
no op that updates an input.
"""

import inspect
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch._functorch.utils import enable_single_level_autograd_function
from torch._subclasses.functional_tensor import FunctionalTensor
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction
from torch.utils.module_tracker import ModuleTracker

from ._convert import Layout, each, flat, grouped, layout, present

_TRACKER = ModuleTracker()


class _Levels(threading.local):
    waiting = 0
    """How many of `torch.func`'s levels wait for the results of the call that is being made."""


_LEVELS = _Levels()


@dataclass(frozen=True)
class Gradient:
    """How an op's gradient op is called."""

    covers: dict[int, int]
    """The inputs whose gradients it returns, and where among its results."""
    flows: list[int]
    """The outputs whose gradients it takes."""
    keep: Callable[[Any, Any], tuple[list[Any], list[Any]]]
    """Picks, from the forward args and outputs, the tensors and the other values that it takes."""
    call: Callable[[list[Any], list[Any], list[Any]], Any]
    """Calls it, given the outputs' gradients and what `keep` has picked."""
    constants: Sequence[int] = ()
    """The outputs that are not differentiable."""
    watched: Sequence[int] = ()
    """The saved outputs through which a second derivative would be lost. Autograd tracks them for
    the gradient op, so that it is an error instead, and callers get them detached."""
    rows: dict[int, int] = field(default_factory=dict)
    """The inputs of whose gradients it returns only some rows, and where it says which."""


class Rule:
    """What autograd does with one op. `inputs` and `outputs` are parts of its schema, and
    `sparse` is the position of that arg, if it has one."""

    def __init__(
        self, op: str, inputs: list[str], outputs: list[str], refs: list[int], sparse: int | None
    ) -> None:
        self.op, self.refs, self.outputs, self.sparse = op, refs, len(outputs), sparse
        self.inputs = [it.split()[-1] for it in inputs]
        self.has_lists = any("[]" in it for it in inputs + outputs)
        self.gradient: Gradient | None = None

    def kernel(self, overload: Any) -> Callable[..., Any]:
        """The kernel of a form of the op, for the dispatcher's `Autograd` key."""
        count, below = len(self.inputs), torch._C._after_autograd_keyset

        def kernel(keyset: Any, *args: Any) -> Any:
            if forward_ad._current_level >= 0:
                self._refuse_tangents(args[:count])
            if torch.is_grad_enabled() and torch._C._any_requires_grad(*args):
                if self.refs:
                    self._refuse_tracked_update(args[:count])
                if self.outputs:
                    return self._track(_Call(self, overload, keyset & below, args))
            with torch._C._AutoDispatchBelowAutograd():
                return overload.redispatch(keyset & below, *args)

        return kernel

    def _track(self, call: "_Call") -> Any:
        if not torch._C._are_functorch_transforms_active():
            return self._apply(call)
        # The dispatcher comes here once for each of `torch.func`'s levels.
        call.has_outer_levels = True
        with enable_single_level_autograd_function():
            return self._apply(call)

    def _apply(self, call: "_Call") -> Any:
        inputs = call.args[: len(self.inputs)]
        if not self.has_lists and self.outputs == 1:
            return _track(call, *inputs)
        outputs = grouped(_track(call, *flat(inputs)), call.output_layout)
        for index in self.gradient.watched if self.gradient and not _LEVELS.waiting else ():
            outputs[index] = each(outputs[index], torch.Tensor.detach)
        return tuple(outputs) if self.outputs > 1 else outputs[0]

    def _refuse_tangents(self, inputs: tuple[Any, ...]) -> None:
        if any(forward_ad.unpack_dual(it).tangent is not None for it in present(inputs)):
            raise NotImplementedError(f"op {self.op} has no forward-mode derivative")

    def _refuse_tracked_update(self, inputs: tuple[Any, ...]) -> None:
        """A leaf may be updated, as by an optimizer. No other history can pass through a `Ref`."""
        refs = present(inputs[index] for index in self.refs)
        if not any(it.is_floating_point() or it.is_complex() for it in refs):
            return
        for index, name in enumerate(self.inputs):
            tracked = (it for it in present([inputs[index]]) if it.requires_grad)
            if any(index not in self.refs or _has_history(it) for it in tracked):
                raise RuntimeError(
                    f"op {self.op}: it has no gradient and works in place, so autograd must not"
                    f" track input `{name}`: detach it, or use `torch.no_grad()`"
                )


def _has_history(tensor: torch.Tensor) -> bool:
    # The compiler checks a call first, and then traces it on copies, none of which is a leaf.
    return not tensor.is_leaf and not isinstance(tensor, FunctionalTensor)


@dataclass(slots=True)
class _Call:
    """What `_Tracked` needs beside the tensors, and what it tells its caller."""

    rule: Rule
    overload: Any
    keyset: Any
    args: tuple[Any, ...]
    has_outer_levels: bool = False
    output_layout: Layout = None

    def run(self) -> Any:
        with torch._C._AutoDispatchBelowAutograd():
            if not self.has_outer_levels:
                return self.overload.redispatch(self.keyset, *self.args)
            # Autograd has turned these off for its own level, and the outer ones need them.
            with torch.enable_grad(), forward_ad._set_fwd_grad_enabled(True):
                _LEVELS.waiting += 1
                try:
                    return self.overload.redispatch(self.keyset, *self.args)
                finally:
                    _LEVELS.waiting -= 1


@dataclass(slots=True)
class _Notes:
    """What the backward pass needs beside the tensors that are kept."""

    rule: Rule
    overload: Any
    values: list[Any] = field(default_factory=list)
    input_layout: Layout = None
    output_layout: Layout = None
    kept_layout: Layout = None
    blanks: Any = None
    """The shapes and dtypes of the outputs, if one that takes a gradient may be left without."""
    tables: Any = None
    """The shapes of the inputs whose gradients come in rows."""
    is_sparse: bool = False


class _Tracked(_SingleLevelFunction):
    """Autograd sees only bare tensors, so lists are spread out on the way in and out."""

    @staticmethod
    def forward(ctx: Any, call: _Call, *_tensors: torch.Tensor) -> Any:
        rule, made = call.rule, call.run()
        outputs = made if rule.outputs > 1 else [made]
        notes = ctx.notes = _Notes(rule, call.overload)
        if rule.has_lists:
            notes.input_layout = layout(call.args[: len(rule.inputs)])
            notes.output_layout = call.output_layout = layout(outputs)
        if gradient := rule.gradient:
            kept, notes.values = gradient.keep(call.args, outputs)
            notes.kept_layout = layout(kept) if rule.has_lists else None
            ctx.save_for_backward(*flat(kept))
            if rule.outputs > 1 or rule.has_lists:
                # Zeros for what is saved would cost as much as a kernel.
                ctx.set_materialize_grads(False)
                ctx.mark_non_differentiable(*present(outputs[it] for it in gradient.constants))
                notes.blanks = each(list(outputs), lambda it: (it.shape, it.dtype))
            if rule.sparse is not None:
                notes.tables = {it: getattr(call.args[it], "shape", None) for it in gradient.rows}
                # The dispatcher drops a last arg that has its default.
                notes.is_sparse = len(call.args) > rule.sparse and call.args[rule.sparse]
        return tuple(flat(outputs)) if rule.has_lists else made

    @staticmethod
    def backward(ctx: Any, *flat_grads: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        notes: _Notes = ctx.notes
        rule, gradient, needs = notes.rule, notes.rule.gradient, ctx.needs_input_grad[1:]
        is_needed = [any(flat([it])) for it in grouped(needs, notes.input_layout)]
        for index, name in enumerate(rule.inputs):
            if is_needed[index] and not (gradient and index in gradient.covers):
                problem = f"op {rule.op} has no gradient for input `{name}`"
                raise RuntimeError(f"{problem}, in the backward pass of {notes.overload}")
        assert gradient
        grads = grouped(flat_grads, notes.output_layout)
        for index in gradient.flows if notes.blanks else ():
            grads[index] = _or_zeros(grads[index], notes.blanks[index])
        made = gradient.call(grads, grouped(ctx.saved_tensors, notes.kept_layout), notes.values)
        made = made if type(made) is tuple else (made,)
        found = grouped([None] * len(needs), notes.input_layout)
        for index, position in gradient.covers.items():
            if is_needed[index] and index in gradient.rows:
                rows, shape = made[gradient.rows[index]], notes.tables[index]
                found[index] = _from_rows(made[position], rows, shape, notes.is_sparse)
            elif is_needed[index]:
                found[index] = made[position]
        return None, *flat(found)


_track: Callable[..., Any] = _Tracked.apply  # type: ignore[attr-defined]


def _or_zeros(grad: Any, blank: Any) -> Any:
    """An output's gradient, with zeros for each of its tensors that has got none."""
    if type(blank) is list:
        return [_or_zeros(*pair) for pair in zip(grad, blank, strict=True)]
    is_missing = grad is None and blank is not None
    return torch.zeros(blank[0], dtype=blank[1], device="cpu") if is_missing else grad


def _from_rows(values: Any, rows: Any, shape: torch.Size, is_sparse: bool) -> Any:
    if is_sparse:
        # The constructor's own check cannot be traced, and a row outside would corrupt memory.
        torch._assert_async(((rows >= 0) & (rows < shape[0])).all(), "a row is outside its table")
        return torch.ops.aten._sparse_coo_tensor_with_dims_and_tensors(
            1,
            len(shape) - 1,
            shape,
            rows[None].long(),
            values,
            dtype=values.dtype,
            layout=torch.sparse_coo,
            device=values.device,
        )
    return values.new_zeros(shape).index_add_(0, rows.long(), values)


def refuse_recomputation(op: str, cause: str) -> None:
    """Raises if activation checkpointing is running a call again, which would give other results."""
    if not _TRACKER.is_bw:
        return
    # A hook may call any op in the backward pass. Other libraries' checkpoints turn gradients on.
    frame, is_recomputing = inspect.currentframe(), torch.is_grad_enabled()
    while frame and (module := frame.f_globals.get("__name__")) != "torch.autograd.graph":
        frame, is_recomputing = frame.f_back, is_recomputing or module == "torch.utils.checkpoint"
    if is_recomputing:
        raise RuntimeError(
            f"op {op}: activation checkpointing cannot repeat its call, since {cause}, so the"
            " gradients would be wrong. Call it outside the checkpoint, and pass its results in"
        )
