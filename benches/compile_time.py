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


def rows() -> Iterator[list[str]]:
    catalogue = ROOT / "testdata" / "tensorflow" / "tf_ops.pb"
    public = [op for op in json.loads(gen("json", catalogue)) if not op["name"].startswith("_")]
    ops = random.Random(1).sample(public, OPS)
    block = gen("spec", catalogue, "--only", ",".join(op["name"] for op in ops))
    ours = f"opwright = {{ path = {json.dumps(str(ROOT / 'opwright'))} }}"

    small = check_seconds("with_opwright", ours, copies(block, 1), 3)
    theirs = check_seconds("with_bon", 'bon = "3"', bon_builders(ops), 3)
    targets.at_most("cargo check, over bon's", small / theirs, 1)
    yield ["`cargo check`, `bon` builders", f"{theirs:.2f}", "", ""]
    large = check_seconds("with_opwright", ours, copies(block, 10), 1)
    yield growth(f"`cargo check`, Opwright ({small / theirs:.2f} of `bon`)", small, large)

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
    print_table(["Job", f"{OPS} ops, s", f"{10 * OPS} ops, s", "Growth"], rows())
    targets.finish()
