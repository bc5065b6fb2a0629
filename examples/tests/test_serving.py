"""A model with the example ops runs where there is no PyTorch, and where there is no Python."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import onnx
import pytest
import torch
from torch.testing import assert_close

import example_ops.onnx
import example_ops.torch as ops

pytestmark = pytest.mark.filterwarnings("ignore:.*LeafSpec", "ignore:.*torch.jit.script")

CRATE = Path(__file__).resolve().parents[1]
BATCH = {"x": {0: torch.export.Dim("batch", min=2)}}


class Model(torch.nn.Module):
    def __init__(self, rate):
        super().__init__()
        self.rate, self.weight = rate, torch.nn.Parameter(torch.linspace(1, 2, 8))

    def forward(self, x):
        y = ops.resize(ops.rms_norm(ops.rms_norm(x, self.weight), eps=1 / 3), 12)
        pooled = ops.max_pool2d(y.view(-1, 3, 4, 1), [2, 2], [1, 2], "VALID").flatten(1)
        ids = (x[:, 0] * 9).abs().long()
        sums = ops.bag_sum(self.weight[:, None].repeat(2, 1), ids, torch.arange(2) * x.shape[0])
        boxes = torch.cat([pooled[:, :2], pooled[:, :2] + 1], 1)
        return ops.dropout(pooled, self.rate), sums, ops.nms(boxes, x[:, 1], 0.3)


def batch(rows):
    return torch.arange(rows * 8).sin().view(rows, 8)


def run(*args, **options):
    return subprocess.run(args, capture_output=True, text=True, check=False, **options)


def output(*args, **options):
    done = run(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """The crate's plain library. Building the wheel writes to the same place, so this is a copy."""
    messages = output("cargo", "build", "--release", "--locked", "--message-format=json", cwd=CRATE)
    made = (it for line in messages.splitlines() for it in json.loads(line).get("filenames", []))
    path = next(it for it in made if it.endswith("libexample_ops.so"))
    return shutil.copy(path, tmp_path_factory.mktemp("library"))


def test_a_program_in_cpp_runs_a_compiled_model(library, tmp_path):
    model, home, program = Model(0.5), Path(torch.__file__).parent, tmp_path / "serve"
    exported = torch.export.export(model, (batch(4),), dynamic_shapes=BATCH)
    package = torch._inductor.aoti_compile_and_package(
        exported, package_path=str(tmp_path / "m.pt2")
    )
    flags = [f"-I{home}/include", f"-L{home}/lib", f"-Wl,-rpath,{home}/lib", "-Wl,--no-as-needed"]
    flags += ["-ltorch", "-ltorch_cpu", "-lc10"]
    output("c++", "-std=c++20", CRATE / "serve" / "serve.cpp", "-o", program, *flags)
    assert "python" not in re.sub(
        r"=> \S+", "", output("ldd", program, library).replace(library, "")
    )

    lines = output(program, library, package, "7", "8").splitlines()
    torch.manual_seed(0)
    for line, due in zip(lines, model(batch(7)), strict=True):
        found = torch.tensor([float(it) for it in line.split()])
        assert_close(found, due.flatten().float(), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("kind", ["wheel", "plain"])
def test_onnx_runtime_runs_an_exported_model_alone(kind, library, tmp_path):
    model, table = Model(0.0).eval(), example_ops.onnx.translations()
    options = {"dynamic_shapes": BATCH, "custom_translation_table": table, "verbose": False}
    torch.onnx.export(model, (batch(4),), tmp_path / "m.onnx", **options)
    graph = (saved := onnx.load(tmp_path / "m.onnx")).graph
    nodes = [it for it in graph.node if it.domain == "example_ops"]
    assert len({it.op_type for it in nodes}) == 6
    # Without the exporter's own notes, a `Shape` node has only ours to go by.
    del graph.value_info[:]
    for node in nodes[2:4]:
        graph.node.append(onnx.helper.make_node("Shape", node.output[:1], [node.op_type]))
        graph.output.append(onnx.ValueInfoProto(name=node.op_type))
    onnx.save(saved, tmp_path / "m.onnx")

    program = """
import json, sys, numpy as np, onnxruntime
options = onnxruntime.SessionOptions()
options.register_custom_ops_library(sys.argv[1])
session = onnxruntime.InferenceSession("m.onnx", options)
batches = [np.sin(np.arange(rows * 8, dtype=np.float32)).reshape(rows, 8) for rows in (3, 9)]
print(json.dumps([[it.tolist() for it in session.run(None, {"x": x})] for x in batches]))
assert not {"torch", "example_ops"} & set(sys.modules)
"""
    path = library if kind == "plain" else example_ops.onnx.library_path()
    results = json.loads(output(sys.executable, "-c", program, path, cwd=tmp_path))
    for rows, (*found, resized, pooled) in zip((3, 9), results, strict=True):
        assert_close([torch.tensor(it) for it in found], list(model(batch(rows))))
        assert (resized, pooled) == ([rows, 12], [rows, 2, 2, 1])


def test_pytorch_loads_the_plain_library_and_a_second_one_is_refused(library):
    program = """
import sys, pytest, torch
torch.ops.load_library(sys.argv[1])
print(torch.ops.example_ops.resize(torch.ones(2), 3).tolist())
with pytest.raises(RuntimeError, match="op Resize: attr `size`"):
    torch.ops.example_ops.resize(torch.ones(2), 0)
with pytest.raises(ImportError, match="Another library of this package"):
    import example_ops.torch
"""
    assert output(sys.executable, "-c", program, library) == "[1.0, 1.0, 1.0]\n"


def test_a_program_may_load_pytorch_after_the_library(library):
    program = """
import ctypes, sys
register = ctypes.CDLL(sys.argv[1]).opwright_register_with_torch
register.restype = ctypes.c_char_p
print(register())
import torch
print(register(), register(), torch.ops.example_ops.resize(torch.ones(2), 1).tolist())
"""
    lines = output(sys.executable, "-c", program, library).splitlines()
    assert lines == ["b'example_ops: PyTorch is not loaded'", "None None [1.0]"]


def test_two_wheels_with_an_op_of_one_name_work_together():
    program = """
import onnxruntime, torch, example_ops.onnx, example_ops.torch, sample_ops.onnx, sample_ops.torch
class Both(torch.nn.Module):
    def forward(self, x):
        return example_ops.torch.dropout(x, 0.5), sample_ops.torch.dropout(x, 0.75)
x, options = torch.ones(200, dtype=torch.double), onnxruntime.SessionOptions()
table = example_ops.onnx.translations() | sample_ops.onnx.translations()
model = torch.onnx.export(Both().eval(), (x,), custom_translation_table=table, verbose=False)
for face in example_ops.onnx, sample_ops.onnx:
    options.register_custom_ops_library(face.library_path())
session = onnxruntime.InferenceSession(model.model_proto.SerializeToString(), options)
print([float(it.max()) for it in (*Both()(x), *session.run(None, {"x": x.numpy()}))])
"""
    assert output(sys.executable, "-c", program) == "[2.0, 4.0, 2.0, 4.0]\n"


def test_the_manuals_page_runs(library, tmp_path):
    page = (CRATE.parent / "docs" / "serving.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    shutil.copy(library, tmp_path)
    assert len(blocks) == 5
    output(sys.executable, "-c", "\n".join(blocks), cwd=tmp_path)
    (commands,) = re.findall(r"^```sh\n(TORCH=.*?)^```", page, re.DOTALL | re.MULTILINE)
    shutil.copy(CRATE / "serve" / "serve.cpp", tmp_path)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    printed = output("bash", "-ec", commands, cwd=tmp_path, env=os.environ | {"PATH": path})
    assert len(printed.split()) == 3 * 4
