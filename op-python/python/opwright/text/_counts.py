"""Tables of counts."""

from os import PathLike
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import _native


def read_counts(
    path: str | PathLike[str],
    *,
    separator: str | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> NDArray[np.float32]:
    """The counts of a file such as a sampler's `vocab_file` names, to pass as its `unigrams`.

    `separator`, `header` and `decimal` are settled from the file, unless they are given.
    """
    return _native.read_counts(path, (separator, header, decimal))
