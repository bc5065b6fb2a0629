"""Losses that score a sample of the classes in place of them all."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from torch import Tensor
from torch.nn import functional

from . import ops
from ._modules import mix_in

__all__ = ["NCELoss", "SampledSoftmaxLoss", "nce_loss", "sampled_softmax_loss"]


def sampled_softmax_loss(
    weights: Tensor,
    biases: Tensor | None,
    labels: Tensor,
    inputs: Tensor,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Sequence[Tensor] | None = None,
    remove_accidental_hits: bool = True,
    seed: int | None = None,
    *,
    sparse: bool = False,
    generator: torch.Generator | None = None,
) -> Tensor:
    """Cross-entropy over the true classes and a sample of the others, for training.

    Args:
        weights: `[num_classes, dim]`, on any device.
        biases: `[num_classes]`, or `None`.
        labels: `[batch, num_true]` class ids, or `[batch]` if `num_true` is 1.
        inputs: `[batch, dim]`.
        num_sampled: Classes to draw. The whole batch shares them.
        num_classes: How many classes there are.
        num_true: True classes a row.
        sampled_values: The three outputs of a candidate sampler. By default they are unique
            log-uniform draws, which suit classes that are numbered by falling frequency.
        remove_accidental_hits: Whether a row ignores a drawn class that is one of its labels.
        seed: Gives the default sampler TensorFlow's stream, which each call advances. Without
            one, it draws from PyTorch's generator, as dropout does.
        sparse: Whether the gradients of `weights` and `biases` are sparse. Then a step's cost does
            not grow with `num_classes`, but the optimizer must take them, as SGD, Adagrad and
            SparseAdam do.
        generator: The generator to draw from, in place of PyTorch's own.

    Returns:
        The loss of each row: `[batch]`.
    """
    labels = _checked_labels(weights, biases, labels, inputs, num_classes, num_true)
    sample = _sample(labels, num_sampled, num_classes, sampled_values, seed, generator)
    true, sampled = _logits(weights, biases, labels, inputs, sample, remove_accidental_hits, sparse)
    # In place, since a pass over new memory costs as much as the matrix product. The shift only
    # keeps `exp` in range, so it needs no gradient.
    with torch.no_grad():
        shift = torch.maximum(true.amax(1, keepdim=True), sampled.amax(1, keepdim=True))
        sampled -= shift
    true = true - shift
    return (true.exp().sum(1) + sampled.exp_().sum(1)).log() - true.mean(1)


def nce_loss(
    weights: Tensor,
    biases: Tensor | None,
    labels: Tensor,
    inputs: Tensor,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Sequence[Tensor] | None = None,
    remove_accidental_hits: bool = False,
    seed: int | None = None,
    *,
    sparse: bool = False,
    generator: torch.Generator | None = None,
) -> Tensor:
    """Noise-contrastive estimation: the logistic loss of telling true classes from drawn ones.

    The arguments and the result are those of `sampled_softmax_loss`.
    """
    labels = _checked_labels(weights, biases, labels, inputs, num_classes, num_true)
    sample = _sample(labels, num_sampled, num_classes, sampled_values, seed, generator)
    true, sampled = _logits(weights, biases, labels, inputs, sample, remove_accidental_hits, sparse)
    on_true = functional.softplus(true) - true / num_true
    return on_true.sum(1) + functional.softplus(sampled).sum(1)


def _checked_labels(
    weights: Tensor,
    biases: Tensor | None,
    labels: Tensor,
    inputs: Tensor,
    num_classes: int,
    num_true: int,
) -> Tensor:
    if labels.is_floating_point() or labels.is_complex():
        raise TypeError(f"`labels` must be class ids, but is {labels.dtype}")
    if inputs.ndim != 2:
        raise ValueError(f"`inputs` must have shape [batch, dim], but has {list(inputs.shape)}")
    if labels.ndim == 1 and num_true == 1:
        labels = labels[:, None]
    _check_shape("weights", weights, num_classes, inputs.shape[1])
    _check_shape("labels", labels, inputs.shape[0], num_true)
    if biases is not None:
        _check_shape("biases", biases, num_classes)
    return labels.long()


def _check_shape(name: str, tensor: Tensor, *shape: int) -> None:
    if tensor.shape != shape:
        raise ValueError(f"`{name}` must have shape {list(shape)}, but has {list(tensor.shape)}")


def _seeds(seed: int | None) -> tuple[int, int]:
    """The pair that TensorFlow makes of an op's seed, so that equal seeds draw equal candidates."""
    return (0, 0) if seed is None else (87654321, seed % (2**31 - 1))


def _on_cpu(labels: Tensor) -> Tensor:
    """Samplers run on the CPU. A meta tensor has no values to move there."""
    return labels if labels.is_meta else labels.cpu()


def _sample(
    labels: Tensor,
    num_sampled: int,
    num_classes: int,
    given: Sequence[Tensor] | None,
    seed: int | None,
    generator: torch.Generator | None,
) -> Sequence[Tensor]:
    if given is None:
        attrs = (labels.shape[1], num_sampled, True, num_classes, *_seeds(seed))
        return ops.log_uniform_candidate_sampler(_on_cpu(labels), *attrs, generator=generator)
    candidates, true_counts, sampled_counts = (torch.as_tensor(it) for it in given)
    _check_shape("sampled_candidates", candidates, num_sampled)
    _check_shape("true_expected_count", true_counts, *labels.shape)
    _check_shape("sampled_expected_count", sampled_counts, num_sampled)
    return candidates, true_counts, sampled_counts


# An op, so that the check of the values survives `torch.compile`.
@torch.library.custom_op("opwright::_log_expected_counts", mutates_args=())
def _log_expected_counts(counts: Tensor, ids: Tensor) -> Tensor:
    logs = counts.log()
    if not logs.sum().isfinite():
        first = int(logs.isfinite().logical_not().nonzero()[0])
        problem = f"class {int(ids[first])} has an expected count of {float(counts[first]):g}"
        raise ValueError(f"{problem}, so the sampler can never draw it and its loss is undefined")
    return logs


_log_expected_counts.register_fake(lambda counts, ids: counts.log())


def _logits(
    weights: Tensor,
    biases: Tensor | None,
    labels: Tensor,
    inputs: Tensor,
    sample: Sequence[Tensor],
    remove_accidental_hits: bool,
    sparse: bool,
) -> tuple[Tensor, Tensor]:
    """The logits of the true classes and of the drawn ones, less their log expected counts."""
    candidates, true_counts, sampled_counts = sample
    labels, candidates = labels.to(weights.device), candidates.to(weights.device)
    ids = torch.cat([labels.flatten(), candidates])
    counts = torch.cat([true_counts.flatten(), sampled_counts]).detach()
    offsets = _log_expected_counts(counts, ids).neg().to(weights)
    rows = functional.embedding(ids, weights, sparse=sparse)
    if biases is not None:
        offsets = offsets + torch.gather(biases, 0, ids, sparse_grad=sparse)

    sizes = [labels.numel(), candidates.shape[0]]
    (true_rows, drawn_rows), (true_offsets, drawn_offsets) = rows.split(sizes), offsets.split(sizes)
    true = (true_rows.unflatten(0, labels.shape) * inputs[:, None]).sum(2)
    sampled = functional.linear(inputs, drawn_rows, drawn_offsets)
    if remove_accidental_hits:
        # At this value the slope of either loss is 0 already, so autograd need not know.
        with torch.no_grad():
            for column in labels.unbind(1):
                sampled.masked_fill_(column[:, None] == candidates, torch.finfo(sampled.dtype).min)
    return true + true_offsets.view_as(true), sampled


class _SparseTable(torch.nn.Embedding):
    """`DistributedDataParallel` expects sparse gradients only of an `nn.Embedding`."""

    __init__ = torch.nn.Module.__init__
    # For other code that takes it for one.
    padding_idx = max_norm = None
    norm_type, scale_grad_by_freq = 2.0, False


class _SampledLoss(torch.nn.Module):
    """An output layer of `dim` inputs and `num_classes` classes, with a sampled loss.

    Args:
        sampler: A candidate sampler module. By default it makes unique log-uniform draws.
        seed: Seeds the default sampler. Without one, each call draws from PyTorch's generator.

    The other arguments are those of `sampled_softmax_loss`. `state_dict` holds `weight` and `bias`,
    and the sampler's state if it has seeds or learns.
    """

    _removes_hits: bool

    def __init__(
        self,
        dim: int,
        num_classes: int,
        num_sampled: int,
        num_true: int = 1,
        *,
        sampler: torch.nn.Module | None = None,
        remove_accidental_hits: bool | None = None,
        seed: int | None = None,
        bias: bool = True,
        sparse: bool = False,
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        layer = torch.nn.Linear(dim, num_classes, bias, device, dtype)
        self.weight, self.bias = layer.weight, layer.bias
        if sampler is None:
            attrs = (num_true, num_sampled, True, num_classes, *_seeds(seed))
            sampler = ops.LogUniformCandidateSampler(*attrs)
        self.sampler, self.sparse = sampler, sparse
        self.num_classes, self.num_sampled, self.num_true = num_classes, num_sampled, num_true
        if remove_accidental_hits is None:
            remove_accidental_hits = self._removes_hits
        self.remove_accidental_hits = remove_accidental_hits

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "sparse" and value:
            mix_in(self, _SparseTable)
            self.num_embeddings, self.embedding_dim = self.weight.shape

    def __setstate__(self, state: dict[str, Any]) -> None:
        torch.nn.Module.__setstate__(self, state)
        self.sparse = state["sparse"]

    def reset_parameters(self) -> None:
        """Draws `weight` and `bias` anew, as `nn.Linear` does."""
        torch.nn.Linear.reset_parameters(cast("torch.nn.Linear", self))

    @abstractmethod
    def _loss(self) -> Callable[..., Tensor]: ...

    def forward(
        self, inputs: Tensor, labels: Tensor, *, generator: torch.Generator | None = None
    ) -> Tensor:
        """The loss of each row of `inputs`."""
        tensors = (self.weight, self.bias, labels, inputs)
        ids = _on_cpu(_checked_labels(*tensors, self.num_classes, self.num_true))
        # A sampler of the user's own need not take a generator.
        sample = self.sampler(ids) if generator is None else self.sampler(ids, generator=generator)
        sizes = (self.num_sampled, self.num_classes, self.num_true)
        return self._loss()(
            *tensors, *sizes, sample, self.remove_accidental_hits, sparse=self.sparse
        )

    def logits(self, inputs: Tensor) -> Tensor:
        """The logits of all classes, for evaluation."""
        return functional.linear(inputs, self.weight, self.bias)

    def extra_repr(self) -> str:
        return f"dim={self.weight.shape[1]}, num_classes={self.num_classes}, sparse={self.sparse}"


class SampledSoftmaxLoss(_SampledLoss):
    __doc__ = _SampledLoss.__doc__
    _removes_hits = True

    def _loss(self) -> Callable[..., Tensor]:
        return sampled_softmax_loss


class NCELoss(_SampledLoss):
    __doc__ = _SampledLoss.__doc__
    _removes_hits = False

    def _loss(self) -> Callable[..., Tensor]:
        return nce_loss
