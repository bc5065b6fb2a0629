"""Reads TFRecord files of `tf.Example`s."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from glob import glob
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ._records import Paths, Records, listed


class Feature:
    """One feature of a batch of records. `feature[i]` is the array of record `i`."""

    def __init__(
        self, values: NDArray[Any] | _native.ByteStrings, row_splits: NDArray[np.int64]
    ) -> None:
        self._values = values
        self.row_splits = row_splits
        """Record `i` has `values[row_splits[i]:row_splits[i + 1]]`."""

    @cached_property
    def values(self) -> NDArray[Any]:
        """The values of all records, end to end: int64, float32, or objects that are `bytes`."""
        values = self._values
        return values if isinstance(values, np.ndarray) else np.array(values.tolist(), object)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """How many values each record has."""
        return np.diff(self.row_splits)

    def padded(self, fill: float | bytes | None = None) -> NDArray[Any]:
        """A row for each record, padded to the longest with `fill`, or else with 0 or `b""`."""
        lengths, dtype = self.lengths, self.values.dtype
        is_value = np.arange(lengths.max(initial=0)) < lengths[:, None]
        rows = np.empty(is_value.shape, dtype)
        rows.fill((b"" if dtype == object else 0) if fill is None else fill)
        rows[is_value] = self.values
        return rows

    def __len__(self) -> int:
        return len(self.row_splits) - 1

    def __getitem__(self, record: int) -> NDArray[Any]:
        row = range(len(self))[record]
        return self.values[self.row_splits[row] : self.row_splits[row + 1]]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return map(self.__getitem__, range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Feature, (self.values, self.row_splits)

    def __repr__(self) -> str:
        return f"Feature(values={self.values!r}, row_splits={self.row_splits!r})"


@overload
def read_records(
    paths: Paths | Records,
    batch_size: None = None,
    *,
    features: Iterable[str] | None = None,
    threads: int = 0,
) -> Iterator[dict[str, Any]]: ...
@overload
def read_records(
    paths: Paths | Records,
    batch_size: int,
    *,
    features: Iterable[str] | None = None,
    threads: int = 0,
) -> Iterator[dict[str, Feature]]: ...
def read_records(
    paths: Paths | Records,
    batch_size: int | None = None,
    *,
    features: Iterable[str] | None = None,
    threads: int = 0,
) -> Iterator[dict[str, Any]]:
    """One pass over the `tf.Example`s of TFRecord files, plain or compressed, in their order.

    Each record is a dict of int64 arrays, float32 arrays and lists of `bytes`. Every checksum is
    checked, and an error names the file and the record.

    Args:
        paths: A file, a pattern such as `train-*`, several of those, or what `write_records` gave.
        batch_size: If it is given, each dict holds so many records, with a `Feature` for each name.
            The last batch may be short.
        features: The only features to read.
        threads: The most threads that parse batches, or 0 for one a core.
    """
    given = listed(paths.paths if isinstance(paths, Records) else paths)
    names = (
        None if features is None else [features] if isinstance(features, str) else list(features)
    )
    reader = _native.RecordReader(_expanded(given), batch_size, names, threads)
    if batch_size is None:
        return reader
    return ({name: Feature(*parts) for name, parts in batch.items()} for batch in reader)


def _expanded(paths: Sequence[str | os.PathLike[str]]) -> list[str | os.PathLike[str]]:
    if not paths:
        raise ValueError("there are no files to read")
    files: list[str | os.PathLike[str]] = []
    for path in (os.fspath(it) for it in paths):
        # A pattern that matches nothing stays, so that the error names it.
        files += [path] if os.path.exists(path) else sorted(glob(path)) or [path]
    return files
