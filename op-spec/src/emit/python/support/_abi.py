# mypy: allow-untyped-calls
"""Has the extension define its ops in PyTorch. Opwright writes this file.

This comes before all else, so that a PyTorch that is too old gets a clear message.
"""

from typing import Any

import torch

from .. import _native  # type: ignore[attr-defined, unused-ignore]

NAMESPACE = __name__.split(".")[-3]
HOST: Any = _native._torch

try:
    HOST.register(_native.__name__)
except RuntimeError as _error:
    raise ImportError(str(_error)) from None

OPERATORS = getattr(torch.ops, NAMESPACE)


def new_library(op: str) -> torch.library.Library:
    """For what Python adds to an op. It takes the place of any that an earlier import has made."""
    libraries = vars(OPERATORS).setdefault("_libraries", {})
    if op in libraries:
        libraries[op]._destroy()
    library = libraries[op] = torch.library.Library(NAMESPACE, "FRAGMENT")
    return library
