"""Jobs off the main path, each beside its peer and at ten times its size: corners.py [JOB...]"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import tensorflow as tf
from common import (
    PROGRAM,
    Targets,
    compared,
    print_machine,
    print_table,
    run_process,
    seconds_per_call,
)
from gensim.models import KeyedVectors

import opwright
from opwright import ops, word2vec
from sample_ops import ops as sample

Call = Callable[[], object]
Job = Callable[[int], list[Call]]
LABELS = np.zeros((8, 1), np.int64)
scratch = TemporaryDirectory()
FOLDER = Path(scratch.name)
targets = Targets()


def fixed_unigram(
    classes: int, is_new: bool, source: Callable[[Any], dict[str, Any]]
) -> list[Call]:
    """TensorFlow builds a kernel for each new seed, and otherwise finds the last one again."""
    attrs = {"true_classes": LABELS, "num_true": 1, "num_sampled": 8, "unique": False}
    attrs |= {"range_max": classes, "distortion": 0.75, **source(np.arange(classes, 0.0, -1))}
    seeds = count(1, int(is_new))
    theirs = tf.raw_ops.FixedUnigramCandidateSampler

    # Our function keeps its tables for a new seed, so only the class builds them again.
    def build(true_classes: Any, **attrs: Any) -> object:
        return ops.FixedUnigramCandidateSampler(**attrs)(true_classes)

    functions: list[Any] = [build if is_new else ops.fixed_unigram_candidate_sampler, theirs]
    return [partial(lambda call: call(**attrs, seed=next(seeds)), it) for it in functions]


def as_list(weights: Any) -> dict[str, Any]:
    return {"unigrams": weights.tolist()}


def as_file(weights: Any) -> dict[str, Any]:
    path = FOLDER / f"{len(weights)}.csv"
    path.write_text("".join(f"w{rank},{weight:.0f}\n" for rank, weight in enumerate(weights)))
    return {"vocab_file": str(path)}


def strings(size: int) -> list[Call]:
    words = [f"wörd number {index}" for index in range(size)]
    return [partial(sample.shout, words), lambda: tf.strings.upper(words).numpy()]


def models(words: int, dim: int) -> tuple[word2vec.Model, Any]:
    theirs = KeyedVectors(dim)
    vectors = np.random.default_rng(words).standard_normal((words, dim), np.float32)
    theirs.add_vectors([f"w{index}" for index in range(words)], vectors)
    theirs.save_word2vec_format(FOLDER / "start.bin", binary=True)
    return word2vec.load(FOLDER / "start.bin"), theirs


def saving(suffix: str, words: int) -> list[Call]:
    (ours, theirs), path = models(words, 100), FOLDER / f"{words}{suffix}"
    return [
        partial(ours.save, path),
        partial(theirs.save_word2vec_format, path, binary=suffix == ".bin"),
    ]


def loading(suffix: str, words: int) -> list[Call]:
    saving(suffix, words)[0]()
    path = FOLDER / f"{words}{suffix}"
    theirs = partial(KeyedVectors.load_word2vec_format, path, binary=suffix == ".bin")
    return [partial(word2vec.load, path), theirs]


def nearest(words: int) -> list[Call]:
    ours, theirs = models(words, 100)
    assert [it[0] for it in ours.nearest("w7", 10)] == [it[0] for it in theirs.most_similar("w7")]
    return [partial(ours.nearest, "w7", 10), partial(theirs.most_similar, "w7")]


def nearest_program(words: int) -> list[Call]:
    models(words, 100)
    path = (FOLDER / "start.bin").rename(FOLDER / f"program-{words}.bin")
    load = f"KeyedVectors.load_word2vec_format({json.dumps(str(path))}, binary=True)"
    script = f"from gensim.models import KeyedVectors; {load}.most_similar('w7')"
    commands: list[Any] = [
        [PROGRAM, "word2vec", "nearest", path, "w7"],
        [sys.executable, "-c", script],
    ]
    return [partial(run_process, command) for command in commands]


# Each job's peer, its larger size, and its calls at a size.
JOBS: dict[str, tuple[str, int, Job]] = {
    "FixedUnigram, built from a list": (
        "TensorFlow",
        10**6,
        lambda n: fixed_unigram(n, True, as_list),
    ),
    "FixedUnigram, built from a file": (
        "TensorFlow",
        10**6,
        lambda n: fixed_unigram(n, True, as_file),
    ),
    "FixedUnigram's function, again": (
        "TensorFlow",
        10**6,
        lambda n: fixed_unigram(n, False, as_list),
    ),
    "Strings in and out": ("TensorFlow", 10**6, strings),
    "Saving vectors as text": ("gensim", 30_000, partial(saving, ".txt")),
    "Loading vectors from text": ("gensim", 30_000, partial(loading, ".txt")),
    "Saving binary vectors": ("gensim", 200_000, partial(saving, ".bin")),
    "Loading binary vectors": ("gensim", 200_000, partial(loading, ".bin")),
    "`nearest`": ("gensim", 10**6, nearest),
    "`opwright word2vec nearest`": ("gensim", 200_000, nearest_program),
}


def jobs(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        peer, size, calls = JOBS[name]
        small = seconds_per_call(calls(size // 10), rounds=3)
        large = seconds_per_call(calls(size), rounds=3)
        for at, (ours, theirs) in ((size // 10, small), (size, large)):
            targets.at_least(f"{name} at {at:,}", theirs / ours, 1)
        # The larger job outgrows the caches, which the peer's growth shows too.
        growth, their_growth = large[0] / small[0], large[1] / small[1]
        targets.at_most(f"growth of {name}", growth, 1.3 * max(10, their_growth))
        ratios = [compared(*small)[2], f"{growth:.1f}× / {their_growth:.1f}×"]
        yield [name, peer, f"{size:,}", *compared(*large), *ratios]


def interrupts() -> Iterator[list[str]]:
    """How long a call that would take many seconds goes on after Ctrl-C."""
    model, _ = models(100_000, 200)
    questions = np.random.default_rng(1).integers(100_000, size=(60_000, 4))
    np.savetxt(FOLDER / "questions", questions, fmt="w%d", header=": all", comments="")
    g = opwright.Graph()
    x = g.constant(np.ones(1_000_000, np.complex128))
    for _ in range(5_000):
        x = g.real_div(x, x)
    calls: dict[str, Call] = {
        "`evaluate` on 100,000 words": partial(model.evaluate, FOLDER / "questions"),
        "`Session.run` of 5,000 large nodes": partial(opwright.Session(g).run, x),
        "A unique sample of 2²⁴ classes": partial(
            ops.LogUniformCandidateSampler(1, 2**24, True, 2**24), [[0]]
        ),
    }
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name, call in calls.items():
        waits = []
        for head_start in (0.3, 0.52, 0.74, 0.96):
            threading.Timer(head_start, os.kill, (os.getpid(), signal.SIGINT)).start()
            start = time.perf_counter()
            with contextlib.suppress(KeyboardInterrupt):
                call()
            waits.append(time.perf_counter() - start - head_start)
        targets.at_most(f"seconds that {name} goes on", max(waits), 0.5)
        yield [name, f"{max(waits):.2f}"]


def imports() -> Iterator[list[str]]:
    for ours, theirs in [
        ("opwright", "numpy"),
        ("opwright", "gensim"),
        ("opwright.torch", "torch"),
    ]:
        calls = [
            partial(run_process, [sys.executable, "-c", f"import {it}"]) for it in (ours, theirs)
        ]
        times = seconds_per_call(calls, rounds=5)
        yield [f"`import {ours}`", f"`import {theirs}`", *(f"{it:.2f}" for it in times)]


if __name__ == "__main__":
    print_machine()
    wanted = [it for it in JOBS if any(word in it for word in sys.argv[1:] or [""])]
    header = ["Job", "Peer", "Size", "Opwright, µs", "Peer, µs", "Speed-up", "At a tenth", "Growth"]
    print_table(header, jobs(wanted))
    if not sys.argv[1:] or "interrupt" in sys.argv:
        print_table(["Call", "Longest of four waits after Ctrl-C, s"], interrupts())
    if not sys.argv[1:] or "start" in sys.argv:
        print_table(["Job", "Peer", "Opwright, s", "Peer, s"], imports())
    targets.finish()
