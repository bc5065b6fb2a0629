"""Calls that run, and that mypy accepts."""

from typing import assert_type

import numpy as np
from my_ops import ops
from numpy.typing import NDArray

rows = ops.normalize(np.array([[3, 1]], dtype=np.float32), norm="l1")
assert_type(rows, NDArray[np.float32])
assert rows.tolist() == [[0.75, 0.25]]

sums = ops.Axpy(a=3)(np.array([1, 2], dtype=np.int32), [10, 20])
assert_type(sums, NDArray[np.int32])
assert sums.tolist() == [13, 26] and sums.dtype == np.int32
