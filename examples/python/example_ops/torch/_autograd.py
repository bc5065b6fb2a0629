# fmt: off
# mypy: allow-untyped-calls
"""Makes an op's derivatives right, or errors. Opwright writes this file.

`torch.library.register_autograd` would not do: it drops forward-mode tangents in silence, and takes
no op that updates an input.
"""

import inspect
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import torch
from torch._functorch.utils import enable_single_level_autograd_function
from torch._subclasses.functional_tensor import FunctionalTensor
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction
from torch.overrides import has_torch_function
from torch.utils.module_tracker import ModuleTracker

from ._convert import Layout, each, flat, grouped, layout, present
from ._rows import from_rows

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
    sparse: int = 0
    """If there are any of those, the position of the arg that asks for sparse ones."""


class Rule:
    """What autograd does with one op. `inputs` and `outputs` are parts of its schema."""

    def __init__(self, op: str, inputs: list[Any], outputs: list[Any], refs: list[int]) -> None:
        self.op, self.refs, self.outputs = op, refs, len(outputs)
        self.inputs = [it.name for it in inputs]
        self.has_lists = any(isinstance(it.type, torch.ListType) for it in inputs + outputs)
        self.gradient: Gradient | None = None
        self.uncovered = list(range(len(inputs)))

    def set_gradient(self, gradient: Gradient) -> None:
        self.gradient = gradient
        self.uncovered = [it for it in self.uncovered if it not in gradient.covers]

    def kernel(self, overload: Any) -> Callable[..., Any]:
        """The kernel of a form of the op, for the dispatcher's `Autograd` key."""
        count, below = len(self.inputs), torch._C._after_autograd_keyset

        def kernel(keyset: Any, *args: Any) -> Any:
            if forward_ad._current_level >= 0:
                self._refuse_tangents(args[:count])
            is_tracked = torch.is_grad_enabled() and torch._C._any_requires_grad(*args)
            if is_tracked and self.refs:
                self._refuse_tracked_update(args[:count])
            # The dispatcher comes here once for each of `torch.func`'s levels.
            has_outer_levels = is_tracked and torch._C._are_functorch_transforms_active()
            _LEVELS.waiting += has_outer_levels
            try:
                with torch._C._AutoDispatchBelowAutograd():
                    made = overload.redispatch(keyset & below, *args)
            finally:
                _LEVELS.waiting -= has_outer_levels
            if not (is_tracked and self.outputs):
                return made
            with enable_single_level_autograd_function() if has_outer_levels else nullcontext():
                return self.track(overload, made, args)

        return kernel

    def track(self, overload: Any, made: Any, args: tuple[Any, ...]) -> Any:
        """Has autograd record that a form of the op has `made` its results of these args."""
        notes, inputs, gradient = _Notes(), args[: len(self.inputs)], self.gradient
        notes.rule, notes.overload = self, overload
        if not (self.has_lists or (gradient and gradient.watched)):
            return _track((notes, made, args), *inputs)
        outputs = grouped(_track((notes, made, args), *flat(inputs)), notes.output_layout)
        for index in gradient.watched if gradient and not _LEVELS.waiting else ():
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


def needs_no_autograd(inputs: Sequence[Any]) -> bool:
    """Whether a call can be spared our autograd kernel, which takes longer than all else."""
    tensors = present(inputs)
    return not (
        # The dispatcher takes other sequences for lists, and finds the tensors in them.
        any(not isinstance(it, torch.Tensor) for it in tensors)
        or has_torch_function(tensors)
        or (torch.is_grad_enabled() and any(it.requires_grad for it in tensors))
        or forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
    )


def _has_history(tensor: torch.Tensor) -> bool:
    # The compiler checks a call first, and then traces it on copies, none of which is a leaf.
    return not tensor.is_leaf and not isinstance(tensor, FunctionalTensor)


class _Notes:
    """What the backward pass needs beside the tensors that are kept. Most calls set few of these."""

    rule: Rule
    overload: Any
    values: list[Any]
    input_layout: Layout = None
    output_layout: Layout = None
    kept_layout: Layout = None
    blanks: Any = None
    """The shape, dtype and device of each output, if one may get a gradient and another none."""
    tables: Any = None
    """The shapes of the inputs whose gradients come in rows."""
    is_sparse = False


class _Tracked(_SingleLevelFunction):
    """Autograd sees only bare tensors, so lists are spread out on the way in and out."""

    @staticmethod
    def forward(ctx: Any, call: tuple[_Notes, Any, Any], *_tensors: torch.Tensor) -> Any:
        notes, made, args = call
        ctx.notes, rule = notes, notes.rule
        outputs = made if rule.outputs > 1 else [made]
        if rule.has_lists:
            notes.input_layout = layout(args[: len(rule.inputs)])
            notes.output_layout, made = layout(outputs), tuple(flat(outputs))
        if not (gradient := rule.gradient):
            return made
        kept, notes.values = gradient.keep(args, outputs)
        if rule.has_lists:
            notes.kept_layout, kept = layout(kept), flat(kept)
        ctx.save_for_backward(*kept)
        if rule.outputs > 1 or rule.has_lists:
            # Zeros for what is saved would cost as much as a kernel.
            ctx.set_materialize_grads(False)
            constants = [outputs[it] for it in gradient.constants if outputs[it] is not None]
            ctx.mark_non_differentiable(*(flat(constants) if rule.has_lists else constants))
            if rule.has_lists or rule.outputs - len(gradient.constants) > 1:
                notes.blanks = each(list(outputs), lambda it: (it.shape, it.dtype, it.device))
        if gradient.rows:
            notes.tables = {it: args[it].shape for it in gradient.rows if args[it] is not None}
            # The dispatcher drops a last arg that has its default.
            notes.is_sparse = len(args) > gradient.sparse and args[gradient.sparse]
        return made

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> tuple[torch.Tensor | None, ...]:
        notes: _Notes = ctx.notes
        rule, gradient, kept = notes.rule, notes.rule.gradient, ctx.saved_tensors
        is_needed = ctx.needs_input_grad[1:]
        found: list[Any] = [None] * len(is_needed)
        if rule.has_lists:
            is_needed = [any(flat([it])) for it in grouped(is_needed, notes.input_layout)]
            found, kept = grouped(found, notes.input_layout), grouped(kept, notes.kept_layout)
        for index in rule.uncovered:
            if is_needed[index]:
                problem = f"op {rule.op} has no gradient for input `{rule.inputs[index]}`"
                raise RuntimeError(f"{problem}, in the backward pass of {notes.overload}")
        assert gradient
        given: Any = grads
        if notes.blanks:
            given = grouped(grads, notes.output_layout)
            for index in gradient.flows:
                given[index] = _or_zeros(given[index], notes.blanks[index])
        elif gradient.flows and grads[gradient.flows[0]] is None:
            return None, *found
        made = gradient.call(given, kept, notes.values)
        made = made if type(made) is tuple else (made,)
        for index, position in gradient.covers.items():
            if is_needed[index] and index in gradient.rows:
                rows, shape = made[gradient.rows[index]], notes.tables[index]
                found[index] = from_rows(made[position], rows, shape, notes.is_sparse)
            elif is_needed[index]:
                found[index] = made[position]
        return None, *(flat(found) if rule.has_lists else found)


_track: Callable[..., Any] = _Tracked.apply  # type: ignore[attr-defined]


def _or_zeros(grad: Any, blank: Any) -> Any:
    """An output's gradient, with zeros for each of its tensors that has got none."""
    if type(blank) is list:
        return [_or_zeros(*pair) for pair in zip(grad, blank, strict=True)]
    is_missing = grad is None and blank is not None
    return torch.zeros(blank[0], dtype=blank[1], device=blank[2]) if is_missing else grad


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
