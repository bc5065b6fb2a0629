"""Calls that mypy must refuse."""

import numpy as np
from my_ops import ops

rows = np.zeros((1, 2), dtype=np.float32)
ops.normalize(rows, norm="l3")  # type: ignore[arg-type]
ops.axpy(rows, rows)  # type: ignore[type-var]
ops.Normalize()  # type: ignore[call-arg]
