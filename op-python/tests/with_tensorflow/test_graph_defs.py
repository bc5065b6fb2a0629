"""Graphs cross to the real TensorFlow and back."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format

import opwright
import sample_ops

v1 = tf.compat.v1
SAMPLER = {"num_true": 1, "num_sampled": 20, "unique": True, "range_max": 9999}
LABELS = [[3], [500]]


def their_session(graph_def):
    with tf.Graph().as_default():
        tf.import_graph_def(graph_def, name="")
        return v1.Session()


@pytest.mark.parametrize("form", ["binary", "text"])
def test_tensorflow_runs_our_sampler_to_the_same_ids(form):
    g = opwright.Graph()
    labels = g.placeholder(np.int64, [None, 1], name="labels")
    with g.device("CPU"):
        sample = g.log_uniform_candidate_sampler(labels, **SAMPLER, seed=7, seed2=11)
    with g.control_dependencies([g.no_op()]):
        g.add(sample.sampled_candidates, 1, name="ids")
    if form == "text":
        graph_def = text_format.Parse(g.to_text(), v1.GraphDef())
    else:
        graph_def = v1.GraphDef.FromString(g.to_bytes())
    sessions = opwright.Session(g), their_session(graph_def)
    for _ in range(3):
        ours, theirs = (it.run("ids:0", {"labels:0": LABELS}).tolist() for it in sessions)
        assert ours == theirs and len(set(ours)) == 20


@pytest.mark.parametrize("form", ["binary", "text"])
def test_we_run_a_graph_of_tensorflows(form):
    with tf.Graph().as_default() as graph:
        labels = v1.placeholder(tf.int64, [None, 1], name="labels")
        ids, _, counts = tf.random.log_uniform_candidate_sampler(labels, **SAMPLER, seed=5)
        step = tf.maximum(tf.cast(ids, tf.float32) / tf.constant(4.0, shape=[20]) - counts, 1.0)
        table = v1.Variable(np.ones(20, np.float32), use_resource=False, name="table")
        update = v1.assign(table, table + step * tf.constant(0.5), name="update")
    graph_def = graph.as_graph_def(add_shapes=True)
    ours = opwright.Graph(str(graph_def) if form == "text" else graph_def.SerializeToString())
    sessions = opwright.Session(ours), v1.Session(graph=graph)
    for session in sessions:
        session.run("table/Assign")
    for _ in range(3):
        got, due = (it.run(update.name, {"labels:0": LABELS}) for it in sessions)
        np.testing.assert_allclose(got, due, rtol=1e-6)


def test_tensorflow_runs_skipgram_at_version_18(tmp_path):
    (tmp_path / "corpus").write_text("a a a a b b b c c d " * 300)
    g = opwright.Graph()
    text = g.skipgram(tmp_path / "corpus", batch_size=50)
    tables = [g.assign(g.variable_v2([5, 2], np.float32), np.eye(5, 2, dtype="f")) for _ in "ab"]
    train = g.neg_train(*tables, text.examples, text.labels, 0.1, [1] * 5, 0)
    with g.control_dependencies([train]):
        names = [text.examples.name, text.labels.name, g.identity(tables[0]).name]
    due = their_session(v1.GraphDef.FromString(g.to_bytes(producer=18))).run(names)
    for ours, theirs in zip(opwright.Session(g).run(names), due, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_tensorflow_runs_an_op_that_has_only_a_spec_here():
    g = sample_ops.Graph()
    whole = g.concat_v2([g.constant([[1.5]]), [[2, 3]]], 1)
    with pytest.raises(ValueError, match="op ConcatV2 has no kernel"):
        sample_ops.Session(g).run(whole)
    assert their_session(v1.GraphDef.FromString(g.to_bytes())).run(whole.name).tolist() == [
        [1.5, 2, 3]
    ]


DTYPES = [np.bool, np.uint8, np.int32, np.int64, np.float16, np.float32, np.float64, np.complex64]


@pytest.mark.parametrize(("source", "target"), list(itertools.product(DTYPES, repeat=2)))
def test_casts_are_tensorflows(source, target):
    x = np.array([0, 1, 2.7183, 99.99]).astype(source)
    due = tf.raw_ops.Cast(x=x, DstT=target).numpy()
    np.testing.assert_array_equal(opwright.ops.cast(x, target), due, strict=True)
