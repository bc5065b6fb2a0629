//! What the generated tests cannot tell from the specs.

use opwright::ndarray::Array1;
use opwright::testing::{Call, Cases};
use opwright::{Result, ensure};

use super::spec::*;

const PIECES: [&str; 12] = ["<unk>", "<s>", "</s>", "▁a", "ab", "at", "▁", "a", "b", "c", "t", "Ü"];

fn with_vocabulary(cases: Cases) -> Cases {
    cases
        .example(|call| call.attr("vocab", PIECES))
        .example(|call| call.file("vocab_file", PIECES.join("\n")))
}

/// Stretches the splits to run from the first id to the last.
fn with_fitting_splits(call: Call) -> Result<Call> {
    let (ids, splits) = (call.reals("ids").len() as f64, call.reals("row_splits").len());
    ensure!(splits > 1 || ids == 0.0, "there is no row for the ids");
    let splits = Array1::from_shape_fn(splits, |at| {
        (ids * (at as f64 / (splits - 1).max(1) as f64).powi(2)).floor()
    });
    Ok(call.with_reals("row_splits", &splits))
}

opwright::test_with!(WpmEncode, with_vocabulary);
opwright::test_with!(WpmDecode, |cases| with_vocabulary(cases).adjust(with_fitting_splits));
opwright::test_with!(WpmPad, |cases| cases.adjust(with_fitting_splits));

opwright::test_with!(TextBatch, |cases| {
    let pairs = |call: Call, tokens: &str| {
        let none: [&str; 0] = [];
        call.file("files", "a cat\nb\nthe cat sat\n\nab a\n")
            .file("files", "a\nthe b\ncat\nb b\na b c\n")
            .attr("fields", ["source", "target"])
            .attr("vocab", ["<pad>", "<unk>", "<s>", "</s>", "a", "b", "cat", "the"])
            .attr("tokens1", tokens)
            .attr("tokens2", "words")
            .attr("pieces1", if tokens == "pieces" { PIECES.to_vec() } else { Vec::new() })
            .attr("pieces2", none)
            .attr("columns", none)
            .attr("lines", none)
            .attr("line_counts", none)
            .attr("num_rows", -1)
            .attr("encoding", "utf-8")
            .attr("separator", "")
            .attr("decimal", "")
    };
    ["words", "chars", "pieces"]
        .into_iter()
        .fold(cases, |cases, tokens| cases.example(|call| pairs(call, tokens)))
});
