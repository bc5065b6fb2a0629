"""What crosses the boundary: layouts, casts, strings, lists and updates in place."""

import numpy as np
import pytest

import sample_ops
from opwright import ops, text
from sample_ops import ops as sample

TABLE = np.arange(12, dtype=np.float32).reshape(3, 4)


def misaligned(array):
    copy = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    copy[...] = array
    return copy


def read_only(array):
    copy = array.copy()
    copy.flags.writeable = False
    return copy


class Foreign:
    """A tensor of another library, reachable only through DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


LAYOUTS = {
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "transposed": np.asfortranarray,
    "reversed": lambda x: x[::-1].copy()[::-1],
    "misaligned": misaligned,
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "read-only": read_only,
}


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), Foreign, np.ndarray.tolist, memoryview])
def test_layout_never_changes_a_result(layout):
    assert sample.row_sums(layout(TABLE[:, :2])).tolist() == [1, 9, 17]


def test_a_broadcast_or_empty_array_is_an_array_like_any_other():
    assert sample.row_sums(np.broadcast_to(np.int32(2), (2, 3))).tolist() == [6, 6]
    assert sample.row_sums(np.empty((2, 0), np.float16)).tolist() == [0, 0]


def test_suitable_arrays_are_not_copied():
    for x in (TABLE, read_only(TABLE)):
        assert sample.address(x) == x.ctypes.data
    assert sample.address(Foreign(TABLE)) == TABLE.ctypes.data


def test_lossless_casts_happen():
    assert sample.widths(np.int64([1]), np.int32([2]), np.float16([0.5])) == 3.5
    assert sample.widths(np.uint8(1), True, np.arange(3)) == 5
    assert sample.widths([], range(3), [[0.25, 1]]) == 4.25


@pytest.mark.parametrize(
    ("inputs", "error", "words"),
    [
        ((0, np.float64([1]), 0), TypeError, "input `wide`: it must be int64, and float64"),
        ((0, [1.5], 0), TypeError, "input `wide`"),
        ((2**40, 0, 0), ValueError, "input `narrow`: int32 cannot hold 1099511627776"),
        ((np.int64([-(2**40)]), 0, 0), ValueError, "cannot hold -1099511627776"),
        ((0, np.uint64([2**63]), 0), ValueError, "int64 cannot hold"),
        ((0, 2**70, 0), TypeError, "input `wide`"),
        ((0, 0, np.float64([0.1])), TypeError, "input `real`: it must be float32"),
        ((0, 0, np.int32([2**24 + 1])), ValueError, "float32 cannot hold 16777217"),
        ((0, 0, 1e300), ValueError, "too large for float32"),
        ((0, 0, [1e300]), ValueError, "too large for float32"),
        ((0, 0, 1j), TypeError, "input `real`"),
        (("1", 0, 0), TypeError, "input `narrow`"),
        ((None, 0, 0), TypeError, "input `narrow`"),
        (([[1], [2, 3]], 0, 0), ValueError, "input `narrow`"),
    ],
)
def test_lossy_casts_are_refused(inputs, error, words):
    with pytest.raises(error, match=f"^op Widths: .*{words}"):
        sample.widths(*inputs)


def test_a_type_attr_follows_arrays_and_is_chosen_for_plain_values():
    for dtype in (np.float16, np.float32, np.int32, np.int64):
        assert sample.row_sums(TABLE.astype(dtype)).dtype == dtype
    assert sample.row_sums([[1]]).dtype == np.int64
    assert sample.bag_pool([[1]], [[0]]).dtype == np.float64
    with pytest.raises(TypeError, match="must be one of {float, double}, but is int32"):
        sample.bag_pool(TABLE.astype(np.int32), [[0]])
    assert sample.bag_pool_grad(TABLE, [[0]], [[1, 1, 1, 1]], "sum", 1).dtype == np.float32
    with pytest.raises(TypeError, match="shares `T` with input `table`"):
        sample.bag_pool_grad(TABLE, [[0]], np.ones((1, 4)), "sum", 1)


def test_the_length_of_a_list_is_inferred():
    assert sample.join([[1, 2], [], np.float32([3, 4, 5])]).tolist() == [1, 2, 3, 4, 5]
    with pytest.raises(ValueError, match="`N` must be at least 1"):
        sample.join([])


def test_every_dtype_comes_back_as_it_went_in():
    arrays = [np.arange(4).astype(code).reshape(2, 2) for code in "?bhilBHILefdFD"]
    for array, echo in zip(arrays, sample.echo(arrays), strict=True):
        np.testing.assert_array_equal(echo, array, strict=True)
        assert echo.flags.writeable
    (flags,) = sample.echo([np.uint8([0, 7]).view(bool)])
    assert flags.view(np.uint8).tolist() == [0, 1]


def test_strings_keep_their_bytes_and_their_shape():
    loud = sample.shout([["é", b"a\xff"], ["\udcfez", "n\0"]])
    assert loud.dtype == object
    assert loud.tolist() == [["é", "A\udcff"], ["\udcfeZ", "N\0"]]
    assert sample.shout("a")[()] == "A"
    assert sample.shout(np.array(["a", "bc"])).tolist() == ["A", "BC"]
    assert sample.shout([]).shape == (0,)
    with pytest.raises(TypeError, match="input `words`: expected str or bytes, got int"):
        sample.shout(["a", 1])


def train(w_in, w_out, examples=(0, 1), labels=(1, 2)):
    ops.NegTrain([3, 2, 1], 2, seed=1)(w_in, w_out, examples, labels, 0.1)


def test_a_ref_is_updated_in_place():
    direct, foreign = TABLE / 10, TABLE / 10
    train(direct, TABLE / 20)
    train(Foreign(foreign), TABLE / 20)
    assert not np.array_equal(direct, TABLE / 10)
    np.testing.assert_array_equal(foreign, direct)


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), np.float64, np.ndarray.tolist])
def test_a_ref_that_would_need_a_copy_is_refused(layout):
    w_out = TABLE.copy()
    with pytest.raises((TypeError, ValueError), match="input `w_in`: .* in place"):
        train(layout(TABLE), w_out)
    np.testing.assert_array_equal(w_out, TABLE)


def test_a_ref_may_not_overlap_another_input():
    both = np.zeros((6, 4), np.float32)
    with pytest.raises(
        ValueError, match="`w_in` is updated in place, but shares memory with `w_out`"
    ):
        train(both[:3], both[2:5])
    with pytest.raises(ValueError, match="shares memory with `examples`"):
        train(both[:3], both[3:], both[0, :2].view(np.int32))
    train(both[:3], both[3:])


def test_unequal_lengths_name_both_inputs_and_change_nothing():
    w_in = TABLE.copy()
    with pytest.raises(ValueError, match="`labels`.*`examples`"):
        train(w_in, TABLE.copy(), [0, 1, 2], [1, 2])
    np.testing.assert_array_equal(w_in, TABLE)


def test_a_shared_output_is_read_only_and_outlives_its_op(tmp_path):
    (tmp_path / "corpus").write_text("one two two " * 20)
    op = ops.Skipgram(tmp_path / "corpus", batch_size=4)
    first, second = op(), op()
    del op
    assert first.vocab_word.tolist() == ["UNK", "two", "one"]
    assert first.vocab_freq.tolist() == [0, 40, 20]
    for name in ("vocab_word", "vocab_freq"):
        assert np.shares_memory(getattr(first, name), getattr(second, name))
        with pytest.raises(ValueError):
            getattr(first, name).flags.writeable = True


def test_masked_elements_are_refused_wherever_arrays_go():
    masked, g = np.ma.masked_equal([1.0, 2.0], 2), sample_ops.Graph()
    fed = g.placeholder(np.float64)
    for call in (
        lambda: ops.mul(masked, 2.0),
        lambda: ops.mul([[masked, masked]], 2.0),
        lambda: sample.join([masked.astype(np.float32)]),
        lambda: sample.shout(np.ma.masked_equal(["a", "b"], "b")),
        lambda: g.constant(masked),
        lambda: sample_ops.Session(g).run(fed, {fed: masked}),
        lambda: text.batch_arrays([masked], 1),
    ):
        with pytest.raises(ValueError, match="has masked elements"):
            call()
    assert ops.mul(np.ma.masked_equal([1.0, 2.0], 3), 2.0).tolist() == [2, 4]


def test_an_array_like_the_last_is_still_read_as_what_it_is():
    x = np.arange(6, dtype=np.int32).reshape(2, 3)
    unaligned = np.frombuffer(b"." + x.tobytes(), np.int32, offset=1).reshape(2, 3)
    others = [np.asfortranarray(x), x[::-1], x.astype(">i4"), x.view(np.float32), x.T, unaligned]
    for other in others:
        assert ops.add(x, x).tolist() == (x + x).tolist()
        assert ops.add(other, other).tolist() == (other + other).tolist()
    with pytest.raises(ValueError, match="masked"):
        ops.add(x, np.ma.masked_equal(x, 1))


def test_numpy_owns_the_outputs_that_a_plan_sizes():
    x = np.ones(3, np.float32)
    assert ops.mul(x, x).flags.owndata and sample.idle(x).flags.owndata
    assert sample.idle(x).tolist() == [0, 0, 0]


@pytest.mark.parametrize("dtype", ["int8", "int32", "int64", "float16", "float32", "float64"])
def test_a_python_number_takes_the_dtype_of_its_partner(dtype):
    x = np.array([3], dtype)
    for result in (ops.mul(x, 2), ops.mul(2, x)):
        assert (result.dtype, result.tolist()) == (dtype, [6])
    if dtype.startswith("int"):
        with pytest.raises(TypeError):
            ops.mul(x, 2.5)
    if dtype not in ("int64", "float64"):
        with pytest.raises(ValueError):
            ops.mul(x, 2**40 if dtype.startswith("int") else 1e300)
