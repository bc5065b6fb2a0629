"""The Python in the manual runs."""

import pytest
from conftest import run_page

PAGES = [
    "README.md",
    "docs/python.md",
    "docs/word2vec.md",
    "docs/text.md",
    "docs/graphs.md",
    "docs/randomness.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text("the man and the king see a woman and a queen\n" * 50)
    (tmp_path / "questions-words.txt").write_text(": royal\nman king woman queen\n")
    (tmp_path / "pieces.voc").write_text(
        "<unk>\n<s>\n</s>\n▁\na\nc\nt\nat\n▁c\n▁cat\n▁a\n", "utf-8"
    )
    (tmp_path / "tokens.voc").write_text("<pad>\n<unk>\n<s>\n</s>\na\ncat\n")
    for name in ("train.en", "train.de"):
        (tmp_path / name).write_text("a cat\n" * 50)
    (tmp_path / "pairs.csv").write_text("question,answer,label\n" + "a cat,cat,1\n" * 50)
    run_page(page)
