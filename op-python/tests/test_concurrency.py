"""What waits for what, what a forked child finds, and what Ctrl-C stops."""

import _thread
import contextlib
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import opwright
import sample_ops
from opwright import ops, text, word2vec
from sample_ops import ops as sample

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FOR_EVER = 60_000


@contextlib.contextmanager
def meanwhile(call, head_start=0.1):
    """Runs `call` on another thread, and gives that thread."""
    thread = threading.Thread(target=call)
    thread.start()
    time.sleep(head_start)
    try:
        yield thread
    finally:
        thread.join()


@contextlib.contextmanager
def looping(call):
    done = threading.Event()

    def loop():
        while not done.is_set():
            call()

    with meanwhile(loop, 0.01):
        try:
            yield
        finally:
            done.set()


def works_in_a_child(call):
    child = multiprocessing.get_context("fork").Process(target=call, daemon=True)
    child.start()
    child.join(30)
    child.kill()
    return child.exitcode == 0


def nap_in_a_session():
    g = sample_ops.Graph()
    millis = g.placeholder(np.int64)
    session, nap = sample_ops.Session(g), g.nap(millis)
    return lambda it: session.run(nap, {millis: it})


@pytest.mark.parametrize("nap", [sample.nap, sample.Nap(), nap_in_a_session()])
def test_a_call_without_state_does_not_wait_for_another(nap):
    with meanwhile(lambda: nap(1000)) as other:
        assert nap(0) == 0 and other.is_alive()


def test_a_call_on_all_cores_does_not_wait_for_another():
    x = np.ones(300_000)
    step = ops.Word2vecStep([1] * 9, window=100, negative=150, subsample=0)
    tables, words = np.zeros((2, 9, 16), np.float32), np.arange(16_000, dtype=np.int32) % 9
    with meanwhile(lambda: step(*tables, words, [0.0, 0.0])) as other:
        assert ops.real_div(x, x).all() and other.is_alive()


def test_calls_that_share_a_state_take_turns():
    count = sample.SlowCount()
    with meanwhile(lambda: count(300)):
        assert count(0).tolist() == [2, 2]


@pytest.mark.parametrize(
    ("dtype", "read"),
    [
        (np.int32, lambda x: sample.echo([x[::2]])[0]),
        (np.int32, lambda x: sample.echo([x[::-1]])[0]),
        (np.int32, lambda x: sample.widths([], x, [])),
        (np.int32, lambda x: sample_ops.Session(g := sample_ops.Graph()).run(g.constant(x[::2]))),
        (bool, lambda x: sample.echo([x])[0]),
        (bool, lambda x: sample.echo([x[::2]])[0]),
    ],
    ids=["strided", "reversed", "cast", "constant", "bool", "strided bool"],
)
def test_an_input_is_read_only_when_no_other_op_is_writing_it(dtype, read):
    x = np.ones(8, dtype)
    with meanwhile(lambda: sample.flicker(x, 300)):
        assert read(x).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda x: lambda: ops.add(x, x),
        lambda x: lambda op=ops.UniformCandidateSampler(1, 10**5, False, 9): op([[0]]),  # noqa: B008
        lambda x: lambda: ops.uniform_candidate_sampler([[0]], 1, 10**5, False, 9, seed=1),
        lambda x: lambda: ops.learned_unigram_candidate_sampler([[0]], 1, 10**5, False, 9),
        lambda x: lambda: ops.wpm_encode(["a"] * 30_000, vocab=["<unk>", "<s>", "</s>", "▁"]),
        lambda x: lambda y=x.astype(np.int32): sample.flicker(y, 2),  # noqa: B008
    ],
    ids=["add", "unseeded", "seeded", "learned", "encoder", "in place"],
)
def test_a_forked_child_can_call_what_another_thread_was_calling(make):
    call = make(np.ones(300_000))
    with looping(call):
        assert all(works_in_a_child(call) for _ in range(5))


def test_a_fork_at_a_threads_very_first_call_leaves_the_child_working():
    script = """
import os, signal, sys, threading, numpy as np
from opwright import ops
sys.setswitchinterval(1e-6)
call = lambda: ops.add(np.ones(4)[::2], [1, 2])
threading.Thread(target=lambda: [call() for _ in range(500)]).start()
for _ in range(20):
    if not (child := os.fork()):
        signal.alarm(20), call(), os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_forked_child_finds_a_state_whole():
    count = sample.SlowCount()

    def check():
        assert count(0).tolist() == [2, 2]

    with meanwhile(lambda: count(400)):
        assert works_in_a_child(check)


def test_a_forked_child_can_run_a_session_that_another_thread_was_running():
    g = sample_ops.Graph()
    counter = g.variable_v2([], np.int64)
    slow, session = g.slow_bump(counter, 400), sample_ops.Session(g)
    session.run(g.assign(counter, 0))

    def check():
        assert session.run(counter) == 1

    with meanwhile(lambda: session.run(slow)):
        assert works_in_a_child(check)


def long_evaluation(folder):
    words = np.arange(100_000)
    model = word2vec.train(words, dim=200, min_count=1, epochs=1, window=1, negative=1)
    questions = np.random.default_rng(1).choice(words, (60_000, 4))
    np.savetxt(folder / "questions", questions, fmt="%d", header=": all", comments="")
    return lambda: model.evaluate(folder / "questions")


def long_chain(_):
    g = opwright.Graph()
    x = g.constant(np.ones(100_000, np.complex128))
    for _ in range(20_000):
        x = g.real_div(x, x)
    session = opwright.Session(g)
    return lambda: session.run(x)


def long_branches(_):
    g = sample_ops.Graph()
    naps = [g.nap(50), g.nap(FOR_EVER), g.nap(FOR_EVER)]
    return lambda: sample_ops.Session(g).run(naps)


def endless_file(folder, read):
    def write():
        with contextlib.suppress(BrokenPipeError), open(folder / "pipe.txt", "wb", 0) as pipe:
            for _ in range(FOR_EVER):
                pipe.write(b"a 1\n" * 100)
                time.sleep(0.001)

    os.mkfifo(folder / "pipe.txt")
    threading.Thread(target=write, daemon=True).start()
    return lambda: read(folder / "pipe.txt")


def long_training(op, *inputs):
    return lambda _: lambda: op(*np.zeros((2, 9, 256), np.float32), *inputs)


IDS = np.arange(1_000_000, dtype=np.int32) % 9
LONG_CALLS = {
    "evaluate": long_evaluation,
    "chain": long_chain,
    "branches": long_branches,
    "unique": lambda _: lambda: ops.LogUniformCandidateSampler(1, 2**24, True, 2**24)([[0]]),
    "seeded": lambda _: lambda: ops.LogUniformCandidateSampler(1, 2**24, True, 2**24, 1)([[0]]),
    "neg_train": long_training(ops.NegTrain([1] * 9, 1000), IDS, IDS, 0.0),
    "step": long_training(ops.Word2vecStep([1] * 9, negative=200, subsample=0), IDS, [0.0, 0.0]),
    "load": lambda folder: endless_file(folder, word2vec.load),
    "skipgram": lambda folder: endless_file(folder, lambda it: ops.Skipgram(it, 1, min_count=1)),
    "batches": lambda it: endless_file(it, lambda it: text.get_batch(it, None, 9, 9, ["a"], 1)),
}


def seconds_to_stop(call, error=KeyboardInterrupt):
    """How long a call goes on after Ctrl-C."""
    timer = threading.Timer(0.3, _thread.interrupt_main)
    timer.start()
    start = time.monotonic()
    with pytest.raises(error):
        call()
    return time.monotonic() - start - 0.3


@pytest.fixture(autouse=True)
def default_ctrl_c():
    """A process that a script starts in the background ignores it."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_call_that_would_take_far_longer(name, tmp_path):
    # Loose, for a busy machine. `benches/corners.py` holds them to half a second.
    assert seconds_to_stop(LONG_CALLS[name](tmp_path)) < 3
    assert sample.nap(60) == 60


def test_ctrl_c_stops_a_wait_for_another_thread_but_not_that_thread():
    count, results = sample.SlowCount(), []
    with meanwhile(lambda: results.append(count(1500).tolist())) as other:
        seconds_to_stop(lambda: count(0))
        assert other.is_alive()
    assert results == [[1, 1]]


def test_an_interrupted_sampler_stays_as_it_was():
    sampler = ops.LearnedUnigramCandidateSampler(1, 2**23, True, 2**23, seed=1)
    before = pickle.dumps(sampler)
    seconds_to_stop(lambda: sampler([[0]]))
    assert pickle.dumps(sampler) == before


def test_a_programs_own_handler_decides_and_may_use_the_op():
    signal.signal(signal.SIGINT, lambda *_: 1 / 0)
    seconds_to_stop(lambda: sample.nap(FOR_EVER), ZeroDivisionError)

    count, saved = sample.SlowCount(), []
    signal.signal(signal.SIGINT, lambda *_: saved.append(pickle.dumps(count)))
    threading.Timer(0.1, _thread.interrupt_main).start()
    assert count(500).tolist() == [1, 1]
    assert pickle.loads(saved[0])(0).tolist() == [2, 2]


def test_a_call_that_waits_is_not_overtaken_for_ever():
    counter = np.zeros((), np.int64)
    with looping(lambda: sample.slow_bump(counter, 5)):
        time.sleep(0.05)
        for _ in range(5):
            before = int(counter)
            sample.slow_bump(counter, 0)
            assert int(counter) - before < 10
