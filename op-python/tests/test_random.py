"""Random ops from NumPy: where their keys come from, and what their functions keep."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import opwright
from opwright import ops, text
from sample_ops import ops as sample

ATTRS = {"num_true": 1, "num_sampled": 8, "unique": False, "range_max": 10_000}
PIECES = ["<unk>", "<s>", "</s>", "▁", "a", "aa", "▁aa"]
ONES = np.ones(200)


def neg_train(**options):
    tables = np.ones((2, 50, 2), np.float32)
    ops.neg_train(*tables, [0] * 9, [1] * 9, 0.1, [1] * 50, 3, **options)
    return tables


CALLS = {
    "function": lambda **it: ops.log_uniform_candidate_sampler([[3]], **ATTRS, **it)[0],
    "class": lambda op=ops.UniformCandidateSampler(**ATTRS), **it: op([[3]], **it)[0],  # noqa: B008
    "stateful": lambda **it: ops.LearnedUnigramCandidateSampler(**ATTRS)([[3]], **it)[0],
    "encoder": lambda **it: np.array(text.WpmEncoder(PIECES, 0.5).encode("aa " * 99, **it)),
    "in place": neg_train,
    "an author's": lambda **it: sample.dropout(ONES, 0.5, **it),
    "no inputs": lambda **it: sample.normal(3, **it),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_call_draws_anew_from_the_system_or_from_its_rng(name):
    def draws(*rngs):
        return [CALLS[name](rng=rng).tobytes() for rng in rngs]

    assert len(set(draws(None, None, None))) == 3
    one, other = np.random.default_rng(1), np.random.default_rng(1)
    first, second = draws(one, one)
    assert draws(other, other, 1) == [first, second, first] and first != second


def test_an_rng_is_refused_beside_seeds_and_must_be_one():
    with pytest.raises(ValueError, match="`rng`: it cannot be given to an op that has seeds"):
        sample.dropout(ONES, 0.5, seed=1, rng=1)
    with pytest.raises(TypeError, match="op Dropout: `rng`"):
        sample.dropout(ONES, 0.5, rng="one")


def test_an_authors_distribution_is_right_and_its_parts_are_independent():
    draws = sample.normal(2000, rng=1).astype(float)
    assert abs(draws.mean()) < 0.02 and abs(draws.std() - 1) < 0.02
    assert abs(np.mean(draws[1:] * draws[:-1])) < 0.02
    np.testing.assert_array_equal(sample.normal(1, rng=1), draws[:1])


def test_a_gradient_op_repeats_the_draws_of_an_equal_rng():
    np.testing.assert_array_equal(
        sample.dropout(ONES, 0.5, rng=4), sample.dropout_grad(ONES, 0.5, rng=4)
    )


def test_an_authors_seeds_give_one_stream_that_a_refused_call_does_not_move():
    op, twin = sample.Dropout(0.5, seed=1), sample.Dropout(0.5, seed=1)
    first = op(ONES).tolist()
    with pytest.raises(TypeError):
        op("no numbers")
    second = op(ONES).tolist()
    assert [twin(ONES).tolist(), twin(ONES).tolist()] == [first, second] and first != second
    assert sample.Dropout(0.5, seed=1, seed2=1)(ONES).tolist() not in (first, second)


def test_copies_of_an_unseeded_op_keep_its_counts_and_draw_anew():
    sampler = ops.LearnedUnigramCandidateSampler(**ATTRS)
    sampler([[3]] * 500)
    copies = [pickle.loads(pickle.dumps(sampler)), copy.deepcopy(sampler), sampler]
    ids, counts, _ = zip(*(it([[3]]) for it in copies), strict=True)
    assert len({it.tobytes() for it in ids}) == 3
    np.testing.assert_allclose(counts, 8 * 501 / 10_500)


def test_a_node_draws_anew_in_each_run_unless_it_has_seeds():
    g = opwright.Graph()
    free, fixed = (g.uniform_candidate_sampler([[3]], **ATTRS, seed=it)[0] for it in (0, 1))
    runs = [opwright.Session(g).run([free, fixed]) for _ in range(2)]
    assert [np.array_equal(*pair) for pair in zip(*runs, strict=True)] == [False, True]


def test_a_state_has_one_size_and_a_changed_byte_is_refused():
    for op, inputs in [
        (ops.LearnedUnigramCandidateSampler(**ATTRS, seed=1), [[3]] * 100),
        (sample.Drift(), [0.0]),
    ]:
        first = op._kernel.save_state()
        for _ in range(300):
            op(inputs)
        last = op._kernel.save_state()
        assert len(last) == len(first) and last != first
        with pytest.raises(ValueError, match="the saved state is damaged"):
            op._kernel.load_state(first[:-6] + bytes([first[-6] ^ 1]) + first[-5:])
        with pytest.raises(ValueError, match="format has version 3, and this build reads up to 2"):
            op._kernel.load_state(first[:5] + b"\3" + first[6:])
        assert op._kernel.save_state() == last


def test_a_functions_streams_outlast_its_tables():
    def draw(weight):
        weights = np.arange(10_000.0) + weight
        return ops.fixed_unigram_candidate_sampler([[3]], **ATTRS, unigrams=weights, seed=9)[0]

    twin = ops.FixedUnigramCandidateSampler(**ATTRS, unigrams=np.arange(10_000.0), seed=9)
    for _ in range(2):
        np.testing.assert_array_equal(draw(0), twin([[3]])[0])
        for weight in range(1, 40):
            draw(weight)


GROWTH = """
import resource, numpy as np
from opwright import ops

def growth(steps, call):
    for step in range(1, 41):
        call(-step)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for step in range(1, steps):
        call(step)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / steps

def fixed(weights, seed):
    ops.fixed_unigram_candidate_sampler([[3]], 1, 4, False, 50_000, unigrams=weights, seed=seed)

weights = np.ones(50_000, np.float32)
assert growth(50_000, lambda step: ops.uniform_candidate_sampler([[3]], 1, 4, False, 9, step)) < 200
assert growth(60, lambda step: fixed(weights, step)) < 200_000
assert growth(100, lambda step: fixed(weights + abs(step), 0)) < 500_000
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs `ru_maxrss` in KiB")
def test_a_function_keeps_little_for_each_seed_and_few_tables():
    subprocess.run([sys.executable, "-c", GROWTH], check=True)


def test_a_function_notices_that_its_file_has_changed(tmp_path):
    counts, pieces, corpus = (tmp_path / name for name in ("counts", "pieces", "corpus"))
    for first, second in ["ab", "ba", "ab"]:
        counts.write_text("x,1\ny,0\n" if first == "a" else "x,0\ny,1\n")
        for seed in (0, 1):
            ids = ops.fixed_unigram_candidate_sampler([[0]], 1, 1, False, 2, counts, seed=seed)[0]
            assert ids.tolist() == [int(first == "b")]
        pieces.write_text(f"<unk>\n<s>\n</s>\n▁\n{first}\n{second}\n", "utf-8")
        assert ops.wpm_encode([first], pieces).ids.tolist() == [3, 4]
        assert ops.wpm_decode([4], [0, 1], pieces).tolist() == [first]
        corpus.write_text(f"{first} " * 100)
        assert ops.skipgram(corpus, 1, subsample=0).vocab_word[1] == first
    pieces.unlink()
    assert ops.wpm_decode([4], [0, 1], pieces).tolist() == ["a"]
