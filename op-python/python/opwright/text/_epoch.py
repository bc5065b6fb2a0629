"""The number of the next pass, which a DataLoader's workers share with their parent."""

import multiprocessing
import os
import sys
import threading
import weakref
from collections import Counter
from multiprocessing.context import get_spawning_popen
from multiprocessing.sharedctypes import RawArray
from typing import Any

KEPT_PASSES = 1024
LOCK_SECONDS = 5


def worker_info() -> Any:
    """What PyTorch knows of this process, if it is a DataLoader's worker."""
    torch_data = sys.modules.get("torch.utils.data")
    return torch_data and torch_data.get_worker_info()


class Epoch:
    """A worker gets a copy of the dataset, so what it counts must be kept in shared memory.

    The first worker to start a pass gives it the next number, and notes that under the pass's name.
    The others look the name up, however late they come and whichever passes they have missed.

    A loader launches its workers one after another from one thread. So that thread's count of
    launches, less the worker's id, is equal in them all and differs in any other loader's. A pass
    is named by that, by the loader's round, and by how often the batches were started in the round.
    """

    def __init__(self, number: int = 0) -> None:
        # The next number, and how many passes have been noted.
        self._counts = RawArray("q", [number, 0])
        self._names, self._numbers = RawArray("q", KEPT_PASSES), RawArray("q", KEPT_PASSES)
        self._owner, self._round, self._starts = os.getpid(), 0, 0
        self._launches: Counter[int] = Counter()
        self._launch: tuple[int, int, Any] | None = None
        _ALL.add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _ALL.add(self)
        _count_rounds()

    def __reduce_ex__(self, protocol: Any) -> Any:
        # Shared memory can travel only to a process that is being started.
        popen = get_spawning_popen()
        if popen is None:
            return Epoch, (self.peek(),)
        self._make_own()
        thread = threading.get_ident()
        # One launch counts once, even if it pickles this twice.
        counted = _COUNTED.setdefault(popen, weakref.WeakSet())
        self._launches[thread] += self not in counted
        counted.add(self)
        launch = thread, self._launches[thread], _lock("spawn", os.getpid())
        return object.__new__, (Epoch,), vars(self) | {"_launch": launch}

    def peek(self) -> int:
        return int(self._counts[0])

    def set(self, number: int) -> None:
        self._make_own()
        self._counts[0] = number

    def take(self) -> int:
        """Starts a pass, and returns its number."""
        number = self.peek()
        self.set(number + 1)
        return number

    def take_as_worker(self, worker: int) -> int:
        """Starts one worker's share of a pass, and returns its number."""
        if self._owner == os.getpid() or self._launch is None:
            return self.take()
        thread, launches, lock = self._launch
        self._starts += 1
        name = hash((thread, launches - worker, self._round, self._starts))
        # A worker that is killed here would never release the lock.
        lock.acquire(timeout=LOCK_SECONDS)
        try:
            if name not in self._names[:]:
                number, noted = self._counts
                self._numbers[noted % KEPT_PASSES], self._names[noted % KEPT_PASSES] = number, name
                self._counts[:] = [number + 1, noted + 1]
            return int(self._numbers[self._names[:].index(name)])
        finally:
            lock.release()

    def _make_own(self) -> None:
        """In a child that is no worker, parts this from the parent's and the siblings' count."""
        if self._owner != os.getpid():
            vars(self).update(vars(Epoch(self.peek())))


def _count_rounds() -> None:
    """Has a new worker count the rounds of its loader, of which a persistent one has many.

    Batches inside another dataset are not reached in a round that is cut short, and PyTorch has no
    hook for a round's start. So this wraps the function that starts one.
    """
    torch_data = sys.modules.get("torch.utils.data")
    if not torch_data or hasattr(start := torch_data._DatasetKind.create_fetcher, "_counts_rounds"):
        return

    def start_round(kind: int, dataset: object, *args: Any, **options: Any) -> Any:
        if (worker := worker_info()) and dataset is worker.dataset:
            for epoch in _ALL:
                epoch._round, epoch._starts = epoch._round + 1, 0
        return start(kind, dataset, *args, **options)

    vars(start_round)["_counts_rounds"] = True
    torch_data._DatasetKind.create_fetcher = staticmethod(start_round)


def _lock(start_method: str, process: int) -> Any:
    """A lock that can reach children which start in this way. A parent's may be gone by then."""
    key = start_method, process
    if key not in _LOCKS:
        _LOCKS.setdefault(key, multiprocessing.get_context(start_method).Semaphore())
    return _LOCKS[key]


def _before_fork() -> None:
    thread = threading.get_ident()
    for epoch in [] if worker_info() else list(_ALL):
        epoch._make_own()
        epoch._launches[thread] += 1
        _lock("fork", os.getpid())


def _after_fork_in_child() -> None:
    thread = threading.get_ident()
    for epoch in [] if worker_info() else list(_ALL):
        epoch._launch = thread, epoch._launches[thread], _lock("fork", epoch._owner)
        _count_rounds()


_LOCKS: dict[tuple[str, int], Any] = {}
_ALL: weakref.WeakSet[Epoch] = weakref.WeakSet()
_COUNTED: weakref.WeakKeyDictionary[Any, weakref.WeakSet[Epoch]] = weakref.WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)
