//! `Skipgram` and `NegTrain` where TensorFlow hangs, crashes or is wrong.

use ops::word2vec::{NegTrain, Skipgram, skipgram};
use opwright::ndarray::{Array1, Array2, array, s};
use opwright::{Result, op};

fn first_batch(
    corpus: impl AsRef<[u8]>,
    min_count: i64,
    subsample: f32,
    seed: i64,
) -> Result<skipgram::Outputs> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, corpus).unwrap();
    op!(Skipgram {
        filename: file.path(),
        batch_size: 50,
        window_size: 1,
        min_count,
        subsample,
        seed
    })?
    .kernel()?
    .run()
}

const CORPUS: &str = "c b a a b c d d d rare\n";

#[test]
fn ties_go_by_first_appearance_after_a_byte_order_mark() {
    let batch = first_batch(format!("\u{feff}{CORPUS}"), 2, 0.0, 0).unwrap();
    assert!(batch.vocab_word.iter().eq(["UNK", "d", "c", "b", "a"]));
    assert_eq!(batch.vocab_freq, array![1, 3, 2, 2, 2]);
}

#[test]
fn a_corpus_of_many_blocks_is_numbered_as_one() {
    // Long words and short, each twice, so that every count ties.
    let word = |index: usize| format!("{}{}", "w".repeat(index % 23), index * 7919 % 100_003);
    let words: Vec<String> = (0..100_000).map(word).collect();
    let batch = first_batch(format!("{0}\n{0}", words.join(" ")), 2, 0.0, 0).unwrap();
    assert!(batch.vocab_word.iter().skip(1).eq(words.iter()));
    assert_eq!(batch.words_per_epoch[()], 200_000);
}

#[test]
fn a_seed_picks_another_stream() {
    let examples = |seed| first_batch(CORPUS, 1, 0.01, seed).unwrap().examples;
    assert_eq!(examples(7), examples(7));
    assert_ne!(examples(7), examples(0));
}

#[test]
fn skipgram_refuses_what_would_hang_or_crash() {
    let error = |min_count, subsample| {
        first_batch(CORPUS, min_count, subsample, 0).err().unwrap().to_string()
    };
    assert!(error(4, 0.0).contains("occurs `min_count` = 4 times"));
    assert!(error(1, 1e-30).contains("would drop nearly every word"));
    assert!(error(1, -0.5).contains("subsample is -0.5"));
    assert!(error(1, f32::NAN).contains("subsample is NaN"));
    let build =
        |batch_size, window_size| op!(Skipgram { filename: "corpus", batch_size, window_size });
    assert!(build(-1, 5).unwrap_err().to_string().contains("batch_size is -1"));
    assert!(build(1, 0).unwrap_err().to_string().contains("window_size is 0"));
    assert!(
        first_batch("w".repeat(2 << 20), 1, 0.0, 0)
            .err()
            .unwrap()
            .to_string()
            .contains("limit of 1 MiB")
    );
}

#[test]
fn a_refused_step_changes_neither_weights_nor_stream() {
    let op = op!(NegTrain { vocab_count: [1 << 40, 1 << 39, 0], num_negative_samples: 3, seed: 1 })
        .unwrap();
    let (mut tried, mut fresh) = (op.kernel().unwrap(), op.kernel().unwrap());
    let start = Array2::from_shape_fn((3, 4), |(row, column)| (row + column) as f32 / 10.0);
    let (mut w_in, mut w_out) = (start.clone(), start.clone());
    for (examples, labels, rate, words) in [
        (
            array![0, 3],
            array![1, 1],
            0.1,
            "input `examples` must lie in [0, 3), but element 1 is 3",
        ),
        (
            array![0, 1],
            array![1, -1],
            0.1,
            "input `labels` must lie in [0, 3), but element 1 is -1",
        ),
        (array![0], array![1], f32::NAN, "input `lr` must be finite, but is NaN"),
        (
            array![0, 1, 2],
            array![1, 1],
            0.1,
            "input `labels` must have shape [batch], but has [2], and batch is 3 in input `examples`",
        ),
    ] {
        let error = tried.run(&mut w_in, &mut w_out, &examples, &labels, rate).unwrap_err();
        assert_eq!(error.to_string(), format!("op NegTrain: {words}"));
    }
    let ids = Array1::from(vec![0, 1, 2, 0]);
    let strided = tried.run(
        &mut w_in.slice_mut(s![.., ..2]),
        &mut w_out.slice_mut(s![.., ..2]),
        &ids,
        &ids,
        0.1,
    );
    assert!(strided.unwrap_err().to_string().contains("C-contiguous"));
    assert_eq!((&w_in, &w_out), (&start, &start));

    let (mut due_in, mut due_out) = (start.clone(), start.clone());
    tried.run(&mut w_in, &mut w_out, &ids, &ids, 0.1).unwrap();
    fresh.run(&mut due_in, &mut due_out, &ids, &ids, 0.1).unwrap();
    assert_ne!(w_in, start);
    assert_eq!((w_in, w_out), (due_in, due_out));
}

#[test]
fn neg_train_refuses_counts_that_make_no_distribution() {
    let error = |vocab_count: &[i64], num_negative_samples| {
        op!(NegTrain { vocab_count, num_negative_samples })
            .and_then(|op| op.kernel())
            .err()
            .unwrap()
            .to_string()
    };
    assert!(error(&[0, 0], 1).contains("needs a count above 0"));
    assert!(error(&[3, -1], 1).contains("element 1 is -1"));
    assert!(error(&[], 1).contains("len(vocab_count) is 0"));
    assert!(error(&[3], -1).contains("num_negative_samples is -1"));
}
