from . import graph, ops
from .graph import Graph, Session

__all__ = ["Graph", "Session", "graph", "ops"]
