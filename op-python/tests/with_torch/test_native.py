"""The kernels that the dispatcher calls, with no Python between."""

import os
import signal
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from conftest import run_python
from torch.overrides import TorchFunctionMode

import opwright.torch as ours
import sample_ops.torch as sample

native = torch.ops.sample_ops


class Dispatched(TorchFunctionMode):
    """Sends each call through the dispatcher."""

    def __torch_function__(self, op, types, args=(), kwargs=None):
        return op(*args, **kwargs or {})


@pytest.fixture(params=["straight", "dispatched"])
def _each_way(request):
    with Dispatched() if request.param == "dispatched" else torch.enable_grad():
        yield


each_way = pytest.mark.usefixtures("_each_way")


def ints(*values, dtype=torch.int64):
    return torch.tensor(values, dtype=dtype)


@each_way
def test_inputs_and_outputs_of_every_kind_can_be_resized():
    x, flags, ids, counter = torch.ones(2), torch.ones(2).bool(), ints(1, 2), torch.tensor(0)
    made = [sample.join([x, x]), *sample.echo([flags, x]), *sample.positives(x)]
    made += [sample.widths(ids, ids, x), sample.Shift(x)(x)]
    sample.slow_bump(counter, 0)
    for tensor in [x, flags, ids, counter, *made]:
        assert tensor.resize_(1000).numel() == 1000


@each_way
def test_an_input_of_a_fixed_dtype_takes_only_what_converts_without_loss():
    one = torch.ones(1)
    assert sample.widths(ints(2**31 - 1), ints(5, dtype=torch.uint8), one.half()) == 2**31 + 5
    assert sample.widths(ints(), one.bool(), ints(-(2**24))) == 1 - 2**24
    with pytest.raises(ValueError, match="op Widths: input `narrow`: int32 cannot hold 2147483648"):
        sample.widths(ints(0, 2**31), ints(), one)
    with pytest.raises(ValueError, match=f"input `wide`: int64 cannot hold {2**63}"):
        sample.widths(ints(), ints(2**63, dtype=torch.uint64), one)
    with pytest.raises(TypeError, match="`real`: it must be float32, and float64 does not convert"):
        sample.widths(ints(), ints(), one.double())


@each_way
def test_any_byte_is_a_bool_and_memory_may_lie_anywhere():
    flags = ints(0, 2, 255, 0, dtype=torch.uint8).view(torch.bool)
    assert ours.cast(flags, torch.int32).tolist() == [0, 1, 1, 0]
    assert ours.cast(flags[::2], torch.int32).tolist() == [0, 1]
    odd = torch.frombuffer(
        bytearray(b"." + ints(3, 4).numpy().tobytes()), dtype=torch.int64, offset=1
    )
    assert sample.parallel_sum(odd) == 7


@each_way
def test_each_error_is_of_its_kind(tmp_path):
    x = torch.ones(2)
    with pytest.raises(ValueError, match=r"^op Idle: input `x` must have shape \[n\]"):
        sample.idle(x[None])
    with pytest.raises(TypeError, match="^op Mul: input `y` has dtype double"):
        ours.mul(x, x.double())
    with pytest.raises(ValueError, match="attr `scale`: 1e300 is too large for float32"):
        sample.bag_pool(x[None], ints(0)[None], scale=1e300)
    with pytest.raises(FileNotFoundError, match="op FixedUnigramCandidateSampler: .* cannot read"):
        ours.fixed_unigram_candidate_sampler(ints(0)[None], 1, 1, True, 2, tmp_path / "missing")
    with pytest.raises(RuntimeError, match="^op Panic panicked: as asked"):
        sample.panic(True)
    with pytest.raises(TypeError, match="op Idle: input `x`: its dtype is not supported"):
        sample.idle(x.to(torch.float8_e5m2))
    with pytest.raises(ValueError, match="op ConcatV2: it has no kernel"):
        sample.concat_v2([x, x], torch.tensor(0))


@pytest.mark.parametrize("kind", [list, tuple, deque])
def test_any_sequence_of_inputs_is_tracked(kind):
    x = torch.zeros(1, dtype=torch.double, requires_grad=True)
    assert torch.autograd.grad(sample.exp_sum(kind([x, x]), 0.0), x)[0] == 2


def test_an_operator_raises_pytorchs_own_kind_with_our_message():
    x = torch.ones(2)
    for call, message in [
        (lambda: native.idle(x[None]), r"op Idle: input `x` must have shape \[n\]"),
        (lambda: native.panic(torch.tensor(True)), "op Panic panicked: as asked"),
        (lambda: native.idle(None), "op Idle: input `x`: expected a tensor, got None"),
        (lambda: native.normal(1, ints(1, 2)), "op Normal: its key must be three numbers"),
        (lambda: native.drift__module(x, "?", x), "op Drift: the module that held its state"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            call()


def test_a_ref_is_updated_where_it_lies_or_refused():
    table, ids = torch.ones(4, 2), ints(0, dtype=torch.int32)
    for w_in, w_out, kind, problem in [
        (table, table[:], ValueError, "`w_in` is updated in place, but shares memory with `w_out`"),
        (torch.ones(2, 4).T, table, ValueError, "`w_in`: it is updated in place, so it must be C-"),
        (table.half(), table, TypeError, "so it must be float32, but is float16"),
    ]:
        with pytest.raises(kind, match=problem):
            ours.neg_train(w_in, w_out, ids, ids, 0.1, [1] * 4, 1)
    assert table.unique().tolist() == [1] and table._version == 0
    counter = torch.tensor(0)
    native.slow_bump(counter, 0)
    assert (counter, counter._version) == (1, 1)


def test_threads_take_turns_at_a_ref_also_with_numpys_face():
    import sample_ops

    counter = torch.tensor(0)
    bumps = [sample.slow_bump, native.slow_bump, sample_ops.ops.slow_bump] * 2
    with ThreadPoolExecutor(len(bumps)) as pool:
        list(pool.map(lambda bump: bump(counter, 20), bumps))
    assert counter == len(bumps)


@pytest.mark.parametrize("nap", [sample.nap, native.nap], ids=["function", "operator"])
@each_way
def test_ctrl_c_stops_a_call(nap):
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        try:
            nap(torch.tensor(10**8))
        except RuntimeError:
            time.sleep(0)
    assert nap(torch.tensor(1)) == 1


def test_a_face_can_be_imported_again():
    program = """
        import importlib, sys, torch, sample_ops.torch as first
        old = first.Drift()
        importlib.reload(first.ops)
        for name in [it for it in sys.modules if it.startswith("sample_ops")]:
            del sys.modules[name]
        import sample_ops.torch as second
        x = torch.zeros(1, dtype=torch.double, requires_grad=True)
        for face in first, second:
            f = torch.compile(lambda x: face.exp_sum([x], 0.0), backend="aot_eager", fullgraph=True)
            print(torch.autograd.grad(f(x) + face.exp_sum([x], 0.0), x)[0].item())
        print([it(torch.zeros(1)).item() for it in (old, second.Drift(), old)])
    """
    assert run_python(program) == ["2.0", "2.0", "[0.0, 0.0, 1.0]"]
