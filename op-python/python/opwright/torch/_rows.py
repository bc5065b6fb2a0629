# fmt: off
# mypy: allow-untyped-calls
"""Makes a gradient of the rows that a gradient op gives. Opwright writes this file."""

from typing import Any

import torch

from .. import _native  # type: ignore[attr-defined, unused-ignore]
from ._convert import foreign
from ._eager import detector

_check = foreign(_native._row_specs["CheckRows"])
_to_dense = foreign(_native._row_specs["DenseFromRows"])
_is_plain = detector(["Tensor", "Tensor"])


def from_rows(values: Any, rows: Any, shape: torch.Size, is_sparse: bool) -> Any:
    rows = rows if rows.dtype is torch.int64 else rows.long()
    if _is_plain((values, rows)) and not values.requires_grad:
        if not is_sparse:
            return _to_dense(values, rows, shape[0])
        _check(rows, shape[0])
        return torch.sparse_coo_tensor(rows.unsqueeze(0), values, shape, check_invariants=False)
    # Those cannot be traced or differentiated.
    if not is_sparse:
        return values.new_zeros(shape).index_add_(0, rows, values)
    # A row outside would corrupt memory.
    torch._assert_async(((rows >= 0) & (rows < shape[0])).all(), "a row is outside its table")
    return torch.ops.aten._sparse_coo_tensor_with_dims_and_tensors(
        1,
        len(shape) - 1,
        shape,
        rows[None],
        values,
        dtype=values.dtype,
        layout=torch.sparse_coo,
        device=values.device,
    )
