"""Modules that a released build has stored open, and go on as they did there."""

from types import SimpleNamespace

import pytest
import torch
from conftest import assert_same
from stored import SeedingUnpickler
from stored_modules import CASES

# A default head had a seed of its own making. Stored whole, it still has.
UNSEEDED = [name for name in CASES if name.endswith("unseeded")]
BUILT_UNSEEDED = [name for name in CASES if name.endswith(("unseeded", "default", "sparse"))]


def load_module(name, **options):
    return torch.load(f"{name}.module.pt", weights_only=False, **options)


def load_with_a_seed(name):
    return load_module(name, pickle_module=SimpleNamespace(__name__="", Unpickler=SeedingUnpickler))


def go_on(name, module):
    return [CASES[name][1](module) for _ in range(2)]


@pytest.mark.parametrize("name", CASES)
def test_a_whole_module_goes_on(name, release):
    load = load_with_a_seed if name in UNSEEDED else load_module
    assert_same(go_on(name, load(name)), release[name])


@pytest.mark.parametrize("name", CASES)
def test_a_state_dict_goes_on(name, release):
    module = CASES[name][0]()
    if name in BUILT_UNSEEDED:
        module.sampler = load_with_a_seed(name).sampler
        go_on(name, module)
    module.load_state_dict(torch.load(f"{name}.state_dict.pt"))
    assert_same(go_on(name, module), release[name])


@pytest.mark.parametrize("name", BUILT_UNSEEDED)
def test_an_unseeded_head_loads_all_but_the_stream(name, release):
    def run(seed):
        module = CASES[name][0]()
        module.load_state_dict(torch.load(f"{name}.state_dict.pt"))
        assert module.weight.equal(load_module(name).weight)
        torch.manual_seed(seed)
        return go_on(name, module)

    assert run(1) == run(1) != run(2)
    if name in UNSEEDED:
        whole = load_module(name)
        torch.manual_seed(1)
        assert go_on(name, whole) == run(1)
