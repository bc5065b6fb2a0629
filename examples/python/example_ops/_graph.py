# fmt: off
"""What graphs have beside their ops. Opwright writes this file."""

from . import _native

GraphBase = _native._graphs.GraphBase
Node = _native._graphs.Node
Output = _native._graphs.Output
Session = _native._graphs.Session
