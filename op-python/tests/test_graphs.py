import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import PROGRAM

import opwright
import sample_ops


def test_a_small_sum_runs():
    g = opwright.Graph()
    a = g.constant([1, 2, 3])
    b = g.placeholder(dtype=a.dtype)
    f = g.add(g.mul(a, b), 4)
    assert opwright.Session(g).run(f, feed_dict={b: 10}).tolist() == [14, 24, 34]


def test_plain_values_take_the_dtype_of_their_neighbours():
    g = opwright.Graph()
    x = g.placeholder(np.float32, [None, 2], name="x")
    y = g.sub(1, x)
    assert (y.dtype, y.shape, y.name, y.node.op) == (np.float32, (None, 2), "Sub:0", "Sub")
    assert repr(y) == "<Output Sub:0: float[?, 2]>"
    assert g.add(1, 2.5).dtype == np.float64
    assert g.constant([1], np.uint8).dtype == np.uint8
    with pytest.raises(TypeError, match="node `z`: op Mul: input `y`: it must be int64"):
        g.mul(g.constant(1), 0.5, name="z")
    with pytest.raises(TypeError, match="node `Mul`: op Mul: input `y`: it must be float32"):
        g.mul(x, np.ones(2))
    with pytest.raises(TypeError, match="node `Sub_1`: op Sub: input `y` has dtype double"):
        g.sub(x, g.constant(1.0))
    with pytest.raises(ValueError, match=r"node `Mul`: .* shapes \[\?, 2\] and \[3\]"):
        g.mul(x, [1, 2, 3])
    with pytest.raises(ValueError, match="another graph"):
        opwright.Graph().identity(x)


def test_a_constant_is_a_copy():
    g, value = opwright.Graph(), np.ones(2)
    constant, session = g.constant(value), opwright.Session(g)
    value[0] = 5
    session.run(constant)[1] = 7
    assert session.run(constant).tolist() == [1, 1]


def test_results_take_the_form_of_the_fetches():
    g = opwright.Graph()
    sample = g.all_candidate_sampler([[0]], 1, 2, True, name="sampler")
    text, nothing = g.add(["a", "é"], "!"), g.no_op()
    with opwright.Session(g) as session:
        got = session.run({"sample": sample, "rest": [text, (nothing, "sampler", "sampler:0")]})
    assert got["sample"].sampled_candidates.tolist() == [0, 1]
    words, (none, target, first) = got["rest"]
    assert (words.tolist(), none, target, first.tolist()) == (["a!", "é!"], None, None, [0, 1])
    with pytest.raises(ValueError, match="closed"):
        session.run(text)


def test_wrong_runs_name_the_cause():
    g = opwright.Graph()
    x = g.placeholder(np.int32, [2], name="x")
    run, endless = opwright.Session(g).run, []
    endless.append(endless)
    for fetches, feeds, error, words in [
        (x, None, ValueError, r"node `x`: it must be fed a tensor of int32, of shape \[2\]"),
        (x, {x: [1, 2, 3]}, ValueError, r"`x:0` has shape \[2\], but its feed has \[3\]"),
        (x, {"x": [0.5, 1]}, TypeError, "the feed of tensor `x:0`: it must be int32"),
        (x, {x: [1, 2**40]}, ValueError, "int32 cannot hold 1099511627776"),
        (x, {3: 1}, TypeError, "expected an Output or a name to feed, got int"),
        ("y:0", None, ValueError, "the graph has no node `y`"),
        (None, None, TypeError, "expected an Output, a Node"),
        (endless, None, ValueError, "nested too deeply"),
    ]:
        with pytest.raises(error, match=words):
            run(fetches, feeds)
    assert run(x, {x: np.arange(4, dtype=np.int32)[::-2]}).tolist() == [3, 1]


def test_scopes_set_control_dependencies_and_devices_for_their_thread_alone():
    g = sample_ops.Graph()
    counter = g.variable_v2([], np.int64)
    start, bump = g.assign(counter, 0), g.slow_bump(counter, 0)
    with g.control_dependencies([bump]), g.device("/cpu:0"):
        after = g.identity(counter)
        with ThreadPoolExecutor() as pool:
            free = pool.submit(g.identity, counter).result()
    session = sample_ops.Session(g)
    session.run(start.node)
    assert [session.run(it) for it in (after, free, after, g.identity(counter))] == [1, 1, 2, 2]
    assert g.to_text().count('device: "/cpu:0"') == 1
    assert set(session.placement().values()) == {"CPU"}
    with g.device("GPU"), pytest.raises(ValueError, match="asks for device `GPU`"):
        session.run(g.no_op())


def test_threads_share_a_session():
    g = sample_ops.Graph()
    counter = g.variable_v2([], np.int64)
    bump, session = g.slow_bump(counter, 2), sample_ops.Session(g)
    session.run(g.assign(counter, 0))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(session.run, [bump] * 40))
    assert session.run(counter) == 40


def test_lists_and_escaped_names_work_in_a_graph():
    g = sample_ops.Graph()
    x = g.placeholder(np.float32)
    whole, same = g.join([x, [2.0]]), g.echo([x, "text", 3])
    assert g.if_(x, 1.0, out=np.int64).index_.dtype == np.int64
    whole, same = sample_ops.Session(g).run([whole, same], {x: [1]})
    assert [it.tolist() for it in (whole, *same)] == [[1, 2], [1], "text", 3]


def test_a_panic_fails_only_its_run():
    g = sample_ops.Graph()
    really = g.placeholder(np.bool)
    both, session = [g.panic(really), g.panic(False)], sample_ops.Session(g)
    for _ in range(2):
        with pytest.raises(RuntimeError, match="panicked: as asked"):
            session.run(both, {really: True})
    assert session.run(both, {really: False}) == [None, None]


def test_graphs_travel_as_graph_defs():
    g = opwright.Graph()
    g.identity(g.constant([[1.5]]), name="y")
    for copy in (opwright.Graph(g.to_text()), pickle.loads(pickle.dumps(g))):
        assert type(copy) is opwright.Graph and copy.to_bytes() == g.to_bytes()
    other = sample_ops.Graph(g.to_bytes(producer=18))
    assert sample_ops.Session(other).run(other.row_sums(other.output("y"))).tolist() == [1.5]
    assert "producer: 18" in other.to_text() and "double[1, 1]" in other.to_dot()
    with pytest.raises(ValueError, match="node `RowSums`: op `RowSums` is unknown"):
        opwright.Graph(other.to_bytes())


def test_a_long_chain_builds_runs_and_drops():
    g = opwright.Graph()
    total = one = g.constant(1)
    for _ in range(100_000):
        total = g.add(total, one)
    assert opwright.Session(g).run(total) == 100_001


def test_the_word2vec_example_learns_analogies_on_two_threads(tmp_path):
    # Each word stands between its row's mark and its column's, which makes analogies of them.
    cells = np.random.default_rng(1).integers([4, 40], size=(60_000, 2))
    (tmp_path / "corpus").write_text("".join(f"r{r} w{r}_{c} c{c} " for r, c in cells))
    questions = [f"w0_{c} w0_{c + 1} w{r}_{c} w{r}_{c + 1}" for r in (1, 2, 3) for c in range(39)]
    (tmp_path / "questions").write_text("\n".join(questions))
    args = [PROGRAM.parent / "examples" / "word2vec_graph", "corpus", "questions"]
    report = subprocess.run(args, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert float(re.findall(r"([\d.]+)% of 117 analogies", report)[-1]) > 50, report


def test_pytorch_is_imported_only_on_request():
    code = "import sys, opwright, sample_ops; assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_stack_traces_in_a_text_graph_def_are_dropped():
    node = 'node { name: "a" op: "NoOp" }'
    traces = """debug_info {
      files: "model.py"
      frames_by_id { key: 18446744073709551615 value { file_index: 0 line: 7 func: "f" } }
      traces_by_id { key: 2 value { frame_id: 18446744073709551615 } }
      name_to_trace_id { key: "a@" value: 2 }
      traces { key: "a@" value { file_line_cols { file_index: 0 line: 7 col: 1 code: "f()" } } }
    }"""
    assert opwright.Graph(node + traces).to_bytes() == opwright.Graph(node).to_bytes()


def test_a_saved_model_is_told_from_a_graph_def():
    with pytest.raises(ValueError, match="not a binary GraphDef: it is a SavedModel"):
        opwright.Graph(b"\x08\x01\x12\x02\x12\x00")
