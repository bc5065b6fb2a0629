"""The PyTorch modules among the cases of `stored.py`."""

import torch

import opwright.torch as ours
import sample_ops.torch as sample

INPUTS, LABELS = torch.linspace(-1, 1, 24).view(6, 4), torch.tensor([3, 3, 39, 0, 7, 3])
OPTIONS = {
    "default": dict,
    "sparse": lambda: {"sparse": True, "bias": False},
    "seeded": lambda: {"seed": 5},
    "learned": lambda: {"sampler": ours.LearnedUnigramCandidateSampler(1, 9, True, 40, seed=2)},
    "learned_unseeded": lambda: {"sampler": ours.LearnedUnigramCandidateSampler(1, 9, True, 40)},
    "fixed_unseeded": lambda: {
        "sampler": ours.FixedUnigramCandidateSampler(1, 9, True, 40, unigrams=range(1, 41))
    },
}


def step(head):
    loss = head(INPUTS, LABELS)
    return [loss.tolist(), torch.autograd.grad(loss.sum(), head.weight)[0].to_dense().tolist()]


CASES = {
    f"{layer.__name__}-{kind}": (
        lambda layer=layer, options=options: layer(4, 40, 9, **options()),
        step,
    )
    for layer in (ours.SampledSoftmaxLoss, ours.NCELoss)
    for kind, options in OPTIONS.items()
} | {
    "Drift": (sample.Drift, lambda it: it(INPUTS).tolist()),
    "BagPool": (lambda: sample.BagPool(scale=2), lambda it: it(INPUTS, LABELS[None] % 6).tolist()),
}


def record():
    results = {}
    for name, (make, go_on) in CASES.items():
        module = make()
        for _ in range(50):
            go_on(module)
        torch.save(module, f"{name}.module.pt")
        torch.save(module.state_dict(), f"{name}.state_dict.pt")
        results[name] = [go_on(module), go_on(module)]
    return results
