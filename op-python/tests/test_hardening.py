"""Enormous sizes under a cap on memory, and commands that are killed midway."""

import os
import subprocess
import sys
import time

import pytest
from conftest import PROGRAM

from opwright import word2vec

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


@pytest.mark.parametrize(
    "args",
    [
        "word2vec train corpus --epochs=100000 -o out/model.txt",
        "word2vec train corpus --epochs=100000 -o out/model.bin --checkpoint=out/c.safetensors",
        "wpm encode --vocab=vocab -o out/model.txt",
    ],
)
def test_a_killed_command_leaves_only_whole_files(args, tmp_path):
    (tmp_path / "corpus").write_text("a b c d e f\n" * 2000)
    (tmp_path / "vocab").write_text("<unk>\n<s>\n</s>\n▁\n", "utf-8")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "model.txt").write_text("earlier")
    with subprocess.Popen([PROGRAM, *args.split()], cwd=tmp_path, stdin=subprocess.PIPE) as child:
        child.stdin.write(b"a b\n" * 1000)
        child.stdin.flush()
        time.sleep(0.5)
        child.kill()
    assert child.returncode == -9
    assert (tmp_path / "out" / "model.txt").read_text() == "earlier"
    assert not (tmp_path / "out" / "model.bin").exists()
    for checkpoint in (tmp_path / "out").glob("c.safetensors"):
        assert len(word2vec.load(checkpoint)) == 6
