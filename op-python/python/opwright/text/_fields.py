"""The fields of a sample: where each comes from, and where it stands among the op's outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..ops import TextBatchOutputs


@dataclass(frozen=True)
class Column:
    """A column of a CSV or TSV file."""

    path: str | PathLike[str]
    name: str | int
    """Its name in the header, or its position from 0 in a table that has no header."""


Data: TypeAlias = str | PathLike[str] | Column | Iterable[Any]
"""A file with a row a line, a column, or the rows themselves."""


@dataclass(frozen=True)
class Field:
    data: Data
    kind: ClassVar[str]

    def spell(self, row: Any) -> Any:
        """A row from memory, as a file would have it."""
        return str(row) if self.kind in ("label", "score") else row

    @staticmethod
    def pick(batch: TextBatchOutputs, index: int) -> object:
        """The `index`th further field of this kind."""
        raise NotImplementedError


class Source(Field):
    kind = "source"


class Target(Field):
    kind = "target"


class Labels(Field):
    """An integer for each sample. A batch has an int64 vector."""

    kind = "label"

    @staticmethod
    def pick(batch: TextBatchOutputs, index: int) -> object:
        return batch.labels[index]


class Scores(Field):
    """A number for each sample. A batch has a float32 vector."""

    kind = "score"

    @staticmethod
    def pick(batch: TextBatchOutputs, index: int) -> object:
        return batch.scores[index]


class Texts(Field):
    """A string for each sample, trimmed but not split. A batch has a vector of objects."""

    kind = "text"

    @staticmethod
    def pick(batch: TextBatchOutputs, index: int) -> object:
        return batch.texts[index]


class IdLists(Field):
    """Some integers for each sample. A batch has a pair: int32 rows padded with 0, and lengths."""

    kind = "ids"

    def spell(self, row: Any) -> str:
        return row if isinstance(row, str) else " ".join(map(str, row))

    @staticmethod
    def pick(batch: TextBatchOutputs, index: int) -> object:
        lengths = batch.id_list_lens[index]
        return np.ascontiguousarray(batch.id_lists[index, :, : lengths.max(initial=0)]), lengths


def field_attrs(fields: Sequence[Field]) -> dict[str, Any]:
    """The attrs of `TextBatch` that say where its fields come from."""
    files, columns, lines, line_counts = [], [], [], []
    for field in fields:
        data, column = field.data, ""
        if isinstance(data, Column):
            column = data.name if isinstance(data.name, str) else f"#{data.name}"
            data = data.path
            if not column:
                raise ValueError("a column's name cannot be empty")
        if isinstance(data, str | bytes | PathLike):
            files.append(checked_path(data))
        else:
            rows = list(map(field.spell, data))
            files.append("")
            lines += rows
            line_counts.append(len(rows))
        columns.append(column)
    kinds = [field.kind for field in fields]
    return {
        "fields": kinds,
        "files": files,
        "columns": columns,
        "lines": lines,
        "line_counts": line_counts,
    }


def checked_path(path: Any) -> Any:
    """A path for an attr, in which the empty string would mean that there is no file."""
    if not fspath(path):
        raise FileNotFoundError("a path cannot be empty")
    return path


class Extras:
    """Takes the further fields from the op's outputs, and the same rows from ready-made arrays."""

    def __init__(self, extras: Sequence[Field | ArrayLike]) -> None:
        if not isinstance(extras, list | tuple):
            raise TypeError(f"expected a list of fields or arrays, got {type(extras).__name__}")
        self._picks: list[tuple[type[Field], int] | NDArray[Any]] = []
        self.num_rows = -1
        """The length of the arrays, if there are any."""
        kinds: list[str] = []
        for position, extra in enumerate(extras):
            if isinstance(extra, Field):
                self._picks.append((type(extra), kinds.count(extra.kind)))
                kinds.append(extra.kind)
                continue
            if hasattr(extra, "mask") and np.ma.is_masked(extra):
                raise ValueError(
                    f"field {position} has masked elements: give them a value with `.filled(...)`"
                )
            array = np.asarray(extra)
            if not array.ndim:
                raise TypeError(
                    f"field {position} is not an array: wrap a file or a column in Labels, Scores,"
                    " IdLists or Texts"
                )
            if self.num_rows not in (-1, len(array)):
                raise ValueError(
                    f"field {position} has {len(array)} rows, but an earlier one {self.num_rows}"
                )
            self._picks.append(array)
            self.num_rows = len(array)

    def __call__(self, batch: TextBatchOutputs) -> tuple[Any, ...]:
        return tuple(
            pick[0].pick(batch, pick[1]) if isinstance(pick, tuple) else pick[batch.rows]
            for pick in self._picks
        )
