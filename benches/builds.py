"""First builds, beside those of the release that the targets were set against."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from common import ROOT, TARGET, Targets, print_machine, print_table, run_process

RELEASE = "52e03fb"
FOLDER = TARGET / "builds"
targets = Targets()


def checkout(revision: str) -> Path:
    """The tree of a revision, beside a crate that its own `opwright new` has made."""
    tree, crate = FOLDER / revision / "tree", FOLDER / revision / "my_ops"
    tree.mkdir(parents=True)
    archive = subprocess.run(
        ["git", "archive", revision], cwd=ROOT, check=True, capture_output=True
    )
    subprocess.run(["tar", "-x", "-C", tree], input=archive.stdout, check=True)
    cargo: list[str | Path] = [
        "cargo",
        "run",
        "--package",
        "op-cli",
        "--target-dir",
        FOLDER / "program",
    ]
    run_process([*cargo, "--", "new", crate, "--source", tree], tree)
    run_process(["cargo", "fetch"], crate)
    return FOLDER / revision


def cold_seconds(command: str, folder: Path) -> float:
    target = FOLDER / "cold"
    shutil.rmtree(target, ignore_errors=True)
    return run_process([*command.split(), "--target-dir", target], folder)[0]


def rows() -> Iterator[list[str]]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    sides = [checkout(revision) for revision in ("HEAD", RELEASE)]
    for job, command, folder in [
        ("A new crate's first `cargo test`", "cargo test", "my_ops"),
        ("Its first wheel", "maturin build --release", "my_ops"),
        ("The README's first command", "cargo run --example tour", "tree"),
    ]:
        now, then = (cold_seconds(command, side / folder) for side in sides)
        targets.at_most(job, now / then, 0.5)
        yield [job, f"{now:.0f}", f"{then:.0f}", f"{now / then:.2f}"]


if __name__ == "__main__":
    print_machine()
    print_table(["From cold", "Now, s", f"At {RELEASE}, s", "Share"], rows())
    targets.finish()
