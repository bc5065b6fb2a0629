"""Candidate samplers and word2vec for NumPy, generated from op specs."""

from . import ops

__all__ = ["ops"]
