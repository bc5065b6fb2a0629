"""The text ops beside Hugging Face tokenizers and tf.data: text.py [PART...]

The word pieces are Lingvo's wpm-ende.voc, from the outside data or from the path in WPM_VOCAB.
"""

import gc
import os
import random
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tokenizers
from common import (
    PROGRAM,
    ROOT,
    Targets,
    headline,
    print_machine,
    print_table,
    run_process,
    seconds_per_call,
)
from corpora import prose

from opwright import text

VOCAB = Path(os.environ.get("WPM_VOCAB", ROOT.parent / "shared/data/outside/wpm-ende.voc"))
CORES = os.cpu_count() or 1
targets = Targets()


@cache
def lines(name: str) -> list[str]:
    return prose(name).read_text("utf-8").split("\n")[:-1]


@cache
def peer_recipe() -> Any:
    """BPE that gives the same ids: every way to cut a piece in two is a merge."""
    ids = {piece: index for index, piece in enumerate(text.WpmEncoder(VOCAB).vocab)}
    cuts = ((piece[:cut], piece[cut:]) for piece in ids for cut in range(1, len(piece)))
    merges = [(left, right) for left, right in cuts if left in ids and right in ids]
    recipe = tokenizers.Tokenizer(tokenizers.models.BPE(ids, merges, unk_token="<unk>"))
    recipe.piece_normalizer = tokenizers.piece_normalizers.Metaspace("▁", "always", "only_space")
    recipe.decoder = tokenizers.decoders.Metaspace()
    return recipe


def best_seconds(*prepare: Callable[[], Callable[[], object]], rounds: int = 3) -> list[float]:
    """The best time of each job. A job is made anew for each round, so it remembers no words."""

    def timed(job: Callable[[], object]) -> float:
        # The collector would only slow the peers, which make more objects.
        gc.disable()
        start = time.perf_counter()
        result = job()
        seconds = time.perf_counter() - start
        del result
        gc.enable()
        return seconds

    times = [[timed(make()) for make in prepare] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def in_batches(encode: Callable[[list[str]], object], sentences: list[str], size: int) -> None:
    drain(encode(sentences[start : start + size]) for start in range(0, len(sentences), size))


def encoding_row(name: str, threads: int) -> list[str]:
    sentences, megabytes = lines(name), prose(name).stat().st_size / 1e6
    tokenizers.set_max_threads(threads)
    encoders = [
        lambda: text.WpmEncoder(VOCAB, threads=threads).encode,
        lambda: peer_recipe().compile().encode_batch,
    ]

    def job(make: Callable[[], Any], is_whole: bool) -> Callable[[], object]:
        return (
            partial(make(), sentences) if is_whole else partial(in_batches, make(), sentences, 2000)
        )

    jobs = [partial(job, make, is_whole) for make in encoders for is_whole in (True, False)]
    rates = [megabytes / seconds for seconds in best_seconds(*jobs)]
    ratio = max(rates[:2]) / max(rates[2:])
    targets.at_least(f"{name}: MB of text", megabytes, 30)
    targets.at_least(f"encoding {name} on {threads} threads", ratio, 5)
    if (name, threads) == ("mixed", CORES):
        headline("Encoding word pieces", "tokenizers", ratio)
    cells = [f"{whole:.0f}, {parts:.0f}" for whole, parts in (rates[:2], rates[2:])]
    return [f"{name}, {megabytes:.0f} MB", str(threads), *cells, f"{ratio:.1f}"]


def encoding() -> None:
    sample = lines("dictionaries")[:5000]
    theirs = [list(row.ids) for row in peer_recipe().compile().encode_batch(sample)]
    if text.WpmEncoder(VOCAB).encode(sample) != theirs:
        raise SystemExit("the peer gives other ids")
    names, counts = ["dictionaries", "mixed"], sorted({1, CORES})
    rows = (encoding_row(name, threads) for name in names for threads in counts)
    print("\nMB/s in one call, and in calls of 2,000 lines")
    print_table(["Text", "Threads", "Ours", "tokenizers", "Ratio of the best"], rows)


def calls() -> None:
    sentences = lines("dictionaries")[:50_000]
    encoder, peer = text.WpmEncoder(VOCAB), peer_recipe().compile()
    tokenizers.set_max_threads(CORES)
    rows = encoder.encode(sentences)
    listed = list(rows)
    jobs: dict[str, list[Callable[[], object]]] = {
        "encode, one a call": [
            lambda: drain(map(encoder.encode, sentences)),
            lambda: drain(peer.encode(sentence).ids for sentence in sentences),
        ],
        "encode, 32 a call": [
            partial(in_batches, encode, sentences, 32)
            for encode in (encoder.encode, peer.encode_batch)
        ],
        "decode, one a call": [
            lambda: drain(map(encoder.decode, listed)),
            lambda: drain(map(peer.decode, listed)),
        ],
        "decode, all at once": [
            lambda: encoder.decode(rows),
            lambda: list(map(peer.decode, listed)),
        ],
    }

    def row(name: str) -> list[str]:
        ours, theirs = (1e6 * it / len(sentences) for it in seconds_per_call(jobs[name], rounds=3))
        targets.at_least(name, theirs / ours, 2)
        return [name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"]

    print_table(["µs a sentence", "Ours", "tokenizers", "Ratio"], map(row, jobs))


def long_words() -> None:
    prose_word = "".join(lines("dictionaries")[:20_000])
    words = {
        "prose without spaces": prose_word.replace(" ", ""),
        "random letters": "".join(random.Random(1).choices("etaoinshrdlu", k=10**6)),
        "one letter": "e" * 10**6,
    }

    def row(name: str) -> list[str]:
        def job(size: int) -> Callable[[], object]:
            return partial(text.WpmEncoder(VOCAB).encode, [words[name][:size]])

        short, long = best_seconds(partial(job, 10**5), partial(job, 10**6), rounds=5)
        targets.at_most(f"{name}: the time of a word ten times as long", long / short, 15)
        return [name, f"{1e3 * short:.1f}", f"{1e3 * long:.1f}", f"{long / short:.1f}"]

    print_table(["One word", "0.1 MB, ms", "1 MB, ms", "Ratio"], map(row, words))


def write_pair(folder: str, sentences: list[str]) -> list[Path]:
    """Two files of equal length, each with half the sentences."""
    paths, half = [Path(folder, "source"), Path(folder, "target")], len(sentences) // 2
    for path, part in zip(paths, [sentences[:half], sentences[half : 2 * half]], strict=True):
        path.write_text("\n".join(part) + "\n", "utf-8")
    return paths


def generator_pass(source: Path, target: Path, vocab: Path, size: int) -> None:
    """One shuffled pass of `get_batch`'s job, as a tf.data pipeline over a Python generator."""
    import tensorflow as tf

    ids = {token: index for index, token in enumerate(vocab.read_text("utf-8").split())}

    def samples() -> Iterator[object]:
        with source.open(encoding="utf-8") as left, target.open(encoding="utf-8") as right:
            for pair in zip(left, right, strict=True):
                x, y = ([ids.get(token, 1) for token in line.split()] for line in pair)
                if max(len(x), len(y)) < 100:
                    one, two = map(str.strip, pair)
                    yield ([*x, 3], len(x) + 1, one), ([2, *y], [*y, 3], len(y) + 1, two)

    row, length = tf.TensorSpec([None], tf.int32), tf.TensorSpec([], tf.int32)
    string = tf.TensorSpec([], tf.string)
    signature = (row, length, string), (row, row, length, string)
    data = tf.data.Dataset.from_generator(samples, output_signature=signature)
    drain(data.shuffle(128 * size).padded_batch(size).prefetch(1))


def batches() -> None:
    sentences = lines("dictionaries")[:40_000]
    counts = Counter(word for sentence in sentences for word in sentence.split())
    tokens = ["<pad>", "<unk>", "<s>", "</s>", *(word for word, _ in counts.most_common(32_000))]
    with TemporaryDirectory() as folder:
        (source, target), vocab = write_pair(folder, sentences), Path(folder, "vocab")
        vocab.write_text("\n".join(dict.fromkeys(tokens)), "utf-8")

        def row(size: int) -> list[str]:
            ours, theirs = best_seconds(
                lambda: (
                    lambda: drain(text.get_batch(source, target, 100, 100, vocab, size, True)[0])
                ),
                lambda: partial(generator_pass, source, target, vocab, size),
                rounds=2,
            )
            targets.at_least(f"batches of {size}", theirs / ours, 10)
            if size == 128:
                headline("Batching parallel text", "tf.data", theirs / ours)
            return [str(size), f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.0f}"]

        header = ["Batch size (20,000 pairs, with loading)", "Ours, s", "tf.data, s", "Ratio"]
        print_table(header, map(row, [8, 128]))


def buckets() -> None:
    """The share of the cells of `x` and `y` that are padding."""
    encoder, sentences = text.WpmEncoder(VOCAB), lines("mixed")

    def row(is_bucketed: bool) -> list[str]:
        start, cells, filled = time.perf_counter(), 0, 0
        job = (sentences, None, 200, 200, None, 64, True)
        for (x, lengths, _), _ in text.get_batch(
            *job, tokens=encoder, bucket_by_length=is_bucketed
        )[0]:
            cells, filled = cells + x.size, filled + lengths.sum()
        seconds = time.perf_counter() - start
        return [str(is_bucketed), f"{100 - 100 * filled / cells:.1f}", f"{seconds:.2f}"]

    print_table(["`bucket_by_length`", "Padding, %", "Seconds"], map(row, [False, True]))


def records() -> None:
    """One pass over shards, with every feature parsed into values and row splits."""
    import tensorflow as tf

    tf.config.threading.set_inter_op_parallelism_threads(2)
    tf.config.threading.set_intra_op_parallelism_threads(2)
    dtypes = {"int64": tf.int64, "float32": tf.float32, "object": tf.string}

    def row(paths: list[Path], size: int, names: list[str] | None) -> list[str]:
        def ours() -> Iterator[dict[str, text.Feature]]:
            return text.read_records(paths, size, features=names, threads=2)

        first = next(ours())
        kinds = {name: dtypes[it.values.dtype.name] for name, it in first.items()}
        compression = "GZIP" if ".gz" in paths[0].name else ""

        def theirs(form: Callable[[Any], Any]) -> Any:
            parse = partial(tf.io.parse_example, features={k: form(v) for k, v in kinds.items()})
            data = tf.data.TFRecordDataset(list(map(str, paths)), compression).batch(size)
            return data.map(parse, num_parallel_calls=2).prefetch(2)

        for name, ragged in next(iter(theirs(tf.io.RaggedFeature))).items():
            assert ragged.values.numpy().tolist() == first[name].values.tolist()
        forms = [theirs(tf.io.RaggedFeature), theirs(tf.io.VarLenFeature)]
        our_time, *their_times = best_seconds(
            lambda: lambda: drain(ours()), *(partial(partial, drain, data) for data in forms)
        )
        ratio = min(their_times) / our_time
        job = f"{compression.lower() or 'plain'}, {len(kinds)} features, batches of {size}"
        targets.at_least(f"records: {job}", ratio, 3)
        return [job, f"{our_time:.3f}", f"{min(their_times):.3f}", f"{ratio:.1f}"]

    with TemporaryDirectory() as folder:
        source, target = write_pair(folder, lines("dictionaries"))
        plain, packed = (
            text.write_records(source, target, VOCAB, Path(folder, name), num_shards=4).paths
            for name in ("out", "out.gz")
        )
        ids = ["source_id", "target_id"]
        jobs = [(plain, 32, None), (plain, 1024, None), (plain, 1024, ids), (packed, 1024, None)]
        header = [f"{len(lines('dictionaries')) // 2:,} records", "Ours, s", "tf.data, s", "Ratio"]
        print_table(header, (row(*job) for job in jobs))


def program() -> None:
    megabytes = prose("dictionaries").stat().st_size / 1e6
    with TemporaryDirectory() as folder:
        source, target = write_pair(folder, lines("dictionaries"))
        ids, out = Path(folder, "ids"), Path(folder, "out")
        records: list[str | Path] = ["records", "--source", source, "--target", target, "-o", out]
        commands: dict[str, list[str | Path]] = {
            "encode": ["encode", prose("dictionaries"), "-o", ids],
            "decode": ["decode", ids, "-o", out],
            "records, 16 shards": [*records, "--num-shards", "16"],
            "records, 1 shard of 16": [*records, "--num-shards", "16", "--shard-id", "3"],
        }

        def row(name: str) -> list[str]:
            args: list[str | Path] = [PROGRAM, "wpm", *commands[name], "--vocab", VOCAB]
            seconds, memory = min(run_process(args) for _ in range(3))
            return [name, f"{seconds:.2f}", f"{megabytes / seconds:.0f}", f"{memory:.0f}"]

        print_table(["opwright wpm", "Seconds", "Text, MB/s", "Peak MB"], map(row, commands))


if __name__ == "__main__":
    all_parts = (encoding, calls, long_words, batches, buckets, records, program)
    parts = {part.__name__: part for part in all_parts}
    print_machine()
    for part in sys.argv[1:] or parts:
        parts[part]()
    targets.finish()
