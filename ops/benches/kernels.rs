//! Times each kernel through the typed Rust call, on a small and a large input.

use std::fmt::Write;
use std::time::Duration;

use criterion::Criterion;
use ops::candidate_sampling::*;
use ops::text::{TextBatch, WpmDecode, WpmEncode};
use ops::word2vec::{NegTrain, Skipgram};
use opwright::ndarray::{Array1, Array2};
use opwright::{Result, op};

/// The `index`th of some ids below `range` that follow Zipf's law.
fn zipf(index: usize, range: i64) -> i64 {
    (range as f64).powf((index as f64 * 0.618_033_988_749).fract()) as i64 - 1
}

fn samplers(
    c: &mut Criterion,
    size: &str,
    batch: usize,
    num_sampled: i64,
    range_max: i64,
) -> Result<()> {
    let classes = Array2::from_shape_fn((batch, 1), |(row, _)| zipf(row, range_max));
    let unigrams: Vec<f32> = (1..=range_max).map(|rank| 1.0 / rank as f32).collect();
    macro_rules! time {
        ($op:ident $(, $attr:ident: $value:expr)*) => {
            for unique in [false, true] {
                let mut kernel = op!($op { num_true: 1, num_sampled, unique, range_max, $($attr: $value),* })?.kernel()?;
                let name = format!("{}/{size}/unique={unique}", stringify!($op));
                c.bench_function(&name, |b| b.iter(|| kernel.run(&classes).unwrap()));
            }
        };
    }
    time!(UniformCandidateSampler);
    time!(LogUniformCandidateSampler);
    time!(LearnedUnigramCandidateSampler);
    time!(ThreadUnsafeUnigramCandidateSampler);
    time!(FixedUnigramCandidateSampler, unigrams: &unigrams);

    let mut all = op!(AllCandidateSampler { num_true: 1, num_sampled, unique: true })?.kernel()?;
    let few = &classes % num_sampled;
    c.bench_function(&format!("AllCandidateSampler/{size}"), |b| b.iter(|| all.run(&few).unwrap()));

    let sampler =
        op!(LogUniformCandidateSampler { num_true: 1, num_sampled, unique: true, range_max })?;
    let sampled = sampler.kernel()?.run(&classes)?.sampled_candidates;
    let mut hits = op!(ComputeAccidentalHits { num_true: 1 })?.kernel()?;
    c.bench_function(&format!("ComputeAccidentalHits/{size}"), |b| {
        b.iter(|| hits.run(&classes, &sampled).unwrap())
    });
    Ok(())
}

fn word2vec(
    c: &mut Criterion,
    size: &str,
    vocab: i64,
    batch_size: i64,
    dim: usize,
    negatives: i64,
) -> Result<()> {
    let corpus = tempfile::NamedTempFile::new().unwrap();
    let mut text = String::new();
    (0..40 * vocab as usize).for_each(|index| write!(text, "w{} ", zipf(index, vocab)).unwrap());
    std::fs::write(&corpus, text).unwrap();
    let skipgram = op!(Skipgram { filename: corpus.path(), batch_size, min_count: 1 })?;
    c.bench_function(&format!("Skipgram/{size}/load"), |b| b.iter(|| skipgram.kernel().unwrap()));
    let mut reader = skipgram.kernel()?;
    c.bench_function(&format!("Skipgram/{size}/pairs"), |b| b.iter(|| reader.run().unwrap()));

    let batch = reader.run()?;
    let counts: Array1<i64> = batch.vocab_freq.mapv(i64::from);
    let mut step = op!(NegTrain { vocab_count: counts.to_vec(), num_negative_samples: negatives })?
        .kernel()?;
    let mut w_in = Array2::from_shape_fn((counts.len(), dim), |(row, column)| {
        ((row + column) % 7) as f32 / 1e3
    });
    let mut w_out = w_in.clone();
    c.bench_function(&format!("NegTrain/{size}"), |b| {
        b.iter(|| step.run(&mut w_in, &mut w_out, &batch.examples, &batch.labels, 0.025).unwrap());
    });
    Ok(())
}

fn text(c: &mut Criterion, size: &str, sentences: usize, batch_size: i64) -> Result<()> {
    let numbers = (0..10_000).flat_map(|number| [format!("{number}"), format!("▁{number}")]);
    let specials = ["<pad>", "<unk>", "<s>", "</s>", "▁"].map(String::from);
    let vocab: Vec<String> = specials.into_iter().chain(numbers).collect();
    let words = |row| (0..20).map(move |word| format!("{} ", zipf(20 * row + word, 1_000_000)));
    let lines: Vec<String> = (0..sentences).map(|row| words(row).collect()).collect();

    let (text, mut encoder) = (lines.iter().collect(), op!(WpmEncode { vocab: &vocab })?.kernel()?);
    c.bench_function(&format!("WpmEncode/{size}"), |b| b.iter(|| encoder.run(&text).unwrap()));
    let (encoded, mut decoder) = (encoder.run(&text)?, op!(WpmDecode { vocab: &vocab })?.kernel()?);
    c.bench_function(&format!("WpmDecode/{size}"), |b| {
        b.iter(|| decoder.run(&encoded.ids, &encoded.row_splits).unwrap());
    });

    let (fields, line_counts) = (["source"], [sentences as i64]);
    let batches = op!(TextBatch { batch_size, fields, lines, line_counts, vocab, shuffle: true })?;
    let (mut batches, next) = (batches.kernel()?, Array1::zeros(0));
    c.bench_function(&format!("TextBatch/{size}"), |b| b.iter(|| batches.run(&next).unwrap()));
    Ok(())
}

fn main() -> Result<()> {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    let c = &mut quick.sample_size(10).configure_from_args();
    samplers(c, "small", 128, 64, 50_000)?;
    samplers(c, "large", 4096, 8192, 1_000_000)?;
    word2vec(c, "small", 1000, 16, 32, 5)?;
    word2vec(c, "large", 100_000, 500, 200, 25)?;
    text(c, "small", 8, 8)?;
    text(c, "large", 100_000, 512)?;
    c.final_summary();
    Ok(())
}
