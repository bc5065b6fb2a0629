"""What a released build has stored opens, and goes on as it did there."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import stored
from conftest import assert_same

from opwright import word2vec

CASES = stored.cases()


@pytest.mark.parametrize("name", CASES)
def test_a_pickle_goes_on(name, release):
    _, go_on = CASES[name]
    assert_same(go_on(pickle.loads(Path(f"{name}.pickle").read_bytes())), release[name])


def test_a_checkpoint_opens_and_resumes(release):
    assert word2vec.load("word2vec.safetensors").losses == release["word2vec"]["losses"][:2]
    resumed, due = stored.resume_training(), release["word2vec"]
    assert resumed["words"] == due["words"]
    for key in ("losses", "vectors"):
        np.testing.assert_allclose(resumed[key], due[key], atol=1e-4)
