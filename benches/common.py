"""What the benchmarks share: timing, tables and the corpora."""

import json
import os
import platform
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from opwright.testing import _seconds

seconds_per_call = _seconds
ROOT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = TARGET / "release" / "opwright"
HEADLINES = TARGET / "headlines.json"


def run_process(args: Sequence[str | Path], cwd: Path | None = None) -> tuple[float, float]:
    """Runs a command, and returns its seconds and its peak memory in MB."""
    # GNU time forks from a small process. A child of this one would inherit our peak memory.
    timer: list[str | Path] = ["/usr/bin/time", "--format", "%M"]
    start = time.perf_counter()
    done = subprocess.run([*timer, *args], cwd=cwd, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{args[0]} failed:\n{done.stderr}")
    return seconds, int(done.stderr.split()[-1]) / 1024


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, a row at a time as the rows are measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def print_machine() -> None:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    print(f"{names[0] if names else platform.processor()}, {os.cpu_count()} cores")


def compared(ours: float, theirs: float) -> list[str]:
    """Two times in microseconds, and the speed-up."""
    return [f"{ours * 1e6:,.1f}", f"{theirs * 1e6:,.1f}", f"{theirs / ours:.1f}×"]


def headline(job: str, peer: str, speed_up: float) -> None:
    """Keeps a figure for the README's chart."""
    figures = json.loads(HEADLINES.read_text()) if HEADLINES.exists() else {}
    HEADLINES.write_text(json.dumps(figures | {job: [peer, speed_up]}))


class Targets:
    """Collects the targets that a run misses, and fails at its end if there are any."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def at_least(self, name: str, value: float, target: float) -> None:
        if not value >= target:
            self.missed.append(f"{name}: {value:.3g}, under the target of {target:.3g}")

    def at_most(self, name: str, value: float, target: float) -> None:
        if not value <= target:
            self.missed.append(f"{name}: {value:.3g}, over the target of {target:.3g}")

    def finish(self) -> None:
        print()
        if self.missed:
            raise SystemExit("Missed:\n" + "\n".join(self.missed))
        print("Every target is met.")
