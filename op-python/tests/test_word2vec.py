"""`opwright.word2vec`, and its agreement with the command line and with gensim."""

import _thread
import operator
import pickle
import random
import threading

import numpy as np
import pytest
from conftest import command

from opwright import word2vec

RANDOM = np.random.default_rng(1)
IDS = RANDOM.integers(0, 10, (3000, 12)) + RANDOM.integers(0, 4, (3000, 1)) * 10
SENTENCES = IDS.astype(str).tolist()
OPTIONS = {"dim": np.int64(12), "epochs": 2, "threads": 1, "subsample": 0}


@pytest.fixture(scope="module")
def model():
    return word2vec.train(SENTENCES, **OPTIONS)


@pytest.fixture
def corpus(tmp_path):
    np.savetxt(tmp_path / "corpus.txt", IDS, fmt="%d")
    return tmp_path / "corpus.txt"


def test_every_form_of_corpus_gives_one_model(model, corpus):
    generator = ((word.encode() for word in sentence) for sentence in SENTENCES)
    for form in (
        corpus,
        str(corpus),
        [corpus],
        generator,
        IDS,
        list(IDS.astype("u2")),
        IDS.tolist(),
    ):
        other = word2vec.train(form, **OPTIONS)
        assert other.words == model.words
        np.testing.assert_array_equal(other.vectors, model.vectors)
    assert len(word2vec.train(IDS.ravel(), **OPTIONS)) == 40


def test_the_defaults_are_the_commands(corpus, tmp_path):
    word2vec.train(corpus, threads=1).save(tmp_path / "python.safetensors")
    command("word2vec", "train", corpus, "-o", tmp_path / "command.safetensors", "--threads=1")
    assert len({path.read_bytes() for path in tmp_path.glob("*.safetensors")}) == 1


def test_a_model_answers_queries(model):
    assert {word for word, _ in model.nearest(12, count=9)} == set(map(str, range(10, 20))) - {"12"}
    assert int(model.analogy("1", "21", "2")[0][0]) // 10 == 2
    assert model.vectors.shape == (40, 12) and not model.vectors.flags.writeable
    assert np.shares_memory(model.vectors, model.vectors)
    np.testing.assert_array_equal(model["7"], model.vectors[model.words.index("7")])
    assert "7" in model and "seven" not in model
    assert model.losses[1] < model.losses[0]


def test_a_checkpoint_resumes(model, corpus, tmp_path):
    word2vec.train(corpus, **OPTIONS, checkpoint=tmp_path / "at.safetensors")
    longer = word2vec.train(corpus, resume=tmp_path / "at.safetensors", epochs=3)
    assert longer.losses[:2] == model.losses and len(longer.losses) == 3
    with pytest.raises(ValueError, match="`dim` is 100, but the checkpoint was trained with 12"):
        word2vec.train(corpus, resume=tmp_path / "at.safetensors", dim=100)


@pytest.mark.parametrize(
    "change",
    [
        lambda words: words.sort(),
        lambda words: words.reverse(),
        lambda words: words.pop(0),
        lambda words: operator.iadd(words, ["new"]),
        lambda words: operator.delitem(words, slice(5)),
        random.Random(1).shuffle,
    ],
)
def test_changing_the_list_of_words_does_not_change_the_model(model, change):
    words, due = model.words, list(model.words)
    assert model.words is words and type(pickle.loads(pickle.dumps(words))) is list
    change(words)
    assert model.words == due != words


@pytest.mark.parametrize(
    ("corpus", "options", "error", "words"),
    [
        ([["a"], "b c"], {}, TypeError, "sentence 1 is one string"),
        ([[1.5]], {}, TypeError, "a word is a str, bytes or an int"),
        (np.array([[3, -1]]), {}, ValueError, "an id cannot be negative"),
        ([], {}, ValueError, "no words"),
        ("no such file", {}, FileNotFoundError, "no such file"),
        (SENTENCES, {"window": -1}, ValueError, "`window`"),
        (SENTENCES, {"learning_rate": float("nan")}, ValueError, "`learning_rate`"),
        (SENTENCES, {"subsample": 1e-60}, ValueError, "`subsample`: 1e-60 is too small"),
        ([["a"], ["b"]] * 9, {}, ValueError, "no pair was trained, since no line has two words"),
        (SENTENCES, {"encoding": "klingon"}, ValueError, "unknown encoding"),
    ],
)
def test_bad_input_names_its_cause(corpus, options, error, words):
    with pytest.raises(error, match=words):
        word2vec.train(corpus, **options)


def test_ctrl_c_stops_a_run_that_would_take_days(corpus):
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        word2vec.train(corpus, epochs=10**8)


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.txt"])
def test_files_travel_to_gensim_and_back(model, tmp_path, name):
    from gensim.models import KeyedVectors

    model.save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    theirs.save_word2vec_format(str(tmp_path / f"{name}.gz"), binary=name.endswith("bin"))
    back = word2vec.load(tmp_path / f"{name}.gz")
    assert back.words == theirs.index_to_key == model.words
    np.testing.assert_array_equal(back.vectors, model.vectors)


def test_scores_agree_with_gensims(model, tmp_path):
    from gensim.models import KeyedVectors

    theirs = KeyedVectors(12)
    theirs.add_vectors(model.words, model.vectors)
    questions, pairs = tmp_path / "questions.txt", tmp_path / "pairs.tsv"
    rows = [RANDOM.permutation(42)[:4] for _ in range(3000)]
    np.savetxt(questions, rows, fmt="%d", header=": random", comments="")
    np.savetxt(pairs, np.array(rows)[:200, :3], fmt="%d", delimiter="\t")

    accuracy, sections = theirs.evaluate_word_analogies(questions, restrict_vocab=35)
    ours = model.evaluate(questions, top_words=35)
    assert ours.accuracy == pytest.approx(accuracy) and ours.correct > 0
    assert [(it.name, it.correct) for it in ours.sections] == [
        ("random", len(sections[0]["correct"]))
    ]
    spearman = theirs.evaluate_word_pairs(pairs)[1][0]
    assert model.evaluate(pairs).spearman == pytest.approx(spearman, abs=1e-4)


def test_a_format_and_a_dialect_can_be_given(tmp_path):
    (tmp_path / "graph.emb").write_text("3 2\na 1 0\nb 1 1\nc 0 1\n")
    model = word2vec.load(tmp_path / "graph.emb")
    model.save(tmp_path / "m.w2v.bz2", "binary")
    assert word2vec.load(tmp_path / "m.w2v.bz2", format="binary").words == ["a", "b", "c"]
    with pytest.raises(ValueError, match="text, binary or checkpoint"):
        word2vec.load(tmp_path / "graph.emb", "glove")

    (tmp_path / "pairs").write_bytes(b"\xe9;a;1\na;b;1,200\na;c;7\n")
    with pytest.raises(ValueError, match="line 2: .* `?.*decimal="):
        model.evaluate(tmp_path / "pairs", encoding="cp1252")
    scores = [model.evaluate(tmp_path / "pairs", encoding="cp1252", decimal=it) for it in ".,"]
    assert scores == [(1.0, 2, 1), (-1.0, 2, 1)]
