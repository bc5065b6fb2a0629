"""`get_batch` on raw text, and batches of samples of about one length."""

import pickle
from itertools import islice

import numpy as np
import pytest

from opwright import text

PIECES = ["<unk>", "<s>", "</s>", "▁", "a", "b", "ab", "▁ab"]


def rows(ids, lengths):
    return [row[:length] for row, length in zip(ids.tolist(), lengths, strict=True)]


def test_an_encoder_cuts_raw_text(tmp_path):
    (tmp_path / "vocab").write_text("\n".join(PIECES), "utf-8")
    encoder, sides = text.WpmEncoder(PIECES), (["ab ba", "ab", "b b b"], ["a", "ab", ""])
    for vocab in (None, PIECES, tmp_path / "vocab"):
        batches, _, kept = text.get_batch(*sides, 5, 5, vocab, 9, tokens=encoder)
        (x, _, sents), (decoder_input, y, _, _) = pickle.loads(pickle.dumps(batches))[0]
        assert (kept, sents.tolist()) == (2, ["ab ba", "ab"])
        assert x.tolist() == [[7, 3, 5, 4, 2], [7, 2, 2, 2, 2]]
        assert (decoder_input.tolist(), y.tolist()) == (
            [[1, 3, 4], [1, 7, 2]],
            [[3, 4, 2], [7, 2, 2]],
        )
    with pytest.raises(ValueError, match="is not the encoder's list of pieces"):
        text.get_batch(*sides, 5, 5, PIECES[::-1], 9, tokens=encoder)


def test_each_side_has_its_own_tokens_and_marks():
    one, other = text.WpmEncoder(PIECES), text.WpmEncoder(["a", "<pad>", *PIECES[:4]])

    def first(vocab, tokens):
        (x, *_), (_, y, *_) = text.get_batch(["a", ""], None, 9, 9, vocab, 2, tokens=tokens)[0][0]
        return x.tolist(), y.tolist()

    assert first(None, (one, other)) == ([[3, 4, 2], [2, 2, 2]], [[5, 0, 4], [4, 1, 1]])
    assert first(["a"], (one, "chars"))[1] == [[4, 3], [3, 0]]


def test_raw_text_is_not_looked_up_among_word_pieces():
    for vocab in (PIECES, ["<pad>", *PIECES]):
        with pytest.raises(ValueError, match="the target list is not cut.*tokens=encoder"):
            text.get_batch(["▁ab b"], ["abab b"], None, None, vocab, 1)
    cut = text.get_batch(["▁ab c"], None, None, None, PIECES, 1, pad_id=2)[0]
    assert cut[0][0][0].tolist() == [[7, 0, 2]]


def test_merge_prob_cuts_anew_in_each_pass_and_never_past_the_limit():
    encoder = text.WpmEncoder(PIECES, 0.5)

    def passes(**options):
        batches = text.get_batch(
            ["ab ab ab"] * 60, None, 8, 8, None, 20, tokens=encoder, **options
        )[0]
        return [[ids for (x, n, _), _ in batches for ids in rows(x, n)] for _ in range(2)]

    first, second = passes()
    assert first != second and first[:20] != first[20:40] and [first, second] == passes()
    assert passes(seed=1)[0] != first
    assert passes(num_shards=2)[0] != passes(num_shards=2, shard_id=1)[0]
    assert {len(ids) for ids in first} == {4, 5, 6, 7, 8}
    assert {encoder.decode(ids[:-1]) for ids in first} == {"ab ab ab"}


def bucketed(count=5003, **options):
    random = np.random.default_rng(0)
    lengths = random.integers(1, 60, count)
    sides = [["a " * n for n in side] for side in (lengths, lengths + random.integers(0, 9, count))]
    options = {"bucket_by_length": True, "shuffle": True, "extras": [np.arange(count)], **options}
    return text.get_batch(*sides, None, None, ["a"], 16, **options)[0]


def padding(batches):
    return np.mean(np.concatenate([[*x.flat, *y.flat] for (x, *_), (y, *_), _ in batches]) == 0)


def samples(batches):
    return [row for *_, (numbers,) in batches for row in numbers.tolist()]


@pytest.mark.parametrize("shuffle", [False, True])
def test_buckets_save_padding_and_lose_no_sample(shuffle):
    batches = bucketed(shuffle=shuffle)
    assert padding(bucketed(bucket_by_length=False)) > 0.35 and padding(batches) < 0.08
    assert sorted(samples(batches)) == list(range(5003))
    assert (samples(batches) != samples(batches)) == shuffle
    widths = [x.shape[1] for (x, *_), *_ in batches]
    assert (abs(np.corrcoef(widths, np.arange(len(widths)))[0, 1]) < 0.3) == shuffle


def test_buckets_serve_shards_remainders_and_endless_passes():
    shards = [bucketed(num_shards=3, shard_id=it) for it in range(3)]
    assert sorted(row for shard in shards for row in samples(shard)) == list(range(5003))
    assert all(padding(shard) < 0.1 for shard in shards)
    even = bucketed(47, drop_remainder=True)
    assert {row for _ in range(20) for row in samples(even)} == set(range(47))
    laps = list(islice(bucketed(repeat=True), 940))
    assert np.bincount(samples(laps)[: 3 * 5003]).tolist() == [3] * 5003 and padding(laps) < 0.08


def test_lists_of_ids_are_bucketed_too():
    lists = text.IdLists([[1] * (row % 2 + 1) for row in range(8)])
    batches, _, _ = text.batch_arrays([lists], 4, bucket_by_length=True)
    assert [ids.shape for ((ids, _),) in batches] == [(4, 1), (4, 2)]
