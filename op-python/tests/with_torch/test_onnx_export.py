"""`torch.onnx.export`, for each form of call."""

import onnxruntime
import pytest
import torch
from torch.testing import assert_close

import opwright.onnx
import opwright.torch as ours
import sample_ops.onnx
import sample_ops.torch as sample

pytestmark = pytest.mark.filterwarnings("ignore:.*LeafSpec", "ignore:.*torch.jit.script")

LABELS = torch.tensor([[1], [5], [7]])
DOUBLES = torch.linspace(1, 2, 6, dtype=torch.double).view(2, 3)


class Model(torch.nn.Module):
    def __init__(self, function, *modules):
        super().__init__()
        self.function, self.parts = function, torch.nn.ModuleList(modules)

    def forward(self, x):
        return self.function(x, *self.parts)


def exported(model, x, **options):
    """A function that runs the model in ONNX Runtime."""
    faces, settings = (opwright.onnx, sample_ops.onnx), onnxruntime.SessionOptions()
    table = faces[0].translations() | faces[1].translations()
    program = torch.onnx.export(
        model, (x,), custom_translation_table=table, verbose=False, **options
    )
    for face in faces:
        settings.register_custom_ops_library(face.library_path())
    session = onnxruntime.InferenceSession(program.model_proto.SerializeToString(), settings)
    name = session.get_inputs()[0].name
    return lambda x: tuple(map(torch.from_numpy, session.run(None, {name: x.numpy()})))


def refusal(model, x, **options):
    with pytest.raises(torch.onnx.OnnxExporterError) as caught:
        exported(model.eval() if isinstance(model, Model) else model, x, **options)
    error = caught.value
    while error.__cause__:
        error = error.__cause__
    return str(error)


def test_each_kind_of_arg_and_attr():
    def forward(x):
        narrow = ours.cast(x, torch.float)
        return (
            sample.growth(x, 1 / 3, steps=[0.1, 0.7]),
            sample.sums(x).y,
            sample.sums(x, x[0]).z,
            sample.exp_sum([x, x * 2], 0.5),
            *sample.exp_sum_grad(x, x, 2),
            *sample.exp_sum_grad(x, x * 2, 1),
            *sample.positives(narrow.flatten() - 1.5),
            sample.bag_pool(narrow, torch.tensor([[0, 1]], dtype=torch.int32), "mean"),
        )

    run, other = exported(Model(forward).eval(), DOUBLES), DOUBLES / 2 + 0.8
    assert_close(run(other), forward(other), rtol=0, atol=0)


def test_a_program_that_was_exported_earlier():
    model = Model(lambda x: (ours.mul(x, sample.growth(x, 0.5)),)).eval()
    assert_close(exported(torch.export.export(model, (DOUBLES,)), DOUBLES)(DOUBLES), model(DOUBLES))


def test_random_calls_are_not_merged_and_draw_anew():
    def forward(x, sampler):
        return sample.dropout(x, 0.5), sample.dropout(x, 0.5), sampler(LABELS).sampled_candidates

    sampler = ours.FixedUnigramCandidateSampler(1, 20, False, 100, unigrams=range(1, 101))
    x = torch.ones(100, dtype=torch.double)
    run = exported(Model(forward, sampler).eval(), x)
    assert len({tuple(it.tolist()) for it in (*run(x), *run(x))}) == 6


@pytest.mark.parametrize(
    ("make", "x"),
    [
        (lambda: ours.LearnedUnigramCandidateSampler(1, 8, True, 50, seed=1), LABELS),
        (lambda: ours.UniformCandidateSampler(1, 8, True, 50, seed=1), LABELS),
        (lambda: sample.Dropout(0.5, seed=1), DOUBLES),
    ],
)
def test_a_node_goes_on_from_the_state_of_its_module(make, x):
    model = Model(lambda x, part: tuple(part(x)), make()).eval()
    model(x)
    run = exported(model, x)
    assert_close([run(x) for _ in range(3)], [model(x) for _ in range(3)], rtol=0, atol=0)


def test_what_a_node_would_get_wrong_is_refused():
    x = torch.ones(4)
    assert "two of its calls share a state" in refusal(
        Model(lambda x: sample.drift(sample.drift(x))), x
    )
    apart = Model(lambda x: sample.drift(sample.drift(x, name="a"), name="b")).eval()
    run = exported(apart, x)
    assert [run(x)[0][0].item() for _ in range(2)] == [1, 3]

    program = torch.export.export(apart, (x,))
    assert "give the exporter the model, not a program" in refusal(program, x)

    sized = Model(lambda x: sample.blank(x, [x.shape[0]]))
    dynamic = [{0: torch.export.Dim.DYNAMIC}]
    assert "attr `sizes` depends on a dynamic size" in refusal(sized, x, dynamic_shapes=dynamic)
    narrowed = Model(lambda x: sample.widths(x.long(), x.long(), x))
    assert "input `narrow` must be int32, and a cast" in refusal(narrowed, x)

    def bump(x):
        sample.slow_bump(counter := x.sum().long(), 0)
        return counter

    assert "op SlowBump is left out of ONNX, since it has a `Ref`" in refusal(Model(bump), x)
