"""What users have stored with a released build, and how each thing went on there.

Run as a program under a released build, this records a new folder of `testdata/stored`:

    python op-python/tests/stored.py testdata/stored/NAME

A case is a function that makes a used object, and one that goes on with it and returns plain data.
"""

import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np

import opwright
from opwright import ops, text, word2vec
from sample_ops import ops as sample

PIECES = ["<unk>", "<s>", "</s>", "▁", "a", "c", "t", "at", "▁c", "▁cat", "▁a"]
SENTENCES = ["a cat", "cat at a cat", "a tat cat"] * 8
FILES = {
    "corpus.txt": "a b c d a b a\nd c e e a b\n" * 30,
    "counts.csv": "".join(f"w{rank},{900 // rank}\n" for rank in range(1, 301)),
    "pieces.voc": "\n".join(PIECES) + "\n",
}
SAMPLER = {"num_true": 1, "num_sampled": 12, "unique": False, "range_max": 300}
LABELS = [[3], [3], [299], [40]] * 2
SEEDS = {"seeded": {"seed": 7, "seed2": -2}, "unseeded": {}}
TRAINING = {"dim": 6, "threads": 1, "subsample": 0, "progress": False}


def plain(value):
    if isinstance(value, list | tuple | text.Rows):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def twice(call):
    return lambda it: plain([call(it), call(it)])


def used(make, go_on):
    """A case whose object has run before it is stored."""

    def make_used():
        it = make()
        go_on(it)
        return it

    return make_used, go_on


def train(step, *inputs):
    tables = np.linspace(-1, 1, 160, dtype=np.float32).reshape(2, 20, 4)
    step(*tables, *inputs)
    return tables


def graph():
    g = opwright.Graph()
    labels = g.placeholder(np.int64, [None, 1], name="labels")
    sample = g.learned_unigram_candidate_sampler(labels, **SAMPLER, seed=3)
    g.add(sample.sampled_candidates, 1000, name="sum")
    g.constant(["x", "yz"], name="words")
    return g


def run_graph(g):
    session = opwright.Session(g)
    return twice(lambda it: it.run(["sum:0", "words:0"], {"labels:0": LABELS}))(session)


def batches():
    extras = [text.Labels(range(24)), text.IdLists([[1, 2], [3]] * 12), np.arange(24) / 2]
    return text.get_batch(SENTENCES, None, 9, 9, ["a", "cat"], 10, True, seed=4, extras=extras)[0]


def cases():
    ids = np.arange(20, dtype=np.int32)
    draw, encode = twice(lambda op: op(LABELS)), twice(lambda op: op(SENTENCES))
    random_ops = {
        "uniform": (ops.UniformCandidateSampler, SAMPLER, draw),
        "log_uniform": (ops.LogUniformCandidateSampler, SAMPLER | {"unique": True}, draw),
        "learned": (ops.LearnedUnigramCandidateSampler, SAMPLER, draw),
        "thread_unsafe": (ops.ThreadUnsafeUnigramCandidateSampler, SAMPLER, draw),
        "fixed": (ops.FixedUnigramCandidateSampler, SAMPLER | {"unigrams": range(1, 301)}, draw),
        "fixed_file": (
            ops.FixedUnigramCandidateSampler,
            SAMPLER | {"vocab_file": "counts.csv"},
            draw,
        ),
        "all": (ops.AllCandidateSampler, {"num_true": 1, "num_sampled": 300, "unique": True}, draw),
        "wpm_encode": (ops.WpmEncode, {"vocab_file": "pieces.voc", "merge_prob": 0.6}, encode),
        "encoder": (
            text.WpmEncoder,
            {"vocab_file": "pieces.voc", "merge_prob": 0.6},
            twice(lambda it: it.encode(SENTENCES)),
        ),
        "neg_train": (
            ops.NegTrain,
            {"vocab_count": range(1, 21), "num_negative_samples": 3},
            twice(lambda op: train(op, ids, ids[::-1], 0.5)),
        ),
        "word2vec_step": (
            ops.Word2vecStep,
            {"vocab_count": range(1, 21), "subsample": 0, "threads": 1},
            twice(lambda op: train(op, ids, [0.5, 0.1])),
        ),
    }
    found = {
        f"{name}-{kind}": used(lambda make=make, attrs=attrs | seeds: make(**attrs), go_on)
        for name, (make, attrs, go_on) in random_ops.items()
        for kind, seeds in SEEDS.items()
    }
    return found | {
        "skipgram": used(lambda: ops.Skipgram("corpus.txt", 40, seed=1), twice(lambda op: op())),
        "text_batch": used(
            lambda: ops.TextBatch(5, ["corpus.txt"] * 2, vocab=["a", "b"], shuffle=True),
            twice(lambda op: op([])),
        ),
        "hits": used(lambda: ops.ComputeAccidentalHits(1), twice(lambda op: op(LABELS, [40, 3]))),
        "an_authors_state": used(sample.Drift, twice(lambda op: op([0.5]))),
        "plain_encoder": used(lambda: text.WpmEncoder(PIECES), lambda it: it.pieces(SENTENCES)),
        "batches": used(batches, twice(list)),
        "array_batches": used(lambda: text.batch_arrays([range(9)], 4, True)[0], twice(list)),
        "graph": (graph, run_graph),
    }


class SeedingUnpickler(pickle.Unpickler):
    """Gives each op a seed, with which it takes up the stream that was stored."""

    def find_class(self, module, name):
        found = super().find_class(module, name)
        if name != "restore":
            return found
        return lambda version, op, attrs, state: found(version, op, attrs | {"seed": 1}, state)


def resume_training():
    model = word2vec.train("corpus.txt", resume="word2vec.safetensors", epochs=3, **TRAINING)
    return {"words": list(model.words), "losses": model.losses, "vectors": plain(model.vectors)}


def record():
    from with_torch import stored_modules

    for name, content in FILES.items():
        Path(name).write_text(content, "utf-8")
    word2vec.train("corpus.txt", checkpoint="word2vec.safetensors", epochs=2, **TRAINING)
    results = {"word2vec": resume_training()} | stored_modules.record()
    for name, (make, go_on) in cases().items():
        Path(f"{name}.pickle").write_bytes(saved := pickle.dumps(make()))
        results[name] = go_on(pickle.loads(saved))
    lines = (json.dumps({"id": name, "result": it}) + "\n" for name, it in results.items())
    Path("results.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    record()
