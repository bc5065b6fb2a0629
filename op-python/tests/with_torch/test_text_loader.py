"""Batches under a PyTorch DataLoader."""

import multiprocessing
import subprocess
import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from opwright import text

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


def test_batches_made_before_torch_is_imported_come_once_each() -> None:
    script = """
from opwright import text
batches, _, _ = text.batch_arrays([range(9)], 2, shuffle=True)
from torch.utils.data import DataLoader
loader = DataLoader(batches, batch_size=None, num_workers=2, multiprocessing_context="fork")
print(sorted(row for (rows,) in loader for row in rows.tolist()))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.decode().strip() == str(list(range(9)))
