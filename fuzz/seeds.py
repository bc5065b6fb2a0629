"""Writes sound inputs for the fuzzers to start from: seeds.py FOLDER"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import opwright

ROOT = Path(__file__).resolve().parents[1]
RECORDED = ROOT / "testdata" / "tensorflow"
CHAINS = [
    chain
    for path in (*ROOT.glob("ops/src/*/spec.rs"), ROOT / "codegen-tests/src/lib.rs")
    for chain in re.findall(r"REGISTER_OP.*?\);\n", path.read_text("utf-8"), re.DOTALL)
]


def spec_strings() -> Iterator[str]:
    for line in (RECORDED / "spec_cases.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        parts = ("attrs", "inputs", "outputs")
        yield "\n".join(part[0].upper() + text for part in parts for text in case[part])
    for chain in CHAINS:
        yield "\n".join(map("".join, re.findall(r'\.([IOAR])\w+\("(.*)"\)', chain)))


def cpp() -> Iterator[str]:
    yield from CHAINS
    yield """namespace a { const char k[] = "x: " "T"; auto F() { return StrCat("T: ", "type"); } }
REGISTER_OP("A").Input(a::k).Attr(a::F() + std::string(" ")).Doc(kDoc);"""
    yield """#define X(a) REGISTER_OP(#a) \\\n .Attr("n: int")\n// a\n/* b */ char c = '"';
REGISTER_OP("A").Input("x: " "float").Deprecated(3, "\\x41\\101\\n")
    .SetShapeFn([](C* c) { return f<1, 2>(c, ")"); }).Doc(R"doc(\nSum.\n\nx: The x.\n)doc");"""


def op_list() -> Iterator[str | bytes]:
    catalogue = (RECORDED / "tf_ops.pbtxt").read_text("utf-8")
    yield from re.findall(r"^op \{.*?^\}", catalogue, re.DOTALL | re.MULTILINE)[::9]
    binary = (RECORDED / "tf_ops.pb").read_bytes()
    yield from (binary[:length] for length in range(1, 400))


def graph_def() -> Iterator[str | bytes]:
    for value in ([[1], [2]], 0.5, "text", np.ones(2, np.float16)):
        g = opwright.Graph()
        constant = g.constant(value)
        variable = g.assign(g.variable_v2(constant.shape, constant.dtype), constant)
        with g.control_dependencies([g.no_op()]), g.device("CPU"):
            g.cast(g.add(g.identity(variable), constant), np.int32)
        g.uniform_candidate_sampler(g.placeholder(np.int64, [None, 1]), 1, 2, True, 9)
        yield from (g.to_bytes(), g.to_text(), g.to_text().replace("tensor_content", "string_val"))


def files() -> Iterator[str | bytes]:
    vocabulary = "<pad>\n<unk>\n<s>\n</s>\n▁\t-1.5\na\nb\nab\n▁ab\n"
    yield from (
        "v" + vocabulary,
        "p" + vocabulary,
        "w" + "a b c\n" * 9,
        'nword,n\na,1\n"b,",2\nc,3\n',
    )
    yield from (
        "t2 2\na 1 2\nb 3 4e-1\n",
        "q: x\na b c d\n",
        "qw1\tw2\tscore\na\tb\t1\nc\td\t2,5\n",
    )
    yield 'ca,b,c,d\r\n"a ""b",1,0.5,"[1, 2]"\r\na,2,1e3,3 4\r\n'
    yield b"b1 2\na " + np.ones(2, "<f4").tobytes() + b"\n"
    yield b"s" + (ROOT / "ops/tests/version-1.safetensors").read_bytes()


for target in (spec_strings, cpp, op_list, graph_def, files):
    folder = Path(sys.argv[1], target.__name__)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        data = seed if isinstance(seed, bytes) else seed.encode("utf-8", "replace")
        (folder / f"seed-{number}").write_bytes(data)
