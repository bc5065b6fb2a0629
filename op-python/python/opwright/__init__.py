"""Candidate samplers, word2vec and text ops for NumPy, graphs, PyTorch and ONNX, from specs."""

from . import graph, onnx, ops, testing, text, word2vec
from .graph import Graph, Session

__all__ = ["Graph", "Session", "graph", "onnx", "ops", "testing", "text", "word2vec"]
