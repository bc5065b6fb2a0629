"""`read_records`, and `write_records` with an encoder."""

import gzip
import json
import pickle
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import OUTSIDE, command

from opwright import text

PIECES = ["<unk>", "<s>", "</s>", "▁", "a", "b", "ab", "▁ab"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checksum(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def framed(payload):
    length = struct.pack("<Q", len(payload))
    return length + checksum(length) + payload + checksum(payload)


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def part(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def example(*features):
    return part(1, b"".join(part(1, part(1, name) + part(2, kind)) for name, kind in features))


def ints(*values):
    return part(3, part(1, b"".join(map(varint, values))))


def read(content, *args, **options):
    Path("file").write_bytes(content)
    return list(text.read_records("file", *args, **options))


def plain(record):
    return {name: list(values) for name, values in record.items()}


def test_what_was_written_is_read_back():
    lines = [" ".join(["ab", "ba", "b"][: row % 4]) for row in range(20_000)]
    Path("lines").write_text("\n".join(lines) + "\n")
    encoder = text.WpmEncoder(PIECES)
    done = text.write_records("lines", None, encoder, "out.gz", num_shards=2)
    assert gzip.decompress(done.paths[0].read_bytes())
    due = [[*ids, 2] for ids in encoder.encode(lines[1::2] + lines[::2])]
    for paths in (done, done.paths, "out.gz-*"):
        batches = list(text.read_records(paths, 300))
        assert [len(batch["source_id"]) for batch in batches] == [300] * 66 + [200]
        assert [ids.tolist() for batch in batches for ids in batch["target_label"]] == due
    assert [it["source_id"].tolist() for it in text.read_records(done, threads=1)] == due

    first = next(text.read_records(done, 2))
    assert first["source_id"].padded(-1).tolist() == [[7, 2, *[-1] * 5], [7, 3, 5, 4, 3, 5, 2]]
    words = pickle.loads(pickle.dumps(first["source_word"]))
    assert words.padded()[0, :3].tolist() == ["▁ab".encode(), b"</s>", b""]
    assert first["target_weight"].values.dtype == np.float32
    assert first["target_weight"].lengths.tolist() == [2, 7]


def test_an_encoders_draws_depend_only_on_the_pairs_number():
    Path("lines").write_text("ab ab ab\n" * 3000)

    def write(output, seed=1, **options):
        encoder = text.WpmEncoder(PIECES, 0.5, seed)
        return text.write_records("lines", "lines", encoder, output, num_shards=3, **options).paths

    shard = write("all")[1].read_bytes()
    assert write("one", shard_id=1, threads=1)[0].read_bytes() == shard
    assert len({shard, *(write("x", seed, shard_id=1)[0].read_bytes() for seed in (2, 0, 0))}) == 4
    records = list(text.read_records("one"))
    assert len({tuple(it["source_id"]) for it in records}) > 20
    assert any(list(it["source_id"]) != list(it["target_label"]) for it in records)


def test_every_way_to_encode_an_example_is_read():
    unpacked = part(3, b"\x08" + varint(-5) + b"\x08\x07") + ints(9)
    floats = part(2, b"\x0d" + struct.pack("<f", 0.5) + part(1, struct.pack("<2f", 1, 2)))
    strings = part(1, part(1, b"\xff\0") + part(1, b""))
    records = [
        example((b"i", ints(1)), (b"f", floats), (b"i", unpacked), (b"none", b"")),
        b"",
        example((b"s", strings)) + example((b"i", ints())),
    ]
    content = b"".join(map(framed, records))
    due = [{"i": [-5, 7, 9], "f": [0.5, 1, 2]}, {}, {"s": [b"\xff\0", b""], "i": []}]
    for stored in (content, gzip.compress(content), zlib.compress(content)):
        assert list(map(plain, read(stored))) == due
    first, second = read(content, 2)
    assert first["i"].row_splits.tolist() == [0, 3, 3] and second["f"].row_splits.tolist() == [0, 0]
    assert [list(it) for it in read(content, features=["s"])] == [[], [], ["s"]]
    assert read(b"") == read(gzip.compress(b"")) == []
    shown = command("wpm", "show", "-n", "3", input=content * 2).splitlines()
    assert list(map(json.loads, shown)) == [*due[:2], {"s": [{"hex": "ff00"}, ""], "i": []}]


def test_a_length_that_looks_like_gzip_is_not_taken_for_it():
    payload = example((b"s", part(1, part(1, b"x" * 35592))))
    assert framed(payload).startswith(b"\x1f\x8b")
    assert read(framed(payload)) == [{"s": [b"x" * 35592]}]


def test_any_damage_is_an_error_after_the_sound_records():
    record = framed(example((b"i", ints(1, 2))))
    flipped = (
        bytes(it ^ (at == bad) for at, it in enumerate(record)) for bad in range(len(record))
    )
    for damaged in (*flipped, *(record[:cut] for cut in range(1, len(record)))):
        Path("file").write_bytes(record * 2 + damaged)
        records = text.read_records("file")
        assert len([next(records), next(records)]) == 2
        with pytest.raises(ValueError, match="file, record 3: .*(checksum|cut short)"):
            next(records)
        assert list(records) == []


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"some text, and not a record\n", {}, "this is not a TFRecord file"),
        (framed(b"some text"), {}, "record 1: this is not a tf.Example"),
        (framed(part(2, b"")), {}, "this is not a tf.Example"),
        (gzip.compress(framed(b"") * 99)[:-9], {}, "cannot be read"),
        (framed(example((b"i", ints(1)))), {"features": ["j"]}, 'no record has the feature "j"'),
        (b"", {"batch_size": 0}, "`batch_size` must be at least 1"),
        (
            framed(example((b"i", ints(1)))) + framed(example((b"i", part(1, part(1, b"x"))))),
            {"batch_size": 2},
            'record 2: feature "i" has another type',
        ),
    ],
)
def test_what_is_no_example_is_named(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_missing_file_is_noticed_at_once():
    with pytest.raises(FileNotFoundError, match="none-\\*"):
        text.read_records("none-*")


def test_show_spells_both_sides():
    Path("vocab").write_text("\n".join(PIECES), "utf-8")
    Path("target").write_text("b a\n")
    job = ["--vocab", "vocab", "--source", "-", "--target", "target", "-o", "out.zst"]
    command("wpm", "records", *job, input=b"ab\n")
    record = json.loads(command("wpm", "show", "out.zst", "--vocab", "vocab"))
    assert (record["source"], record["target"]) == ("ab", "b a")
    assert (record["source_word"], record["source_padding"]) == (["▁ab", "</s>"], [0.0, 0.0])


@pytest.mark.outside
def test_lingvos_shard_reads_as_ours_does():
    sides, vocab = (OUTSIDE / "ntrex.en", OUTSIDE / "ntrex.de"), OUTSIDE / "wpm-ende.voc"
    ours = list(text.read_records(text.write_records(*sides, vocab, "out", max_len=200)))
    theirs = list(text.read_records(OUTSIDE / "ntrex-200.wpm-ende.tfrecord"))
    assert len(theirs) == 200 and list(map(plain, theirs)) == list(map(plain, ours[:200]))
