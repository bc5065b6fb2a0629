"""The heads under `DistributedDataParallel`, in two processes on the loopback."""

import os
import pickle

import pytest
import torch
import torch.distributed as dist
from torch.distributed.checkpoint.state_dict import get_model_state_dict, set_model_state_dict
from torch.nn.parallel import DistributedDataParallel

import opwright.torch as ours

INPUTS, LABELS = torch.linspace(-1, 1, 32).view(4, 8), torch.tensor([1, 5, 7, 900])


def make(**options):
    return ours.SampledSoftmaxLoss(8, 1000, 16, **options)


def step(head, seed):
    torch.manual_seed(seed)
    head.zero_grad()
    head(INPUTS, LABELS).sum().backward()
    return [it.grad for it in head.parameters()]


def run_rank(rank, folder):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    torch.manual_seed(rank)
    head, results = make(), {}
    head.load_state_dict(torch.load(folder / "start.pt"))
    results["negatives"] = head.sampler(LABELS[:, None]).sampled_candidates

    for name, head in [
        ("dense", make()),
        ("sparse", make(sparse=True)),
        ("unpickled", pickle.loads(pickle.dumps(make(sparse=True)))),
    ]:
        head.load_state_dict(torch.load(folder / "start.pt"))
        model = DistributedDataParallel(head)
        step(model, 9)
        results[name] = step(model, rank)

    for options in ({}, {"seed": 1}):
        model = DistributedDataParallel(make(**options))
        state, first = get_model_state_dict(model), step(model, rank)
        set_model_state_dict(model, state)
        torch.testing.assert_close(step(model, rank), first)
    torch.save(results, folder / f"{rank}.pt")
    dist.destroy_process_group()


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    folder, head = tmp_path_factory.mktemp("ranks"), make()
    torch.save(head.state_dict(), folder / "start.pt")
    torch.multiprocessing.spawn(run_rank, (folder,), nprocs=2)
    return head, [torch.load(folder / f"{rank}.pt", weights_only=False) for rank in range(2)]


def test_ranks_that_load_one_state_dict_draw_different_negatives(ranks):
    _, (first, second) = ranks
    assert not first["negatives"].equal(second["negatives"])


@pytest.mark.parametrize("name", ["dense", "sparse", "unpickled"])
def test_gradients_are_the_mean_of_the_ranks(ranks, name):
    head, results = ranks
    due = [(one + other) / 2 for one, other in zip(step(head, 0), step(head, 1), strict=True)]
    for grads in (it[name] for it in results):
        assert [it.is_sparse for it in grads] == [name != "dense"] * 2
        torch.testing.assert_close([it.to_dense() for it in grads], due)
