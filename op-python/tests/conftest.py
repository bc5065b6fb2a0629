import json
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OUTSIDE = ROOT.parent / "shared" / "data" / "outside"
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "opwright"
RECORDED = ROOT / "testdata" / "tensorflow"
RELEASES = sorted(it for it in (ROOT / "testdata" / "stored").iterdir() if it.is_dir())


def pytest_configure():
    # A shell's background job starts out deaf to Ctrl-C, for which some tests would wait for days.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("outside") and not OUTSIDE.is_dir() and not os.environ.get("CI"):
        pytest.skip("needs the outside data")


def cases(name):
    return [json.loads(line) for line in (RECORDED / name).read_text("utf-8").splitlines()]


def assert_same(found, due):
    """Nested lists are equal, but for the last digits of floats, which depend on the CPU."""
    if isinstance(due, list):
        for pair in zip(found, due, strict=True):
            assert_same(*pair)
    else:
        assert found == (pytest.approx(due, rel=1e-4, abs=1e-5) if type(due) is float else due)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, monkeypatch):
    """Enters the folder of what a release has stored, and gives how each case went on there."""
    monkeypatch.chdir(request.param)
    lines = Path("results.jsonl").read_text("utf-8").splitlines()
    return {it["id"]: it["result"] for it in map(json.loads, lines)}


def run_page(page):
    """Runs the Python in a page of the manual, as one program."""
    text = (ROOT / page).read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102


def run_python(source, **options):
    """What a program prints in a process of its own."""
    args = [sys.executable, "-c", textwrap.dedent(source)]
    done = subprocess.run(args, capture_output=True, text=True, check=False, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def compile_c(source, path):
    """Builds a shared library that stands in for a host."""
    args = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-o", path, "-x", "c", "-"]
    subprocess.run(args, input=source, text=True, check=True)


def command(*args, **options):
    """Runs the `opwright` program that scripts/test has built."""
    return subprocess.run([PROGRAM, *args], check=True, capture_output=True, **options).stdout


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


@pytest.fixture
def check_calls(mypy, tmp_path):
    """Asserts that mypy refuses exactly the lines that are marked as wrong."""

    def check(source):
        (tmp_path / "calls.py").write_text(source)
        errors = mypy(tmp_path / "calls.py")
        wrong = {number for number, line in enumerate(source.split("\n"), 1) if "# wrong" in line}
        assert {int(error.split(":")[1]) for error in errors} == wrong, errors

    return check


@pytest.fixture
def stubtest(tmp_path):
    """Asserts that packages match their stubs, but for the names that `ignore` matches."""

    def check(*packages, ignore=""):
        (tmp_path / "ignored").write_text(ignore)
        # Where some names are ignored, PyTorch may be absent.
        settings = "[mypy-torch.*]\nfollow_imports = skip\nignore_missing_imports = True\n"
        (tmp_path / "mypy.ini").write_text(f"[mypy]\n{settings if ignore else ''}")
        options = [
            "--allowlist=ignored",
            "--ignore-unused-allowlist",
            "--mypy-config-file=mypy.ini",
        ]
        args = [sys.executable, "-m", "mypy.stubtest", *options, *packages]
        done = subprocess.run(args, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout

    return check
