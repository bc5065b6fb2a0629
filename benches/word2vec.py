"""`opwright word2vec train` beside gensim, as whole processes on two threads.

Parts: scaling, gensim, or headline for the first row of gensim alone.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import gensim
from common import PROGRAM, TARGET, Targets, headline, print_machine, print_table, run_process
from corpora import corpus
from gensim.test.utils import datapath

SEEDS = (1, 2, 3)
EPOCHS = 3
TOP_WORDS = 30_000
QUESTIONS, PAIRS = datapath("questions-words.txt"), datapath("wordsim353.tsv")
MODEL = TARGET / "corpora" / "model.bin"
targets = Targets()


class Case(NamedTuple):
    name: str
    least_speed_up: float
    corpus: str = "dictionaries"
    dim: int = 100
    negative: int = 5
    cbow: bool = False


CASES = [
    Case("Skip-gram", 15),
    Case("50 dimensions", 10, dim=50),
    Case("300 dimensions, 15 negatives", 10, dim=300, negative=15),
    Case("Second corpus", 10, corpus="mixed"),
    Case("CBOW", 4, cbow=True),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    analogy: float
    pairs: float


def scores() -> tuple[float, float]:
    """The model's analogy accuracy in percent, and its correlation on WordSim-353."""
    args = [str(PROGRAM), "word2vec", "eval", str(MODEL), QUESTIONS, PAIRS]
    report = subprocess.check_output([*args, f"--top-words={TOP_WORDS}"], text=True)
    analogy, pairs = re.findall(r"(?:total +|Spearman )(-?[\d.]+)", report)
    return float(analogy), float(pairs)


def ours(case: Case, seed: int, threads: int = 2, copies: int = 1) -> tuple[float, float]:
    flags = {"dim": case.dim, "negative": case.negative, "epochs": EPOCHS, "seed": seed}
    args = [f"--{name}={value}" for name, value in flags.items()] + ["--cbow"] * case.cbow
    # The same vocabulary at every size, so that only the amount of text changes.
    args += [f"--threads={threads}", f"--min-count={5 * copies}"]
    texts = [corpus(case.corpus)] * copies
    return run_process([PROGRAM, "word2vec", "train", *texts, "-o", MODEL, *args])


def theirs(case: Case, seed: int) -> tuple[float, float]:
    options = {"vector_size": case.dim, "negative": case.negative, "epochs": EPOCHS, "seed": seed}
    options |= {"sg": int(not case.cbow), "workers": 2}
    script = Path(__file__).with_name("gensim_train.py")
    return run_process([sys.executable, script, corpus(case.corpus), MODEL, json.dumps(options)])


def comparisons(cases: list[Case]) -> Iterator[list[str]]:
    for case in cases:
        runs = [[Run(*train(case, seed), *scores()) for train in (ours, theirs)] for seed in SEEDS]
        we, they = (Run(*map(statistics.mean, zip(*side))) for side in zip(*runs))
        targets.at_least(f"{case.name}, speed-up", they.seconds / we.seconds, case.least_speed_up)
        targets.at_most(f"{case.name}, memory", we.megabytes, they.megabytes)
        targets.at_least(f"{case.name}, analogies", we.analogy, they.analogy - 1)
        targets.at_least(f"{case.name}, WordSim-353", we.pairs, they.pairs - 0.02)
        if case is CASES[0]:
            headline("Training word2vec", "gensim", they.seconds / we.seconds)
        pairs = zip(we, they, (".2f", ".0f", ".1f", ".3f"), strict=True)
        cells = [f"{our:{form}} / {their:{form}}" for our, their, form in pairs]
        yield [case.name, f"**{they.seconds / we.seconds:.1f}×**", *cells]


def scaling() -> Iterator[list[str]]:
    case = CASES[0]
    rounds = [[ours(case, seed, threads)[0] for threads in (1, 2)] for seed in (*SEEDS, 4, 5)]
    one, two = map(statistics.median, zip(*rounds))
    targets.at_least("two threads over one", one / two, 1.7)
    yield ["One thread, against two", f"{one:.2f} / {two:.2f}", f"{one / two:.2f}×"]

    # The short runs stand on both sides of each long one, since the machine's speed drifts.
    runs = [ours(case, 1, copies=copies) for copies in (1, 1, 1, 10, 1, 1, 1, 10, 1, 1, 1)]
    tenfold = statistics.mean(seconds for seconds, _ in runs[3::4])
    single = (sum(seconds for seconds, _ in runs) - 2 * tenfold) / 9
    targets.at_most("ten times the corpus", tenfold / single, 11)
    name = f"Ten times the corpus (peak {runs[3][1]:.0f} MB), against the corpus"
    yield [name, f"{tenfold:.2f} / {single:.2f}", f"{tenfold / single:.1f}×"]

    ours(case, 1)
    start = time.perf_counter()
    our_scores = scores()
    middle = time.perf_counter()
    vectors = gensim.models.KeyedVectors.load_word2vec_format(MODEL, binary=True)
    analogy = 100 * vectors.evaluate_word_analogies(QUESTIONS, restrict_vocab=TOP_WORDS)[0]
    pairs = vectors.evaluate_word_pairs(PAIRS, restrict_vocab=TOP_WORDS)[1][0]
    we, they = middle - start, time.perf_counter() - middle
    targets.at_most("eval, distance from gensim's accuracy", abs(our_scores[0] - analogy), 0.03)
    targets.at_most("eval, distance from gensim's correlation", abs(our_scores[1] - pairs), 1e-4)
    targets.at_least("eval, speed-up", they / we, 2)
    name = f"gensim's evaluation ({analogy:.2f}%, {pairs:.4f}), against `eval` {our_scores}"
    yield [name, f"{they:.2f} / {we:.2f}", f"{they / we:.1f}×"]


if __name__ == "__main__":
    print_machine()
    parts = sys.argv[1:] or ["scaling", "gensim"]
    if "scaling" in parts:
        print_table(["Job", "Seconds", "Ratio"], scaling())
    if cases := CASES if "gensim" in parts else CASES[:1] * ("headline" in parts):
        header = ["Speed-up", "Seconds", "Peak MB", "Analogies, %", "WordSim-353"]
        print_table([f"Opwright / gensim {gensim.__version__}", *header], comparisons(cases))
    targets.finish()
