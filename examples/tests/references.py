"""Each op in PyTorch's own terms."""

import torch
import torch.nn.functional as F


def rms_norm(x, weight=None, eps=1e-6):
    return F.rms_norm(x, x.shape[-1:], weight, eps)


def bag_sum(table, ids, offsets, weights=None):
    """PyTorch's bags cover all the ids."""
    members = slice(offsets[0], offsets[-1])
    options = {"per_sample_weights": None if weights is None else weights[members]}
    starts = offsets - offsets[0]
    return F.embedding_bag(
        ids[members], table, starts, mode="sum", include_last_offset=True, **options
    )


def nms(boxes, scores, threshold):
    low = torch.maximum(boxes[:, None, :2], boxes[:, :2])
    high = torch.minimum(boxes[:, None, 2:], boxes[:, 2:])
    shared, areas = (high - low).clamp(min=0).prod(2), (boxes[:, 2:] - boxes[:, :2]).prod(1)
    overlaps = shared / (areas[:, None] + areas - shared) > threshold
    keep = []
    for index in scores.argsort(descending=True, stable=True).tolist():
        if not overlaps[index, keep].any():
            keep.append(index)
    return torch.tensor(keep, dtype=torch.int64)


def max_pool2d(x, ksize, strides, padding):
    x, margins = x.permute(0, 3, 1, 2), []
    for size, window, stride in zip(x.shape[2:], ksize, strides, strict=True):
        margin = max((-(-size // stride) - 1) * stride + window - size, 0) * (padding == "SAME")
        margins = [margin // 2, margin - margin // 2, *margins]
    return F.max_pool2d(F.pad(x, margins, value=-torch.inf), ksize, strides).permute(0, 2, 3, 1)


def resize(x, size):
    rows = F.interpolate(x.reshape(-1, 1, x.shape[-1]), size, mode="linear")
    return rows.reshape(*x.shape[:-1], size)
