"""TFRecord shards of word pieces."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .. import _native

_Path: TypeAlias = str | PathLike[str]


class Records(NamedTuple):
    """What `write_records` has written."""

    paths: list[Path]
    kept: int
    dropped: int
    """The pairs left out as too long."""
    blank: int
    """The pairs kept that have an empty side."""


def write_records(
    sources: _Path | Iterable[_Path],
    targets: _Path | Iterable[_Path],
    vocab_file: _Path,
    output: _Path,
    *,
    num_shards: int = 1,
    shard_id: int | None = None,
    max_len: int = 0,
    encoding: str = "utf-8",
    threads: int = 0,
    progress: bool = True,
) -> Records:
    """Writes parallel text as `tf.Example`s, as Lingvo's `wpm_encode_file` does: all or nothing.

    Args:
        sources: A file with a sentence a line, or several.
        targets: The translation of each.
        vocab_file: The word pieces, one a line.
        output: The file to write. Several shards get names like `output-00003-of-00016`.
        num_shards: Pair `n`, counting from 1 through all files, goes to shard `n % num_shards`.
        shard_id: The one shard to write, to exactly `output`. By default all are, in one pass.
        max_len: A pair is dropped if either side has more ids, counting its mark. 0 keeps all.
        encoding: The encoding of the sources and the targets.
        threads: The most threads to use, or 0 for one a core.
        progress: Whether to show the progress when standard error is a terminal.
    """
    job = dict(locals(), sources=_listed(sources), targets=_listed(targets))
    return Records(*_native.write_records(job))


def _listed(paths: _Path | Iterable[_Path]) -> list[_Path]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)
