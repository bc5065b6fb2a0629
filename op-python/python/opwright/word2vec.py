"""Train, query and score word vectors."""

import json
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from functools import wraps
from itertools import chain, islice
from os import PathLike
from typing import Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from . import _native

__all__ = ["Analogies", "Model", "Pairs", "Section", "load", "train"]

_Path: TypeAlias = str | PathLike[str]
_Word: TypeAlias = str | bytes | int | np.integer


class Section(NamedTuple):
    """The analogies under one heading. Questions with an unknown word are skipped."""

    name: str
    accuracy: float
    correct: int
    answered: int
    skipped: int


class Analogies(NamedTuple):
    """The scores on a file of analogies: over all its questions, and by section."""

    accuracy: float
    correct: int
    answered: int
    skipped: int
    sections: list[Section]


class Pairs(NamedTuple):
    """The rank correlation on a file of word pairs. Pairs with an unknown word are skipped."""

    spearman: float
    used: int
    skipped: int


def _noting_change(method: Callable[..., Any]) -> Any:
    @wraps(method)
    def change(words: "_Words", *args: Any, **options: Any) -> Any:
        words.is_changed = True
        return method(words, *args, **options)

    return change


class _Words(list[str]):
    """A list that a model hands out until somebody changes it, so that `words[i]` needs no copy."""

    is_changed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.copy(),)


for _name in {*dir(MutableSequence), "__imul__", "sort"} - {*dir(Sequence)}:
    setattr(_Words, _name, _noting_change(getattr(list, _name)))


class Model:
    """Words and their vectors. `train` and `load` make one."""

    def __init__(self, native: _native.Word2vec) -> None:
        self._native = native
        self._words: _Words | None = None

    @property
    def words(self) -> list[str]:
        """The words, most frequent first. Changing this list does not change the model."""
        if self._words is None or self._words.is_changed:
            self._words = _Words(self._native.words())
        return self._words

    @property
    def vectors(self) -> NDArray[np.float32]:
        """A row for each word. This is the model's own memory, so it is read-only."""
        return self._native.vectors()

    @property
    def losses(self) -> list[float]:
        """The mean loss of each epoch."""
        return self._native.losses()

    def __len__(self) -> int:
        return len(self.vectors)

    def __contains__(self, word: _Word) -> bool:
        return self._native.id(word) is not None

    def __getitem__(self, word: _Word) -> NDArray[np.float32]:
        row = self._native.id(word)
        if row is None:
            raise KeyError(word)
        return np.asarray(self.vectors[row])

    def nearest(self, word: _Word, count: int = 10) -> list[tuple[str, float]]:
        """The words nearest to `word`, each with its cosine similarity."""
        return self._native.nearest(word, count)

    def analogy(self, a: _Word, b: _Word, c: _Word, count: int = 10) -> list[tuple[str, float]]:
        """The best answers to "`a` is to `b` as `c` is to what?"."""
        return self._native.analogy((a, b, c), count)

    def evaluate(
        self,
        path: _Path,
        top_words: int = _native.DEFAULT_TOP_WORDS,
        *,
        encoding: str = "utf-8",
        separator: str | None = None,
        header: bool | None = None,
        decimal: Literal[".", ","] | None = None,
    ) -> Analogies | Pairs:
        """Scores the most frequent words on a file of analogies or of pairs, as gensim does.

        `separator`, `header` and `decimal` are settled from the file, unless they are given.
        """
        scores = self._native.evaluate(path, top_words, encoding, (separator, header, decimal))
        if isinstance(scores, tuple):
            return Pairs(*scores)
        return Analogies(*scores[-1][1:], [Section(*section) for section in scores[:-1]])

    def save(
        self, path: _Path, format: Literal["text", "binary", "checkpoint"] | None = None
    ) -> None:
        """Writes word2vec's binary (.bin) or text (.txt, .vec) format, or .safetensors.

        `format` overrules the name. A further ending, such as .gz, compresses the file.
        """
        self._native.save(path, format)


def load(path: _Path, format: Literal["text", "binary", "checkpoint"] | None = None) -> Model:
    """Reads what `Model.save`, gensim's `save_word2vec_format`, word2vec or GloVe has written.

    Unless `format` says otherwise, any name but .bin and .safetensors is read as text.
    """
    return Model(_native.Word2vec.load(path, format))


def train(
    corpus: _Path | Iterable[_Path] | Iterable[Iterable[_Word]] | NDArray[np.integer],
    *,
    dim: int | None = None,
    window: int | None = None,
    negative: int | None = None,
    subsample: float | None = None,
    min_count: int | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    min_learning_rate: float | None = None,
    exponent: float | None = None,
    cbow: bool | None = None,
    threads: int | None = None,
    seed: int | None = None,
    encoding: str = "utf-8",
    checkpoint: _Path | None = None,
    resume: _Path | None = None,
    progress: bool = True,
) -> Model:
    """Trains word vectors by skip-gram or CBOW, with negative sampling.

    An option that is `None` has the value in brackets, or that of a checkpoint that is resumed.

    Args:
        corpus: A text file or a list of them, with a sentence a line; or an iterable of
            sentences, which is read once. A sentence is a list of words or an array of integer
            ids, and an id becomes the word that spells it.
        dim: Numbers in each vector (100).
        window: The furthest that a neighbour can be (5).
        negative: Negative samples for each word (5).
        subsample: Words with a larger share of the corpus are often dropped (0.001). 0 keeps all.
        min_count: Words that occur less often are left out (5).
        epochs: Passes over the corpus (5).
        learning_rate: The learning rate at the start (0.025).
        min_learning_rate: The learning rate at the end, unless it starts lower (0.0001).
        exponent: Negatives are drawn in proportion to their counts to this power (0.75).
        cbow: Predict each word from the mean of its neighbours, not from each (False).
        threads: The most threads to use, or 0 for one a core (0). Only 1 gives identical runs.
        seed: Fixes the first vectors and every draw (1).
        encoding: The encoding of text files.
        checkpoint: A .safetensors file to write after every epoch.
        resume: A checkpoint to go on from, with its options.
        progress: Whether to show a progress bar when standard error is a terminal.
    """
    options = dict(locals())
    del options["corpus"]
    run = {name: options.pop(name) for name in ("encoding", "checkpoint", "resume", "progress")}
    given = {name: value for name, value in options.items() if value is not None}
    as_json = json.dumps(given, default=lambda number: number.item())
    return Model(_native.Word2vec.train(*_paths_or_sentences(corpus), as_json, run))


def _paths_or_sentences(corpus: _Path | Iterable[object]) -> tuple[list[_Path], Iterable[object]]:
    if isinstance(corpus, str | PathLike):
        return [corpus], []
    if isinstance(corpus, np.ndarray) and corpus.ndim == 1 and corpus.dtype.kind in "iu":
        return [], [corpus]
    items = iter(corpus)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | PathLike):
        return cast("list[_Path]", [*first, *items]), []
    return [], chain(first, items)
