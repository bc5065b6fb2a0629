"""Conveniences over the ops `WpmEncode`, `WpmDecode` and `WpmPad`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from os import PathLike
from typing import Any, NamedTuple, TypeAlias, Union, cast, overload

import numpy as np
from numpy.typing import NDArray

from .. import _native, ops

_Text: TypeAlias = str | bytes
_Ids: TypeAlias = Sequence[int] | NDArray[np.integer]
_Rng: TypeAlias = Union["np.random.Generator", int, None]


class Rows(Sequence[list[int]]):
    """The ids of many sentences. It reads as a list of lists, and holds only two arrays."""

    def __init__(self, ids: NDArray[np.int32], row_splits: NDArray[np.int64]) -> None:
        self.ids = ids
        """The ids of all sentences, end to end."""
        self.row_splits = row_splits
        """Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`."""

    def __len__(self) -> int:
        return len(self.row_splits) - 1

    @overload
    def __getitem__(self, index: int) -> list[int]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[int]]: ...
    def __getitem__(self, index: int | slice) -> list[int] | list[list[int]]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        ids: list[int] = self.ids[self.row_splits[rows] : self.row_splits[rows + 1]].tolist()
        return ids

    def __iter__(self) -> Iterator[list[int]]:
        return (self.ids[start:end].tolist() for start, end in pairwise(self.row_splits.tolist()))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Rows | list) else NotImplemented

    def __repr__(self) -> str:
        return f"Rows(ids={self.ids!r}, row_splits={self.row_splits!r})"


class Padded(NamedTuple):
    """What Lingvo's `WpmTokenizer` gives: a row for each sentence."""

    ids: NDArray[np.int32]
    """`<s>` and then the labels, padded with `</s>`."""
    labels: NDArray[np.int32]
    """The pieces, padded with `</s>`."""
    paddings: NDArray[np.float32]
    """0 over the labels, and 1 after them."""


class WpmEncoder:
    """Lingvo's word-piece model. A pickle holds the pieces, so it needs no file.

    Args:
        vocab_file: A file with a piece a line, or a list of the pieces.
        merge_prob: Before each merge, a word goes on with this probability, or else is finished.
        seed: With `seed2`, fixes the draws. If both are 0, each call draws anew, from the
            system or from its `rng`: a NumPy generator, or a seed for one.
        seed2: The second half of the seed.
        threads: The most threads to use, or 0 for one a core.
    """

    def __init__(
        self,
        vocab_file: str | PathLike[str] | Sequence[str],
        merge_prob: float = 1.0,
        seed: int = 0,
        seed2: int = 0,
        *,
        threads: int = 0,
    ) -> None:
        is_path = isinstance(vocab_file, str | PathLike)
        vocab = _native.read_pieces(cast("str", vocab_file)) if is_path else vocab_file
        self._encode = ops.WpmEncode(
            None, merge_prob, seed, seed2, cast("Sequence[str]", vocab), threads
        )

    def __getstate__(self) -> dict[str, object]:
        # The op's pickle has a version, and all else is made from it.
        return {"_encode": self._encode}

    def __repr__(self) -> str:
        return f"<WpmEncoder of {len(self)} pieces, merge_prob={self.merge_prob:g}>"

    def __len__(self) -> int:
        return len(self.vocab)

    @cached_property
    def vocab(self) -> tuple[str, ...]:
        """The pieces, in the order of their ids."""
        return tuple(self._encode.vocab)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {piece: index for index, piece in enumerate(self.vocab)}

    @cached_property
    def _decode(self) -> ops.WpmDecode:
        return ops.WpmDecode(vocab=self.vocab, threads=self._encode.threads)

    @property
    def merge_prob(self) -> float:
        """The probability with which a word goes on before each merge."""
        return self._encode.merge_prob

    @property
    def unk_id(self) -> int:
        """The id of `<unk>`."""
        return self._ids["<unk>"]

    @property
    def bos_id(self) -> int:
        """The id of `<s>`."""
        return self._ids["<s>"]

    @property
    def eos_id(self) -> int:
        """The id of `</s>`."""
        return self._ids["</s>"]

    def piece_id(self, piece: str) -> int:
        """The id of a piece, or that of `<unk>`."""
        return self._ids.get(piece, self.unk_id)

    @overload
    def encode(self, text: _Text, *, rng: _Rng = None) -> list[int]: ...  # type: ignore[overload-overlap]
    @overload
    def encode(self, text: Iterable[_Text], *, rng: _Rng = None) -> Rows: ...
    def encode(self, text: _Text | Iterable[_Text], *, rng: _Rng = None) -> list[int] | Rows:
        """The ids of a sentence, or of many, which are encoded on all cores."""
        if isinstance(text, (str, bytes)):
            ids: list[int] = self._encode([text], rng=rng)[0].tolist()
            return ids
        return Rows(*self._encode(text if isinstance(text, list) else list(text), rng=rng))

    @overload
    def pieces(self, text: _Text, *, rng: _Rng = None) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def pieces(self, text: Iterable[_Text], *, rng: _Rng = None) -> list[list[str]]: ...
    def pieces(
        self, text: _Text | Iterable[_Text], *, rng: _Rng = None
    ) -> list[str] | list[list[str]]:
        """The same as `encode`, with the pieces spelled."""
        spell = self.vocab.__getitem__
        if isinstance(text, str | bytes):
            return list(map(spell, self.encode(text, rng=rng)))
        return [list(map(spell, ids)) for ids in self.encode(text, rng=rng)]

    def encode_padded(
        self,
        text: _Text | Iterable[_Text],
        max_length: int,
        append_eos: bool = True,
        *,
        rng: _Rng = None,
    ) -> Padded:
        """Rows for a decoder, cut or padded to `max_length`. A long sentence loses its `</s>`."""
        rows = self.encode([text] if isinstance(text, str | bytes) else text, rng=rng)
        marks = self.bos_id, self.eos_id
        return Padded(*ops.wpm_pad(rows.ids, rows.row_splits, max_length, *marks, append_eos))

    @overload
    def decode(self, ids: Sequence[int]) -> str: ...
    @overload
    def decode(self, ids: Sequence[_Ids]) -> list[str]: ...
    @overload
    def decode(self, ids: NDArray[np.integer]) -> str | list[str]: ...
    def decode(self, ids: Any) -> str | list[str]:
        """The text of a sentence's ids, or of each row of ids. An unknown id gives `<unk>`."""
        flat: Any
        row_splits: Any
        # Not `isinstance`, which is slow for an abstract class.
        if type(ids) is Rows:
            flat, row_splits = ids.ids, ids.row_splits
        elif getattr(ids, "ndim", None) == 2:
            flat, row_splits = ids.reshape(-1), np.arange(len(ids) + 1) * ids.shape[1]
        elif len(ids) and not isinstance(ids[0], int) and np.ndim(ids[0]):
            flat, row_splits = list(chain.from_iterable(ids)), [0, *accumulate(map(len, ids))]
        else:
            sentence: str = self._decode(ids, [0, len(ids)])[0]
            return sentence
        return cast("list[str]", self._decode(flat, row_splits).tolist())
