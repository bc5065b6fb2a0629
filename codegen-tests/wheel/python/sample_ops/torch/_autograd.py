# fmt: off
# mypy: allow-untyped-calls
"""Makes an op's derivatives right, or errors. Opwright writes this file.

`torch.library.register_autograd` would not do: it drops forward-mode tangents in silence, and takes
no op that updates an input.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch._subclasses.functional_tensor import FunctionalTensor
from torch.autograd import forward_ad
from torch.utils.module_tracker import ModuleTracker

from ._convert import Layout, flat, grouped, layout

_TRACKER = ModuleTracker()


@dataclass(frozen=True)
class Gradient:
    """How an op's gradient op is called."""

    covers: list[int]
    """The inputs whose gradients it returns."""
    flows: list[int]
    """The outputs whose gradients it takes."""
    keep: Callable[[Any, Any], tuple[list[Any], list[Any]]]
    """Picks, from the forward args and outputs, the tensors and the other values that it takes."""
    call: Callable[[list[Any], list[Any], list[Any]], Any]
    """Calls it, given the outputs' gradients and what `keep` has picked."""


class Rule:
    """What autograd does with one op. `inputs` and `outputs` are parts of its schema."""

    def __init__(self, op: str, inputs: list[str], outputs: list[str], refs: list[int]) -> None:
        self.op, self.refs, self.outputs = op, refs, len(outputs)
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
        if torch._C._are_functorch_transforms_active():
            problem = "`torch.func` cannot differentiate it: use `torch.autograd`"
            raise NotImplementedError(f"op {self.op} is a custom op, and {problem}")
        inputs = call.args[: len(self.inputs)]
        if not self.has_lists:
            return _Tracked.apply(call, *inputs)
        outputs = grouped(_Tracked.apply(call, *flat(inputs)), call.output_layout)
        return tuple(outputs) if self.outputs > 1 else outputs[0]

    def _refuse_tangents(self, inputs: tuple[Any, ...]) -> None:
        if any(forward_ad.unpack_dual(it).tangent is not None for it in flat(inputs)):
            raise NotImplementedError(f"op {self.op} has no forward-mode derivative")

    def _refuse_tracked_update(self, inputs: tuple[Any, ...]) -> None:
        """A leaf may be updated, as by an optimizer. No other history can pass through a `Ref`."""
        refs = flat(inputs[index] for index in self.refs)
        if not any(it.is_floating_point() or it.is_complex() for it in refs):
            return
        for index, name in enumerate(self.inputs):
            tracked = (it for it in flat([inputs[index]]) if it.requires_grad)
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
    output_layout: Layout = None


class _Tracked(torch.autograd.Function):
    """Autograd sees only bare tensors, so lists are spread out on the way in and out."""

    @staticmethod
    def forward(ctx: Any, call: _Call, *_tensors: torch.Tensor) -> Any:
        rule, input_layout, kept_layout, values = call.rule, None, None, None
        with torch._C._AutoDispatchBelowAutograd():
            made = call.overload.redispatch(call.keyset, *call.args)
        outputs = made if rule.outputs > 1 else [made]
        if rule.has_lists:
            input_layout, call.output_layout = (
                layout(call.args[: len(rule.inputs)]),
                layout(outputs),
            )
        if gradient := rule.gradient:
            kept, values = gradient.keep(call.args, outputs)
            kept_layout = layout(kept) if rule.has_lists else None
            ctx.save_for_backward(*flat(kept))
            if len(gradient.flows) < rule.outputs:
                others = (it for index, it in enumerate(outputs) if index not in gradient.flows)
                ctx.mark_non_differentiable(*flat(others))
        ctx.notes = rule, call.overload, values, input_layout, call.output_layout, kept_layout
        return tuple(flat(outputs)) if rule.has_lists else made

    @staticmethod
    def backward(ctx: Any, *grads: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        rule, overload, values, input_layout, output_layout, kept_layout = ctx.notes
        needs, covers = ctx.needs_input_grad[1:], rule.gradient.covers if rule.gradient else []
        for index, need in enumerate(grouped(needs, input_layout)):
            if index not in covers and any(flat([need])):
                problem = f"op {rule.op} has no gradient for input `{rule.inputs[index]}`"
                raise RuntimeError(f"{problem}, in the backward pass of {overload}")
        kept = grouped(ctx.saved_tensors, kept_layout)
        made = rule.gradient.call(grouped(grads, output_layout), kept, values)
        found = grouped([None] * len(needs), input_layout)
        for index, grad in zip(covers, [made] if len(covers) == 1 else made, strict=True):
            found[index] = grad
        return None, *flat(found)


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
