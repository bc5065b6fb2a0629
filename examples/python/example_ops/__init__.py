from . import graph, onnx, ops, testing
from .graph import Graph, Session

__all__ = ["Graph", "Session", "graph", "onnx", "ops", "testing"]
