"""The number of the next pass, which a DataLoader's workers share with their parent."""

import os
from multiprocessing.context import get_spawning_popen
from multiprocessing.sharedctypes import RawArray
from typing import Any
from weakref import WeakSet

MAX_WORKERS = 512


class Epoch:
    """A worker gets a copy of the dataset, so what it counts must be kept in shared memory.

    Each worker advances its own slots, and between them they advance all. That needs no lock, and
    the number of workers may change from one pass to the next.
    """

    def __init__(self, number: int = 0) -> None:
        self._slots = RawArray("q", [number] * MAX_WORKERS)
        self._owner = os.getpid()
        _ALL.add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _ALL.add(self)

    def make_own(self) -> None:
        """In a child that is no worker, parts this from the parent's and the siblings' count."""
        if self._owner != os.getpid():
            vars(self).update(vars(Epoch(self.peek())))

    def __reduce_ex__(self, protocol: Any) -> Any:
        # Shared memory can travel only to a process that is being started.
        if get_spawning_popen() is None:
            return Epoch, (self.peek(),)
        self.make_own()
        return super().__reduce_ex__(protocol)

    def peek(self) -> int:
        return int(self._slots[0])

    def set(self, number: int) -> None:
        self.make_own()
        self._slots[:] = [number] * MAX_WORKERS

    def take(self) -> int:
        """Starts a pass, and returns its number."""
        number = self.peek()
        self.set(number + 1)
        return number

    def take_as_worker(self, worker: int, workers: int) -> int:
        """Starts one worker's share of a pass, and returns its number."""
        if workers > MAX_WORKERS:
            raise ValueError(f"{workers} workers are more than the limit of {MAX_WORKERS}")
        number = int(self._slots[worker])
        for slot in range(worker, MAX_WORKERS, workers):
            self._slots[slot] = number + 1
        return number


def _before_fork() -> None:
    for epoch in list(_ALL):
        epoch.make_own()


_ALL: WeakSet[Epoch] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
