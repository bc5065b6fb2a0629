//! Trains word vectors as TensorFlow's tutorial does, with `Skipgram` feeding `NegTrain`, and
//! prints some nearest words.
//!
//! ```text
//! cargo run --release --example skipgram -- CORPUS [WORD...]
//! ```

use ops::word2vec::{NegTrain, Skipgram};
use opwright::ndarray::{Array2, Axis};
use opwright::{Error, Result, op};

const DIM: usize = 100;
const EPOCHS: i32 = 3;

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let filename = args.next().ok_or_else(|| Error::value("usage: skipgram CORPUS [WORD...]"))?;
    let mut queries: Vec<String> = args.collect();
    if queries.is_empty() {
        queries = ["red", "three", "king", "river", "violin", "angry"].map(String::from).into();
    }

    let mut reader = op!(Skipgram { filename, batch_size: 5000, subsample: 1e-3 })?.kernel()?;
    let mut batch = reader.run()?;
    let vocab_count: Vec<i64> = batch.vocab_freq.iter().map(|&count| count.into()).collect();
    let mut step = op!(NegTrain { vocab_count, num_negative_samples: 5, seed: 1 })?.kernel()?;

    // Any small values that differ will do for a start.
    let scattered = |(row, column)| (((row * DIM + column) as f64).sin() * 1e4).fract() as f32;
    let mut w_in =
        Array2::from_shape_fn((batch.vocab_word.len(), DIM), scattered) / (2 * DIM) as f32;
    let mut w_out = Array2::zeros(w_in.dim());
    while batch.current_epoch[()] < EPOCHS {
        let progress = batch.total_words_processed[()] as f32
            / (batch.words_per_epoch[()] as f32 * EPOCHS as f32);
        step.run(
            &mut w_in,
            &mut w_out,
            &batch.examples,
            &batch.labels,
            0.025 * (1.0 - progress).max(1e-4),
        )?;
        batch = reader.run()?;
    }

    let lengths = w_in.map_axis(Axis(1), |row| row.dot(&row).sqrt());
    for query in queries {
        let Some(id) = batch.vocab_word.iter().position(|word| word == query.as_str()) else {
            println!("{query}: not in the vocabulary");
            continue;
        };
        let similarity = w_in.dot(&w_in.row(id)) / &lengths;
        let mut others: Vec<usize> = (1..lengths.len()).filter(|&other| other != id).collect();
        others.sort_by(|&a, &b| similarity[b].total_cmp(&similarity[a]));
        let nearest: Vec<String> =
            others.iter().take(8).map(|&it| batch.vocab_word[it].to_string()).collect();
        println!("{query}: {}", nearest.join(" "));
    }
    Ok(())
}
