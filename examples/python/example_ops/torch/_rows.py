# fmt: off
# mypy: allow-untyped-calls
"""Makes a gradient of the rows that a gradient op gives. Opwright writes this file.

PyTorch's own ops serve where that is traced or differentiated. They take longer than most kernels.
"""

from typing import Any

import torch

from ._abi import HOST
from ._eager import either, straight


def _add_rows(values: Any, rows: Any, count: int) -> Any:
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, rows.long(), values)


def _assert_rows(rows: Any, count: int) -> bool:
    torch._assert_async(((rows >= 0) & (rows < count)).all(), "a row is outside its table")
    return True


def _ours_or(op: str, theirs: Any) -> Any:
    return either(theirs, straight(HOST.Op(HOST.row_specs[op]), "", theirs))


_to_dense = _ours_or("DenseFromRows", _add_rows)
_check_or_trace = _ours_or("CheckRows", _assert_rows)


def from_rows(values: Any, rows: Any, shape: torch.Size, is_sparse: bool) -> Any:
    if not is_sparse:
        return (_add_rows if values.requires_grad else _to_dense)(values, rows, shape[0])
    # A row outside would corrupt memory. The public constructor cannot be traced.
    if not _check_or_trace(rows, shape[0]) and type(values) is torch.Tensor:
        return torch.sparse_coo_tensor(rows.unsqueeze(0), values, shape, check_invariants=False)
    return torch.ops.aten._sparse_coo_tensor_with_dims_and_tensors(
        1,
        len(shape) - 1,
        shape,
        rows[None].long(),
        values,
        dtype=values.dtype,
        layout=torch.sparse_coo,
        device=values.device,
    )
