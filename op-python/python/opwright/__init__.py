"""Candidate samplers, word2vec and text ops for NumPy, graphs and PyTorch, generated from specs."""

from . import graph, ops, testing, text, word2vec
from .graph import Graph, Session

__all__ = ["Graph", "Session", "graph", "ops", "testing", "text", "word2vec"]
