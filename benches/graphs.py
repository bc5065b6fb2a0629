"""Graphs and the math ops, from Python, beside TensorFlow and NumPy."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf
from common import Targets, compared, headline, print_machine, print_table, seconds_per_call

import opwright
from opwright import ops

v1 = tf.compat.v1
targets = Targets()


def their_graph(graph_def: bytes) -> Any:
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(v1.GraphDef.FromString(graph_def), name="")
    return graph


def small_sum(size: int) -> tuple[opwright.Graph, Any]:
    g = opwright.Graph()
    a = g.constant(np.arange(size))
    g.add(g.mul(a, g.placeholder(a.dtype, name="x")), 4, name="y")
    return g, 10


def chain(length: int) -> tuple[opwright.Graph, Any]:
    g = opwright.Graph()
    x = total = g.placeholder(np.float32, name="x")
    for step in range(length):
        total = (g.maximum, g.sub)[step % 2](total, x)
    g.identity(total, name="y")
    return g, np.ones(16, np.float32)


def samplers(size: int) -> tuple[opwright.Graph, Any]:
    g = opwright.Graph()
    labels = g.placeholder(np.int64, name="x")
    draws = [g.log_uniform_candidate_sampler(labels, 1, size, True, 10**6, seed) for seed in (1, 2)]
    g.sub(draws[0].sampled_candidates, draws[1].sampled_candidates, name="y")
    return g, np.zeros((128, 1), np.int64)


def runs() -> Iterator[list[str]]:
    for name, (g, value), target in [
        ("Five nodes", small_sum(3), 5),
        ("Five nodes, a million elements", small_sum(10**6), 1),
        ("A chain of 1,000 nodes", chain(1000), 2),
        ("Two samplers of 64", samplers(64), 2),
        ("Two samplers of 50,000", samplers(50_000), 2),
    ]:
        graph = their_graph(g.to_bytes())
        x, y = (graph.get_tensor_by_name(name) for name in ("x:0", "y:0"))
        ours = partial(opwright.Session(g).run, g.output("y"), {g.output("x"): value})
        theirs = partial(v1.Session(graph=graph).run, y, {x: value})
        np.testing.assert_array_equal(ours(), theirs())
        times = seconds_per_call([ours, theirs])
        targets.at_least(name, times[1] / times[0], target)
        if name == "Five nodes":
            headline("Running a graph of five nodes", "TensorFlow", times[1] / times[0])
        yield [f"`run`: {name}", *compared(*times)]


def build_ours(nodes: int) -> opwright.Graph:
    g = opwright.Graph()
    total = g.placeholder(np.float32, [None, 8])
    for step in range(nodes // 2):
        total = g.add_v2(total, float(step))
    return g


def build_theirs(nodes: int) -> Any:
    with tf.Graph().as_default() as graph:
        total = v1.placeholder(np.float32, [None, 8])
        for step in range(nodes // 2):
            total = tf.raw_ops.AddV2(x=total, y=float(step))
    return graph


def building() -> Iterator[list[str]]:
    ours, theirs = build_ours(10_000), build_theirs(10_000)
    data = ours.to_bytes()
    jobs: list[tuple[str, list[Callable[[], object]], float]] = [
        ("Building", [partial(it, 10_000) for it in (build_ours, build_theirs)], 10),
        ("Exporting", [ours.to_bytes, lambda: theirs.as_graph_def().SerializeToString()], 2),
        ("Importing", [partial(it, data) for it in (opwright.Graph, their_graph)], 2),
    ]
    for name, calls, target in jobs:
        times = seconds_per_call(calls, rounds=3)
        targets.at_least(name, times[1] / times[0], target)
        if name == "Building":
            headline("Building a graph", "TensorFlow", times[1] / times[0])
        yield [f"{name} 10,000 nodes", *compared(*times)]
    small, large = seconds_per_call([partial(build_ours, it) for it in (10_000, 100_000)], rounds=3)
    targets.at_most("Building ten times the nodes", large / small, 13)


def math() -> Iterator[list[str]]:
    random = np.random.default_rng(1)
    for x_shape, y_shape in [
        ((8,), (8,)),
        ((30_000,), (30_000,)),
        ((30_000,), ()),
        ((10_000, 3), (3,)),
        ((20_000_000,), (20_000_000,)),
        ((3000, 700), (700,)),
        ((1_000_000, 3), (1_000_000, 1)),
    ]:
        x, y = random.random(x_shape, np.float32), np.asarray(random.random(y_shape, np.float32))
        jobs: dict[str, list[Callable[[], object]]] = {
            "Mul": [partial(ops.mul, x, y), partial(np.multiply, x, y)],
            "Maximum": [partial(ops.maximum, x, y), partial(np.maximum, x, y)],
        }
        if x_shape == y_shape:
            jobs["Cast to int32"] = [partial(ops.cast, x, np.int32), partial(x.astype, np.int32)]
        for name, calls in jobs.items():
            ours, theirs = seconds_per_call(calls, rounds=15)
            if x.size > 8 or name == "Mul":
                most = 1 if x.size > 8 else 1.5
                targets.at_most(
                    f"{name} of {x_shape} and {y_shape}, over NumPy's", ours / theirs, most
                )
            times = [f"{it * 1e6:,.2f}" for it in (ours, theirs)]
            yield [name, f"{x_shape}, {y_shape}", *times, f"{theirs / ours:.2f}×"]


if __name__ == "__main__":
    print_machine()
    header = ["Job", "Opwright, µs", f"TensorFlow {tf.__version__}, µs", "Speed-up"]
    print_table(header, (row for rows in (runs, building) for row in rows()))
    print_table(["Op", "Shapes", "Opwright, µs", "NumPy, µs", "Speed-up"], math())
    targets.finish()
