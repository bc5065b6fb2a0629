"""Iterates over the op `TextBatch`."""

import operator
import sys
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from .. import ops
from ._epoch import Epoch, worker_info
from ._fields import Extras

PICKLE_VERSION = 1


class Batches:
    """What `get_batch` and `batch_arrays` return. Each iteration is a pass, with a new shuffle.

    It is a dataset for `torch.utils.data.DataLoader(batches, batch_size=None)`, whose workers
    share each pass. Its length is the number of batches in a pass.
    """

    def __init__(self, op: ops.TextBatch, extras: Extras, has_text: bool) -> None:
        self._op, self._extras, self._has_text, self._epoch = op, extras, has_text, Epoch()
        num_batches, num_samples, num_dropped, num_blank = op([0, 0]).counts.tolist()
        self.num_batches: int = num_batches
        self.num_samples: int = num_samples
        """The samples in a pass of this shard."""
        self.num_dropped: int = num_dropped
        """The samples left out as too long, in all shards."""
        self.num_blank: int = num_blank
        """The samples kept that have a blank sentence, in all shards."""

    def _class(self) -> type:
        # Importing PyTorch takes seconds, so it is told of this class only where it is in use. A
        # loader's `isinstance` asks for `__class__` first, whichever of the two was imported first.
        if torch_data := sys.modules.get("torch.utils.data"):
            torch_data.IterableDataset.register(Batches)
        return type(self)

    if not TYPE_CHECKING:
        __class__ = property(_class)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (PICKLE_VERSION, self._op, self._extras, self._has_text, self._epoch)

    def __repr__(self) -> str:
        return (
            f"<Batches: {self.num_batches} a pass, of {self.num_samples} samples"
            f" ({self.num_blank} blank; {self.num_dropped} more dropped as too long)>"
        )

    def __len__(self) -> int:
        return self.num_batches

    def set_epoch(self, epoch: int) -> None:
        """Makes the next iteration pass number `epoch`, counting from 0, as when resuming."""
        if not 0 <= operator.index(epoch) < 2**62:
            raise ValueError(f"`epoch` must lie in [0, 2^62), but is {epoch}")
        self._epoch.set(epoch)

    def __getitem__(self, step: int) -> tuple[Any, ...]:
        """A batch of the pass that the next iteration will make."""
        return self._batch(self._epoch.peek(), range(self.num_batches)[step])

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        if worker := worker_info():
            first, stride = worker.id, worker.num_workers
            epoch = self._epoch.take_as_worker(first)
        else:
            first, stride, epoch = 0, 1, self._epoch.take()
        is_endless = self._op.repeat and self.num_batches
        steps = count(first, stride) if is_endless else range(first, self.num_batches, stride)
        return (self._batch(epoch, step) for step in steps)

    def _batch(self, epoch: int, step: int) -> tuple[Any, ...]:
        batch = self._op([epoch, step])
        extras = self._extras(batch)
        if not self._has_text:
            return extras
        source, target = batch[:3], batch[3:7]
        return (source, target, extras) if extras else (source, target)


def _restore(version: int, *parts: Any) -> Batches:
    if version != PICKLE_VERSION:
        raise ValueError(
            f"cannot unpickle batches: their format has version {version},"
            f" and this build reads {PICKLE_VERSION}"
        )
    batches = Batches(*parts[:-1])
    batches._epoch = parts[-1]
    return batches
