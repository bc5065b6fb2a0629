//! The word-piece ops.

use std::collections::HashMap;

use ops::text::{Vocabulary, WpmDecode, WpmEncode, WpmPad};
use opwright::ndarray::{Array1, array};
use opwright::{Result, Strings, op};
use testdata::{cases, ints, list, outside, strings};

const SPECIALS: [&str; 4] = ["<unk>", "<s>", "</s>", "▁"];

fn with_specials<'a>(pieces: &[&'a str]) -> Vec<&'a str> {
    [&SPECIALS[..], pieces].concat()
}

fn rows(op: &WpmEncode, text: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Vec<Vec<i32>>> {
    let out = op.kernel()?.run(&text.into_iter().collect())?;
    let (ids, splits) = (out.ids.to_vec(), out.row_splits.to_vec());
    Ok(splits.windows(2).map(|ends| ids[ends[0] as usize..ends[1] as usize].to_vec()).collect())
}

fn pieces(extra: &[&str], text: &str) -> String {
    let vocab = with_specials(extra);
    let ids = rows(&op!(WpmEncode { vocab: vocab.clone() }).unwrap(), [text]).unwrap().remove(0);
    ids.iter().map(|&id| vocab[id as usize]).collect::<Vec<_>>().join(" ")
}

/// Each stage of a word, by the definition.
fn stages(vocab: &[String], word: &str) -> Vec<Vec<i32>> {
    let ids: HashMap<&str, i32> = vocab.iter().map(String::as_str).zip(0..).collect();
    let id = |piece: String| ids.get(&*piece).copied();
    let first = format!("▁{word}").chars().map(|c| id(c.into()).unwrap_or(0)).collect();
    let next = |stage: &Vec<i32>| {
        let joined = |at: usize| id([at, at + 1].map(|it| &*vocab[stage[it] as usize]).concat());
        let (id, at) = (0..stage.len() - 1).filter_map(|at| Some((joined(at)?, at))).min()?;
        Some([&stage[..at], &[id], &stage[at + 2..]].concat())
    };
    std::iter::successors(Some(first), next).collect()
}

fn random(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    }
}

/// Pieces in no useful order, so that a merge may well make a pair with a lower id.
fn random_vocab(below: &mut impl FnMut(usize) -> usize) -> Vec<String> {
    let mut vocab: Vec<String> =
        with_specials(&["a", "b", "é"]).into_iter().map(Into::into).collect();
    while vocab.len() < 60 {
        let piece = [0, 0].map(|_| vocab[3 + below(vocab.len() - 3)].clone()).concat();
        if !vocab.contains(&piece) && piece.len() < 12 {
            vocab.insert(4 + below(vocab.len() - 4), piece);
        }
    }
    vocab
}

fn random_word(below: &mut impl FnMut(usize) -> usize, len: usize) -> String {
    (0..len).map(|_| ['a', 'a', 'a', 'b', 'b', 'é', 'é', '▁', 'z'][below(9)]).collect()
}

#[test]
fn the_lowest_joined_id_merges_first_and_the_leftmost_on_a_tie() {
    assert_eq!(pieces(&["a", "b", "c", "bc", "ab"], "abc"), "▁ a bc");
    assert_eq!(pieces(&["a", "b", "c", "ab", "bc"], "abc"), "▁ ab c");
    assert_eq!(pieces(&["a", "aa"], "aaa"), "▁ aa a");
    assert_eq!(pieces(&["a", "b", "c", "abc"], "abc"), "▁ a b c", "it is not longest match");
    assert_eq!(pieces(&["a", "a▁", "▁a"], "a a"), "▁a ▁a", "no merge crosses words");
}

#[test]
fn unknown_characters_stay_apart_and_join_as_unk() {
    assert_eq!(pieces(&["a"], "日本a"), "▁ <unk> <unk> a");
    assert_eq!(pieces(&["a", "<unk>a"], "xa"), "▁ <unk>a");
    assert_eq!(pieces(&["s"], "<s>"), "▁ <unk> s <unk>");
}

#[test]
fn only_ascii_space_splits() {
    assert_eq!(pieces(&["a"], " a\t\x0b\x0ca\r\na "), "▁ a ▁ a ▁ a");
    assert_eq!(pieces(&["a"], "a\u{a0}\x1f\0a"), "▁ a <unk> <unk> <unk> a");
    assert_eq!(pieces(&["a"], " \n"), "");
}

#[test]
fn words_of_every_length_follow_the_definition() -> Result<()> {
    let mut below = random(1);
    for _ in 0..8 {
        let vocab = random_vocab(&mut below);
        let lens = (1..20).chain([46, 47, 48, 49, 96, 158, 159, 160, 161, 300]);
        let words: Vec<String> = lens.map(|len| random_word(&mut below, len)).collect();
        let stages: Vec<_> = words.iter().map(|word| stages(&vocab, word)).collect();
        // The second time round, words come from the encoder's memory.
        let twice = || words.iter().chain(&words);
        let full = rows(&op!(WpmEncode { vocab: &vocab })?, twice())?;
        assert!(full.iter().eq(stages.iter().chain(&stages).flat_map(|it| it.last())));
        let cut_short = rows(&op!(WpmEncode { vocab, merge_prob: 0.9, seed: 1 })?, twice())?;
        assert!(cut_short.iter().zip(stages.iter().cycle()).all(|(ids, all)| all.contains(ids)));
    }
    Ok(())
}

#[test]
fn pieces_that_span_some_characters_and_not_others_follow_the_definition() -> Result<()> {
    let mut below = random(4);
    for size in (8..60).step_by(3) {
        // Few pieces leave many places that none spans. Half the time one holds `<unk>`.
        let mut vocab = random_vocab(&mut below);
        let mut index = 0;
        vocab.retain(|piece| {
            index += 1;
            index < size || piece.chars().count() == 1
        });
        vocab.extend((size % 2 == 0).then(|| "a<unk>".into()));
        let words: Vec<String> =
            (0..150).map(|len| random_word(&mut below, 1 + len % 30)).collect();
        let expected: Vec<i32> =
            words.iter().flat_map(|word| stages(&vocab, word).pop().unwrap()).collect();
        let ids = rows(&op!(WpmEncode { vocab: &vocab })?, [words.join(" ")])?;
        assert_eq!(ids, [expected]);
    }
    Ok(())
}

#[test]
fn more_words_than_are_remembered_change_nothing() -> Result<()> {
    // Pieces that can never be reached leave no seam between digits, so no word is taken apart.
    let digits = (0..10).map(|digit| digit.to_string());
    let unreachable = (0..100).map(|pair| format!("x{pair:02}"));
    let vocab: Vec<_> =
        SPECIALS.map(String::from).into_iter().chain(digits).chain(unreachable).collect();
    let numbers = || (0..700_000).chain(0..1000).map(|it| format!("{it:0width$}", width = it % 24));
    let encoded = rows(&op!(WpmEncode { vocab, threads: 1 })?, numbers())?;
    let ids = |number: String| {
        let digits = number.bytes().map(|digit| i32::from(digit - b'0') + 4);
        [3].into_iter().chain(digits).collect::<Vec<_>>()
    };
    assert!(encoded.into_iter().eq(numbers().map(ids)));
    Ok(())
}

/// Whether `count` of `trials` is within 4.5 standard deviations of its chance.
fn is_likely(count: usize, trials: usize, chance: f64) -> bool {
    let mean = trials as f64 * chance;
    (count as f64 - mean).abs() <= 4.5 * (mean * (1.0 - chance)).sqrt() + f64::from(mean > 0.0)
}

fn stage_chance(merge_prob: f32, stage: usize, stages: usize) -> f64 {
    let p = f64::from(merge_prob);
    p.powi(stage as i32) * if stage + 1 < stages { 1.0 - p } else { 1.0 }
}

#[test]
fn merge_prob_stops_words_independently_at_geometric_stages() -> Result<()> {
    let vocab = with_specials(&["a", "b", "c", "ab", "abc", "▁abc"]);
    let stages = [vec![3, 4, 5, 6], vec![3, 7, 6], vec![3, 8], vec![9]];
    for merge_prob in [0.0, 0.3, 0.8, 1.0] {
        let drawn = rows(
            &op!(WpmEncode { vocab: vocab.clone(), merge_prob, seed: 7 })?,
            ["abc abc"; 20_000],
        )?;
        for (first, second) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            let ids = [&stages[first][..], &stages[second]].concat();
            let count = drawn.iter().filter(|&row| *row == ids).count();
            let chance = stage_chance(merge_prob, first, 4) * stage_chance(merge_prob, second, 4);
            assert!(is_likely(count, drawn.len(), chance), "{merge_prob}: {count} of {ids:?}");
        }
    }
    Ok(())
}

#[test]
fn a_seeded_result_depends_on_neither_threads_nor_calls() -> Result<()> {
    let mut below = random(2);
    let vocab = random_vocab(&mut below);
    let text: Vec<_> =
        (0..20_000).map(|row| random_word(&mut below, row % 40).replace('z', " ")).collect();
    let op =
        |threads, seed2| op!(WpmEncode { vocab: &vocab, merge_prob: 0.7, seed: 1, seed2, threads });
    let alone = rows(&op(1, 2)?, &text)?;
    assert_eq!(rows(&op(0, 2)?, &text)?, alone);
    assert_ne!(rows(&op(0, 3)?, &text)?, alone);

    let (mut kernel, mut ids) = (op(0, 2)?.kernel()?, Vec::<i32>::new());
    let refused = kernel.run(&Strings::from_iter([&b"a"[..], b"a \xff"])).err().unwrap();
    assert_eq!(refused.to_string(), "op WpmEncode: element 1 of input `text`: this is not UTF-8");
    for part in text.chunks(777) {
        ids.extend(&kernel.run(&part.iter().collect())?.ids);
    }
    assert_eq!(ids, alone.concat());
    Ok(())
}

#[test]
fn decoding_trims_and_spells_what_is_out_of_range_as_unk() -> Result<()> {
    let vocab = with_specials(&["a", "▁b▁", "▁a_piece_of_more_than_16_bytes"]);
    let mut decoder = op!(WpmDecode { vocab })?.kernel()?;
    let text = decoder.run(&array![3, 3, 4, 5, 3, 1, -1, 7, 2, 6], &array![0, 4, 4, 5, 10])?;
    let long = "<s><unk><unk></s> a_piece_of_more_than_16_bytes";
    assert_eq!(text, Strings::from_iter(["a b", "", "", long]));
    for splits in [array![], array![1, 2], array![0, 3], array![0, 3, 2], array![0, -1, 2]] {
        let error = decoder.run(&array![3, 4], &splits).unwrap_err().to_string();
        assert!(error.contains("splits"), "{error}");
    }
    Ok(())
}

#[test]
fn much_text_survives_a_round_trip() -> Result<()> {
    let mut below = random(3);
    let vocab = random_vocab(&mut below);
    let mut sentence =
        |_| [5, 9, 2].map(|len| random_word(&mut below, len).replace(['z', '▁'], "b")).join(" ");
    let text: Strings = (0..40_000).map(&mut sentence).collect();
    let out = op!(WpmEncode { vocab: &vocab })?.kernel()?.run(&text)?;
    assert!(op!(WpmDecode { vocab })?.kernel()?.run(&out.ids, &out.row_splits)? == text);
    Ok(())
}

#[test]
fn padding_cuts_last() -> Result<()> {
    let (ids, splits) = (array![7, 7, 8, 9, 7, 8, 9, 6], array![0, 0, 1, 4, 8]);
    let out = op!(WpmPad { max_length: 3 })?.kernel()?.run(&ids, &splits)?;
    assert_eq!(out.padded_ids, array![[1, 2, 2], [1, 7, 2], [1, 7, 8], [1, 7, 8]]);
    assert_eq!(out.labels, array![[2, 2, 2], [7, 2, 2], [7, 8, 9], [7, 8, 9]]);
    assert_eq!(out.paddings, array![[0., 1., 1.], [0., 0., 1.], [0., 0., 0.], [0., 0., 0.]]);
    let bare = op!(WpmPad { max_length: 2, append_eos: false })?.kernel()?.run(&ids, &splits)?;
    assert_eq!(bare.paddings, array![[1., 1.], [0., 1.], [0., 0.], [0., 0.]]);
    Ok(())
}

#[test]
#[ignore = "needs the outside data"]
fn lingvos_ids_pieces_and_decodings() -> Result<()> {
    let all = cases(&outside("wpm_cases.jsonl"));
    assert_eq!(all.len(), 1044);
    let mut models = HashMap::new();
    for case in &all {
        let (encoder, decoder, vocab) =
            models.entry(strings(&case["vocab"])[0]).or_insert_with_key(|name| {
                let vocab_file = &outside(name);
                // Lingvo merges a unigram model's pieces too, which we do only without its scores.
                let text = std::fs::read_to_string(vocab_file).unwrap();
                let piece = |line: &str| line.split('\t').next().unwrap().to_owned();
                let vocab: Vec<String> = text.lines().map(piece).collect();
                let encoder = match name.ends_with(".spm.vocab") {
                    true => op!(WpmEncode { vocab: &vocab }),
                    false => op!(WpmEncode { vocab_file }),
                };
                let decoder = op!(WpmDecode { vocab_file }).unwrap().kernel().unwrap();
                (encoder.unwrap().kernel().unwrap(), decoder, vocab)
            });
        let out = encoder.run(&strings(&case["text"]).into_iter().collect())?;
        assert_eq!(out.ids.mapv(i64::from), Array1::from(ints(&case["ids"])), "{case}");
        let pieces: Vec<_> = out.ids.iter().map(|&id| &*vocab[id as usize]).collect();
        assert_eq!(pieces, strings(&case["pieces"]));
        assert_eq!(decoder.run(&out.ids, &out.row_splits)?[0], strings(&case["decoded"])[0]);
    }
    Ok(())
}

#[test]
#[ignore = "needs the outside data"]
fn lingvos_samples_and_ours_have_one_distribution() -> Result<()> {
    const TRIALS: usize = 20_000;
    for case in cases(&outside("wpm_merge_prob_cases.jsonl")) {
        let (vocab_file, word) = (outside(strings(&case["vocab"])[0]), strings(&case["word"])[0]);
        let merge_prob = testdata::floats(&case["merge_prob"])[0];
        let vocabulary = Vocabulary::read_pieces(&vocab_file)?;
        let vocab: Vec<_> = vocabulary.tokens().iter().map(ToString::to_string).collect();
        let ours = rows(&op!(WpmEncode { vocab_file, merge_prob, seed: 1 })?, [word; TRIALS])?;
        let (stages, trials) = (stages(&vocab, word), ints(&case["trials"])[0] as usize);
        let mut totals = [0, 0];
        for (stage, ids) in stages.iter().enumerate() {
            let same =
                list(&case["outcomes"]).iter().filter(|it| it["ids"] == serde_json::json!(ids));
            let theirs = same.map(|it| ints(&it["count"])[0] as usize).sum();
            let ours = ours.iter().filter(|&row| row == ids).count();
            let chance = stage_chance(merge_prob, stage, stages.len());
            assert!(is_likely(ours, TRIALS, chance) && is_likely(theirs, trials, chance), "{case}");
            totals = [totals[0] + ours, totals[1] + theirs];
        }
        assert_eq!(totals, [TRIALS, trials], "{case}");
    }
    Ok(())
}
