"""English corpora made from Debian packages. Each comes out the same on every run.

As a script it prints the path of the corpus that it is asked for.
"""

import gzip
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from common import TARGET

# gensim cuts longer lines short, which would give it less work than us.
MAX_LINE_WORDS = 1000


def read(path: Path, package: str) -> str:
    if not path.exists():
        raise SystemExit(f"{path} is missing: apt-get install {package}")
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix in (".gz", ".dz") else data).decode("latin-1")


def entries(dictionary: str) -> Iterator[str]:
    """A dictd dictionary's entries, without pronunciations and bracketed notes."""
    text = read(Path(f"/usr/share/dictd/{dictionary}.dict.dz"), f"dict-{dictionary}")
    yield from re.split(r"\n(?=\S)", re.sub(r"\\[^\\\n]*\\|\[[^][]*]", " ", text))


def dictionaries() -> Iterator[str]:
    """Webster's dictionary and WordNet: 7.4M words. The trainer was tuned on this one."""
    yield from entries("gcide")
    yield from entries("wn")


def mixed() -> Iterator[str]:
    """Scripture, quotations, a computing dictionary and the Linux manual."""
    bible = subprocess.run(["bible", "-f", "Gen1:1-Rev22:21"], capture_output=True, check=True)
    yield from bible.stdout.decode("latin-1").splitlines()
    for index in sorted(Path("/usr/share/games/fortunes").glob("*.dat")):
        yield from read(index.with_suffix(""), "fortunes").split("\n%\n")
    yield from entries("foldoc")
    yield from entries("jargon")
    for page in sorted(Path("/usr/share/doc").glob("linux-doc-*/Documentation/**/*.rst.gz")):
        yield from read(page, "linux-doc").split("\n\n")


def saved(name: str, make_lines: Callable[[], list[str]]) -> Path:
    """Writes the lines in shuffled order, unless an earlier run has."""
    path = TARGET / "corpora" / f"{name}.txt"
    if not path.exists():
        lines = make_lines()
        random.Random(1).shuffle(lines)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        path.with_suffix(".part").rename(path)
    return path


def passages(name: str) -> Iterator[str]:
    return {"dictionaries": dictionaries, "mixed": mixed}[name]()


def corpus(name: str) -> Path:
    """Lowercase words, a passage a line."""
    return saved(
        name,
        lambda: [
            " ".join(words[start : start + MAX_LINE_WORDS])
            for words in (re.findall("[a-z]+", passage.lower()) for passage in passages(name))
            if len(words) >= 4
            for start in range(0, len(words), MAX_LINE_WORDS)
        ],
    )


def prose(name: str) -> Path:
    """Passages with their capitals and punctuation, single-spaced. No line occurs twice."""
    lines = (" ".join(passage.replace("\0", " ").split()) for passage in passages(name))
    return saved(f"{name}-prose", lambda: list(dict.fromkeys(filter(None, lines))))


if __name__ == "__main__":
    print(corpus(sys.argv[1]))
