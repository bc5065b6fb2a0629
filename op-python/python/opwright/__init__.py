"""Candidate samplers and word2vec for NumPy, generated from op specs."""

from . import ops, word2vec

__all__ = ["ops", "word2vec"]
