"""What ops cost to compile, beside `bon` builders for the same attrs, and how that grows."""

import json
import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import PROGRAM, ROOT, TARGET, Targets, print_machine, print_table, run_process

FOLDER = TARGET / "compile-time"
CATALOGUE = ROOT / "testdata" / "tensorflow" / "tf_ops.pb"
OPWRIGHT = f"opwright = {{ path = {json.dumps(str(ROOT / 'opwright'))} }}"
OPS = 300
RUST_TYPES = {"string": "String", "int": "i64", "float": "f32", "bool": "bool", "type": "u8"}
targets = Targets()


def gen(*args: str | Path) -> str:
    return subprocess.run([PROGRAM, "gen", *args], check=True, capture_output=True).stdout.decode()


def bon_builders(ops: list[dict[str, Any]]) -> str:
    """A struct with a builder for each op's attrs. Those with a default are optional."""

    def field(index: int, attr: dict[str, Any]) -> str:
        element = RUST_TYPES.get(attr["kind"], "Vec<i64>")
        default = "" if attr["default"] is None else "#[builder(default)] "
        return f"{default}pub a{index}: {f'Vec<{element}>' if attr['is_list'] else element},"

    return "\n".join(
        f"#[derive(Clone, Debug, bon::Builder)] pub struct Op{number} "
        f"{{ {' '.join(field(*pair) for pair in enumerate(op['attrs']))} }}"
        for number, op in enumerate(ops)
    )


def check_seconds(name: str, dependency: str, source: str, rounds: int) -> float:
    """The least time of `cargo check` on the crate alone, without incremental state."""
    crate = FOLDER / name
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "Cargo.toml").write_text(
        f'[package]\nname = "{name}"\nedition = "2024"\n[workspace]\n'
        f"[dependencies]\n{dependency}\n[profile.dev]\nincremental = false\n"
    )
    shutil.copy(ROOT / "Cargo.lock", crate)
    times = []
    for text in ["", *[source] * rounds]:
        (crate / "src" / "lib.rs").write_text(text)
        times.append(run_process(["cargo", "check", "--target-dir", FOLDER / "target"], crate)[0])
    return min(times[1:])


def copies(block: str, count: int) -> str:
    """One block that holds each op of `block` so many times, under different names."""
    chains = block.partition("{")[2].rpartition("}")[0]
    renamed = (chains.replace('REGISTER_OP("', f'REGISTER_OP("C{copy}') for copy in range(count))
    return f"opwright::register_op! {{{''.join(renamed)}}}"


def block_of(ops: list[dict[str, Any]]) -> str:
    return gen("spec", CATALOGUE, "--only", ",".join(op["name"] for op in ops))


def beside_bon(samples: dict[str, list[dict[str, Any]]]) -> Iterator[list[str]]:
    for name, ops in samples.items():
        crates = [
            ("with_opwright", OPWRIGHT, block_of(ops)),
            ("with_bon", 'bon = "3"', bon_builders(ops)),
        ]
        # They take turns, so that noise falls on both alike.
        rounds = [[check_seconds(*crate, 1) for crate in crates] for _ in range(8)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        targets.at_most(f"cargo check of {name}, over bon's", ours / theirs, 1)
        attrs = sum(len(op["attrs"]) for op in ops) / len(ops)
        yield [name, f"{attrs:.1f}", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}×"]


def growths(block: str) -> Iterator[list[str]]:
    small, large = (check_seconds("with_opwright", OPWRIGHT, copies(block, n), 2) for n in (1, 10))
    yield growth("`cargo check`", small, large)
    for count in (1, 10):
        (FOLDER / f"{count}.rs").write_text(copies(block, count))
    for kind in ("spec", "rust", "stubs", "docs", "opdef", "json"):
        small, large = (
            min(run_process([PROGRAM, "gen", kind, FOLDER / f"{count}.rs"])[0] for _ in range(3))
            for count in (1, 10)
        )
        yield growth(f"`gen {kind}`", small, large)


def growth(name: str, small: float, large: float) -> list[str]:
    # Linear growth, with room for caches that the larger job outgrows.
    targets.at_most(f"growth of {name}", large / small, 13)
    return [name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}×"]


if __name__ == "__main__":
    print_machine()
    public = [op for op in json.loads(gen("json", CATALOGUE)) if not op["name"].startswith("_")]
    sample = random.Random(1).sample(public, OPS)
    richest = sorted(public, key=lambda op: len(op["attrs"]))[-OPS:]
    samples = {"ops at random": sample, "the ops with most attrs": richest}
    header = [f"`cargo check` of {OPS}", "Attrs an op", "Opwright, s", "`bon`, s", "Cost"]
    print_table(header, beside_bon(samples))
    print_table(["Job", f"{OPS} ops, s", f"{10 * OPS} ops, s", "Growth"], growths(block_of(sample)))
    targets.finish()
