"""What a released build has stored opens, and goes on as it did there."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest
import stored
from conftest import assert_same

from opwright import word2vec

CASES = stored.cases()
UNSEEDED = [name for name in CASES if name.endswith("-unseeded") and name != "all-unseeded"]


def go_on(name, unpickler=pickle.Unpickler):
    return CASES[name][1](unpickler(io.BytesIO(Path(f"{name}.pickle").read_bytes())).load())


@pytest.mark.parametrize("name", [name for name in CASES if name not in UNSEEDED])
def test_a_pickle_goes_on(name, release):
    assert_same(go_on(name), release[name])


@pytest.mark.parametrize("name", UNSEEDED)
def test_an_unseeded_op_draws_anew_and_has_lost_nothing(name, release):
    assert go_on(name) != go_on(name)
    assert_same(go_on(name, stored.SeedingUnpickler), release[name])


@pytest.mark.parametrize("name", ["learned-unseeded", "thread_unsafe-unseeded"])
def test_an_unseeded_op_keeps_what_it_has_learnt(name, release):
    true_counts = [[counts for _, counts, _ in calls] for calls in (go_on(name), release[name])]
    assert_same(*true_counts)


def test_a_checkpoint_opens_and_resumes(release):
    assert word2vec.load("word2vec.safetensors").losses == release["word2vec"]["losses"][:2]
    resumed, due = stored.resume_training(), release["word2vec"]
    assert resumed["words"] == due["words"]
    for key in ("losses", "vectors"):
        np.testing.assert_allclose(resumed[key], due[key], atol=1e-4)
