from . import graph, ops, testing
from .graph import Graph, Session

__all__ = ["Graph", "Session", "graph", "ops", "testing"]
