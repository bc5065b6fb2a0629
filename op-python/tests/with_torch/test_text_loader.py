"""Batches under a PyTorch DataLoader."""

import multiprocessing
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from opwright import ops, text

pytestmark = pytest.mark.filterwarnings(
    "ignore:This DataLoader will create", "ignore:.*fork:DeprecationWarning"
)


def make(**options: Any) -> text.Batches:
    sentences = [" ".join(f"{row:b}") for row in range(50)]
    options |= {"shuffle": True, "extras": [np.arange(50)]}
    return text.get_batch(sentences, None, None, None, ["0", "1"], 4, **options)[0]


def plain(batches: Iterable[Any]) -> list[Any]:
    return [[array.tolist() for part in batch for array in part] for batch in batches]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"num_workers": 3},
        {"num_workers": 2, "persistent_workers": True},
        {"num_workers": 2, "persistent_workers": True, "multiprocessing_context": "spawn"},
    ],
    ids=str,
)
def test_a_loader_gives_the_passes_of_plain_iteration(options: dict[str, Any]) -> None:
    ours, twin = make(), make()
    loader = DataLoader(ours, batch_size=None, **options)
    assert len(loader) == 13
    passes = [plain(twin) for _ in range(4)]
    assert [plain(loader), plain(loader), plain(ours), plain(loader)] == passes
    ours.set_epoch(1)
    assert plain(loader) == passes[1] != passes[0]
    (x, _, _), _, _ = next(iter(loader))
    assert x.dtype == torch.int32


def test_forked_processes_with_loaders_count_their_own_passes() -> None:
    ours, twin = make(), make()
    passes = [plain(twin), plain(twin)]

    def train() -> None:
        loader = DataLoader(ours, batch_size=None, num_workers=2)
        assert [plain(loader), plain(loader)] == passes

    for _ in range(2):
        child = multiprocessing.get_context("fork").Process(target=train)
        child.start()
        child.join(60)
        assert child.exitcode == 0
    assert plain(ours) == passes[0]


def test_workers_share_an_endless_shard() -> None:
    ours, twin = (make(repeat=True, num_shards=2, shard_id=1) for _ in range(2))
    loader = DataLoader(ours, batch_size=None, num_workers=2)
    assert plain(islice(loader, 30)) == plain(islice(twin, 30))


def test_batches_made_before_torch_is_imported_are_shuffled_anew_each_pass() -> None:
    script = """
from opwright import text
batches, twin = (text.batch_arrays([range(9)], 2, shuffle=True)[0] for _ in range(2))
passes = [[rows.tolist() for (rows,) in twin] for _ in range(2)]
from torch.utils.data import DataLoader
loader = DataLoader(batches, batch_size=None, num_workers=2, multiprocessing_context="fork")
assert [[rows.tolist() for (rows,) in loader] for _ in range(2)] == passes
assert passes[0] != passes[1]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def hold_up(marker: Path, late_worker: int, seconds: float, worker: int) -> None:
    if worker == late_worker and marker.exists():
        marker.unlink()
        time.sleep(seconds)


@pytest.mark.parametrize(
    ("method", "reseed"), [("fork", False), ("fork", True), ("spawn", True)], ids=str
)
def test_a_worker_that_misses_a_pass_keeps_step(method: str, reseed: bool, tmp_path: Path) -> None:
    ours, twin = make(), make()
    passes = [plain(twin) for _ in range(3)]
    marker = tmp_path / "late"
    options: dict[str, Any] = {"num_workers": 2, "multiprocessing_context": method}
    for number, (late_worker, seconds) in enumerate([(1, 60), (0, 0.3), (1, 0.3)]):
        if reseed:
            # Then each pass's workers get the same seeds.
            torch.manual_seed(0)
        marker.touch()
        init = partial(hold_up, marker, late_worker, seconds)
        loader = DataLoader(ours, batch_size=None, worker_init_fn=init, **options)
        if number == 0:
            # The loader kills the second worker while it still sleeps.
            assert plain(islice(loader, 1)) == passes[0][:1]
        else:
            assert plain(loader) == passes[number]


@pytest.mark.parametrize("persistent", [False, True])
def test_loaders_that_share_batches_each_give_whole_passes(persistent: bool) -> None:
    ours, twin = make(), make()
    passes = [plain(twin) for _ in range(6)]

    def run(workers: int, seen: list[Any]) -> None:
        options = {"num_workers": workers, "persistent_workers": persistent}
        loader = DataLoader(ours, batch_size=None, **options)
        seen += [plain(loader) for _ in range(3)]

    first, second = [], []
    other = threading.Thread(target=run, args=(3, second))
    other.start()
    run(2, first)
    other.join()
    assert len(first + second) == 6
    assert all(it in passes for it in first + second) and first[0] != first[1] != first[2]


class Wrapped(torch.utils.data.IterableDataset):
    """One worker does not get as far as the batches in its first round."""

    def __init__(self, batches: text.Batches, absent: int) -> None:
        self.batches, self.absent = batches, absent

    def __iter__(self) -> Iterator[Any]:
        absent, self.absent = self.absent, -1
        if torch.utils.data.get_worker_info().id != absent:
            yield from self.batches


@pytest.mark.parametrize(("method", "absent"), [("fork", 0), ("fork", 1), ("spawn", 1)])
def test_a_persistent_worker_that_misses_a_pass_keeps_step(method: str, absent: int) -> None:
    twin = make()
    passes = [plain(twin) for _ in range(3)]
    options: dict[str, Any] = {"persistent_workers": True, "multiprocessing_context": method}
    loader = DataLoader(Wrapped(make(), absent), batch_size=None, num_workers=2, **options)
    assert [plain(loader) for _ in range(3)] == [passes[0][1 - absent :: 2], *passes[1:]]


class Noisy(torch.utils.data.Dataset):
    def __init__(self, seed: int) -> None:
        self.sampler = ops.UniformCandidateSampler(1, 4, False, 2**40, seed)
        self.encoder = text.WpmEncoder(["<unk>", "<s>", "</s>", "▁", "a", "aa", "▁aa"], 0.7, seed)

    def __len__(self) -> int:
        return 2

    def __getitem__(self, _: int) -> list[str]:
        return [str(self.sampler([[0]])[0]), str(self.encoder.encode("aa " * 100))]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_unseeded_ops_draw_anew_in_each_worker_and_pass(method: str) -> None:
    both = torch.utils.data.StackDataset(Noisy(0), Noisy(1))
    loader = DataLoader(both, batch_size=None, num_workers=2, multiprocessing_context=method)
    unseeded, seeded = zip(*loader, *loader, strict=True)
    assert [len(set(draws)) for draws in zip(*unseeded, strict=True)] == [4, 4]
    assert list(seeded) == [Noisy(1)[0]] * 4
