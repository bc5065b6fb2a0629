import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OUTSIDE = ROOT.parent / "shared" / "data" / "outside"
RECORDED = ROOT / "testdata" / "tensorflow"


def pytest_runtest_setup(item):
    if item.get_closest_marker("outside") and not OUTSIDE.is_dir() and not os.environ.get("CI"):
        pytest.skip("needs the outside data")


def cases(name):
    return [json.loads(line) for line in (RECORDED / name).read_text("utf-8").splitlines()]


def command(*args, **options):
    """Runs the `opwright` program that scripts/test has built."""
    program = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "opwright"
    return subprocess.run([program, *args], check=True, capture_output=True, **options).stdout


@pytest.fixture(scope="session")
def mypy(tmp_path_factory):
    """Checks files with `mypy --strict`, and returns its errors."""
    folder = tmp_path_factory.mktemp("mypy")

    def check(*paths):
        args = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", *paths]
        done = subprocess.run(args, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1) and not done.stderr, done.stdout + done.stderr
        return [line for line in done.stdout.splitlines() if ": error: " in line]

    return check
