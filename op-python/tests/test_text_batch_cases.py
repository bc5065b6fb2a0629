"""`get_batch` beside recorded runs of the original."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import pytest
from conftest import OUTSIDE

from opwright import text

NAMES = ["x", "x_seqlens", "sents1", "decoder_input", "y", "y_seqlens", "sents2"]
REFUSED = {
    "source longer": "source has 6 lines, but .*target has 5",
    "target lacks its second line": "source has 5 lines, but .*target has 4",
    "vocab lacks <pad>": "does not start with <pad>",
    "BOM on a vocab that starts with <unk>": 'does not start with <pad>.*"<unk>"',
    "vocab lacks <unk>": "lacks the token <unk>",
    "vocab lacks <s>": "lacks the token <s>",
    "vocab lacks </s>": "lacks the token </s>",
    "duplicate in the vocab": 'vocab, line 15: "cat" repeats line 6',
    "blank line in the vocab": "vocab, line 7: there is no token",
}
AS_IF_CLEAN = ["BOM on the text", "stray CR inside a source line", "blank last line in the vocab"]
FIRST_ROWS = {
    "NBSP piece with a score in the vocab": [4, 1, 6, 3],
    "U+2028 inside a vocab entry": [4, 6, 8, 14, 3],
}
EMPTY = ["everything filtered", "empty files"]


def load(case: dict[str, Any], folder: Path, **options: Any) -> tuple[text.Batches, int, int]:
    for name in ("source", "target", "vocab"):
        (folder / name).write_bytes(case[name].encode())
    sides = folder / "source", folder / "target", case["maxlen1"], case["maxlen2"]
    return text.get_batch(*sides, folder / "vocab", case["batch_size"], **options)


def named(batch: Any) -> dict[str, Any]:
    return {name: it.tolist() for name, it in zip(NAMES, batch[0] + batch[1], strict=True)}


def check(case: dict[str, Any], expected: dict[str, Any], folder: Path) -> None:
    batches, *counts = load(case, folder, repeat=True)
    assert counts == [expected["num_batches"], expected["num_samples"]], case["name"]
    ours = [named(batch) for batch in islice(batches, counts[0] + 1)]
    assert ours == [*expected["batches"], expected["next_batch"]], case["name"]
    once = [named(batch) for batch in load(case, folder)[0]]
    assert once[:-1] == ours[: counts[0] - 1]
    assert sum(len(batch["x"]) for batch in once) == counts[1]


@pytest.mark.outside
def test_the_originals_batches_with_their_quirks_mended(tmp_path: Path) -> None:
    lines = (OUTSIDE / "batch_cases.jsonl").read_bytes().splitlines()
    cases = {case["name"]: case for case in map(json.loads, lines)}
    assert len(cases) == 91
    for name, case in cases.items():
        if not case["quirk"]:
            check(case, case, tmp_path)
        elif name in AS_IF_CLEAN:
            check(case, cases["batch size 2 over five pairs"], tmp_path)
        elif name in FIRST_ROWS:
            assert named(load(case, tmp_path)[0][0])["x"][0] == FIRST_ROWS[name]
        elif name in EMPTY:
            with pytest.warns(UserWarning, match="no batches"):
                assert load(case, tmp_path)[1:] == (0, 0)
        else:
            with pytest.raises(ValueError, match=REFUSED[name]):
                load(case, tmp_path)
