"""`WpmEncoder` and `write_records`."""

import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import OUTSIDE

from opwright import ops, text

PIECES = ["<s>", "</s>", "<unk>", "▁", "a", "b", "ab", "▁ab"]


@pytest.fixture
def vocab(tmp_path: Path) -> Path:
    (tmp_path / "vocab").write_text("\n".join(PIECES), "utf-8")
    return tmp_path / "vocab"


def test_one_sentence_or_many(vocab: Path) -> None:
    encoder = text.WpmEncoder(vocab)
    assert (encoder.unk_id, encoder.bos_id, encoder.eos_id, len(encoder)) == (2, 0, 1, 8)
    assert (encoder.piece_id("ab"), encoder.piece_id("c")) == (6, 2)
    assert encoder.encode("ab bé") == encoder.encode("ab bé".encode()) == [7, 3, 5, 2]
    assert encoder.pieces("ab bé") == ["▁ab", "▁", "b", "<unk>"]
    sentences = ["ab b", "", "ab"]
    for given in (sentences, tuple(sentences), iter(sentences), np.array(sentences)):
        assert encoder.encode(given) == [[7, 3, 5], [], [7]]
    rows = encoder.encode(sentences)
    assert (len(rows), rows[-1], rows[1:]) == (3, [7], [[], [7]])
    assert encoder.pieces(sentences)[1:] == [[], ["▁ab"]]
    assert encoder.encode([]) == []


def test_ids_of_any_form_decode() -> None:
    encoder = text.WpmEncoder(PIECES)
    for ids in ([7, 3, 5], (7, 3, 5), np.array([7, 3, 5]), list(np.array([7, 3, 5], np.int32))):
        assert encoder.decode(ids) == "ab b"
    assert (encoder.decode([]), encoder.decode([-1, 99])) == ("", "<unk><unk>")
    assert encoder.decode([[], [7], np.array([4, 5])]) == ["", "ab", "ab"]
    assert encoder.decode([[], []]) == ["", ""]
    assert encoder.decode(np.array([[7, 4], [1, 5]]).T) == ["ab</s>", "ab"]
    assert encoder.decode(encoder.encode(["a  b", ""])) == ["a b", ""]


def test_padded_rows_use_the_vocabularys_marks() -> None:
    padded = text.WpmEncoder(PIECES).encode_padded(["ab", "ab b ab"], 3)
    assert padded.ids.tolist() == [[0, 7, 1], [0, 7, 3]]
    assert padded.labels.tolist() == [[7, 1, 1], [7, 3, 5]]
    assert padded.paddings.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert [array.dtype for array in padded] == [np.int32, np.int32, np.float32]


def test_wrong_input_is_named() -> None:
    encoder = text.WpmEncoder(PIECES)
    with pytest.raises(TypeError, match="expected str or bytes, got NoneType"):
        encoder.encode(["a"] * 32 + [None])
    with pytest.raises(ValueError, match="element 1 of input `text`: this is not UTF-8"):
        encoder.encode(["a", b"\xff"])
    with pytest.raises(TypeError, match="float64"):
        encoder.decode([1, 1.5])
    with pytest.raises(ValueError, match="int32 cannot hold 1099511627776"):
        encoder.decode([1, 2**40])
    with pytest.raises(ValueError, match="max_length"):
        encoder.encode_padded("a", 10**12)
    with pytest.raises(ValueError, match="merge_prob"):
        text.WpmEncoder(PIECES, float("nan"))
    with pytest.raises(FileNotFoundError, match="missing"):
        text.WpmEncoder("missing")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pickled_encoder_goes_on_in_a_worker_without_its_file(vocab: Path, method: str) -> None:
    encoder, sentences = text.WpmEncoder(vocab, 0.5, seed=1), ["ab ab ba"] * 20_000
    first = encoder.encode(sentences)
    assert encoder.decode(first) == sentences
    vocab.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        second = pool.submit(encoder.encode, sentences).result(60)
        assert pool.submit(encoder.decode, second).result(60) == sentences
    assert second == encoder.encode(sentences) != first


@pytest.mark.parametrize("op", [ops.WpmEncode, ops.WpmDecode])
def test_a_pickled_op_notices_another_vocabulary(op: type, vocab: Path) -> None:
    saved = pickle.dumps(op(vocab))
    vocab.write_text("\n".join(reversed(PIECES)), "utf-8")
    with pytest.raises(ValueError, match="the vocabulary has changed"):
        pickle.loads(saved)


def test_records_are_counted_and_their_files_listed(vocab: Path) -> None:
    source, out = vocab.with_name("source"), vocab.with_name("out")
    source.write_text("ab\n\nab ab ab\nb\n")
    done = text.write_records([source] * 2, [source] * 2, vocab, out, num_shards=2, max_len=3)
    assert done == ([Path(f"{out}-0000{shard}-of-00002") for shard in (0, 1)], 6, 2, 2)
    one = text.write_records(source, source, vocab, out, num_shards=2, shard_id=0, max_len=3)
    assert one == ([out], 2, 0, 1)
    assert done.paths[0].read_bytes() == 2 * out.read_bytes()
    with pytest.raises(ValueError, match="`shard_id` cannot be negative"):
        text.write_records(source, source, vocab, out, shard_id=-1)
    with pytest.raises(ValueError, match="is one of the inputs"):
        text.write_records(source, source, vocab, source)


@pytest.mark.outside
def test_lingvos_ids() -> None:
    cases = [json.loads(line) for line in (OUTSIDE / "wpm_cases.jsonl").read_bytes().splitlines()]
    vocabs = {it["vocab"]: OUTSIDE / it["vocab"] for it in cases}
    with pytest.raises(ValueError, match="unigram.*without its scores"):
        text.WpmEncoder(vocabs["en-1k.spm.vocab"])
    lines = vocabs["en-1k.spm.vocab"].read_text("utf-8").split("\n")[:-1]
    vocabs["en-1k.spm.vocab"] = [line.split("\t")[0] for line in lines]
    encoders = {name: text.WpmEncoder(vocab) for name, vocab in vocabs.items()}
    assert len(encoders) == 6
    for case in cases:
        encoder = encoders[case["vocab"]]
        assert encoder.encode(case["text"]) == case["ids"]
        assert encoder.pieces(case["text"]) == case["pieces"]
        assert encoder.decode(case["ids"]) == case["decoded"]
