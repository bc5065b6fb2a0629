"""The kernels, called from Python, beside TensorFlow's."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, product
from typing import Any

import numpy as np
import tensorflow as tf
from common import Targets, compared, headline, print_machine, print_table, seconds_per_call
from corpora import corpus

import opwright
from opwright import ops
from sample_ops import ops as sample

# (batch, num_sampled, range_max). Nothing was tuned to the second size of each group.
SIZES = {
    "small": [(128, 64, 50_000), (32, 20, 3_000)],
    "large": [(4096, 8192, 1_000_000), (20_000, 3_000, 7_000_000)],
}
SAMPLERS = ["Uniform", "LogUniform", "LearnedUnigram", "ThreadUnsafeUnigram", "FixedUnigram"]
GEOMETRIC_MEANS = {"small": 4, "large": 3}
Call = Callable[[], Any]
targets = Targets()


def sampler_cases(batch: int, size: int, classes: int) -> Iterator[tuple[str, Call, Call]]:
    """Each case's name, our call and TensorFlow's."""
    random = np.random.default_rng(batch)
    true = (classes ** random.random((batch, 1))).astype(np.int64) - 1
    seeds = {"num_true": 1, "seed": 1, "seed2": batch}
    counts = corpus("dictionaries").with_name(f"counts-{classes}.csv")
    counts.write_text("".join(f"w,{10**8 // rank}\n" for rank in range(1, classes + 1)))

    def case(op: str, attrs: dict[str, Any], **inputs: Any) -> tuple[Call, Call]:
        tensors = {name: tf.constant(array) for name, array in inputs.items()}
        ours = partial(getattr(ops, op)(**attrs), *inputs.values())
        return ours, partial(getattr(tf.raw_ops, op), **tensors, **attrs)

    for name, unique in product(SAMPLERS, [False, True]):
        attrs: dict[str, Any] = {
            **seeds,
            "num_sampled": size,
            "unique": unique,
            "range_max": classes,
        }
        if name == "FixedUnigram":
            attrs |= {"vocab_file": str(counts), "distortion": 0.75}
        yield name + ", unique" * unique, *case(f"{name}CandidateSampler", attrs, true_classes=true)
    attrs = {**seeds, "num_sampled": size, "unique": True}
    yield "All", *case("AllCandidateSampler", attrs, true_classes=true % size)
    sampled = ops.log_uniform_candidate_sampler(true, **attrs, range_max=classes)[0]
    hits = case("ComputeAccidentalHits", seeds, true_classes=true, sampled_candidates=sampled)
    yield "ComputeAccidentalHits", *hits


def samplers(group: str) -> Iterator[list[str]]:
    ratios = []
    for sizes in SIZES[group]:
        for name, ours, theirs in sampler_cases(*sizes):
            for _ in range(3):
                np.testing.assert_array_equal(ours()[0], theirs()[0], err_msg=name)
            our_time, their_time = seconds_per_call([ours, theirs])
            ratios.append(their_time / our_time)
            targets.at_least(f"{name} {sizes}", ratios[-1], 2)
            yield [name, str(sizes), *compared(our_time, their_time)]
    mean = statistics.geometric_mean(ratios)
    targets.at_least(f"geometric mean of {group} calls", mean, GEOMETRIC_MEANS[group])
    headline(f"Candidate samplers, {group} calls", "TensorFlow", mean)
    yield ["**Geometric mean**", "", "", "", f"**{mean:.1f}×**"]


def legacy_session(graph: opwright.Graph) -> Any:
    """TensorFlow runs Skipgram and NegTrain only in a graph of version 18."""
    with tf.Graph().as_default():
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(graph.to_bytes(18)), name="")
        return tf.compat.v1.Session()


def their_neg_train(counts: Any, negatives: int, weights: Any, examples: Any, labels: Any) -> Call:
    g = opwright.Graph()
    start, lr = g.placeholder(np.float32), g.placeholder(np.float32)
    w_in, w_out = (g.variable_v2(weights.shape, np.float32) for _ in range(2))
    words, neighbours = g.placeholder(np.int32), g.placeholder(np.int32)
    assigns = [g.assign(table, start).node.name for table in (w_in, w_out)]
    train = g.neg_train(w_in, w_out, words, neighbours, lr, counts, negatives)
    session = legacy_session(g)
    session.run(assigns, {start.name: weights})
    step = session.make_callable(train.name, [words.name, neighbours.name, lr.name])
    return lambda: step(next(examples), next(labels), 0.025)


def word2vec() -> Iterator[list[str]]:
    path = corpus("dictionaries")
    for batch in (500, 16_384):
        start = time.perf_counter()
        reader = ops.Skipgram(path, batch)
        first = reader()
        middle = time.perf_counter()
        g = opwright.Graph()
        text = g.skipgram(path, batch)
        pairs = legacy_session(g).make_callable([text.examples.name, text.labels.name])
        pairs()
        loads = [middle - start, time.perf_counter() - middle]
        for name, times in (("loading", loads), ("pairs", seconds_per_call([reader, pairs]))):
            targets.at_least(f"Skipgram {name}, batch {batch}", times[1] / times[0], 4)
            yield [f"Skipgram, {name}", f"batch {batch}", *compared(*times)]

    counts = first.vocab_freq
    for batch, dim, negatives in ((500, 200, 25), (500, 100, 5), (64, 50, 10), (5000, 300, 15)):
        reader = ops.Skipgram(path, batch)
        batches = [reader() for _ in range(200)]
        examples, labels = (
            [getattr(it, name) for it in batches] for name in ("examples", "labels")
        )
        w_in = (np.random.default_rng(1).random((len(counts), dim), np.float32) - 0.5) / dim
        theirs = their_neg_train(counts, negatives, w_in, cycle(examples), cycle(labels))
        step = partial(ops.NegTrain(counts, negatives), w_in, w_in.copy())
        feed = cycle(zip(examples, labels, strict=True))

        def ours(step: Callable[..., None] = step, feed: Iterator[Any] = feed) -> None:
            step(*next(feed), 0.025)

        times = seconds_per_call([ours, theirs])
        name = f"batch {batch}, dim {dim}, {negatives} negatives"
        targets.at_least(f"NegTrain {name}", times[1] / times[0], 4)
        yield ["NegTrain", name, *compared(*times)]


def overhead() -> Iterator[list[str]]:
    x = np.ones(1, np.float32)
    calls: dict[str, Call] = {
        "Op object": sample.Nothing(),
        "Function": sample.nothing,
        "Op object, an array in and one out": partial(sample.Idle(), x),
        "Function, an array in and one out": partial(sample.idle, x),
    }
    for name, call in calls.items():
        ours, add = seconds_per_call([call, partial(np.add, x, x)], rounds=21)
        targets.at_most(f"{name}, over numpy.add", ours / add, 3)
        yield [name, f"{ours * 1e9:.0f}", f"{add * 1e9:.0f}", f"{ours / add:.1f}×"]


if __name__ == "__main__":
    print_machine()
    header = ["Op", "Size", "Opwright, µs", f"TensorFlow {tf.__version__}, µs", "Speed-up"]
    print_table(["Call that does nothing", "ns", "`numpy.add`, ns", "Cost"], overhead())
    for group in SIZES:
        print_table(header, samplers(group))
    print_table(header, word2vec())
    targets.finish()
