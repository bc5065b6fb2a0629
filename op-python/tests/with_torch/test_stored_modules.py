"""Modules that a released build has stored open, and go on as they did there."""

import pytest
import torch
from conftest import assert_same
from stored_modules import CASES


@pytest.mark.parametrize("name", CASES)
def test_a_whole_module_goes_on(name, release):
    module, (_, go_on) = torch.load(f"{name}.module.pt", weights_only=False), CASES[name]
    assert_same([go_on(module), go_on(module)], release[name])


@pytest.mark.parametrize("name", CASES)
def test_a_state_dict_goes_on(name, release):
    make, go_on = CASES[name]
    module = make()
    module.load_state_dict(torch.load(f"{name}.state_dict.pt"))
    assert_same([go_on(module), go_on(module)], release[name])
