"""Op objects and functions: attrs, state, pickles, threads, forks and panics."""

import copy
import inspect
import math
import multiprocessing
import pickle
import pydoc
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from opwright import ops
from sample_ops import ops as sample

ATTRS = {"num_true": 1, "num_sampled": 8, "unique": True, "range_max": 10_000}


def draw(sampler):
    return sampler([[3], [3]]).sampled_candidates.tolist()


def test_functions_have_tensorflows_parameters():
    signature = (
        "(true_classes, num_true, num_sampled, unique, range_max, seed=0, seed2=0, name=None,"
        " *, rng=None)"
    )
    assert str(inspect.signature(ops.log_uniform_candidate_sampler)) == signature
    assert "Requires `!unique || num_sampled <= range_max`" in ops.UniformCandidateSampler.__doc__


def test_a_function_keeps_one_state_for_equal_attrs_and_name():
    def call(**more):
        return ops.uniform_candidate_sampler([[3]], **ATTRS, seed=5, **more)[0].tolist()

    sampler = ops.UniformCandidateSampler(**ATTRS, seed=5)
    first, second, third = draw(sampler), draw(sampler), draw(sampler)
    assert [call(), call(seed2=None), call(name="other"), call(seed2=0)] == [
        first,
        second,
        first,
        third,
    ]


def test_shapes_come_in_the_form_of_the_outputs():
    sampler = ops.LogUniformCandidateSampler(**ATTRS)
    shapes = sampler.infer_shapes(true_classes=(None, 1))
    assert shapes == ((8,), (None, 1), (8,)) == sampler.infer_shapes()
    assert shapes.true_expected_count == (None, 1)
    assert sample.Echo().infer_shapes([None, [2]]) == [None, None]
    assert ops.NegTrain([1], 0).infer_shapes() is None
    with pytest.raises(ValueError, match=r"must have shape \[batch, num_true\], but has \[4\]"):
        sampler.infer_shapes([4])


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"num_true": 0}, ValueError, "attr `num_true` must be at least 1, but is 0"),
        ({"range_max": 2}, ValueError, "num_sampled is 8 and unique is true and range_max is 2"),
        ({"range_max": 2**70}, ValueError, "attr `range_max`"),
        ({"num_true": 1.0}, TypeError, "attr `num_true`"),
        ({"num_true": True}, TypeError, "attr `num_true`: expected an int, got bool"),
        ({"num_true": None}, TypeError, "attr `num_true` is not set"),
        ({"unique": "yes"}, TypeError, "attr `unique`: expected a bool, got str"),
        ({"unigrams": "123"}, TypeError, "attr `unigrams`: expected a list, got str"),
        ({"distortion": 1e-60}, ValueError, "attr `distortion`: 1e-60 is too small for float32"),
        ({"distortion": np.float64(-1e60)}, ValueError, "-1e60 is too large for float32"),
        ({"unigrams": [0.0, 1e-60]}, ValueError, "attr `unigrams`: 1e-60 is too small"),
        ({"unigrams": np.array([0, 1e-60])}, ValueError, "attr `unigrams`: 1e-60 is too small"),
        ({"unigrams": np.ma.masked_equal([1, 2], 2)}, ValueError, "masked elements"),
        ({"unigrams": {1: 2}}, TypeError, "attr `unigrams`: expected a list, got dict"),
        ({"vocab_file": "no such file"}, FileNotFoundError, "cannot read no such file"),
    ],
)
def test_a_bad_attr_is_named(change, error, words):
    with pytest.raises(error, match=f"^op FixedUnigramCandidateSampler: .*{words}"):
        ops.FixedUnigramCandidateSampler(**{**ATTRS, **change})


def test_nan_does_not_pass_a_bound():
    with pytest.raises(ValueError, match="`scale > 0` must hold, but scale is NaN"):
        sample.BagPool(scale=math.nan)


def test_awkward_names_defaults_and_docs_survive():
    assert list(inspect.signature(sample.if_).parameters)[:6] == [
        "in_",
        "t",
        "lambda_",
        "type",
        "self_",
        "name_",
    ]
    assert sample.IfOutputs._fields == ("count_", "index_", "list")
    assert sample.If.__doc__.startswith('Quotes ", """, a backslash \\n and */ stay text"')
    op = pickle.loads(pickle.dumps(sample.If(out=np.int64)))
    assert (op.lambda_, op.type, op.self_, op.name_, op.int) == (
        0.001,
        -1,
        [],
        [math.inf],
        "a\"'\\\n",
    )
    assert (op.out, op.shape, op.tensor, op.property) == (np.int64, (None, 2), 5, "a")
    assert op.infer_shapes().list == (2,)
    with pytest.raises(ValueError, match="op If: it has no kernel"):
        op(1, 1)


def test_a_pickle_resumes_exactly(tmp_path):
    for sampler in (
        ops.LearnedUnigramCandidateSampler(**ATTRS, seed=1),
        ops.FixedUnigramCandidateSampler(**ATTRS, unigrams=np.arange(10_000) / 7, seed2=1),
    ):
        draw(sampler)
        twins = [pickle.loads(pickle.dumps(sampler)), copy.deepcopy(sampler)]
        due = [list(map(np.ndarray.tolist, sampler([[3]]))) for _ in range(2)]
        for twin in twins:
            assert [list(map(np.ndarray.tolist, twin([[3]]))) for _ in range(2)] == due

    corpus = tmp_path / "corpus"
    corpus.write_text("a b c d a b a " * 30)
    reader = ops.Skipgram(corpus, batch_size=2000, subsample=0.1)
    reader()
    saved = pickle.dumps(reader)
    assert pickle.loads(saved)().labels.tolist() == reader().labels.tolist()
    corpus.write_text("a b c d a b a " * 20)
    with pytest.raises(ValueError, match="the corpus has changed"):
        pickle.loads(saved)


def test_a_pickle_of_version_1_opens():
    attrs = {"num_true": 1, "num_sampled": 4, "unique": True, "range_max": 5, "seed": 1, "seed2": 0}
    sampler = ops.LearnedUnigramCandidateSampler(**attrs)
    restore = sampler._kernel.__reduce__()[0]
    after_one_call = bytes.fromhex("0101801001010000000101010101010101010101010106")
    kernel = restore(1, "LearnedUnigramCandidateSampler", attrs, after_one_call)
    sampler([[3]])
    for ours, due in zip(kernel.run([[3]]), sampler([[3]]), strict=True):
        np.testing.assert_array_equal(ours, due)


def test_a_pickle_of_another_version_is_refused():
    restore, (version, *parts) = ops.UniformCandidateSampler(**ATTRS)._kernel.__reduce__()
    with pytest.raises(ValueError, match="has version 2, and this build reads 1"):
        restore(version + 1, *parts)


def test_threads_that_share_a_sampler_share_out_its_stream():
    shared, alone = (ops.LearnedUnigramCandidateSampler(**ATTRS, seed=1) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        draws = list(pool.map(draw, [shared] * 400))
    assert sorted(draws) == sorted(draw(alone) for _ in range(400))


def test_threads_that_share_a_ref_take_turns():
    counter = np.zeros((), np.int64)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: sample.SlowBump(millis=2)(counter), range(20)))
    assert counter == 20


def test_python_runs_while_a_kernel_does():
    counter, started = np.zeros((), np.int64), threading.Event()
    op = sample.SlowBump(millis=500)
    worker = threading.Thread(target=lambda: (started.set(), op(counter)))
    worker.start()
    started.wait()
    worker.join(0.05)
    assert counter == 0
    worker.join()
    assert counter == 1


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_finish_and_unseeded_streams_differ():
    numbers = np.arange(100_000)
    unseeded, seeded = (ops.UniformCandidateSampler(**ATTRS, seed=seed) for seed in (0, 1))
    assert sample.parallel_sum(numbers) == numbers.sum()
    context = multiprocessing.get_context("fork")
    results = context.Queue()

    def work():
        results.put((int(sample.parallel_sum(numbers)), draw(unseeded), draw(seeded)))

    for _ in range(2):
        context.Process(target=work, daemon=True).start()
    sums, free, fixed = zip(*(results.get(timeout=60) for _ in range(2)), strict=True)
    assert sums == (numbers.sum(),) * 2
    assert len({tuple(ids) for ids in (*free, draw(unseeded))}) == 3
    assert fixed == (draw(seeded),) * 2


def test_an_op_travels_to_a_spawned_worker():
    sampler = ops.UniformCandidateSampler(**ATTRS, seed=1)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        theirs = pool.apply(sampler, ([[3]],))
    assert theirs.sampled_candidates.tolist() == draw(sampler)


def test_a_panic_is_an_exception_and_life_goes_on():
    op = sample.Panic()
    with pytest.raises(RuntimeError, match="op Panic panicked: as asked"):
        op(True)
    assert op(False) is None


def test_a_stale_module_fails_to_import_and_names_the_cure(tmp_path):
    package = Path(shutil.copytree(Path(sample.__file__).parent, tmp_path / "sample_ops"))
    module = package / "ops.py"
    module.write_text(module.read_text().replace('specs("', 'specs("0'))
    args = [sys.executable, "-B", "-c", "import sample_ops"]
    done = subprocess.run(args, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "ImportError" in done.stderr
    assert "OPWRIGHT_REFRESH=1 cargo test python_files" in done.stderr


def test_a_function_without_attrs_is_like_any_other():
    x = np.arange(3.0)
    assert str(inspect.signature(ops.mul)) == "(x, y, name=None)"
    assert (ops.mul.__name__, ops.mul.__module__) == ("mul", "opwright.ops")
    assert inspect.isroutine(ops.mul) and "x * y" in pydoc.render_doc(ops.mul)
    assert pickle.loads(pickle.dumps(ops.mul)) is ops.mul
    assert ops.mul(y=x, x=x).tolist() == ops.mul(x, x, "name").tolist() == [0, 1, 4]
    with pytest.raises(TypeError, match="missing 1 required positional argument: 'y'"):
        ops.mul(x)
    holder = type("Holder", (), {"bound": ops.mul, "__array__": lambda *_, **__: x})
    assert holder().bound(x).tolist() == [0, 1, 4]


def test_a_function_notices_an_attr_that_changes_in_place():
    x, amounts = np.zeros(2, np.float32), [1.0, 2.0]
    assert sample.shift(x, amounts).tolist() == [1, 2]
    amounts[0] = 5.0
    assert sample.shift(x, amounts).tolist() == [5, 2]
