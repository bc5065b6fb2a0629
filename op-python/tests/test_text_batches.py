"""`get_batch` and `batch_arrays`."""

import gzip
import pickle
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from opwright import text

TOKENS = ["a", "b"]


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def file(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else [plain(item) for item in value]


def numbers(count: int, size: int, **options: Any) -> text.Batches:
    return text.batch_arrays([np.arange(count)], size, **options)[0]


def order(batches: Iterable[Any]) -> list[int]:
    return [row for (rows,) in batches for row in rows.tolist()]


def test_a_pass_has_the_originals_tuples_and_a_short_last_batch() -> None:
    source = file("source", "\ufeff a  b\r\na a a\r\nb\xa0c\r\n\r\n\r\n")
    target = file("target.gz", gzip.compress(b"b\nb\n\na\ra"))
    vocab = file("vocab", "<pad> 9\n<unk> 8\n<s> 7\n</s> 6\na 5\nb 4\n\n")
    batches, num_batches, num_samples = text.get_batch(source, target, 3, 3, vocab, 2)
    assert (num_batches, num_samples, batches.num_dropped, batches.num_blank) == (2, 3, 1, 2)
    expected = [
        [
            [[[4, 5, 3], [5, 1, 3]], [3, 3], ["a  b", "b\xa0c"]],
            [[[2, 5], [2, 0]], [[5, 3], [3, 0]], [2, 1], ["b", ""]],
        ],
        [[[[3]], [1], [""]], [[[2, 4, 4]], [[4, 4, 3]], [3], ["a a"]]],
    ]
    assert plain(batches) == plain(batches) == expected
    assert [array.dtype.str[1:] for array in batches[0][1]] == ["i4", "i4", "i4", "O"]


def test_repeat_fills_the_last_batch_from_the_next_pass() -> None:
    assert order(islice(numbers(5, 2, repeat=True), 4)) == [0, 1, 2, 3, 4, 0, 1, 2]
    laps = np.reshape(order(islice(numbers(20, 50, repeat=True, shuffle=True), 2)), (5, 20))
    assert (np.sort(laps) == np.arange(20)).all() and len(np.unique(laps, axis=0)) == 5


def test_each_pass_has_its_own_seeded_order() -> None:
    batches = numbers(100, 7, shuffle=True)
    passes = [order(batches) for _ in range(3)]
    assert all(sorted(it) == list(range(100)) for it in passes)
    assert len({tuple(it) for it in passes}) == 3
    assert order(numbers(100, 9, shuffle=True)) == passes[0]
    assert order(numbers(100, 7, shuffle=True, seed=1)) not in passes

    batches.set_epoch(1)
    twin = pickle.loads(pickle.dumps(batches))
    assert [order(twin), order(twin)] == passes[1:]
    together = list(zip(batches, batches, strict=True))
    assert [order(side) for side in zip(*together, strict=True)] == passes[1:]


@pytest.mark.parametrize("count", [3, 24, 26, 35])
def test_shards_deal_out_each_pass(count: int) -> None:
    whole = numbers(count, 4, shuffle=True)
    shards = [numbers(count, 4, shuffle=True, num_shards=3, shard_id=it) for it in range(3)]
    for _ in range(2):
        dealt = order(whole)
        assert [order(shard) for shard in shards] == [dealt[it::3] for it in range(3)]
    assert [shard.num_samples for shard in shards] == [len(dealt[it::3]) for it in range(3)]
    assert all(len(shard) == len(list(shard)) for shard in shards)


def test_shards_can_take_equally_many_steps() -> None:
    for shard in range(3):
        even = numbers(25, 4, num_shards=3, shard_id=shard, drop_remainder=True)
        assert (len(even), order(even)) == (2, list(range(shard, 24, 3)))
        endless = numbers(25, 4, num_shards=3, shard_id=shard, repeat=True)
        assert len(endless) == 3
        assert order(islice(endless, 3)) == [row % 25 for row in range(shard, 36, 3)]


def test_further_fields_follow_their_sentences() -> None:
    rows = range(40)
    lines = [f'{row};{"a " * (row % 5)};{row},5;"{list(range(row % 4))}"' for row in rows]
    table = file("table.csv", "\n".join(["Label;Text;Score;Ids", *lines]))
    extras = [
        text.Labels(text.Column(table, "label")),
        np.arange(80).reshape(40, 2),
        text.Scores(text.Column(table, "score")),
        text.IdLists(text.Column(table, "ids")),
        text.Labels(file("labels", "".join(f"{-row}\n" for row in rows) + "\n")),
        text.IdLists([[row] for row in rows]),
        text.Texts([f" {row}->b " for row in rows]),
    ]
    column = text.Column(table, "text")
    batches, _, kept = text.get_batch(column, None, 4, None, TOKENS, 6, True, extras=extras)
    seen = []
    for (_, lengths, _), _, (row, array, score, (ids, counts), label, own, note) in batches:
        assert (lengths == row % 5 + 1).all() and (array[:, 1] == 2 * row + 1).all()
        assert (score == row + 0.5).all() and (label == -row).all() and (counts == row % 4).all()
        assert ids.tolist() == [[*range(it), *[0] * (counts.max() - it)] for it in counts]
        assert plain(own) == [row[:, None].tolist(), [1] * len(row)]
        assert note.tolist() == [f"{it}->b" for it in row]
        seen += row.tolist()
    assert kept == 32 and seen != sorted(seen) == [row for row in rows if row % 5 < 4]


def test_characters_fixed_widths_and_another_pad_id() -> None:
    def first(vocab: list[str], **options: Any) -> Any:
        return plain(text.get_batch(["ab é "], ["b a"], 5, 4, vocab, 1, **options)[0][0])

    assert first(["a", "b", " "], tokens="chars")[0][0] == [[4, 5, 6, 1, 3]]
    source, target = first(["a", "b", "▁"], tokens=("chars", "words"), markers=False)
    assert (source[:2], target[:3]) == ([[[4, 5, 6, 1]], [4]], [[[5, 4]], [[5, 4]], [2]])
    source, target = first(["<unk>", "<s>", "</s>", "a"], pad_id=2, pad_to_maxlen=True)
    assert (source[0], target[0]) == ([[0, 0, 2, 2, 2]], [[1, 0, 3, 2]])


def test_having_no_batches_is_reported() -> None:
    with pytest.warns(UserWarning, match="2 samples were dropped"):
        batches, *counts = text.get_batch(["a", "b"], None, 1, 1, TOKENS, 2, True, repeat=True)
    assert (list(batches), counts) == ([], [0, 0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fpath2": ["a"]}, "source has 2 lines, but the target list has 1 item"),
        ({"fpath2": "latin"}, "latin, line 2: this is not UTF-8 text.*encoding="),
        ({"extras": [np.zeros(3)]}, "array.* has 3 rows, but source has 2 lines"),
        ({"extras": [[1, 2], [1]]}, "field 1 has 1 rows"),
        ({"extras": [text.Labels("source")]}, 'source, line 1: "a" is not an integer'),
        ({"extras": [text.Scores([0.5, np.nan])]}, 'item 2: "nan" is not a finite number'),
        ({"extras": [text.Scores(["1", "1,234"])]}, "decimals or thousands"),
        ({"extras": [text.IdLists([[1], [2**40]])]}, "is not an id"),
        ({"vocab_fpath": ["<unk>", "<s>", "</s>"]}, "does not start with <pad>"),
        ({"vocab_fpath": ["a", "a"]}, '"a" repeats'),
        ({"batch_size": 0}, "batch_size"),
        ({"batch_size": 10**12, "repeat": True}, "batch_size"),
        ({"shard_id": 1}, "shard_id"),
        ({"pad_to_maxlen": True, "maxlen1": 10**12}, "maxlen1"),
        ({"encoding": "morse"}, "unknown encoding"),
    ],
)
def test_what_does_not_fit_is_named(change: dict[str, Any], message: str) -> None:
    file("latin", b"a\n\xe9\n")
    sides = {"fpath1": file("source", "a\nb\n"), "fpath2": None, "maxlen1": 9, "maxlen2": 9}
    with pytest.raises(ValueError, match=message):
        text.get_batch(**{**sides, "vocab_fpath": TOKENS, "batch_size": 2, **change})


def test_another_encoding_and_one_batch_for_all() -> None:
    latin = file("latin", b"a\n\xe9\n")
    batches, _, _ = text.get_batch(latin, latin, 9, 9, ["é"], 2**62, encoding="latin-1")
    assert plain(batches)[0][0] == [[[1, 3], [4, 3]], [2, 2], ["a", "é"]]


def test_a_pickle_notices_changed_files_and_other_versions() -> None:
    batches, _, _ = text.get_batch(file("source", "a\nb\n"), None, 9, 9, TOKENS, 2)
    saved = pickle.dumps(batches)
    for content in ("b\na\n", "ab\n\n"):
        file("source", content)
        with pytest.raises(ValueError, match="the files have changed"):
            pickle.loads(saved)
    restore, (_, *parts) = batches.__reduce__()
    with pytest.raises(ValueError, match="version 99"):
        restore(99, *parts)


def test_a_dialect_can_be_given() -> None:
    table = file("table", "word:count\na:1,200\n")
    dialect: dict[str, Any] = {"separator": ":", "header": True, "decimal": "."}
    batches, _, _ = text.batch_arrays([text.Scores(text.Column(table, 1))], 9, **dialect)
    assert plain(batches) == [[[1200]]] and text.read_counts(table, **dialect).tolist() == [1200]
