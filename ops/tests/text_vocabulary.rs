//! Vocabulary files as people save them.

use ops::text::Vocabulary;
use opwright::{Result, Strings};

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
