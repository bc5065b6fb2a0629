//! Vocabulary files as people save them.

use ops::text::{Vocabulary, WpmDecode, WpmEncode};
use opwright::ndarray::array;
use opwright::{Result, Strings, op};

fn read(content: impl AsRef<[u8]>) -> Result<Strings> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    Ok(Vocabulary::read_pieces(file.path())?.tokens().clone())
}

#[test]
fn a_vocabulary_reads_the_same_however_it_is_saved() -> Result<()> {
    let tokens = ["<unk>", "<s>", "</s>", "▁", "\u{a0}", "a\u{2028}b", "5"];
    for end in ["\n", "\r\n", "\r", " \n", "\t-1.5\n", " 12\r\n"] {
        let text = tokens.join(end) + end;
        for content in
            [text.clone(), format!("\u{feff}{text}"), format!("{text}{}", &end[end.len() - 1..])]
        {
            assert_eq!(read(&content)?, tokens.iter().collect(), "{content:?}");
        }
    }
    let utf16 = format!("\u{feff}{}", tokens.join("\n"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16)?, tokens.iter().collect());
    assert_eq!(&read("<unk>\t0\n<s>\t0\n</s>\t0\n▁\t0\na b\t0\n")?[4], "a b");
    Ok(())
}

#[test]
fn a_broken_vocabulary_is_refused_with_its_line() {
    let long = format!("<unk>\n{}", "a".repeat(5000));
    for (content, message) in [
        ("<unk>\n\n<s>\n</s>\n▁\n", "line 2: there is no token"),
        ("<unk>\t0\n \t-5\n<s>\t0\n</s>\t0\n▁\t0\n", "line 2: there is no token"),
        ("<unk>\n<s>\n</s>\n▁\n</s>\n", "line 5: \"</s>\" repeats line 3"),
        ("<s>\n</s>\n▁\n", "lacks the token <unk>"),
        ("<unk>\n</s>\n▁\n", "lacks the token <s>"),
        ("<unk>\n<s>\n▁\n", "lacks the token </s>"),
        ("<unk>\n<s>\n</s>\n", "lacks the piece ▁"),
        ("", "lacks the token <unk>"),
        ("<UNK>,0\n<s>,0\n", "line 1 has \"<UNK>,0\""),
        ("piece\tscore\n<unk>\t0\n<s>\t0\n</s>\t0\n▁\t0\n", "line 1: this looks like a heading"),
        ("My pieces\n<unk>\n<s>\n</s>\n▁\n", "line 1: this looks like a heading"),
        (&long, "line 2: the token is longer than the limit"),
    ] {
        let error = read(content).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains(".tmp"), "{error}");
    }
    assert!(read(b"<unk>\n\xe9\n").unwrap_err().to_string().contains("line 2: this is not UTF-8"));
}

#[test]
fn a_unigram_model_decodes_but_does_not_encode() -> Result<()> {
    let list = |scores: [&str; 2]| {
        format!("<unk>\t0\n<s>\t0\n</s>\t0\n▁\t{}\na\t{}\n", scores[0], scores[1])
    };
    assert_eq!(read(list(["-0", "-1"]))?.len(), 5);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, list(["-3", "-3.38027"])).unwrap();
    let error = op!(WpmEncode { vocab_file: file.path() })?.kernel().err().unwrap().to_string();
    assert!(
        error.contains("unigram")
            && error.contains("without its scores, which merges as in Lingvo")
    );
    let mut decoder = op!(WpmDecode { vocab_file: file.path() })?.kernel()?;
    assert_eq!(&decoder.run(&array![4, 3, 4], &array![0, 3])?[0], "a a");
    Ok(())
}

#[test]
fn a_character_that_is_no_piece_falls_back_on_its_bytes() -> Result<()> {
    let bytes = (0..256).map(|byte| format!("<0x{byte:02X}>"));
    let vocab: Vec<String> =
        bytes.chain(["<unk>", "<s>", "</s>", "▁a", "▁", "a"].map(String::from)).collect();
    let text = Strings::from_iter(["a😀a", "~a"]);
    let encoded = op!(WpmEncode { vocab: &vocab })?.kernel()?.run(&text)?;
    assert_eq!(encoded.ids.to_vec(), [259, 0xf0, 0x9f, 0x98, 0x80, 261, 260, 0x7e, 261]);
    let mut decoder = op!(WpmDecode { vocab })?.kernel()?;
    assert_eq!(decoder.run(&encoded.ids, &encoded.row_splits)?, text);
    assert_eq!(&decoder.run(&array![261, 0xf0, 261], &array![0, 3])?[0], "a\u{fffd}a");
    Ok(())
}

#[test]
fn a_mark_is_a_token_only_in_a_list_that_has_learnt_it() -> Result<()> {
    let tokens = read("\u{feff}<unk>\n<s>\n</s>\n\u{feff}▁\n\u{feff}\na\n\u{feff}a\n")?;
    assert!(tokens.iter().skip(3).eq(["▁", "\u{feff}", "a", "\u{feff}a"]));
    Ok(())
}

#[test]
fn a_sentencepiece_model_is_told_from_its_vocabulary() {
    let error = read(b"\n\x0e\n\x05<unk>\x15\0\0\0\0\x18\x02").unwrap_err().to_string();
    assert!(error.contains("is a sentencepiece model, but should be a vocabulary"), "{error}");
}
