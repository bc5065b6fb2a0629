//! What word2vec derives from word counts: which words to drop, and which to draw as negatives.

use opwright::{Result, ensure};

use crate::random::AliasTable;

/// The probability of keeping each word, which may exceed 1. A `subsample` of 0 keeps all.
pub(super) fn keep_probabilities(counts: &[i64], subsample: f32) -> Vec<f32> {
    let total: i128 = counts.iter().copied().map(i128::from).sum();
    let threshold = subsample * total as f32;
    let keep = |&count: &i64| ((count as f32 / threshold).sqrt() + 1.0) * threshold / count as f32;
    let is_off = subsample == 0.0 || threshold.is_infinite();
    counts.iter().map(|count| if is_off || *count == 0 { 1.0 } else { keep(count) }).collect()
}

/// Draws words in proportion to `count^exponent`.
pub(super) fn negatives(counts: &[i64], exponent: f32) -> Result<AliasTable> {
    if let Some(position) = counts.iter().position(|&count| count < 0) {
        let message = format!(
            "attr `vocab_count` cannot be negative, but element {position} is {}",
            counts[position]
        );
        return Err(opwright::Error::value(message));
    }
    let weight = |&count: &i64| if count == 0 { 0.0 } else { (count as f32).powf(exponent) };
    let weights: Vec<f32> = counts.iter().map(weight).collect();
    ensure!(counts.iter().any(|&count| count > 0), "attr `vocab_count` needs a count above 0");
    let is_usable = weights.iter().all(|it| it.is_finite()) && weights.iter().any(|&it| it > 0.0);
    ensure!(is_usable, "the counts to the power of {exponent} are out of a float's range");
    Ok(AliasTable::new(&weights))
}
