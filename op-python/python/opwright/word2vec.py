"""Train, query and score word vectors."""

import json
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from typing import NamedTuple, TypeAlias, cast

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


class Model:
    """Words and their vectors. `train` and `load` make one."""

    def __init__(self, native: _native.Word2vec) -> None:
        self._native = native

    @cached_property
    def words(self) -> list[str]:
        """The words, most frequent first."""
        return self._native.words()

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
        self, path: _Path, top_words: int = _native.DEFAULT_TOP_WORDS
    ) -> Analogies | Pairs:
        """Scores the most frequent words on a file of analogies or of pairs, as gensim does."""
        scores = self._native.evaluate(path, top_words)
        if isinstance(scores, tuple):
            return Pairs(*scores)
        return Analogies(*scores[-1][1:], [Section(*section) for section in scores[:-1]])

    def save(self, path: _Path) -> None:
        """Writes word2vec's binary (.bin) or text (.txt, .vec) format, or .safetensors."""
        self._native.save(path)


def load(path: _Path) -> Model:
    """Reads what `Model.save`, gensim's `save_word2vec_format` or word2vec has written."""
    return Model(_native.Word2vec.load(path))


def train(
    corpus: _Path | Iterable[_Path] | Iterable[Iterable[_Word]] | NDArray[np.integer],
    *,
    dim: int = 100,
    window: int = 5,
    negative: int = 5,
    subsample: float = 1e-3,
    min_count: int = 5,
    epochs: int | None = None,
    learning_rate: float = 0.025,
    min_learning_rate: float = 1e-4,
    exponent: float = 0.75,
    cbow: bool = False,
    threads: int = 0,
    seed: int = 1,
    encoding: str = "utf-8",
    checkpoint: _Path | None = None,
    resume: _Path | None = None,
    progress: bool = True,
) -> Model:
    """Trains word vectors by skip-gram or CBOW, with negative sampling.

    Args:
        corpus: A text file or a list of them, with a sentence a line; or an iterable of
            sentences, which is read once. A sentence is a list of words or an array of integer
            ids, and an id becomes the word that spells it.
        dim: Numbers in each vector.
        window: The furthest that a neighbour can be.
        negative: Negative samples for each word.
        subsample: Words with a larger share of the corpus are often dropped. 0 keeps all.
        min_count: Words that occur less often are left out.
        epochs: Passes over the corpus: 5, unless a checkpoint that is resumed has another number.
        learning_rate: The learning rate at the start.
        min_learning_rate: The learning rate at the end, unless it starts lower.
        exponent: Negatives are drawn in proportion to their counts to this power.
        cbow: Predict each word from the mean of its neighbours, not from each.
        threads: The most threads to use, or 0 for one a core. Only 1 gives identical runs.
        seed: Fixes the first vectors and every draw.
        encoding: The encoding of text files.
        checkpoint: A .safetensors file to write after every epoch.
        resume: A checkpoint to go on from, with its options.
        progress: Whether to show a progress bar when standard error is a terminal.
    """
    options = dict(locals())
    del options["corpus"]
    run = {name: options.pop(name) for name in ("encoding", "checkpoint", "resume", "progress")}
    as_json = json.dumps(options, default=lambda number: number.item())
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
