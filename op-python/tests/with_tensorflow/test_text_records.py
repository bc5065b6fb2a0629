"""TensorFlow reads our shards."""

from pathlib import Path
from typing import Any

import pytest
import tensorflow as tf
from conftest import OUTSIDE, command

from opwright import text


def read(path: Path) -> list[Any]:
    records = tf.data.TFRecordDataset(str(path)).as_numpy_iterator()
    return [tf.train.Example.FromString(record) for record in records]


def test_tensorflow_parses_a_record(tmp_path: Path) -> None:
    vocab, source = tmp_path / "vocab", tmp_path / "source"
    vocab.write_text("<unk>\n<s>\n</s>\n▁\na\n▁a\n", "utf-8")
    source.write_text("a é\n", "utf-8")
    (path,) = text.write_records(source, source, vocab, tmp_path / "out").paths
    expected = {
        "source_id": (tf.int64, [5, 3, 0, 2]),
        "target_word": (tf.string, [it.encode() for it in ("<s>", "▁a", "▁", "<unk>")]),
        "target_weight": (tf.float32, [1.0] * 4),
    }
    (record,) = tf.data.TFRecordDataset(str(path))
    for name, (dtype, values) in expected.items():
        parsed = tf.io.parse_single_example(record, {name: tf.io.VarLenFeature(dtype)})
        assert parsed[name].values.numpy().tolist() == values


@pytest.mark.outside
@pytest.mark.parametrize("shards", [1, 3])
def test_our_shards_hold_lingvos_features(tmp_path: Path, shards: int) -> None:
    for name in ("ntrex.en", "ntrex.de"):
        lines = (OUTSIDE / name).read_bytes().splitlines(keepends=True)
        (tmp_path / name).write_bytes(b"".join(lines[:200]))
    flags = "--source_filepaths=ntrex.en --target_filepaths=ntrex.de --output_filepath=out"
    job = [*flags.split(), f"--wpm_filepath={OUTSIDE / 'wpm-ende.voc'}", "--max_len=200"]
    command("wpm", "records", *job, f"--num_shards={shards}", cwd=tmp_path)
    theirs = read(OUTSIDE / "ntrex-200.wpm-ende.tfrecord")
    assert len(theirs) == 200
    ours = [read(path) for path in sorted(tmp_path.glob("out*"))]
    assert ours == [theirs[(shard - 1) % shards :: shards] for shard in range(shards)]


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_we_read_what_tensorflow_writes(tmp_path: Path, compression: str) -> None:
    due = [
        {"i": [-(2**63), 2**63 - 1, row], "f": [0.25] * row, "s": [b"\xff" * row]}
        for row in range(300)
    ]
    with tf.io.TFRecordWriter(str(tmp_path / "file"), compression) as writer:
        for record in due:
            example = tf.train.Example()
            features = example.features.feature
            features["i"].int64_list.value.extend(record["i"])
            features["f"].float_list.value.extend(record["f"])
            features["s"].bytes_list.value.extend(record["s"])
            writer.write(example.SerializeToString())
    found = text.read_records(tmp_path / "file")
    assert [{name: list(values) for name, values in it.items()} for it in found] == due


def test_tensorflow_reads_a_compressed_shard(tmp_path: Path) -> None:
    (tmp_path / "source").write_text("a a\n" * 5000)
    encoder = text.WpmEncoder(["<unk>", "<s>", "</s>", "▁", "a"])
    for name in ("out", "out.gz"):
        text.write_records(tmp_path / "source", None, encoder, tmp_path / name)
    plain = tf.data.TFRecordDataset(str(tmp_path / "out")).as_numpy_iterator()
    packed = tf.data.TFRecordDataset(str(tmp_path / "out.gz"), "GZIP").as_numpy_iterator()
    assert list(packed) == list(plain) != []
