//! The word2vec trainer and its models.

use std::f64::consts::LN_2;
use std::fs;
use std::path::Path;

use ops::files::Encoding;
use ops::word2vec::{Evaluation, Model, Options, Progress, Sentences, Trainer, Word2vecStep};
use opwright::ndarray::{Array1, Array2, array};
use opwright::{Error, Result, Strings, op};

fn small() -> Options {
    Options { dim: 20, min_count: 1, epochs: Some(3), threads: 1, ..Options::default() }
}

/// Lines that each draw on one of two topics of ten words, in runs of up to `longest_run`.
fn topics(lines: usize, longest_run: usize) -> String {
    let mut state = 1_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let mut line = |topic| {
        let mut run = || {
            format!("{topic}{} ", random(10))
                .repeat([1, 1, 3, longest_run][random(4)].min(longest_run))
        };
        (0..8).map(|_| run()).collect::<String>() + "\n"
    };
    (0..lines).map(|number| line(["a", "b"][number % 2])).collect()
}

/// The model, and the number of words in each epoch.
fn train_with(trainer: Trainer<'_>, text: impl AsRef<[u8]>) -> Result<(Model, Vec<u64>)> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let (sender, epochs) = std::sync::mpsc::channel();
    let model = trainer
        .watch(move |progress| {
            if let Progress::Epoch { words, .. } = progress {
                sender.send(words).unwrap();
            }
            Ok(())
        })
        .train_files(&[file.path()], Encoding::default())?;
    Ok((model, epochs.iter().collect()))
}

fn train(options: Options, text: impl AsRef<[u8]>) -> Result<Model> {
    Ok(train_with(Trainer::new(options)?, text)?.0)
}

fn message<T>(outcome: Result<T>) -> String {
    outcome.err().expect("an error").to_string()
}

#[track_caller]
fn assert_topics_are_apart(model: &Model) {
    for word in model.words().iter() {
        let nearest = model.nearest(word, 9).unwrap();
        assert!(nearest.iter().all(|(other, _)| other[0] == word[0]), "{word}: {nearest:?}");
    }
}

#[test]
fn both_models_learn_on_any_number_of_threads() {
    for (cbow, threads) in [(false, 1), (false, 4), (true, 1), (true, 4)] {
        let model =
            train(Options { cbow, threads, subsample: 0.0, ..small() }, topics(4000, 1)).unwrap();
        assert_topics_are_apart(&model);
        // At the default rate this corpus is learned early in the first epoch.
        let slow = Options { cbow, threads, subsample: 0.0, learning_rate: 5e-4, ..small() };
        let losses = train(slow, topics(4000, 1)).unwrap().losses().to_vec();
        assert!(losses[2] < losses[1] && losses[1] < losses[0] && losses[0] < LN_2, "{losses:?}");
    }
}

#[test]
fn long_runs_of_one_item_neither_diverge_nor_blur() {
    for (window, negative, subsample) in [(5, 5, 1e-3), (20, 20, 0.0)] {
        let options = Options { dim: 100, window, negative, subsample, ..small() };
        assert_topics_are_apart(&train(options, topics(1000, 40)).unwrap());
    }
}

#[test]
fn every_token_is_seen_once_an_epoch() {
    let one_long_line = "some words go round ".repeat(300_000);
    let uneven = format!("{}\n{}", "x y z ".repeat(300), "p q\n".repeat(9));
    for (text, tokens) in [(uneven, 918), (one_long_line, 1_200_000)] {
        for threads in [1, 4, 32] {
            let trainer = Trainer::new(Options { threads, ..small() }).unwrap();
            assert_eq!(train_with(trainer, &text).unwrap().1, [tokens; 3]);
        }
    }
}

#[test]
fn the_loss_of_untrained_weights_is_ln_2_over_many_terms() {
    let words = Array1::from_shape_fn(1_250_000, |place| (place % 1000) as i32);
    for threads in [1, 4] {
        let step = op!(Word2vecStep { vocab_count: [1; 1000], subsample: 0.0, threads }).unwrap();
        let (mut w_in, mut w_out) = (Array2::zeros((1000, 16)), Array2::zeros((1000, 16)));
        let done =
            step.kernel().unwrap().run(&mut w_in, &mut w_out, &words, &array![0.0, 0.0]).unwrap();
        assert!(done.terms[()] > 40_000_000);
        assert!((done.loss[()] / done.terms[()] as f64 - LN_2).abs() < 5e-7);
    }
}

#[test]
fn counts_beyond_32_bits_give_the_right_negatives() {
    // Word 1 is 8 times as likely a negative as word 0, and a label is never its own negative.
    let step = op!(Word2vecStep {
        vocab_count: [1 << 32, 1 << 36],
        subsample: 0.0,
        window: 1,
        negative: 1,
        seed: 1
    });
    let (mut w_in, mut w_out) = (Array2::zeros((2, 1)), Array2::zeros((2, 1)));
    let done = step.unwrap().kernel().unwrap().run(
        &mut w_in,
        &mut w_out,
        &Array1::zeros(200_000),
        &array![0.0, 0.0],
    );
    let share = done.unwrap().terms[()] as f64 / 400_000.0 - 1.0;
    assert!((share - 8.0 / 9.0).abs() < 0.01, "{share}");
}

#[test]
fn text_gives_one_result_however_it_was_saved() {
    use std::io::Write;
    let clean = topics(300, 1);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let due = train(small(), &clean).unwrap();
    for text in [
        format!("\u{feff}\n\n{}", clean.replace(' ', " \t").replace('\n', "\r\n  \r\n"))
            .into_bytes(),
        clean.trim_end().replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        gzip.finish().unwrap(),
        zstd::encode_all(clean.as_bytes(), 1).unwrap(),
    ] {
        let model = train(small(), text).unwrap();
        assert!(model.words() == due.words() && model.vectors() == due.vectors());
    }

    let mut sentences = Sentences::new();
    clean.lines().for_each(|line| sentences.push(line.split_whitespace()).unwrap());
    assert!(
        Trainer::new(small()).unwrap().train_sentences(sentences).unwrap().vectors()
            == due.vectors()
    );
}

#[test]
fn blank_lines_change_nothing_in_a_corpus_of_many_blocks() {
    let clean = topics(40_000, 1);
    let options = Options { epochs: Some(1), ..small() };
    let spaced = train(options.clone(), clean.replace('\n', "\r\n\r\n\r\n")).unwrap();
    assert!(spaced.vectors() == train(options, clean).unwrap().vectors());
}

#[test]
fn hopeless_runs_name_their_cause() {
    let late_fault = [topics(20_000, 1).as_bytes(), b"caf\xe9"].concat();
    assert!(
        message(train(small(), late_fault))
            .contains("line 20001: this is not UTF-8 text; name its encoding with --encoding")
    );
    assert!(message(train(small(), " \n")).contains("has no words"));
    assert!(
        message(train(Options { min_count: 3, ..small() }, "a b a"))
            .contains("no word occurs `min_count` = 3 times")
    );
    assert!(
        message(train(Options { learning_rate: 50.0, ..small() }, topics(3000, 1)))
            .contains("diverged in epoch 1")
    );
    assert!(message(train(Options { dim: 0, ..small() }, "a")).contains("`dim` must be"));
    assert!(
        message(train(Options { window: 0, ..small() }, "a"))
            .contains("`window` must be at least 1")
    );
    assert!(
        message(train(Options { learning_rate: f32::NAN, ..small() }, "a"))
            .contains("`learning_rate`")
    );
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let [corpus, checkpoint, whole, resumed] =
        ["corpus", "at.safetensors", "whole.safetensors", "resumed.safetensors"]
            .map(|name| folder.path().join(name));
    let text = topics(500, 1);
    fs::write(&corpus, &text).unwrap();
    train(small(), &text).unwrap().save(&whole).unwrap();

    let stop = |progress| {
        if let Progress::Epoch { .. } = progress { Err(Error::value("stop")) } else { Ok(()) }
    };
    let broken = Trainer::new(small()).unwrap().checkpoint(&checkpoint).unwrap().watch(stop);
    assert_eq!(message(broken.train_files(&[&corpus], Encoding::default())), "stop");
    let resume = |options| Trainer::new(options)?.resume(&checkpoint);
    let (model, epochs) = train_with(resume(Options::default()).unwrap(), &text).unwrap();
    model.save(&resumed).unwrap();
    assert!(epochs.len() == 2 && fs::read(resumed).unwrap() == fs::read(whole).unwrap());

    let longer = resume(Options { epochs: Some(5), ..Options::default() }).unwrap();
    assert_eq!(train_with(longer, &text).unwrap().0.losses().len(), 5);
    assert_eq!(
        message(resume(Options { dim: 7, ..small() })),
        "`dim` is 7, but the checkpoint was trained with 20"
    );
    assert!(
        message(train_with(resume(small()).unwrap(), text + "more")).contains("another corpus")
    );
}

#[test]
fn a_checkpoint_of_version_1_opens() {
    let model =
        Model::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1.safetensors"))
            .unwrap();
    assert!(model.words().iter().eq(["the", "cat", "dog"]));
    assert_eq!((model.vectors().dim(), model.losses().len()), ((3, 4), 2));
}

fn compass() -> Model {
    let words = ["north", "south", "east", "west", "up", "East"];
    let vectors =
        array![[0.0, 1.0], [0.0, -2.0], [1.0, 0.1], [-1.0, 0.0], [1e-7, 3e10], [0.5, -0.1]];
    Model::new(Strings::from_iter(words), vectors.into()).unwrap()
}

fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    Model::load(&folder.path().join(name))
}

#[test]
fn every_format_gives_back_what_was_saved() {
    let (folder, model) = (tempfile::tempdir().unwrap(), compass());
    let spaced = Model::new(Strings::from_iter(["new york"]), array![[1.0]].into()).unwrap();
    for name in ["m.bin", "m.txt", "m.VEC", "m.safetensors"] {
        let path = folder.path().join(name);
        model.save(&path).unwrap();
        match spaced.save(&path) {
            Ok(()) => assert_eq!(Model::load(&path).unwrap().words(), spaced.words()),
            Err(error) => {
                assert!(error.to_string().contains("the word \"new york\""));
                assert_eq!(Model::load(&path).unwrap().vectors(), model.vectors());
            }
        }
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert!(loaded.words() == model.words() && loaded.vectors() == model.vectors());
    }
    assert_eq!(load("m.txt", "2 1\ra 1\rb 3\r").unwrap().words().len(), 2);
    let glove = load("m.txt", "\u{feff}a 1 2 \r\n\r\nb\t3\t4").unwrap();
    assert!(
        glove.words().iter().eq(["a", "b"]) && glove.vectors() == array![[1.0, 2.0], [3.0, 4.0]]
    );
}

#[test]
fn damaged_files_are_refused_without_believing_their_sizes() {
    for (name, content, words) in [
        ("m.bin", &b"99999999999999 99999999999999\nword \0\0\0\0"[..], "ends inside vector 1"),
        ("m.bin", b"2 1\na \0\0\0\0\n", "has 1 vectors, but its first line says 2"),
        ("m.bin", b"1 1\na \0\0\xc0\x7f", "the vector of \"a\" is not finite"),
        ("m.bin", b"", "does not start with"),
        ("m.txt", b"2 2\na 1 2\nb 3\n", "line 3: expected a word and 2 numbers, found 1"),
        ("m.txt", b"a 1,5 2\n", "line 1: \"1,5\" is not a number"),
        ("m.txt", b"", "at least one word"),
        ("m.safetensors", b"\xff\xff\xff\xff\xff\xff\xff\x0f{}", "damaged"),
        ("m.safetensors", b"\x02\0\0\0\0\0\0\0{}", "not a word2vec checkpoint"),
        ("m.npy", b"\x93NUMPY\x01\0", "is a NumPy array, but should be word2vec's text format"),
    ] {
        let error = message(load(name, content));
        assert!(error.contains(words) && error.contains(name), "{error}");
    }
}

fn evaluate(text: &str) -> Result<Evaluation> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    compass().evaluate(file.path(), 100)
}

#[test]
fn queries_go_by_cosine_and_leave_out_their_own_words() {
    let model = compass();
    let words = |found: Vec<(&opwright::bstr::BStr, f32)>| {
        found.iter().map(|it| it.0.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(words(model.nearest("north", 99).unwrap()), ["up", "east", "west", "East", "south"]);
    assert_eq!(words(model.analogy(["south", "north", "west"], 1).unwrap()), ["up"]);
    assert_eq!(message(model.nearest("down", 1)), "\"down\" is not in the vocabulary");
}

#[test]
fn evaluation_files_read_as_people_save_them() {
    let analogies =
        evaluate(": turns\nsouth north west up\nsouth north west east\n: other\na b c d\n")
            .unwrap();
    let Evaluation::Analogies(sections) = &analogies else { panic!("{analogies:?}") };
    let counts: Vec<_> =
        sections.iter().map(|it| (&*it.name, it.correct, it.answered, it.skipped)).collect();
    assert_eq!(counts, [("turns", 1, 2, 0), ("other", 0, 0, 1), ("total", 1, 2, 1)]);
    let saved = "\u{feff}My questions\r\n: turns,,,\r\nSOUTH,North,West,Up\r\n,,,\r\nsouth\tnorth\twest\teast\r\n:other\r\na  b  c  d";
    assert_eq!(evaluate(saved), Ok(analogies));

    // Ranks 3, 2, 1 against the tied 2.5, 2.5, 1.
    for text in [
        "# A comment\nnorth\tup\t9.5\nnorth\teast\t9.5\nnorth\tsouth\t0\nnorth\tdown\t5\n",
        "Title\nWord 1,Word 2,Human (mean)\n\"North\",UP,9.5\nnorth,east,9.5\nnorth,south,0\nnorth,down,5",
        "north;up;9,5\r\nnorth;east;9,5\r\n;;\r\nnorth;south;0\r\nnorth;down;5\r\n",
        "north up A 9,5\nnorth east N 9,5\nnorth south N 0\nnorth down V 5\n",
    ] {
        let Ok(Evaluation::Pairs { spearman, used: 3, skipped: 1 }) = evaluate(text) else {
            panic!("{text}")
        };
        assert!((spearman - 0.75_f64.sqrt()).abs() < 1e-12, "{text}");
    }
    assert!(
        message(evaluate("north up 1\nnorth east high\n"))
            .contains("line 2: expected two words and a score")
    );
    assert!(
        message(evaluate("a,b,score\nnorth,up,\nnorth,east,1\n"))
            .contains("line 2: expected two words")
    );
    assert!(message(evaluate(": turns\nnorth up east\n")).contains("line 2: expected four words"));
}

#[test]
fn similarity_does_not_depend_on_how_long_the_vectors_are() {
    for length in [1e-30, 1.0, 1e30] {
        let vectors = array![[3.0, 4.0], [4.0, 3.0], [-3.0, -4.0]] * length;
        let model = Model::new(Strings::from_iter(["a", "b", "c"]), vectors.into()).unwrap();
        let found: Vec<f32> = model.nearest("a", 2).unwrap().iter().map(|it| it.1).collect();
        assert!((found[0] - 0.96).abs() < 1e-6 && (found[1] + 1.0).abs() < 1e-6, "{found:?}");
    }
}
