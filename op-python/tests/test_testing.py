"""A package's `testing` module, where NumPy is the only host."""

import sys

import numpy as np
import pytest

import opwright
import sample_ops
from opwright.testing import bench, check


@pytest.fixture(autouse=True)
def without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


def row_sums(x):
    return x.sum(1)


def failure(*args, package=sample_ops, **options):
    with pytest.raises(AssertionError) as caught:
        package.testing.check(*args, **options)
    return str(caught.value)


def test_a_right_reference_agrees_on_every_call():
    report = sample_ops.testing.check("RowSums", row_sums)
    assert report.compared == {"reference": report.passed} and report.passed >= 200
    assert report.outside > 0 and report.refused == 0


def test_the_smallest_call_that_differs_can_be_pasted():
    message = failure("RowSums", lambda x: x[:, :16].sum(1))
    problem, _, source = message.split("\n\n")
    assert problem == "op RowSums: output `sums` has 17.0 at [0], not 16.0 as in the reference"
    assert "x=np.resize(np.array([1.0], np.float32), (1, 17))," in source
    assert eval(source.strip(), {"np": np, "sample_ops": sample_ops}).tolist() == [17]


@pytest.mark.parametrize(
    ("name", "reference", "words"),
    [
        ("RowSums", lambda x: x.sum(), r"has shape (0,), not ()"),
        ("RowSums", lambda x: x.sum(1) * 1.001, "as in the reference"),
        ("RowSums", lambda x: x.nope, "the reference raises AttributeError"),
        ("Positives", lambda x: x, "it must return 3 outputs: at, values, half"),
        ("Shout", lambda words: words, "has A at [], not a"),
        ("SlowBump", lambda counter, millis: None, "input `counter` has"),
        ("Panic", None, "it panicked at "),
    ],
)
def test_a_problem_is_named(name, reference, words):
    assert words in failure(name, reference)


def test_a_reference_takes_its_args_by_name_or_in_order():
    def pool(table, ids, mode, scale):
        rows = table[ids].sum(1)
        return scale * (rows / max(1, ids.shape[1]) if mode == "mean" else rows)

    for reference in (
        lambda t, i, m, _most, s: pool(t, i, m, s),
        lambda t, i, *, scale, mode, max_bag: pool(t, i, mode, scale),
    ):
        assert sample_ops.testing.check("BagPool", reference, calls=30).compared["reference"] > 10
    with pytest.raises(TypeError, match="must take the args of op BagPool: table, ids, mode"):
        sample_ops.testing.check("BagPool", lambda table: table)


def test_an_op_without_valid_calls_fails_until_it_is_given_some():
    assert "no valid call was found" in failure("RowSums", filter=lambda x: False)
    seen = []

    def ones(x):
        seen.append(x)
        return np.full(len(x), x.shape[1])

    sample_ops.testing.check("RowSums", ones, adjust=lambda x: {"x": np.ones(x.shape)}, calls=20)
    sample_ops.testing.check("RowSums", ones, examples=[{"x": [[2.0, 0.0]]}], calls=0)
    assert len(seen) > 20 and seen[-1].tolist() == [[2, 0]]
    assert "it refuses an example" in failure("RowSums", examples=[{"x": [1.0]}])


def test_a_seed_picks_the_calls():
    def calls(seed):
        seen = []
        check(
            "Sub", filter=lambda x, y: seen.append(x.tobytes()) or x.size < 99, calls=20, seed=seed
        )
        return seen[:20]

    assert calls(1) == calls(1) != calls(2)


def test_mistakes_and_interrupts_pass_through():
    def interrupt(x, y):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("Sub", interrupt)
    with pytest.raises(ValueError, match="opwright has no op 'sub'. It has Add, "):
        check("sub")
    with pytest.raises(TypeError, match="op Sub has no input or attr `z`"):
        check("Sub", examples=[{"z": 1}])


def test_an_op_brings_its_own_files():
    assert check("Skipgram", calls=10).passed >= 10
    assert opwright.testing.names()[:2] == ["Add", "AddV2"]


def test_bench_times_both_on_inputs_of_each_size(capsys):
    small, large = bench("Mul", np.multiply, sizes=[100, 100_000])
    assert small.inputs.startswith("float32[") and 0 < small.reference_seconds < 1
    assert large.inputs != small.inputs and large.seconds > 0
    assert capsys.readouterr().out.count("×") == 2
    (given,) = bench("Mul", examples=[{"x": np.ones(3), "y": [2.0]}])
    assert (given.inputs, given.reference_seconds) == ("float64[3], float64[1]", None)
