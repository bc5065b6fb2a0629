"""Tests and times each op on calls that are made from its spec. Opwright writes this file."""

import importlib
import importlib.util
import statistics
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _native, _onnx_peer  # type: ignore[attr-defined, unused-ignore]
from ._calls import Call, Op, difference, named, tensors, widened
from ._signatures import OPS

__all__ = ["Report", "Timing", "bench", "check", "names"]

_LONGEST_CALL = 60


@dataclass(frozen=True)
class Report:
    """How far the tests of an op have got."""

    passed: int
    """The calls that ran, and passed every check."""
    refused: int
    """The calls that fit the spec, and that the kernel refused."""
    outside: int
    """The calls just outside the spec, each of which was refused."""
    slopes: int
    """The finite differences that confirmed the gradient."""
    compared: Mapping[str, int]
    """How many calls the reference, each host and each device have agreed on."""


@dataclass(frozen=True)
class Timing:
    """The median time of a call, in seconds."""

    inputs: str
    seconds: float
    reference_seconds: float | None


def names() -> list[str]:
    """The name of each op that can be tested."""
    return list(OPS)


def check(
    name: str,
    reference: Callable[..., object] | None = None,
    *,
    host: Literal["numpy", "torch"] = "numpy",
    tolerance: float | None = None,
    examples: Iterable[Mapping[str, object]] = (),
    adjust: Callable[..., Mapping[str, object]] | None = None,
    filter: Callable[..., object] | None = None,
    calls: int | None = None,
    seed: int = 0,
) -> Report:
    """Runs the op's generated tests, as `cargo test` does. Each call is also compared with the
    reference, with each other host that is installed, and with any kernel for PyTorch's GPU.

    Args:
        name: The op's name, such as `"RmsNorm"`.
        reference: A function that gives the right outputs. It takes the op's inputs and attrs, as
            `adjust` and `filter` do.
        host: Whose tensors the reference takes.
        tolerance: By how large a share of an output's largest element, or of 1, it may differ from
            the reference. By default 1e-6 for `float64`, 1e-4 for `float32`, 0.02 for `float16` and
            0.1 for `bfloat16`, and more for inputs of over 1,024 elements.
        examples: Args by name. Those with inputs are checked as they are, and those without fix
            some attrs of the generated calls.
        adjust: Returns, by name, the args that it changes to make a generated call valid.
        filter: Says whether a generated call is to be made.
        calls: How many calls to generate. By default, 200.
        seed: Picks other calls.

    Raises:
        AssertionError: With the smallest call that fails, or if no valid call is found.
    """
    op = named(OPS, name)
    others = _hosts(op)
    compared = dict.fromkeys([*(["reference"] if reference else []), *others], 0)

    def judge(args: Any, key: int, backward: Any) -> str | None:
        call = op.call(*args)
        effects = call.run(key)
        # A state may start from the system's randomness.
        if op.has_state and difference(call.run(key), effects, 0):
            return None
        if reference:
            is_compared, problem = _against(reference, host, call, effects, tolerance)
            compared["reference"] += is_compared
            if problem:
                return problem
        for other, peer in others.items():
            if peer.holds(call):
                compared[other] += 1
                if problem := peer.compare(call, key, effects, backward):
                    return str(problem)
        return None

    hints = _hints(op, examples, adjust, filter, calls)
    counts, failing, problem = _native._testing.check(op.spec, seed, hints, judge)
    if failing:
        source = str(op.call(*failing)).replace("\n", "\n    ")
        raise AssertionError(f"op {name}: {problem}\n\nThis call shows it:\n\n    {source}\n")
    if not problem and reference and not compared["reference"]:
        problem = f"op {name} is not tested, since no call could be compared with the reference"
    if problem:
        raise AssertionError(f"{problem}. Give `examples`, `adjust` or `filter`.")
    passed, refused, outside, slopes = counts
    return Report(passed, refused, outside, slopes, compared)


def bench(
    name: str,
    reference: Callable[..., object] | None = None,
    *,
    host: Literal["numpy", "torch"] = "numpy",
    sizes: Sequence[int] = (1 << 8, 1 << 16, 1 << 22),
    examples: Iterable[Mapping[str, object]] = (),
    adjust: Callable[..., Mapping[str, object]] | None = None,
    filter: Callable[..., object] | None = None,
) -> list[Timing]:
    """Times the op beside its reference, and prints a table. Build the package for release first.

    Args:
        name: The op's name, such as `"RmsNorm"`.
        reference: As for `check`, like `adjust` and `filter`.
        host: Whose function of the op is timed, and whose tensors the reference takes.
        sizes: About how many elements the inputs of each generated call have.
        examples: Args by name. If any have inputs, those are timed in place of generated calls.
    """
    op, examples = named(OPS, name), list(examples)
    peer = _torch(op) if host == "torch" else None

    def measure(*args: Any) -> Timing:
        call = op.call(*args)
        inputs = ", ".join(f"{it.dtype}{list(it.shape)}" for it in tensors(call.inputs))
        call = peer.converted(call) if peer else call
        functions = [peer.function if peer else op.function, *([reference] if reference else [])]
        ours, *theirs = _seconds([call.bound(it) for it in functions])
        return Timing(inputs, ours, theirs[0] if theirs else None)

    if whole := [it for it in examples if any(name in it for name in op.inputs)]:
        timings = [measure(*_native._testing.completed(op.spec, op.native(it))) for it in whole]
    else:
        hints, timings, last = _hints(op, examples, adjust, filter, None), [], (1, 0.0)
        for size in sorted(sizes):
            # The work of some ops grows as the square of their inputs.
            if last[1] * (size / last[0]) ** 2 > _LONGEST_CALL:
                print(f"A call with {size:,} elements may take too long, and is left out.")
            elif timing := _native._testing.with_sized_call(op.spec, size, hints, measure):
                timings.append(timing)
                last = size, max(timing.seconds, timing.reference_seconds or 0)
    if not timings:
        raise ValueError(f"op {name}: no valid call is found. Give `examples` or `adjust`.")
    print(f"| Inputs | {name}, µs | Reference, µs | Speed-up |\n|---|---|---|---|")
    for it in timings:
        theirs = it.reference_seconds
        ratio = f"{theirs * 1e6:,.1f} | {theirs / it.seconds:.1f}×" if theirs else " | "
        print(f"| {it.inputs} | {it.seconds * 1e6:,.1f} | {ratio} |")
    return timings


def _hints(op: Op, examples: Any, adjust: Any, admits: Any, calls: int | None) -> tuple[Any, ...]:
    def adjusted(*args: Any) -> Any:
        return op.native(op.call(*args).bound(adjust)())

    def is_admitted(*args: Any) -> Any:
        return op.call(*args).bound(admits)()

    return [op.native(it) for it in examples], adjust and adjusted, admits and is_admitted, calls


def _torch(op: Op) -> Any:
    return importlib.import_module(".torch._compare", __package__).Peer(op)


def _hosts(op: Op) -> dict[str, Any]:
    """The other hosts that are installed, and that have the op."""
    peers = {}
    if importlib.util.find_spec("torch") and (peer := _torch(op)).module:
        peers = {"torch": peer, **peer.devices()}
    if not op.spec.onnx_obstacle and all(map(importlib.util.find_spec, ["onnx", "onnxruntime"])):
        peers["onnx"] = _onnx_peer.Peer(op)
    return peers


def _against(
    reference: Any, host: str, call: Call, effects: Any, tolerance: float | None
) -> tuple[bool, str | None]:
    """Whether the reference has had its say on a call, and any problem that it shows."""
    peer = _torch(call.op) if host == "torch" else None
    if peer and not peer.holds(call):
        return False, None
    problem, terms = None, max((it.size for it in tensors(call.inputs)), default=0)
    # In a narrow dtype, the reference may be the one that rounds badly, or may not run at all.
    for convert in (widened, np.copy):
        given = call.converted(lambda it: convert(it.copy()))  # noqa: B023
        given = peer.converted(given) if peer else given
        run = given.bound(reference)
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                due = given.effects(run())
        except Exception as error:  # noqa: BLE001
            # Few functions are written with empty tensors in mind.
            if any(it.size == 0 for it in tensors([*call.inputs, *effects.values()])):
                return False, None
            problem = problem or f"the reference raises {type(error).__name__}: {error}"
            continue
        due = peer.arrays(due) if peer else due
        if not (change := difference(effects, due, tolerance, terms)):
            return True, None
        problem = problem or f"{change} as in the reference"
    return True, problem


def _seconds(calls: Sequence[Callable[[], object]], rounds: int = 7) -> list[float]:
    """The median time of each call. They take turns, so that noise falls on all alike."""

    def timed(call: Callable[[], object], count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        return (time.perf_counter() - start) / count

    counts = [max(1, int(0.03 / max(min(timed(it, 1), timed(it, 1)), 1e-7))) for it in calls]
    times = [[timed(*pair) for pair in zip(calls, counts, strict=True)] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]
