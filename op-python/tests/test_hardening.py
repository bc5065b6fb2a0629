"""Enormous sizes under a cap on memory, and commands that are killed midway."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import PROGRAM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")

# Gives each int attr of each op an enormous value in turn. Any answer will do but a crash.
ENORMOUS = """
import inspect, resource, struct
import numpy as np
import opwright
from opwright import ops, word2vec

resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
open("corpus", "w").write("a b c d e f " * 200)
table, ids = np.zeros((2, 2), np.float32), np.zeros(2, np.int32)
vocab = ["<pad>", "<unk>", "<s>", "</s>", "\\u2581"]
given = dict(
    true_classes=[[0]], sampled_candidates=[0], num_true=1, num_sampled=1, unique=False,
    range_max=2, unigrams=[1, 1], filename="corpus", batch_size=2, w_in=table, w_out=table.copy(),
    examples=ids, labels=ids, words=ids, vocab_count=[1, 1], num_negative_samples=1, text=["a"],
    vocab=vocab, ids=ids, row_splits=[0, 2], max_length=2, seek=[], files=["corpus"] * 2,
    x=1.0, y=1.0, DstT=np.int8,
)
tried = 0
for name in filter(str.islower, ops.__all__):
    function = getattr(ops, name)
    parameters = inspect.signature(function).parameters
    given["lr"] = [0.1, 0.1] if name == "word2vec_step" else 0.1
    sound = {key: given.get(key, it.default) for key, it in parameters.items()}
    function(**sound)
    flags = [key for key, value in sound.items() if value is False]
    for key in (key for key, value in sound.items() if type(value) is int):
        for size in (2**30, 2**31 - 1, 2**40, 2**63 - 1):
            for flag in ({}, *({it: True} for it in flags)):
                print(name, key, size, flag, flush=True)
                try:
                    function(**sound | flag | {key: size})
                except ValueError:
                    tried += 1
assert tried > 100

g = opwright.Graph()
rows, columns = g.constant(np.zeros((10**6, 1))), g.constant(np.zeros(10**6))
jobs = [lambda: opwright.Session(g).run(g.add(rows, columns))]
for name, content in [
    ("m.bin", b"99999999999 99999999999\\na "),
    ("m.txt", b"99999999999 99999999999\\na 1"),
    ("m.safetensors", struct.pack("<Q", 2**60) + b"{}"),
]:
    open(name, "wb").write(content)
    jobs.append(lambda name=name: word2vec.load(name))
for job in jobs:
    try:
        job()
    except ValueError:
        continue
    raise AssertionError(job)
"""


def test_enormous_sizes_are_refused_under_a_memory_cap(tmp_path):
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "2"}
    args = [sys.executable, "-c", ENORMOUS]
    done = subprocess.run(
        args, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr[-1000:]


def is_writing(pid, folder):
    """Whether a stopped process has put a part of a result in an open file of the folder."""
    files = [it for it in Path(f"/proc/{pid}/fd").iterdir() if it.readlink().parent == folder]
    return any(file.stat().st_size > 100_000 for file in files)


@pytest.mark.parametrize(
    ("args", "name"),
    [
        ("word2vec train text --dim=999 --epochs=1 --min-count=1 -o out/m.txt", "m.txt"),
        ("word2vec train text --dim=999 --epochs=1 --min-count=1 -o out/m.bin.gz", "m.bin.gz"),
        (
            "word2vec train text --dim=999 --min-count=1 -o m.bin --checkpoint=out/c.safetensors",
            "c.safetensors",
        ),
        (f"wpm encode --vocab=vocab -o out/ids {' text' * 500}", "ids"),
        (
            f"wpm records --vocab=vocab --num-shards=2 -o out/r --source {' text' * 50}",
            "r-00001-of-00002",
        ),
    ],
    ids=["vectors", "compressed", "checkpoint", "ids", "shards"],
)
def test_a_command_that_is_killed_while_it_writes_leaves_what_was_there(args, name, tmp_path):
    (tmp_path / "text").write_text("".join(f"a{it} b{it}\n" for it in range(5000)))
    (tmp_path / "vocab").write_text("<unk>\n<s>\n</s>\n▁\n", "utf-8")
    out = tmp_path.resolve() / "out"
    out.mkdir()
    (out / name).write_text("earlier")
    with subprocess.Popen([PROGRAM, *args.split()], cwd=tmp_path) as child:
        try:
            # It runs a millisecond at a time, and is looked at while it stands still.
            while True:
                child.send_signal(signal.SIGSTOP)
                state = os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                assert state.si_code == os.CLD_STOPPED, "it was never caught writing"
                if is_writing(child.pid, out):
                    break
                child.send_signal(signal.SIGCONT)
                time.sleep(0.001)
        finally:
            child.kill()
    assert child.returncode == -signal.SIGKILL
    assert {it.name: it.read_bytes()[:20] for it in out.iterdir()} == {name: b"earlier"}


@pytest.mark.parametrize(
    "job",
    ["graph.to_bytes()", "graph.to_text()", "pickle.dumps(graph)", "Graph(stored)"]
    + ["graph.constant(values)", "Session(graph).run(constant)"],
)
def test_a_large_constant_under_a_memory_cap_is_an_error(job):
    script = f"""
import pickle, resource
import numpy as np
from opwright import Graph, Session

graph, values = Graph(), np.zeros(10_000_000, np.float32)
constant = graph.constant(values)
stored = graph.to_bytes()
Session(graph)
size = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
for spare in (20, 60, 100, 140, 180):
    resource.setrlimit(resource.RLIMIT_DATA, (size + spare * 10**6, resource.RLIM_INFINITY))
    try:
        {job}
    except (MemoryError, ValueError) as error:
        print(repr(error).lower())
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0 and "memory" in done.stdout, done.stderr
