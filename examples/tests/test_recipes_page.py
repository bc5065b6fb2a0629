"""The manual's page shows these very specs, and its Python runs."""

import re
from pathlib import Path

import pytest

CRATE = Path(__file__).resolve().parents[1]


def blocks(language):
    page = (CRATE.parent / "docs" / "recipes.md").read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_specs_are_the_crates():
    source = "".join("".join(it.read_text("utf-8").split()) for it in CRATE.glob("src/*.rs"))
    chains = [chain for block in blocks("rust") for chain in block.split("\n\n")]
    assert len(chains) == 11
    assert [it for it in chains if "".join(it.split()) not in source] == []


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_the_python_runs():
    assert len(blocks("python")) == 7
    exec("\n".join(blocks("python")), {})  # noqa: S102
