"""TFRecord shards of word pieces."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .. import _native
from ._wpm import WpmEncoder

_Path: TypeAlias = str | PathLike[str]
Paths: TypeAlias = _Path | Iterable[_Path]


class Records(NamedTuple):
    """What `write_records` has written."""

    paths: list[Path]
    kept: int
    dropped: int
    """The pairs left out as too long."""
    blank: int
    """The pairs kept that have an empty side."""


def write_records(
    sources: Paths,
    targets: Paths | None,
    vocab_file: _Path | WpmEncoder,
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
        targets: The translation of each. With `None`, each source stands in for its own.
        vocab_file: The word pieces, one a line, or an encoder. With seeds, an encoder's draws for a
            pair depend only on the pair's number.
        output: The file to write. Several shards get names like `output-00003-of-00016`. An
            ending such as .gz compresses them.
        num_shards: Pair `n`, counting from 1 through all files, goes to shard `n % num_shards`.
        shard_id: The one shard to write, to exactly `output`. By default all are, in one pass.
        max_len: A pair is dropped if either side has more ids, counting its mark. 0 keeps all.
        encoding: The encoding of the sources and the targets.
        threads: The most threads to use, or 0 for one a core.
        progress: Whether to show the progress when standard error is a terminal.
    """
    job = dict(locals(), sources=listed(sources), encoder=None)
    job["targets"] = [] if targets is None else listed(targets)
    if targets is not None and not job["targets"]:
        raise ValueError("`targets` is empty; for a single language, pass None")
    if isinstance(vocab_file, WpmEncoder):
        op = vocab_file._encode
        job.update(vocab_file="", encoder=(op.vocab, op.merge_prob, op.seed, op.seed2))
    return Records(*_native.write_records(job))


def listed(paths: Paths) -> list[_Path]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)
