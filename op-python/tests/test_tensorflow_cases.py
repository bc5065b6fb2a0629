"""The results recorded from TensorFlow, through Python."""

import numpy as np
import pytest
from conftest import cases

from opwright import ops


def recorded(name):
    sound = [case for case in cases(name) if not case.get("tf_quirk")]
    return pytest.mark.parametrize("case", sound, ids=[case["id"] for case in sound])


def with_file(case, attr, content, path):
    if content not in case:
        return case["attrs"]
    path.write_bytes(case[content].encode())
    return {**case["attrs"], attr: path}


@recorded("sampler_cases.jsonl")
def test_samplers(case, tmp_path):
    attrs = with_file(case, "vocab_file", "vocab_file_content", tmp_path / "vocab")
    try:
        op = getattr(ops, case["op"])(**attrs)
    except ValueError:
        assert case.get("error")
        return
    for call in case["calls"]:
        inputs = [call["true_classes"] or np.empty((0, attrs["num_true"]), np.int64)]
        if case["op"] == "ComputeAccidentalHits":
            inputs.append(call["sampled_candidates"])
        if call.get("error"):
            with pytest.raises(ValueError):
                op(*inputs)
            continue
        for name, ours in op(*inputs)._asdict().items():
            if ours.dtype.kind == "f":
                np.testing.assert_allclose(ours.ravel(), np.ravel(call[name]), rtol=2e-4)
            else:
                assert ours.tolist() == call[name]


@recorded("skipgram_cases.jsonl")
def test_skipgram(case, tmp_path):
    attrs = with_file(case, "filename", "corpus", tmp_path / "corpus")
    if case.get("error"):
        with pytest.raises(ValueError):
            ops.Skipgram(**attrs)
        return
    op, words = ops.Skipgram(**attrs), np.array(case["vocab_word"])
    for call in case["calls"]:
        batch = op()
        assert batch.vocab_freq.tolist() == case["vocab_freq"]
        assert batch.words_per_epoch == case["words_per_epoch"]
        assert batch.current_epoch == call["current_epoch"]
        assert batch.total_words_processed == call["total_words_processed"]
        assert batch.vocab_word[batch.examples].tolist() == words[call["examples"]].tolist()
        assert batch.vocab_word[batch.labels].tolist() == words[call["labels"]].tolist()


@recorded("negtrain_cases.jsonl")
def test_neg_train(case):
    op = ops.NegTrain(**case["attrs"], seed=case["seed"], seed2=case["seed2"])
    w_in, w_out = (np.array(case[name], np.float32) for name in ("w_in", "w_out"))
    for call in case["calls"]:
        inputs = (w_in, w_out, call["examples"], call["labels"], call["lr"])
        if case.get("error"):
            with pytest.raises(ValueError):
                op(*inputs)
        else:
            assert op(*inputs) is None
        due = case if case.get("error") else call
        np.testing.assert_allclose(w_in, due["w_in"], rtol=1e-3, atol=1e-3)
        np.testing.assert_allclose(w_out, due["w_out"], rtol=1e-3, atol=1e-3)
